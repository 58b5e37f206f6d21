"""Draws a prediction as votes: on the canvas, and as a network with a hidden unit per vote."""

import numpy as np

from svmstudio.base.arrays import Floats
from svmstudio.base.wording import count, number, shortened, signed
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.votes import Votes
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.plot import marks
from svmstudio.workbench.plot.readouts import point_name
from svmstudio.workbench.plot.shapes import (
    Axis,
    Card,
    Key,
    Marker,
    Markers,
    Plot,
    Readout,
    Segments,
    Shape,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.plot.theme import Theme, faded

_MAX_LINES, _MAX_LABELS = 12, 4


def _colours(scene: Scene, report: Report, theme: Theme) -> tuple[str, str]:
    return (
        marks.side_colours(scene, report, theme)
        if scene.task == Task.CLASSIFY
        else (theme.muted, theme.accent)
    )


def _links(starts: Floats, end: Floats, votes: Floats, colours: tuple[str, str]) -> list[Shape]:
    """Return a line from each start to the end, with a width that shows the size of its vote."""
    levels = np.rint(np.abs(votes) / (np.abs(votes).max(initial=0) or 1.0) * 8).astype(int)
    shapes: list[Shape] = []
    for level in np.unique(levels).tolist():
        for is_positive, colour in enumerate(colours):
            group = starts[(levels == level) & ((votes >= 0) == is_positive)]
            stroke = Stroke(faded(colour, 0.8 if level else 0.25), max(0.8, 0.75 * level))
            shapes.append(Segments(group, np.tile(end, (len(group), 1)), stroke))
    return shapes


def verdict(scene: Scene, report: Report, f: float) -> str:
    """Return the prediction for a value of f in words, or "" if it is only a number."""
    if scene.task == Task.NOVELTY:
        return "inside" if f >= 0 else "an outlier"
    if scene.task != Task.CLASSIFY or report.solution is None:
        return ""
    label = report.solution.problem.class_pair[f >= report.threshold]
    return "the rest" if label is None else f"class {scene.classes[label]}"


def vote_shapes(
    scene: Scene, report: Report, votes: Votes, points: Floats, probe: Floats, theme: Theme
) -> list[Shape]:
    """Join the strongest voters to the probe. `points` and `probe` are positions on the plot."""
    coords, values, colours = points[votes.rows], votes.votes, _colours(scene, report, theme)
    shapes = _links(coords[:_MAX_LINES], probe, values[:_MAX_LINES], colours)
    for (x, y), vote in zip(coords[:_MAX_LABELS].tolist(), values.tolist(), strict=False):
        label, backing = signed(vote, 2).replace(" ", ""), faded(theme.paper, 0.85)
        shapes.append(
            Text(
                (x, y),
                label,
                colours[vote >= 0],
                (0.5, 1),
                (0, -12),
                12,
                "bold",
                backing,
                optional=True,
            )
        )
    positive_sum, negative_sum = values[values > 0].sum(), values[values < 0].sum()
    # The votes nearly cancel, so they need more digits than their sum.
    digits = 3 + int(
        np.ceil(np.log10(np.clip(positive_sum / (abs(votes.f) or positive_sum or 1.0), 1, 1e5)))
    )
    terms = f"{number(positive_sum, digits)} {signed(negative_sum, digits)} {signed(votes.b)}"
    total = f"f = {terms} = {number(votes.f)}"
    answer = verdict(scene, report, votes.f)
    lines = [
        f"{total}: {answer}" if answer else total,
        f"This adds {count(int((values > 0).sum()), 'positive vote')}, "
        f"{count(int((values < 0).sum()), 'negative vote')} and the offset b.",
    ]
    if report.threshold:
        lines.append(f"The threshold is {number(report.threshold)}.")
    if len(values) > _MAX_LINES:
        lines.append(f"Only the {_MAX_LINES} strongest votes are drawn.")
    return [*shapes, Card((*lines, *_reversal_note(scene, votes)), "bottom left", titled=True)]


def _reversal_note(scene: Scene, votes: Votes) -> list[str]:
    if scene.task != Task.CLASSIFY or not (votes.similarities < 0).any():
        return []
    return ["A point whose similarity K is negative votes for the other class."]


def probe_shapes(probe: Floats, theme: Theme) -> list[Shape]:
    return [
        Markers(probe[None], (Marker("diamond", 20, theme.paper, Stroke(theme.ink, 2)),)),
        Text((probe[0], probe[1]), "?", theme.ink, size=13, style="bold"),
    ]


def network_chart(context: SolutionContext, votes: Votes, probe: Floats, height: int) -> Plot:
    theme, scene, colours = (
        context.theme,
        context.scene,
        _colours(context.scene, context.report, context.theme),
    )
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
    plot.shapes += _links(xy(0.76, ys), output, terms, colours)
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
    plot.caption = " ".join(_reversal_note(scene, votes))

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
