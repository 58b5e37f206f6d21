"""Draw each point's push on the main plot.

A push is an arrow where it is a force in the plane of the plot: on a straight boundary, or up and
down on a fitted curve. Elsewhere forces balance only in feature space, so it is a disc. The discs'
areas are then equal for the two classes.
"""

import math
from functools import lru_cache

import numpy as np

from svmstudio.base import Floats, Ints, number
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame, Watching
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.report import Report
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.shapes import Marker, Markers, Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded

_MAX_DRAWN, _FEW = 400, 12
_LARGEST_DISC = 76
# The marks fade over this many of the last moments, and this many opacities are used.
_FADING_MOMENTS, _OPACITIES = 8, 4


def are_arrows(scene: Scene) -> bool:
    is_straight = scene.task == Task.CLASSIFY and isinstance(scene.options.kernel, Linear)
    return not scene.wide and scene.one_function and (is_straight or scene.task == Task.REGRESS)


def push_symbol(scene: Scene, theme: Theme) -> Marker:
    if are_arrows(scene):
        return Marker("arrow", 12, theme.ink)
    return _disc_styles(theme.colour(0), 1.0)[6]


def opacity_while_solving(frame: Frame) -> float:
    """Return how strongly the pushes are drawn. As a model comes to rest, they fade."""
    timeline = frame.timeline
    if timeline.is_settling and timeline.playing:
        share = min(1.0, (timeline.length - timeline.step) / _FADING_MOMENTS)
        return float(np.ceil(share * _OPACITIES)) / _OPACITIES
    return float(not timeline.finished and timeline.watching != Watching.INSTANT)


def push_shapes(
    frame: Frame, report: Report, points: Floats, viewport: Viewport, opacity: float, theme: Theme
) -> list[Shape]:
    """Return the pushes, for training points that are drawn at `points`."""
    scene, solution = frame.scene, report.solution
    leaving, leaving_labels, leaving_pushes = _leaving(scene, report)
    coords = np.vstack([points, leaving])
    labels = np.append(marks.marker_indices(scene), leaving_labels)
    pushes = report.alpha
    if solution is not None:
        pushes = np.zeros(len(points))
        pushes[solution.problem.rows] = solution.coefficients
    pushes = np.append(pushes, leaving_pushes)
    rows = np.flatnonzero((pushes != 0) & np.isfinite(coords[:, 0]))
    rows = rows[:: len(rows) // _MAX_DRAWN + 1]
    ghosts = Markers(
        leaving, marks.class_markers(theme, marks.point_size(len(points)), 0.4), leaving_labels
    )
    if not len(rows):
        return [ghosts]
    sizes = pushes[rows] / max(frame.push_scale, float(np.abs(pushes).max()))
    crowding = min(1.0, max(0.4, (_FEW / max(len(points) / 4, 1)) ** 0.4))
    viewport = viewport.laid_out
    if solution is None or not are_arrows(scene):
        room = min(1.0, min(viewport.width, viewport.height) / theme.px(450))
        diameters = _LARGEST_DISC * crowding * room * np.sqrt(np.abs(sizes))
        return [*_discs(coords[rows], labels[rows], diameters, opacity, theme), ghosts]
    arrows = _arrows(scene, solution, coords[rows], crowding * sizes, viewport, theme)
    width = 3.5 if len(points) <= 4 * _FEW else 2
    shapes: list[Shape] = []
    for label in np.unique(labels[rows]).tolist():
        starts, ends = arrows[:, labels[rows] == label]
        shapes.append(
            Segments(starts, ends, Stroke(faded(theme.colour(label), opacity), width), True)
        )
    return [*shapes, ghosts]


def _leaving(scene: Scene, report: Report) -> tuple[Floats, Ints, Floats]:
    """Return the position, the class and the push of each removed point that still pushes."""
    found: dict[tuple[float, float, int], float] = {}
    for solution in () if scene.along_f else report.fitted.solutions:
        if (whole := solution.whole) is None:
            continue
        extra = slice(len(solution.problem), None)
        points, targets = whole.problem.points[extra], whole.problem.target[extra]
        if scene.task == Task.REGRESS:
            points = np.column_stack([points, targets])
        coords = scene.cut.varying(scene.to_kernel.undo(points)).tolist()
        for (x, y), target, push in zip(coords, targets, whole.coefficients[extra], strict=True):
            label = whole.problem.class_pair[int(target > 0)] if scene.task == Task.CLASSIFY else 0
            if label is not None:
                found[x, y, label] = max(found.get((x, y, label), 0.0), float(push), key=abs)
    table = np.array(list(found), float).reshape(-1, 3)
    return table[:, :2], table[:, 2].astype(np.int64), np.array(list(found.values()))


def _arrows(
    scene: Scene,
    solution: Solution,
    coords: Floats,
    sizes: Floats,
    viewport: Viewport,
    theme: Theme,
) -> Floats:
    """Return the starts and the ends. Each starts at its ring, so that its whole length shows."""
    pixel = viewport.view.size / (viewport.width, viewport.height)
    direction = np.array([0.0, 1.0])
    if scene.task == Task.CLASSIFY:
        direction = -solution.expansion.w * scene.to_kernel.deviations / pixel
    direction = direction / (np.hypot(*direction) or 1.0) * pixel
    ring = theme.px(marks.point_size(len(scene.points)))
    starts = coords + np.outer(np.sign(sizes) * ring, direction)
    longest = min(viewport.width, viewport.height) / 4.5
    if scene.task == Task.REGRESS:  # These lead from the curve's side, and so stay on the plot.
        ends = 2 * coords - starts
        return np.array([ends - np.outer(0.6 * sizes * longest, direction), ends])
    return np.array([starts, starts + np.outer(sizes * longest, direction)])


@lru_cache(64)
def _disc_styles(colour: str, opacity: float) -> tuple[Marker, ...]:
    fill, edge = faded(colour, 0.22 * opacity), Stroke(faded(colour, 0.75 * opacity), 1)
    return tuple(Marker("circle", size, fill, edge) for size in range(2, _LARGEST_DISC + 1, 2))


def _discs(
    coords: Floats, labels: Ints, diameters: Floats, opacity: float, theme: Theme
) -> list[Shape]:
    indices = (np.rint(diameters / 2).astype(np.int64) - 1).clip(0)
    return [
        Markers(coords[labels == k], _disc_styles(theme.colour(k), opacity), indices[labels == k])
        for k in np.unique(labels).tolist()
    ]


def settling_labels(frame: Frame, report: Report, points: Floats, theme: Theme) -> list[Shape]:
    """Ring and name the one point that has come, and the one that has gone."""
    assert frame.settling is not None
    scene, solution = frame.scene, report.solution
    rows, (leaving, _, pushes) = frame.settling.new_rows, _leaving(scene, report)
    decimals = max(0, 2 - math.floor(math.log10(frame.push_scale or 1)))

    def name(title: str, spot: Floats, push: float, side: int) -> tuple[Floats, str, int]:
        if solution is not None and are_arrows(scene):  # The name goes opposite to the arrow.
            upwards = -solution.expansion.w[1] if scene.task == Task.CLASSIFY else -1
            side = 1 if upwards * push > 0 else -1
        return spot, f"{title}: push {number(round(abs(push), decimals), 2)}", side

    named = []
    if len(rows) == 1:
        final, sign = frame.settling.final.solution, 1.0
        if final is not None:
            sign = final.coefficients[final.problem.rows.searchsorted(rows[0])]
        push = math.copysign(max(report.alpha[rows[0]], 1e-100), sign)
        named.append(name("new point", points[rows[0]], push, -1))
    if len(leaving) == 1:
        named.append(name("old point", leaving[0], pushes[0], 1))
    shapes: list[Shape] = []
    for spot, text, side in named:
        if np.isfinite(spot).all():
            anchor, backing = (0.5, float(side < 0)), faded(theme.paper, 0.85)
            shapes += [
                Markers(spot[None], (marks.working_ring(theme, 36),)),
                Text(
                    (spot[0], spot[1]),
                    text,
                    theme.accent,
                    anchor,
                    (0, 21 * side),
                    13,
                    "bold",
                    backing,
                ),
            ]
    return shapes
