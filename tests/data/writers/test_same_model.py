"""Every export describes the scene's own model: its threshold, features and probabilities."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import InputError, run_to_end
from svmstudio.data.columns.cases import Cases
from svmstudio.data.writers.libsvm_model import save_libsvm_model
from svmstudio.data.writers.libsvm_points import libsvm_points
from svmstudio.data.writers.points_csv import points_csv
from svmstudio.data.writers.predictions import predictions_csv
from svmstudio.data.writers.sklearn_script import sklearn_script
from svmstudio.data.writers.svm_train import svm_train_command
from svmstudio.svm.machines.probability import calibrate
from tests.data.writers.cases import (
    FOUR,
    KERNELS,
    executed,
    named,
    needs_libsvm,
    probes,
    retrained,
    run,
    svm_predict,
    trained_on,
)


def with_threshold(**keywords):
    """Return a model with a threshold, some points, and whether each reaches that threshold."""
    trained = replace(trained_on(**keywords), threshold=0.6)
    points = probes(trained)
    f = trained.decisions(points)[0]
    assert ((f > 0) & (f < 0.6)).any()
    return trained, points, f >= 0.6


def rows_of(content):
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


def cases_of(points):
    return Cases(points, np.ones(len(points), bool), ())


@needs_libsvm
@pytest.mark.parametrize("model", ["svc", "nu-svc", "logistic", "fisher"])
@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_the_model_file_holds_the_threshold(tmp_path, model, multiclass):
    trained, points, is_positive = with_threshold(model=model, multiclass=multiclass)
    save_libsvm_model(trained, tmp_path / "m")
    assert np.array_equal(svm_predict(tmp_path / "m", points) == 2, is_positive)


@pytest.mark.parametrize("keywords", [{}, {"model": "rls"}, KERNELS[3]], ids=named)
@pytest.mark.parametrize("classes", [("no", "yes"), ("z", "a")])
def test_the_script_holds_the_threshold(classes, keywords):
    trained, points, is_positive = with_threshold(classes=classes, **keywords)
    assert np.array_equal(executed(trained)["model"].predict(points) == classes[1], is_positive)


def test_predictions_use_the_threshold():
    trained, points, is_positive = with_threshold()
    rows = rows_of(predictions_csv(trained, cases_of(points)))
    assert [row["prediction"] == "yes" for row in rows] == is_positive.tolist()


def test_exported_points_give_their_distance_from_the_threshold():
    row = rows_of(points_csv(with_threshold()[0]))[0]
    assert float(row["f (minus threshold)"]) == float(row["f"]) - 0.6


def test_the_command_cannot_hold_a_threshold():
    with pytest.raises(InputError, match=r"threshold.*Save the LIBSVM model file"):
        svm_train_command(with_threshold()[0])


@needs_libsvm
@pytest.mark.parametrize(
    ("keywords", "threshold", "error"),
    [
        ({}, 0.0, 1e-5),
        ({}, 0.6, 1e-5),
        ({"model": "logistic"}, -0.4, 1e-5),
        # LIBSVM couples more than two classes by an iteration that stops early.
        ({"classes": FOUR}, 0.0, 5e-3),
        ({"classes": FOUR, "empty": [1]}, 0.0, 5e-3),
        ({"classes": FOUR, "class_weight": {"b": 0}}, 0.0, 5e-3),
    ],
)
def test_svm_predict_gives_our_probabilities(tmp_path, keywords, threshold, error):
    trained = replace(trained_on(**keywords), threshold=threshold)
    calibration = run_to_end(calibrate(trained.fitted))
    assert "svm-predict -b 1" in save_libsvm_model(trained, tmp_path / "m", calibration)
    (tmp_path / "points").write_bytes(libsvm_points(trained)[0])
    run(tmp_path, "svm-predict", "-b", "1", "points", "m", "out")
    expected = calibration.probabilities(trained.decisions(trained.points))[:, trained.present]
    np.testing.assert_allclose(
        np.loadtxt(tmp_path / "out", skiprows=1)[:, 1:], expected, atol=error
    )


def test_one_against_the_rest_is_saved_without_probabilities_that_libsvm_would_get_wrong(tmp_path):
    trained = trained_on(FOUR, multiclass="ovr")
    message = save_libsvm_model(trained, tmp_path / "m", run_to_end(calibrate(trained.fitted)))
    assert "no probabilities" in message
    assert "probA" not in (tmp_path / "m").read_text()


def from_file(folder, numbers, unused, **keywords):
    """Return a model of some features of a LIBSVM file, which leaves out its zeros."""
    trained = trained_on(("-1", "1"), **keywords)
    trained = replace(trained, file_numbers=numbers, unused_numbers=unused)
    noise = np.random.default_rng(2).normal(size=(len(trained.points), len(unused)))
    with open(folder / "file", "w") as file:
        for values in np.hstack([trained.points, noise]).tolist():
            pairs = sorted(zip((*numbers, *unused), values, strict=True))
            print(1, *(f"{number}:{value!r}" for number, value in pairs if value), file=file)
    return trained


def predicted_file(model):
    folder, source = model.parent, "file"
    if (folder / f"{model.name}.range").exists():
        (folder / "scaled").write_bytes(
            run(folder, "svm-scale", "-r", f"{model.name}.range", source)
        )
        source = "scaled"
    run(folder, "svm-predict", source, model.name, "out")
    return np.loadtxt(folder / "out")


NUMBERINGS = [
    ((3, 4, 9), (1, 2, 12)),
    ((7, 2, 5), ()),
    ((2, 0, 1), ()),
    ((1, 0, 4), (2, 5)),
    ((1, 2, 3), (0,)),
]


@needs_libsvm
@pytest.mark.parametrize(("numbers", "unused"), NUMBERINGS, ids=str)
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("kernel", KERNELS, ids=named)
def test_a_model_works_on_the_file_that_it_came_from(tmp_path, kernel, scale, numbers, unused):
    trained = from_file(tmp_path, numbers, unused, model="svr", scale=scale, **kernel)
    save_libsvm_model(trained, tmp_path / "m")
    f = trained.decisions(trained.points)[0]
    np.testing.assert_allclose(predicted_file(tmp_path / "m"), f, atol=1e-4)


@needs_libsvm
@pytest.mark.parametrize(("numbers", "unused"), NUMBERINGS, ids=str)
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_retrained_model_works_on_that_file_too(tmp_path, kernel, scale, numbers, unused):
    trained = from_file(tmp_path, numbers, unused, model="svr", scale=scale, kernel=kernel)
    f = trained.decisions(trained.points)[0]
    np.testing.assert_allclose(predicted_file(retrained(trained, tmp_path)), f, atol=2e-3)


def test_a_command_is_refused_where_svm_scale_cannot_centre_feature_0(tmp_path):
    with pytest.raises(InputError, match="feature 0"):
        svm_train_command(from_file(tmp_path, (0, 1, 2), (), scale=True, **KERNELS[1]))


def test_the_message_says_how_to_run_the_model(tmp_path):
    message = save_libsvm_model(from_file(tmp_path, (3, 4, 5), (1,)), tmp_path / "m")
    assert "“svm-scale -r m.range FILE > scaled” and then “svm-predict scaled m pred" in message


def test_the_range_file_of_an_earlier_model_is_removed(tmp_path):
    save_libsvm_model(trained_on(scale=True), tmp_path / "m")
    assert "Removed m.range" in save_libsvm_model(trained_on(), tmp_path / "m")
    assert not (tmp_path / "m.range").exists()


@pytest.mark.parametrize("content", ["x\n1\n2\n", "x y\n1 2\n", "1 1:0.5\n", ""])
def test_another_kind_of_file_with_that_name_is_kept(tmp_path, content):
    (tmp_path / "m.range").write_text(content)
    save_libsvm_model(trained_on(), tmp_path / "m")
    assert (tmp_path / "m.range").read_text() == content


def unconverged():
    trained = trained_on(FOUR, scale=True)
    *finished, last = trained.fitted.solutions
    solutions = (*finished, replace(last, converged=False, stalled=True, violation=0.5))
    return replace(trained, fitted=replace(trained.fitted, solutions=solutions))


@pytest.mark.parametrize(
    "export",
    [
        save_libsvm_model,
        lambda trained, _: sklearn_script(trained),
        lambda trained, _: svm_train_command(trained),
        lambda trained, _: predictions_csv(trained, cases_of(trained.points)),
    ],
)
def test_an_unconverged_model_is_refused_with_its_remedy(tmp_path, export):
    with pytest.raises(InputError, match=r"before it converged.*Lower C"):
        export(unconverged(), tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_the_points_of_an_unconverged_model_are_saved_without_its_values():
    assert list(rows_of(points_csv(unconverged()))[0]) == ["length", "width", "depth", "class"]
