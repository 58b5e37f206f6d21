"""This dialog asks which picture to export, in what format and at what size."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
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

_IMAGE_FORMATS = {"PNG picture": "png", "SVG drawing": "svg", "PDF page": "pdf"}
_ANIMATIONS: dict[str, tuple[Callable[[Scene, Viewport], Animation], Callable[[Scene], bool]]] = {
    "GIF of the model settling": (
        settling_animation,
        lambda scene: can_settle(scene) and not is_too_large_to_watch(scene),
    ),
    "GIF of the solver's run": (solver_animation, lambda scene: scene.has_steps),
    "GIF of a sweep of C": (sweep_animation, has_penalty),
}
_MIN_PIXELS, _MAX_PIXELS, _MAX_ANIMATION_PIXELS = 200, 8000, 2000


class ExportDialog(QDialog):
    """A dialog that saves or copies the canvas or a chart as a picture or an animation."""

    def __init__(self, window: QWidget, canvas: PlotView) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        charts = [view for view in window.findChildren(ChartView) if view.isVisible()]
        self._views: list[PlotView] = [canvas, *charts]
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
    def _sheet(self) -> ExportSize:
        return sheet_for(self._view, (self._width_box.value(), self._height_box.value()))

    def _update_formats(self) -> None:
        scene, is_canvas = self._view.session.scene, self._view_box.currentIndex() == 0
        animations = [
            name for name, (_, applies) in _ANIMATIONS.items() if is_canvas and applies(scene)
        ]
        self._format_box.clear()
        self._format_box.addItems([*_IMAGE_FORMATS, *animations])

    def _update_size(self) -> None:
        is_animation = self._format_box.currentText() in _ANIMATIONS
        self._copy_button.setEnabled(not is_animation)
        boxes = self._width_box, self._height_box
        for box, size in zip(boxes, natural_size(self._view), strict=True):
            box.setRange(_MIN_PIXELS, _MAX_ANIMATION_PIXELS if is_animation else _MAX_PIXELS)
            box.setValue(size if is_animation else 2 * size)

    def _to_clipboard(self) -> None:
        copy_figure(self._view, self._sheet)
        self.accept()

    def _to_file(self) -> None:
        view, sheet, format_name = self._view, self._sheet, self._format_box.currentText()

        def save(path: Path) -> None:
            if format_name in _ANIMATIONS:
                animate, _ = _ANIMATIONS[format_name]
                save_animation(view.session, animate, sheet, path)
            else:
                save_figure(view, sheet, path)

        ask = partial(ask_to_save, view.session, cast(QWidget, self.parentWidget()))
        self.accept()
        ask(f"Save the {format_name}", _IMAGE_FORMATS.get(format_name, "gif"), save)
