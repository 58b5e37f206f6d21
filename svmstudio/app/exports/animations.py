"""Save an animation as a GIF. It is solved on a worker, and painted on the interface thread."""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL.Image import Image

from svmstudio.app.exports.painting_jobs import painted, save_in_background
from svmstudio.app.exports.pictures import sheet_viewport
from svmstudio.base import in_thread
from svmstudio.data.writers.gif import gif, to_palette_image
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.animation import Animation, AnimationFrame
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.canvas.layers import happening_card
from svmstudio.workbench.drawing.export import ExportSize, pixels_of, raster
from svmstudio.workbench.drawing.picture import Extras, picture
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.session.session import Session


def save_animation(
    session: Session, animate: Callable[[Scene, Viewport], Animation], sheet: ExportSize, path: Path
) -> None:
    scene, theme = session.scene, session.theme
    scene = replace(scene, show=replace(scene.show, answer=True, fold=None))
    viewport = sheet_viewport(session, scene, sheet, "One line")
    colours = (theme.accent, theme.ink, *theme.classes[: len(scene.classes)])

    def paint(shot: AnimationFrame) -> Image:
        frame, extras = shot.frame, Extras(formulas=bool(shot.title))
        plot = picture(frame.scene, frame, theme, for_export=True, extras=extras)
        if shot.title:
            plot.shapes.append(Card((shot.title,), "top left", titled=True))
        else:
            plot.shapes += happening_card(frame, viewport)
        plot.caption = " · ".join(
            f"{headline.caption}: {headline.value}" for headline in frame.headlines()[:3]
        )
        return pixels_of(raster(plot, sheet, theme, quick=True))

    def work() -> Generator[object, None, bytes]:
        images, durations = [], []
        for shot in animate(scene, viewport):
            if shot is None:
                yield None
                continue
            image = yield from painted(partial(paint, shot), shot.progress)
            images.append(to_palette_image(image, colours))
            durations.append(shot.milliseconds)
        return (yield from in_thread(partial(gif, images, durations)))

    save_in_background(session, "Recording", work, path)
