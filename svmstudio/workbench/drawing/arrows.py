"""Build the shapes that explain a solution: the slacks, and w with the equation of f."""

import numpy as np

from svmstudio.base import Floats, Mask, count, number, shortened
from svmstudio.base.wording import signed, subscript
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Curves, Field
from svmstudio.scene.solved.report import Report
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.drawing.marks import side_colours
from svmstudio.workbench.drawing.shapes import Card, Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded

_MAX_LABELS = 12
_MAX_SLACK_LINES = 600
# How far along the boundary w may start. The middle is left out, because points crowd there.
_ARROW_PLACES = (0.8, 0.9, 0.7, 0.3, 0.2)
# An arrow's letter is this many arrow lengths from its tail.
_LETTER_DISTANCE = 1.2


def slack_shapes(scene: Scene, report: Report, field: Field, theme: Theme) -> list[Shape]:
    """Return a line from each point with slack to its margin, labelled with ξ if there are few."""
    solution = report.solution
    if solution is None:
        return []
    rows = np.flatnonzero(report.slack > 0)
    shapes: list[Shape] = []
    if len(rows) > _MAX_SLACK_LINES:
        rows = rows[np.argsort(report.slack[rows])[-_MAX_SLACK_LINES:]]
        shapes.append(
            Card((f"Only the {_MAX_SLACK_LINES} largest slacks are drawn.",), "top right")
        )
    kernel_points, slack = scene.to_kernel(scene.points[rows]), report.slack[rows]
    if scene.task == Task.REGRESS:
        signs, colours = np.sign(report.margins[rows]), (theme.muted, theme.muted)
    elif scene.task == Task.NOVELTY:
        signs, colours = np.ones(len(rows)), (theme.muted, theme.muted)
    else:
        signs = solution.problem.target[solution.problem.rows.searchsorted(rows)]
        colours = side_colours(scene, report, theme)
    margins = (field.below, field.above if scene.task == Task.CLASSIFY else field.boundary)
    n_left_out = 0
    for sign, colour, margin in zip((-1, 1), colours, margins, strict=True):
        starts, amounts = kernel_points[signs == sign], slack[signs == sign, None]
        if scene.task == Task.REGRESS:
            ends = starts - sign * amounts * (0, 1)
        elif isinstance(solution.expansion.kernel, Linear) and not solution.constant:
            w = solution.expansion.w
            ends = starts + sign * amounts * w / (w @ w)
        else:
            ends = _nearest_vertices([scene.to_kernel(line) for line in margin], starts)
        starts, ends = scene.to_kernel.undo(starts), scene.to_kernel.undo(ends)
        is_drawn = _within_reach(ends, field.viewport.view, scene.points)
        n_left_out += int(np.count_nonzero(~is_drawn))
        shapes.append(Segments(starts[is_drawn], ends[is_drawn], Stroke(colour, 2)))
    if n_left_out and not solution.constant:  # The field itself says that it has no margin.
        lines = count(n_left_out, "slack line is", "slack lines are")
        shapes.append(Card((f"{lines} not drawn, as the other end is out of view.",), "top right"))
    if len(rows) <= _MAX_LABELS:
        for (x, y), amount in zip(scene.points[rows].tolist(), slack.tolist(), strict=True):
            label, backing = f"ξ {number(amount, 2)}", faded(theme.paper, 0.92)
            shapes.append(
                Text(
                    (x, y),
                    label,
                    theme.ink,
                    (0, 0.5),
                    (15, 0),
                    11.5,
                    backing=backing,
                    optional=True,
                )
            )
    return shapes


def _within_reach(ends: Floats, view: Rect, points: Floats) -> Mask:
    """Return the ends that are in view or among the points, so that zooming in keeps their lines.

    Where f is nearly constant, the margin is so far away that lines to it would fill the plot.
    """
    extent = np.vstack([view.corners, points])
    return np.asarray(((extent.min(axis=0) <= ends) & (ends <= extent.max(axis=0))).all(axis=1))


def _nearest_vertices(curves: Curves, points: Floats) -> Floats:
    if not curves or not len(points):
        return np.full_like(points, np.nan)
    vertices = np.vstack(curves)
    vertices = vertices[:: len(vertices) * len(points) // 300_000 + 1]
    dx, dy = (np.subtract.outer(points[:, k], vertices[:, k]) for k in (0, 1))
    nearest: Floats = vertices[(dx**2 + dy**2).argmin(axis=1)]
    return nearest


def weight_shapes(scene: Scene, report: Report, field: Field, theme: Theme) -> list[Shape]:
    """Return the equation of f and an arrow for w, if the kernel is linear."""
    solution = report.solution
    if solution is None or not isinstance(solution.expansion.kernel, Linear):
        return []
    w, b = solution.expansion.w, solution.expansion.b
    w = np.where(np.abs(w) > 1e-9 * np.abs(w).max(), w, 0.0)
    b = b if abs(b) > 1e-9 * np.abs(solution.values).max() else 0.0
    note = ", in the kernel's units" if scene.rescaled else ""
    if scene.task == Task.REGRESS:
        return [Card((f"f = {number(w[0])} x {signed(b)}{note}",), "top left")]
    first, second = (_term_name(name, index) for index, name in enumerate(scene.axis_names[:2]))
    if not scene.axis_names[1]:  # A table with one feature has an empty second axis.
        return [Card((f"f = {number(w[0])} {first} {signed(b)}{note}",), "top left")]
    equation = f"f = {number(w[0])} {first} {signed(w[1])} {second} {signed(b)}"
    shapes: list[Shape] = [
        Card((equation, f"w = ({number(w[0])}, {number(w[1])}){note}"), "top left")
    ]
    if field.boundary and w.any():
        line, view = field.boundary[0], field.viewport.view
        first, last = sorted(
            (line[0], line[-1]), key=lambda end: float((end - line[0]) @ (w[1], -w[0]))
        )
        deviations = scene.to_kernel.deviations
        arrow = w / np.hypot(*w) * deviations * (view.size / deviations).min() / 8
        tail = min(
            (first + share * (last - first) for share in _ARROW_PLACES),
            key=lambda start: _n_near_arrow(scene.points, start, arrow, view.size),
        )
        tip = tail + arrow
        label_position = tail + _LETTER_DISTANCE * arrow
        shapes.append(Segments(tail[None], tip[None], Stroke(theme.ink, 2), arrows=True))
        shapes.append(
            Text((label_position[0], label_position[1]), "w", theme.ink, size=15, style="bold")
        )
    return shapes


def positions_along_arrows(shapes: list[Shape]) -> Floats:
    """Return the positions that a label must avoid to leave the arrows among the shapes clear."""
    arrows = [shape for shape in shapes if isinstance(shape, Segments) and shape.arrows]
    positions = [_along(arrow.starts, arrow.ends - arrow.starts)[1:] for arrow in arrows]
    return np.vstack([np.empty((0, 2)), *(each.reshape(-1, 2) for each in positions)])


def _along(tails: Floats, arrows: Floats) -> Floats:
    """Return four positions from each arrow's tail to its letter, with shape (4, n_arrows, 2)."""
    return tails + np.linspace(0, _LETTER_DISTANCE, 4)[:, None, None] * arrows


def _n_near_arrow(points: Floats, tail: Floats, arrow: Floats, view_size: Floats) -> int:
    """Count the points that the arrow or its letter would touch."""
    points = points[:: len(points) // 200 + 1]  # In a crowd, a sample finds the emptiest place.
    is_near = (np.abs(points - _along(tail, arrow)) < view_size / 30).all(axis=2)
    return int(is_near.any(axis=0).sum())


def _term_name(name: str, index: int) -> str:
    """Return a column's name as a factor. One that has signs in it needs brackets."""
    name = shortened(name, 26) or f"x{subscript(index + 1)}"
    return f"({name})" if set(name) & set("+-−<>=") else name
