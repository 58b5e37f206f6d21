"""Show a prediction as a network with a hidden unit for each support vector."""

import numpy as np

from svmstudio.base import Floats, InputError, number, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.solved.votes import Votes, votes_at
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.kernel.case_drawing import mark_typical_case
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import Finding, Section, present_solution
from svmstudio.workbench.commands import predicting
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.plots import Key, Plot, Readout
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Marker, Markers, Segments, Stroke, Text, xy
from svmstudio.workbench.drawing.votes import reversal_note, verdict, vote_colours, vote_links
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.troubles import Trouble


def network_chart(
    solved: SolutionContext, votes: Votes, probe: Floats, size: tuple[int, int]
) -> Plot:
    theme = solved.theme
    scene = solved.scene
    colours = vote_colours(solved.scene, solved.report, solved.theme)
    max_rows = max(3, (size[1] - theme.px(90)) // theme.px(19))
    is_narrow = size[0] < theme.px(380)
    digits = 2 if is_narrow else 3

    def brief(value: float) -> str:
        return number(value, digits) if abs(value) >= 0.01 or not value else "≈0"

    n_shown = len(votes.rows) if len(votes.rows) <= max_rows else max_rows - 1
    shown_votes, other_votes = votes.votes[:n_shown], votes.votes[n_shown:]
    terms = np.concatenate(
        [shown_votes, [other_votes.sum()] if len(other_votes) else [], [votes.b]]
    )
    row_height = 1 / max(len(terms), 5)
    ys = 0.5 + row_height * ((len(terms) - 1) / 2 - np.arange(len(terms)))
    hidden, output = xy(0.2, ys), np.array([0.94, 0.5])
    inputs = xy(0.06, [0.5] if scene.task == Task.REGRESS or scene.wide else [0.6, 0.4])
    node = Marker("circle", 30, theme.paper, Stroke(theme.ink, 1.5))
    plot = Plot(Rect(0, 1, 0, 1.04 + row_height))
    for point in inputs:
        plot.shapes.append(
            Segments(hidden[:-1], np.tile(point, (len(hidden) - 1, 1)), Stroke(theme.line, 1))
        )
    plot.shapes += vote_links(xy(0.81, ys), output, terms, colours)
    plot.shapes += marks.halos(
        hidden[:n_shown][np.isin(votes.rows[:n_shown], solved.selection)], theme, 6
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
            Text((x, y), text, colour, (anchor, 0.5), (0, y_shift), 12, "bold" if bold else "")
        )

    for x, text in (
        (0.42, "K(xᵢ, x)"),
        (0.6, "× αᵢyᵢ" if solved.report.sparse else "× cᵢ"),
        (0.8, "= vote"),
    ):
        write(x, ys[0] + row_height, text, theme.muted)
    for y, similarity, weight in zip(ys[:n_shown], votes.similarities, votes.weights, strict=False):
        write(0.42, y, brief(similarity))
        write(0.6, y, brief(weight))
    for y, term in zip(ys, terms, strict=True):
        write(0.8, y, brief(term), theme.ink, bold=True)
    if len(other_votes):
        write(0.6, ys[-2], f"{len(other_votes):,} more", theme.muted)
    write(0.6, ys[-1], "offset b", theme.muted)
    for (x, y), name, value, y_shift in zip(
        inputs.tolist(), ("x₁", "x₂"), probe, (-26, 26), strict=False
    ):
        write(x, y, "x" if len(inputs) == 1 else name, anchor=0.5)
        text = "" if scene.wide or is_narrow else number(value, 2)
        write(x, y, text, anchor=0.5, y_shift=y_shift)
    write(0.94, 0.5, "Σ", anchor=0.5, bold=True)
    plot.legend = [
        Key(Stroke(colour, 3), f"vote for {name}" if name else f"{sign} vote", "vote")
        for colour, sign, name in zip(
            colours, ("negative", "positive"), _sides(solved), strict=True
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


def _sides(solved: SolutionContext) -> list[str]:
    """Return the classes for which negative and positive votes count, if there are classes."""
    if solved.scene.task != Task.CLASSIFY:
        return ["", ""]
    return [shortened(verdict(solved.scene, solved.report, f), 24) for f in (-np.inf, np.inf)]


def _work(session: Session) -> JobResult | Trouble:
    result = present_solution(session)
    if isinstance(result, Trouble) or (solved := result.value) is None:
        return result
    case = predicting.present_case(session.scene)
    try:
        return JobResult(
            (solved, votes_at(solved.solution, session.scene.to_kernel(case)), case), done=True
        )
    except InputError as error:
        return Trouble(str(error))


def _find(session: Session, result: tuple[SolutionContext, Votes, Floats]) -> Finding:
    solved, votes, _ = result
    answer = shortened(verdict(solved.scene, solved.report, votes.f), 40)
    place = "the new case" if session.scene.probe else "a typical case"
    detail = "Each row multiplies a point's similarity by its weight."
    if answer:
        detail += f" The answer is {answer}."
    return Finding(f"For {place}, the votes add up to {number(votes.f)}", detail)


NETWORK = Section(
    name="network",
    title="Network",
    question="How is one prediction computed?",
    keywords="neural hidden units decision function score",
    hint="Alt+click the main plot to move the input.",
    lesson="network",
    example=examples.MOONS,
    work=_work,
    find=_find,
    draw=lambda context, result: network_chart(result[0], result[1], result[2], context.size),
    tallness=1.1,
    mathematics=(
        r"This is a network with one hidden unit for each support vector: $$f(x) = \sum_i c_i "
        r"K(x_i, x) + b.$$"
    ),
    layer=mark_typical_case,
    shows_votes=True,
)
