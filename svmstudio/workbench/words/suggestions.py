"""The things that a beginner is invited to try, and how the window demonstrates each."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmstudio.base import InputError, rounded
from svmstudio.base.parameters import Parameter
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.importing import suitable_rbf
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.kernels.rbf import gamma_of
from svmstudio.svm.machines.options import EPSILON_TUBE, NU, PENALTY, Task
from svmstudio.workbench.words.changes import Change, EditKind, Place, places

_MAX_OFFERED = 4

PartialEdit = Callable[[Scene, float], Scene]
"""An edit that is applied up to a fraction from 0 to 1, so that it can be animated."""


@dataclass(frozen=True)
class Suggestion:
    """One thing to try. Its key is stored in the preferences, so it must not change."""

    key: str
    text: str
    applies: Callable[[Scene], object]
    is_done_by: Callable[[Change], object]
    demonstration: Callable[[Frame], PartialEdit] | None
    """The edit that shows it. The one suggestion that edits nothing has none."""
    glides: bool = False

    def key_in(self, scene: Scene) -> str:
        """Return the name under which it is ticked off, which differs from task to task."""
        return f"{scene.task} {self.key}"


def _dragged_support_vector(change: Change) -> bool:
    report = change.before.report
    return change.kind == EditKind.MOVED and bool(
        report and report.support[list(change.rows)].any()
    )


def _drag_support_vector(frame: Frame) -> PartialEdit:
    scene, report = frame.scene, frame.report
    if report is None or not report.support.any():
        raise InputError("There is no support vector to drag yet.")
    row = int(np.argmax(report.alpha * np.where(report.bounded, 1e-9, 1)))
    start = scene.points[row]
    if scene.task == Task.CLASSIFY:
        rivals = scene.points[scene.labels != scene.labels[row]]
        distances = np.hypot(*((rivals - start) / scene.to_kernel.deviations).T)
        shift = 0.45 * (rivals[distances.argmin()] - start)
    elif scene.task == Task.REGRESS:
        shift = np.array([0, math.copysign(scene.view.size[1] / 7, report.margins[row])])
    else:
        shift = 0.25 * (scene.points.mean(axis=0) - start)
    return lambda current, fraction: edits.move_points(
        current, np.array([row]), (start + fraction * shift)[None]
    )


def _add_point(place: Place, frame: Frame) -> PartialEdit:
    """Add a point in such a place, near enough to the others to be seen but not on top of one."""
    scene, view = frame.scene, Rect.around(frame.scene.points, 0.05)
    pair = scene.active_pair
    label = (pair[1] or 0) if pair else scene.present[0]
    fractions = np.random.default_rng(len(scene.points)).uniform(-0.5, 0.5, (400, 2))
    spots = view.centre + fractions * view.size
    spots = spots[[found == place for found in places(frame, spots, label)]]
    if not len(spots):
        raise InputError(f"There is no room for a point {place} here. Try it on another sample.")
    neighbours = scene.points[sample_rows(len(scene.points), 500)]
    gaps = np.linalg.norm((spots[:, None] - neighbours) / view.size, axis=2).min(axis=1)
    aim = view.centre
    if place == Place.WRONG_SIDE:
        aim = scene.points[scene.labels != label].mean(axis=0)
    elif place == Place.BEYOND_MARGIN:  # Aim behind its class, well away from the margin's edge.
        aim = aim + 1.3 * (scene.points[scene.labels == label].mean(axis=0) - aim)
    detours = np.linalg.norm((spots - aim) / view.size, axis=1)
    wanted_gap = 0.2 if place == Place.OUTSIDE_REGION else 0.08
    spot = spots[np.argmax(np.minimum(gaps, wanted_gap) - detours / 10)]
    return lambda current, _: edits.add_points(current, spot[None], label)


def _placing(key: str, text: str, place: Place, task: Task) -> Suggestion:
    harmless = place in (Place.BEYOND_MARGIN, Place.IN_TUBE)
    return Suggestion(
        key,
        text,
        lambda scene: scene.task == task and scene.has_steps and not scene.wide,
        lambda change: change.place == place and (change.kind == EditKind.ADDED or not harmless),
        partial(_add_point, place),
    )


def _between(start: float, end: float, fraction: float) -> float:
    """Return a value between two others, on a logarithmic scale where that is possible."""
    value = start * (end / start) ** fraction if start > 0 else fraction * end
    return rounded(value)


def _sliding(
    key: str, text: str, parameter: Parameter, rises: bool, target: Callable[[Frame], float]
) -> Suggestion:
    def demonstration(frame: Frame) -> PartialEdit:
        start, end = min(frame.scene.options.value(parameter), 1e6), target(frame)
        return lambda scene, fraction: edits.set_options(
            scene, **{parameter.name: _between(start, end, fraction)}
        )

    return Suggestion(
        key,
        text,
        lambda scene: parameter in scene.machine.parameters,
        lambda change: (
            change.parameter is parameter and (change.new_value > change.old_value) == rises
        ),
        demonstration,
        glides=True,
    )


def _low_penalty(frame: Frame) -> float:
    """Return a C that is well below the largest multiplier, since a higher one changes nothing."""
    largest = float(frame.report.alpha.max()) if frame.report else 0.0
    return max(min(frame.scene.options.C, largest or 1.0) / 15, 1e-9)


def _high_penalty(frame: Frame) -> float:
    if PENALTY.slider[1] <= frame.scene.options.C:
        raise InputError("C is already at the top of its range. Lower it first.")
    return min(max(5 * frame.scene.options.C, 10.0), PENALTY.slider[1])


def _wide_tube(frame: Frame) -> float:
    return frame.scene.options.epsilon + float(frame.scene.points[:, -1].std()) / 2


def _narrowed_kernel(change: Change) -> bool:
    old, new = (frame.scene.options.kernel.width for frame in (change.before, change.after))
    return change.kind == EditKind.PARAMETER and bool(old and new and new < old)


def _narrow_kernel(frame: Frame) -> PartialEdit:
    start = frame.scene.options.kernel.width or 1.0
    return lambda scene, fraction: edits.set_kernel(
        scene, Rbf(gamma_of(_between(start, max(start / 2.5, 1e-99), fraction)))
    )


def _bend(frame: Frame) -> PartialEdit:
    rbf = suitable_rbf(frame.scene)
    if isinstance(frame.scene.options.kernel, Rbf):
        raise InputError("The RBF kernel already bends the boundary. Choose Linear to compare.")
    return lambda scene, _: edits.set_kernel(scene, rbf)


def _next_component(frame: Frame) -> PartialEdit:
    index = (frame.scene.component + 1) % (frame.metrics.n_functions if frame.metrics else 1)
    return lambda scene, _: replace(scene, component=index)


def _straighten(frame: Frame) -> PartialEdit:
    if isinstance(frame.scene.options.kernel, Linear):
        raise InputError("The kernel is already linear. Choose RBF to compare.")
    return lambda scene, _: edits.set_kernel(scene, Linear())


def _has_linear_kernel(change: Change) -> bool:
    return isinstance(change.after.scene.options.kernel, Linear)


TAKE_A_STEP = Suggestion(
    "step", "Watch one step of training", lambda scene: scene.has_steps, lambda _: False, None
)
SUGGESTIONS = (
    Suggestion(
        "drag", "Drag a ringed point", lambda scene: scene.on_smo and not scene.wide,
        _dragged_support_vector, _drag_support_vector, glides=True,
    ),
    _placing("beyond", "Add a point beyond the margin", Place.BEYOND_MARGIN, Task.CLASSIFY),
    _placing("in-tube", "Add a point inside the tube", Place.IN_TUBE, Task.REGRESS),
    _placing("outlier", "Add a point outside the region", Place.OUTSIDE_REGION, Task.NOVELTY),
    _sliding("lower-c", "Lower C", PENALTY, rises=False, target=_low_penalty),
    replace(
        _sliding("raise-c", "Raise C", PENALTY, rises=True, target=_high_penalty),
        applies=lambda scene: scene.task == Task.CLASSIFY and PENALTY in scene.machine.parameters,
    ),
    _placing("wrong", "Put a point on the wrong side", Place.WRONG_SIDE, Task.CLASSIFY),
    _sliding("widen-tube", "Widen the tube", EPSILON_TUBE, rises=True, target=_wide_tube),
    _sliding(
        "raise-nu", "Raise ν", NU, rises=True,
        target=lambda frame: frame.scene.options.nu + (1 - frame.scene.options.nu) / 4,
    ),
    Suggestion(
        "bend", "Bend the boundary", lambda scene: scene.task == Task.CLASSIFY,
        lambda change: change.kind == EditKind.KERNEL and not _has_linear_kernel(change), _bend,
    ),
    Suggestion(
        "component", "Look at the next component", lambda scene: scene.task == Task.FEATURES,
        lambda change: change.kind == EditKind.COMPONENT, _next_component,
    ),
    Suggestion(
        "narrow", "Narrow the kernel",
        lambda scene: scene.task != Task.CLASSIFY and isinstance(scene.options.kernel, Rbf),
        _narrowed_kernel, _narrow_kernel, glides=True,
    ),
    Suggestion(
        "linear", "Use the linear kernel", lambda scene: scene.task == Task.FEATURES,
        lambda change: change.kind == EditKind.KERNEL and _has_linear_kernel(change),
        _straighten,
    ),
    TAKE_A_STEP,
)  # fmt: skip


def offered(scene: Scene, tried: frozenset[str]) -> list[Suggestion]:
    """Return the first few that are not all done. A longer list would crowd out the Summary."""
    suitable = [each for each in SUGGESTIONS if each.applies(scene)]
    for start in range(0, len(suitable), _MAX_OFFERED):
        group = suitable[start : start + _MAX_OFFERED]
        if any(each.key_in(scene) not in tried for each in group):
            return group
    return []
