"""Draws the race between the optimisers."""

import numpy as np

from svmstudio.base.arrays import Floats
from svmstudio.scene.document.geometry import Rect
from svmstudio.views.solver.maths.race import Race
from svmstudio.workbench.plot.readouts import axis_values
from svmstudio.workbench.plot.shapes import (
    Axis,
    Key,
    Lines,
    Marker,
    Markers,
    Plot,
    Readout,
    Stroke,
    Text,
    span,
    xy,
)
from svmstudio.workbench.plot.theme import Theme

_DASHES = ((), (6, 3), (2, 2))


def race_chart(race: Race, column: int, theme: Theme) -> Plot:
    """Return a chart of each optimiser's distance from the optimum.

    `column` chooses the x axis: 0 for steps, and 1 for kernel evaluations. Each curve ends in its
    number, because colours are kept for the classes.
    """
    scale = max(abs(race.optimum), max(float(lane.samples[0, 2]) for lane in race.lanes), 1e-300)
    curves = [
        np.log10(np.maximum(lane.samples[1:, [column, 2]] / (1, scale), (1, 1e-12)))
        for lane in race.lanes
    ]
    vertices = np.vstack([xy(0 if column == 0 else np.nan, 0), *curves])
    axes = Axis(("steps", "kernel evaluations")[column], log=True), Axis("distance left", log=True)
    plot = Plot(Rect(*span(vertices[:, 0], 0.07), *span(vertices[:, 1], 0.12)), axes=axes)
    for index, curve in enumerate(curves):
        colour = (theme.accent, theme.ink, theme.muted)[index % 3]
        stroke = Stroke(colour, 2, _DASHES[index // 3 % 3])
        badge = Marker("circle", 15, theme.paper, Stroke(colour, 1.5))
        plot.shapes += [Lines([curve], stroke), Markers(curve[-1:], (badge,))]
        plot.shapes += [Text((x, y), f"{index + 1}", theme.ink, size=10.5) for x, y in curve[-1:]]
        plot.legend.append(Key(stroke, f"{index + 1}"))

    def readout(position: Floats) -> Readout | None:
        vertices = np.vstack(curves)
        if not len(vertices):
            return None
        nearest = int(np.linalg.norm((vertices - position) / plot.view.size, axis=1).argmin())
        owners = np.repeat(np.arange(len(curves)), [len(curve) for curve in curves])
        x, y = vertices[nearest].tolist()
        return Readout((race.lanes[owners[nearest]].name, *axis_values(plot, x, y)), (x, y))

    plot.readout = readout
    return plot
