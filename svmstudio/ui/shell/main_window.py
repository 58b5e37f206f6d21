"""The main window: it arranges the panels around the canvas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFocusEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QWidget

from svmstudio.assets import ASSETS
from svmstudio.render.theme import Theme
from svmstudio.session.autosaver import Autosaver
from svmstudio.session.commands.opening import open_path
from svmstudio.session.session import Session
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.lessons.course_browser import CourseBrowser
from svmstudio.ui.lessons.editor import lesson_editor
from svmstudio.ui.lessons.step_panel import lesson_strip
from svmstudio.ui.panels.banners import banners
from svmstudio.ui.panels.headline_bar import HeadlineBar, with_reveal
from svmstudio.ui.panels.inspector import Inspector
from svmstudio.ui.panels.playback_bar import PlaybackBar
from svmstudio.ui.panels.present_bar import present_bar
from svmstudio.ui.panels.settings_panel import SettingsPanel
from svmstudio.ui.panels.top_and_status_bars import status_line, top_bar, work_in_progress
from svmstudio.ui.shell.clipboard import file_in
from svmstudio.ui.shell.focus_keys import FocusKeys
from svmstudio.ui.shell.presenter import Presenter
from svmstudio.ui.shell.quit_guard import QuitGuard
from svmstudio.ui.views.side_view import SideView, open_pane
from svmstudio.ui.widgets.controls import bind, icon_button, made_when, shown_when
from svmstudio.ui.widgets.layouts import column, on_paper, row
from svmstudio.ui.widgets.style import palette, style_sheet
from svmstudio.wording import shortened

# Narrower than these, the inspector folds away to leave room for the canvas: whole, and split.
_ROOM, _ROOM_TO_SPLIT = 1020, 1600
_ROOM_FOR_LESSON = 850


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, session: Session, autosaver: Autosaver | None = None) -> None:
        super().__init__()
        self.session = session
        self._styled: Theme | None = None
        self._read_system_theme()
        QApplication.styleHints().colorSchemeChanged.connect(self._read_system_theme)
        self._restyle()
        self.canvas, self.settings = Canvas(session), SettingsPanel(session)
        self.inspector, self.side_view = Inspector(session), SideView(session)
        self.headline_bar, self.status = HeadlineBar(session), status_line(session)
        self.presenter = Presenter(self, session)
        self.autosaver, self.quit_guard = autosaver, QuitGuard(self, session, autosaver)

        def usually(widget: QWidget) -> QWidget:
            return shown_when(session, widget, lambda: not session.state.layout.presenting)

        top, transport = with_reveal(session, self.headline_bar), usually(PlaybackBar(session))
        centre = on_paper(column(top, (self.canvas, 1), transport, spacing=0, margins=(3, 3, 3, 3)))
        for half in (centre, self.side_view):
            half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._halves = row((centre, 11), (self.side_view, 10))
        bar = top_bar(
            session,
            self.presenter.start,
            icon_button(
                session,
                "left-panel",
                "Left panel",
                "Fold or unfold the left panel. ([)",
                self.toggle_settings,
                "flat",
            ),
            icon_button(
                session,
                "right-panel",
                "Inspector",
                "Fold or unfold the inspector. (])",
                self.toggle_inspector,
                "flat",
            ),
        )
        upright = made_when(
            session,
            partial(lesson_strip, session, True),
            lambda: self._lesson_fits_beside,
            (0, 0, 8, 0),
        )
        body = row(self.settings, (self._halves, 1), upright, self.inspector, spacing=0)
        beside = (8, 4, 8, 5)
        working = column(
            made_when(
                session,
                partial(lesson_strip, session, False),
                lambda: session.state.playback.lesson and not self._lesson_fits_beside,
                beside,
            ),
            made_when(
                session,
                partial(lesson_editor, session, self, lambda: self.inspector_open),
                lambda: session.state.authoring.step_index is not None,
                beside,
            ),
            (body, 1),
            made_when(
                session,
                partial(present_bar, session, self.presenter.stop),
                lambda: session.state.layout.presenting,
            ),
            spacing=0,
        )
        whole = column(
            usually(bar),
            banners(session),
            (shown_when(session, working, lambda: not session.state.layout.browsing), 1),
            (
                made_when(
                    session, partial(CourseBrowser, session), lambda: session.state.layout.browsing
                ),
                1,
            ),
            usually(row((self.status, 1), work_in_progress(session))),
            spacing=0,
        )
        self.setCentralWidget(whole)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWindowIcon(QIcon(str(ASSETS / "icons" / "app.svg")))
        self.setAcceptDrops(True)
        self.setMinimumSize(480, 360)
        self._focus_keys = FocusKeys(self)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._focus_keys.watch)
        bind(session, self._refresh)
        self.canvas.setFocus()

    @property
    def inspector_open(self) -> bool:
        chosen = self.session.state.layout.inspector_open
        needed = _ROOM_TO_SPLIT if open_pane(self.session) else _ROOM
        return self.width() >= self.session.theme.px(needed) if chosen is None else chosen

    @property
    def _lesson_fits_beside(self) -> bool:
        session = self.session
        lone = not (open_pane(session) or self.inspector_open)
        room = self.width() - self.settings.width() * session.state.layout.settings_open
        return (
            bool(session.state.playback.lesson)
            and lone
            and room >= session.theme.px(_ROOM_FOR_LESSON)
        )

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
        self.session.set_layout(settings_open=not self.session.state.layout.settings_open)

    def in_settings(self, act: Callable[[], None]) -> None:
        self.session.set_layout(settings_open=True)
        act()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.canvas.setFocus()  # as a focus proxy, the canvas would end Tab's round early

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
        self.presenter.fit()
        self.session.changed.emit()  # what is shown depends on the room

    def _read_system_theme(self) -> None:
        dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.session.set_system_theme("dark" if dark else "light")

    def _restyle(self) -> None:
        theme = self.session.theme
        if theme != self._styled:
            self._styled = theme
            self.setPalette(palette(theme))
            self.setStyleSheet(style_sheet(theme))

    def _refresh(self) -> None:
        session, title = self.session, shortened(self.session.scene.title, 200)
        self._restyle()
        self.setWindowTitle(
            f"{title.replace('[*]', '[*][*]')} – SVM Studio" if title else "SVM Studio"
        )
        self.menuBar().setMaximumHeight(0 if session.state.layout.presenting else 1000)
        self.settings.setVisible(session.state.layout.settings_open)
        self.inspector.setVisible(self.inspector_open)
        self.side_view.setVisible(open_pane(session) is not None)
        self._halves.setContentsMargins(
            0 if session.state.layout.settings_open else 8, 0, 0 if self.inspector_open else 8, 0
        )
