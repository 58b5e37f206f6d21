"""Keep the boundaries that a settling model leaves behind."""

from dataclasses import replace

from svmstudio.base import Sliced
from svmstudio.scene.engine.frame import Cause, Frame
from svmstudio.scene.engine.settling import SettlingRun
from svmstudio.scene.solved.field import Curves, Viewport, boundaries_of

_MOMENTS_APART = 9


class Trail:
    """The boundaries of every few moments. Each is found once, when playback has passed it."""

    def __init__(self, run: SettlingRun) -> None:
        self._run, self._boundaries = run, list[Curves]()

    def up_to(self, frame: Frame, viewport: Viewport) -> Sliced[tuple[Curves, ...]]:
        scene = frame.scene
        has_past = self._run.overview.cause not in (Cause.FRESH, Cause.NEW_CLASS)
        if scene.wide or scene.active_threshold or not has_past:
            return ()
        passed = self._run.moments[: frame.timeline.step : _MOMENTS_APART]
        for moment in passed[len(self._boundaries) :]:
            curves = yield from boundaries_of(
                scene, [moment.fitted], replace(viewport, coarseness=2)
            )
            self._boundaries.append(curves)
        return tuple(self._boundaries[: len(passed)])
