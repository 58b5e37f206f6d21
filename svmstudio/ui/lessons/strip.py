"""The strip above the canvas that holds a lesson's step."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.documents.course import course
from svmstudio.ui.controls import button, enabled_when, icon_button, live_label, shown_when
from svmstudio.ui.layouts import column, on_paper, row
from svmstudio.ui.lessons import playing, writing
from svmstudio.ui.lessons.prose import StepText
from svmstudio.ui.studio import Studio


def lesson_strip(studio: Studio) -> QWidget:
    def heading() -> str:
        if (place := studio.desk.lesson) is None:
            return ""
        number = f"{list(course()).index(place.name) + 1}. " if place.name else ""
        titles = filter(None, (number + place.lesson.title, place.step.title))
        return " ".join("  ›  ".join(titles)[:300].splitlines())

    def position() -> str:
        place = studio.desk.lesson
        return f"{place.index + 1} / {len(place.lesson.steps)}" if place else ""

    def turner(picture: str, name: str, tip: str, by: int) -> QWidget:
        made = icon_button(studio, picture, name, tip, partial(playing.turn, studio, by), "flat")
        return enabled_when(
            studio, made, lambda: studio.desk.lesson and playing.neighbour(studio.desk.lesson, by)
        )

    title = live_label(studio, heading, "title", wrap=False)
    title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    reset = button(
        "Reset the step",
        "Undo your changes to this step.",
        partial(playing.reset_step, studio),
        "flat",
    )
    edit = button(
        "Edit", "Change this lesson in the editor.", partial(writing.edit_playing, studio), "flat"
    )
    leave = "Leave the lesson. Your own work comes back."
    controls = row(
        (title, 1),
        shown_when(studio, reset, lambda: studio.history.undo_title),
        shown_when(studio, edit, lambda: not studio.desk.presenting),
        turner("previous", "Previous step", "The step before. (Page Up)", -1),
        live_label(studio, position, wrap=False),
        turner("next", "Next step", "The next step. (Page Down)", 1),
        icon_button(
            studio, "close", "Leave the lesson", leave, partial(playing.leave, studio), "flat", 16
        ),
    )
    return on_paper(column(controls, StepText(studio, 0.36), spacing=0, margins=(12, 3, 10, 5)))
