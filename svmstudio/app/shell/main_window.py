"""The main window arranges the panels around the canvas."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFocusEvent, QIcon, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSizePolicy, QSplitter, QWidget

from svmstudio.app.panels.banners import banners
from svmstudio.app.panels.control_bar import control_bar, needs_control_bar
from svmstudio.app.panels.data_and_model_panel import DataAndModelPanel
from svmstudio.app.panels.definition_card import DefinitionCard
from svmstudio.app.panels.headline_bar import HeadlineBar, with_reveal
from svmstudio.app.panels.legend_bar import LegendBar
from svmstudio.app.panels.pane import Pane
from svmstudio.app.panels.plane_bar import plane_bar
from svmstudio.app.panels.playback_bar import PlaybackBar
from svmstudio.app.panels.search_box import SearchBox
from svmstudio.app.panels.top_and_status_bars import job_progress_bar, status_line, top_bar
from svmstudio.app.presenting.desk import Desk
from svmstudio.app.presenting.presentation_mode import PresentationMode
from svmstudio.app.saving.autosaver import Autosaver
from svmstudio.app.shell.clipboard import file_in
from svmstudio.app.shell.quit_guard import QuitGuard
from svmstudio.app.shell.shortcut_override import ShortcutOverride
from svmstudio.base import shortened
from svmstudio.base.assets import ASSETS
from svmstudio.classroom.editor.editor import lesson_editor
from svmstudio.classroom.panels.course_browser import CourseBrowser
from svmstudio.classroom.panels.hand_in_view import hand_in_banner, hand_in_page
from svmstudio.classroom.panels.lecture_bar import lecture_bar
from svmstudio.classroom.panels.step_panel import step_panel
from svmstudio.classroom.panels.step_picture import StepPicture
from svmstudio.classroom.playing import detours, marking
from svmstudio.classroom.writing import other_steps
from svmstudio.classroom.writing.stage_authoring import add_annotation
from svmstudio.course.format import pictures
from svmstudio.course.format.course import NamedLessons
from svmstudio.svm.exact.page import Page
from svmstudio.views.data.opening import ask_to_open, open_path
from svmstudio.views.table import shown_section
from svmstudio.workbench.canvas.canvas import Canvas
from svmstudio.workbench.commands import guiding
from svmstudio.workbench.session.panel_sizes import MIN_ROOMY_WINDOW
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind, lazily_shown_when, shown_when
from svmstudio.workbench.widgets.controls import icon_button
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import Holder, Item, column, on_paper, row
from svmstudio.workbench.widgets.style import palette, style_sheet

_HANDLE_WIDTH = 6


class MainWindow(QMainWindow):
    """The main window holds the canvas, the panels, the bars and the lesson widgets."""

    closed = Signal()

    def __init__(self, session: Session, size: QSize, autosaver: Autosaver | None = None) -> None:
        super().__init__()
        self.resize(size)  # The style depends on it, and styling every widget again is slow.
        session.set_layout(window_size=(size.width(), size.height()))
        self.session = session
        self._applied_style: object = None
        self._read_system_theme()
        QApplication.styleHints().colorSchemeChanged.connect(self._read_system_theme)
        self._restyle()
        self.canvas, self.settings = Canvas(session, shown_section), DataAndModelPanel(session)
        self.pane, self.search = Pane(session), SearchBox(session)
        self.headline_bar, self.status = HeadlineBar(session), status_line(session)
        self.presentation = PresentationMode(self, session, self._projected)
        self.desk: Desk | None = None
        self.autosaver, self.quit_guard = autosaver, QuitGuard(self, session, autosaver)
        if autosaver:
            session.sync_answers = autosaver.flush

        def unless_slide(widget: QWidget) -> QWidget:
            return shown_when(session, widget, lambda: not session.state.shows_slide)

        def unless_browsing(is_slide: bool) -> bool:
            return session.state.shows_slide == is_slide and not session.state.layout.browsing

        def browser(build: Callable[[Session], QWidget], applies: Callable[[], object]) -> QWidget:
            return lazily_shown_when(
                session,
                partial(build, session),
                lambda: session.state.layout.browsing and applies(),
                keep=False,
            )

        def is_marking() -> bool:
            return session.state.marking.is_open

        top = with_reveal(session, self.headline_bar)
        playback_bar = shown_when(
            session, PlaybackBar(session), lambda: not session.state.has_control_bar
        )
        views_bar = lazily_shown_when(
            session, partial(plane_bar, session), lambda: session.scene.wide, (8, 2, 8, 0)
        )
        self._plot_place = Holder()
        self._plot_place.hold(self.canvas)
        parts: list[Item] = [
            top,
            views_bar,
            (self._plot_place, 1),
            LegendBar(session),
            playback_bar,
        ]
        self.plot_panel = on_paper(column(*parts, spacing=0, margins=(3, 3, 3, 3)))
        self._views = _splitter(self.plot_panel, self.pane)
        self._views.setStretchFactor(0, 1)
        self._views.splitterMoved.connect(self._on_pane_resized)

        def panel_button(side: str, name: str, key: str, toggle: Callable[[], None]) -> QWidget:
            tip = f"Fold or unfold the {name.lower()}. ({key})"
            return icon_button(session, f"{side}-panel", name, tip, toggle, "flat")

        left = panel_button("left", "Left panel", "[", self.toggle_settings)
        right = panel_button("right", "Pane", "]", self.toggle_pane)
        bar = top_bar(session, self.search, self.presentation.start, left, right)
        controls = lazily_shown_when(
            session, partial(control_bar, session), partial(needs_control_bar, session)
        )
        self._centre = column((self._views, 1), controls, spacing=0)
        self._panels = _splitter(self.settings, self._centre)
        self._panels.setStretchFactor(1, 1)
        self._panels.splitterMoved.connect(self._on_settings_resized)
        self._lesson_column = row(
            lazily_shown_when(
                session, partial(step_panel, session), lambda: session.state.shows_step_text
            ),
            lazily_shown_when(
                session,
                partial(lesson_editor, session, self, lambda: self.pane_open),
                lambda: session.state.authoring.step_index is not None,
                keep=False,
            ),
            margins=(0, 0, 8, 0),
        )
        self._step_picture = row(
            on_paper(row(StepPicture(session), margins=(8, 8, 8, 8))), margins=(8, 0, 8, 0)
        )
        workspace = column(
            (row((self._panels, 1), (self._step_picture, 1), self._lesson_column, spacing=0), 1),
            lazily_shown_when(
                session,
                partial(lecture_bar, session, self, self.presentation.stop),
                lambda: session.state.playback.lesson,
            ),
            spacing=0,
        )
        central_widget = column(
            unless_slide(bar),
            unless_slide(banners(session)),
            hand_in_banner(session),
            (shown_when(session, workspace, partial(unless_browsing, False)), 1),
            (lazily_shown_when(session, self._new_desk, partial(unless_browsing, True)), 1),
            (
                browser(CourseBrowser, lambda: not (is_marking() or session.state.homework.viewed)),
                1,
            ),
            (browser(hand_in_page, lambda: session.state.homework.viewed and not is_marking()), 1),
            (browser(self._new_marking_page, is_marking), 1),
            unless_slide(row((self.status, 1), job_progress_bar(session))),
            spacing=0,
        )
        self.setCentralWidget(central_widget)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setWindowIcon(QIcon(str(ASSETS / "icons" / "app.svg")))
        self.setAcceptDrops(True)
        self.setMinimumSize(480, 360)
        self._shortcut_override = ShortcutOverride(self, session)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._shortcut_override.watch)
        app.focusChanged.connect(self._on_focus_changed)
        self.definition_card = DefinitionCard(session, self)
        session.frame_changed.connect(partial(guiding.notice_changes, session))
        session.file_dialog_requested.connect(partial(ask_to_open, session, self))
        session.open_requested.connect(partial(open_path, session))
        session.pdf_requested.connect(self._ask_for_pdf)
        session.handout_requested.connect(self._ask_for_handout)
        self.canvas.annotation_placed.connect(partial(add_annotation, session))
        bind(session, self, self._refresh)
        self.canvas.setFocus()

    def _new_desk(self) -> QWidget:
        self.desk = Desk(self.session, self, self.presentation.stop)
        return self.desk

    def _new_marking_page(self, session: Session) -> QWidget:
        # Imported late, because the first picture does not need them.
        from svmstudio.app.exports.feedback import ask_to_save_feedback
        from svmstudio.classroom.marking.page import marking_page

        return marking_page(session, self, partial(ask_to_save_feedback, session, self))

    def _projected(self) -> QWidget | None:
        """Return what the audience should see. The editor and the gallery are private."""
        state = self.session.state
        if state.layout.browsing or state.authoring.step_index is not None:
            return None
        return self.desk.slide if self.desk and state.shows_slide else self

    @property
    def pane_open(self) -> bool:
        return self.session.state.panel_widths.pane > 0

    @property
    def settings_open(self) -> bool:
        return self.session.state.panel_widths.settings > 0

    def toggle_pane(self) -> None:
        if self.session.state.shows_slide:
            self.session.set_layout(pane_open=self.session.state.layout.pane_open is False)
            return
        wanted = not self.pane_open
        self.session.set_layout(pane_open=None if self.session.state.is_simplified else wanted)
        if self.pane_open != wanted:
            self.session.set_layout(pane_open=wanted)

    def toggle_settings(self) -> None:
        if self.session.state.shows_slide:
            detours.show_whole_app(self.session)
            return
        wanted = not self.settings_open
        self.session.set_layout(settings_open=wanted)
        if self.settings_open != wanted:  # The pane has taken its room.
            self.session.set_layout(pane_open=None)

    def run_in_settings(self, action: Callable[[], None]) -> None:
        """Open the left panel, and then run an action that needs it."""
        if self.session.state.shows_slide or not self.settings_open:
            self.toggle_settings()
        action()

    def focus_search(self) -> None:
        if self.session.state.shows_slide:
            detours.show_whole_app(self.session)
        self.search.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        # The canvas is not made a focus proxy, because that would cut the Tab order short.
        if self.canvas.isVisible():
            self.canvas.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if file_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := file_in(event.mimeData()):
            event.acceptProposedAction()
            is_writing = self.session.state.authoring.step_index is not None
            if is_writing and path.suffix.lower() in pictures.SUFFIXES:
                other_steps.add_picture(self.session, path)
            elif self.session.state.shows_marking and len(event.mimeData().urls()) > 1:
                urls = (url for url in event.mimeData().urls() if url.isLocalFile())
                marking.add(self.session, *(Path(url.toLocalFile()) for url in urls))
            else:
                open_path(self.session, path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if isinstance(focused := QApplication.focusWidget(), Entry):
            focused.commit()
        event.setAccepted(self.quit_guard.allows_closing())
        if event.isAccepted():
            self.presentation.close_audience()
            self.closed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presentation.fit()
        self.session.set_layout(window_size=(self.width(), self.height()))

    def _ask_for_pdf(self, page: Page | None) -> None:
        # Imported late, because the first picture does not need the writers.
        from svmstudio.app.exports.pdf_commands import ask_for_pdf

        ask_for_pdf(self.session, self, page)

    def _ask_for_handout(self, lessons: NamedLessons, suffix: str, with_answers: bool) -> None:
        from svmstudio.app.exports.handout import ask_for_handout  # It too is not needed at first.

        ask_for_handout(self.session, self, lessons, suffix, with_answers)

    def _on_focus_changed(self, _: QWidget | None, new: QWidget | None) -> None:
        if self.session.state.guide.term and not (new and new.property("term")):
            self.session.set_guide(term=None)

    def _on_settings_resized(self) -> None:
        self.session.set_layout(
            settings_width=round(self.settings.width() / self.session.theme.scale)
        )

    def _on_pane_resized(self) -> None:
        self.session.set_layout(pane_width=round(self.pane.width() / self.session.theme.scale))

    def _read_system_theme(self) -> None:
        dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.session.set_system_theme("dark" if dark else "light")

    def _restyle(self) -> None:
        theme = self.session.theme
        style = theme, self.width() < theme.px(MIN_ROOMY_WINDOW)
        if style != self._applied_style:
            self._applied_style = style
            self.setPalette(palette(theme))
            self.setStyleSheet(style_sheet(*style))

    def _restyle_panels(self) -> None:
        """Shrink the panels' text if a lesson's column crowds them. The rest keeps its size."""
        theme = self.session.theme
        width = self.width() - (self.session.state.lesson_width if self.settings_open else 0)
        is_crowded = width < theme.px(MIN_ROOMY_WINDOW) <= self.width()
        if (sheet := style_sheet(theme, True) if is_crowded else "") != self._panels.styleSheet():
            self._panels.setStyleSheet(sheet)

    def _refresh(self) -> None:
        session, position = self.session, self.session.state.playback.lesson
        title = shortened(position.lesson.title if position else session.scene.title, 200)
        self._restyle()
        self.setWindowTitle(
            f"{title.replace('[*]', '[*][*]')} – SVM Studio" if title else "SVM Studio"
        )
        self.menuBar().setMaximumHeight(0 if session.state.shows_slide else 1000)
        if session.state.shows_slide and self.desk:
            _move(self.canvas, self.desk.slide.plot_place)
            # A slide has no room for the editor.
            if session.state.authoring.step_index is not None:
                call_later(0, self, self.presentation.stop)
        else:
            self._restyle_panels()
            self._arrange_panels()
        self.presentation.fit()

    def _arrange_panels(self) -> None:
        session, state = self.session, self.session.state
        settings, pane = map(session.theme.px, state.panel_widths)
        focused = QApplication.focusWidget()
        had_focus = focused is self.canvas or bool(
            focused and self.pane.isAncestorOf(focused) and not pane
        )
        self._panels.setVisible(state.has_plot)
        self._step_picture.setVisible(not (state.has_plot or state.shows_text_alone))
        self.settings.setVisible(settings > 0)
        self.pane.setVisible(pane > 0)
        self.plot_panel.setVisible(state.staging.show_plot or not pane)
        self._place_pictures(state.layout.enlarged and pane > 0)
        if had_focus:  # Qt would pass the focus from a hidden part to the next control.
            self.canvas.setFocus()
        self._centre.setContentsMargins(0 if settings else 8, 0, 8, 0)
        self._lesson_column.setFixedWidth(state.lesson_width)
        centre = self.width() - state.lesson_width - (settings + _HANDLE_WIDTH if settings else 0)
        plot = centre - (8 if settings else 16) - (pane + _HANDLE_WIDTH if pane else 0)
        for splitter, sizes in ((self._panels, [settings, centre]), (self._views, [plot, pane])):
            if splitter.sizes() != sizes:
                splitter.setSizes(sizes)

    def _place_pictures(self, is_enlarged: bool) -> None:
        """Put the main plot and the view's picture in their own places, or in each other's."""
        large, small = self.canvas, self.pane.picture
        pictures = (small, large) if is_enlarged else (large, small)
        for place, picture in zip(
            (self._plot_place, self.pane.picture_place), pictures, strict=True
        ):
            _move(picture, place)


def _move(widget: QWidget, place: Holder) -> None:
    if place.content is not widget:
        had_focus = widget.hasFocus()
        place.hold(widget)
        if had_focus:
            widget.setFocus()


def _splitter(*parts: QWidget) -> QSplitter:
    """Return a row of resizable parts, whose widths do not depend on their contents."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=_HANDLE_WIDTH)
    for part in parts:
        part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        part.setMinimumWidth(100)
        splitter.addWidget(part)
    return splitter
