import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from svmstudio.app.cli.main import main
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.splits import folds_of
from tests.scene.validation import brute
from tests.scene.validation.brute import THREE, TWO, WAVE


@pytest.fixture
def write(tmp_path):
    def write(points, target, name="train.csv"):
        header = ",".join([*"uv"[: points.shape[1]], "y"])
        table = np.column_stack([points, target])
        np.savetxt(tmp_path / name, table, "%.17g", ",", header=header, comments="")
        return str(tmp_path / name)

    return write


@pytest.fixture
def fit(capsys):
    def fit(*words):
        assert main(["fit", *words, "--json"]) == 0
        out, fit.notes = capsys.readouterr()
        return json.loads(out)

    return fit


def ripley(seed, size):
    """A mixture of four Gaussians, like Ripley's synth.tr and synth.te."""
    random, part = np.random.default_rng(seed), np.arange(size) % 4
    centres = np.array([[-0.7, 0.3], [0.3, 0.3], [-0.3, 0.7], [0.4, 0.7]])
    return centres[part] + random.normal(0, 0.03**0.5, (size, 2)), part // 2


@pytest.mark.parametrize(
    ("cv", "validation"), [("4", Validation(folds=4)), ("loo", Validation("loo"))]
)
def test_cv_equals_scikit_learn_with_the_scaling_inside_the_folds(fit, write, cv, validation):
    figures = fit(write(THREE.points * (1, 80), THREE.labels), "--cv", cv, "--scale", "standard")
    peer = make_pipeline(StandardScaler(), SVC(gamma=0.5, tol=1e-9))
    error = brute.validated(peer, THREE, folds_of(THREE, validation))[0]
    assert figures["cv_accuracy"] == pytest.approx(1 - error)


def test_a_regressor_reports_its_rmse(fit, write):
    figures = fit(write(WAVE.points, WAVE.values), "--model", "svr", "-C", "1", "--cv", "5")
    error = brute.validated(SVR(gamma=1, tol=1e-9), WAVE, folds_of(WAVE, Validation()))[0]
    assert figures["cv_rmse"] == pytest.approx(error, abs=1e-4)


def test_tuning_on_ripleys_mixture_tests_near_ten_percent(fit, write):
    training, test = ripley(0, 250), ripley(1, 1000)
    figures = fit(write(*training), "--tune", "--test", write(*test, "test.csv"))
    peer = SVC(C=figures["tuned"]["C"], gamma=0.5 / figures["tuned"]["sigma"] ** 2).fit(*training)
    assert figures["test_accuracy"] == pytest.approx(peer.score(*test), abs=0.003)
    assert 0.07 < 1 - figures["test_accuracy"] < 0.125
    assert "\r" not in fit.notes


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["--kernel", "poly", "--coef0", "1"],
        ["--kernel", "sigmoid"],
        ["--kernel", "exp(-dist)"],
        ["--kernel", "linear", "--model", "nu-svc"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("unit", [1, 300])
def test_the_flags_that_tuning_prints_give_the_same_model(fit, write, words, unit):
    unit = 1 if "linear" in words or "exp(-dist)" in words else unit
    given = [write(TWO.points * unit, TWO.labels), *words]
    tuned = fit(*given, "--tune")
    flags = fit.notes.split("Tuning chose ")[1].split(",")[0].split()
    again = fit(*given, *flags)
    assert again["dual_objective"] == pytest.approx(tuned["dual_objective"])


def test_the_flags_of_a_tuned_regression_include_its_sized_tube(fit, write):
    file = write(WAVE.points, 500 * WAVE.values)
    tuned = fit(file, "--tune")
    again = fit(file, *fit.notes.split("Tuning chose ")[1].split(",")[0].split())
    assert again["dual_objective"] == pytest.approx(tuned["dual_objective"])


def test_tuning_searches_by_folds_when_leave_one_out_is_to_judge_it(fit, write):
    file = write(TWO.points, TWO.labels)
    figures = fit(file, "--tune", "--cv", "loo")
    assert "5-fold" in fit.notes and figures["tuned"] == fit(file, "--tune")["tuned"]


def test_a_tuned_model_is_judged_by_folds_that_were_each_tuned_alone(fit, write):
    figures = fit(write(TWO.points, TWO.labels), "--tune", "--cv", "3", "--scale", "none")
    n_right = 0
    for kept, rows in brute.splits_of(TWO, folds_of(TWO, Validation(folds=3))):
        part = write(TWO.points[kept], TWO.labels[kept], "part.csv")
        tuned = fit(part, "--tune", "--scale", "none")["tuned"]
        peer = SVC(C=tuned["C"], gamma=0.5 / tuned["sigma"] ** 2, tol=1e-9)
        predictions = peer.fit(TWO.points[kept], TWO.labels[kept]).predict(TWO.points[rows])
        n_right += (predictions == TWO.labels[rows]).sum()
    assert figures["cv_accuracy"] == pytest.approx(n_right / len(TWO))


def test_gaps_are_filled_again_in_each_fold(fit, write):
    points = THREE.points.copy()
    points[::3, 0] = np.nan
    words = ["--fill-missing", "--scale", "standard", "--cv", "loo"]
    figures = fit(write(points, THREE.labels), *words)
    peer = make_pipeline(SimpleImputer(), StandardScaler(), SVC(gamma=0.5, tol=1e-9))
    error = brute.validated(peer, replace(THREE, points=points), np.arange(36)[:, None])[0]
    assert figures["cv_accuracy"] == pytest.approx(1 - error)


def test_tuning_keeps_the_purpose_of_class_weights(fit, write):
    random = np.random.default_rng(0)

    def draw(size):
        labels = np.arange(size) % 10 == 0
        return random.normal(size=(size, 2)) + labels[:, None], labels

    files = write(*draw(200)), "--test", write(*draw(2000), "test.csv")
    for weights in ("balanced", "1=9"):
        figures = fit(*files, "--tune", "--class-weight", weights)
        assert figures["test_balanced_accuracy"] > 0.7


def test_a_terminal_gets_a_progress_bar_that_is_wiped(fit, write, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    fit(write(TWO.points, TWO.labels), "--tune")
    *bars, wiped, note = fit.notes.split("\r")
    assert bars[-1] == f"Tuning [{'#' * 30}]" and wiped == " " * len(bars[-1])
    assert "Tuning chose" in note


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--cv", "1"], "at least 2"),
        (["--cv", "five"], "not 'five'"),
        (["--cv", "17"], "needs at least 17 points in each class, but class 0 has 12"),
        (["--tune", "--model", "one-class"], "no labels to validate against"),
    ],
)
def test_what_cannot_be_validated_gets_one_plain_message(write, capsys, words, message):
    assert main(["fit", write(THREE.points, THREE.labels), *words]) == 2
    out, error = capsys.readouterr()
    assert message in error and not out and len(error.splitlines()) == 1
