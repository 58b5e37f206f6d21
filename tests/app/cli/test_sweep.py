import shlex
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from svmstudio.app.cli.main import main
from tests.support.exporting import text_of
from tests.support.tables import measurements

KIND = "train.csv", "--label", "kind", "--features", "u,v,w"
PAIR = *KIND, "--classes", "5,rest"
AMOUNT = "train.csv", "--label", "amount", "--features", "u,v"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    measurements(80).to_csv("train.csv", index=False)
    measurements(50, seed=1).to_csv("test.csv", index=False)


@pytest.mark.parametrize(
    ("flags", "varied"),
    [
        ((*PAIR, "--cv", 5, "--seed", 2), {"C": [10, 0.1], "sigma": [30, 3]}),
        ((*PAIR, "--cv", "loo", "--test", "test.csv"), {"kernel": ["linear", "rbf", "poly"]}),
        ((*KIND, "--holdout", 0.3), {"scale": ["none", "range"], "multiclass": ["ovo", "ovr"]}),
        ((*KIND, "--folds", "group"), {"model": ["svc", "logistic"], "class-weight": ["balanced"]}),
        ((*AMOUNT, "--cv", 4), {"epsilon": [0, 0.5]}),
        ((*AMOUNT, "--test", "test.csv"), {"gamma": [0.001, 0.01]}),
        (("train.csv", "--features", "u,w", "--model", "one-class"), {"nu": [0.1, 0.4]}),
    ],
)
def test_each_object_is_what_fit_prints_for_that_setting(run_json, flags, varied):
    words = [f"--vary={name}={','.join(map(str, values))}" for name, values in varied.items()]
    objects = run_json("sweep", *flags, *words)
    for found, setting in zip(objects, product(*varied.values()), strict=True):
        own = dict(zip(varied, setting, strict=True))
        wanted = run_json("fit", *flags, *(f"--{name}={value}" for name, value in own.items()))
        if "cv_rmse" in wanted:  # The folds of a regression stop at the tolerance.
            wanted["cv_rmse"] = pytest.approx(wanted["cv_rmse"], rel=1e-3)
        if "cv_accuracy" in wanted:
            wanted["cv_accuracy"] = pytest.approx(wanted["cv_accuracy"], abs=1e-12)
        assert {name: found[name] for name in own | wanted} == own | wanted


@pytest.mark.parametrize(
    ("judge", "key"), [("--cv=4", "cv_accuracy"), ("--holdout=0.3", "test_accuracy")]
)
def test_repeats_are_the_runs_of_the_next_seeds_and_a_tie_goes_to_the_earlier(run_json, judge, key):
    flags = "sweep", *PAIR, "--vary", "C=0.01,3,3,100", judge
    runs = np.array([[each[key] for each in run_json(*flags, "--seed", s)] for s in range(5, 11)])
    objects = run_json(*flags, "--seed", 5, "--repeats", 6)
    np.testing.assert_allclose([each[key] for each in objects], runs.mean(axis=0))
    assert [each["wins"] for each in objects] == np.bincount(
        runs.argmax(axis=1), minlength=4
    ).tolist()
    assert objects[2]["wins"] == 0


def test_rows_is_the_size_of_the_training_set(run_json):
    small, whole = run_json("sweep", *PAIR, "--vary", "rows=20,80", "--test", "test.csv")
    assert (small["rows"], sum(small["classes"].values())) == (20, 20)
    assert whole["b"] == run_json("fit", *PAIR)["b"] != small["b"]


def test_the_saved_table_has_the_numbers_of_the_objects(run_json, capsys):
    flags = [
        "sweep",
        *PAIR,
        "--vary",
        "C=1,inf",
        "--vary",
        "kernel=linear,exp(-min(dist, 1e9))",
        "--cv",
        "3",
    ]
    objects = run_json(*flags)
    assert main([*flags, "--output", "out.csv"]) == 0
    table = pd.read_csv("out.csv")
    assert table.kernel.tolist() == [each["kernel"] for each in objects]
    assert table.C.tolist() == [1, 1, np.inf, np.inf]
    for name in ("cv_accuracy", "support_vectors", "alpha_sum", "dual_objective", "w_norm"):
        np.testing.assert_allclose(
            table[name], np.array([each.get(name) for each in objects], float)
        )
    assert objects[2]["converged"] is False
    assert "not separable by a hyperplane" in objects[2]["error"]


def test_a_test_error_that_chose_the_setting_is_not_called_an_estimate(capsys):
    words = ["sweep", *PAIR, "--vary", "C=0.01,10", "--test", "test.csv"]
    assert main([*words, "--report", "a.pdf"]) == 0
    assert "no longer an estimate" in capsys.readouterr().out
    assert "no longer an estimate" in text_of("a.pdf")
    assert "expect" not in text_of("a.pdf")
    assert main([*words, "--cv", "5", "--report", "b.pdf"]) == 0
    assert "no longer an estimate" not in capsys.readouterr().out + text_of("b.pdf")
    assert "expect" in text_of("b.pdf")


def test_a_report_says_when_the_default_scaling_differs_between_its_rows(run_json):
    run_json("sweep", *PAIR, "--vary", "kernel=linear,rbf", "--cv", 3, "--report", "a.pdf")
    assert "scale = none or standard" in text_of("a.pdf")


def test_no_number_of_a_wide_table_is_split_in_the_report(capsys):
    varied = "--vary", "C=0.00001..1", "--vary", "gamma=0.0001,0.01"
    judged = "--cv", "3", "--repeats", "3", "--test", "test.csv"
    assert main(["sweep", *PAIR, *varied, *judged, "--report", "a.pdf"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:14]]
    for row in rows:
        assert len(row) == 15
        assert " ".join(row) in text_of("a.pdf")


@pytest.mark.parametrize(
    "command", [("fit", "--cv", "4"), ("sweep", "--vary", "C=0.1..10", "--cv", "4")]
)
def test_the_report_ends_with_the_command_that_repeats_it(run_json, tmp_path, command):
    flags = "--column", "z&amp;=u*v", "--where", "u < 2 and w != 9"
    words = command[0], tmp_path / "train.csv", *PAIR[1:], *flags, *command[1:], "--seed", 7
    wanted = run_json(*words, "--report", "lab.pdf")
    text = text_of("lab.pdf")
    for part in (
        "with 80 rows",
        "z&amp; = u*v",
        "u < 2 and w != 9",
        "5 against rest",
        "called 5",
        "Σα",
    ):
        assert part in text
    assert str(tmp_path) not in text
    typed = text[text.rindex("svmstudio ") : text.rindex("Lab report")].replace("\\ ", "")
    assert run_json(*shlex.split(typed)[1:]) == wanted


@pytest.mark.parametrize(
    "flags",
    [
        AMOUNT,
        (*KIND, "--holdout", 0.3),
        (*KIND[:1], "--model", "one-class"),
        (*KIND[:1], "--model", "kpca"),
    ],
)
def test_every_task_has_a_report(run_json, flags):
    result = run_json("fit", *flags, "--report", "lab.pdf")
    assert f"Support vectors {result['support_vectors']}," in text_of("lab.pdf")


def test_a_worked_solution_saves_as_a_pdf():
    Path("xor.csv").write_text("a,b,class\n1,1,<i>\n-1,-1,<i>\n1,-1,B\n-1,1,B\n")
    flags = ["--kernel", "poly", "--degree", "2", "--gamma", "1", "--coef0", "1"]
    assert main(["worked", "xor.csv", *flags, "--report", "xor.pdf"]) == 0
    text = text_of("xor.pdf")
    assert text.startswith("Worked solution: xor.csv")
    assert "<i>" in text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ((), "Say what to vary"),
        (("--vary", "cost=1"), "no setting 'cost' to vary"),
        (("--vary", "C="), "no values"),
        (("--vary", "C=1,-1"), "C must be a number above 0"),
        (("--vary", "kernel=lineer"), "no kernel 'lineer'"),
        (("--vary", "degree=2,3"), "rbf kernel has no degree"),
        (("--vary", "sigma=1", "--kernel", "poly"), "has no σ (sigma)"),
        (("--vary", "gamma=1", "--vary", "sigma=2"), "set the same thing"),
        (("--vary", "C=1", "-C", "2"), "cannot be given too"),
        (("--vary", "rows=81"), "only 80 training rows"),
        (("--vary", "model=svc,svr"), "for another task"),
        (("--vary", "C=1", "--repeats", "0"), "--repeats must be"),
        (("--vary", "C=1,2,...,400", "--vary", "gamma=1..3"), "1,200 settings"),
        (("--vary", "C=1,2,...,400", "--repeats", "999"), "at most 250 times"),
        (("--vary", "C=1", "--cv", "5", "--holdout", "0.2"), "give --test 0.2"),
        (("--vary", "C=1", "--json", "--output", "a.csv"), "not allowed with"),
        (("--vary", "C=1", "--output", "train.csv"), "train.csv"),
        (("--vary", "C=1", "--output", "nowhere/a.csv"), "folder does not exist"),
    ],
)
def test_a_mistake_is_named(refusal, flags, words):
    assert words in refusal("sweep", *KIND, *flags)
