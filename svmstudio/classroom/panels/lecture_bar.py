"""The lecture bar runs along the foot of a lesson or a presentation. Its buttons never move."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.classroom.playing import playback
from svmstudio.workbench.canvas.overlays import asks_for_points
from svmstudio.workbench.drawing.layout import font
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode
from svmstudio.workbench.widgets.accessible import TextInterface, expose
from svmstudio.workbench.widgets.bindings import bind, enabled_when, shown_when
from svmstudio.workbench.widgets.controls import Option, Segmented, button, icon_button
from svmstudio.workbench.widgets.layouts import label, row

_MODES = [
    Option(Mode.POINTER, "Pointer", "Point at the plot without changing it. (A)"),
    Option(Mode.PEN, "Pen", "Draw over the plot without changing it. (U)"),
    Option(Mode.SPOTLIGHT, "Spotlight", "Darken all but one part of the plot. (X)"),
    Option(Mode.EDIT, "Edit", "Add and move points. (P)"),
]
_CLICKS = {
    Mode.POINTER: "Clicks change nothing.",
    Mode.PEN: "Draw on the main plot.",
    Mode.SPOTLIGHT: "Point at the main plot.",
    Mode.EDIT: "Clicks edit the points.",
}
_DOTS_WIDTH, _ROOMY_WIDTH = 96, 900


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


class _Cue(QWidget):
    """Two short lines: what a click on the plot does, and what Next does."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Cue")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        bind(session, self, self._refresh)

    def _refresh(self) -> None:
        session, position = self._session, self._session.state.playback.lesson
        expose(self, TextInterface)
        mode = session.state.pointer.mode
        lines = [_CLICKS.get(mode, "")]
        if asks_for_points(session):
            lines = ["Clicks pick points."]
        elif position and mode == Mode.EDIT and "points" in position.step.locks:
            lines = ["The points are locked."]
        if position and (upcoming := playback.next_click(position)):
            lines.append(f"Next: {upcoming}")
        self.setAccessibleDescription("\n".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        with QPainter(self) as painter:
            painter.setFont(font(10.5 * theme.scale))
            painter.setPen(QColor(theme.muted))
            lines = [
                painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, self.width())
                for line in self.accessibleDescription().splitlines()
            ]
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, "\n".join(lines))


def _navigation(session: Session, has_room: Callable[[], bool]) -> QWidget:
    def can_turn(offset: int) -> bool:
        position = session.state.playback.lesson
        return position is not None and playback.can_turn(position, offset)

    def refresh() -> None:
        if position := session.state.playback.lesson:
            progress.setText(f"Step {position.index + 1} of {len(position.lesson.steps)}")
        is_hidden = session.state.playback.text_hidden
        text_switch.setText("Show text" if is_hidden else "Hide text")
        progress.setFixedWidth(progress.fontMetrics().horizontalAdvance("Step 00 of 00"))
        text_switch.setFixedWidth(text_switch.fontMetrics().horizontalAdvance("Show text") + 14)
        forward.setFixedWidth(session.theme.px(64))

    progress = label()
    progress.setAlignment(Qt.AlignmentFlag.AlignCenter)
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
    bind(session, progress, refresh)
    return row(
        shown_when(session, text_switch, has_room),
        shown_when(session, _StageDots(session), has_room),
        shown_when(session, progress, has_room),
        enabled_when(session, back, partial(can_turn, -1)),
        enabled_when(session, forward, partial(can_turn, 1)),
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
        is_in_use = session.state.layout.presenting or session.state.pointer.mode == mode
        return bool(is_in_use) or mode in (Mode.POINTER, Mode.EDIT)

    for option, mode_button in zip(_MODES, modes.buttons, strict=True):
        shown_when(session, mode_button, partial(is_offered, option.value))
    wipe = icon_button(
        session, "erase", "Wipe the ink", "Wipe the ink. (C)", lambda: session.set_pointer(ink=()),
        "flat",
    )  # fmt: skip
    stop = icon_button(
        session, "close", "Stop presenting", "Stop presenting. (Esc)", stop_presenting, "flat"
    )
    navigation = _navigation(session, lambda: window.width() >= session.theme.px(_ROOMY_WIDTH))
    return row(
        modes,
        shown_when(session, wipe, lambda: session.state.pointer.ink),
        (_Cue(session), 1),
        shown_when(session, navigation, lambda: session.state.playback.lesson),
        shown_when(session, stop, lambda: session.state.layout.presenting),
        spacing=8,
        margins=(8, 4, 8, 4),
    )
