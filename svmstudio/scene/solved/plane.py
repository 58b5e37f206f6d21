"""Evaluate a function over the plane of the plot, which is a slice if the data is wide."""

from functools import lru_cache
from typing import cast

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.scene.document.scene import Same, Scene
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.machines.expansion import Expansion
from svmstudio.svm.machines.scaling import Scaling


def kernel_cut(scene: Scene) -> Cut:
    """Return the plane of the plot in the kernel's coordinates."""
    return Cut(scene.plotted, scene.to_kernel(scene.cut.through))


def kernel_axes(scene: Scene, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """Convert positions along the plot's two axes to the kernel's coordinates."""
    (x, y), means, units = scene.plotted, scene.to_kernel.means, scene.to_kernel.deviations
    ys = 0 * ys if scene.is_padded else ys  # The model has no second feature.
    return (xs - means[x]) / units[x], (ys - means[y]) / units[y]


def values_on_grid(scene: Scene, function: Expansion, xs: Floats, ys: Floats) -> Sliced[Floats]:
    """Return the function on a grid that is given in the data's units, from the bottom row up."""
    if not scene.wide:
        return (yield from function.grid(*kernel_axes(scene, xs, ys)))
    try:
        return (yield from function.slice_grid(*kernel_axes(scene, xs, ys), kernel_cut(scene)))
    except InputError:  # A typed kernel may have no value somewhere on the slice.
        return np.full((len(ys), len(xs)), np.nan)


def values_on_curve(scene: Scene, function: Expansion, xs: Floats) -> Floats:
    """Return a regression's function along the plot's horizontal axis."""
    return function(scene.features_at(scene.cut.embed(np.column_stack([xs, 0 * xs]))))


def distances_from_slice(scene: Scene, points: Floats) -> Floats:
    """Return how far each point is from the slice, as the kernel measures it."""
    cut = kernel_cut(scene)
    return _distances(Same(points), scene.to_kernel, cut.columns, tuple(cut.through.tolist()))


@lru_cache(3)  # Every painting asks, for the training points and the test points.
def _distances(
    points: Same, scaling: Scaling, columns: tuple[int, int], through: tuple[float, ...]
) -> Floats:
    scaled = scaling(cast(Floats, points.thing))
    return np.sqrt(Cut(columns, np.array(through)).squared_distances(scaled))
