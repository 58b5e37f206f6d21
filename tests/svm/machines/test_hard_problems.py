"""Inputs that hang or fool other solvers. The oracles are invariances, closed forms and the gap."""

import math
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import svmstudio
from tests.support.oracles import CONVEX, SIGMOID, duality_gap, kkt_violation, seeds, two_classes

HARD = {"kernel": "linear", "C": math.inf}
sizes = st.sampled_from([12, 45, 300])


@pytest.mark.parametrize("kernel", [*CONVEX, SIGMOID], ids=str)
def test_identical_points_give_the_majority_everywhere(kernel):
    model = svmstudio.fit(np.full((9, 2), 0.7), [0] * 3 + [1] * 6, **kernel)
    np.testing.assert_allclose(model.decision_function([[0.7, 0.7], [5, -3]]), 1, atol=1e-9)
    assert model.dual_objective == pytest.approx(6)


@pytest.mark.parametrize("kernel", CONVEX, ids=str)
@given(seed=seeds, C=st.sampled_from([1.0, 1e3, 1e6]), size=sizes)
def test_duplicates_and_huge_c_close_the_duality_gap(kernel, seed, C, size):
    X, y = two_classes(seed, size)
    X, y = np.vstack([X, X[:4]]), np.append(y, -y[:4])
    model = svmstudio.fit(X, y, C=C, tol=1e-5, **kernel)
    assert abs(duality_gap(model, X, y, C, **kernel)) < 1e-4


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@given(seed=seeds, size=sizes)
def test_a_huge_offset_changes_nothing(kernel, seed, size):
    X, y = two_classes(seed, size)
    X, shift = np.round(X * 1024) / 1024, np.array([2.0**31, -(2.0**22)])
    near, far = (svmstudio.fit(P, y, kernel=kernel, tol=1e-8) for P in (X, X + shift))
    np.testing.assert_allclose(
        far.decision_function(X + shift), near.decision_function(X), atol=1e-5
    )


@given(seed=seeds, scale=st.sampled_from([1e-30, 1e-9, 1e9, 1e30]), size=sizes)
def test_the_hard_margin_has_no_scale(seed, scale, size):
    X, y = two_classes(seed, size, apart=9)
    plain, scaled = (svmstudio.fit(P, y, tol=1e-8, **HARD) for P in (X, X * scale))
    np.testing.assert_allclose(
        scaled.decision_function(X * scale), plain.decision_function(X), 1e-6
    )


@given(
    seed=seeds, size=sizes, apart=st.sampled_from([1, 3, 5]), scale=st.sampled_from([1e-9, 1, 1e6])
)
def test_the_hard_margin_is_refused_exactly_when_a_linear_programme_is(seed, size, apart, scale):
    X, y = two_classes(seed, size, apart=apart)
    rows = -y[:, None] * np.column_stack([X, np.ones(size)])
    if linprog(np.zeros(3), rows, -np.ones(size), bounds=(None, None)).status == 0:
        model = svmstudio.fit(X * scale, y, tol=1e-6, **HARD)
        assert (y * model.decision_function(X * scale)).min() == pytest.approx(1, abs=1e-5)
    else:
        with pytest.raises(ValueError, match="not separable"):
            svmstudio.fit(X * scale, y, **HARD)


@pytest.mark.parametrize("gap", [1e-2, 1e-3, 1e-4])
def test_a_thin_gap_is_found(gap):
    X = [[-3, 0], [3, 0], [0, -2], [0.4, gap], [-2, 1], [2, 3]]
    model = svmstudio.fit(X, [0, 0, 0, 1, 1, 1], tol=1e-5, **HARD)
    assert model.dual_objective == pytest.approx(2 / gap**2, rel=1e-5)


@pytest.mark.parametrize("solver", ["auto", "platt", "second-order", "qp"])
@pytest.mark.parametrize(
    ("options", "twin", "words"),
    [
        ({"kernel": "linear"}, 1e-3, "not separable by a straight line"),
        ({"kernel": "rbf"}, 0, "same place"),
        ({"kernel": "rbf", "gamma": 0.01}, 1e-7, "separable in theory"),
    ],
)
def test_each_way_that_a_hard_margin_fails_is_named(options, twin, words, solver):
    X, y = two_classes(0, 40)
    with pytest.raises(ValueError, match=words):
        svmstudio.fit(
            np.vstack([X, X[0] + twin]), [*y, -y[0]], C=math.inf, solver=solver, **options
        )


@given(seed=seeds, size=sizes)
def test_unscaled_features(seed, size):
    X, y = two_classes(seed, size)
    X = X * [1, 2000] + [5, 8000]
    model = svmstudio.fit(X, y, kernel="linear", tol=1e-5)
    assert kkt_violation(model, X - X.mean(axis=0), y, 1, kernel="linear") < 2e-5


@given(seed=seeds)
def test_a_high_degree(seed):
    X, y = two_classes(seed, 40, apart=4)
    kernel = {"kernel": "poly", "degree": 9, "gamma": 1, "coef0": 1}
    X = np.clip(X, -3, 3)
    assert kkt_violation(svmstudio.fit(X, y, C=10, **kernel), X, y, 10, **kernel) < 1.1e-3


def test_an_extreme_gamma_makes_every_point_a_support_vector():
    X, y = two_classes(0, 20)
    model = svmstudio.fit(X, y, gamma=1e9, C=10, tol=1e-9)
    np.testing.assert_allclose(model.alpha, 1 - y * y.mean())
    assert model.decision_function([[9, 9]]) == pytest.approx(y.mean())


def test_with_no_free_support_vector_b_is_the_midpoint():
    model = svmstudio.fit([[0], [1], [3], [10]], [0, 0, 1, 1], kernel="linear", C=0.001)
    assert model.b == pytest.approx(-0.012 * 5)


def test_overflow_is_refused():
    with pytest.raises(ValueError, match="overflow"):
        svmstudio.fit([[1e80, 0], [0, 1]], [0, 1], kernel="poly", degree=5)


def test_lost_digits_end_with_a_warning():
    X, y = two_classes(0, 40)
    with pytest.warns(svmstudio.ConvergenceWarning, match="Standardise"):
        assert not svmstudio.fit(X + 1e6, y, kernel="poly", degree=3).converged


def test_a_zero_class_weight():
    X, y = two_classes(0, 30)
    with pytest.raises(ValueError, match="Class 1 has a weight of zero"):
        svmstudio.fit(X, y, class_weight={1: 0})
    three = np.where(np.arange(30) < 6, 2, y)
    assert 2 not in svmstudio.fit(X, three, class_weight={2: 0}).predict(X)


@pytest.mark.parametrize("model", ["rls", "logistic"])
@pytest.mark.parametrize(("shift", "degree"), [(1e9, 10), (1e9, 3), (1e4, 10), (300, 8)])
def test_a_swamped_linear_system_is_refused_or_no_worse_than_no_model(model, shift, degree):
    X = np.random.default_rng(0).normal(size=(30, 2)) * 20 + shift
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", svmstudio.ConvergenceWarning)
        try:
            trained = svmstudio.fit(X, np.arange(30) % 2, model=model, kernel="poly", degree=degree)
        except svmstudio.InputError as refusal:
            assert "scale" in str(refusal)
        else:
            assert trained.dual_objective <= 30 * (0.5 if model == "rls" else np.log(2))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_tube_that_holds_every_point_is_centred_whatever_came_before(kernel):
    for seed in range(30):
        X, y = np.random.default_rng(seed).normal(0, 1e4, (24, 2)), np.arange(24) % 4 == 0
        options = {"model": "svr", "kernel": kernel}
        earlier = svmstudio.fit(X, y * 1.0, C=0.01, epsilon=0, **options)
        model = svmstudio.fit(X, y * 1.0, epsilon=1.5, start=earlier, **options)
        assert not model.alpha.any() and model.b == 0.5
