"""This module declares the three pictures of why a straight boundary lies where it does."""

import math

import numpy as np

from svmstudio.scene.document import edits
from svmstudio.views.explain.forces import NO_BOUNDARY, forces_chart
from svmstudio.views.explain.hulls import hulls_chart, overlap_chart
from svmstudio.views.explain.maths.forces import forces_of
from svmstudio.views.explain.primal import primal_chart
from svmstudio.workbench.canvas.study_layers import (
    classifies_in_plane,
    linear_solution,
    solution_with_hulls,
)
from svmstudio.workbench.charts.study_controls import separable_sample_button
from svmstudio.workbench.charts.view import Chart, ChartContext, Pointer, draw_result
from svmstudio.workbench.plot.shapes import Plot
from svmstudio.workbench.session import study_requests
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.prerequisites import needs_linear_svc


def _no_solution(session: Session) -> Plot:
    frame = session.frame
    return Plot.from_message(str(frame.error) if frame and frame.error else "Solving…")


def _draw_forces(context: ChartContext) -> Plot:
    solved = linear_solution(context.session, context.session.frame, context.theme)
    if solved is None:
        return _no_solution(context.session)
    forces = forces_of(solved.solution)
    return forces_chart(solved, forces) if forces else Plot.from_message(NO_BOUNDARY)


def _draw_hulls(context: ChartContext) -> Plot:
    session, frame = context.session, context.session.frame
    if frame and frame.error and math.isinf(frame.scene.options.C):
        return draw_result(
            study_requests.class_outlines(session),
            lambda value: overlap_chart(value[0], value[1], context.theme),
        )
    result = solution_with_hulls(context.session, context.theme)
    return hulls_chart(*result) if result else _no_solution(context.session)


def _draw_primal(context: ChartContext) -> Plot:
    session, trial_w = context.session, context.session.scene.studies.trial_w
    solved = linear_solution(session, session.frame, context.theme)
    present, trial = (
        solved.solution.expansion.w if solved else None,
        np.array(trial_w) if trial_w else None,
    )
    return draw_result(
        study_requests.primal(session),
        lambda primal: primal_chart(primal, trial, present, session.selection, context.theme),
    )


def _drag_w(session: Session, pointer: Pointer) -> None:
    if study_requests.primal(session).value:
        w = tuple(pointer.position.tolist())
        session.edit("Try a w", lambda scene: edits.set_study(scene, trial_w=w), pointer.gesture)


# fmt: off
FORCES = Chart(
    "forces", "Forces on the boundary",
    "Here the boundary is turned to lie flat, like a rod. Each support vector pushes on it with a "
    "force α.",
    _draw_forces, classifies_in_plane, obstacle=needs_linear_svc,
)
HULLS = Chart(
    "hulls", "The two convex hulls", "", _draw_hulls, classifies_in_plane,
    hint="Move C, or press R to watch the solver.", obstacle=needs_linear_svc,
)
PRIMAL = Chart(
    "primal", "The primal, in the plane of w",
    "Each position is one w, with the best offset b for it. Each grey line comes from a pair of "
    "points, one of each class, and a w beyond all the lines keeps every point out of the margin. "
    "A shorter w has a wider margin, so the solution is the one nearest the origin.",
    _draw_primal, classifies_in_plane, hint="Drag here to try a w on the main plot.",
    press=_drag_w, controls=separable_sample_button, obstacle=needs_linear_svc,
)
# fmt: on

GEOMETRY_CHARTS = (FORCES, HULLS, PRIMAL)
