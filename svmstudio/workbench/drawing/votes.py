"""Draw a prediction on the main plot, as the votes of the support vectors."""

import numpy as np

from svmstudio.base import Floats, count, number
from svmstudio.base.wording import signed
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.votes import Votes
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.shapes import Card, Marker, Markers, Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded

_MAX_LINES, _MAX_LABELS = 12, 4


def vote_colours(scene: Scene, report: Report, theme: Theme) -> tuple[str, str]:
    if scene.task == Task.CLASSIFY:
        return marks.side_colours(scene, report, theme)
    return (theme.muted, theme.accent)


def vote_links(starts: Floats, end: Floats, votes: Floats, colours: tuple[str, str]) -> list[Shape]:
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
    coords, values, colours = points[votes.rows], votes.votes, vote_colours(scene, report, theme)
    shapes = vote_links(coords[:_MAX_LINES], probe, values[:_MAX_LINES], colours)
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
    return [*shapes, Card((*lines, *reversal_note(scene, votes)), "bottom left", titled=True)]


def reversal_note(scene: Scene, votes: Votes) -> list[str]:
    if scene.task != Task.CLASSIFY or not (votes.similarities < 0).any():
        return []
    return ["A point whose similarity K is negative votes for the other class."]


def probe_shapes(probe: Floats, theme: Theme) -> list[Shape]:
    return [
        Markers(probe[None], (Marker("diamond", 20, theme.paper, Stroke(theme.ink, 2)),)),
        Text((probe[0], probe[1]), "?", theme.ink, size=13, style="bold"),
    ]
