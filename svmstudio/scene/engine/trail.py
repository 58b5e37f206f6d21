"""Keep the boundaries that a settling model leaves behind."""

from dataclasses import replace

from svmstudio.base import Sliced
from svmstudio.scene.engine.frame import Cause
from svmstudio.scene.engine.settling import SettlingRun
from svmstudio.scene.solved.field import Curves, Viewport, boundaries_of

_MOMENTS_APART = 9


class Trail:
    """The boundaries of every few moments. Each is found once, when playback has passed it."""

    def __init__(self) -> None:
        self._boundaries: list[Curves] = []

    def up_to(self, index: int, run: SettlingRun, viewport: Viewport) -> Sliced[tuple[Curves, ...]]:
        if run.scene.wide or run.overview.cause in (Cause.FRESH, Cause.NEW_CLASS):
            return ()
        passed = run.moments[:index:_MOMENTS_APART]
        for moment in passed[len(self._boundaries) :]:
            curves = yield from boundaries_of(
                run.scene, [moment.fitted], replace(viewport, coarseness=2)
            )
            self._boundaries.append(curves)
        return tuple(self._boundaries[: len(passed)])
