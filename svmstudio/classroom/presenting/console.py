"""The column that only the lecturer sees: the clock, what comes next, and the private notes."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, QTime, QTimer
from PySide6.QtWidgets import QWidget

from svmstudio.base import shortened
from svmstudio.classroom.playing import playback
from svmstudio.classroom.text.answers import hints_of, worked_answer
from svmstudio.classroom.text.pages import Passage, text_of
from svmstudio.classroom.text.step_text import StepText
from svmstudio.course.format.course import numbered_title
from svmstudio.course.rules.markup import MAX_CHARACTERS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, shown_when
from svmstudio.workbench.widgets.controls import plain_label
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, on_paper, scrolling


def _clock(session: Session) -> QWidget:
    def refresh() -> None:
        if presenting := session.state.layout.presenting:
            minutes = int(max(time.time() - presenting.started_at, 0) // 60)
            now = QLocale().toString(QTime.currentTime(), QLocale.FormatType.ShortFormat)
            clock.setText(f"{now}  ·  {minutes} min so far")

    clock = label(role="step")
    clock.setAccessibleName("Clock")
    timer = QTimer(clock, interval=1000)
    timer.timeout.connect(refresh)
    timer.start()
    bind(session, clock, refresh)
    return clock


def _upcoming(session: Session) -> list[Passage]:
    """Return the words that the next click reveals. Their numbers are not known yet."""
    if (position := session.state.playback.lesson) is None:
        return []
    if position.exercise and not position.is_revealed:
        return [Passage(worked_answer(position.step, position.exercise), {})]
    stages = position.step.stages[position.stage :][:1]
    return [Passage(text, {}) for stage in stages for text in (stage.text, stage.predict)]


def _hints(session: Session) -> list[Passage]:
    position = session.state.playback.lesson
    if position is None or position.exercise is None or position.is_revealed:
        return []
    return list(map(Passage, hints_of(position.step, position.exercise)))


def console(session: Session) -> QWidget:
    of_step = partial(text_of, session)

    def plain(name: str, text: Callable[[], str], role: str = "") -> QWidget:
        widget = plain_label(session, lambda: shortened(text(), MAX_CHARACTERS), role, name)
        return shown_when(session, widget, text)

    def part(heading: str, applies: Callable[[], object], *widgets: QWidget) -> QWidget:
        return shown_when(session, column(label(heading, "heading"), *widgets, spacing=3), applies)

    title = of_step(lambda position: shortened(numbered_title(position.lesson, position.name), 90))
    notes = of_step(lambda position: position.step.private_notes.strip())
    task = of_step(lambda position: position.step.task if position.is_last_stage else "")
    cue = of_step(lambda _: _sentence(playback.next_click(session.state)))
    content = column(
        part(
            "NEXT CLICK",
            cue,
            plain("Next click", cue, "cue"),
            StepText(session, "Next text", partial(_upcoming, session), 0.86),
        ),
        part("YOUR NOTES", notes, plain("Private notes", notes, "notes")),
        part(
            "TO TRY, IN EDIT OR ON A DETOUR",
            task,
            StepText(session, "Try", lambda: [Passage(task())], 0.86),
        ),
        part(
            "HINTS THAT YOU COULD GIVE",
            partial(_hints, session),
            StepText(session, "Hints", partial(_hints, session), 0.86),
        ),
        STRETCH,
        spacing=14,
        margins=(0, 0, 4, 0),
    )
    parts = _clock(session), plain("Lesson", title, "heading"), 6, (scrolling(content, "sheet"), 1)
    return on_paper(column(*parts, spacing=3, margins=(14, 10, 8, 8)))


def _sentence(clause: str) -> str:
    """Begin a clause with a capital, unless it starts with a symbol such as σ."""
    if not clause:
        return "This is the end."
    first = clause[0].upper() if clause[0].isascii() else clause[0]
    return f"{first}{clause[1:]}."
