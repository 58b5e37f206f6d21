"""Make a scene of real data that the window can show, and fit kernels to its units."""

import math

import numpy as np

from svmstudio.base import Floats, InputError, count, rounded
from svmstudio.base.sparse_points import with_column
from svmstudio.scene.document import edits
from svmstudio.scene.document.defaults import sized_settings
from svmstudio.scene.document.refitting import with_informative_slice
from svmstudio.scene.document.scene import MAX_CLASSES, Scene, Tests
from svmstudio.svm.kernels import KERNELS, Kernel, Rbf
from svmstudio.svm.kernels.rbf import gamma_of
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Task

MAX_VALUES, MAX_NON_ZERO = 10_000_000, 6_000_000
"""The most numbers that the window takes from a table, so that the scene can still be saved.

A zero takes a quarter as much room in the file as another number.
"""


def columns_of(data: Data) -> Floats:
    """Return the columns of a scene: the features, then any target. There are at least two."""
    if data.values is not None:
        return with_column(data.points, data.values)
    if data.points.shape[1] == 1:
        return np.column_stack([data.points, np.zeros(len(data))])
    return data.points.copy()


def axis_names(features: tuple[str, ...] | None, target: str, task: Task) -> tuple[str, ...] | None:
    """Return a name for each of `columns_of`, or None if the features have no names."""
    if features is None:
        return None
    if task == Task.REGRESS:
        return (*features, target)
    return (*features, "") if len(features) == 1 else features


def framed(scene: Scene) -> Scene:
    """Return new data's scene with a first picture that shows all its points."""
    check_can_show(scene)
    return edits.fit_view(with_informative_slice(scene))


def check_can_show(scene: Scene) -> None:
    if len(scene.classes) > MAX_CLASSES:
        raise InputError(
            f"{scene.label_name or 'The label'} has {len(scene.classes)} classes, and the plot can "
            f"show at most {MAX_CLASSES}. Choose another label, or use svmstudio fit."
        )
    if scene.source is not None:
        parts: list[Scene | Tests] = [scene, scene.tests] if scene.tests else [scene]
        inputs = [
            each.points[:, : scene.n_features] if each.inputs is None else each.inputs
            for each in parts
        ]
        n_rows = sum(map(len, inputs))
        check_size(n_rows, inputs[0].shape[1], n_rows + sum(map(np.count_nonzero, inputs)))
    edits.check_coordinates(scene.points)


def check_size(n_rows: int, n_features: int, n_non_zero: int = 0) -> None:
    if n_rows * (n_features + 1) > MAX_VALUES or n_non_zero > MAX_NON_ZERO:
        raise InputError(
            f"{count(n_rows, 'row')} of {n_features:,} features are more than the window's limit "
            f"of {MAX_NON_ZERO:,} values, or {MAX_VALUES:,} if the rest are zeros. Choose fewer "
            "features, or use svmstudio fit."
        )


def with_data(data: Data, task: Task, axes: tuple[str, ...] | None) -> Scene:
    """Return a scene that holds a program's data, as it is."""
    scene = Scene(
        columns_of(data),
        np.zeros(len(data), np.int64) if data.labels is None else data.labels.astype(np.int64),
        tuple(map(str, data.classes)),
        axes,
    )
    while len(scene.classes) < 2:
        scene = edits.add_class(scene)
    return framed(edits.set_task(scene, task))


def suitable_rbf(scene: Scene) -> Rbf:
    """Return an RBF kernel whose width matches the spread of the points."""
    spread = float(np.sqrt(scene.data.points.var(axis=0).mean())) or 1.0
    factor = 0.35 if scene.task == Task.REGRESS else 0.8
    if scene.wide:  # Distances grow with the features. This is close to LIBSVM's γ = 1/features.
        factor = math.sqrt(scene.n_features / 2)
    return Rbf(gamma_of(min(max(rounded(spread * factor, 1), 1e-100), 1e100)))


def _suited(kernel: Kernel, scene: Scene) -> Kernel:
    """Return the kernel with a scale γ that suits the scene's features."""
    rbf = suitable_rbf(scene)
    if isinstance(kernel, Rbf):
        return rbf
    if "gamma" not in kernel.values:
        return kernel
    if not scene.wide:
        return edits.with_default_gamma(kernel)
    # A kernel with a width multiplies a distance by γ, and the others multiply a dot product.
    return kernel.updated(gamma=rounded(1 / rbf.width if kernel.width else rbf.gamma, 1))


def with_data_defaults(scene: Scene) -> Scene:
    """Return the scene with its kernels, and in regression C and ε, matched to unscaled data."""
    data, current = scene.data, scene.requested_options.kernel
    if not len(data):
        return scene
    known = [kernel.name for kernel in scene.other_kernels]
    for name in KERNELS if scene.wide else [Rbf.name, *known]:
        if name in KERNELS:
            scene = edits.set_kernel(scene, _suited(edits.kernel_named(scene, name), scene))
    scene = edits.set_kernel(scene, _suited(current, scene))
    return edits.set_values(scene, sized_settings(data, scene.options))
