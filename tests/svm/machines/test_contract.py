"""What every machine promises."""

import numpy as np
import pytest

import svmstudio
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import MACHINES
from tests.support.oracles import CONVEX, two_classes

PROBES = np.random.default_rng(9).normal(size=(15, 2))


@pytest.fixture(params=[(m.name, task) for m in MACHINES.values() for task in m.tasks], ids=str)
def fit(request):
    name, task = request.param

    def fit(X, y, **options):
        target = np.asarray(y)
        if task == Task.REGRESS:
            target = target + np.sin(np.nan_to_num(X).sum(axis=1))
        return svmstudio.fit(X, target, model=name, **{"nu": 0.8, "tol": 1e-8, **options})

    fit.task = task
    return fit


def test_no_points(fit):
    with pytest.raises(svmstudio.InputError, match="no points"):
        fit(np.empty((0, 2)), [])


def test_one_point(fit):
    if fit.task in (Task.CLASSIFY, Task.FEATURES):
        with pytest.raises(svmstudio.InputError, match=r"two classes|do not vary"):
            fit(np.ones((1, 2)), np.array(["a"]))
    else:
        assert np.isfinite(fit(np.ones((1, 2)), [1]).decision_function(PROBES)).all()


def test_duplicates(fit):
    X, y = two_classes(0, 20, apart=3)
    model = fit(np.vstack([X, X, X[:2]]), np.concatenate([y, y, -y[:2]]))
    assert model.converged
    assert np.isfinite(model.decision_function(PROBES)).all()


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_values_that_are_not_finite(fit, bad):
    X, y = two_classes(0, 20)
    X[7, 1] = bad
    with pytest.raises(svmstudio.InputError, match=r"X\[7\].*finite"):
        fit(X, y)


def test_a_refit_is_identical_and_keeps_no_hold_on_the_input(fit):
    X, y = two_classes(1, 50)
    first, second = fit(X, y), fit(X.copy(), y)
    X[:] = 0
    assert (first.decision_function(PROBES) == second.decision_function(PROBES)).all()
    assert first.alpha.shape == (50,) and (first.alpha >= 0).all()
    assert first.support.tolist() == np.flatnonzero(first.alpha).tolist()


@pytest.mark.parametrize("size", [41, 301])
def test_warm_and_cold_give_the_same_function(fit, size):
    X, y = two_classes(2, size, apart=2.5)
    starts = [fit(X[5:], y[5:], C=4, nu=0.7), svmstudio.fit(X[::2], y[::2], kernel="linear", C=100)]
    cold = fit(X, y).decision_function(PROBES)
    for start in starts:
        np.testing.assert_allclose(
            fit(X, y, start=start).decision_function(PROBES), cold, atol=1e-5
        )


@pytest.mark.parametrize("kernel", CONVEX, ids=str)
def test_the_field_equals_the_decision_function(fit, kernel):
    model = fit(*two_classes(3, 40, apart=3), **kernel)
    xs, ys = np.linspace(-2, 2, 5), np.linspace(-1, 3, 4)
    direct = model.decision_function([[x, y] for y in ys for x in xs])
    field = model.decision_grid(xs, ys)
    assert field.shape[:2] == (4, 5)
    np.testing.assert_allclose(field.reshape(direct.shape), direct, atol=1e-9)
