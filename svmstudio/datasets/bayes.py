"""The best that any machine could do on a sample, from its generator's own density."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

import numpy as np

from svmstudio.analysis.field import Curves, Viewport, contours
from svmstudio.arrays import Floats
from svmstudio.datasets.generators import Labelled
from svmstudio.datasets.samples import SAMPLES, points_of
from svmstudio.kernels.rbf import Rbf, gamma_of
from svmstudio.machines.options import Task
from svmstudio.scene.scene import FRESH, Draw, Scene, Tests
from svmstudio.slices import Sliced

# Samples that are a curve, or a few centres, plus Gaussian noise.
_BLURRED = {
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
_LEAST_NOISE = 0.03
_FRESH_POINTS, _FRESH_SEED = 1000, 1_000_003


@dataclass(frozen=True, eq=False)
class Bayes:
    error: float
    boundary: Curves


class _Evenly:
    """Stands in for a random generator, to trace a sample's curve with no noise."""

    @staticmethod
    def uniform(low: float, high: float, size: int) -> Floats:
        return low + (high - low) * (np.arange(size, dtype=np.float64) + 0.5) / size

    @staticmethod
    def normal(_: float, __: float, shape: tuple[int, ...]) -> Floats:
        return np.zeros(shape)


def has_bayes(scene: Scene) -> bool:
    draw = scene.draw
    return (
        draw is not None
        and draw.name in _BLURRED.get(scene.task, ())
        and draw.noise >= _LEAST_NOISE
    )


def with_fresh_tests(scene: Scene) -> Scene:
    assert scene.draw is not None
    points, labels = points_of(
        replace(scene.draw, size=_FRESH_POINTS, seed=scene.draw.seed + _FRESH_SEED)
    )
    kept = labels < len(scene.classes)
    return replace(scene, tests=Tests(points[kept], labels[kept], FRESH))


@lru_cache(4)
def _skeleton(name: str) -> Labelled:
    return SAMPLES[name].generate(cast(np.random.Generator, _Evenly), 1200, 0.0)


def _densities(draw: Draw, xs: Floats, ys: Floats) -> Floats:
    """Each class's density times its share, on a grid."""
    (centres, labels), kernel = _skeleton(draw.name), Rbf(gamma_of(draw.noise))
    grids = []
    for label in range(labels.max() + 1):
        places, counts = np.unique(centres[labels == label], axis=0, return_counts=True)
        grids.append(
            kernel.grid_sum(places, counts / len(labels) / (2 * np.pi * draw.noise**2), xs, ys)
        )
    return np.array(grids)


@lru_cache(4)
def bayes_error(draw: Draw) -> float:
    if Task.REGRESS in SAMPLES[draw.name].tasks:
        return draw.noise
    reach = float(np.abs(_skeleton(draw.name)[0]).max()) + 6 * draw.noise
    lines = np.linspace(-reach, reach, 501)
    densities = _densities(draw, lines, lines)
    return float((densities.sum(axis=0) - densities.max(axis=0)).sum() * (lines[1] - lines[0]) ** 2)


def bayes(draw: Draw, viewport: Viewport) -> Sliced[Bayes]:
    error = bayes_error(draw)
    yield
    if Task.REGRESS in SAMPLES[draw.name].tasks:
        return Bayes(error, [_skeleton(draw.name)[0]])
    xs, ys = viewport.lines()
    densities = _densities(draw, xs, ys)
    logs = np.where(densities.max(axis=0) > 1e-100, np.log(np.maximum(densities, 1e-140)), np.nan)
    boundary: Curves = []
    for label in range(len(logs) - 1):
        boundary += contours(xs, ys, logs[label] - np.delete(logs, label, axis=0).max(axis=0), [0])[
            0
        ]
    return Bayes(error, boundary)
