"""Solve the newest scene on the live worker, play its steps and publish frames."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from svmstudio.base import InputError, Sliced
from svmstudio.base.compiling import compiler_progress
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.composer import Composer
from svmstudio.scene.engine.frame import Frame, GivenSteps, Timeline, Watching
from svmstudio.scene.engine.frame_at import why_nothing_moved
from svmstudio.scene.engine.playhead import Playhead
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.engine.settling import (
    SettlingRun,
    can_settle,
    is_too_large_to_watch,
    model_to_settle_from,
)
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.data import ClassPair
from svmstudio.svm.machines.solution import Solution

# A solve that ends within this time is never shown unfinished.
_FIRST_FRAME_SECONDS = 0.08
_FRAME_SECONDS = 0.016
# A picture that follows a running solver leaves it this long between frames.
_FOLLOWING_SECONDS = 0.05
# While playback is paused, the solver records ahead for this long, which finishes a small solve.
_LOOK_AHEAD_SECONDS = 0.25
# A longer slice counts only as this long, because it was probably waiting for the compiler.
_MAX_SLICE_SECONDS = 0.03
_MOMENTS_IN_A_STEP = 3
# Until the loops have been compiled, only this many points can settle without a wait.
_MAX_INTERPRETED_POINTS = 40


class Player:
    """The live worker's actor, which owns the current solve and its playback."""

    def __init__(
        self, publish: Callable[[Frame], None], clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self._publish, self._clock = publish, clock
        self.ticket = 0
        self._scene = Scene()
        self._viewport: Viewport | None = None
        self._wants_progress = False
        self._playhead = Playhead()
        self._run: SolverRun | None = None
        self._pending_solve: Scene | None = None
        """The newest scene of a drag, if it waits for an earlier one's frame."""
        self._warm_starts: dict[ClassPair, Solution] = {}
        self._shown: Frame | None = None
        """The last frame that was published, from which the next solve settles."""
        self._previous_report: Report | None = None
        self._watching = Watching.INSTANT
        self._given: GivenSteps | None = None
        self._composer = Composer()
        self._remark = ""
        self._frame: Frame | None = None
        """The last frame that was published, if it belongs to this run."""
        self._composing: Sliced[None] | None = None
        self._next_frame_time = 0.0
        self._seconds_ahead = 0.0
        """The time for which the solver has worked since playback was paused."""

    # Commands

    def solve(self, scene: Scene, watching: Watching, dragging: bool) -> None:
        mode, run = self._mode_for(scene, watching), self._run
        if dragging and run is not None and run.mode == SolveMode.DRAG and self._frame is None:
            # Let the current solve publish a frame first, or a long drag would never get one.
            self._pending_solve = scene
        else:
            self._start(scene, SolveMode.DRAG if dragging else mode)

    def set_view(self, scene: Scene, viewport: Viewport, wants_progress: bool) -> None:
        """Apply a change to the scene or the viewport that needs no new solve."""
        self._viewport, self._wants_progress = viewport, wants_progress
        if self._run is not None and scene.problem_key == self._run.scene.problem_key:
            self._scene = scene

    def set_manner(self, watching: Watching, speed: float | None, given: GivenSteps | None) -> None:
        """Say how the user likes to watch, which decides what a restart and a single step do."""
        self._watching, self._playhead.speed, self._given = watching, speed, given

    def toggle(self) -> None:
        if self._finished:
            self.restart()
        elif self._moving:
            self._go_to(self._step)
        else:
            self._playhead.seek(self._position, True)

    def seek(self, position: float) -> None:
        run = self._run
        # One step past the record makes a suspended solver go on.
        self._playhead.seek(
            min(position, len(run) + run.suspended) if run is not None else 0, False
        )

    def step_by(self, count: int) -> None:
        """Go by some steps, or by as many small parts of Settle."""
        goal, run = self._playhead.goal, self._run
        if run is not None and run.settles:
            self.seek(self._step + count * _MOMENTS_IN_A_STEP)
        else:
            self._go_to((self._step if goal is None else goal) + count)

    def take_a_step(self) -> None:
        """Show SMO's next step, or its first one if no run of its steps is under way."""
        if self._is_among_steps:
            self.step_by(1)
        else:
            self.replay_to(0)
            self._playhead.glide(1 if self._watching == Watching.INSTANT else 0, 1)

    def wait_for_move(self) -> None:
        if self._is_among_steps:
            self.seek(self._step)
        else:
            self.replay_to(0)

    def restart(self) -> None:
        """Play the run again, or else solve from nothing. If it was paused, it stays paused."""
        run, playhead = self._run, self._playhead
        is_playing = playhead.playing or playhead.following or self._finished
        if run is not None and not run.settles:
            self.start_afresh(Watching.STEPS if run.shows_steps else self._watching)
        playhead.seek(0, is_playing)

    def start_afresh(self, watching: Watching) -> None:
        """Solve again with no point pushing at first: by settling if possible, or by steps."""
        scene = self._pending_solve or self._scene
        self._warm_starts, self._shown = {}, None
        settles = watching == Watching.SETTLE and self._mode_for(scene, watching) is None
        self._start(scene, None if settles else self._mode_for(scene, Watching.STEPS))

    def replay(self) -> None:
        """Play SMO's steps from α = 0."""
        self.start_afresh(Watching.STEPS)

    def replay_to(self, step: int) -> None:
        """Solve again from α = 0, and pause at the step as soon as the solver reaches it."""
        run = self._run
        is_same_run = run is not None and run.cold and not run.own_choices and self._is_among_steps
        if is_same_run and self._given is None and step == self._step + 1:
            self._go_to(step)
        else:
            self.replay()
            self._playhead.seek(step, False)

    def finish(self) -> None:
        """Jump to the end. If the solver is still working, the fast path takes over."""
        if self._run is not None:
            self._run.hurried = True
        self._playhead.follow_solver()

    def hurry_playback(self) -> None:
        """Jump to the newest step, unless playback is paused."""
        if self._playhead.playing:
            self._playhead.follow_solver()

    def move(self, rows: tuple[int, ...]) -> None:
        """Take the next step on the points that the user chose."""
        run, step = self._run, self._step
        if run is None or run.trace is None or run.settles or run.given:
            return
        self._composing, self._frame, self._seconds_ahead = None, None, 0.0
        if run.branch(step, rows):
            self._go_to(step + 1)
            self._remark = ""
        else:
            points = " and ".join(str(row + 1) for row in rows)
            noun = "points" if len(rows) > 1 else "point"
            self._remark = (
                f"No step on {noun} {points} can raise the dual, because the limits on the "
                "multipliers block it. Choose again."
            )

    def close(self) -> None:
        if self._run is not None:
            self._run.suspend()
        self._run = self._pending_solve = self._composing = None

    # Work

    def advance(self) -> float | None:
        if self._pending_solve and self._frame is not None:
            self._start(self._pending_solve, SolveMode.DRAG)
        run, now = self._run, self._clock()
        if run is None:
            return None
        if self._composing is None and run.has_something_to_show:
            self._composing = self._next_frame(run, now)
        if self._composing is not None:
            if next(self._composing, False) is False:
                self._composing = None
        elif not run.done and not run.suspended and self._far_enough(run):
            run.suspend()
        elif not (run.done or self._far_enough(run)):
            run.advance()
            needed = self._moving or not self._playhead.is_behind(len(run))
            spent = min(self._clock() - now, _MAX_SLICE_SECONDS)
            self._seconds_ahead = 0.0 if needed else self._seconds_ahead + spent
            if run.done and self._frame is None:
                self._next_frame_time = 0.0
        elif not self._log_progress(run):
            return max(self._next_frame_time - now, 0.001) if self._is_timed else None
        return 0

    def recover(self) -> None:
        self._composing = self._frame = None
        if self._run is not None and self._run.error is None:
            self._run.fail(
                InputError("An unexpected error stopped this solve. Any edit tries again.")
            )
        else:
            self._run = None

    def _next_frame(self, run: SolverRun, now: float) -> Sliced[None] | None:
        """Move the playhead, and return the work that the next frame needs, if one is due."""
        playhead = self._playhead
        if self._frame is None and run.moved_nothing:
            playhead.follow_solver()
        elif self._frame is None and run.settles and playhead.following and not run.hurried:
            playhead.seek(0, True)
        if run.done and not (run.settles or playhead.following):
            run.is_scrubbed = True
        is_stopped = (run.done or run.suspended) and not self._is_timed
        is_due = now >= self._next_frame_time or is_stopped
        is_ahead = bool(run.pace and run.pace.covers(self._step))
        needs_pace = run.shows_steps and not playhead.following and not (is_due and is_ahead)
        if needs_pace and (work := run.plan_pace()):
            return work
        if is_due and self._frame is not None:
            playhead.tick(
                now, len(run), run.done, partial(run.position_after, speed=playhead.speed)
            )
        if is_due and self._outdated(run):
            return self._compose(run)
        return None

    def _mode_for(self, scene: Scene, watching: Watching) -> SolveMode | None:
        """Return the mode in which a scene is solved, or None if it settles."""
        if watching == Watching.STEPS or self._given_for(scene):
            return SolveMode.BRIEF if self._playhead.speed is None else SolveMode.PATIENT
        is_slow = compiler_progress().is_compiling and len(scene.points) > _MAX_INTERPRETED_POINTS
        if watching == Watching.SETTLE and is_slow:
            return SolveMode.BRISK
        if watching == Watching.INSTANT or is_too_large_to_watch(scene):
            return SolveMode.INSTANT
        return None if can_settle(scene) else SolveMode.BRISK

    def _given_for(self, scene: Scene) -> GivenSteps | None:
        return self._given if self._given and self._given.problem_key == scene.problem_key else None

    def _go_to(self, step: int) -> None:
        run = self._run
        if run is None or run.settles or self._watching == Watching.INSTANT:
            self.seek(step)
        else:
            self._playhead.glide(self._position, min(step, len(run) + (not run.done)))

    @property
    def _is_among_steps(self) -> bool:
        return self._run is not None and self._run.shows_steps and not self._finished

    @property
    def _is_timed(self) -> bool:
        return self._playhead.playing or self._playhead.goal is not None

    @property
    def _moving(self) -> bool:
        """Whether the picture is advancing: steps are playing, or it follows a running solver."""
        solving = self._run is not None and not self._run.done
        return self._playhead.playing or (self._playhead.following and solving)

    def _far_enough(self, run: SolverRun) -> bool:
        """Return whether playback is paused, and the solver has recorded far enough ahead."""
        paused = run.can_suspend and not self._moving and self._playhead.is_behind(len(run))
        return paused and self._seconds_ahead >= _LOOK_AHEAD_SECONDS

    def _timeline(self, run: SolverRun) -> Timeline:
        timeline = run.timeline(self._position, self._moving, self._playhead.speed)
        return replace(timeline, gliding=self._playhead.goal is not None)

    @property
    def _position(self) -> float:
        return self._playhead.position(len(self._run)) if self._run is not None else 0

    @property
    def _step(self) -> int:
        return math.ceil(self._position)

    @property
    def _finished(self) -> bool:
        return self._run is not None and self._run.done and self._position == len(self._run)

    def _start(self, scene: Scene, mode: SolveMode | None) -> None:
        if _warm_start_key(scene) != _warm_start_key(self._scene):
            self._warm_starts, self._shown = {}, None
        if self._frame is not None:
            self._previous_report = self._frame.report
        if self._run is not None:
            self._run.suspend()
        self._seconds_ahead = 0.0
        if mode is None:
            earlier = model_to_settle_from(self._shown, scene)
            self._run = SettlingRun(scene, self._warm_starts, earlier)
        else:
            given = self._given_for(scene)
            self._run = SolverRun(scene, mode, {} if given else self._warm_starts, given)
        self._scene = scene
        self._pending_solve = self._composing = self._frame = None
        self._remark, self._next_frame_time = "", self._clock() + _FIRST_FRAME_SECONDS
        if not self._run.shows_steps:
            self._playhead.follow_solver()
        else:
            self._playhead.seek(0, True)

    def _outdated(self, run: SolverRun) -> bool:
        frame = self._frame
        return (
            frame is None
            or frame.ticket != self.ticket
            or frame.error is not run.error
            or frame.timeline != self._timeline(run)
        )

    def _log_progress(self, run: SolverRun) -> bool:
        """Start to update the progress log, and return False if there is nothing to do.

        This is called only while no other work is waiting.
        """
        if not (self._wants_progress and run.shows_steps) or run.progress is None:
            return False
        if run.progress.reached >= len(run):
            return False
        self._composing = self._progress(run)
        return True

    def _progress(self, run: SolverRun) -> Sliced[None]:
        log, until = run.progress, self._clock() + 0.005
        assert log is not None
        while (yield from log.advance()) and self._clock() < until:
            pass
        if log.reached == len(run) and self._frame is not None:
            self._frame = replace(self._frame, progress=log.snapshot())
            self._publish(self._frame)

    def _compose(self, run: SolverRun) -> Sliced[None]:
        """Build and publish the frame for the present position."""
        started_at = self._clock()
        ticket, timeline, last = self.ticket, self._timeline(run), self._frame
        if last is not None and last.timeline.step != timeline.step:
            self._remark = ""
        frame = yield from self._composer.compose(run, self._scene, timeline, self._viewport, last)
        if (report := frame.report) is not None:
            solutions = () if run.given else (run.result or report.fitted).solutions
            self._warm_starts.update({each.problem.class_pair: each for each in solutions})
            if run.moved_nothing:
                self._remark = why_nothing_moved(self._previous_report, report)
        self._frame = self._shown = replace(frame, ticket=ticket, remark=self._remark)
        self._publish(self._frame)
        # While the solver is still at work, it gets at least half of the time.
        now = self._clock()
        least_pause = _FOLLOWING_SECONDS if self._playhead.following else 0.0
        pause = 0.0 if run.done else max(now - started_at, least_pause)
        self._next_frame_time = max(started_at + _FRAME_SECONDS, now + pause)


def _warm_start_key(scene: Scene) -> tuple[object, ...]:
    """Return what must stay the same for a solve to start from the previous multipliers."""
    return (
        scene.dataset_id,
        scene.active_pair,
        scene.task,
        scene.options.model,
        scene.options.kernel.name,
        scene.options.solver,
    )
