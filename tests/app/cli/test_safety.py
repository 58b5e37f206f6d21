"""The command never overwrites its input, and a flag changes only what it names."""

import json
import os
from dataclasses import replace

import pytest

from svmstudio.app.cli.arguments import fit_parser, parse
from svmstudio.app.cli.main import main
from svmstudio.app.cli.scenes import adjusted
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.svm.kernels import Polynomial, Rbf, Sigmoid
from tests.support.scenes import sample

TABLE = "Größe,Gewicht,Art\n1,2,süß\n3,1,sauer\n2,5,süß\n7,3,sauer\n"
LESSON = '{"format": "svmstudio-lesson", "version": 1, "steps": [{}]}'


@pytest.mark.parametrize(
    "words",
    [
        "fit mine.csv --save-model mine.csv",
        "fit mine.csv --save-model folder/../mine.csv",
        "fit mine.csv --save-model link",
        "fit mine.csv --test table.svg --save-model table.svg",
        "fit table.svg --figure table.svg",
        "fit model.range --scale standard --save-model model",
        "fit mine.csv --save-model new.png --figure new.png",
        "table.svg --screenshot table.svg",
        "--lesson lesson --screenshot lesson",
    ],
)
def test_an_output_that_is_also_an_input_is_refused(tmp_path, monkeypatch, capsys, words):
    monkeypatch.chdir(tmp_path)
    for name in ("mine.csv", "table.svg", "model.range"):
        (tmp_path / name).write_bytes(TABLE.encode())
    (tmp_path / "lesson").write_text(LESSON)
    os.link("mine.csv", "link")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    (tmp_path / "folder").mkdir()
    assert main(words.split()) == 2
    assert "name" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before


SAVED = replace(
    sample("moons", kernel=Polynomial(3, 0.7, 2.0), C=7.0, nu=0.5, epsilon=0.4, offset="absorbed"),
    other_kernels=(Sigmoid(0.2, -3.0), Rbf(4.0)),
)


@pytest.mark.parametrize(
    ("flags", "changes"),
    [
        ("--sigma 0.1", {}),
        ("--epsilon 0.3", {}),
        ("--degree 2", {"kernel": Polynomial(2, 0.7, 2.0)}),
        ("--kernel sigmoid", {"kernel": Sigmoid(0.2, -3.0)}),
        ("--kernel sigmoid --sigma 0.1 --coef0 1", {"kernel": Sigmoid(0.2, 1.0)}),
        ("--kernel rbf --sigma 0.5", {"kernel": Rbf(2.0)}),
        ("--model logistic", {"model": "logistic"}),
        ("--model nu-svc -C 3", {"model": "nu-svc"}),
        ("--model one-class", {"model": "one-class", "task": "novelty"}),
    ],
)
def test_a_flag_changes_only_what_it_names(flags, changes):
    arguments = parse(fit_parser(), ["scene.json", *flags.split()])
    assert adjusted(SAVED, arguments).requested_options == replace(
        SAVED.requested_options, **changes
    )


def test_a_flag_that_cannot_apply_is_reported(tmp_path, capsys):
    (path := tmp_path / "poly.json").write_bytes(scene_file(SAVED))
    main(["fit", str(path)])
    plain = capsys.readouterr()
    main(["fit", str(path), "--sigma", "0.1"])
    flagged = capsys.readouterr()
    assert flagged.out == plain.out and not plain.err and "--sigma is ignored" in flagged.err


def test_the_encoding_is_named_and_can_be_chosen(tmp_path, capsys):
    (old := tmp_path / "old.csv").write_bytes(TABLE.encode("cp850"))
    (new := tmp_path / "new.csv").write_bytes(TABLE.encode())
    assert main(["fit", str(old)]) == 0
    assert "not in UTF-8" in capsys.readouterr().err
    for test in (old, new):
        words = ["fit", str(old), "--test", str(test), "--encoding", "IBM850", "--json"]
        assert main(words) == 0
        figures = json.loads(capsys.readouterr().out)
        assert figures["classes"] == {"sauer": 2, "süß": 2} and figures["test_accuracy"] == 1


@pytest.mark.parametrize("name", ["klingon", "base64", "idna", ""])
def test_a_name_that_is_no_text_encoding_is_refused(capsys, name):
    assert main(["fit", "a.csv", "--encoding", name]) == 2
    assert "no text encoding" in capsys.readouterr().err


def test_a_scene_s_warnings_reach_standard_error(tmp_path, capsys):
    content = scene_file(SAVED).decode().replace('"notes": ""', '"note": "Größe"')
    (path := tmp_path / "a.json").write_bytes(content.encode("utf-16"))
    assert main(["fit", str(path)]) == 0
    notes = capsys.readouterr().err
    assert "utf-16" in notes and "Did you mean 'notes'?" in notes


@pytest.mark.parametrize(
    "flags", ["--save-model gone/m", "--figure gone/a.png", "--predict few.csv --output gone/a.csv"]
)
def test_a_missing_folder_is_refused_before_training(refusal, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("svmstudio.app.cli.fit.train_now", lambda *_: pytest.fail("It trained."))
    (tmp_path / "few.csv").write_text("u,v,class\n1,2,a\n2,1,a\n5,6,b\n6,4,b\n")
    assert "folder does not exist" in refusal("fit", "few.csv", *flags.split())
