"""Save an animation as a GIF. A worker solves and encodes it, and the GUI thread paints it."""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PIL.Image import Image

from svmstudio.app.exports.pictures import sheet_viewport
from svmstudio.base import in_thread
from svmstudio.base.slices import awaited
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.gif import gif, to_palette_image
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.animation import Animation, AnimationFrame
from svmstudio.scene.engine.jobs import Job, Outcome
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.canvas.layers import happening_card
from svmstudio.workbench.drawing.export import ExportSize, pixels_of, raster
from svmstudio.workbench.drawing.picture import Extras, picture
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.session.one_off_jobs import report_write
from svmstudio.workbench.session.session import Session


@dataclass(frozen=True)
class _PaintRequest:
    """A worker's request that the GUI thread paint one frame of the animation."""

    shot: AnimationFrame
    painted: Future[Image]

    @property
    def progress(self) -> float:
        return self.shot.progress


def save_animation(
    session: Session, animate: Callable[[Scene, Viewport], Animation], sheet: ExportSize, path: Path
) -> None:
    scene, theme = session.scene, session.theme
    scene = replace(scene, show=replace(scene.show, answer=True, fold=None))
    viewport = sheet_viewport(session, scene, sheet, "One line")
    colours = (theme.accent, theme.ink, *theme.classes[: len(scene.classes)])

    def work() -> Generator[_PaintRequest | None, None, None]:
        images, durations = [], []
        for shot in animate(scene, viewport):
            request = _PaintRequest(shot, Future()) if shot else None
            yield request
            if request:
                images.append(to_palette_image((yield from awaited(request.painted)), colours))
                durations.append(request.shot.milliseconds)
        content = yield from in_thread(partial(gif, images, durations))
        write_atomically(path, content)

    def on_outcome(outcome: Outcome) -> None:
        if outcome.done:
            report_write(session, path, outcome)
        elif outcome.value.painted.set_running_or_notify_cancel():
            shot: AnimationFrame = outcome.value.shot
            plot = picture(
                shot.frame.scene,
                shot.frame,
                theme,
                name_classes=True,
                extras=Extras(formulas=bool(shot.title)),
            )
            if shot.title:
                plot.shapes.append(Card((shot.title,), "top left", titled=True))
            else:
                plot.shapes += happening_card(shot.frame, viewport)
            plot.caption = " · ".join(
                f"{headline.caption}: {headline.value}" for headline in shot.frame.headlines()[:3]
            )
            outcome.value.painted.set_result(pixels_of(raster(plot, sheet, theme, quick=True)))

    job = Job(f"animation {path}", work, long=True, title="Recording", writes=path.name)
    session.jobs.run(job, on_outcome)
