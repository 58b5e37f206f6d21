"""Say what an edit changed in the solution, and why. Each claim is checked before it is made."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, InputError, Sliced, count, number
from svmstudio.base.wording import distinct_numbers, distinct_percents
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.fitted import winners
from svmstudio.svm.machines.options import NU, PENALTY, Task
from svmstudio.views.explain.maths.description import training_point
from svmstudio.workbench.words.changes import Change, EditKind, Place
from svmstudio.workbench.words.phrases import NOUNS

_GRID_SIZE, _MAX_COMPARED_POINTS = 160, 4000
# Two functions are the same if they differ by less than this share of their size.
_SAME = 1e-6
_SETTINGS = {
    EditKind.SCALING: "The features were rescaled, which changes how similar the points seem.",
    EditKind.CLASS_WEIGHTS: "The class weights changed, and with them the cost of each error.",
    EditKind.OFFSET: "The form of the offset b changed.",
    EditKind.SOLVER: "The solver's settings changed, but the problem that it solves is the same.",
    EditKind.SPLIT: "A different share of the points is now set aside for testing.",
    EditKind.SEVERAL: "Several things changed at once.",
}
_POINT_VERBS = {
    EditKind.ADDED: "added",
    EditKind.REMOVED: "removed",
    EditKind.MOVED: "moved",
    EditKind.RELABELLED: "given another class",
}


class Movement(Enum):
    """How much the boundary or the curve differs between two solutions."""

    NONE = auto()
    SLIGHT = auto()
    CLEAR = auto()
    UNKNOWN = auto()


class Difference(NamedTuple):
    """A number that differs between two solutions."""

    name: str
    old: str
    new: str
    rose: bool


def describe_change(change: Change) -> Sliced[list[str]]:
    before, after, line = change.before, change.after, NOUNS[change.after.scene.task].line
    sentences = _action(change)
    if change.kind in _POINT_VERBS and before.scene.to_kernel != after.scene.to_kernel:
        sentences.append("The features were scaled again, which shifts every point a little.")
    if not (_is_solved(before) and _is_solved(after)):
        return sentences
    movement = yield from movement_between(before, after)
    sentences += _reason(change, movement)
    outcomes = {
        Movement.NONE: f"The {line} did not move.",
        Movement.SLIGHT: f"The {line} moved very little, if at all.",
        Movement.CLEAR: f"The {line} moved.",
    }
    if movement in outcomes:
        sentences.append(outcomes[movement])
    return sentences + [
        f"The {d.name} {'rose' if d.rose else 'fell'} from {d.old} to {d.new}."
        for d in _differences(before, after)
    ]


def describe_removal(frame: Frame, without: Frame, row: int) -> Sliced[list[str]]:
    """Say what would happen without one point. `without` is the solution without it."""
    start, line = f"Without point {row + 1},", NOUNS[frame.scene.task].line
    if not _is_solved(without):
        return [f"{start} there would be no solution."]
    movement = yield from movement_between(frame, without)
    outcomes = {
        Movement.NONE: f"the {line} would stay exactly where it is",
        Movement.SLIGHT: f"the {line} would move very little, if at all",
        Movement.CLEAR: f"the {line} would move to the dotted line",
        Movement.UNKNOWN: "the solution would be the dotted line",
    }
    if frame.scene.wide:  # The plot may have no room for a second solution.
        outcomes[Movement.CLEAR] = f"the {line} would move"
        outcomes[Movement.UNKNOWN] = "the scores could change"
    pushes = frame.report is not None and frame.report.sparse and frame.report.support[row]
    reason = "It does push, but the other points can change their pushes to make up for it."
    return [
        f"{start} {outcomes[movement]}.",
        *([reason] if pushes and movement == Movement.NONE else []),
        *(
            f"The {d.name} would be {d.new} instead of {d.old}."
            for d in _differences(frame, without)
        ),
    ]


def _is_solved(frame: Frame) -> bool:
    return frame.report is not None and frame.report.fitted.converged


def _action(change: Change) -> list[str]:
    old, new = change.before.scene, change.after.scene
    if change.kind in _POINT_VERBS:
        verb = _POINT_VERBS[change.kind]
        if change.kind == EditKind.REMOVED and new.tests is not old.tests and new.tests:
            verb = "taken out of training"
        if len(change.rows) > 1:
            return [f"{count(len(change.rows), 'point was', 'points were')} {verb}."]
        place = change.place if change.kind == EditKind.ADDED else None
        return [f"Point {change.rows[0] + 1} was {verb}{f' {place}' if place else ''}."]
    if change.parameter is not None:
        lowering, raising = change.parameter.effects
        rose = change.new_value > change.old_value
        old_text, new_text = distinct_numbers(change.old_value, change.new_value)
        misfit = NOUNS[new.task].misfit if new.on_smo else "that is fitted badly"
        effect = (raising if rose else lowering).format(misfit=misfit)
        return [
            f"{change.parameter.title} {'rose' if rose else 'fell'} from {old_text} to {new_text}"
            + (f", so {effect}." if effect else ".")
        ]
    if change.kind == EditKind.KERNEL:
        return _new_kernel(change)
    if change.kind == EditKind.MACHINE:
        return [f"The machine changed from “{old.machine.title}” to “{new.machine.title}”."]
    if change.kind == EditKind.COMPONENT:
        return ["Another component is shown. It captures a pattern that the others miss."]
    return [_SETTINGS[change.kind]]


def _new_kernel(change: Change) -> list[str]:
    scene, kernel = change.after.scene, change.after.scene.options.kernel
    sentences = ["The kernel changed. A kernel says how similar two points are.", kernel.help]
    if scene.task in (Task.CLASSIFY, Task.REGRESS) and scene.one_function:
        line = "boundary" if scene.task == Task.CLASSIFY else "fitted curve"
        if isinstance(kernel, Linear):
            sentences.append(
                f"With it, the {line} is always {'flat' if scene.wide else 'straight'}."
            )
        elif kernel.universal:
            sentences.append(f"With it, the {line} can take any shape.")
    return [sentence for sentence in sentences if sentence]


def _reason(change: Change, movement: Movement) -> list[str]:
    old, new, scene = change.before.report, change.after.report, change.after.scene
    assert old is not None and new is not None
    point = training_point(scene)
    if not (old.sparse and new.sparse):
        is_point_edit = change.kind in _POINT_VERBS and bool((new.alpha > 0).all())
        return [f"Every {point} affects this machine."] if is_point_edit else []
    if change.parameter is PENALTY and movement == Movement.NONE:
        if (
            old.solution
            and new.solution
            and not (old.slack > 0).any()
            and not (new.slack > 0).any()
        ):
            return [f"But no {point} lies {NOUNS[scene.task].misfit}, so C has nothing to act on."]
        return []
    if change.kind not in _POINT_VERBS or len(change.rows) > 1:
        return []
    (row,) = change.rows
    was = change.kind != EditKind.ADDED and bool(old.support[row])
    now = change.kind != EditKind.REMOVED and bool(new.support[row])
    sentences = [_role_change(change.kind, was, now, NOUNS[scene.task].line)]
    if change.kind == EditKind.ADDED and change.place == Place.OUTSIDE_REGION and now:
        if not new.bounded[row]:
            sentences.append(
                "The region now reaches it, so it is not an outlier. Raise ν to limit "
                "how hard one point can push."
            )
    elif change.kind == EditKind.ADDED and now and movement == Movement.NONE:
        sentences.append("However, other points changed their pushes, and cancel it exactly.")
    count_changed = change.kind in (EditKind.ADDED, EditKind.REMOVED)
    if count_changed and not (was or now) and movement != Movement.NONE:
        if NU in scene.machine.parameters:
            sentences.append("However, ν is a share of the points, so their number matters.")
        elif scene.options.class_weight == "balanced":
            sentences.append("However, the balanced class weights depend on the number of points.")
    return sentences


def _role_change(kind: EditKind, was_support: bool, is_support: bool, line: str) -> str:
    if kind == EditKind.REMOVED:
        if was_support:
            return f"It was a support vector, so it had been pushing on the {line}."
        return f"It was not a support vector, so it had not been pushing on the {line}."
    if is_support:
        return (
            f"It {'is' if was_support else 'became'} a support vector, so it pushes on the {line}."
        )
    if was_support:
        return f"It is no longer a support vector, so it has stopped pushing on the {line}."
    return f"It is not a support vector, so it does not push on the {line}."


def _differences(before: Frame, after: Frame) -> list[Difference]:
    old, new, task = before.metrics, after.metrics, after.scene.task
    assert old is not None and new is not None
    pairs: dict[str, tuple[float, float]] = {}
    # Margins can be compared only within one feature space.
    old_space, new_space = ((f.scene.options.kernel, f.scene.to_kernel) for f in (before, after))
    both_sparse = before.scene.on_smo and after.scene.on_smo
    if (
        task == Task.CLASSIFY
        and old_space == new_space
        and both_sparse
        and old.margin
        and new.margin
    ):
        pairs["margin width"] = old.margin, new.margin
    if both_sparse:
        pairs["number of support vectors"] = old.n_support, new.n_support
    if task == Task.REGRESS:
        pairs["typical error"] = old.training_error, new.training_error
    elif task != Task.FEATURES:
        noun = "outliers" if task == Task.NOVELTY else "training errors"
        pairs[f"number of {noun}"] = old.n_errors, new.n_errors
    differences = [
        Difference(name, _written(first), _written(second), second > first)
        for name, (first, second) in pairs.items()
    ]
    if task == Task.FEATURES and all(f.scene.options.kernel.is_psd for f in (before, after)):
        first, second = (m.variance_shares[m.component or 0] for m in (old, new))
        if abs(second - first) > _SAME:
            old_text, new_text = distinct_percents(first, second)
            name = "share of the variance"
            differences.append(Difference(name, old_text, new_text, second > first))
    return [difference for difference in differences if difference.old != difference.new]


def _written(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else number(value if value > 1e-9 else 0.0)


def movement_between(before: Frame, after: Frame) -> Sliced[Movement]:
    """Compare two solutions on a grid that covers the points of both."""
    old, new, task = before.report, after.report, after.scene.task
    assert old is not None and new is not None
    if task == Task.FEATURES or old.fitted.class_pairs != new.fitted.class_pairs:
        return Movement.UNKNOWN
    if after.scene.wide:
        return (yield from _movement_at_points(before, after))
    view = Rect.around(np.vstack([before.scene.points, after.scene.points]))
    try:
        first = yield from _decisions(before, old, view)
        second = yield from _decisions(after, new, view)
    except InputError:  # A typed kernel may have no value somewhere on the grid.
        return Movement.UNKNOWN
    size, difference = np.abs([first, second]).max(), np.abs(first - second).max()
    if not np.isfinite(size):
        return Movement.UNKNOWN
    if difference <= _SAME * size:
        return Movement.NONE
    if task == Task.REGRESS:
        return Movement.CLEAR if difference > view.size[1] / _GRID_SIZE else Movement.SLIGHT
    if any(solution.constant for report in (old, new) for solution in report.fitted.solutions):
        return Movement.UNKNOWN  # A constant f has no boundary to compare.
    if len(first) > 1:
        differs = winners(old.fitted.class_pairs, first) != winners(new.fitted.class_pairs, second)
    else:
        differs = (first >= 0) != (second >= 0)
    # A sample on the boundary itself has a sign that is only rounding error.
    is_sure = np.minimum(np.abs(first), np.abs(second)).min(axis=0) > 1e-9 * size
    if (differs & is_sure).mean() > 1e-3:
        return Movement.CLEAR
    return Movement.SLIGHT if is_sure.mean() > 0.99 else Movement.UNKNOWN


def _movement_at_points(before: Frame, after: Frame) -> Sliced[Movement]:
    """Compare two solutions at the points and between them, as no grid covers many features."""
    points, decisions = np.vstack([before.scene.points, after.scene.points]), []
    rows = sample_rows(len(points), _MAX_COMPARED_POINTS)
    # Two curves can both pass through every point, and still differ between the points.
    partners = np.random.default_rng(0).permutation(rows)
    spots = np.vstack([points[rows], 0.7 * points[rows] + 0.3 * points[partners]])
    for frame in (before, after):
        assert frame.report is not None
        f = frame.report.fitted.decisions(frame.scene.features_at(spots))
        decisions.append(f - frame.report.threshold)
        yield
    first, second = decisions
    size, difference = np.abs(decisions).max(), np.abs(first - second).max()
    if difference <= _SAME * size:
        return Movement.NONE if len(rows) == len(points) else Movement.UNKNOWN
    if after.scene.task == Task.REGRESS:
        is_clear = difference > np.ptp(points[:, -1]) / _GRID_SIZE
    else:
        is_clear = (first * second < -((_SAME * size) ** 2)).any() and len(first) == 1
    return Movement.CLEAR if is_clear else Movement.UNKNOWN


def _decisions(frame: Frame, report: Report, view: Rect) -> Sliced[Floats]:
    corners = frame.scene.to_kernel(view.corners)
    xs, ys = np.linspace(corners[0], corners[1], _GRID_SIZE).T.copy()
    if frame.scene.task == Task.REGRESS:
        return report.fitted.decisions(xs[:, None])
    grids = []
    for solution in report.fitted.solutions:
        grids.append((yield from solution.expansion.grid(xs, ys)) - report.threshold)
        yield
    return np.array(grids)
