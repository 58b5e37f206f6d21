"""Show the kernel as a similarity around one point."""

from dataclasses import replace

import numpy as np

from svmstudio.base import Floats, number, shortened
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.views.kernel.maths.similarity import Similarity, similarity_to
from svmstudio.workbench.charts.view import ChartContext, View
from svmstudio.workbench.drawing import marks, palettes
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Image, Markers, Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.state import Tab

# The pointer is on a point if it is within this fraction of the view.
_PICK_FRACTION = 0.035


def similarity_chart(context: ChartContext, similarity: Similarity) -> Plot:
    theme = context.theme
    scene, view, rows, grid = similarity.scene, similarity.view, similarity.rows, similarity.grid
    cells, palette, colour_bar = palettes.heat_map(grid, "similarity K", theme)
    coords, direction = scene.coords[rows], _direction_shapes(similarity, theme)
    markers = marks.class_markers(theme, min(8, marks.point_size(len(rows))))
    shapes: list[Shape] = [
        Image(cells, palette, view),
        Markers(scene.coords[[similarity.row]], (marks.halo(theme, 20),)),
        *direction,
        Markers(coords, markers, marks.marker_indices(scene)[rows]),
    ]
    reference = f"point {similarity.row + 1}"

    def readout(position: Floats) -> Readout:
        distances = np.linalg.norm((coords - position) / view.size, axis=1)
        nearest = int(distances.argmin())
        if distances[nearest] < _PICK_FRACTION:
            row, (x, y) = int(rows[nearest]), coords[nearest].tolist()
            value = f"Similarity to {reference}: {number(similarity.values[nearest])}"
            return Readout((point_name(scene, row), value), (x, y), (row,))
        fractions = ((position - view.centre) / view.size + 0.5).clip(0, 1)
        column, line = np.rint(fractions * (len(grid) - 1)).astype(int)
        value = f"Similarity to {reference}: about {number(grid[line, column], 2)}"
        return Readout((value,), (position[0], position[1]))

    # The canvas beside it has the full names and the scale.
    x_name, y_name = (shortened(name, 22) for name in scene.plotted_names)
    key = Key(marks.halo(theme, 12), reference)
    caption = "The shading is a slice through that point." if scene.wide else ""
    if direction:
        caption = "This kernel scores by distance along the arrow, and not by nearness."
    return Plot(
        view,
        shapes,
        (Axis(x_name, ticks=()), Axis(y_name, ticks=())),
        legend=[key, *class_keys(scene, theme)],
        caption=caption,
        readout=readout,
        colour_bar=colour_bar,
    )


def _direction_shapes(similarity: Similarity, theme: Theme) -> list[Shape]:
    """Return an arrow from the origin through the point, along which the linear kernel rises."""
    scene, view = similarity.scene, similarity.view
    if not isinstance(scene.options.kernel, Linear) or scene.wide or scene.task == Task.REGRESS:
        return []
    origin = np.array(scene.to_kernel.means)
    direction = scene.points[similarity.row] - origin
    moves = direction != 0
    if not moves.any():
        return []
    edges = view.centre + 0.48 * view.size * np.sign(direction)
    end = origin + direction * ((edges - origin)[moves] / direction[moves]).min()
    name, shift = "mean" if origin.any() else "(0, 0)", (0, 10 if direction[1] > 0 else -10)
    return [
        Segments(origin[None], end[None], Stroke(theme.ink, 1.5), arrows=True),
        Text(
            (origin[0], origin[1]),
            name,
            theme.ink,
            shift=shift,
            size=11,
            backing=faded(theme.paper, 0.7),
        ),
    ]


# The small chart and the large one can be seen at once, so each has a job.
_SMALL = Job("similarity", similarity_to, reads=Part.KERNEL | Part.SLICE)
_LARGE = replace(_SMALL, kind="large similarity")


def _work(context: ChartContext) -> JobResult:
    session, theme = context.session, context.theme
    # The axes, the colour bar and the caption take about this much of the chart.
    width, height = (max(size - theme.px(120), 60) for size in context.size)
    job = _LARGE if context.size[1] > theme.px(380) else _SMALL
    return session.jobs.ask(
        job, session.scene, plot_jobs.selected_row(session), round(width / height, 1)
    )


SIMILARITY = View(
    name="similarity",
    tab=Tab.KERNEL,
    title="Similarity to one point",
    caption="The deeper the purple, the more similar a position is to the highlighted point.",
    hint="Click another point to compare with it.",
    reveals_answer=False,
    work=_work,
    draw=similarity_chart,
    height=140,
)
