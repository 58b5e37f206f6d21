"""The main window arranges the panels around the canvas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFocusEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QSplitter, QWidget

from svmstudio.app.panels.banners import banners
from svmstudio.app.panels.control_bar import control_bar, needs_control_bar
from svmstudio.app.panels.data_and_model_panel import DataAndModelPanel
from svmstudio.app.panels.definition_card import DefinitionCard
from svmstudio.app.panels.headline_bar import HeadlineBar, with_reveal
from svmstudio.app.panels.inspector_tabs import Inspector
from svmstudio.app.panels.plane_bar import plane_bar
from svmstudio.app.panels.playback_bar import PlaybackBar
from svmstudio.app.panels.side_view import SideView
from svmstudio.app.panels.top_and_status_bars import job_progress_bar, status_line, top_bar
from svmstudio.app.saving.autosaver import Autosaver
from svmstudio.app.shell.clipboard import file_in
from svmstudio.app.shell.panel_sizes import (
    MAX_SIDE_VIEW_SHARE,
    MIN_SIDE_VIEW_SHARE,
    PanelWidths,
    lesson_width,
    panel_widths,
    window_scale,
)
from svmstudio.app.shell.presentation_mode import PresentationMode
from svmstudio.app.shell.quit_guard import QuitGuard
from svmstudio.app.shell.shortcut_override import ShortcutOverride
from svmstudio.base import shortened
from svmstudio.base.assets import ASSETS
from svmstudio.classroom.editor.editor import lesson_editor
from svmstudio.classroom.panels.course_browser import CourseBrowser
from svmstudio.classroom.panels.hand_in_view import hand_in_banner, hand_in_page
from svmstudio.classroom.panels.lecture_bar import lecture_bar
from svmstudio.classroom.panels.step_panel import step_panel
from svmstudio.classroom.writing.stage_authoring import add_annotation
from svmstudio.views.data.opening import ask_to_open, open_path
from svmstudio.views.table import open_view
from svmstudio.workbench.canvas.canvas import Canvas
from svmstudio.workbench.commands import guiding
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, lazily_shown_when, shown_when
from svmstudio.workbench.widgets.controls import icon_button
from svmstudio.workbench.widgets.layouts import column, on_paper, row
from svmstudio.workbench.widgets.style import palette, style_sheet

_HANDLE_WIDTH = 6


class MainWindow(QMainWindow):
    """The main window holds the canvas, the panels, the bars and the lesson widgets."""

    closed = Signal()

    def __init__(self, session: Session, autosaver: Autosaver | None = None) -> None:
        super().__init__()
        self.session = session
        self._applied_theme: Theme | None = None
        self._read_system_theme()
        QApplication.styleHints().colorSchemeChanged.connect(self._read_system_theme)
        self._restyle()
        self.canvas, self.settings = Canvas(session, open_view), DataAndModelPanel(session)
        self.inspector, self.side_view = Inspector(session), SideView(session)
        self.headline_bar, self.status = HeadlineBar(session), status_line(session)
        self.presentation = PresentationMode(self, session)
        self.autosaver, self.quit_guard = autosaver, QuitGuard(self, session, autosaver)
        if autosaver:
            session.sync_answers = autosaver.flush

        def unless_presenting(widget: QWidget) -> QWidget:
            return shown_when(session, widget, lambda: not session.state.layout.presenting)

        def browser(build: Callable[[Session], QWidget], applies: Callable[[], object]) -> QWidget:
            return lazily_shown_when(
                session,
                partial(build, session),
                lambda: session.state.layout.browsing and applies(),
                keep=False,
            )

        top = with_reveal(session, self.headline_bar)
        playback_bar = shown_when(
            session, PlaybackBar(session), lambda: not session.state.has_control_bar
        )
        views_bar = lazily_shown_when(
            session, partial(plane_bar, session), lambda: session.scene.wide, (8, 2, 8, 0)
        )
        centre = on_paper(
            column(top, views_bar, (self.canvas, 1), playback_bar, spacing=0, margins=(3, 3, 3, 3))
        )
        self._plot_panel, self._views = centre, _splitter(centre, self.side_view)
        self._views.splitterMoved.connect(self._on_side_view_resized)

        def panel_button(side: str, key: str, toggle: Callable[[], None]) -> QWidget:
            name, tip = f"{side.title()} panel", f"Fold or unfold the {side} panel. ({key})"
            return icon_button(session, f"{side}-panel", name, tip, toggle, "flat")

        left = panel_button("left", "[", self.toggle_settings)
        right = panel_button("right", "]", self.toggle_inspector)
        bar = top_bar(session, self.presentation.start, left, right)
        controls = lazily_shown_when(
            session, partial(control_bar, session), partial(needs_control_bar, session)
        )
        self._centre = column((self._views, 1), controls, spacing=0)
        self._panels = _splitter(self.settings, self._centre, self.inspector)
        self._panels.setStretchFactor(1, 1)
        self._panels.splitterMoved.connect(self._on_panel_resized)
        self._lesson_column = row(
            lazily_shown_when(session, partial(step_panel, session), lambda: self._shows_step),
            lazily_shown_when(
                session,
                partial(lesson_editor, session, self, lambda: self.inspector_open),
                lambda: session.state.authoring.step_index is not None,
                keep=False,
            ),
            margins=(0, 0, 8, 0),
        )
        workspace = column(
            (row((self._panels, 1), self._lesson_column, spacing=0), 1),
            lazily_shown_when(
                session,
                partial(lecture_bar, session, self, self.presentation.stop),
                lambda: session.state.layout.presenting or session.state.playback.lesson,
            ),
            spacing=0,
        )
        self._workspace = workspace
        central_widget = column(
            unless_presenting(bar),
            banners(session),
            hand_in_banner(session),
            (shown_when(session, workspace, lambda: not session.state.layout.browsing), 1),
            (browser(CourseBrowser, lambda: not session.state.homework.viewed), 1),
            (browser(hand_in_page, lambda: session.state.homework.viewed), 1),
            unless_presenting(row((self.status, 1), job_progress_bar(session))),
            spacing=0,
        )
        self.setCentralWidget(central_widget)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWindowIcon(QIcon(str(ASSETS / "icons" / "app.svg")))
        self.setAcceptDrops(True)
        self.setMinimumSize(480, 360)
        self._shortcut_override = ShortcutOverride(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._shortcut_override.watch)
        app.focusChanged.connect(self._on_focus_changed)
        self.definition_card = DefinitionCard(session, self)
        session.frame_changed.connect(partial(guiding.notice_changes, session))
        session.file_dialog_requested.connect(partial(ask_to_open, session, self))
        self.canvas.annotation_placed.connect(partial(add_annotation, session))
        bind(session, self, self._refresh)
        self.canvas.setFocus()

    @property
    def _panel_widths(self) -> PanelWidths:
        session = self.session
        width = round((self.width() - self._lesson_width) / session.theme.scale)
        return panel_widths(width, session.state.layout, open_view(session) is not None)

    @property
    def inspector_open(self) -> bool:
        return self._panel_widths.inspector > 0

    @property
    def settings_open(self) -> bool:
        return self._panel_widths.settings > 0

    @property
    def _shows_step(self) -> bool:
        playback = self.session.state.playback
        return playback.lesson is not None and not playback.text_hidden

    @property
    def _lesson_width(self) -> int:
        """The width of the column for the lesson's text or its editor, in pixels."""
        scale, step_index = self.session.theme.scale, self.session.state.authoring.step_index
        if not (self._shows_step or step_index is not None):
            return 0
        return round(scale * lesson_width(round(self.width() / scale)))

    def toggle_inspector(self) -> None:
        wanted = not self.inspector_open
        self.session.set_layout(inspector_open=None)
        if self.inspector_open != wanted:
            self.session.set_layout(inspector_open=wanted)

    def show_tab(self, name: str) -> None:
        self.session.set_layout(tab=name)
        if not self.inspector_open:
            self.toggle_inspector()

    def toggle_settings(self) -> None:
        wanted = not self.settings_open
        self.session.set_layout(settings_open=wanted)
        if self.settings_open != wanted:  # The inspector has taken its room.
            self.session.set_layout(inspector_open=None)

    def run_in_settings(self, action: Callable[[], None]) -> None:
        """Open the left panel, and then run an action that needs it."""
        if not self.settings_open:
            self.toggle_settings()
        action()

    def focusInEvent(self, event: QFocusEvent) -> None:
        # The canvas is not made a focus proxy, because that would cut the Tab order short.
        self.canvas.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if file_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := file_in(event.mimeData()):
            event.acceptProposedAction()
            open_path(self.session, path)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.quit_guard.allows_closing())
        if event.isAccepted():
            self.closed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presentation.fit()
        # This also refreshes the widgets, since what is shown depends on the window's size.
        self.session.set_layout(window_scale=window_scale(self.width(), self.height()))

    def _on_focus_changed(self, _: QWidget | None, new: QWidget | None) -> None:
        if self.session.state.guide.term and not (new and new.property("term")):
            self.session.set_guide(term=None)

    def _on_panel_resized(self, _: int, handle: int) -> None:
        settings, _, inspector = (
            round(size / self.session.theme.scale) for size in self._panels.sizes()
        )
        if handle == 1:
            self.session.set_layout(settings_width=settings)
        else:
            self.session.set_layout(inspector_width=inspector)

    def _on_side_view_resized(self) -> None:
        canvas, side_view = self._views.sizes()
        self.session.set_layout(side_view_share=side_view / (canvas + side_view))

    def _read_system_theme(self) -> None:
        dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.session.set_system_theme("dark" if dark else "light")

    def _restyle(self) -> None:
        theme = self.session.theme
        if theme != self._applied_theme:
            self._applied_theme = theme
            self.setPalette(palette(theme))
            self.setStyleSheet(style_sheet(theme))

    def _refresh(self) -> None:
        session, title = self.session, shortened(self.session.scene.title, 200)
        self._restyle()
        self.setWindowTitle(
            f"{title.replace('[*]', '[*][*]')} – SVM Studio" if title else "SVM Studio"
        )
        self.menuBar().setMaximumHeight(0 if session.state.layout.presenting else 1000)
        self._arrange_panels()

    def _arrange_panels(self) -> None:
        session, widths = self.session, self._panel_widths
        settings, inspector = map(session.theme.px, widths)
        self.settings.setVisible(settings > 0)
        self.inspector.setVisible(inspector > 0)
        has_side_view = open_view(session) is not None
        focused = QApplication.focusWidget()
        had_focus = focused is self.canvas or (
            focused is not None and self.side_view.isAncestorOf(focused) and not has_side_view
        )
        self.side_view.setVisible(has_side_view)
        self._plot_panel.setVisible(session.state.staging.show_plot or not has_side_view)
        if had_focus:  # Qt would pass the focus from a hidden part to the next control.
            self.canvas.setFocus()
        self._centre.setContentsMargins(0 if settings else 8, 0, 0 if inspector else 8, 0)
        handles = _HANDLE_WIDTH * (bool(settings) + bool(inspector))
        self._lesson_column.setFixedWidth(self._lesson_width)
        self._workspace.setContentsMargins(0, 8 if session.state.layout.presenting else 0, 0, 0)
        room = self.width() - self._lesson_width
        sizes = [settings, room - settings - inspector - handles, inspector]
        if self._panels.sizes() != sizes:
            self._panels.setSizes(sizes)
        share = session.state.layout.side_view_share
        share = min(max(share, MIN_SIDE_VIEW_SHARE), MAX_SIDE_VIEW_SHARE)
        canvas, side_view = self._views.sizes()
        is_split = self.side_view.isVisible() and self._plot_panel.isVisible()
        if is_split and abs(side_view - share * (canvas + side_view)) > 1:
            self._views.setSizes([round(10_000 * (1 - share)), round(10_000 * share)])


def _splitter(*parts: QWidget) -> QSplitter:
    """Return a row of resizable parts, whose widths do not depend on their contents."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=_HANDLE_WIDTH)
    for part in parts:
        part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        part.setMinimumWidth(100)
        splitter.addWidget(part)
    return splitter
