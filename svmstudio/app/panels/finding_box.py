"""Say what the open section has found, or why it cannot be shown and what would help."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.classroom.playing import detours
from svmstudio.course.format.staging import view_to_open
from svmstudio.scene.document.scene import Scene
from svmstudio.views.table import open_section, open_view
from svmstudio.workbench.charts.view import WORKING, Finding, Section, shows_findings
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import MOVING_INTERVAL_MS, bind_while_visible
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import STRETCH, fill, label
from svmstudio.workbench.widgets.style import view_picture
from svmstudio.workbench.widgets.terms import TermLabel
from svmstudio.workbench.widgets.trouble_box import TroubleBox
from svmstudio.workbench.words.prerequisites import ANSWER_HIDDEN
from svmstudio.workbench.words.troubles import Trouble


def show_example(session: Session, section: Section) -> None:
    def load(example: Scene) -> None:
        if session.edit("Show an example", lambda _: example):
            session.show_status("This is an example. Undo brings your own points back.")

    if section.example:
        run_job(session, section.example, load, "example")


def _why_silent(session: Session) -> str:
    """Say why there is no finding, to a student who has opened a view that the lesson did not."""
    position, state = session.state.playback.lesson, session.state
    if position is None or state.shows_slide:
        return ""
    staging, scene = position.snapshot.staging, position.snapshot.scene
    if state.layout.view == view_to_open(staging.tab, staging.view, scene.show.surface):
        return ""
    return (
        "The explanation is hidden while the lesson asks a question. "
        f"{'Take a detour to read it. ' * detours.can_take(session)}Press ] to close this view."
    )


class FindingBox(QWidget):
    """The sentences at the top of a view."""

    shown = Signal()
    """Emitted when there is another finding."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.finding: Finding | Trouble = WORKING
        self._shown_for: object = None
        self._reserved_for: object = None
        self.headline = TermLabel(session, role="finding")
        self.detail = TermLabel(session, role="prose")
        self.headline.setAccessibleName("Finding")
        self.detail.setAccessibleName("Details")
        self._trouble = TroubleBox(
            session, lambda: self.finding if isinstance(self.finding, Trouble) else None
        )
        self._example = button(
            "Show an example", "Load points that suit this view. Undo brings your own back.",
            lambda: show_example(session, open_section(session)),
        )  # fmt: skip
        self._preview = label()
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._restart = button(
            "Run it again", "Start the stopped work again.", session.jobs.restart
        )
        parts = (
            self.headline,
            self.detail,
            self._restart,
            self._trouble,
            self._preview,
            self._example,
        )
        fill(QVBoxLayout(self), *parts, STRETCH, spacing=5)
        self._timer = QTimer(self, singleShot=True, interval=MOVING_INTERVAL_MS)
        self._timer.timeout.connect(self._refresh_if_visible)
        bind_while_visible(session, self, self._refresh_soon)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            call_later(0, self, self._reserve_height)

    def _refresh_soon(self) -> None:
        frame = self._session.frame
        is_moving = self._session.dragging or (frame is not None and frame.timeline.playing)
        if not is_moving:
            self.refresh()
        elif not self._timer.isActive():
            self._timer.start()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():  # Asking for a hidden view's result would keep its job running.
            self.refresh()

    def refresh(self) -> None:
        session, section = self._session, open_section(self._session)
        self.finding = finding = section.finding(session)
        if isinstance(finding, Finding) and not shows_findings(session):
            finding = Finding(section.question, _why_silent(session))
        position = session.state.playback.lesson
        # An example's model would replace a student's answer, or break the step's locks.
        is_asking = position is not None and bool(position.step.locks or position.step.exercise)
        is_staged = session.state.staging.limits_controls or is_asking
        words = finding.text if isinstance(finding, Trouble) else finding
        if (key := (words, section, is_staged, session.theme)) == self._shown_for:
            return
        self._shown_for = key
        is_trouble = isinstance(finding, Trouble)
        said = Finding(section.question) if isinstance(finding, Trouble) else finding
        self.headline.setText(said.headline)
        self.detail.setText(said.detail)
        self.detail.setVisible(bool(said.detail))
        self._restart.setVisible(said.is_stopped)
        self._trouble.refresh()
        wants_example = (is_trouble and finding is not ANSWER_HIDDEN) or said.is_dull
        self._example.setVisible(bool(wants_example and section.example and not is_staged))
        self._preview.setVisible(is_trouble and wants_example and not is_staged)
        if is_trouble:
            self._show_preview()
        self._reserve_height()
        if is_trouble:
            call_later(0, self, self._reserve_height)  # Its box is laid out only after this.
        self.shown.emit()

    def _show_preview(self) -> None:
        """Show the view's small picture large, as a hint of what the example will bring."""
        theme, picture = self._session.theme, open_view(self._session).icon
        ratio = self.devicePixelRatioF()
        pixmap = QPixmap(view_picture(picture, theme.name, round(ratio * theme.px(210))))
        pixmap.setDevicePixelRatio(ratio)
        self._preview.setPixmap(pixmap)

    def _reserve_height(self) -> None:
        """Keep the room of the longest finding so far, so that the picture below does not jump."""
        if self._shown_for is None:
            return
        layout, session = self.layout(), self._session
        assert layout is not None
        layout.invalidate()
        needed = layout.heightForWidth(self.width())
        key = (
            open_section(session),
            self.width(),
            session.theme,
            type(self.finding),
            session.scene.dataset_id,
            session.state.playback.lesson,
        )
        is_same, self._reserved_for = key == self._reserved_for, key
        self.setFixedHeight(max(needed, self.height() if is_same else 0, 0))
