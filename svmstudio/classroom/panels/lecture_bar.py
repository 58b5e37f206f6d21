"""The lecture bar runs along the foot of a lesson or a presentation. Its buttons never move."""

from collections.abc import Callable
from functools import lru_cache, partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.base import shortened
from svmstudio.classroom.playing import detours, playback
from svmstudio.classroom.text.answers import options_of
from svmstudio.course.format.lessons import Lesson
from svmstudio.workbench.canvas.overlays import asks_for_points
from svmstudio.workbench.drawing.layout import font
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode
from svmstudio.workbench.widgets.accessible import TextInterface, expose
from svmstudio.workbench.widgets.bindings import bind, enabled_when, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented, button, icon_button, plain_label
from svmstudio.workbench.widgets.layouts import row, tinted

_MODES = [
    Option(Mode.POINTER, "Pointer", "Point at a point to have it explained. (A)"),
    Option(Mode.PEN, "Pen", "Draw over the slide. (U)"),
    Option(Mode.SPOTLIGHT, "Spotlight", "Darken all but one part of the slide. (X)"),
    Option(Mode.EDIT, "Edit", "Add and move points. (P)"),
]
_CLICKS = {
    Mode.POINTER: "Point at a point to learn about it.",
    Mode.PEN: "Draw anywhere on the slide.",
    Mode.SPOTLIGHT: "Point anywhere on the slide.",
    Mode.EDIT: "Clicks edit the points.",
}
_DOTS_WIDTH, _ROOMY_WIDTH = 96, 1100


class _StageDots(QWidget):
    """A dot for each stage of the step, which is filled once it has been played."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Stages")
        bind(session, self, self._refresh)

    def _refresh(self) -> None:
        expose(self, TextInterface)
        self.setFixedWidth(self._session.theme.px(_DOTS_WIDTH))
        if position := self._session.state.playback.lesson:
            self.setAccessibleDescription(f"{position.stage} of {len(position.step.stages)} played")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, position = self._session.theme, self._session.state.playback.lesson
        if position is None or not position.step.stages:
            return
        n_dots = len(position.step.snapshots)
        pitch = min(theme.px(12), self.width() / n_dots)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(n_dots):
                painter.setBrush(QColor(theme.ink if index <= position.stage else theme.line))
                centre = QPointF(self.width() - (n_dots - index - 0.5) * pitch, self.height() / 2)
                painter.drawEllipse(centre, pitch / 3, pitch / 3)


def _clicks_text(session: Session) -> str:
    state, position, mode = session.state, session.state.playback.lesson, session.state.pointer.mode
    if asks_for_points(session):
        return "Click a point to pick it, or to unpick it."
    if position and mode == Mode.EDIT and "points" in position.step.locks:
        return "The points are locked."
    if position and mode == Mode.POINTER:
        if state.asks_for_sketch:
            return "Click or draw the guess on the plot."
        if session.scene.guessing:
            return "Drag the line by its handles."
        has_options = (
            position.exercise and not position.is_revealed and options_of(position.exercise)
        )
        if state.shows_slide and (position.snapshot.stage.offered_choices or has_options):
            return "Click the class's answer."
        if not position.step.has_plot:
            return ""
    return _CLICKS.get(mode, "")


class _Cue(QWidget):
    """Two short lines: what a click on the plot does, and what Next does."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Cue")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bind(session, self, self._refresh)

    def _refresh(self) -> None:
        state = self._session.state
        expose(self, TextInterface)
        lines = [_clicks_text(self._session)]
        if upcoming := playback.next_click(state):
            lines.append(f"Next: {upcoming}")
        message = (
            state.messages.notice.text if state.messages.notice else state.messages.autosave_warning
        )
        if state.shows_slide and message:  # A slide has no status line.
            lines = [message]
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        with QPainter(self) as painter:
            painter.setFont(font(min(11.5 * theme.scale, 0.36 * self.height())))
            painter.setPen(QColor(theme.muted))
            lines = self.accessibleDescription().splitlines()
            if len(lines) > 1:
                elide = painter.fontMetrics().elidedText
                lines = [elide(line, Qt.TextElideMode.ElideRight, self.width()) for line in lines]
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect(), flags, "\n".join(lines))


class _StepChooser(Chooser):
    """A list of the steps' titles, which shows only the number while it is closed."""

    def currentText(self) -> str:
        return f"Step {self.currentIndex() + 1} of {self.count()}"


def _step_chooser(session: Session) -> QWidget:
    def steps() -> list[Option]:
        position = session.state.playback.lesson
        return _step_options(position.lesson) if position else []

    chooser = _StepChooser(
        session, "Jump to a step", "Choose a step of this lesson.", steps,
        lambda: (position := session.state.playback.lesson) and position.index,
        partial(playback.go_to_step, session),
    )  # fmt: skip
    chooser.setMinimumContentsLength(9)
    return chooser


@lru_cache(1)
def _step_options(lesson: Lesson) -> list[Option]:
    return [
        Option(index, f"{index + 1}. {' '.join(step.title[:60].split())}")
        for index, step in enumerate(lesson.steps)
    ]


def _navigation(session: Session, has_room: Callable[[], bool]) -> QWidget:
    def refresh() -> None:
        text_switch.setText("Show text" if session.state.playback.text_hidden else "Hide text")
        text_switch.setFixedWidth(text_switch.fontMetrics().horizontalAdvance("Show text") + 14)
        forward.setFixedWidth(session.theme.px(64))

    text_switch = button(
        "Hide text",
        "Hide or show the lesson's text. (Shift+H)",
        partial(playback.toggle_text, session),
        "flat",
    )
    back = icon_button(
        session, "previous", "Back", "Undo the last stage. (Page Up or ↑)",
        partial(playback.turn, session, -1),
    )  # fmt: skip
    forward = button(
        "Next",
        "Play the next stage. (Page Down or ↓)",
        partial(playback.turn, session, 1),
        "primary",
    )
    bind(session, forward, refresh)
    return row(
        shown_when(session, text_switch, has_room),
        shown_when(session, _StageDots(session), has_room),
        _step_chooser(session),
        enabled_when(session, back, lambda: playback.can_turn(session.state, -1)),
        enabled_when(session, forward, lambda: playback.can_turn(session.state, 1)),
    )


def lecture_bar(
    session: Session, window: QWidget, stop_presenting: Callable[[], object]
) -> QWidget:
    modes = Segmented(
        session, _MODES, lambda: session.state.pointer.mode,
        lambda mode: session.set_pointer(mode=mode),
    )  # fmt: skip

    def is_offered(mode: Mode) -> bool:
        """The pen and the spotlight are for a lecturer, so a student sees only two buttons."""
        return session.state.shows_slide or mode in (Mode.POINTER, Mode.EDIT)

    for option, mode_button in zip(_MODES, modes.buttons, strict=True):
        shown_when(session, mode_button, partial(is_offered, option.value))
    wipe = icon_button(
        session, "erase", "Wipe the ink", "Wipe the ink. (C)", lambda: session.set_pointer(ink=()),
        "flat",
    )  # fmt: skip
    stop = icon_button(
        session, "close", "Stop presenting", "Stop presenting. (Esc)", stop_presenting, "flat"
    )
    detour = button(
        "Take a detour", "Explore this scene with the whole app, and then come back. (Q)",
        partial(detours.take, session),
    )  # fmt: skip
    navigation = _navigation(session, lambda: window.width() >= session.theme.px(_ROOMY_WIDTH))
    return row(
        shown_when(session, modes, lambda: session.state.has_plot or session.state.shows_slide),
        shown_when(session, wipe, lambda: session.state.pointer.ink),
        (_Cue(session), 1),
        shown_when(session, detour, partial(detours.can_take, session)),
        shown_when(
            session,
            _end_button(session),
            lambda: session.state.shows_slide and session.state.playback.detour,
        ),
        shown_when(session, navigation, lambda: session.state.playback.lesson),
        shown_when(session, stop, lambda: session.state.shows_slide),
        spacing=8,
        margins=(8, 4, 8, 4),
    )


def _end_button(session: Session) -> QWidget:
    tip = "Return to the stage that you left, just as it was. (Q)"
    return button("End the detour", tip, partial(detours.come_back, session), "primary")


def detour_banner(session: Session) -> QWidget:
    def text() -> str:
        detour = session.state.playback.detour
        if position := detour.state.playback.lesson if detour else None:
            return (
                f"This is a detour from step {position.index + 1} of "
                f"“{shortened(position.lesson.title, 60)}”."
            )
        return "This is a detour from the slide."

    message = plain_label(session, text, "cue")
    stay = button(
        "Stay here", "Keep this scene as your own work. The lesson remembers your place.",
        partial(detours.stay, session), "flat",
    )  # fmt: skip
    shown_when(session, stay, lambda: not session.state.layout.presenting)
    return tinted(row((message, 1), stay, _end_button(session), spacing=10, margins=(10, 3, 4, 3)))
