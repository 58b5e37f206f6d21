"""The commands in a report repeat what the window shows."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from svmstudio.app.cli.main import main
from svmstudio.base import run_to_end
from svmstudio.base.slices import quietly
from svmstudio.data.columns import choice_edits, reshaping
from svmstudio.data.columns.opening_tests import FileOfTests, with_test_file
from svmstudio.data.columns.reloading import hold_out, with_source
from svmstudio.data.columns.source import source_of
from svmstudio.data.samples.experiments import judging_weight, tabulated, variants_in_window
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.data.writers import commands
from svmstudio.data.writers.commands import command_text, fit_words, sweep_words
from svmstudio.data.writers.experiment_tables import as_csv
from svmstudio.scene.document import edits
from svmstudio.scene.document.experiment import Experiment, Judge, Varied
from svmstudio.scene.document.keywords import with_keywords
from svmstudio.scene.document.refitting import without_class
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.estimate import estimate_of
from svmstudio.scene.validation.nested import honest_estimate_of
from svmstudio.svm.kernels import Linear, Polynomial, Rbf
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.machines.training import train
from tests.support.scenes import sample, scene_of
from tests.support.tables import measurements, patients_csv, scene_of_file, with_columns


def reshaped(scene, edit, *arguments):
    source = edit(source_of(scene), *arguments)
    return with_source(scene, source, source.choice.task)


def opened():
    return scene_of_file(Path("my data.csv"), label="kind")


def shaped():
    scene = reshaped(opened(), reshaping.with_column, "u by v = u*v")
    scene = reshaped(scene, reshaping.with_condition, "w < 0.15")
    scene = reshaped(scene, reshaping.with_classes, ("1", ""))
    return with_keywords(edits.set_scale(scene, Scale.RANGE), {"class_weight": {"1": 2.0}})


def with_file():
    return with_test_file(shaped(), FileOfTests(Path("test.csv")))[0]


def with_dashes():
    frame = measurements(60).replace({"kind": {1: "-", 5: "+", 7: "o"}})
    frame.rename(columns={"u": "-u", "kind": "-kind"}).to_csv("dashes.csv", index=False)
    scene = scene_of_file(Path("dashes.csv"), features="-u,v", label="-kind")
    scene = reshaped(scene, reshaping.with_column, "-v*w")
    scene = reshaped(scene, reshaping.with_condition, "-w<0.15")
    return reshaped(scene, reshaping.with_classes, ("-", "+"))


def split(scene):
    return hold_out(replace(scene, validation=Validation(share=0.25, seed=4)))


CASES = {
    "plain": (opened, Judge.FOLDS, False),
    "a removed class": (lambda: without_class(opened(), 1), Judge.LEAVE_ONE_OUT, False),
    "split, and then shaped": (
        lambda: reshaped(split(shaped()), reshaping.with_classes, ("7", "1")),
        Judge.TESTS,
        False,
    ),
    "folds beside a split": (lambda: split(shaped()), Judge.FOLDS, False),
    "a test file": (with_file, Judge.TESTS, False),
    "a split beside a test file": (with_file, Judge.SPLIT, False),
    "given folds": (
        lambda: reshaped(opened(), reshaping.with_folds, "group"),
        Judge.GIVEN_FOLDS,
        False,
    ),
    "a label by a formula": (
        lambda: reshaped(opened(), reshaping.with_label_formula, "high = amount > 0"),
        Judge.FOLDS,
        False,
    ),
    "regression": (lambda: with_columns(opened(), choice_edits.with_label, 3), Judge.FOLDS, False),
    "values that look like flags": (with_dashes, Judge.FOLDS, False),
    "picked features": (
        lambda: with_columns(opened(), choice_edits.with_best_features),
        Judge.FOLDS,
        True,
    ),
    "edited points": (lambda: edits.delete_points(opened(), np.arange(3)), Judge.FOLDS, True),
    "a sample": (lambda: split(sample("moons")), Judge.TESTS, True),
}


@pytest.mark.parametrize("name", CASES)
def test_the_commands_give_the_window_s_model_and_table(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    measurements(60).to_csv("my data.csv", index=False)
    measurements(40, seed=1).to_csv("test.csv", index=False)
    make_scene, judge, needs_scene = CASES[name]
    scene = edits.set_options(make_scene(), tol=1e-8)
    experiment = Experiment(
        (Varied("sigma", (1.0, 3.0), "sigma2"), Varied("C", (1.0, 9.0))), judge, 3, 2
    )
    assert (commands.SCENE_NAME in fit_words(scene)) == needs_scene
    Path(commands.SCENE_NAME).write_bytes(scene_file(scene))

    assert main([*fit_words(scene), "--json"]) == 0
    result, fitted = (
        json.loads(capsys.readouterr().out),
        run_to_end(train(scene.data, scene.options)),
    )
    assert result["dual_objective"] == pytest.approx(sum(s.objective for s in fitted.solutions))
    np.testing.assert_allclose(result["b"], [s.expansion.b for s in fitted.solutions], atol=1e-9)

    assert main([*sweep_words(scene, experiment), "--output", "out.csv"]) == 0
    work = tabulated(
        scene, experiment, variants_in_window(scene, experiment), judging_weight(scene, experiment)
    )
    Path("wanted.csv").write_text(as_csv(run_to_end(quietly(work))[0]))
    found, wanted = (pd.read_csv(path).iloc[:, 1:] for path in ("out.csv", "wanted.csv"))
    pd.testing.assert_frame_equal(found, wanted, rtol=1e-5)


WORDS = [
    "fit",
    "a b.csv",
    "--where",
    "kind == 'a \"b\"' | $(x) `y` %PATH% \\",
    "--features",
    "é," * 90,
]


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX shell.")
def test_a_shell_reads_the_command_as_its_words_however_it_is_wrapped():
    text = command_text(WORDS)
    assert max(map(len, text.splitlines())) < 100
    script = 'svmstudio() { printf "%s\\n" "$@"; }\n' + text
    printed = subprocess.run(
        ["sh", "-c", script], capture_output=True, encoding="utf-8", check=True
    )
    assert printed.stdout.splitlines() == WORDS


def test_command_prompt_gets_its_own_quotation_marks(monkeypatch):
    monkeypatch.setattr(commands, "_IS_WINDOWS", True)
    text = command_text(["fit", "a.csv", "--where", 'k=="a" & row%2>0', "--label", "x\\"])
    assert text == 'svmstudio fit a.csv --where "k==""a"" & row"^%"2>0" --label "x\\\\"'


@pytest.mark.parametrize(("gamma", "needs_scene"), [(0.25, False), (2.0, True)])
def test_compared_kernels_keep_their_own_settings(tmp_path, monkeypatch, gamma, needs_scene):
    monkeypatch.chdir(tmp_path)
    measurements(60).to_csv("my data.csv", index=False)
    scene = split(edits.set_options(opened(), tol=1e-8))
    for kernel in (Polynomial(degree=2, gamma=0.25, coef0=1), Rbf(gamma), Linear()):
        scene = edits.set_kernel(scene, kernel)
    experiment = Experiment((Varied("kernel", ("linear", "poly", "rbf")),), folds=3)
    words = sweep_words(scene, experiment)
    assert (commands.SCENE_NAME in words) == needs_scene
    Path(commands.SCENE_NAME).write_bytes(scene_file(scene))
    assert main([*words, "--output", "out.csv"]) == 0
    work = tabulated(scene, experiment, variants_in_window(scene, experiment), None)
    Path("wanted.csv").write_text(as_csv(run_to_end(quietly(work))[0]))
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), pd.read_csv("wanted.csv"), rtol=1e-5)


def test_a_regression_s_command_validates_as_the_window_does(tmp_path, monkeypatch, capsys):
    """Each fold sizes C and ε for itself, which it could not do if the flags gave them."""
    monkeypatch.chdir(tmp_path)
    values = np.linspace(0, 6, 40)
    pd.DataFrame({"t": values, "target": 27 * np.exp(values / 3)}).to_csv("a.csv", index=False)
    scene = edits.set_options(scene_of_file(Path("a.csv")), tol=1e-8)
    assert main([*fit_words(scene), "--json"]) == 0
    wanted = run_to_end(quietly(honest_estimate_of(scene))).error
    assert json.loads(capsys.readouterr().out)["cv_rmse"] == pytest.approx(wanted)
    fixed = replace(scene, recipe=replace(scene.recipe, sized={}))
    assert run_to_end(quietly(honest_estimate_of(fixed))).error != pytest.approx(wanted)


def test_a_tuned_model_s_command_repeats_its_validation_and_its_confusion(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(patients_csv(80))
    scene = edits.set_options(hold_out(scene_of_file(Path("a.csv"))), tol=1e-8)
    scene = replace(scene, recipe=replace(scene.recipe, tuned={"C": scene.options.C}))
    assert main([*fit_words(scene), "--json"]) == 0
    wanted = run_to_end(quietly(estimate_of(scene))).error
    assert 1 - json.loads(capsys.readouterr().out)["cv_accuracy"] == pytest.approx(wanted)

    assert main(fit_words(scene)) == 0
    text, gamma = capsys.readouterr().out, scene.options.kernel.gamma
    peer = SVC(C=scene.options.C, gamma=gamma, tol=1e-8).fit(scene.data.points, scene.labels)
    predicted = peer.predict(scene.features_at(scene.tests.points))
    counts = [int(size) for size in re.findall(r"(\d+) called", text)]
    assert counts == confusion_matrix(scene.tests.labels, predicted).ravel().tolist()
    gram = rbf_kernel(peer.support_vectors_, gamma=gamma)
    width = 2 / np.sqrt(peer.dual_coef_ @ gram @ peer.dual_coef_.T).item()
    assert float(re.findall(r"Margin width +(\S+)", text)[0]) == pytest.approx(width, rel=1e-4)


def test_the_command_for_a_few_points_asks_for_no_folds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene = scene_of([[0, 0], [1, 0], [1, 1], [2, 2]], [0, 0, 1, 1])
    Path(commands.SCENE_NAME).write_bytes(scene_file(scene))
    assert main(fit_words(scene)) == 0
