"""A prediction as votes: drawn on the canvas, and as a network with a hidden unit for each."""

import numpy as np

from svmstudio.analysis.report import Report
from svmstudio.analysis.votes import Votes
from svmstudio.arrays import Floats
from svmstudio.machines.options import Task
from svmstudio.render import marks
from svmstudio.render.charts.subject import SolutionContext
from svmstudio.render.shapes import Card, Marker, Markers, Plot, Segments, Shape, Stroke, Text, xy
from svmstudio.render.theme import Theme, faded
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import View
from svmstudio.wording import count, number, signed

_MAX_LINES, _MAX_LABELS = 300, 4


def _colours(scene: Scene, report: Report, theme: Theme) -> tuple[str, str]:
    return (
        marks.side_colours(scene, report, theme)
        if scene.task == Task.CLASSIFY
        else (theme.colour(3), theme.colour(2))
    )


def _links(starts: Floats, end: Floats, votes: Floats, colours: tuple[str, str]) -> list[Shape]:
    """As thick as each vote is loud."""
    loudness = np.rint(np.abs(votes) / (np.abs(votes).max(initial=0) or 1.0) * 8).astype(int)
    shapes: list[Shape] = []
    for level in np.unique(loudness).tolist():
        for side, colour in enumerate(colours):
            these = starts[(loudness == level) & ((votes >= 0) == side)]
            stroke = Stroke(faded(colour, 0.8 if level else 0.25), max(0.8, 0.75 * level))
            shapes.append(Segments(these, np.tile(end, (len(these), 1)), stroke))
    return shapes


def verdict(scene: Scene, report: Report, f: float) -> str:
    if scene.task == Task.NOVELTY:
        return "inside" if f >= 0 else "an outlier"
    if scene.task != Task.CLASSIFY or report.solution is None:
        return ""
    label = report.solution.part.sides[f >= 0]
    return "the rest" if label is None else f"class {scene.classes[label]}"


def vote_shapes(
    scene: Scene, report: Report, votes: Votes, probe: Floats, theme: Theme
) -> list[Shape]:
    coords, cast, colours = scene.points[votes.rows], votes.votes, _colours(scene, report, theme)
    shapes = _links(coords[:_MAX_LINES], probe, cast[:_MAX_LINES], colours)
    for (x, y), vote in zip(coords[:_MAX_LABELS].tolist(), cast.tolist(), strict=False):
        words, backing = signed(vote, 2).replace(" ", ""), faded(theme.paper, 0.85)
        shapes.append(
            Text(
                (x, y),
                words,
                colours[vote >= 0],
                (0.5, 1),
                (0, -12),
                12,
                "bold",
                backing,
                optional=True,
            )
        )
    up, down = cast[cast > 0].sum(), cast[cast < 0].sum()
    # The votes nearly cancel, so they need more digits than their sum.
    digits = 3 + int(np.ceil(np.log10(np.clip(up / (abs(votes.f) or up or 1.0), 1, 1e5))))
    total = f"f = {number(up, digits)} {signed(down, digits)} {signed(votes.b)} = {number(votes.f)}"
    answer = verdict(scene, report, votes.f)
    lines = (
        total + f": {answer}" * bool(answer),
        f"{count(int((cast > 0).sum()), 'vote')} up, {int((cast < 0).sum()):,} down, and b",
    )
    return [*shapes, Card(lines, "bottom left", titled=True)]


def probe_shapes(probe: Floats, theme: Theme) -> list[Shape]:
    return [
        Markers(probe[None], (Marker("diamond", 20, theme.paper, Stroke(theme.ink, 2)),)),
        Text((probe[0], probe[1]), "?", theme.ink, size=13, style="bold"),
    ]


def network_chart(subject: SolutionContext, votes: Votes, probe: Floats, height: int) -> Plot:
    theme, scene, colours = (
        subject.theme,
        subject.scene,
        _colours(subject.scene, subject.report, subject.theme),
    )
    room = max(3, (height - theme.px(130)) // theme.px(19))
    shown = len(votes.rows) if len(votes.rows) <= room else room - 1
    cast, rest = votes.votes[:shown], votes.votes[shown:]
    terms = np.concatenate([cast, [rest.sum()] * bool(len(rest)), [votes.b]])
    pitch = 1 / max(len(terms), 8)
    ys = 0.5 + pitch * ((len(terms) - 1) / 2 - np.arange(len(terms)))
    hidden, output = xy(0.27, ys), np.array([0.93, 0.5])
    inputs = xy(0.06, [0.5] if scene.task == Task.REGRESS else [0.58, 0.42])
    node = Marker("circle", 30, theme.paper, Stroke(theme.ink, 1.5))
    plot = Plot(View(0, 1, 0, 1.1), pickable=(hidden[:shown], votes.rows[:shown]))
    for place in inputs:
        plot.shapes.append(
            Segments(hidden[:-1], np.tile(place, (len(hidden) - 1, 1)), Stroke(theme.line, 1))
        )
    plot.shapes += _links(xy(0.76, ys), output, terms, colours)
    plot.shapes += marks.halos(
        hidden[:shown][np.isin(votes.rows[:shown], subject.selection)], theme, 6
    )
    plot.shapes += [
        Markers(hidden[:-1], (Marker("circle", 17, theme.paper, Stroke(theme.muted, 1)),)),
        Markers(
            hidden[:shown], marks.class_markers(theme, 9), marks.looks(scene)[votes.rows[:shown]]
        ),
        Markers(np.vstack([inputs, output]), (node,)),
    ]

    def write(
        x: float,
        y: float,
        words: str,
        colour: str = theme.ink,
        anchor: float = 1,
        bold: bool = False,
        down: int = 0,
    ) -> None:
        plot.shapes.append(
            Text((x, y), words, colour, (anchor, 0.5), (0, down), 11.5, "bold" if bold else "")
        )

    for x, words in (
        (0.45, "K(xᵢ, x)"),
        (0.6, "× αᵢyᵢ" if subject.report.sparse else "× cᵢ"),
        (0.75, "= vote"),
    ):
        write(x, ys[0] + pitch, words, theme.muted)
    for y, similarity, weight in zip(ys[:shown], votes.similarities, votes.weights, strict=False):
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
    if len(rest):
        write(0.6, ys[-2], f"{len(rest):,} quieter ones", theme.muted)
    write(0.6, ys[-1], "offset b", theme.muted)
    for (x, y), name, value, down in zip(
        inputs.tolist(), ("x₁", "x₂"), probe, (-26, 26), strict=False
    ):
        write(x, y, "x" if len(inputs) == 1 else name, anchor=0.5)
        write(x, y, number(value), anchor=0.5, down=down)
    write(0.93, 0.5, "Σ", anchor=0.5, bold=True)
    answer = verdict(scene, subject.report, votes.f)
    plot.shapes.append(
        Text(
            (0, 1.1),
            f"f = {number(votes.f)}" + f": {answer}" * bool(answer),
            theme.ink,
            (0, 0),
            size=13,
            style="bold",
        )
    )
    plot.caption = (
        "Each hidden unit is a support vector, and answers how like it the input is. Drag the ◇ "
        "on the canvas."
    )
    return plot
