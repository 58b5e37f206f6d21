"""The gallery of samples, with their size and noise."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from svmstudio.base.parameters import Parameter
from svmstudio.data.columns.source import source_of
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.samples.samples import NOISE, SAMPLES, SIZE, generate_points, with_sample
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.marks import class_markers
from svmstudio.workbench.drawing.paint import paint_shapes
from svmstudio.workbench.drawing.pixel_pictures import picture_shapes
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.shapes import Markers
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import checked_when, shown_when
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import column, fill, set_accessible_text
from svmstudio.workbench.widgets.number_control import NumberControl

_THUMBNAIL_SIZE = QSize(84, 54)
_COLUMNS = 3


def offered_samples(task: Task) -> dict[str, str]:
    """Return the title of each sample that suits the task, by its name."""
    titles = {name: sample.title for name, sample in SAMPLES.items() if task in sample.tasks}
    return titles | {name: data.title for name, data in BUNDLED.items() if task != Task.REGRESS}


def _sample_name(scene: Scene) -> str:
    """Return the name of the sample that the points came from, if they came from one."""
    if scene.sample_spec:
        return scene.sample_spec.name
    source = source_of(scene)
    return source.bundled_name if source else ""


@lru_cache(64)
def _thumbnail(name: str, theme: Theme) -> QIcon:
    if name in BUNDLED:
        scene = BUNDLED[name].scene(Scene())
        points, labels, square = scene.coords, scene.labels, False
    else:
        sample = SAMPLES[name]
        points, labels = generate_points(sample.sample_spec)
        square = Task.REGRESS not in sample.tasks
    markers = Markers(
        points,
        class_markers(theme, 15 if len(points) < 10 else 7 if len(points) < 200 else 5),
        labels,
    )
    plot = Plot(Rect.around(points, 0.04), [markers], units=(1, 1) if square else None)
    if name in BUNDLED and scene.image_side:
        plot = Plot(Rect(0, 3, 0, 2), units=(1, 1))
        for label in range(6):
            line, place = divmod(label, 3)
            cell = Rect(place, place + 1, 1 - line, 2 - line)
            point = scene.points[labels == label][0]
            plot.shapes += picture_shapes(scene, point, label, cell, theme)
    pixmap = QPixmap(_THUMBNAIL_SIZE * 2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        area = QRectF(pixmap.rect()).adjusted(6, 5, -6, -5)
        paint_shapes(painter, plot, PlotLayout.of_thumbnail(plot, area), theme)
    return QIcon(pixmap)


class Gallery(QFrame):
    """A popup that offers the samples as thumbnails.

    It closes when a sample is chosen, and stays open while its sliders move.
    """

    def __init__(self, session: Session, opener: QWidget) -> None:
        super().__init__(opener, Qt.WindowType.Popup)
        self._session, self._opener = session, opener
        self.setObjectName("popup")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        tiles = QWidget()
        self._grid = QGridLayout(tiles)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._tiles = {name: self._tile(name, tiles) for name in (*SAMPLES, *BUNDLED)}
        redraw = button(
            "Draw again",
            "Draw new random points of the same kind.",
            partial(editing.redraw_sample, session),
        )
        controls = column(self._parameter_control(SIZE), self._parameter_control(NOISE), redraw)
        shown_when(
            session,
            controls,
            lambda: session.scene.sample_spec and not SAMPLES[session.scene.sample_spec.name].fixed,
        )
        fill(QVBoxLayout(self), tiles, controls, spacing=8, margins=(8, 8, 8, 8))

    def open(self) -> None:
        theme, offered = self._session.theme, list(offered_samples(self._session.scene.task))
        for name, tile in self._tiles.items():
            self._grid.removeWidget(tile)
            tile.setVisible(name in offered)
            if name in offered:
                tile.setIcon(_thumbnail(name, replace(theme, scale=1)))
                tile.setIconSize(_THUMBNAIL_SIZE * theme.scale)
                self._grid.addWidget(tile, *divmod(offered.index(name), _COLUMNS))
        self._grid.activate()
        self.adjustSize()
        corner = self._opener.mapToGlobal(QPoint(0, self._opener.height() + 2))
        screen = self.screen().availableGeometry()
        self.move(corner.x(), max(screen.top(), min(corner.y(), screen.bottom() - self.height())))
        self.show()

    def _tile(self, name: str, parent: QWidget) -> QToolButton:
        session, tile = self._session, QToolButton(parent)
        title = SAMPLES[name].title if name in SAMPLES else BUNDLED[name].title
        credit = BUNDLED[name].credit if name in BUNDLED else ""
        tile.setText(title)
        tile.setProperty("role", "tile")
        tile.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        tile.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        set_accessible_text(
            tile, title, f"Replace the points with this sample. Undo brings yours back. {credit}"
        )
        tile.clicked.connect(self.hide)
        tile.clicked.connect(lambda: editing.load_sample(session, name))
        return checked_when(session, tile, lambda: _sample_name(session.scene) == name)

    def _parameter_control(self, parameter: Parameter) -> NumberControl:
        def edit(scene: Scene, value: Any) -> Scene:
            if scene.sample_spec:
                return with_sample(scene, replace(scene.sample_spec, **{parameter.name: value}))
            return scene

        session = self._session
        return NumberControl(
            session,
            lambda: parameter,
            lambda: getattr(session.scene.sample_spec, parameter.name, 10),
            edit,
        )
