"""Build each frame that the player shows, reusing whatever the last one has that still holds."""

from dataclasses import replace

from svmstudio.base import Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame, Timeline
from svmstudio.scene.engine.frame_at import before_step, frame_at, wants_clusters
from svmstudio.scene.engine.run import SolverRun
from svmstudio.scene.engine.settling import SettlingRun
from svmstudio.scene.engine.threshold import at_threshold
from svmstudio.scene.engine.trail import Trail
from svmstudio.scene.solved.along_f import Placement
from svmstudio.scene.solved.field import Viewport, field_of
from svmstudio.scene.solved.report import Report


class Composer:
    """The maker of complete frames, which remembers what one frame hands on to the next."""

    def __init__(self) -> None:
        self._field_viewport: Viewport | None = None
        self._placement: Placement | None = None
        """The last placement along f, which the next one keeps the right way up."""
        self._trail: Trail | None = None

    def compose(
        self,
        run: SolverRun,
        scene: Scene,
        timeline: Timeline,
        viewport: Viewport | None,
        last: Frame | None,
    ) -> Sliced[Frame]:
        """Return a run's frame. `last` is the frame before it, if that was of the same run."""
        frame = last
        if (
            frame is None
            or _place(frame.timeline) != _place(timeline)
            or (frame.error, _display_key(frame.scene)) != (run.error, _display_key(scene))
        ):
            frame = yield from frame_at(run, scene, timeline)
        progress = run.progress.snapshot() if run.progress and run.shows_steps else None
        frame = replace(frame, scene=scene, timeline=timeline, progress=progress)
        if last is None:
            self._trail = Trail(run) if isinstance(run, SettlingRun) else None
        if viewport is not None and frame.report is not None:
            frame = yield from self._with_field(frame, frame.report, viewport)
            frame = yield from self._with_past(frame, run, viewport)
        return at_threshold(frame, scene.active_threshold)

    def _with_field(self, frame: Frame, report: Report, viewport: Viewport) -> Sliced[Frame]:
        if frame.field and self._field_viewport == viewport:
            return frame
        field = yield from field_of(
            frame.scene, report.fitted, report.solution, viewport, frame.clusters, self._placement
        )
        self._field_viewport, self._placement = viewport, field.placement or self._placement
        return replace(frame, field=field)

    def _with_past(self, frame: Frame, run: SolverRun, viewport: Viewport) -> Sliced[Frame]:
        """Add the trail of a settling model, or the picture before a paused step."""
        timeline, before = frame.timeline, frame.before
        if self._trail is not None and run.settles:
            return replace(frame, trail=(yield from self._trail.up_to(frame, viewport)))
        if timeline.playing or timeline.finished or not (frame.step and frame.step.slice):
            before = None
        elif before is None or before.field.viewport != viewport:
            before = yield from before_step(run, frame.scene, timeline.step, viewport)
        return replace(frame, before=before)


def _place(timeline: Timeline) -> tuple[object, ...]:
    return timeline.step, timeline.fraction, timeline.finished, timeline.watching


def _display_key(scene: Scene) -> tuple[object, ...]:
    """Return the settings that change a frame without needing a new solve."""
    return scene.component, wants_clusters(scene), scene.tests, scene.plane_key
