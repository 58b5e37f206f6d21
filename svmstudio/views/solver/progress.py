"""Show the solver's progress: the two objectives, and the worst KKT violation."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, Sliced, count, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import GivenSteps, Timeline, Watching
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.engine.player import Player
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.solved.progress import Progress
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.step_check import StepsReport
from svmstudio.views import examples
from svmstudio.workbench.charts.view import (
    ChartContext,
    Finding,
    Pointer,
    Section,
    present_solution,
)
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.marks import now_line
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, named_curve, span, swatch
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Boxes, Segments, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import unless_staged
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.words.prerequisites import only_one_pair
from svmstudio.workbench.words.troubles import Trouble

# A run longer than this has its steps on a logarithmic axis, or its start would be lost.
_MAX_LINEAR_STEPS = 400
_WHAT_THE_DUAL_IS = "The dual is the number that each step raises."
_TOO_SHORT = "The solver needs at most one step here, so there is no progress to draw."


@dataclass(frozen=True, eq=False)
class ChartedRun:
    """A run of steps, with the values at the step that is shown."""

    progress: Progress
    timeline: Timeline
    solution: Solution
    given: StepsReport | None = None
    ours: Progress | None = None
    """Our solver's run, if the charted one is the user's own."""

    @property
    def length(self) -> int:
        return max(self.timeline.length, int(self.ours.steps[-1]) if self.ours else 0)


def _textbook_run(scene: Scene) -> Sliced[ChartedRun]:
    run = SolverRun(scene, SolveMode.BRIEF, {})
    yield from run.to_end()
    if run.error:
        raise run.error
    assert run.progress is not None
    while (yield from run.progress.advance()):
        yield
    progress, solution = run.progress.snapshot(), (yield from run.solution_at(len(run)))
    assert progress is not None
    return ChartedRun(progress, run.timeline(len(run), False), solution)


_TEXTBOOK_RUN = Job("textbook run", _textbook_run, reads=Part.MODEL | Part.FOCUS)


def _is_too_short(timeline: Timeline, given: StepsReport | None) -> bool:
    return timeline.length <= 1 and timeline.recorded and not given


def _work(session: Session) -> JobResult | Trouble:
    """Return the steps on the timeline. If it holds none, return those from α = 0."""
    result = present_solution(session)
    if isinstance(result, Trouble) or result.value is None:
        return result
    frame, solution = result.value.frame, result.value.solution
    timeline = frame.timeline
    if timeline.watching != Watching.STEPS or _is_too_short(timeline, frame.given):
        return session.jobs.ask(_TEXTBOOK_RUN, session.scene)
    if frame.progress is None:
        return JobResult()
    ours = session.jobs.ask(_TEXTBOOK_RUN, session.scene).value if frame.given else None
    run = ChartedRun(
        frame.progress, timeline, solution, frame.given, ours.progress if ours else None
    )
    return JobResult(run, done=True)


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
    run: ChartedRun,
    low: float,
    high: float,
    y_axis: Axis,
    curves: dict[str, tuple[Floats, Stroke]],
    theme: Theme,
) -> Plot:
    """Return a chart of curves against the step, with the present step and the fast path marked."""
    timeline, length = run.timeline, run.length
    first, now, last = _step_positions(np.array([0, timeline.step, length]), length)
    axes = Axis("step", log=length > _MAX_LINEAR_STEPS, integer=True, term="step"), y_axis
    plot = Plot(Rect(*span([first, last], 0.02), low, high), axes=axes)
    if timeline.handover:
        start, tint = _step_positions(timeline.handover - 1, length)[0], faded(theme.muted, 0.15)
        plot.shapes.append(Boxes(xy(start, low), xy(last, high), tint))
        plot.legend.append(swatch(tint, "fast path", "fast-path"))
    reach = 20 * (high - low)
    for name, (curve, stroke) in curves.items():
        plot.shapes += named_curve(
            curve.clip((-np.inf, low - reach), (np.inf, high + reach)), name, stroke
        )
    if run.given and run.given.fault_step is not None:
        (x,) = _step_positions(run.given.fault_step, length)
        fault = Stroke(theme.warning, 2)
        plot.shapes.append(Segments(xy(x, low), xy(x, high), fault))
        plot.legend.append(Key(fault, "first wrong step"))
    plot.shapes += now_line(now, plot.view, theme)
    plot.readout = curves_readout(axes, {name: curve for name, (curve, _) in curves.items()})
    return plot


def _curve(run: ChartedRun, progress: Progress, values: Floats) -> Floats:
    return xy(_step_positions(progress.steps, run.length), values)


def objectives_chart(context: ChartContext, run: ChartedRun) -> Plot:
    progress, theme = run.progress, context.theme
    dual, primal, other = progress.dual, progress.primal, Stroke(theme.muted, 1.5, (4, 2))
    curves = {
        "your dual" if run.given else "dual": (_curve(run, progress, dual), Stroke(theme.ink, 2))
    }
    low, high = float(dual[0]), float(dual[-1])
    if run.ours:
        curves["our dual"] = _curve(run, run.ours, run.ours.dual), other
        best = float(run.ours.dual[-1])  # A wrong solver's dual may run off to any size.
        low, high = float(np.clip(dual.min(), -best, 0)), float(np.clip(dual.max(), best, 2 * best))
    elif np.isfinite(primal).all() and not run.given:
        curves["primal"] = _curve(run, progress, primal), other
        high = max(float(primal[-1]), min(float(primal.max()), high + 1.3 * (high - low)))
    axis = Axis("objective", widest_label="000.00", term="objective")
    plot = _chart(run, *span([low, high], 0.08), axis, curves, theme)
    plot.caption = "At the best solution, the dual meets the primal." if "primal" in curves else ""
    return plot


def violation_chart(context: ChartContext, run: ChartedRun) -> Plot:
    def logs(progress: Progress) -> Floats:
        return _curve(run, progress, np.log10(np.maximum(progress.violation, 1e-16)))

    theme, tol = context.theme, math.log10(context.session.scene.options.tol)
    curves = {"yours" if run.given else "violation": (logs(run.progress), Stroke(theme.ink, 1.4))}
    if run.ours:
        curves["ours"] = logs(run.ours), Stroke(theme.muted, 1.5, (4, 2))
    high = max(tol + 1, *(float(curve[:, 1].max()) for curve, _ in curves.values())) + 0.3
    ends = _step_positions(np.array([0, run.length]), run.length)
    curves["tolerance"] = xy(ends, tol), Stroke(theme.muted, 1, (1, 3))
    axis = Axis("violation", log=True, widest_label="000.00", term="violation")
    return _chart(run, tol - 1, high, axis, curves, theme)


def _seek_step(session: Session, pointer: Pointer) -> None:
    result, frame = _work(session), session.frame
    if isinstance(result, JobResult) and result.value and frame:
        step = max(step_at(float(pointer.position[0]), result.value.length), 0)
        is_live = frame.timeline.watching == Watching.STEPS and frame.timeline.length > 1
        session.command(lambda player: player.seek(step) if is_live else player.replay_to(step))


def _find_objectives(_: Session, run: ChartedRun) -> Finding | Trouble:
    timeline, progress, dual = run.timeline, run.progress, run.solution.objective
    if run.given:
        return _verdict(run, run.given)
    if _is_too_short(timeline, run.given):
        return Trouble(_TOO_SHORT)
    if not (timeline.finished and run.solution.converged):
        moment = f"After {count(timeline.step, 'step')}"
        if timeline.fraction < 1:
            moment = f"On the way to step {timeline.step:,}"
        return Finding(
            f"{moment}, the dual is {number(dual)}",
            f"{_WHAT_THE_DUAL_IS} It can never pass the primal, which is the present cost.",
        )
    start = "From no pushes" if timeline.cold else "From the pushes before your edit"
    halfway = int(
        progress.steps[np.argmax(progress.dual >= (progress.dual[0] + progress.dual[-1]) / 2)]
    )
    return Finding(
        f"{start}, the solver takes {count(timeline.length, 'step')}",
        f"{_WHAT_THE_DUAL_IS} It rises to {number(dual)}, and is halfway there by step "
        f"{halfway:,}.",
    )


def _verdict(run: ChartedRun, given: StepsReport) -> Finding:
    headline = f"Your solver {'reaches' if given.converged else 'stops short of'} the optimum"
    if given.fault_step is not None:
        headline = f"Your step {given.fault_step:,} goes wrong"
    ours = ""
    if run.ours:
        n_steps, best = count(int(run.ours.steps[-1]), "step"), number(run.ours.dual[-1])
        ours = f" Ours takes {n_steps} to reach a dual of {best}."
    return Finding(headline, f"{given!r}{ours}")


def _find_violation(session: Session, run: ChartedRun) -> Finding | Trouble:
    violation, tolerance = run.solution.violation, session.scene.options.tol
    if _is_too_short(run.timeline, run.given):
        return Trouble(_TOO_SHORT)
    rule = (
        "It measures the worst mismatch between a point's push and its place. The solver stops "
        f"below {number(tolerance)}."
    )
    if violation < tolerance:
        return Finding("The worst violation is within the tolerance", rule)
    return Finding(f"The worst violation is still {number(violation)}", rule)


def play_own_steps(session: Session, alphas: Floats, report: StepsReport) -> None:
    """Play the user's steps beside ours, or go straight to the first wrong one."""
    session.set_solver(given=GivenSteps(session.scene.problem_key, alphas, report))
    editing.show_view(session, PROGRESS.name)
    if (step := report.fault_step) is None:
        session.command(Player.replay)
    else:
        session.command(lambda player: player.replay_to(step))


def _replay_button(session: Session) -> QWidget:
    replay = partial(session.command, Player.replay)
    return unless_staged(
        session, button("Play these steps", "Solve again, with no point pushing at first.", replay)
    )


PROGRESS = Section(
    name="progress",
    title="Objectives",
    question="How quickly does the solver get there?",
    keywords="convergence dual primal duality gap steps iterations",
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
    find=_find_violation,
    draw=violation_chart,
    mathematics=(
        r"Each point has a residual $r_i$, which is the offset $b$ that would put it on its "
        r"margin. The violation is $$\max_{i \in \mathrm{up}} r_i - \min_{j \in \mathrm{down}} "
        r"r_j,$$ over the points whose signed push can still go up, or down."
    ),
)
