"""Ask for the student's ID, from which a personal exercise draws its points."""

from PySide6.QtWidgets import QWidget

from svmstudio.classroom.playing import homework, playback, staging
from svmstudio.course.format.variants import MAX_ID_LENGTH
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import enabled_when, scaled, shown_when
from svmstudio.workbench.widgets.controls import button, live_label
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.forms import as_form
from svmstudio.workbench.widgets.layouts import column, label, row, set_accessible_text, tinted
from svmstudio.workbench.widgets.text_boxes import focus_on_request


def student_id_card(session: Session) -> QWidget:
    def needs_id() -> bool:
        return homework.needs_id(session.state)

    def is_personal() -> bool:
        position = session.state.playback.lesson
        return position is not None and position.step.is_personal

    def set_id(typed: str) -> None:
        is_change = not needs_id()
        playback.set_student_id(session, typed)
        call_later(0, entry, lambda: staging.offer_answer_box(session))
        if is_change and typed.strip():
            session.show_status(
                "Each ID has its own points and answers. Type the earlier ID to get those back."
            )

    entry = Entry(
        session, lambda: session.state.homework.shown.student_id, set_id, max_length=MAX_ID_LENGTH
    )
    set_accessible_text(entry, "Student ID", "Your points are drawn from this.")
    scaled(session, entry, entry.setMinimumWidth, 90)
    focus_on_request(session, entry, TextField.STUDENT_ID)
    enabled_when(session, entry, lambda: not session.state.homework.viewed)
    draw = button("Draw my points", "Draw the points for this ID.", entry.commit, "primary")
    request = label(
        "Each student has different points here. Type your student ID to get yours, and to see "
        "the question.",
        "prose",
        wrap=True,
    )
    name = live_label(session, lambda: "Your ID" if needs_id() else "Points for the ID", wrap=False)
    card = column(
        shown_when(session, request, needs_id),
        row(name, (entry, 1), shown_when(session, draw, needs_id)),
        margins=(10, 5, 10, 5),
    )
    return shown_when(session, as_form(tinted(card)), is_personal)
