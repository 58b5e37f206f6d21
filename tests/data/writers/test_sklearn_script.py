import sys
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import InputError
from svmstudio.data.writers.sklearn_script import sklearn_script
from svmstudio.svm.machines.options import Task
from tests.data.writers.cases import (
    FOUR,
    KERNELS,
    NASTY,
    PREDICTORS,
    assert_predicts_as_we_do,
    executed,
    named,
    probes,
    run,
    tied,
    trained_on,
)

EQUIVALENT = [
    case
    for case in PREDICTORS
    if case["model"] != "fisher" and (case["model"], case["offset"]) != ("squared-hinge", "free")
]


def check(trained, labels=None):
    model, points, fitted = executed(trained)["model"], probes(trained), trained.fitted
    labels = labels or fitted.data.classes
    assert_predicts_as_we_do(model.predict(points), trained, points, labels, error=5e-3)
    if fitted.options.task != Task.REGRESS and len(fitted.solutions) == 1:
        f = fitted.decisions(trained.scaling(points))[0]
        np.testing.assert_allclose(model.decision_function(points), f, atol=5e-3, rtol=1e-3)


@pytest.mark.parametrize("kernel", KERNELS[:3], ids=named)
@pytest.mark.parametrize("machine", EQUIVALENT, ids=named)
def test_every_machine_with_an_equivalent(machine, kernel):
    check(trained_on(scale=machine["model"] != "one-class", **machine, **kernel))


@pytest.mark.parametrize("model", ["svc", "svr", "one-class"])
def test_the_sigmoid_kernel(model):
    check(trained_on(model=model, **KERNELS[3]))


@pytest.mark.parametrize("classes", [("a", "b"), ("a", "b", "c"), FOUR], ids="".join)
@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize(
    "machine",
    [{"model": "svc"}, {"model": "svc", "offset": "none"}, {"model": "rls"}, {"model": "logistic"},
     {"model": "squared-hinge", "offset": "absorbed"}],
    ids=named,
)  # fmt: skip
def test_weighted_classes(machine, multiclass, classes):
    weights = {"a": 3, "b": 0.4}
    check(trained_on(classes, multiclass=multiclass, class_weight=weights, **machine))


@pytest.mark.parametrize(
    "option",
    [{"C": np.inf}, {"C": np.inf, "offset": "none", "gamma": 4}, {"class_weight": "balanced"},
     {"scale": "earlier"}, {"kernel": "linear", "shift": 1e8}, {"empty": [1]}],
    ids=named,
)  # fmt: skip
def test_unusual_settings(option):
    check(trained_on(("a", "b", "c"), **option))


@pytest.mark.parametrize(
    ("classes", "labels"),
    [
        (("−1", "+1"), [-1, 1]),
        (("1", "-1"), [1, -1]),
        (("0.25", "0.75"), [0.25, 0.75]),
        (("1", "one"), ["1", "one"]),
    ],
)
def test_numeric_labels_stay_numbers(classes, labels):
    check(trained_on(classes, class_weight={classes[0]: 2}), labels)


@pytest.mark.parametrize("classes", [FOUR, tuple(sorted(FOUR))], ids="".join)
def test_tied_votes_go_to_the_same_class(classes):
    trained = trained_on(classes, kernel="linear", apart=0.6)
    points = tied(trained, probes(trained, 5000))
    assert_predicts_as_we_do(executed(trained)["model"].predict(points), trained, points, classes)


@pytest.mark.parametrize("kernel", KERNELS, ids=named)
def test_kernel_pca_agrees_even_in_its_signs(kernel):
    trained = trained_on(model="kpca", components=3, scale=True, **kernel)
    points = probes(trained)
    theirs = executed(trained)["model"].transform(points).T
    ours = trained.fitted.decisions(trained.scaling(points))
    np.testing.assert_allclose(theirs, ours, atol=1e-8)


@pytest.mark.parametrize("classes", [NASTY, tuple(sorted(NASTY))], ids=["unsorted", "sorted"])
def test_nasty_labels_and_headers_stay_text(classes):
    trained = trained_on(classes, class_weight="balanced")
    trained = replace(trained, features=NASTY[1:], label=NASTY[2])
    check(trained)
    assert executed(trained)["features"] == list(NASTY[1:])


def test_the_script_runs_on_its_own(tmp_path):
    trained = trained_on(NASTY, scale=True)
    (tmp_path / "script.py").write_text(sklearn_script(trained), encoding="utf-8")
    fitted = trained.fitted
    accuracy = np.mean(fitted.predictions(fitted.training_decisions()) == fitted.data.labels)
    assert float(run(tmp_path, sys.executable, "-I", "script.py").split()[-1]) == accuracy


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"model": "fisher"}, "Fisher"),
        ({"model": "squared-hinge"}, "penalises the offset"),
        ({"kernel": "exp(-dist)"}, "formula"),
        ({"kernel": "sigmoid", "offset": "none"}, "indefinite"),
        ({"model": "rls", "kernel": "poly", "degree": 0}, "degree"),
        ({"classes": FOUR, "class_weight": {"b": 0}}, "weight of zero"),
        ({"classes": ("a", "a")}, "same name"),
    ],
)
def test_a_script_is_refused_with_its_cause(option, cause):
    with pytest.raises(InputError, match=cause):
        sklearn_script(trained_on(**option))
