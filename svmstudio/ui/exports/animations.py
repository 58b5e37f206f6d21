"""Films a scene as a GIF. The worker solves and encodes, and this thread paints."""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PIL.Image import Image

from svmstudio.analysis.field import Viewport
from svmstudio.engine.animation import Film, Shot
from svmstudio.engine.jobs import Job, Outcome
from svmstudio.formats.writers.atomic import write_atomically
from svmstudio.formats.writers.gif import gif, indexed
from svmstudio.render.export import Sheet, pixels_of, raster
from svmstudio.render.picture import picture
from svmstudio.render.shapes import Card
from svmstudio.scene.scene import Scene
from svmstudio.session.job_manager import STOPPED
from svmstudio.session.session import Session
from svmstudio.slices import awaited, in_thread
from svmstudio.ui.exports.pictures import sheet_viewport


@dataclass(frozen=True)
class _Order:
    shot: Shot
    painted: Future[Image]

    @property
    def progress(self) -> float:
        return self.shot.progress


def save_animation(
    session: Session, film: Callable[[Scene, Viewport], Film], sheet: Sheet, path: Path
) -> None:
    scene, theme = session.scene, session.theme
    scene = replace(scene, show=replace(scene.show, answer=True, fold=None))
    viewport = sheet_viewport(session, scene, sheet, "One line")
    colours = (theme.accent, theme.ink, *theme.classes[: len(scene.classes)])

    def work() -> Generator[_Order | None, None, None]:
        pictures, times = [], []
        for shot in film(scene, viewport):
            order = _Order(shot, Future()) if shot else None
            yield order
            if order:
                pictures.append(indexed((yield from awaited(order.painted)), colours))
                times.append(order.shot.milliseconds)
        content = yield from in_thread(partial(gif, pictures, times))
        write_atomically(path, content)

    def arrived(outcome: Outcome) -> None:
        if outcome.error == STOPPED:
            session.show_status(f"Stopped, so {path.name} was not written.")
        elif outcome.done:
            session.show_status(outcome.error or f"Saved {path.name}.", bool(outcome.error))
        elif outcome.value.painted.set_running_or_notify_cancel():
            shot: Shot = outcome.value.shot
            plot = picture(shot.frame.scene, shot.frame, theme, name_classes=True)
            plot.shapes.append(Card((shot.title,), "top left", titled=True))
            plot.caption = " · ".join(
                f"{name}: {value}" for value, name in shot.frame.headlines()[:3]
            )
            outcome.value.painted.set_result(pixels_of(raster(plot, sheet, theme, quick=True)))

    job = Job(f"film {path}", object(), work, long=True, title="Filming", writes=path.name)
    session.jobs.run(job, arrived)
