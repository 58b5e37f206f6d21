"""A lesson's step: in a column beside a lone canvas, and otherwise in a strip above the views."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.documents.course import course
from svmstudio.session.lessons import authoring, playback
from svmstudio.session.session import Studio
from svmstudio.ui.lessons.step_text import StepText
from svmstudio.ui.widgets.controls import (
    button,
    enabled_when,
    follow,
    icon_button,
    live_label,
    shown_when,
)
from svmstudio.ui.widgets.layouts import STRETCH, column, on_paper, row

_COLUMN = 330


def lesson_strip(studio: Studio, upright: bool) -> QWidget:
    def heading(parts: slice) -> str:
        if (place := studio.desk.lesson) is None:
            return ""
        number = f"{list(course()).index(place.name) + 1}. " if place.name else ""
        titles = [
            " ".join(t.split())[:120] for t in (number + place.lesson.title, place.step.title)
        ]
        return "  ›  ".join(filter(None, titles[parts]))

    def position() -> str:
        place = studio.desk.lesson
        return f"{place.index + 1} / {len(place.lesson.steps)}" if place else ""

    def turner(picture: str, name: str, tip: str, by: int) -> QWidget:
        made = icon_button(studio, picture, name, tip, partial(playback.turn, studio, by), "flat")
        return enabled_when(
            studio, made, lambda: studio.desk.lesson and playback.neighbour(studio.desk.lesson, by)
        )

    title = live_label(studio, partial(heading, slice(upright, None)), "title", wrap=upright)
    title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    reset = button(
        "Reset", "Undo your changes to this step.", partial(playback.reset_step, studio), "flat"
    )
    edit = button(
        "Edit", "Change this lesson in the editor.", partial(authoring.edit_playing, studio), "flat"
    )
    leave = "Leave the lesson. Your own work comes back."
    controls = row(
        STRETCH if upright else (title, 1),
        shown_when(studio, reset, partial(playback.is_changed, studio)),
        shown_when(studio, edit, lambda: not studio.desk.presenting),
        turner("previous", "Previous step", "The step before. (Page Up)", -1),
        live_label(studio, position, wrap=False),
        turner("next", "Next step", "The next step. (Page Down)", 1),
        icon_button(
            studio, "close", "Leave the lesson", leave, partial(playback.leave, studio), "flat", 16
        ),
    )
    if not upright:
        return on_paper(column(controls, StepText(studio, 0.36), spacing=0, margins=(12, 3, 10, 5)))
    lesson = live_label(studio, partial(heading, slice(1)), "heading")
    made = on_paper(
        column(lesson, title, (StepText(studio, None), 1), controls, margins=(14, 10, 10, 6))
    )
    follow(studio, lambda: made.setFixedWidth(studio.theme.px(_COLUMN)))
    return made
