"""Highlight on the canvas the thing that a term of the glossary stands for."""

import numpy as np

from svmstudio.scene.engine.frame import Frame
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.positions import plotted_report, positions_of, positions_of_tests
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Shape, Stroke
from svmstudio.workbench.drawing.theme import Theme, faded


def highlight_shapes(thing: str, frame: Frame, theme: Theme) -> list[Shape]:
    """Return a purple glow for a term's `shows`, or nothing if the picture has no such thing."""
    report, field, points = plotted_report(frame), frame.field, positions_of(frame.scene, frame)
    if report is None or field is None:
        return []
    curves = {"boundary": field.boundary, "margin": [*field.below, *field.above]}
    if thing in curves:
        return [Lines(curves[thing], Stroke(faded(theme.accent, 0.5), 10))]
    support = report.support & report.sparse
    chosen = {
        "support": points[support],
        "free": points[support & ~report.bounded],
        "bounded": points[support & report.bounded],
        "errors": points[report.wrong],
        "slack": points[support & (report.slack > 0)],
    }
    if frame.step and not frame.timeline.finished:
        chosen["working"] = points[frame.step.rows]
    if frame.scene.tests:
        chosen["tests"] = positions_of_tests(frame.scene, frame)
    coords = chosen.get(thing, np.empty((0, 2)))
    size = 2.1 * marks.point_size(max(len(points), len(coords))) + 10
    glow = Marker("circle", size, faded(theme.accent, 0.4), Stroke(theme.accent, 1.5))
    return [Markers(coords, (glow,))] if len(coords) else []
