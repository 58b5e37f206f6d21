"""This dialog asks which picture to export, in what format and at what size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QSpinBox, QWidget

from svmstudio.app.exports.animations import save_animation
from svmstudio.app.exports.pictures import copy_figure, natural_size, save_figure, sheet_for
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.animation import (
    Animation,
    has_penalty,
    settling_animation,
    solver_animation,
    sweep_animation,
)
from svmstudio.scene.engine.settling import can_settle, is_too_large_to_watch
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.drawing.export import ExportSize
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.file_dialogs import ask_to_save
from svmstudio.workbench.widgets.layouts import STRETCH, row, set_accessible_text
from svmstudio.workbench.widgets.plot_view import PlotView


@dataclass(frozen=True)
class _Format:
    title: str
    suffix: str
    animate: Callable[[Scene, Viewport], Animation] | None = None
    applies: Callable[[Scene], bool] = lambda _: True


def _can_watch_settling(scene: Scene) -> bool:
    return can_settle(scene) and not is_too_large_to_watch(scene)


_PICTURES = _Format("PNG picture", "png"), _Format("SVG drawing", "svg"), _Format("PDF page", "pdf")
_ANIMATIONS = (
    _Format("GIF of the model settling", "gif", settling_animation, _can_watch_settling),
    _Format("GIF of the solver's run", "gif", solver_animation, lambda scene: scene.has_steps),
    _Format("GIF of a sweep of C", "gif", sweep_animation, has_penalty),
)
_MIN_PIXELS, _MAX_PIXELS, _MAX_ANIMATION_PIXELS = 200, 8000, 2000


class ExportDialog(QDialog):
    """A dialog that saves or copies the canvas or a chart as a picture or an animation."""

    def __init__(self, window: QWidget, canvas: PlotView) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        charts = [view for view in window.findChildren(ChartView) if view.isVisible()]
        self._views: list[PlotView] = [canvas, *charts]
        self._formats = list(_PICTURES)
        self._view_box, self._format_box = QComboBox(), QComboBox()
        self._view_box.addItems([view.accessibleName() for view in self._views])
        self._width_box, self._height_box = QSpinBox(suffix=" px"), QSpinBox(suffix=" px")
        for box in (self._width_box, self._height_box):
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._copy_button = button("Copy", "Copy the picture to the clipboard.", self._to_clipboard)
        save = button("Save…", "Save the picture to a file.", self._to_file)
        form = QFormLayout(self)
        for name, control, tip in (
            ("Picture", self._view_box, "Choose the main plot or any chart that is open."),
            ("Format", self._format_box, "SVG and PDF stay sharp at any size."),
            ("Width", self._width_box, "Text and markers grow with the picture."),
            (
                "Height",
                self._height_box,
                "If the picture's shape differs from that on screen, it shows more of the plane.",
            ),
        ):
            set_accessible_text(control, name, tip)
            form.addRow(name, control)
        form.addRow(
            row(
                button("Cancel", "Close this dialog without exporting.", self.reject),
                STRETCH,
                self._copy_button,
                save,
            )
        )
        save.setDefault(True)
        self._view_box.currentIndexChanged.connect(self._update_formats)
        self._format_box.currentIndexChanged.connect(self._update_size)
        self._update_formats()

    @property
    def _view(self) -> PlotView:
        return self._views[self._view_box.currentIndex()]

    @property
    def _format(self) -> _Format:
        return self._formats[self._format_box.currentIndex()]

    @property
    def _sheet(self) -> ExportSize:
        return sheet_for(self._view, (self._width_box.value(), self._height_box.value()))

    def _update_formats(self) -> None:
        scene, is_canvas = self._view.session.scene, self._view_box.currentIndex() == 0
        animations = [each for each in _ANIMATIONS if is_canvas and each.applies(scene)]
        self._formats = [*_PICTURES, *animations]
        self._format_box.clear()
        self._format_box.addItems([each.title for each in self._formats])

    def _update_size(self) -> None:
        is_animation = self._format.animate is not None
        self._copy_button.setEnabled(not is_animation)
        boxes = self._width_box, self._height_box
        for box, size in zip(boxes, natural_size(self._view), strict=True):
            box.setRange(_MIN_PIXELS, _MAX_ANIMATION_PIXELS if is_animation else _MAX_PIXELS)
            box.setValue(size if is_animation else 2 * size)

    def _to_clipboard(self) -> None:
        copy_figure(self._view, self._sheet)
        self.accept()

    def _to_file(self) -> None:
        view, sheet, chosen = self._view, self._sheet, self._format
        if chosen.animate:
            save = partial(save_animation, view.session, chosen.animate, sheet)
        else:
            save = partial(save_figure, view, sheet)
        window = cast(QWidget, self.parentWidget())
        self.accept()
        ask_to_save(view.session, window, f"Save the {chosen.title}", chosen.suffix, save)
