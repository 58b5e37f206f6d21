"""Let the user write notes that are saved with the scene."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from svmstudio.workbench.charts.view import Finding, Section, no_work
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.text_boxes import focus_on_request, text_box


def notes_pane(session: Session) -> QWidget:
    gesture = object()
    box = text_box(
        session,
        "Notes",
        lambda: session.scene.notes,
        lambda text: session.edit("Write notes", lambda s: replace(s, notes=text), gesture),
    )
    focus_on_request(session, box, TextField.NOTES)
    box.setPlaceholderText(
        "Whatever you write here is saved with the scene, and goes into its report."
    )

    def refresh() -> None:
        # The notes of a hand-in are its author's, and nothing that is typed there is kept.
        box.setReadOnly(bool(session.state.homework.viewed and session.state.playback.lesson))

    bind(session, box, refresh)
    return box


NOTES = Section(
    name="notes",
    title="Notes",
    question="Where can I write something down?",
    reveals_answer=False,
    work=no_work,
    find=lambda *_: Finding("These notes are saved with the scene"),
    body=notes_pane,
)
