"""Count the labellings that a machine can separate: of a few points, and of random ones."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from svmstudio.base import InputError, Ints, Sliced
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import DisplayOptions
from svmstudio.scene.solved.field import Field, field_of
from svmstudio.scene.solved.report import report_on
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.scene.solved.separability import is_separable
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.training import train
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport

N_ROUNDS = 100
_N_SIZES = 16
# An indefinite kernel has no hard margin, so it gets a very large C.
_INDEFINITE_C = 1e4


@dataclass(frozen=True, eq=False)
class Labelling:
    """One way to give the points two classes, and whether the kernel can separate them."""

    tile: Tile
    is_separable: bool | None
    """None means that the solver failed, which here does not prove it impossible."""


def spread_out_rows(scene: Scene, count: int) -> Ints:
    """Return rows that lie far apart, taking each time the farthest from those already taken."""
    candidates = sample_rows(len(scene.points), 1000)
    points, chosen = scene.data.points[candidates], []
    distances = np.linalg.norm(points - points.mean(axis=0), axis=1)
    for _ in range(min(count, len(points))):
        chosen.append(int(distances.argmax()))
        from_latest = np.linalg.norm(points - points[chosen[-1]], axis=1)
        distances = np.minimum(distances, from_latest) if len(chosen) > 1 else from_latest
        distances[chosen] = -1
    return np.sort(candidates[chosen])


def labellings(scene: Scene, rows: Ints) -> Sliced[list[Labelling]]:
    """Try the scene's kernel, with a hard margin and a free offset, on every labelling."""
    kernel, results = scene.options.kernel, []
    few = Scene(
        scene.points[rows],
        axes=scene.axes,
        scaling=scene.scaling,
        axis_weights=scene.axis_weights,
        requested_options=Options(kernel=kernel, C=math.inf if kernel.is_psd else _INDEFINITE_C),
        show=DisplayOptions(margins=False),
    )
    few = edits.set_plane(few, along_f=False, columns=scene.plotted)
    for labels in product((0, 1), repeat=len(rows)):
        results.append((yield from _labelling(replace(few, labels=np.array(labels)))))
    return results


def _labelling(scene: Scene) -> Sliced[Labelling]:
    viewport, kernel = tile_viewport(scene, 150), scene.options.kernel
    if len(scene.present) == 1:  # The offset alone gives every point this class.
        field = Field(viewport, regions=np.full((2, 2), scene.present[0]))
        return Labelling(Tile(scene, None, field), True)
    try:
        fitted = yield from train(scene.data, scene.options)
    except InputError:
        pass
    else:
        if not (report := report_on(fitted)).wrong.any():
            field = yield from field_of(scene, fitted, fitted.solutions[0], viewport)
            return Labelling(Tile(scene, report, field), True)
    are_distinct = len(np.unique(scene.points, axis=0)) == len(scene.points)
    is_unproved = are_distinct and (kernel.universal or not kernel.is_psd)
    return Labelling(Tile(scene, None, None), None if is_unproved else False)


def cover_share(n_points: int, dimensions: int) -> float:
    """Return the share of labellings of points in general position that a hyperplane separates."""
    count: int = sum(math.comb(n_points - 1, k) for k in range(dimensions + 1))
    return count / (1 << (n_points - 1))


@dataclass(frozen=True, eq=False)
class CoverExperiment:
    """How many random labellings of random points were separable, at each size."""

    dimensions: int
    sizes: Ints
    n_separable: Ints
    n_rounds: int

    @property
    def progress(self) -> float:
        return self.n_rounds / N_ROUNDS


def cover_experiment(dimensions: int) -> Generator[CoverExperiment | None, None, None]:
    rng = np.random.default_rng(0)
    sizes = np.unique(np.linspace(0, 4 * (dimensions + 1), _N_SIZES + 1).round().astype(int))
    sizes = sizes[sizes > 0]
    counts = np.zeros(len(sizes), np.int64)
    for n_rounds in range(1, N_ROUNDS + 1):
        for index, size in enumerate(sizes.tolist()):
            points, signs = rng.normal(size=(size, dimensions)), rng.choice((-1, 1), size)
            counts[index] += is_separable(points, signs)
            yield None
        yield CoverExperiment(dimensions, sizes, counts.copy(), n_rounds)
