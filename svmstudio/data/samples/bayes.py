"""Compute the best that any machine could do on a sample, from its true density."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.data.samples.generators import Labelled
from svmstudio.data.samples.samples import SAMPLES, generate_points
from svmstudio.scene.document.scene import FRESH, SampleSpec, Scene, Tests
from svmstudio.scene.solved.field import Curves, Viewport, contours
from svmstudio.svm.kernels.rbf import Rbf, gamma_of
from svmstudio.svm.machines.options import Task

# These samples are a curve, or a few centres, plus Gaussian noise.
_GAUSSIAN_SAMPLES = {
    Task.CLASSIFY: (
        "overlapping",
        "imbalanced",
        "moons",
        "circles",
        "noisy-xor",
        "spirals",
        "clusters",
    ),
    Task.REGRESS: ("sinc", "step"),
}
_MIN_NOISE = 0.03
_FRESH_POINTS, _FRESH_SEED = 1000, 1_000_003


@dataclass(frozen=True, eq=False)
class Bayes:
    """The lowest possible error on a sample and the boundary that achieves it.

    For regression, they are the noise's standard deviation and the true curve.
    """

    error: float
    boundary: Curves


class _NoiselessGenerator:
    """A stand-in for a random generator, which traces a sample's curve evenly without noise."""

    @staticmethod
    def uniform(low: float, high: float, size: int) -> Floats:
        return low + (high - low) * (np.arange(size, dtype=np.float64) + 0.5) / size

    @staticmethod
    def normal(_: float, __: float, shape: tuple[int, ...]) -> Floats:
        return np.zeros(shape)


def has_bayes(scene: Scene) -> bool:
    sample_spec = scene.sample_spec
    return (
        sample_spec is not None
        and not scene.wide
        and sample_spec.name in _GAUSSIAN_SAMPLES.get(scene.task, ())
        and sample_spec.noise >= _MIN_NOISE
    )


def with_fresh_tests(scene: Scene) -> Scene:
    assert scene.sample_spec is not None
    points, labels = generate_points(
        replace(scene.sample_spec, size=_FRESH_POINTS, seed=scene.sample_spec.seed + _FRESH_SEED)
    )
    kept = labels < len(scene.classes)
    return replace(scene, tests=Tests(points[kept], labels[kept], FRESH))


@lru_cache(4)
def _noiseless_sample(name: str) -> Labelled:
    return SAMPLES[name].generate(cast(np.random.Generator, _NoiselessGenerator), 1200, 0.0)


def _densities(sample_spec: SampleSpec, xs: Floats, ys: Floats) -> Floats:
    """Return each class's density times its share of the points, on a grid."""
    centres, labels = _noiseless_sample(sample_spec.name)
    kernel = Rbf(gamma_of(sample_spec.noise))
    grids = []
    for label in range(labels.max() + 1):
        unique_centres, counts = np.unique(centres[labels == label], axis=0, return_counts=True)
        grids.append(
            kernel.grid_sum(
                unique_centres, counts / len(labels) / (2 * np.pi * sample_spec.noise**2), xs, ys
            )
        )
    return np.array(grids)


@lru_cache(4)
def bayes_error(sample_spec: SampleSpec) -> float:
    if Task.REGRESS in SAMPLES[sample_spec.name].tasks:
        return sample_spec.noise
    extent = float(np.abs(_noiseless_sample(sample_spec.name)[0]).max()) + 6 * sample_spec.noise
    lines = np.linspace(-extent, extent, 501)
    densities = _densities(sample_spec, lines, lines)
    return float((densities.sum(axis=0) - densities.max(axis=0)).sum() * (lines[1] - lines[0]) ** 2)


def bayes(sample_spec: SampleSpec, viewport: Viewport) -> Sliced[Bayes]:
    error = bayes_error(sample_spec)
    yield
    if Task.REGRESS in SAMPLES[sample_spec.name].tasks:
        return Bayes(error, [_noiseless_sample(sample_spec.name)[0]])
    xs, ys = viewport.lines()
    densities = _densities(sample_spec, xs, ys)
    logs = np.where(densities.max(axis=0) > 1e-100, np.log(np.maximum(densities, 1e-140)), np.nan)
    boundary: Curves = []
    for label in range(len(logs) - 1):
        lead = logs[label] - np.delete(logs, label, axis=0).max(axis=0)
        boundary += contours(xs, ys, lead, [0])[0]
    return Bayes(error, boundary)
