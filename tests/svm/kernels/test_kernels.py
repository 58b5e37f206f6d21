import numpy as np
import pytest
from hypothesis import given

from svmstudio.svm.kernels import KERNELS, Rbf, Sigmoid
from tests.support.oracles import CONVEX, SIGMOID, gram, seeds

ALL = [
    *CONVEX,
    SIGMOID,
    {"kernel": "poly", "degree": 0},
    {"kernel": "poly", "degree": 7, "coef0": 0.0},
]


def build(kernel, **values):
    return KERNELS[kernel](**values)


@pytest.mark.parametrize("spec", ALL, ids=str)
@given(seed=seeds)
def test_every_form_equals_the_formula(spec, seed):
    random, kernel = np.random.default_rng(seed), build(**spec)
    a, weights = random.normal(size=(37, 2)), random.normal(size=37)
    xs, ys = random.normal(size=5), random.normal(size=7)
    mesh = np.array([[x, y] for y in ys for x in xs])
    expected = gram(a, mesh, **spec)
    close = {"rtol": 1e-11, "atol": 1e-12 * np.abs(expected).max()}
    np.testing.assert_allclose(kernel.matrix(a, mesh), expected, **close)
    np.testing.assert_allclose(kernel.diagonal(a), gram(a, a, **spec).diagonal(), **close)
    np.testing.assert_allclose(kernel.weighted_sum(a, weights, mesh), weights @ expected, **close)
    np.testing.assert_allclose(
        kernel.grid_sum(a, weights, xs, ys).ravel(), weights @ expected, **close
    )


def test_the_fast_exponential_is_exact_to_rounding():
    x = np.sqrt(np.concatenate([np.linspace(0, 699, 20001), np.logspace(-18, 0, 500)]))
    values = Rbf(1.0).matrix(np.zeros((1, 1)), x[:, None])[0]
    np.testing.assert_allclose(values, np.exp(-(x**2)), rtol=7e-16)
    assert Rbf(1e300).matrix(np.zeros((1, 1)), np.array([[0.0], [1e200]])).tolist() == [[1, 0]]


def test_sums_span_several_blocks():
    random = np.random.default_rng(0)
    a, b, weights = (
        random.normal(size=(70, 5)),
        random.normal(size=(4500, 5)),
        random.normal(size=70),
    )
    expected = weights @ gram(a, b, "rbf", 0.3)
    np.testing.assert_allclose(Rbf(0.3).weighted_sum(a, weights, b), expected, atol=1e-13)


def test_a_steep_sigmoid_grid_does_not_overflow():
    centre, lines = np.array([[30.0, -30.0]]), np.array([-40.0, 40.0])
    field = Sigmoid(1.0, 0.5).grid_sum(centre, np.ones(1), lines, lines)
    np.testing.assert_allclose(field, [[np.tanh(0.5), 1], [-1, np.tanh(0.5)]])
