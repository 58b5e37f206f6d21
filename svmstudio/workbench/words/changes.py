"""Work out which edit led from one solved scene to another.

It compares the scenes, and so describes an undo, a pasted point and a slider in the same way.
"""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

import numpy as np

from svmstudio.base import Floats, InputError, Ints
from svmstudio.base.parameters import Parameter
from svmstudio.scene.document.recipe import unchanged
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.kernels.rbf import NOTATIONS, SIGMA
from svmstudio.svm.machines.options import Task


class EditKind(Enum):
    """What an edit did to the scene."""

    ADDED = auto()
    REMOVED = auto()
    MOVED = auto()
    RELABELLED = auto()
    PARAMETER = auto()
    KERNEL = auto()
    MACHINE = auto()
    SCALING = auto()
    CLASS_WEIGHTS = auto()
    OFFSET = auto()
    SOLVER = auto()
    COMPONENT = auto()
    SPLIT = auto()
    SEVERAL = auto()


class Place(StrEnum):
    """Where a point lies in a solution."""

    BEYOND_MARGIN = "beyond the margin"
    IN_MARGIN = "inside the margin"
    WRONG_SIDE = "on the wrong side of the boundary"
    IN_TUBE = "inside the tube"
    OUTSIDE_TUBE = "outside the tube"
    IN_REGION = "inside the normal region"
    OUTSIDE_REGION = "outside the normal region"


@dataclass(frozen=True, eq=False)
class Change:
    """One edit, with the finished frames from before and after it."""

    before: Frame
    after: Frame
    kind: EditKind
    rows: tuple[int, ...] = ()
    """The points that were edited. Removed points are numbered as they were before."""
    parameter: Parameter | None = None
    old_value: float = 0.0
    new_value: float = 0.0

    @property
    def place(self) -> Place | None:
        """Where the last point that was added or moved would have lain in the earlier solution."""
        if self.kind not in (EditKind.ADDED, EditKind.MOVED):
            return None
        scene, rows = self.after.scene, [self.rows[-1]]
        return places(self.before, scene.points[rows], int(scene.labels[rows[0]]))[0]


def places(frame: Frame, points: Floats, label: int) -> list[Place | None]:
    """Return where points of a class would lie in a solution, or None if that has no name."""
    scene, report = frame.scene, frame.report
    unknown: list[Place | None] = [None] * len(points)
    if report is None or report.solution is None or not report.sparse:
        return unknown
    solution = report.solution
    try:
        f = solution.expansion(scene.features_at(points))
    except InputError:  # A typed kernel may have no value there.
        return unknown
    if not np.isfinite(f).all():
        return unknown
    if scene.task == Task.NOVELTY:
        return [Place.IN_REGION if value >= 0 else Place.OUTSIDE_REGION for value in f]
    if scene.task == Task.REGRESS:
        inside = np.abs(points[:, -1] - f) <= solution.level
        return [Place.IN_TUBE if is_inside else Place.OUTSIDE_TUBE for is_inside in inside]
    negative, positive = solution.problem.class_pair
    if negative is not None and label not in (negative, positive):
        return unknown
    sign = 1 if label == positive else -1
    depths = np.where(sign * (f - report.threshold) < 0, 0, 1 + (sign * f >= solution.level))
    by_depth = (Place.WRONG_SIDE, Place.IN_MARGIN, Place.BEYOND_MARGIN)
    return [by_depth[depth] for depth in depths]


def find_change(before: Frame, after: Frame) -> Change | None:
    """Return the edit between two frames, or None if they are not versions of one problem."""
    old, new = before.scene, after.scene
    if old.dataset_id is not new.dataset_id or (old.task, old.axes) != (new.task, new.axes):
        return None
    if old.active_pair != new.active_pair or old.options.multiclass != new.options.multiclass:
        return None
    several = Change(before, after, EditKind.SEVERAL)
    changes, settings = _point_changes(several), _setting_changes(several)
    if changes:
        settings = [change for change in settings if not _follows_from_points(change)]
    changes += settings
    only_removes = [change.kind for change in changes] == [EditKind.REMOVED]
    if _is_split_again(old, new) and not only_removes:
        return replace(several, kind=EditKind.SPLIT)
    if len(changes) > 1:
        return several
    return changes[0] if changes else None


def _follows_from_points(change: Change) -> bool:
    """Tell whether the recipe made this change, when it was fitted to other points."""
    old, new = change.before.scene, change.after.scene
    if change.kind == EditKind.SCALING:
        return bool(old.scaling and new.scaling) and old.axis_weights == new.axis_weights
    sized = unchanged(new.recipe.sized, new.requested_options)
    return change.parameter is not None and change.parameter.name in sized


def _is_split_again(old: Scene, new: Scene) -> bool:
    """Tell whether points have only passed between the training set and the test set."""
    was, now = (len(scene.held_out.points) if scene.held_out else 0 for scene in (old, new))
    return was != now and len(old.points) + was == len(new.points) + now


def _point_changes(blank: Change) -> list[Change]:
    old, new = blank.before.scene, blank.after.scene
    if len(old.points) == len(new.points):
        differences = {
            EditKind.MOVED: (old.points != new.points).any(axis=1),
            EditKind.RELABELLED: old.labels != new.labels,
        }
        return [
            replace(blank, kind=kind, rows=tuple(np.flatnonzero(differs).tolist()))
            for kind, differs in differences.items()
            if differs.any()
        ]
    grew = len(new.points) > len(old.points)
    rows = _extra_rows(new, old) if grew else _extra_rows(old, new)
    if rows is None:
        return [blank]
    kind = EditKind.ADDED if grew else EditKind.REMOVED
    return [replace(blank, kind=kind, rows=tuple(rows.tolist()))]


def _extra_rows(longer: Scene, shorter: Scene) -> Ints | None:
    """Return the rows without which one scene has the other's points, if they are easy to find."""
    row_type = np.dtype((np.void, longer.n_columns * longer.points.itemsize))
    many, few = (np.ascontiguousarray(s.points).view(row_type).ravel() for s in (longer, shorter))
    first_difference = int(np.argmax(np.append(many[: len(few)] != few, True)))
    block = first_difference + np.arange(len(many) - len(few))
    if np.array_equal(np.delete(many, block), few):
        return block
    kept = set(few.tolist())
    rows = np.flatnonzero([row not in kept for row in many.tolist()])
    return rows if np.array_equal(np.delete(many, rows), few) else None


def _setting_changes(blank: Change) -> list[Change]:
    old, new = blank.before.scene, blank.after.scene
    was, now = old.options, new.options
    same_machine, same_kernel = was.model == now.model, was.kernel.keyword == now.kernel.keyword
    differs = {
        EditKind.MACHINE: not same_machine,
        EditKind.KERNEL: not same_kernel,
        EditKind.SCALING: old.to_kernel != new.to_kernel,
        EditKind.COMPONENT: old.component != new.component,
        # Another machine may not allow these settings, and then it is the cause of their change.
        EditKind.CLASS_WEIGHTS: same_machine and was.class_weight != now.class_weight,
        EditKind.OFFSET: same_machine and was.offset != now.offset,
        EditKind.SOLVER: same_machine
        and same_kernel
        and (was.solver, was.tol, was.working_set) != (now.solver, now.tol, now.working_set),
    }
    changes = [replace(blank, kind=kind) for kind, is_different in differs.items() if is_different]
    notation = new.show.notation
    old_values, new_values = _parameter_values(old, notation), _parameter_values(new, notation)
    for parameter, value in new_values.items():
        is_comparable = same_machine if parameter in new.machine.parameters else same_kernel
        if is_comparable and old_values[parameter] != value:
            changes.append(
                replace(
                    blank, kind=EditKind.PARAMETER, parameter=parameter,
                    old_value=old_values[parameter], new_value=value,
                )
            )  # fmt: skip
    return changes


def _parameter_values(scene: Scene, notation: str) -> dict[Parameter, float]:
    """Return the value of each slider, as the window shows it."""
    options, kernel = scene.options, scene.options.kernel
    values = {parameter: options.value(parameter) for parameter in scene.machine.parameters}
    if isinstance(kernel, Rbf) and NOTATIONS[notation].factor:
        return values | {SIGMA: NOTATIONS[notation].value(kernel.gamma)}
    return values | {parameter: kernel.values[parameter.name] for parameter in kernel.parameters}
