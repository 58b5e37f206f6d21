import json
import os
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.svm import SVC

import svmstudio
from svmstudio.app.cli.arguments import parse, window_parser
from svmstudio.app.cli.fit_text import as_json
from svmstudio.app.cli.given_flags import model_keywords
from svmstudio.app.cli.main import main
from svmstudio.base.errors import DisplayError
from svmstudio.svm.machines.table import MACHINES

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(80, 2)) * [1, 30] + [0, 100]
Y = np.where(X[:, 0] + RANDOM.normal(size=80) > 0, 1, -1)


def write(path, points, labels, header="u,v,k"):
    lines = [f"{u},{v},{label}" for (u, v), label in zip(points, labels, strict=True)]
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    return str(path)


@pytest.fixture
def file(tmp_path):
    return write(tmp_path / "train.csv", X, Y)


@pytest.fixture
def fit(capsys):
    def fit(*words):
        assert main(["fit", *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return fit


def test_the_figures_agree_with_libsvm_and_the_test_rows_share_the_scaling(fit, tmp_path):
    training = write(tmp_path / "a.csv", X[:60], Y[:60])
    shifted = X[60:] + np.array([1, 0])
    test = write(tmp_path / "b.csv", shifted, Y[60:])
    figures = fit(training, "--test", test, "--scale", "standard", "-C", "3", "--tol", "1e-8")
    mean, deviation = X[:60].mean(axis=0), X[:60].std(axis=0)
    scaled = (X[:60] - mean) / deviation
    oracle = SVC(C=3, gamma=0.5, tol=1e-8).fit(scaled, Y[:60])
    assert figures.pop("iterations") > 0
    assert figures.pop("dual_objective") > 0
    tested = (shifted - mean) / deviation
    assert figures == {
        "rows": 60,
        "skipped": 0,
        "features": ["u", "v"],
        "label": "k",
        "means": pytest.approx(mean),
        "classes": {"-1": (Y[:60] < 0).sum(), "1": (Y[:60] > 0).sum()},
        "accuracy": oracle.score(scaled, Y[:60]),
        "support_vectors": len(oracle.support_),
        "bounded_support_vectors": (np.abs(oracle.dual_coef_) == 3).sum(),
        "b": pytest.approx(oracle.intercept_[0], abs=1e-4),
        "alpha_sum": pytest.approx(np.abs(oracle.dual_coef_).sum(), rel=1e-4),
        "converged": True,
        "test_accuracy": oracle.score(tested, Y[60:]),
        "test_balanced_accuracy": pytest.approx(
            balanced_accuracy_score(Y[60:], oracle.predict(tested))
        ),
        "test_auc": pytest.approx(roc_auc_score(Y[60:], oracle.decision_function(tested))),
    }


@pytest.mark.parametrize("name", MACHINES)
def test_every_machine_gives_what_python_gives(fit, file, capsys, name):
    model = svmstudio.fit(X, Y, model=name, gamma=0.01)
    figures = fit(file, "--model", name, "--gamma", "0.01", "-C", "1")
    assert figures["b"] == pytest.approx(model.b if name != "kpca" else model.b.tolist())
    assert figures["dual_objective"] == pytest.approx(model.dual_objective)
    assert main(["fit", file, "--model", name]) == 0
    assert f"{name}, rbf kernel, gamma = 0.5" in capsys.readouterr().out


@pytest.mark.parametrize(("words", "name"), [([], "svr"), (["--model", "rls"], "rls")])
def test_a_quantity_is_regressed(fit, file, words, name):
    model = svmstudio.fit(X[:, :1], X[:, 1], model=name)
    rmse = np.sqrt(np.mean((model.predict(X[:, :1]) - X[:, 1]) ** 2))
    earlier_defaults = ["-C", "1", "--epsilon", "0.1", "--scale", "none"]
    assert fit(file, "--features", "u", "--label", "v", *earlier_defaults, *words)[
        "rmse"
    ] == pytest.approx(rmse)


def test_notes_stay_off_standard_output(tmp_path, capsys):
    file = write(tmp_path / "gap.csv", [("NA", 1), *X], [1, *Y])
    assert main(["fit", file, "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["skipped"] == 1
    assert "Skipped 1 row" in printed.err
    assert main(["fit", file, "--json", "--fill-missing"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == 81


def test_json_has_no_nan():
    assert as_json({"b": [np.nan, 1.0], "rmse": np.inf}) == '{"b": [null, 1.0], "rmse": null}'


@pytest.mark.parametrize(
    ("words", "keywords"),
    [
        ("", {}),
        ("--coef0 -1e-3 -C inf --working-set 4", {"coef0": -1e-3, "C": np.inf, "working_set": 4}),
        ("--sigma 2", {"gamma": 0.125}),
        ("--sigma 2 --kernel poly", {"kernel": "poly"}),
        ("--class-weight balanced", {"class_weight": "balanced"}),
        ("--class-weight -1=2 --class-weight 1:3", {"class_weight": {"-1": "2", "1": "3"}}),
        ('--class-weight {"a,b":2}', {"class_weight": {"a,b": 2}}),
    ],
)
def test_model_keywords(words, keywords):
    assert model_keywords(parse(window_parser(), words.split())) == keywords


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-C -1", "C must be a number above 0"),
        ("-C lots", "'lots' is not a number"),
        ("--gamma nan", "gamma must be"),
        ("--sigma 1 --gamma 1", "only one"),
        ("--kernel cubic", "no kernel 'cubic'"),
        ("--gama 1", "try --gamma"),
        ("--class-weight 5", "balanced"),
        ("--class-weight 7=2", "not a class"),
        ("--label nothing", "no column 'nothing'"),
        ("--label v --model svc", "svr"),
        ("--sheet 2", "no sheets"),
        ("--test absent.csv", "no such file"),
        ("--kernel linear -C inf", "separa"),
        ("other.csv", "an unexpected argument"),
    ],
)
def test_bad_input_exits_2_with_one_message(file, capsys, words, cause):
    assert main(["fit", file, *words.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


@pytest.mark.parametrize("words", [["--version"], ["--help"], ["fit", "--help"]])
def test_help_and_version(capsys, words):
    assert main(words) == 0
    assert "svmstudio" in capsys.readouterr().out.lower().replace(" ", "")


def stand_in_window(monkeypatch, open_window):
    module = types.SimpleNamespace(open_window=open_window)
    monkeypatch.setitem(sys.modules, "svmstudio.app.cli.window", module)


def test_the_window_gets_its_arguments(monkeypatch):
    seen = []
    stand_in_window(monkeypatch, lambda arguments: seen.append(arguments) or 7)
    assert main(["a.csv", "--size", "800x600", "--screenshot", "a.png"]) == 7
    assert (seen[0].file, seen[0].size, seen[0].scale) == (Path("a.csv"), (800, 600), None)
    assert main(["--size", "0x600"]) == 2


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(DisplayError("No display."), 2, "No display."), (KeyboardInterrupt(), 130, "Interrupted.")],
)
def test_the_window_ends_without_a_traceback(monkeypatch, capsys, error, status, message):
    def open_window(_):
        raise error

    stand_in_window(monkeypatch, open_window)
    assert main([]) == status
    assert capsys.readouterr().err == f"svmstudio: {message}\n"


def run(*words, **options):
    command = [sys.executable, "-m", "svmstudio", "fit", *words]
    root = Path(svmstudio.__file__).parent.parent
    return subprocess.run(command, cwd=root, stderr=subprocess.PIPE, timeout=300, **options)


def test_names_reach_a_plain_console_escaped(tmp_path):
    file = write(tmp_path / "names.csv", X, Y, header="密度,\x1b[31mγ,k")
    done = run(file, stdout=subprocess.PIPE, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0 and b"\x1b" not in done.stderr and done.stderr.isascii()
    assert rb"\u5bc6\u5ea6, \x1b[31m\u03b3" in done.stdout


def test_a_closed_pipe_is_quiet(file):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(file, stdout=writer)
    os.close(writer)
    assert done.returncode == 141
    assert done.stderr == run(file, stdout=subprocess.PIPE).stderr


def test_a_column_of_amounts_with_units_is_not_left_out_silently(tmp_path, capsys):
    rows = [f"{k}.5 mm,{k * k % 7},{k * 3 % 5},{'ab'[k % 2]}" for k in range(12)]
    (tmp_path / "a.csv").write_text("\n".join(["length,u,v,kind", *rows]))
    assert main(["fit", str(tmp_path / "a.csv")]) == 0
    assert "Left out length: cells such as '0.5 mm'" in capsys.readouterr().err


def test_a_fraction_or_a_percentage_that_is_zero_is_still_a_number(fit, file, refusal):
    assert fit(file, "--kernel", "poly", "--coef0", "0/1")["converged"]
    assert "between 0 and 1" in refusal("fit", file, "--holdout", "0%")
