"""Build the parts of the canvas that only data with many features has."""

import numpy as np

from svmstudio.base import Floats, Ints, count, shortened
from svmstudio.data.columns.case_fields import case_fields
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.along_f import Placement
from svmstudio.scene.solved.field import HISTOGRAM_SHARE
from svmstudio.scene.solved.plane import distances_from_slice
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.training import name_of
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.plots import Axis
from svmstudio.workbench.drawing.shapes import Boxes, Shape, xy
from svmstudio.workbench.drawing.theme import Theme, faded

SLICE_OPACITIES = (1.0, 0.7, 0.45, 0.22)
_BINS = 50


def axes_along_f(scene: Scene, placement: Placement | None) -> tuple[Axis, Axis]:
    features = count(len(case_fields(scene)), "feature")
    if scene.task == Task.REGRESS:
        target = scene.axis_names[-1]
        horizontal = Axis(f"predicted {target}, from {features}", term="f")
        return horizontal, Axis(f"true {target}", widest_label="000,000")
    if not scene.one_function:
        rows = [(-row, shortened(scene.classes[k], 12)) for row, k in enumerate(scene.present)]
        lead = Axis(f"lead over the next class, from {features}", term="lead")
        return lead, Axis("predicted class", ticks=tuple(rows))
    title = f"score f, from {features}"
    if placement and placement.solution and scene.task == Task.FEATURES:
        index = placement.report.fitted.solutions.index(placement.solution)
        title = f"score on component {index + 1}, from {features}"
    elif placement and placement.solution and scene.many_classes:
        names = tuple(shortened(name, 16) for name in placement.scene.classes)
        title = (
            f"score f of {name_of(placement.solution.problem.class_pair, names)}, from {features}"
        )
    height = placement.height.title if placement and placement.height else " "
    return Axis(title, term="f"), Axis(height, widest_label="−0.00", term="along-f")


def histogram_shapes(placement: Placement, view: Rect, theme: Theme) -> list[Shape]:
    """Return a strip along the top of the view that counts each class's points by their score."""
    scene, height = placement.scene, HISTOGRAM_SHARE * view.size[1]
    floor, edges = view.top - height, np.linspace(view.left, view.right, _BINS + 1)
    is_shown, classes = placement.in_pair(scene.labels), marks.marker_indices(scene)
    counts = {
        label: np.histogram(placement.points[is_shown & (classes == label), 0], edges)[0]
        for label in np.unique(classes[is_shown]).tolist()
    }
    unit = 0.92 * height / max(sum(counts.values(), np.zeros(_BINS)).max(), 1)
    shapes: list[Shape] = [Boxes(xy(view.left, floor), xy(view.right, view.top), theme.paper)]
    bottoms = np.full(_BINS, floor)
    for label, sizes in counts.items():
        tops, used = bottoms + unit * sizes, sizes > 0
        corners, opposite = xy(edges[:-1], bottoms)[used], xy(edges[1:], tops)[used]
        shapes.append(Boxes(corners, opposite, faded(theme.colour(label), 0.7)))
        bottoms = tops
    return shapes


def fading_levels(scene: Scene, points: Floats) -> Ints:
    """Return each point's index into `SLICE_OPACITIES`, by its distance from the slice."""
    if not scene.wide or scene.along_f or not len(points):
        return np.zeros(len(points), np.int64)
    distances = distances_from_slice(scene, points)
    typical = float(
        np.median(distances_from_slice(scene, scene.points) if len(scene.points) else 0)
    )
    return np.digitize(distances, typical * np.array([0.6, 0.85, 1.1]), right=True)
