"""Show the solver's progress: the two objectives, and the worst KKT violation."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, count, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.engine.player import Player
from svmstudio.scene.solved.progress import Progress
from svmstudio.views import examples
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import (
    ChartContext,
    Finding,
    Pointer,
    Section,
    present_solution,
)
from svmstudio.workbench.drawing.marks import now_line
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, named_curve, span, swatch
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Boxes, Stroke, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import unless_staged
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.words.prerequisites import only_one_pair
from svmstudio.workbench.words.troubles import Trouble

# A run longer than this has its steps on a logarithmic axis, or its start would be lost.
_MAX_LINEAR_STEPS = 400
_ONE_STEP = "It took a single step, so there is no progress to draw."
_NO_STEP = "The starting point was already optimal, so there is no progress to draw."
_NO_RUN = "The last edit needed almost no search. Replay it from the start to see its progress."


def step_at(x: float, length: int) -> int:
    """Return the step at an x coordinate of a progress chart."""
    if length <= _MAX_LINEAR_STEPS:
        return round(x)
    return round(10 ** min(x, 12)) if x > -0.15 else 0


def _step_positions(steps: Floats | int, length: int) -> Floats:
    return np.atleast_1d(
        np.log10(np.maximum(steps, 0.5)) if length > _MAX_LINEAR_STEPS else steps
    ).astype(float)


def _chart(
    context: SolutionContext, low: float, high: float, y_axis: Axis, curves: dict[Key, Floats]
) -> Plot:
    """Return a chart of curves against the step, with the present step and the fast path marked."""
    timeline, theme = context.frame.timeline, context.theme
    length = timeline.length
    first, now, last = _step_positions(np.array([0, timeline.step, length]), length)
    axes = Axis("step", log=length > _MAX_LINEAR_STEPS, integer=True, term="step"), y_axis
    plot = Plot(Rect(*span([first, last], 0.02), low, high), axes=axes)
    if timeline.handover:
        start, tint = _step_positions(timeline.handover - 1, length)[0], faded(theme.muted, 0.15)
        plot.shapes.append(Boxes(xy(start, low), xy(last, high), tint))
        plot.legend.append(swatch(tint, "fast path", "fast-path"))
    for key, curve in curves.items():
        assert isinstance(key.style, Stroke)
        plot.shapes += named_curve(
            np.minimum(curve, (np.inf, high + 20 * (high - low))), key.label, key.style
        )
    plot.shapes += now_line(now, plot.view, theme)
    plot.readout = curves_readout(axes, {key.label: curve for key, curve in curves.items()})
    return plot


def _recorded_progress(context: SolutionContext) -> Progress | None:
    progress = context.frame.progress
    return progress if progress is not None and context.frame.timeline.length > 1 else None


def objectives_chart(_: ChartContext, context: SolutionContext) -> Plot:
    progress, theme = _recorded_progress(context), context.theme
    assert progress is not None
    xs = _step_positions(progress.steps, context.frame.timeline.length)
    dual = progress.dual
    primal = progress.primal
    best, has_primal = float(dual[-1]), bool(np.isfinite(primal).all())
    total_gain = best - float(dual[0])
    ceiling = (
        max(float(primal[-1]), min(float(primal.max()), best + 1.3 * total_gain))
        if has_primal
        else best
    )
    low, high = span([float(dual[0]), ceiling], 0.08)
    curves = {Key(Stroke(theme.ink, 2), "dual", "dual"): xy(xs, dual)}
    if has_primal:
        curves[Key(Stroke(theme.muted, 1.5, (4, 2)), "primal", "primal")] = xy(xs, primal)
    return _chart(
        context, low, high, Axis("objective", widest_label="000.00", term="objective"), curves
    )


def violation_chart(_: ChartContext, context: SolutionContext) -> Plot:
    progress = _recorded_progress(context)
    theme = context.theme
    tol = math.log10(context.scene.options.tol)
    assert progress is not None
    xs = _step_positions(progress.steps, context.frame.timeline.length)
    logs = np.log10(np.maximum(progress.violation, 1e-16))
    low, high = tol - 1, max(float(logs.max()), tol + 1) + 0.3
    curves = {
        Key(Stroke(theme.ink, 1.4), "violation", "violation"): xy(xs, logs),
        Key(Stroke(theme.muted, 1, (4, 3)), "tolerance", "tolerance"): xy(xs, tol),
    }
    axis = Axis("violation", log=True, widest_label="000.00", term="violation")
    return _chart(context, low, high, axis, curves)


def _seek_step(session: Session, pointer: Pointer) -> None:
    if session.frame and session.frame.timeline.length > 1:
        step = step_at(float(pointer.position[0]), session.frame.timeline.length)
        session.command(lambda player: player.seek(step))


def _work(session: Session) -> JobResult | Trouble:
    result = present_solution(session)
    if isinstance(result, Trouble) or result.value is None or _recorded_progress(result.value):
        return result
    timeline = result.value.frame.timeline
    if timeline.length > 1 or not timeline.recorded:
        return JobResult()
    if timeline.cold and timeline.length == 1:
        return Trouble(_ONE_STEP)
    return Trouble(_NO_STEP if timeline.cold else _NO_RUN)


def _find_objectives(_: Session, solved: SolutionContext) -> Finding:
    timeline, progress, dual = (
        solved.frame.timeline,
        solved.frame.progress,
        solved.solution.objective,
    )
    assert progress is not None
    if not (timeline.finished and solved.solution.converged):
        return Finding(
            f"After {count(timeline.step, 'step')}, the dual is {number(dual)}",
            "Each step raises it, and it can never pass the primal.",
        )
    start = "" if timeline.cold else ", starting from the solution before your edit"
    halfway = int(
        progress.steps[np.argmax(progress.dual >= (progress.dual[0] + progress.dual[-1]) / 2)]
    )
    return Finding(
        f"The solver finished in {count(timeline.length, 'step')}",
        f"The dual rose to {number(dual)}{start}. At least half of the rise had come by step "
        f"{halfway:,}.",
    )


def _find_violation(_: Session, solved: SolutionContext) -> Finding:
    violation, tolerance = solved.solution.violation, solved.scene.options.tol
    rule = (
        "It measures the worst mismatch between a point's push and its place. The solver stops "
        f"below {number(tolerance)}."
    )
    if violation < tolerance:
        return Finding("The worst violation is within the tolerance", rule)
    return Finding(f"The worst violation is still {number(violation)}", rule)


def _replay_button(session: Session) -> QWidget:
    replay = partial(session.command, Player.restart)
    return unless_staged(
        session,
        button("Replay from the start", "Solve again, with no point pushing at first. (R)", replay),
    )


PROGRESS = Section(
    name="progress",
    title="Objectives",
    question="How quickly does the solver get there?",
    keywords="convergence dual primal duality gap steps iterations",
    caption="At the best solution, the dual meets the primal.",
    hint="Click to jump to a step.",
    lesson="smo",
    applies=lambda scene: scene.on_smo,
    obstacle=only_one_pair,
    example=examples.MOONS,
    work=_work,
    find=_find_objectives,
    draw=objectives_chart,
    tallness=0.75,
    press=_seek_step,
    controls=_replay_button,
    mathematics=(
        r"The primal $P$ is the cost of the present boundary, and the dual $D$ is a floor under "
        r"the best cost $P^*$: $$D \le P^* \le P.$$ So the gap $P - D$ bounds what is left to "
        r"gain."
    ),
)
VIOLATION = replace(
    PROGRESS,
    name="violation",
    title="Violation",
    question="When does the solver stop?",
    keywords="tolerance kkt stopping rule converged",
    caption="",
    find=_find_violation,
    draw=violation_chart,
    mathematics=(
        r"Each point has a residual $r_i$, which is the offset $b$ that would put it on its "
        r"margin. The violation is $$\max_{i \in \mathrm{up}} r_i - \min_{j \in \mathrm{down}} "
        r"r_j,$$ over the points whose signed push can still go up, or down."
    ),
)
