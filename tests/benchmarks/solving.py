"""Fits and fields against scikit-learn's SVC, which is LIBSVM."""

import subprocess
import sys
from itertools import cycle

import numpy as np
from sklearn.svm import SVC

import svmstudio
from svmstudio.data.samples.samples import generate_points
from svmstudio.scene.document.scene import SampleSpec
from tests.benchmarks.timing import Result, best_of
from tests.support.oracles import gram

KERNELS = {
    "wide RBF": {"kernel": "rbf", "gamma": 0.5},
    "narrow RBF": {"kernel": "rbf", "gamma": 10.0},
    "cubic": {"kernel": "poly", "degree": 3, "gamma": 1.0, "coef0": 1.0},
    "linear": {"kernel": "linear"},
}
SHAPES = [
    ("moons", 0.45),
    ("overlapping", 0.8),
    ("circles", 0.35),
    ("noisy-xor", 0.65),
    ("spirals", 0.2),
]


def data(shape, size):
    X, y = generate_points(SampleSpec(shape[0], size, shape[1]))
    return (X - X.mean(axis=0)) / X.std(axis=0), y


def assert_no_worse(ours, theirs, kernel):
    """By the dual, recomputed in float64: LIBSVM's float32 kernel can misreport its own."""
    c, vectors = theirs.dual_coef_[0], theirs.support_vectors_
    blocks = np.array_split(np.arange(len(c)), len(c) // 1000 + 1)
    norm = sum(c[rows] @ gram(vectors[rows], vectors, **kernel) @ c for rows in blocks)
    dual = np.abs(c).sum() - norm / 2
    assert ours.converged and dual * (1 - 1e-3) <= ours.dual_objective <= dual * 1.05


def cold_fits():
    shapes = cycle(SHAPES)
    for size in (200, 1000, 5000):
        for name, kernel in KERNELS.items():
            for C in (1, 100, 10_000)[: 3 if size <= 1000 else 2]:
                yield _cold_fit(next(shapes), size, name, kernel, C)


def _cold_fit(shape, size, name, kernel, C):
    X, y = data(shape, size)
    ours, model = best_of(lambda: svmstudio.fit(X, y, C=C, **kernel))
    theirs, peer = best_of(lambda: SVC(C=C, **kernel).fit(X, y))
    assert_no_worse(model, peer, kernel)
    return Result(f"{size:,} {shape[0]}, {name}, C = {C:,}", ours, theirs)


def warm_solves():
    for shape, name in zip(
        SHAPES, ("wide RBF", "narrow RBF", "cubic", "wide RBF", "narrow RBF"), strict=True
    ):
        yield _warm_solve(shape, name)


def _warm_solve(shape, name):
    (X, y), options = data(shape, 1000), {"C": 10, **KERNELS[name]}
    start = svmstudio.fit(X, y, **options)
    row, path = start.support[0], []
    for _ in range(30):
        path.append(X := X.copy())
        X[row] += (0.02, 0.01)

    def bind():
        model = start
        for points in path:
            model = svmstudio.fit(points, y, start=model, **options)
        return model

    ours, model = best_of(bind)
    theirs, peer = best_of(lambda: [SVC(**options).fit(points, y) for points in path][-1])
    assert_no_worse(model, peer, KERNELS[name])
    return Result(f"1,000 {shape[0]}, {name}", ours / len(path), theirs / len(path))


def fields():
    kernels = {**KERNELS, "sigmoid": {"kernel": "sigmoid", "gamma": 0.5, "coef0": -1.0}}
    return (_field(name, kernel) for name, kernel in kernels.items())


def _field(name, kernel):
    (X, y), lines = data(SHAPES[0], 1000), np.linspace(-3, 3, 512)
    mesh = np.stack(np.meshgrid(lines, lines), axis=-1).reshape(-1, 2)
    model, peer = svmstudio.fit(X, y, tol=1e-6, **kernel), SVC(tol=1e-6, **kernel).fit(X, y)
    ours, field = best_of(lambda: model.decision_grid(lines, lines))
    theirs, values = best_of(lambda: peer.decision_function(mesh))
    # An indefinite kernel's two solvers may stop at different local solutions.
    expected = model.decision_function(mesh) if name == "sigmoid" else values
    np.testing.assert_allclose(field.ravel(), expected, rtol=1e-3, atol=5e-3)
    return Result(name, ours, theirs)


def large_fit():
    X, y = data(SHAPES[0], 50_000)
    ours, model = best_of(lambda: svmstudio.fit(X, y, gamma=0.5))
    theirs, peer = best_of(lambda: SVC(gamma=0.5).fit(X, y))
    assert_no_worse(model, peer, KERNELS["wide RBF"])
    yield Result("50,000 moons, wide RBF, C = 1", ours, theirs)


_ALONE = """
import resource, sys, timeit, svmstudio
from svmstudio.data.samples.samples import SampleSpec, generate_points
from svmstudio.svm.machines.warm_up import warm_up
X, y = generate_points(SampleSpec("moons", int(sys.argv[1]), 0.45))
warm_up()
took = min(timeit.repeat(lambda: svmstudio.fit(X, y, gamma=0.5), number=1, repeat=3))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
if sys.platform == "linux":  # where that figure starts from the parent's
    peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 2**10
print(f"  {len(X):>6,} points {1000 * took:9.1f} ms {peak:6.0f} MB", end="")
"""


def sizes():
    for size in (500, 2000, 10_000, 50_000):
        yield subprocess.check_output([sys.executable, "-c", _ALONE, str(size)], text=True)
