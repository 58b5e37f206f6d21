"""Generates the frames of an animation: the solver's run from α = 0, or a sweep of C."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import InputError, Sliced, number
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame, solved, with_field
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.frame_at import frame_at
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.validation.search_axes import penalty_axis
from svmstudio.svm.machines.options import PENALTY

_MAX_FRAMES = 60
_VISIBLE_CHANGE = 1e-3
_SLOW_FRAME_MS, _FAST_FRAME_MS = 400, 120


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
    """Yield a frame for every early step, and then for steps that are ever further apart."""
    run = SolverRun(scene, SolveMode.BRIEF, {})
    yield from run.to_end()
    if run.error or run.trace is None:
        raise run.error or InputError(
            "This machine has no steps to animate. Export an animation of C instead."
        )
    steps = np.unique(np.rint(np.geomspace(1, len(run) + 1, _MAX_FRAMES)).astype(int) - 1).tolist()
    for done, step in enumerate(steps, 1):
        frame = replace((yield from frame_at(run, scene, step)), timeline=run.timeline(step, False))
        frame = yield from with_field(frame, viewport)
        title = f"Step {step:,} of {len(run):,}"
        yield AnimationFrame(
            frame, title, _SLOW_FRAME_MS if step < 6 else _FAST_FRAME_MS, done / len(steps)
        )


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
        yield AnimationFrame(frame, f"C = {number(penalty)}", _FAST_FRAME_MS, done / _MAX_FRAMES)
