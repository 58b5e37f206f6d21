"""Solves the newest scene on the live worker, plays its steps and publishes frames."""

import time
from collections.abc import Callable
from dataclasses import replace

from svmstudio.base import InputError, Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame, Timeline
from svmstudio.scene.engine.frame_at import before_step, frame_at, wants_clusters, why_nothing_moved
from svmstudio.scene.engine.playhead import Playhead
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.engine.threshold import at_threshold
from svmstudio.scene.solved.along_f import Placement
from svmstudio.scene.solved.field import Viewport, field_of
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.data import ClassPair
from svmstudio.svm.machines.solution import Solution

# A solve that ends within this time is never shown unfinished.
_FIRST_FRAME_SECONDS = 0.08
_FRAME_SECONDS = 1 / 60
# A picture that follows a running solver leaves it this long between frames.
_FOLLOWING_SECONDS = 0.05
# While playback is paused, the solver records ahead for this long, which finishes a small solve.
_LOOK_AHEAD_SECONDS = 0.25
# A longer slice counts only as this long, because it was probably waiting for the compiler.
_MAX_SLICE_SECONDS = 0.03


class Player:
    """The live worker's actor, which owns the current solve and its playback."""

    def __init__(
        self, publish: Callable[[Frame], None], clock: Callable[[], float] = time.perf_counter
    ) -> None:
        self._publish, self._clock = publish, clock
        self.ticket = 0
        self._scene = Scene()
        self._viewport: Viewport | None = None
        self._field_viewport: Viewport | None = None
        self._wants_progress = False
        self._playhead = Playhead()
        self._run: SolverRun | None = None
        self._pending_solve: tuple[Scene, SolveMode] | None = None
        self._warm_starts: dict[ClassPair, Solution] = {}
        self._previous_report: Report | None = None
        self._placement: Placement | None = None
        """The last placement along f, which the next one keeps the right way up."""
        self._remark = ""
        self._frame: Frame | None = None
        """The last frame that was published, if it belongs to this run."""
        self._composing: Sliced[None] | None = None
        self._next_frame_time = 0.0
        self._seconds_ahead = 0.0
        """The time for which the solver has worked since playback was paused."""

    # Commands

    def solve(self, scene: Scene, watch: bool, dragging: bool) -> None:
        mode = self._watch_mode if watch else SolveMode.INSTANT
        if dragging:
            mode = SolveMode.DRAG
        run = self._run
        if dragging and run is not None and run.mode == SolveMode.DRAG and self._frame is None:
            # Let the current solve publish a frame first, or a long drag would never get one.
            self._pending_solve = (scene, mode)
        else:
            self._start(scene, mode)

    def set_view(self, scene: Scene, viewport: Viewport, wants_progress: bool) -> None:
        """Apply a change to the scene or the viewport that needs no new solve."""
        self._viewport, self._wants_progress = viewport, wants_progress
        if self._run is not None and scene.problem_key == self._run.scene.problem_key:
            self._scene = scene

    def set_speed(self, speed: float | None) -> None:
        self._playhead.speed = speed

    def toggle(self) -> None:
        if self._finished:
            self.restart()
        else:
            self._playhead.seek(self._step, not self._moving)

    def seek(self, step: int) -> None:
        run = self._run
        # One step past the record makes a suspended solver go on.
        self._playhead.seek(min(step, len(run) + run.suspended) if run is not None else 0, False)

    def step_by(self, count: int) -> None:
        self.seek(self._step + count)

    def wait_for_move(self) -> None:
        if self._finished:
            self.restart(paused=True)
        else:
            self.step_by(0)

    def restart(self, paused: bool = False) -> None:
        """Solve again from α = 0. Playback stays paused if the user was stepping."""
        playhead = self._playhead
        paused = paused or not (playhead.playing or playhead.following or self._finished)
        self._warm_starts = {}
        self._start(
            self._pending_solve[0] if self._pending_solve else self._scene, self._watch_mode
        )
        playhead.seek(0, not paused)

    def replay(self) -> None:
        self.restart()
        self._playhead.seek(0, True)

    def replay_to(self, step: int) -> None:
        """Solve again from α = 0, and pause at the step as soon as the solver reaches it."""
        self.restart()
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
        if run is None or run.trace is None:
            return
        self._composing, self._frame, self._seconds_ahead = None, None, 0.0
        if run.branch(step, rows):
            self.seek(step + 1)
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
            self._start(*self._pending_solve)
        run, now = self._run, self._clock()
        if run is None:
            return None
        if self._composing is None and run.has_something_to_show:
            if self._frame is not None:
                self._playhead.tick(now, len(run), run.done)
            elif run.needed_no_step and not run.cold:
                self._playhead.follow_solver()
            stopped = run.done or run.suspended
            due = now >= self._next_frame_time or (stopped and not self._playhead.playing)
            if due and self._outdated(run):
                self._composing = self._compose(run)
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
            return _FRAME_SECONDS / 2 if self._playhead.playing else None
        return 0

    def recover(self) -> None:
        self._composing = self._frame = None
        if self._run is not None and self._run.error is None:
            self._run.fail(
                InputError("An unexpected error stopped this solve. Any edit tries again.")
            )
        else:
            self._run = None

    @property
    def _watch_mode(self) -> SolveMode:
        return SolveMode.BRIEF if self._playhead.speed is None else SolveMode.PATIENT

    @property
    def _moving(self) -> bool:
        """Whether the picture is advancing: steps are playing, or it follows a running solver."""
        solving = self._run is not None and not self._run.done
        return self._playhead.playing or (self._playhead.following and solving)

    def _far_enough(self, run: SolverRun) -> bool:
        """Return whether playback is paused, and the solver has recorded far enough ahead."""
        paused = run.trace is not None and not self._moving and self._playhead.is_behind(len(run))
        return paused and self._seconds_ahead >= _LOOK_AHEAD_SECONDS

    def _timeline(self, run: SolverRun) -> Timeline:
        return run.timeline(self._step, self._moving)

    @property
    def _step(self) -> int:
        return self._playhead.step(len(self._run)) if self._run is not None else 0

    @property
    def _finished(self) -> bool:
        return self._run is not None and self._run.done and self._step == len(self._run)

    def _start(self, scene: Scene, mode: SolveMode) -> None:
        if _warm_start_key(scene) != _warm_start_key(self._scene):
            self._warm_starts = {}
        if self._frame is not None:
            self._previous_report = self._frame.report
        if self._run is not None:
            self._run.suspend()
        self._seconds_ahead = 0.0
        self._scene, self._run = scene, SolverRun(scene, mode, self._warm_starts)
        self._pending_solve = self._composing = self._frame = None
        self._remark, self._next_frame_time = "", self._clock() + _FIRST_FRAME_SECONDS
        if mode in (SolveMode.DRAG, SolveMode.INSTANT):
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
        if not self._wants_progress or run.progress is None or run.mode == SolveMode.DRAG:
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
        """Build and publish the frame for the current step, reusing whatever is unchanged."""
        started_at = self._clock()
        ticket, scene, viewport = self.ticket, self._scene, self._viewport
        timeline, frame = self._timeline(run), self._frame
        if frame is not None and frame.timeline.step != timeline.step:
            self._remark = ""
        if (
            frame is None
            or (frame.timeline.step, frame.timeline.finished) != (timeline.step, timeline.finished)
            or (frame.error, _display_key(frame.scene)) != (run.error, _display_key(scene))
        ):
            frame = yield from frame_at(run, scene, timeline.step)
        report, field = frame.report, frame.field
        if (
            report is not None
            and viewport is not None
            and (not field or self._field_viewport != viewport)
        ):
            field = yield from field_of(
                scene, report.fitted, report.solution, viewport, frame.clusters, self._placement
            )
            self._field_viewport, self._placement = viewport, field.placement or self._placement
        before, is_paused = frame.before, not (timeline.playing or timeline.finished)
        if not (is_paused and viewport and frame.step and frame.step.slice):
            before = None
        elif before is None or before.field.viewport != viewport:
            before = yield from before_step(run, scene, timeline.step, viewport)
        if report is not None:
            self._warm_starts.update(
                {solution.problem.class_pair: solution for solution in report.fitted.solutions}
            )
            if (
                run.needed_no_step
                and not run.cold
                and run.mode in (SolveMode.BRIEF, SolveMode.PATIENT)
            ):
                self._remark = why_nothing_moved(self._previous_report, report)
        progress = run.progress.snapshot() if run.progress is not None else None
        frame = replace(
            frame, scene=scene, ticket=ticket, timeline=timeline, field=field,
            before=before, progress=progress, remark=self._remark,
        )  # fmt: skip
        self._frame = at_threshold(frame, scene.active_threshold)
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


def _display_key(scene: Scene) -> tuple[object, ...]:
    """Return the settings that change a frame without needing a new solve."""
    return scene.component, wants_clusters(scene), scene.tests, scene.plane_key
