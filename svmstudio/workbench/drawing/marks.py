"""Define the markers for points, so that they look the same in every view."""

from functools import lru_cache

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.workbench.drawing.shapes import Marker, Markers, Segments, Shape, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import SYMBOLS, Theme, faded

# Up to each number of points, markers have the size beside it.
_SIZES = ((30, 12), (150, 10), (400, 8.5), (1200, 7), (4000, 5), (12_000, 4))


def point_size(count: int) -> float:
    return next((size for max_count, size in _SIZES if count <= max_count), 3)


@lru_cache(64)
def class_markers(theme: Theme, size: float, opacity: float = 1.0) -> tuple[Marker, ...]:
    """Return one marker for each class, followed by one for points that have no class."""
    edge = Stroke(faded(theme.paper, opacity), 1.0 if size > 7 else 0.6) if size > 4 else None
    pairs = zip((*SYMBOLS, "circle"), (*theme.classes, theme.muted), strict=True)
    return tuple(Marker(symbol, size, faded(colour, opacity), edge) for symbol, colour in pairs)


@lru_cache(16)
def test_markers(theme: Theme, size: float, opacity: float = 1.0) -> tuple[Marker, ...]:
    """Return the markers for test points, which are hollow because they are not trained on."""
    pairs = zip((*SYMBOLS, "circle"), (*theme.classes, theme.muted), strict=True)
    return tuple(
        Marker(symbol, size * 0.9, None, Stroke(faded(colour, opacity), max(0.8, size / 7)))
        for symbol, colour in pairs
    )


def marker_indices(scene: Scene) -> Ints:
    """Return each point's index into the class markers.

    Only classification and feature extraction use the labels; other tasks use the first marker.
    """
    if scene.task in (Task.CLASSIFY, Task.FEATURES):
        return scene.labels
    return np.zeros(len(scene.labels), np.int64)


def free_ring(theme: Theme, size: float) -> Marker:
    return Marker("circle", size, None, Stroke(theme.ink, min(1.5, size / 13)))


def bounded_ring(theme: Theme, size: float) -> Marker:
    return Marker(
        "circle", size, faded(theme.ink, 0.2), Stroke(faded(theme.ink, 0.5), min(1.0, size / 18))
    )


def error_cross(theme: Theme, size: float, opacity: float = 1.0) -> Marker:
    return Marker("cross", size, None, Stroke(faded(theme.ink, opacity), max(0.8, size / 8.5)))


def working_ring(theme: Theme, size: float) -> Marker:
    return Marker("circle", size, None, Stroke(theme.accent, min(3.0, size / 9)))


def rings(coords: Floats, report: Report, theme: Theme, size: float) -> Markers:
    """Return the rings around the support vectors, shaded for those at their upper bound."""
    styles = (free_ring(theme, 2.1 * size), bounded_ring(theme, 2.1 * size))
    return Markers(coords[report.support], styles, report.bounded[report.support].astype(np.int64))


def halo(theme: Theme, size: float) -> Marker:
    return Marker("circle", size, faded(theme.selection, 0.55), Stroke(theme.selection, 1.5))


def halos(coords: Floats, theme: Theme, size: float) -> list[Shape]:
    """Return the highlights that are drawn behind selected points."""
    return [Markers(coords, (halo(theme, 2.1 * size + 8),))]


def side_colours(scene: Scene, report: Report | None, theme: Theme) -> tuple[str, str]:
    """Return the colours for the regions where f is negative and where it is positive."""
    return _colours_of_sides(scene, report.solution if report else None, theme)


def _colours_of_sides(scene: Scene, solution: Solution | None, theme: Theme) -> tuple[str, str]:
    if scene.task == Task.NOVELTY:
        return theme.paper, theme.colour(0)
    if scene.task != Task.CLASSIFY or solution is None:
        return theme.muted, theme.accent
    negative, positive = solution.problem.class_pair
    return theme.muted if negative is None else theme.colour(negative), theme.colour(positive or 0)


def sheet_colours(scene: Scene, solution: Solution, theme: Theme) -> tuple[str, str]:
    """Return the colours of the two sides, for a picture in which both must be seen."""
    negative, positive = _colours_of_sides(scene, solution, theme)
    return theme.muted if scene.task == Task.NOVELTY else negative, positive


def crosshair(point: Floats, view: Rect, theme: Theme) -> list[Shape]:
    x, y = point.tolist()
    starts, ends = xy([view.left, x], [y, view.bottom]), xy([view.right, x], [y, view.top])
    ring = Marker("circle", 22, None, Stroke(theme.ink, 1.5))
    return [Segments(starts, ends, Stroke(theme.muted, 1, (2, 3))), Markers(point[None], (ring,))]


def bayes_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.accent, 2.5, (9, 3, 2, 3))


def threshold_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.accent, 3)


def before_stroke(theme: Theme) -> Stroke:
    return Stroke(faded(theme.accent, 0.4), 2)


def trail_stroke(theme: Theme, is_first: bool) -> Stroke:
    return before_stroke(theme) if is_first else Stroke(faded(theme.accent, 0.22), 1)


def pinned_stroke(theme: Theme) -> Stroke:
    return Stroke(faded(theme.muted, 0.7), 3.5, (3, 3))


def now_line(x: float, view: Rect, theme: Theme) -> list[Shape]:
    """Return the upright line that marks the present value on a chart."""
    line = Segments(xy(x, view.bottom), xy(x, view.top), Stroke(theme.accent, 1.5, (4, 3)))
    return [
        line,
        Text((x, view.top), "now", theme.accent, (0.5, 0), style="bold", backing=theme.paper),
    ]
