"""Independent references: nothing here imports the product."""

import numpy as np
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

XOR = np.array([[-1.0, -1], [1, 1], [-1, 1], [1, -1]]), np.array([1, 1, -1, -1])
CONVEX = [
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 3, "gamma": 0.7, "coef0": 1.0},
    {"kernel": "rbf", "gamma": 0.5},
    {"kernel": "rbf", "gamma": 15.0},
]
SIGMOID = {"kernel": "sigmoid", "gamma": 0.6, "coef0": -0.5}
seeds = st.integers(0, 10**6)


def gram(a, b, kernel, gamma=1.0, degree=3, coef0=0.0, **_):
    if kernel == "rbf":
        return np.exp(-gamma * cdist(a, b, "sqeuclidean"))
    dots = np.asarray(a) @ np.asarray(b).T
    if kernel == "linear":
        return dots
    return (gamma * dots + coef0) ** degree if kernel == "poly" else np.tanh(gamma * dots + coef0)


def two_classes(seed, size=60, features=2, apart=1.5):
    random = np.random.default_rng(seed)
    y = np.where(random.permutation(size) < size * 0.45, 1, -1)
    return random.normal(size=(size, features)) + apart / 2 * y[:, None] / features**0.5, y


def wave(seed, size=50):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 2, (size, 1))
    return x, np.sin(2 * x[:, 0]) + random.normal(0, 0.2, size)


def kkt_violation(model, X, y, C, **kernel):
    """m(α) − M(α) from α alone, after checking that α is feasible."""
    alpha = model.alpha
    assert (alpha >= 0).all() and (alpha <= C).all()
    assert abs(alpha @ y) <= 1e-11 * alpha.sum()
    wanted_b = y - gram(X, X, **kernel) @ (alpha * y)
    can_rise = np.where(y > 0, alpha < C, alpha > 0)
    can_fall = np.where(y > 0, alpha > 0, alpha < C)
    return wanted_b[can_rise].max() - wanted_b[can_fall].min()


def duality_gap(model, X, y, C, **kernel):
    """(primal − dual) / dual, which proves optimality where LIBSVM cannot be trusted."""
    beta = model.alpha * y
    product = gram(X, X, **kernel) @ beta
    dual = model.alpha.sum() - beta @ product / 2
    primal = beta @ product / 2 + np.sum(C * np.maximum(0, 1 - y * (product + model.b)))
    return (primal - dual) / dual
