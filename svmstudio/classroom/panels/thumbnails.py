"""Draw a small picture of a step, from its own solved scene."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import QListWidget

from svmstudio.base import Sliced
from svmstudio.classroom.panels.step_picture import draw_fitted, image_of
from svmstudio.course.format.lessons import Step
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.paint import paint_shapes
from svmstudio.workbench.drawing.picture import Extras, picture
from svmstudio.workbench.drawing.shapes import Card, Text
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.layouts import set_accessible_text

# Typing in a lesson makes new steps with the same scenes, which need not be solved again.
_FRAMES: WeakKeyDictionary[Scene, Frame] = WeakKeyDictionary()
_STRIP_SIZE = 74, 54


def small_frame(scene: Scene) -> Sliced[Frame]:
    if scene not in _FRAMES:
        shown = replace(scene, tests=None, show=replace(scene.show, answer=True, fold=None))
        view = shown.view.filling(1, 1, shown.units) if shown.units else shown.view
        _FRAMES[scene] = yield from final_frame(
            shown, Viewport(view.zoomed(0.5, view.centre), 300, 300)
        )
    return _FRAMES[scene]


def paint_thumbnail(
    painter: QPainter, step: Step, frame: Frame | None, area: QRectF, theme: Theme
) -> None:
    if step.picture:
        draw_fitted(painter, image_of(step.picture.content), area)
    elif not step.has_plot:
        for line, length in enumerate((0.5, 0.8, 0.7, 0.75)):
            top = area.top() + (0.18 + 0.18 * line) * area.height()
            bar = QRectF(
                area.left() + 0.1 * area.width(), top, length * area.width(), 0.08 * area.height()
            )
            painter.fillRect(bar, QColor(theme.line if line else theme.muted))
    elif frame:
        small_theme = replace(theme, scale=area.height() / 230)
        is_secret = "answer" in step.locks and step.exercise and step.exercise.is_withheld
        scene = edits.set_shown(frame.scene, "answer", False) if is_secret else frame.scene
        plot = picture(scene, frame, small_theme, extras=Extras(formulas=False))
        plot.shapes = [shape for shape in plot.shapes if not isinstance(shape, Text | Card)]
        paint_shapes(painter, plot, PlotLayout.of_thumbnail(plot, area), small_theme)


def _frames_of(
    scenes: tuple[Scene, ...],
) -> Generator[dict[Scene, Frame] | None, None, dict[Scene, Frame]]:
    frames = {scene: _FRAMES[scene] for scene in scenes if scene in _FRAMES}
    for scene in scenes:
        if scene not in frames:
            frames = frames | {scene: (yield from small_frame(scene))}
            yield frames
    return frames


class StepList(QListWidget):
    """A list of steps, each with its number, its title and a small picture."""

    def __init__(
        self, session: Session, name: str, tip: str, steps: Callable[[], Sequence[Step]]
    ) -> None:
        super().__init__()
        self._session, self._steps = session, steps
        self._job = session.jobs.own_copy(Job("thumbnails", _frames_of), self)
        self._drawn: list[object] = []
        set_accessible_text(self, name, tip)
        bind(session, self, self.refresh, results=True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        steps, theme = self._steps(), self._session.theme
        scenes = tuple(step.scene for step in steps if step.has_plot)
        frames = self._session.jobs.ask(self._job, scenes).latest if self.isVisible() else None
        size = QSize(*map(theme.px, _STRIP_SIZE))
        with QSignalBlocker(self):
            if len(steps) != self.count():
                self.clear()
                self.addItems([""] * len(steps))
                self._drawn = [None] * len(steps)
            self.setIconSize(size)
            for index, step in enumerate(steps):
                item, frame = self.item(index), (frames or {}).get(step.scene)
                item.setText(f"{index + 1}. {' '.join(step.title[:80].split()) or 'Untitled step'}")
                if self._drawn[index] != (key := (step.scene, step.picture, id(frame), theme)):
                    self._drawn[index] = key
                    item.setIcon(self._icon(step, frame, size))

    def _icon(self, step: Step, frame: Frame | None, size: QSize) -> QIcon:
        theme, ratio = self._session.theme, self.devicePixelRatioF()
        pixmap, area = QPixmap(size * ratio), QRectF(0, 0, size.width(), size.height())
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(QColor(theme.paper))
        with QPainter(pixmap) as painter:
            paint_thumbnail(painter, step, frame, area, theme)
            painter.setPen(QColor(theme.line))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5))
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)
        return icon
