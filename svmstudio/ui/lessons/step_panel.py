"""A lesson's step: in a column beside a lone canvas, and otherwise in a strip above the views."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.documents.course import course
from svmstudio.session.lessons import authoring, playback
from svmstudio.session.session import Session
from svmstudio.ui.lessons.step_text import StepText
from svmstudio.ui.widgets.controls import (
    bind,
    button,
    enabled_when,
    icon_button,
    live_label,
    shown_when,
)
from svmstudio.ui.widgets.layouts import STRETCH, column, on_paper, row

_COLUMN = 330


def lesson_strip(session: Session, upright: bool) -> QWidget:
    def heading(parts: slice) -> str:
        if (place := session.state.playback.lesson) is None:
            return ""
        number = f"{list(course()).index(place.name) + 1}. " if place.name else ""
        titles = [
            " ".join(t.split())[:120] for t in (number + place.lesson.title, place.step.title)
        ]
        return "  ›  ".join(filter(None, titles[parts]))

    def position() -> str:
        place = session.state.playback.lesson
        return f"{place.index + 1} / {len(place.lesson.steps)}" if place else ""

    def turner(picture: str, name: str, tip: str, by: int) -> QWidget:
        made = icon_button(session, picture, name, tip, partial(playback.turn, session, by), "flat")
        return enabled_when(
            session,
            made,
            lambda: (
                session.state.playback.lesson
                and playback.neighbour(session.state.playback.lesson, by)
            ),
        )

    title = live_label(session, partial(heading, slice(upright, None)), "title", wrap=upright)
    title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    reset = button(
        "Reset", "Undo your changes to this step.", partial(playback.reset_step, session), "flat"
    )
    edit = button(
        "Edit",
        "Change this lesson in the editor.",
        partial(authoring.edit_playing, session),
        "flat",
    )
    leave = "Leave the lesson. Your own work comes back."
    controls = row(
        STRETCH if upright else (title, 1),
        shown_when(session, reset, partial(playback.is_changed, session)),
        shown_when(session, edit, lambda: not session.state.layout.presenting),
        turner("previous", "Previous step", "The step before. (Page Up)", -1),
        live_label(session, position, wrap=False),
        turner("next", "Next step", "The next step. (Page Down)", 1),
        icon_button(
            session,
            "close",
            "Leave the lesson",
            leave,
            partial(playback.leave, session),
            "flat",
            16,
        ),
    )
    if not upright:
        return on_paper(
            column(controls, StepText(session, 0.36), spacing=0, margins=(12, 3, 10, 5))
        )
    lesson = live_label(session, partial(heading, slice(1)), "heading")
    made = on_paper(
        column(lesson, title, (StepText(session, None), 1), controls, margins=(14, 10, 10, 6))
    )
    bind(session, lambda: made.setFixedWidth(session.theme.px(_COLUMN)))
    return made
