"""Asks which picture to export, in what form and how large."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QSpinBox, QWidget

from svmstudio.analysis.field import Viewport
from svmstudio.engine.animation import Film, has_penalty, solver_animation, sweep_film
from svmstudio.render.export import Sheet
from svmstudio.scene.scene import Scene
from svmstudio.ui.exports.animations import save_animation
from svmstudio.ui.exports.pictures import copy_figure, natural_size, save_figure, sheet_for
from svmstudio.ui.views.chart_view import ChartView
from svmstudio.ui.widgets.controls import button
from svmstudio.ui.widgets.file_dialogs import ask_to_save
from svmstudio.ui.widgets.layouts import STRETCH, describe, row
from svmstudio.ui.widgets.plot_view import PlotView

_STILLS = {"PNG picture": "png", "SVG drawing": "svg", "PDF page": "pdf"}
_FILMS: dict[str, tuple[Callable[[Scene, Viewport], Film], Callable[[Scene], bool]]] = {
    "GIF of the solver's run": (solver_animation, lambda scene: scene.has_steps),
    "GIF of a sweep of C": (sweep_film, has_penalty),
}
_SMALLEST, _LARGEST, _LARGEST_FILM = 200, 8000, 2000


class ExportDialog(QDialog):
    def __init__(self, window: QWidget, canvas: PlotView) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a picture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        charts = [view for view in window.findChildren(ChartView) if view.isVisible()]
        self._views: list[PlotView] = [canvas, *charts]
        self._what, self._form = QComboBox(), QComboBox()
        self._what.addItems([view.accessibleName() for view in self._views])
        self._sides = QSpinBox(suffix=" px"), QSpinBox(suffix=" px")
        for side in self._sides:
            side.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._copy = button("Copy", "Put the picture on the clipboard.", self._to_clipboard)
        save = button("Save…", "Choose a file for it.", self._to_file)
        form = QFormLayout(self)
        for name, control, tip in (
            ("Picture", self._what, "The canvas, or any chart that is open."),
            ("Format", self._form, "SVG and PDF stay sharp at any size."),
            ("Width", self._sides[0], "Type and marks grow with the picture."),
            ("Height", self._sides[1], "Another shape than the screen's shows more of the plane."),
        ):
            describe(control, name, tip)
            form.addRow(name, control)
        form.addRow(row(button("Cancel", "Close this.", self.reject), STRETCH, self._copy, save))
        save.setDefault(True)
        self._what.currentIndexChanged.connect(self._offer_forms)
        self._form.currentIndexChanged.connect(self._offer_size)
        self._offer_forms()

    @property
    def _view(self) -> PlotView:
        return self._views[self._what.currentIndex()]

    @property
    def _sheet(self) -> Sheet:
        return sheet_for(self._view, (self._sides[0].value(), self._sides[1].value()))

    def _offer_forms(self) -> None:
        scene, is_canvas = self._view.session.scene, self._what.currentIndex() == 0
        films = [name for name, (_, applies) in _FILMS.items() if is_canvas and applies(scene)]
        self._form.clear()
        self._form.addItems([*_STILLS, *films])

    def _offer_size(self) -> None:
        film = self._form.currentText() in _FILMS
        self._copy.setEnabled(not film)
        for side, size in zip(self._sides, natural_size(self._view), strict=True):
            side.setRange(_SMALLEST, _LARGEST_FILM if film else _LARGEST)
            side.setValue(size if film else 2 * size)

    def _to_clipboard(self) -> None:
        copy_figure(self._view, self._sheet)
        self.accept()

    def _to_file(self) -> None:
        view, sheet, form = self._view, self._sheet, self._form.currentText()

        def save(path: Path) -> None:
            if form in _FILMS:
                save_animation(view.session, _FILMS[form][0], sheet, path)
            else:
                save_figure(view, sheet, path)

        ask = partial(ask_to_save, view.session, cast(QWidget, self.parentWidget()))
        self.accept()
        ask(f"Save the {form}", _STILLS.get(form, "gif"), save)
