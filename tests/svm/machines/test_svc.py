import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

import svmstudio
from tests.support.oracles import (
    CONVEX,
    SIGMOID,
    XOR,
    duality_gap,
    kkt_violation,
    seeds,
    two_classes,
)

QUADRATIC = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}
penalties = st.sampled_from([0.001, 0.1, 1.0, 30.0, 1e4])
sizes = st.sampled_from([5, 40, 150, 420])


def test_xor_with_a_hard_margin():
    model = svmstudio.fit(*XOR, C=math.inf, **QUADRATIC)
    probes = np.random.default_rng(0).normal(size=(20, 2))
    np.testing.assert_allclose(model.alpha, 0.125, atol=1e-13)
    np.testing.assert_allclose(model.decision_function(probes), probes.prod(axis=1), atol=1e-12)
    assert model.b == pytest.approx(0, abs=1e-13)
    assert model.dual_objective == pytest.approx(0.25)


def test_xor_with_every_multiplier_at_c():
    model = svmstudio.fit(*XOR, C=0.1, **QUADRATIC)
    assert model.alpha.tolist() == [0.1] * 4
    np.testing.assert_allclose(model.decision_function(XOR[0]), 0.8 * XOR[1])


@pytest.mark.parametrize("solver", ["auto", "second-order", "first-order", "chunking", "qp"])
@pytest.mark.parametrize(
    ("offset", "w", "b"),
    [("free", (0.8, 0.4), -2.2), ("absorbed", (7 / 6, -1 / 3), -11 / 6), ("none", (3, -4), 0)],
)
def test_the_three_offsets(offset, w, b, solver):
    model = svmstudio.fit(
        [[1, 1], [3, 2]],
        [-1, 1],
        kernel="linear",
        C=math.inf,
        offset=offset,
        tol=1e-9,
        solver=solver,
    )
    assert model.b == pytest.approx(b)
    np.testing.assert_allclose(model.decision_function(np.eye(2)) - model.b, w, atol=1e-7)


@pytest.mark.parametrize("kernel", [*CONVEX, SIGMOID], ids=str)
@given(seed=seeds, C=penalties, size=sizes, features=st.sampled_from([1, 2, 6]))
def test_cold_fits_meet_kkt(kernel, seed, C, size, features):
    X, y = two_classes(seed, size, features)
    model = svmstudio.fit(X, y, C=C, **kernel)
    assert model.converged
    assert kkt_violation(model, X, y, C, **kernel) < 1.001e-3


@pytest.mark.parametrize("kernel", CONVEX, ids=str)
@given(seed=seeds, C=st.sampled_from([0.01, 1.0, 10.0]), size=sizes, weight=st.sampled_from([1, 3]))
def test_agrees_with_libsvm(kernel, seed, C, size, weight):
    X, y = two_classes(seed, size)
    options = {"C": C, "tol": 1e-7, "class_weight": {1: weight}, **kernel}
    ours, theirs = svmstudio.fit(X, y, **options), SVC(**options).fit(X, y)
    # LIBSVM keeps its kernel in float32.
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), 5e-3, 5e-3)
    assert abs(duality_gap(ours, X, y, C * np.where(y > 0, weight, 1), **kernel)) < 1e-5


EDITS = {
    "add": lambda X, y, o: (np.vstack([X, [0.3, -0.2]]), np.append(y, 1), o),
    "erase": lambda X, y, o: (X[3:], y[3:], o),
    "drag": lambda X, y, o: (X + (np.arange(len(X)) == 2)[:, None], y, o),
    "relabel": lambda X, y, o: (X, np.where(np.arange(len(y)) < 4, -y, y), o),
    "shuffle": lambda X, y, o: (X[::-1], y[::-1], o),
    "raise C": lambda X, y, o: (X, y, o | {"C": o["C"] * 7}),
    "lower C": lambda X, y, o: (X, y, o | {"C": o["C"] / 7}),
    "kernel": lambda X, y, o: (X, y, {"C": o["C"], **QUADRATIC}),
    "feature": lambda X, y, o: (np.column_stack([X, X[::-1, 0]]), y, o),
}


@pytest.mark.parametrize("kernel", [*CONVEX, SIGMOID], ids=str)
@given(seed=seeds, C=penalties, edit=st.sampled_from(list(EDITS)), size=st.sampled_from([30, 300]))
def test_a_warm_start_reaches_the_cold_optimum(kernel, seed, C, edit, size):
    X, y = two_classes(seed, size)
    first = svmstudio.fit(X, y, C=C, **kernel)
    X, y, options = EDITS[edit](X, y, {"C": C, **kernel})
    warm = svmstudio.fit(X, y, tol=1e-6, start=first, **options)
    cold = svmstudio.fit(X, y, tol=1e-6, **options)
    assert kkt_violation(warm, X, y, **options) < 2e-6
    np.testing.assert_allclose(warm.decision_function(X), cold.decision_function(X), 1e-3, 1e-3)


def test_an_edit_that_changes_nothing_takes_no_step():
    X, y = two_classes(1, 400)
    first = svmstudio.fit(X, y, kernel="linear", tol=1e-8)
    outside = np.flatnonzero(first.alpha == 0)[0]
    again = svmstudio.fit(
        np.delete(X, outside, 0), np.delete(y, outside), kernel="linear", start=first
    )
    assert first.iterations > 50
    assert again.iterations == 0


def test_every_run_is_the_same():
    X, y = two_classes(2, 900)
    first, second = (svmstudio.fit(X, y, C=100) for _ in range(2))
    assert (first.alpha == second.alpha).all()
    assert first.iterations == second.iterations


def test_balanced_weights_are_scikit_learns():
    X, y = two_classes(3, 90)
    y[:30] = -1
    ours = svmstudio.fit(X, y, gamma=0.5, class_weight="balanced", tol=1e-7)
    theirs = SVC(gamma=0.5, class_weight="balanced", tol=1e-7).fit(X, y)
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-5)
    assert ours.support.tolist() == sorted(theirs.support_)


def test_a_multiplier_that_rounding_keeps_off_its_bound_does_not_decide_the_offset():
    # With equal classes and a tiny C, every multiplier is at its bound.
    X, y = np.random.default_rng(0).normal(size=(80, 2)), np.arange(80) % 2
    cold = svmstudio.fit(X, y, C=1e-3)
    drifted = svmstudio.fit(X, y, C=1e-3)
    worst = np.argmax((2 * y - 1) * cold.decision_function(X))
    drifted._fitted.solutions[0].coefficients[worst] *= 1 - 1e-14
    assert svmstudio.fit(X, y, C=1e-3, start=drifted).b == pytest.approx(cold.b, abs=1e-9)
