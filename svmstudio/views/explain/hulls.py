"""Show the two classes' convex hulls, and the segment between them."""

import math
from typing import Any

import numpy as np

from svmstudio.base import Floats, Sliced, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.views.explain.forces import linear_solution, why_unsolved
from svmstudio.views.explain.maths.hulls import Hulls, hulls_of, outline
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, View
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.lines import line_across
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, swatch
from svmstudio.workbench.drawing.readouts import axis_values
from svmstudio.workbench.drawing.shapes import Area, Lines, Marker, Markers, Shape, Stroke
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.words.prerequisites import classifies_in_plane, needs_linear_svc

_MAX_POINTS = 2000


def _segment_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.accent, 4)


def hull_shapes(solved: SolutionContext, hulls: Hulls, opacity: float) -> list[Shape]:
    theme, undo, shapes = solved.theme, solved.scene.to_kernel.undo, list[Shape]()
    colours = marks.side_colours(solved.scene, solved.report, theme)
    for side, colour in zip(hulls.sides, colours, strict=True):
        if side.cap < 1:
            shapes.append(Area(undo(side.whole), faded(colour, 0), Stroke(colour, 1, (2, 3))))
        shapes.append(Area(undo(side.reduced), faded(colour, opacity), Stroke(colour, 1.8)))
    return shapes


def segment_shapes(solved: SolutionContext, hulls: Hulls) -> list[Shape]:
    if hulls.segment is None:
        return []
    theme, ends = solved.theme, solved.scene.to_kernel.undo(hulls.segment)
    dot = Marker("circle", 10, theme.accent, Stroke(theme.paper, 1.2))
    return [Lines([ends], _segment_stroke(theme)), Markers(ends, (dot,))]


def _empty_plot(scene: Scene, outlines: list[Floats]) -> Plot:
    x_name, y_name = scene.plotted_names
    view = Rect.around(scene.to_kernel.undo(np.vstack(outlines)), 0.06)
    return Plot(view, [], (Axis(x_name), Axis(y_name)), scene.units)


def overlap_chart(scene: Scene, outlines: dict[int, Floats], theme: Theme) -> Plot:
    """Return the classes' hulls when the hard margin has no solution."""
    plot, rows = _empty_plot(scene, list(outlines.values())), np.arange(len(scene.points))
    for label, corners in outlines.items():
        colour = theme.colour(label)
        plot.shapes.append(
            Area(scene.to_kernel.undo(corners), faded(colour, 0.22), Stroke(colour, 1.8))
        )
    rows = rows[np.isin(scene.labels, list(outlines))]
    rows = rows[sample_rows(len(rows), _MAX_POINTS)]
    plot.shapes.append(
        Markers(scene.points[rows], marks.class_markers(theme, 8), scene.labels[rows])
    )
    plot.pickable = (scene.points[rows], rows)
    plot.legend = class_keys(scene, theme, list(outlines))
    plot.caption = (
        "The convex hulls meet, or very nearly, so no line has room to pass between the classes. A "
        "finite C would shrink the hulls until they part."
    )
    return plot


def hulls_chart(solved: SolutionContext, hulls: Hulls) -> Plot:
    scene, theme, solution = solved.scene, solved.theme, hulls.solution
    rows = solution.problem.rows[sample_rows(len(solution.problem), _MAX_POINTS)]
    plot = _empty_plot(scene, [side.whole for side in hulls.sides])
    plot.shapes, view = hull_shapes(solved, hulls, 0.22), plot.view
    boundary = Stroke(theme.ink, 1.5)
    if not solution.constant:
        line = line_across(scene, view, solution.expansion.w, solution.expansion.b)
        plot.shapes.append(Lines([line], boundary))
    solved.add_points(plot, scene.points[rows], rows, 8)
    plot.shapes += segment_shapes(solved, hulls)
    name = "reduced hull" if hulls.is_reduced else "convex hull"
    plot.legend.append(swatch(faded(theme.muted, 0.4), name, name.replace(" ", "-")))
    if hulls.is_reduced:
        plot.legend.append(Key(Stroke(theme.muted, 1, (2, 3)), "convex hull", "convex-hull"))
    plot.legend += [Key(_segment_stroke(theme), "segment"), Key(boundary, "boundary", "boundary")]
    plot.caption = _caption(hulls, solved.frame.timeline.finished, scene.rescaled)

    def readout(position: Floats) -> Readout:
        for side in hulls.sides:
            end = position + np.inf if side.end is None else scene.to_kernel.undo(side.end)
            if (np.abs(end - position) < view.size / 20).all():
                text = "The mean of this class's support vectors, weighted by α"
                return Readout((text,), (end[0], end[1]), tuple(side.rows.tolist()))
        x, y = position.tolist()
        return Readout(axis_values(plot, x, y), (x, y))

    plot.readout = readout
    return plot


def _caption(hulls: Hulls, is_finished: bool, is_rescaled: bool) -> str:
    if hulls.segment is None:
        return "Every multiplier is still 0, so there is no segment yet."
    length = number(float(np.linalg.norm(hulls.segment[1] - hulls.segment[0])))
    length += " in the kernel's units" if is_rescaled else ""
    if not is_finished:
        return (
            "The solver is moving the segment's ends inside the hulls, in search of their nearest "
            f"points. Its length is now {length}."
        )
    if hulls.solution.constant:
        return "The reduced hulls overlap, so w = 0 and there is no boundary."
    if not hulls.solution.at_limit.any():
        text = (
            "The segment is the shortest between the two hulls. The boundary cuts it in half at a "
            f"right angle, and its length, {length}, is the margin width."
        )
        return text + (" C has shrunk the hulls, but not at its ends." if hulls.is_reduced else "")
    ending = (
        "The boundary is at a right angle to it but need not halve it, and its length need not be "
        "the margin width."
    )
    if not hulls.is_reduced:
        return f"A multiplier is at its limit C. The segment is the shortest possible. {ending}"
    if hulls.solution.at_limit.all():
        return f"Each hull has shrunk to its class's mean, and the segment joins those. {ending}"
    caps = " and ".join(dict.fromkeys(percent(side.cap) for side in hulls.sides if side.cap < 1))
    return (
        f"C limits a point's share to {caps}, which shrinks its hull. The segment is the shortest "
        f"between these reduced hulls. {ending}"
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


_HULLS = Job("hulls", _hulls_of_frame)
_OUTLINES = Job("outlines", _class_outlines, reads=Part.FOCUS)


def _request(session: Session) -> JobResult:
    solved = linear_solution(session, session.frame, session.theme)
    return session.jobs.ask(_HULLS, solved.frame) if solved else JobResult()


def _work(context: ChartContext) -> JobResult | str:
    """Request the solution's hulls or, if a hard margin has failed, the hulls that overlap."""
    session, frame = context.session, context.session.frame
    if frame and frame.error and math.isinf(frame.scene.options.C):
        return session.jobs.ask(_OUTLINES, session.scene)
    result = _request(session)
    return result if result.latest else why_unsolved(session)


def _draw(context: ChartContext, result: tuple[Frame | Scene, Any]) -> Plot:
    source, hulls = result
    if isinstance(source, Scene):
        return overlap_chart(source, hulls, context.theme)
    solved = linear_solution(context.session, source, context.theme)
    return hulls_chart(solved, hulls) if solved else Plot.from_message("Solving…")


def _add_hulls(session: Session, extras: Extras, theme: Theme) -> None:
    frame, hulls = _request(session).recent or (None, None)
    if (solved := linear_solution(session, frame, theme)) and hulls:
        extras.below += hull_shapes(solved, hulls, opacity=0.12)
        extras.above += segment_shapes(solved, hulls)


HULLS = View(
    name="hulls",
    tab=Tab.EXPLAIN,
    title="The two convex hulls",
    hint="Move C, or press R to watch the solver.",
    applies=classifies_in_plane,
    obstacle=needs_linear_svc,
    work=_work,
    draw=_draw,
    layer=_add_hulls,
)
