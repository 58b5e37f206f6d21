"""Scripts and commands must give our model, even on problems that another solver ends elsewhere."""

import os
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import InputError, run_to_end
from svmstudio.data.writers.sklearn_script import sklearn_script
from svmstudio.data.writers.svm_train import svm_train_command
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.keywords import options_from
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scaling
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import train
from tests.data.writers.cases import (
    PREDICTORS,
    executed,
    needs_libsvm,
    ours,
    probes,
    retrained,
    svm_predict,
    trained_on,
)

SEEDS = range(int(os.environ.get("SVMSTUDIO_EXAMPLES", "150")))
AWKWARD_KERNELS = [
    {"kernel": "linear"},
    {"kernel": "rbf", "gamma": 0.01},
    {"kernel": "rbf", "gamma": 0.5},
    {"kernel": "rbf", "gamma": 30},
    {"kernel": "poly", "degree": 3, "gamma": 0.5, "coef0": 1},
    {"kernel": "poly", "degree": 2, "gamma": 0.5, "coef0": -1},
    {"kernel": "sigmoid", "gamma": 1, "coef0": 1},
    {"kernel": "laplacian", "gamma": 0.7},
]
LIBSVM_MACHINES = [
    case for case in PREDICTORS if MACHINES[case["model"]].libsvm and case["offset"] == "free"
]


def awkward_model(random, machines):
    """Train on a few points that may be repeated, on a lattice, noisy or far from the origin."""

    def pick(*choices):
        return choices[random.integers(len(choices))]

    keywords = {**pick(*machines), **pick(*AWKWARD_KERNELS)}
    task, size, n_classes = keywords.pop("task"), pick(4, 6, 10, 20, 40), pick(2, 2, 3)
    labels = np.arange(size) % n_classes
    points = random.normal(size=(size, 3)) + pick(0, 1, 3) * labels[:, None]
    points = pick(points, points, points.round(), np.resize(points[: size - 2], (size, 3)))
    points = points + pick(0, 0, 0, 30, 1e4)
    scaling = pick(Scaling.identity(3), Scaling.standard(points))
    data = Data(scaling(points))
    if task == Task.CLASSIFY:
        data = replace(data, labels=labels, classes=("a", "b", "c")[:n_classes])
        keywords["multiclass"] = pick("ovo", "ovo", "ovr")
        if MACHINES[keywords["model"]].weighted:
            keywords["class_weight"] = pick(None, None, "balanced", {"a": 3})
    elif task == Task.REGRESS:
        data = replace(data, values=labels + pick(0, 1) * random.normal(size=size))
    keywords |= {"C": pick(1e-3, 0.1, 1, 1, 10, 300), "nu": pick(0.1, 0.2, 0.37, 0.5)}
    keywords["tol"] = pick(1e-3, 1e-3, 0.3)
    options = options_from(keywords, task, data.classes, {})
    fitted = run_to_end(train(data, options, exact=pick(True, True, False)))
    threshold = pick(0.0, 0.0, 0.4) if task == Task.CLASSIFY and n_classes == 2 else 0.0
    return TrainedModel(fitted, points, scaling, ("x", "y", "z"), "class", threshold=threshold)


def exportable_model(seed, machines, export):
    random = np.random.default_rng(seed)
    while True:
        try:
            trained = awkward_model(random, machines)
            export(trained)
        except InputError:
            continue
        return trained


def decided_points(trained, error):
    """Return the training points and others, but none whose class a tiny error in f changes."""
    points = np.vstack([trained.points, probes(trained, 50)])
    if trained.fitted.options.task != Task.CLASSIFY:
        return points
    f = trained.decisions(points)
    rounding = 100 * max(solution.rounding for solution in trained.fitted.solutions) + 1e-12
    allowed = np.where(np.arange(len(points)) < len(trained.points), 0, error) + rounding
    changes = [sign * one[:, None] * allowed for sign in (-1, 1) for one in np.eye(len(f))]
    is_kept = [trained.predictions(f + change) == trained.predictions(f) for change in changes]
    return points[np.all(is_kept, axis=0)]


def allowed_error(trained):
    f = trained.decisions(np.vstack([trained.points, probes(trained, 50)]))
    return 2e-3 * np.abs(f).max() + 10 * trained.fitted.solutions[0].rounding + 1e-9


@pytest.mark.parametrize("seed", SEEDS)
def test_a_script_predicts_as_we_do(seed):
    trained = exportable_model(seed, [*PREDICTORS, *LIBSVM_MACHINES * 3], sklearn_script)
    model, error = executed(trained)["model"], allowed_error(trained)
    points, fitted = probes(trained, 50), trained.fitted
    if len(fitted.solutions) == 1:
        f = model.predict if fitted.options.task == Task.REGRESS else model.decision_function
        np.testing.assert_allclose(f(points), trained.decisions(points)[0], rtol=0, atol=error)
    if fitted.options.task != Task.REGRESS and len(points := decided_points(trained, error)):
        expected = ours(trained, points)
        if fitted.options.task == Task.CLASSIFY:
            expected = np.array(fitted.data.classes)[expected]
        assert model.predict(points).tolist() == expected.tolist()


@needs_libsvm
@pytest.mark.parametrize("seed", SEEDS)
def test_a_command_that_is_not_refused_predicts_as_we_do(tmp_path, seed):
    trained = exportable_model(seed, LIBSVM_MACHINES, svm_train_command)
    error = allowed_error(trained)
    points = decided_points(trained, error)
    predicted, expected = svm_predict(retrained(trained, tmp_path), points), ours(trained, points)
    task = trained.fitted.options.task
    expected = expected + 1 if task == Task.CLASSIFY else expected
    np.testing.assert_allclose(predicted, expected, atol=error if task == Task.REGRESS else 0)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "nu-svr", "kernel": "linear", "nu": 0.6, "scale": True}, "fix b"),
        ({"kernel": "sigmoid"}, "indefinite"),
        ({"model": "one-class"}, "lie on the boundary"),
        ({"kernel": "poly", "degree": 2, "shift": 100}, "ill-conditioned"),
    ],
)
def test_a_script_stores_our_values_where_a_command_is_refused(settings, cause):
    trained = trained_on(**settings)
    with pytest.raises(InputError, match=f"{cause}.*Save the LIBSVM model file"):
        svm_train_command(trained)
    model, points = executed(trained)["model"], trained.points
    np.testing.assert_allclose(
        model.decision_function(points), trained.decisions(points)[0], atol=1e-5
    )


@pytest.mark.parametrize("model", ["svc", "nu-svc", "svr", "nu-svr", "rls", "logistic"])
def test_an_ordinary_model_is_trained_again(model):
    assert "StoredModel" not in executed(trained_on(model=model, scale=True))


def test_stored_values_cannot_pass_for_a_model_that_was_fitted_to_other_points():
    script = executed(trained_on(kernel="sigmoid"))
    with pytest.raises(TypeError, match="untrained"):
        script["model"].fit(script["X"][:30], script["y"][:30])
    assert script["untrained"].fit(script["X"][:30], script["y"][:30])[-1].shape_fit_ == (30, 3)
