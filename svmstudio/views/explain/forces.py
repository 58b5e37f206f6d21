"""Show the support vectors' forces: on the main plot, and on the boundary laid out flat."""

from functools import partial

import numpy as np

from svmstudio.base import Floats, Mask, count, number, rounded
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.explain.maths.forces import Forces, forces_of
from svmstudio.views.explain.push_bars import push_bars
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, Finding, Section, present_solution
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Plot, Readout, span
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Lines, Markers, Segments, Shape, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.phrases import class_name
from svmstudio.workbench.words.prerequisites import (
    LINEAR_SVC,
    classifies_in_plane,
    needs_linear_svc,
    needs_one_pair,
)
from svmstudio.workbench.words.troubles import Trouble

_MAX_LABELS, _MAX_TERMS, _MAX_ARROWS = 7, 4, 400


def _stroke(colour: str, forces: Forces) -> Stroke:
    return Stroke(colour, 4 if len(forces.rows) <= _MAX_LABELS else 1.5)


def _labels(forces: Forces, spots: Floats, is_above: Mask, theme: Theme) -> list[Shape]:
    if len(forces.rows) > _MAX_LABELS:
        return []
    return [
        Text(
            (x, y), f"α = {number(abs(push))}", theme.ink, (0.5, float(above)),
            (0, -15 if above else 15), 13, backing=faded(theme.paper, 0.88), optional=True,
        )
        for (x, y), push, above in zip(spots.tolist(), forces.pushes, is_above, strict=True)
    ]  # fmt: skip


def forces_chart(solved: SolutionContext, forces: Forces) -> Plot:
    """Return the boundary laid flat, turned so that the upper class on the canvas stays on top."""
    theme, scene, turn = solved.theme, solved.scene, -1 if forces.normal[1] < 0 else 1
    tails = turn * xy(forces.positions, forces.pushes)
    height = 1.35 * float(np.abs(forces.pushes).max())
    left, right = span([*tails[:, 0], 0], 0.4)
    plot, rod = Plot(Rect(left, right, -height, height)), xy([left, right], 0)
    limits = np.unique(forces.limits * np.sign(tails[:, 1]))
    plot.shapes += marks.halos(tails[np.isin(forces.rows, solved.selection)], theme, 6)
    plot.shapes.append(Lines([rod], Stroke(theme.ink, 4)))
    backing = faded(theme.paper, 0.88)
    for limit in limits[np.abs(limits) < height]:
        plot.shapes.append(Lines([xy([left, right], limit)], Stroke(theme.muted, 1.2, (5, 4))))
        anchor = 1, float(limit > 0)
        plot.shapes.append(Text((right, limit), "the limit", theme.muted, anchor, backing=backing))
    colours = marks.side_colours(scene, solved.report, theme)
    markers = marks.class_markers(theme, 10)
    for sign, colour in zip((-1, 1), colours, strict=True):
        own = tails[np.sign(forces.pushes) == sign][:_MAX_ARROWS]
        plot.shapes.append(Segments(own, own * (1, 0), _stroke(colour, forces), arrows=True))
    # A removed point has no row, and takes its class from the side on which it pushes.
    sides = [label or 0 for label in solved.solution.problem.class_pair]
    is_present = forces.rows < len(scene.points)
    labels = np.where(
        is_present, scene.labels.take(forces.rows, mode="clip"), np.take(sides, forces.pushes > 0)
    )
    plot.shapes.append(Markers(tails[:_MAX_ARROWS], markers, labels[:_MAX_ARROWS]))
    plot.shapes += _labels(forces, tails, tails[:, 1] > 0, theme)
    plot.shapes.append(Text((left, 0), "boundary", theme.muted, (0, 0), (0, 5), backing=backing))
    plot.legend = class_keys(scene, theme, np.unique(labels).tolist())
    plot.caption = "The boundary is turned to lie flat, like a rod."
    if len(forces.rows) > _MAX_ARROWS:
        plot.caption += " Only some of the arrows are drawn."

    def readout(position: Floats) -> Readout:
        k = np.hypot(*((tails - position) / plot.view.size).T).argmin()
        row, (x, y) = int(forces.rows[k]), tails[k].tolist()
        name, rows = (point_name(scene, row), (row,)) if is_present[k] else ("Removed point", ())
        return Readout((name, f"α = {number(abs(y))}, at {number(x)}"), (x, y), rows)

    plot.readout = readout
    return plot


def _sum_text(sizes: Floats) -> str:
    total = number(float(sizes.sum()))
    if not 1 < len(sizes) <= _MAX_TERMS:
        return total
    adds_up = number(sum(rounded(size, 3) for size in sizes)) == total
    return f"{' + '.join(map(number, sizes))} {'=' if adds_up else '≈'} {total}"


def _find(_: Session, solved: SolutionContext) -> Finding | Trouble:
    if not _is_straight(solved):
        weights = solved.solution.with_removed.coefficients
        if not weights.any():
            return Trouble("No point pushes yet.")
        return Finding(
            f"The boundary rests on {count(int(np.count_nonzero(weights)), 'ringed point')}",
            "Each block is one point's push. The two classes push equally hard, each with "
            f"{number(float(weights[weights > 0].sum()))} in all. Only a straight boundary in the "
            "plane can show them as forces.",
            is_dull=True,
        )
    if (forces := forces_of(solved.solution)) is None:
        return Trouble("While w = 0, there is no boundary to push on.")
    pushes, torques = forces.pushes, forces.torques
    negative, positive = (
        class_name(solved.scene.classes, label) for label in solved.solution.problem.class_pair
    )
    noise = 1e-9 * float(np.abs(pushes).sum() * np.abs(forces.feet).max())
    clockwise, anticlockwise = (float(t[t > noise].sum()) for t in (torques, -torques))
    return Finding(
        "The two classes push equally hard",
        f"The support vectors of {negative} push with {_sum_text(-pushes[pushes < 0])}, and "
        f"those of {positive} with {_sum_text(pushes[pushes > 0])}. Their turning effects cancel "
        f"too: {number(clockwise)} against {number(anticlockwise)}.",
    )


def linear_solution(session: Session, frame: Frame | None, theme: Theme) -> SolutionContext | None:
    """Return a frame's solution, if it is of the linear machine that forces and hulls describe."""
    if frame is None or frame.report is None or frame.report.solution is None:
        return None
    if any(needs_linear_svc(s) or not classifies_in_plane(s) for s in (frame.scene, session.scene)):
        return None
    return SolutionContext(frame, frame.report, frame.report.solution, theme, session.selection)


def _obstacle(scene: Scene) -> Trouble | None:
    if scene.on_smo and scene.options.offset == "free":
        return needs_one_pair(scene)
    text = "The pushes balance only in a support vector machine whose offset is free."
    return Trouble(text, (LINEAR_SVC,))


def _is_straight(solved: SolutionContext) -> bool:
    return not (solved.scene.wide or needs_linear_svc(solved.scene))


def _draw(context: ChartContext, solved: SolutionContext) -> Plot:
    if not _is_straight(solved):
        return push_bars(context, solved, as_shares=False)
    forces = forces_of(solved.solution)
    return forces_chart(solved, forces) if forces else Plot()


def _add_forces(session: Session, extras: Extras, theme: Theme) -> None:
    extras.pushes = True
    solved = linear_solution(session, session.frame, theme)
    if solved and solved.frame.timeline.finished and (forces := forces_of(solved.solution)):
        is_above = forces.pushes * forces.normal[1] >= 0  # The label is opposite to its arrow.
        extras.above += _labels(forces, solved.scene.points[forces.rows], is_above, theme)


FORCES = Section(
    name="forces",
    title="Forces",
    question="Which points hold the boundary in place?",
    keywords="support vectors push balance torque why here important matter most decide",
    hint="Point at a push to find its point.",
    lesson="dual",
    applies=lambda scene: scene.task == Task.CLASSIFY,
    obstacle=_obstacle,
    example=examples.TWO_GROUPS,
    work=partial(present_solution, with_removed=True),
    find=_find,
    draw=_draw,
    tallness=0.8,
    mathematics=(
        r"A point's push is its multiplier $\alpha_i$. The forces cancel because the dual "
        r"requires $$\sum_i \alpha_i y_i = 0.$$ The turning effects cancel because the pushes "
        r"add up to a vector at a right angle to the boundary: $$w = \sum_i \alpha_i y_i x_i.$$"
    ),
    layer=_add_forces,
)
