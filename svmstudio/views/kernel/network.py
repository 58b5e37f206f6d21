"""Show a prediction as a network with a hidden unit for each support vector."""

import numpy as np

from svmstudio.base import Floats, InputError, number, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.solved.votes import Votes, votes_at
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, Question, View
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Marker, Markers, Segments, Stroke, Text, xy
from svmstudio.workbench.drawing.votes import reversal_note, verdict, vote_colours, vote_links
from svmstudio.workbench.session.state import Tab


def network_chart(context: SolutionContext, votes: Votes, probe: Floats, height: int) -> Plot:
    theme = context.theme
    scene = context.scene
    colours = vote_colours(context.scene, context.report, context.theme)
    max_rows = max(3, (height - theme.px(210)) // theme.px(19))
    n_shown = len(votes.rows) if len(votes.rows) <= max_rows else max_rows - 1
    shown_votes, other_votes = votes.votes[:n_shown], votes.votes[n_shown:]
    terms = np.concatenate(
        [shown_votes, [other_votes.sum()] if len(other_votes) else [], [votes.b]]
    )
    row_height = 1 / max(len(terms), 8)
    ys = 0.5 + row_height * ((len(terms) - 1) / 2 - np.arange(len(terms)))
    hidden, output = xy(0.27, ys), np.array([0.93, 0.5])
    inputs = xy(0.06, [0.5] if scene.task == Task.REGRESS or scene.wide else [0.58, 0.42])
    node = Marker("circle", 30, theme.paper, Stroke(theme.ink, 1.5))
    axes = (
        Axis("from the input to the prediction", ticks=()),
        Axis("largest vote first", ticks=(), term="vote"),
    )
    plot = Plot(Rect(0, 1, 0, 1.15), axes=axes)
    for point in inputs:
        plot.shapes.append(
            Segments(hidden[:-1], np.tile(point, (len(hidden) - 1, 1)), Stroke(theme.line, 1))
        )
    plot.shapes += vote_links(xy(0.76, ys), output, terms, colours)
    plot.shapes += marks.halos(
        hidden[:n_shown][np.isin(votes.rows[:n_shown], context.selection)], theme, 6
    )
    plot.shapes += [
        Markers(hidden[:-1], (Marker("circle", 17, theme.paper, Stroke(theme.muted, 1)),)),
        Markers(
            hidden[:n_shown],
            marks.class_markers(theme, 9),
            marks.marker_indices(scene)[votes.rows[:n_shown]],
        ),
        Markers(np.vstack([inputs, output]), (node,)),
    ]

    def write(
        x: float,
        y: float,
        text: str,
        colour: str = theme.ink,
        anchor: float = 1,
        bold: bool = False,
        y_shift: int = 0,
    ) -> None:
        plot.shapes.append(
            Text((x, y), text, colour, (anchor, 0.5), (0, y_shift), 11.5, "bold" if bold else "")
        )

    for x, text in (
        (0.45, "K(xᵢ, x)"),
        (0.6, "× αᵢyᵢ" if context.report.sparse else "× cᵢ"),
        (0.75, "= vote"),
    ):
        write(x, ys[0] + row_height, text, theme.muted)
    for y, similarity, weight in zip(ys[:n_shown], votes.similarities, votes.weights, strict=False):
        write(0.45, y, number(similarity, 4 if abs(similarity) > 0.01 else 2))
        write(0.6, y, number(weight, 4))
    for y, term in zip(ys, terms, strict=True):
        write(
            0.75,
            y,
            number(term, 3 if abs(term) >= 0.01 else 1),
            colours[bool(term >= 0)],
            bold=True,
        )
    if len(other_votes):
        write(0.6, ys[-2], f"{len(other_votes):,} smaller votes", theme.muted)
    write(0.6, ys[-1], "offset b", theme.muted)
    for (x, y), name, value, y_shift in zip(
        inputs.tolist(), ("x₁", "x₂"), probe, (-26, 26), strict=False
    ):
        write(x, y, "x" if len(inputs) == 1 else name, anchor=0.5)
        text = f"{scene.n_features:,} values" if scene.wide else number(value)
        write(x, y, text, anchor=0.5, y_shift=y_shift)
    write(0.93, 0.5, "Σ", anchor=0.5, bold=True)
    answer = verdict(scene, context.report, votes.f)
    result = f"f = {number(votes.f)}"
    plot.shapes.append(
        Text(
            (0.02, 1.15),
            f"{result}: {answer}" if answer else result,
            theme.ink,
            (0, 0),
            size=13,
            style="bold",
        )
    )
    plot.legend = [
        Key(Stroke(colour, 3), f"vote for {name}" if name else f"{sign} vote", "vote")
        for colour, sign, name in zip(
            colours, ("negative", "positive"), _sides(context), strict=True
        )
    ]
    plot.caption = " ".join(reversal_note(scene, votes))

    def readout(position: Floats) -> Readout | None:
        index = int(np.abs(ys - position[1]).argmin())
        if index >= n_shown:
            return None
        row, similarity = int(votes.rows[index]), number(votes.similarities[index])
        product = (
            f"Similarity {similarity} × weight {number(votes.weights[index])} = vote "
            f"{number(terms[index])}"
        )
        return Readout((point_name(scene, row), product), (hidden[index, 0], ys[index]), (row,))

    plot.readout = readout
    return plot


def _sides(context: SolutionContext) -> list[str]:
    """Return the classes for which negative and positive votes count, if there are classes."""
    if context.scene.task != Task.CLASSIFY:
        return ["", ""]
    return [shortened(verdict(context.scene, context.report, f), 24) for f in (-np.inf, np.inf)]


def _draw_network(context: ChartContext, solved: SolutionContext) -> Plot:
    scene = context.session.scene
    probe = np.array(scene.probe or solved.scene.points.mean(axis=0))
    try:
        votes = votes_at(solved.solution, scene.to_kernel(probe))
    except InputError as error:
        return Plot.from_message(str(error))
    plot = network_chart(solved, votes, probe, context.size[1])
    if scene.probe is None:
        plot.caption = f"The input is the middle of the points. {plot.caption}"
    return plot


NETWORK = View(
    name="network",
    tab=Tab.KERNEL,
    title="The prediction as a network",
    caption="Each row multiplies one point's similarity to the input by its weight, and the votes "
    "add up to f.",
    hint="Alt+click the main plot to move the input.",
    question=Question.BOUNDARY,
    draw=_draw_network,
    shows_votes=True,
)
