"""Show the convex hulls on the main plot, and the points that make their nearest ends."""

import math
from functools import partial

import numpy as np

from svmstudio.base import Floats, Sliced, number, percent
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.views import examples
from svmstudio.views.explain.forces import linear_solution
from svmstudio.views.explain.maths.hulls import Hulls, hulls_of, outline
from svmstudio.views.explain.push_bars import push_bars
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, Finding, Section, present_solution
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.shapes import Area, Lines, Marker, Markers, Shape, Stroke
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.prerequisites import classifies_in_plane, needs_linear_svc
from svmstudio.workbench.words.troubles import Remedy, Trouble


def hull_shapes(solved: SolutionContext, hulls: Hulls) -> list[Shape]:
    theme, undo, shapes = solved.theme, solved.scene.to_kernel.undo, list[Shape]()
    colours = marks.side_colours(solved.scene, solved.report, theme)
    for side, colour in zip(hulls.sides, colours, strict=True):
        if side.cap < 1:
            shapes.append(Area(undo(side.whole), faded(colour, 0), Stroke(colour, 1, (2, 3))))
        shapes.append(Area(undo(side.reduced), faded(colour, 0.2), Stroke(colour, 1.8)))
    return shapes


def segment_shapes(solved: SolutionContext, hulls: Hulls) -> list[Shape]:
    if hulls.segment is None:
        return []
    theme, ends = solved.theme, solved.scene.to_kernel.undo(hulls.segment)
    dot = Marker("circle", 10, theme.accent, Stroke(theme.paper, 1.2))
    return [Lines([ends], Stroke(theme.accent, 4)), Markers(ends, (dot,))]


def _describe(hulls: Hulls, is_finished: bool, is_rescaled: bool) -> Finding | Trouble:
    if hulls.segment is None:
        return Trouble("No point pushes yet, so there is no segment between the hulls.")
    length = number(float(np.linalg.norm(hulls.segment[1] - hulls.segment[0])))
    length += " in the kernel's units" if is_rescaled else ""
    if not is_finished:
        return Finding(
            f"The segment's length is now {length}",
            "The solver is moving its ends inside the hulls, in search of their nearest points.",
        )
    if hulls.solution.constant:
        return Finding("The reduced hulls overlap", "So w = 0, and there is no boundary.")
    headline = f"The gap between the {'reduced hulls' if hulls.is_reduced else 'hulls'} is {length}"
    if not hulls.solution.at_limit.any():
        text = (
            "The boundary cuts the shortest segment between them in half, at a right angle. So the "
            "gap is the margin width."
        )
        if hulls.is_reduced:
            text += " C has shrunk the hulls, but not at the segment's ends."
        return Finding(headline, text)
    caps = " and ".join(dict.fromkeys(percent(side.cap) for side in hulls.sides if side.cap < 1))
    cause = f"C limits a point's share to {caps}, which shrinks its hull."
    if not hulls.is_reduced:
        cause = "A multiplier is at its limit C."
    elif hulls.solution.at_limit.all():
        cause = "Each hull has shrunk to its class's mean."
    return Finding(
        headline,
        f"{cause} The boundary is at a right angle to the shortest segment, but need not halve it.",
    )


def _hulls_of_frame(frame: Frame) -> Sliced[tuple[Frame, Hulls]]:
    assert frame.report is not None and frame.report.solution is not None
    return frame, (yield from hulls_of(frame.report.solution))


def _class_outlines(scene: Scene) -> Sliced[tuple[Scene, dict[int, Floats]]]:
    outlines, pair = {}, scene.active_pair
    for label in scene.present:
        if pair is None or None in pair or label in pair:
            outlines[label] = yield from outline(scene.data.points[scene.labels == label])
    return scene, outlines


_OVERLAP = Trouble(
    "The convex hulls on the plot meet, or very nearly, so no line has room to pass between the "
    "classes. A finite C would shrink the hulls until they part.",
    (Remedy("Allow errors", partial(edits.set_options, C=edits.DEFAULT_OPTIONS.C)),),
)
_HULLS = Job("hulls", _hulls_of_frame)
_OUTLINES = Job("outlines", _class_outlines, reads=Part.FOCUS)


def _request(session: Session) -> JobResult:
    solved = linear_solution(session, session.frame, session.theme)
    return session.jobs.ask(_HULLS, solved.frame) if solved else JobResult()


def _has_failed_hard_margin(session: Session) -> bool:
    frame = session.frame
    return bool(frame and frame.error and math.isinf(frame.scene.options.C))


def _work(session: Session) -> JobResult | Trouble:
    if _has_failed_hard_margin(session):
        return _OVERLAP
    result = present_solution(session)
    return result if isinstance(result, Trouble) else _request(session)


def _find(_: Session, result: tuple[Frame, Hulls]) -> Finding | Trouble:
    frame, hulls = result
    return _describe(hulls, frame.timeline.finished, frame.scene.rescaled)


def _draw(context: ChartContext, result: tuple[Frame, Hulls]) -> Plot:
    solved = linear_solution(context.session, result[0], context.theme)
    return push_bars(context, solved, as_shares=True) if solved else Plot()


def _add_hulls(session: Session, extras: Extras, theme: Theme) -> None:
    if _has_failed_hard_margin(session) and not needs_linear_svc(session.scene):
        scene, outlines = session.jobs.ask(_OUTLINES, session.scene).recent or (session.scene, {})
        for label, corners in outlines.items():
            colour = theme.colour(label)
            extras.below.append(
                Area(scene.to_kernel.undo(corners), faded(colour, 0.22), Stroke(colour, 1.8))
            )
    frame, hulls = _request(session).recent or (None, None)
    if (solved := linear_solution(session, frame, theme)) and hulls:
        extras.below += hull_shapes(solved, hulls)
        extras.above += segment_shapes(solved, hulls)


HULLS = Section(
    name="hulls",
    title="Hulls",
    question="How far apart are the two classes?",
    keywords="convex hull reduced gap margin width nearest segment",
    caption=(
        "The plot shows the hulls and the segment between them. Each end is a weighted mean of "
        "its class."
    ),
    hint="Move C, or choose Steps to watch the solver.",
    lesson="dual",
    applies=classifies_in_plane,
    obstacle=needs_linear_svc,
    example=examples.TWO_GROUPS,
    work=_work,
    find=_find,
    draw=_draw,
    tallness=0.6,
    mathematics=(
        r"Each end is a mean of one class, in which a point's share is its push over the class's "
        r"total: $$p = \frac{\sum_i \alpha_i x_i}{\sum_i \alpha_i}.$$ No push may exceed $C$, so "
        r"a small $C$ forces the shares to spread over many points."
    ),
    layer=_add_hulls,
)
