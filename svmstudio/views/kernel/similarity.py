"""Show the kernel as a similarity around one point."""

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, number, shortened
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.kernels import Linear, Polynomial, Rbf, Sigmoid
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.kernel.design import kernel_design
from svmstudio.views.kernel.maths.similarity import Similarity, similarity_to
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing import marks, palettes
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Axis, Plot, Readout
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Image, Markers, Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import display_link, unless_staged
from svmstudio.workbench.widgets.controls import switch
from svmstudio.workbench.widgets.layouts import column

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

    x, y = scene.coords[similarity.row].tolist()
    backing = faded(theme.paper, 0.85)
    shapes.append(
        Text((x, y), reference, theme.ink, (0.5, 1), (0, -14), style="bold", backing=backing)
    )
    x_name, y_name = (shortened(name, 22) for name in scene.plotted_names)
    caption = "The shading is a slice through that point." if scene.wide else ""
    if direction:
        caption = "This kernel scores by distance along the arrow, and not by nearness."
    return Plot(
        view,
        shapes,
        axes=(Axis(x_name, ticks=()), Axis(y_name, ticks=())) if scene.wide else None,
        square=True,
        legend=class_keys(scene, theme),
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


_SIMILARITY = Job("similarity", similarity_to, reads=Part.KERNEL | Part.SLICE)


def _work(session: Session) -> JobResult:
    return session.jobs.ask(_SIMILARITY, session.scene, plot_jobs.selected_row(session))


def _find(_: Session, similarity: Similarity) -> Finding:
    scene, row, others = similarity.scene, similarity.row, similarity.rows != similarity.row
    rows = similarity.rows[others]
    values = similarity.values[others]
    meaning = scene.options.kernel.help
    is_own = scene.labels[rows] == scene.labels[row]
    if scene.task == Task.CLASSIFY and is_own.any() and not is_own.all():
        own, other = float(values[is_own].mean()), float(values[~is_own].mean())
        comparison = "more" if own > other else "no more"
        return Finding(
            f"Point {row + 1} is {comparison} similar to its own class than to the rest",
            f"{meaning} On average, K is {number(own, 2)} to its own class and "
            f"{number(other, 2)} to the rest.",
        )
    if not len(rows):
        return Finding("There is no other point to compare with", meaning)
    return Finding(
        f"Point {row + 1}'s similarity to the others is from {number(float(values.min()), 2)} to "
        f"{number(float(values.max()), 2)}",
        meaning,
    )


def _shade_switch(session: Session) -> QWidget:
    read, write = display_link(session, "bump")

    def shade(is_on: bool) -> None:
        similarity = _work(session).latest
        if is_on and similarity and len(session.selection) != 1:
            session.select([similarity.row])
        write(is_on)

    tip = "Shade the plot by the similarity to this point."
    return unless_staged(
        session, column(switch(session, "Shade the main plot too", tip, read, shade))
    )


_FORMULAS = {
    Linear.name: r"x \cdot z",
    Polynomial.name: r"(\gamma\, x \cdot z + r)^d",
    Rbf.name: r"\exp(-\gamma \|x - z\|^2)",
    Sigmoid.name: r"\tanh(\gamma\, x \cdot z + r)",
}


def _mathematics(session: Session) -> str:
    formula = _FORMULAS.get(session.scene.options.kernel.name)
    own = f"This kernel is $$K(x, z) = {formula}.$$ " if formula else ""
    return (
        own
        + r"A valid kernel is a dot product of features: $$K(x, z) = \varphi(x) \cdot \varphi(z).$$"
    )


SIMILARITY = Section(
    name="similarity",
    title="Similarity",
    question="What is a kernel?",
    keywords="similar distance bump rbf width sigma gamma",
    hint="Click another point to compare with it.",
    lesson="kernels",
    example=examples.MOONS,
    reveals_answer=False,
    work=_work,
    find=_find,
    draw=similarity_chart,
    tallness=0.85,
    controls=_shade_switch,
    mathematics=_mathematics,
    options=kernel_design,
    options_title="Design",
    options_keywords="Type your own kernel formula, weight a feature, or add copies.",
)
