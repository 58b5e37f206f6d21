"""Wide data, many classes and single rows, against scikit-learn's LIBSVM."""

from itertools import cycle

import numpy as np
from sklearn.datasets import load_digits
from sklearn.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

import svmstudio
from tests.benchmarks.timing import Result, best_of

PEERS = {"svc": SVC, "nu-svc": NuSVC, "one-class": OneClassSVM, "svr": SVR, "nu-svr": NuSVR}
KERNELS = ("rbf", "linear", "poly")


def noisy_plane(size, features, binary=False):
    """Points and a target that depends on a few features."""
    random = np.random.default_rng(0)
    X = random.normal(size=(size, features))
    X = (X > 0.8).astype(float) if binary else X
    signal = X[:, :10].sum(axis=1)
    return X, (signal - signal.mean()) / signal.std() + random.normal(0, 0.3, size)


def wide_sets():
    for size, features in ((1500, 100), (3000, 100), (200, 5000)):
        X, values = noisy_plane(size, features)
        yield f"{size:,}×{features:,}", X, values > 0, values
    X, values = noisy_plane(1000, 300, binary=True)
    yield "0/1, 1,000×300", X, values > 0, values
    X, digits = load_digits(return_X_y=True)
    yield "the digits", X / 16, digits, digits / 3


def clouds(size, n_classes, features):
    random = np.random.default_rng(1)
    labels = random.permutation(size) % n_classes
    centres = random.normal(size=(n_classes, features)) * 3 / features**0.5
    return centres[labels] + random.normal(size=(size, features)) * 0.7, labels


def compare_fits(work, X, y, model, kernel="rbf"):
    """Return the result of timing both fits, and then both models."""
    options = {"kernel": kernel, "gamma": 1 / (X.shape[1] * X.var())}
    extra = {"decision_function_shape": "ovo"} if model.endswith("svc") else {}
    ours, fitted = best_of(lambda: svmstudio.fit(X, y, model=model, **options), min_repeats=3)
    theirs, peer = best_of(lambda: PEERS[model](**options, **extra).fit(X, y), min_repeats=3)
    f = fitted.decision_function(X[:200])
    expected = peer.predict(X[:200]) if model.endswith("svr") else peer.decision_function(X[:200])
    # With many classes, scikit-learn's f is positive for the first class of each pair.
    difference = np.abs(f - (-expected if f.ndim == 2 else expected))
    assert fitted.converged and np.quantile(difference, 0.9) < 0.02 * np.abs(f).max()
    return Result(f"{work}, {model}, {kernel}", ours, theirs), fitted, peer


def compare_predictions(work, fitted, peer, rows):
    (ours, predicted), (theirs, expected) = (
        best_of(lambda model=model: model.predict(rows)) for model in (fitted, peer)
    )
    assert np.isclose(1.0 * predicted, 1.0 * expected, atol=0.02).mean() > 0.98
    return Result(work, ours, theirs)


def wide_fits():
    for name, X, labels, values in wide_sets():
        for model in PEERS:
            yield compare_fits(name, X, values if model.endswith("svr") else labels, model)[0]


def many_classes():
    kernels = cycle(KERNELS)
    for size, n_classes, features in (
        (100, 12, 2), (100, 10, 20), (100, 10, 500), (300, 12, 4), (1000, 12, 2), (1000, 10, 20),
        (1000, 10, 100), (5000, 10, 2), (5000, 12, 20), (20_000, 10, 2),
    ):  # fmt: skip
        X, y = clouds(size, n_classes, features)
        for model in ("svc", "nu-svc") if size <= 1000 and features > 2 else ("svc",):
            name = f"{size:,}×{features}, {n_classes} classes"
            result, fitted, peer = compare_fits(name, X, y, model, next(kernels))
            yield result
            yield compare_predictions("  predicting", fitted, peer, X[:3000])


def single_rows():
    for name, X, labels, values in (
        *wide_sets(),
        ("100×2, 12 classes", *clouds(100, 12, 2), None),
        ("2,000×2, 12 classes", *clouds(2000, 12, 2), None),
        ("10,000×2", *clouds(10_000, 2, 2), None),
    ):
        for model, kernel in (("svc", "rbf"), ("svc", "poly"), ("svr", "rbf")):
            if (y := values if model == "svr" else labels) is not None:
                result, fitted, peer = compare_fits(name, X, y, model, kernel)
                yield compare_predictions(result.work, fitted, peer, X[5:6])
