"""The strip above the panels, and the status line below them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QWidget

from svmstudio.compiling import is_compiling
from svmstudio.engine.status import status_of
from svmstudio.session.commands import editing
from svmstudio.session.session import Session
from svmstudio.ui.canvas.overlays import waiting_message
from svmstudio.ui.widgets.controls import (
    Segmented,
    button,
    checked_when,
    enabled_when,
    icon_button,
    live_label,
    shown_when,
)
from svmstudio.ui.widgets.layouts import STRETCH, label, row
from svmstudio.ui.widgets.task_choices import TASKS


def top_bar(session: Session, present: Callable[[], object], *extras: QWidget) -> QWidget:
    lessons = button(
        "Lessons",
        "A course in live lessons, and your own. (Ctrl+L)",
        partial(editing.toggle_browser, session),
    )
    return row(
        Segmented(
            session, TASKS, lambda: session.scene.task, partial(editing.set_task, session), "tab"
        ),
        STRETCH,
        checked_when(session, lessons, lambda: session.state.layout.browsing),
        button("Present", "Fill the screen, in large type. (F5)", present),
        10,
        enabled_when(
            session,
            icon_button(
                session, "undo", "Undo", "Undo the last edit or setting.", session.undo, "flat"
            ),
            lambda: session.history.undo_title,
        ),
        enabled_when(
            session,
            icon_button(session, "redo", "Redo", "Redo.", session.redo, "flat"),
            lambda: session.history.redo_title,
        ),
        icon_button(
            session,
            "fit",
            "Fit the view",
            "Fit the view to the points. (F)",
            partial(editing.fit_view, session),
            "flat",
        ),
        10,
        *extras,
        spacing=4,
        margins=(12, 0, 10, 4),
    )


def status_line(session: Session) -> QLabel:
    def status() -> str:
        if session.state.messages.notice:
            return session.state.messages.notice.text
        if not session.scene.show.answer:
            return "The answer is hidden. Make a guess, then press H to reveal it."
        frame = session.frame
        waiting = frame is None or (frame.timeline.solving and is_compiling())
        return waiting_message() if waiting or frame is None else status_of(frame)

    line = live_label(session, status)
    line.setAccessibleName("Status")
    line.setContentsMargins(12, 4, 12, 5)
    line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return line


def job_progress_bar(session: Session) -> QWidget:
    """Return a progress bar for the long jobs that are running, with a button to stop them."""
    job_manager, title, bar = session.jobs, label(role="hint"), QProgressBar(textVisible=False)
    bar.setFixedWidth(110)
    bar.setAccessibleName("Progress")

    def refresh() -> None:
        if jobs := job_manager.jobs_with_progress:
            title.setText(f"{jobs[-1][0].title}…")
            bar.setValue(round(100 * sum(progress for _, progress in jobs) / len(jobs)))

    def stop() -> None:
        for job, _ in job_manager.jobs_with_progress:
            job_manager.stop(job.kind)

    job_manager.results_changed.connect(refresh)
    strip = row(
        title,
        bar,
        icon_button(session, "close", "Stop", "Stop this work.", stop, "flat", 13),
        margins=(0, 0, 10, 0),
    )
    return shown_when(session, strip, lambda: job_manager.jobs_with_progress, results=True)
