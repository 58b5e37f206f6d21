"""Add up the support vectors' votes one at a time, and show the boundary taking shape."""

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, Ints, count
from svmstudio.base.settings import Setting
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import contours
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.kernel.maths.vote_sums import VoteSums, vote_sums
from svmstudio.workbench.charts.tiles import slice_note
from svmstudio.workbench.charts.view import ChartContext, Finding, Section, present_solution
from svmstudio.workbench.drawing import marks, palettes
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.point_names import point_names
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.drawing.shapes import (
    Area,
    Image,
    Lines,
    Markers,
    Point,
    Shape,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import setting_link
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import row
from svmstudio.workbench.widgets.player_control import PlayerControl
from svmstudio.workbench.words.phrases import NOUNS, class_name
from svmstudio.workbench.words.troubles import Trouble

_N_ADDED = Setting(2, ends_with_data=True)
"""How many terms are added to the offset."""
_SUMS = Job("vote sums", vote_sums, reads=Part.SLICE)
_MILLISECONDS_PER_VOTE, _MAX_MILLISECONDS = 900, 16_000


def _work(session: Session) -> JobResult | Trouble:
    result = present_solution(session)
    if isinstance(result, Trouble) or (solved := result.value) is None:
        return result
    if not solved.solution.coefficients.any():
        return Trouble("No point pushes yet, so there are no votes to add.")
    return session.jobs.ask(_SUMS, solved.scene, solved.solution)


def _n_added(session: Session, sums: VoteSums) -> int:
    return min(max(session.setting(_N_ADDED), 1), sums.n_steps)


def _find(session: Session, sums: VoteSums) -> Finding:
    scene, step = sums.scene, _n_added(session, sums)
    kernel, line = sums.solution.expansion.kernel, NOUNS[scene.task].line
    if step == sums.n_steps:
        headline = f"The {count(sums.n_votes, 'vote')} and the offset add up to the {line}"
    else:
        row = int(sums.rows[step - 1])
        is_positive = sums.solution.coefficients[sums.solution.problem.rows.searchsorted(row)] > 0
        side = "upwards" if is_positive else "downwards"
        if scene.task == Task.NOVELTY and is_positive:
            side = "for “normal”"
        elif scene.task == Task.CLASSIFY:
            label = sums.solution.problem.class_pair[bool(is_positive)]
            side = f"for {class_name(scene.classes, label)}"
        headline = f"Vote {step} of {sums.n_votes:,}: point {row + 1} votes {side}"
    if isinstance(kernel, Linear):
        return Finding(
            headline,
            "With the linear kernel each vote is a flat slope, so their sum is straight too.",
            is_dull=True,
        )
    if kernel.width:
        meaning = "A vote is strongest where a position is most similar to its point."
        return Finding(headline, f"{meaning} Each one bends the {line} there.")
    meaning = "A vote is the point's weight times its similarity to a position."
    return Finding(headline, f"{meaning} Each one bends the {line}.")


def _panel(
    sums: VoteSums, grid: Floats, cell: Rect, voters: Ints, has_boundary: bool, theme: Theme
) -> list[Shape]:
    """Return a picture of a function, with rings on the points that make it."""
    scene, view = sums.scene, sums.view
    # Without a margin, the votes have no natural unit.
    level = sums.solution.level if scene.task == Task.CLASSIFY else 0.5 * np.abs(grid).max()
    xs, size = np.linspace(cell.left, cell.right, grid.shape[1]), 8 if cell.size[0] > 5 else 4

    def in_cell(coords: Floats) -> Floats:
        return np.asarray(
            ((coords - view.centre) / view.size).clip(-0.5, 0.5) * cell.size + cell.centre
        )

    shapes: list[Shape] = []
    if scene.task == Task.REGRESS:
        # A single vote is drawn about the middle of the picture, as it has no offset.
        heights = in_cell(xy(0, grid[0] + (0 if has_boundary else view.centre[1])))[:, 1]
        shapes.append(
            Lines([xy(xs, heights)], Stroke(theme.ink if has_boundary else theme.accent, 2))
        )
    else:
        negative, positive = marks.sheet_colours(scene, sums.solution, theme)
        cells = palettes.diverging_cells(grid / (0.7 * (level or 1.0) + np.abs(grid)))
        shapes.append(Image(cells, palettes.diverging(theme.paper, negative, positive, 0.65), cell))
        if has_boundary and np.ptp(grid):
            ys = np.linspace(cell.bottom, cell.top, len(grid))
            shapes.append(Lines(contours(xs, ys, grid, [0])[0], Stroke(theme.ink, size / 3.2)))
    rows = sums.solution.problem.rows[sums.sampled] if size > 4 else voters
    styles = marks.marker_indices(scene)
    corners = xy([cell.left, cell.right, cell.right, cell.left], [cell.bottom] * 2 + [cell.top] * 2)
    return [
        *shapes,
        Markers(in_cell(scene.coords[rows]), marks.class_markers(theme, 6, 0.55), styles[rows]),
        Markers(in_cell(scene.coords[voters]), (marks.free_ring(theme, 2 * size + 1),)),
        Markers(
            in_cell(scene.coords[voters]), marks.class_markers(theme, size + 1), styles[voters]
        ),
        Area(corners, faded(theme.paper, 0), Stroke(theme.line, 1)),
    ]


def _cells(size: tuple[int, int]) -> tuple[Rect, Rect, Rect, Point, Point]:
    """Return the places of the sum so far, the new vote, the new sum, and the signs + and =."""
    if size[1] > 0.85 * size[0]:
        return (
            Rect(0, 4, 8.3, 11.3),
            Rect(5, 9, 8.3, 11.3),
            Rect(0, 9, 0, 6.75),
            (4.5, 9.8),
            (4.5, 7.95),
        )
    return Rect(0, 4, 4.5, 7.5), Rect(0, 4, 0, 3), Rect(5.2, 15.2, 0, 7.5), (-0.5, 3.6), (4.6, 3.75)


def _draw(context: ChartContext, sums: VoteSums) -> Plot:
    theme, step = context.theme, _n_added(context.session, sums)
    before, vote, after, plus, equals = _cells(context.size)
    earlier = sums.grids[:step].sum(axis=0)
    n_earlier = sums.votes_in(step - 1)
    n_now = sums.votes_in(step)
    new_rows = sums.rows[step - 1 : step]
    new_name = f"point {new_rows[0] + 1}" if len(new_rows) else f"{n_now - n_earlier:,} weak votes"
    plot = Plot(
        Rect(min(plus[0], 0.4) - 0.5, after.right + 0.1, -0.1, before.top + 0.9), units=(1, 1)
    )
    earlier_name = count(n_earlier, "vote") if n_earlier else "the offset"
    for cell, grid, voters, title in (
        (before, earlier, sums.rows[: step - 1], earlier_name),
        (vote, sums.grids[step], new_rows, new_name),
        (after, earlier + sums.grids[step], sums.rows[:step], count(n_now, "vote")),
    ):
        plot.shapes += _panel(sums, grid, cell, voters, cell is not vote, theme)
        colour = theme.accent if cell is vote else theme.ink
        plot.shapes.append(
            Text((float(cell.centre[0]), cell.top), title, colour, (0.5, 1), (0, -2), 13, "bold")
        )
    spots = (sums.scene.coords[new_rows] - sums.view.centre) / sums.view.size
    plot.shapes += [
        Markers(spots * cell.size + cell.centre, (marks.working_ring(theme, 22),))
        for cell in (vote, after)
    ]
    plot.shapes += [Text(plus, "+", theme.ink, size=22), Text(equals, "=", theme.ink, size=22)]
    voters = sums.rows[:step]
    plot.pickable = (
        (sums.scene.coords[voters] - sums.view.centre) / sums.view.size * after.size + after.centre,
        voters,
    )
    plot.caption = slice_note(sums.scene)
    return plot


def _ring_the_voter(session: Session, extras: Extras, theme: Theme) -> None:
    scene, sums = session.scene, VOTES.recent(session)
    if sums and len(sums.scene.points) == len(scene.points):
        step, coords = _n_added(session, sums), positions_of(scene, session.frame)
        rows = sums.rows[step - 1 : step]
        extras.above.append(Markers(coords[rows], (marks.working_ring(theme, 32),)))
        extras.above += point_names(
            coords, rows, session.viewport_for(scene), theme.accent, 19, theme
        )


def _controls(session: Session) -> QWidget:
    def n_steps() -> int:
        return (
            sums.n_steps if (sums := VOTES.recent(session)) else max(session.setting(_N_ADDED), 1)
        )

    def add() -> None:
        session.set_setting(
            _N_ADDED, max(min(session.setting(_N_ADDED), n_steps()), 1) % n_steps() + 1
        )

    player = PlayerControl(
        session, "the votes", setting_link(session, _N_ADDED), n_steps,
        lambda: min(_MILLISECONDS_PER_VOTE * n_steps(), _MAX_MILLISECONDS),
    )  # fmt: skip
    return row(
        button("Add a vote", "Add the next vote, or start again after the last.", add), (player, 1)
    )


VOTES: Section = Section(
    name="votes",
    title="Add up",
    question="How do similarities add up to a curved boundary?",
    keywords="votes sum bumps support vectors one at a time",
    hint="Add the votes one at a time, and watch the line take its shape.",
    lesson="network",
    example=examples.MOONS,
    work=_work,
    find=_find,
    draw=_draw,
    tallness=1.25,
    controls=_controls,
    mathematics=(
        r"Each support vector's vote is its weight times its similarity to $x$: $$f(x) = b + "
        r"\sum_i \alpha_i y_i K(x_i, x).$$ The order of the sum does not matter. Here each next "
        r"vote is the one that brings the sum nearest to $f$."
    ),
    layer=_ring_the_voter,
)
