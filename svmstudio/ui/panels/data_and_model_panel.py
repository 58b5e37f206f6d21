"""The left panel, which holds the settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QMenu, QSizePolicy, QVBoxLayout, QWidget

from svmstudio.machines.options import Task
from svmstudio.scene.scene import Scene
from svmstudio.session.commands import editing
from svmstudio.session.session import Session
from svmstudio.session.state import Tool
from svmstudio.ui.canvas.overlays import tool_hint
from svmstudio.ui.panels.advanced_settings import more_options
from svmstudio.ui.panels.class_bar import ClassBar
from svmstudio.ui.panels.model_controls import model_controls
from svmstudio.ui.panels.sample_gallery import Gallery
from svmstudio.ui.widgets.controls import (
    Option,
    Segmented,
    bind,
    button,
    live_label,
    shown_when,
    switch,
)
from svmstudio.ui.widgets.layouts import (
    STRETCH,
    column,
    escape_mnemonics,
    fill,
    label,
    row,
    scrolling,
)
from svmstudio.wording import shortened

WIDTH = 260
TOOLS = [
    Option(Tool.POINT, "Point", "Add points one by one, move them, and pan. (P)", "point"),
    Option(Tool.SPRAY, "Spray", "Add a cloud of points. (S)", "spray"),
    Option(Tool.ERASE, "Erase", "Remove points. (E)", "erase"),
    Option(Tool.SELECT, "Select", "Select points, to move, delete or relabel them. (V)", "select"),
]


def _has_bands(scene: Scene) -> bool:
    return scene.task != Task.REGRESS or scene.on_smo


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
        self._more_button = button(
            "More options",
            "Class weights, the offset, the optimiser and more.",
            self._toggle_more,
            "flat",
        )
        self._options = shown_when(
            session, more_options(session), lambda: session.state.layout.more_options
        )
        self._scroll = scrolling(
            column(
                label("DATA", "heading"),
                self._data_section(),
                2,
                label("MODEL", "heading"),
                model_controls(session),
                2,
                shown_when(session, label("SHOW", "heading"), lambda: _has_bands(session.scene)),
                self._layer_switches(),
                self._more_button,
                self._options,
                STRETCH,
                spacing=5,
                margins=(12, 2, 8, 4),
            )
        )
        fill(QVBoxLayout(self), self._scroll)
        bind(session, self._refresh)

    def open_gallery(self) -> None:
        if self._gallery is None:
            self._gallery = Gallery(self._session, self._samples_button)
        self._gallery.open()
        self._samples_button.setDown(False)

    def _data_section(self) -> QWidget:
        session = self._session
        standardise = switch(
            session, "Standardise the axes",
            "The kernel sees each feature with mean 0 and deviation 1. The axes keep their units.",
            lambda: session.scene.scaling is not None, partial(editing.set_standardised, session),
        )  # fmt: skip
        return column(
            row(
                (self._samples_button, 1),
                button(
                    "Clear",
                    "Remove every point. Undo brings them back.",
                    partial(editing.clear, session),
                ),
                spacing=4,
            ),
            shown_when(
                session,
                standardise,
                lambda: (
                    session.scene.axes or session.scene.scaling or session.state.layout.more_options
                ),
            ),
            shown_when(
                session, self.classes, lambda: session.scene.task in (Task.CLASSIFY, Task.FEATURES)
            ),
            Segmented(
                session,
                TOOLS,
                lambda: session.state.pointer.tool,
                lambda tool: session.set_pointer(tool=tool),
            ),
            live_label(session, partial(tool_hint, session), "hint"),
            spacing=5,
        )

    def _layer_switches(self) -> QWidget:
        session = self._session

        def layer(name: str, text: str, tip: str, applies: Callable[[Scene], object]) -> QCheckBox:
            check_box = switch(
                session,
                text,
                tip,
                lambda: getattr(session.scene.show, name),
                partial(editing.set_shown, session, name),
            )
            return shown_when(session, check_box, lambda: applies(session.scene))

        margins = layer(
            "margins",
            "Margins",
            "Where f = ±1, the edges of the tube, or the contours.",
            lambda s: s.task != Task.NOVELTY and s.one_function and _has_bands(s),
        )
        bind(session, lambda: margins.setText(session.scene.machine.margin_lines[0]))
        left = column(
            layer("shading", "Shading", "Colour by f: the deeper, the surer.", _has_bands),
            margins,
            layer(
                "clusters",
                "Clusters",
                "Support vector clustering: colour the region's connected parts.",
                lambda s: s.task == Task.NOVELTY and s.options.kernel.width,
            ),
            STRETCH,
            spacing=4,
        )
        right = column(
            layer("support", "Support vectors", "Ring the points with α > 0.", lambda s: s.on_smo),
            layer(
                "slack",
                "Slack",
                "Join each point with ξ > 0 to its own margin.",
                lambda s: s.has_steps,
            ),
            STRETCH,
            spacing=4,
        )
        return row((left, 2), (right, 3))

    def _toggle_more(self) -> None:
        self._session.set_layout(more_options=not self._session.state.layout.more_options)
        bar = self._scroll.verticalScrollBar()
        QTimer.singleShot(30, self, lambda: bar.setValue(bar.maximum()))

    def _refresh(self) -> None:
        session = self._session
        self.setFixedWidth(session.theme.px(WIDTH))
        title = self.fontMetrics().elidedText(
            shortened(session.scene.title, 200) or "Samples",
            Qt.TextElideMode.ElideMiddle,
            session.theme.px(150),
        )
        self._samples_button.setText(f" {escape_mnemonics(title)}")
        self._more_button.setText(
            f"{'▾' if session.state.layout.more_options else '▸'} More options"
        )
