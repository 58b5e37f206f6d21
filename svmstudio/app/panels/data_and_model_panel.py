"""The left panel, which holds the settings."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QVBoxLayout, QWidget

from svmstudio.app.panels.advanced_settings import more_options
from svmstudio.app.panels.case_form import case_form
from svmstudio.app.panels.class_bar import ClassBar
from svmstudio.app.panels.display_switches import display_switches
from svmstudio.app.panels.file_controls import file_controls
from svmstudio.app.panels.model_controls import model_controls
from svmstudio.app.panels.sample_gallery import Gallery
from svmstudio.base import shortened
from svmstudio.data.columns.source import origin_of
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.tab import tune_button
from svmstudio.workbench.canvas.overlays import tool_hint
from svmstudio.workbench.commands import editing, predicting
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab, Tool
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind, lazily_shown_when, shown_when
from svmstudio.workbench.widgets.controls import (
    Option,
    Segmented,
    button,
    expander,
    live_label,
    switch,
)
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    escape_mnemonics,
    fill,
    label,
    row,
    scrolling,
)
from svmstudio.workbench.widgets.terms import defined

TOOLS = [
    Option(Tool.POINT, "Point", "Add or move one point at a time. (P)", "point"),
    Option(Tool.SPRAY, "Spray", "Add a cloud of points. (S)", "spray"),
    Option(Tool.ERASE, "Erase", "Remove points. (E)", "erase"),
    Option(Tool.SELECT, "Select", "Select points, to move, delete or relabel them. (V)", "select"),
]


class DataAndModelPanel(QWidget):
    """The panel to the left of the canvas, with the data, model and display settings."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._gallery: Gallery | None = None
        self.classes = ClassBar(session)
        self._samples_button = button(
            "Samples", "Choose a sample, and its size and noise.", self.open_gallery, "opener"
        )
        self._samples_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        # The menu only gives the button its arrow, because an empty menu never opens.
        self._samples_button.setMenu(QMenu(self._samples_button))
        self._samples_button.pressed.connect(self.open_gallery)
        self._case_expander = expander(
            session,
            "Predict a new case",
            "Type the values of a new case, and read the model's answer.",
            lambda: session.scene.probe is not None,
            lambda _: self.toggle_case(),
        )
        form = partial(case_form, session)
        more_tip, tip = "Choose another method, class weights and more.", "Choose what is drawn."
        content = column(
            label("DATA", "heading"),
            self._data_section(),
            6,
            defined(session, label("MODEL", "heading"), "model"),
            model_controls(session),
            shown_when(session, tune_button(session), self._offers_tuning),
            4,
            shown_when(session, self._case_expander, self.offers_case),
            lazily_shown_when(session, form, lambda: session.scene.probe and self.offers_case()),
            expander(session, "More model options", more_tip, self._shows_more, self._set_more),
            shown_when(session, more_options(session), self._shows_more),
            expander(session, "Show on the plot", tip, self._shows_switches, self._set_switches),
            shown_when(session, display_switches(session), self._shows_switches),
            STRETCH,
            spacing=5,
            margins=(10, 2, 3, 4),
        )
        self._scroll = scrolling(content)
        fill(QVBoxLayout(self), self._scroll)
        bind(session, self, self._refresh)

    def open_gallery(self) -> None:
        if self._gallery is None:
            self._gallery = Gallery(self._session, self._samples_button)
        self._gallery.open()
        self._samples_button.setDown(False)
        self._samples_button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)

    def toggle_case(self) -> None:
        """Start or remove the new case, and scroll its form into view."""
        predicting.toggle_probe(self._session)
        call_later(60, self, self._scroll_to_case)

    def _scroll_to_case(self) -> None:
        if self._session.scene.probe:
            self._scroll.verticalScrollBar().setValue(self._case_expander.y())

    def offers_case(self) -> bool:
        scene = self._session.scene
        if self._session.state.playback.lesson or scene.task == Task.FEATURES:
            return False
        return bool(scene.axes or scene.wide or scene.probe)

    def _data_section(self) -> QWidget:
        session = self._session
        standardise = switch(
            session, "Standardise the features",
            "The axes of the plot keep their own units.",
            lambda: session.scene.scaling is not None, partial(editing.set_standardised, session),
            "standardise",
        )  # fmt: skip
        set_tool, file = partial(editing.set_tool, session), partial(file_controls, session)
        buttons = Segmented(session, TOOLS, lambda: session.state.pointer.tool, set_tool)
        tools = column(buttons, live_label(session, partial(tool_hint, session), "hint"), spacing=5)
        tip = "Remove every point. Undo brings them back."
        clear = button("Clear", tip, partial(editing.clear, session))
        return column(
            row((self._samples_button, 1), clear, spacing=4),
            lazily_shown_when(session, file, lambda: origin_of(session.scene)),
            shown_when(session, standardise, self._offers_standardising),
            shown_when(session, self.classes, self._offers_classes),
            shown_when(session, tools, lambda: not session.scene.along_f),
            spacing=5,
        )

    def _offers_standardising(self) -> object:
        scene = self._session.scene
        return scene.axes or scene.wide or scene.scaling or self._shows_more()

    def _offers_classes(self) -> bool:
        return self._session.scene.task in (Task.CLASSIFY, Task.FEATURES)

    def _offers_tuning(self) -> bool:
        scene, state = self._session.scene, self._session.state
        # The Evaluate tab has this button too, but a side view may have folded that tab away.
        is_in_tab = state.layout.tab == Tab.EVALUATE and not state.layout.side_view
        return scene.tunable and not is_in_tab and bool(origin_of(scene) or not state.is_simplified)

    def _shows_more(self) -> bool:
        return self._session.state.layout.more_options

    def _set_more(self, is_open: bool) -> None:
        self._session.set_layout(more_options=is_open)

    def _shows_switches(self) -> bool:
        return self._session.state.layout.display_options

    def _set_switches(self, is_open: bool) -> None:
        self._session.set_layout(display_options=is_open)
        bar = self._scroll.verticalScrollBar()
        call_later(30, self, lambda: bar.setValue(bar.maximum()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        title = self.fontMetrics().elidedText(
            shortened(session.scene.title, 200) or "Samples",
            Qt.TextElideMode.ElideMiddle,
            self.width() - session.theme.px(110),
        )
        self._samples_button.setText(f" {escape_mnemonics(title)}")
