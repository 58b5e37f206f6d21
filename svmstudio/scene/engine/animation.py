"""Generate the frames of an animation: a settling model, SMO's steps, or a sweep of C."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from svmstudio.base import InputError, Sliced, number
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.composer import Composer
from svmstudio.scene.engine.final_frame import final_frame, solved
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.engine.settling import SettlingRun
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.validation.search_axes import penalty_axis
from svmstudio.svm.machines.options import PENALTY

_MAX_FRAMES = 60
_VISIBLE_CHANGE = 1e-3
_OPENING_FRAME_MS, _SWEEP_FRAME_MS, _STEP_FRAME_MS, _SETTLING_FRAME_MS = 700, 120, 60, 25
_MAX_PLAYED_FRAMES = 100


@dataclass(frozen=True)
class AnimationFrame:
    """One frame of an animation, with its title, its duration and the fraction completed."""

    frame: Frame
    title: str
    milliseconds: int
    progress: float


Animation = Generator[AnimationFrame | None, None, None]


def has_penalty(scene: Scene) -> bool:
    return scene.machine.parameters[:1] == (PENALTY,)


def solver_animation(scene: Scene, viewport: Viewport) -> Animation:
    """Yield SMO's steps from α = 0, as they are played at the speed Auto."""
    run = SolverRun(scene, SolveMode.BRIEF, {})
    yield from run.to_end()
    if run.error or run.trace is None:
        raise run.error or InputError(
            "This machine has no steps to animate. Export an animation of C instead."
        )
    while work := run.plan_pace():
        yield from work
    assert run.pace is not None
    yield from _played(
        run, viewport, max(_STEP_FRAME_MS, run.pace.seconds * 1000 / _MAX_PLAYED_FRAMES)
    )


def settling_animation(scene: Scene, viewport: Viewport, earlier: Scene | None = None) -> Animation:
    """Yield the moments in which the model settles, from an earlier scene's or from nothing."""
    report = (yield from solved(earlier)).report if earlier else None
    run = SettlingRun(scene, {}, report.fitted if report else None)
    yield from run.to_end()
    if run.error or not run.settles:
        raise run.error or InputError(
            "This model is too costly to settle. Export its steps instead."
        )
    yield from _played(run, viewport, _SETTLING_FRAME_MS, slowness=2)


def _played(
    run: SolverRun, viewport: Viewport, milliseconds: float, slowness: int = 1
) -> Animation:
    position, composer, frame = 0.0, Composer(), None
    while True:
        timeline = run.timeline(position, position < len(run))
        frame = yield from composer.compose(run, run.scene, timeline, viewport, frame)
        title = f"Step {timeline.step:,} of {len(run):,}" if not run.settles else ""
        duration = round(milliseconds * slowness) if position else _OPENING_FRAME_MS
        yield AnimationFrame(frame, title, duration, position / max(len(run), 1))
        if timeline.finished:
            return
        position = min(run.position_after(position, milliseconds / 1000, None), len(run))


def _range_that_matters(scene: Scene) -> Sliced[tuple[float, float]]:
    """Return the range that is searched for C, up to the value at which f stops changing."""
    values = penalty_axis(scene.data, scene.options).values
    low, start, previous = float(values[0]), None, None
    high = float(values[-1])
    for penalty in np.geomspace(low, high, _MAX_FRAMES).tolist():
        frame = yield from solved(edits.set_options(scene, C=penalty), start)
        if frame.report is None:
            break
        start, f = frame.report.solution, frame.report.fitted.training_decisions()
        if previous is not None and np.abs(f - previous).max() > _VISIBLE_CHANGE * np.abs(f).max():
            high = penalty
        previous = f
    return low, high


def sweep_animation(scene: Scene, viewport: Viewport) -> Animation:
    """Yield the solution for each value of C, on a logarithmic scale."""
    frame = yield from final_frame(scene, viewport)
    if frame.error and np.isfinite(scene.options.C):
        raise frame.error
    (low, high), start = (yield from _range_that_matters(scene)), None
    for done, penalty in enumerate(np.geomspace(low, high, _MAX_FRAMES).tolist(), 1):
        frame = yield from final_frame(edits.set_options(scene, C=penalty), viewport, start)
        if frame.report is None:
            raise frame.error or InputError("There is no solution to animate.")
        start = frame.report.solution
        yield AnimationFrame(frame, f"C = {number(penalty)}", _SWEEP_FRAME_MS, done / _MAX_FRAMES)
