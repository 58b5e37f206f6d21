"""The strip above the panels, and the status line below them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QWidget

from svmstudio.base.compiling import is_waiting_for_compiler
from svmstudio.classroom.playing.playback import is_answer_locked
from svmstudio.workbench.canvas.overlays import waiting_message
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, checked_when, enabled_when, shown_when
from svmstudio.workbench.widgets.controls import Segmented, button, icon_button, live_label
from svmstudio.workbench.widgets.layouts import STRETCH, label, row
from svmstudio.workbench.widgets.task_choices import TASKS
from svmstudio.workbench.words.status import status_of

_INVITATION = "Point at any underlined word, or press I, to see what it means."
# In a narrower window the icons give way to the words. The menus have the same commands.
_MIN_WIDTH_FOR_ICONS = 900


def top_bar(
    session: Session, search: QWidget, present: Callable[[], object], *extras: QWidget
) -> QWidget:
    def tool(name: str, title: str, tip: str, run: Callable[[], object]) -> QWidget:
        return icon_button(session, name, title, tip, run, "flat")

    tip = "Browse the lessons, or write your own. (Ctrl+L)"
    lessons = button("Course", tip, partial(editing.toggle_browser, session))
    undo = tool("undo", "Undo", "Undo the last edit or setting.", session.undo)
    redo = tool("redo", "Redo", "Redo the edit that was undone.", session.redo)
    enabled_when(session, undo, partial(editing.can_undo, session))
    enabled_when(session, redo, partial(editing.can_redo, session))
    tip = "Fit the view to the points. (F)"
    fit = tool("fit", "Fit the view", tip, partial(editing.fit_view, session))
    icons = row(10, undo, redo, fit, 10, *extras, spacing=4)

    def has_room_for_icons() -> bool:
        return icons.window().width() >= session.theme.px(_MIN_WIDTH_FOR_ICONS)

    set_task = partial(editing.set_task, session)
    tasks = Segmented(session, TASKS, lambda: session.scene.task, set_task, "tab")
    checked_when(
        session, lessons, lambda: session.state.layout.browsing and not session.state.shows_marking
    )
    tip = "Fill the screen, with large text for a lecture. (F5 or Ctrl+Return)"
    items = tasks, STRETCH, (search, 3), lessons, button("Present", tip, present)
    return row(
        *items, shown_when(session, icons, has_room_for_icons), spacing=4, margins=(12, 0, 10, 4)
    )


def status_line(session: Session) -> QLabel:
    def status() -> str:
        if session.state.messages.notice:
            return session.state.messages.notice.text
        if not session.state.has_plot or session.state.shows_marking:
            return ""
        is_locked = is_answer_locked(session)
        if is_locked or not session.state.staging.shows_number("optimality"):
            return _INVITATION
        if not session.scene.show.answer:
            return "The answer is hidden. Make a guess, then press H to reveal it."
        frame = session.frame
        if frame is None or (frame.timeline.solving and is_waiting_for_compiler()):
            return waiting_message()
        is_sound = frame.report and (frame.report.fitted.converged or not frame.timeline.finished)
        return _INVITATION if session.state.is_simplified and is_sound else status_of(frame)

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
            # A new value would otherwise paint the window at once, with every plot that is due.
            bar.setUpdatesEnabled(False)
            bar.setValue(round(100 * sum(progress for _, progress in jobs) / len(jobs)))
            bar.setUpdatesEnabled(True)

    def stop() -> None:
        for job, _ in job_manager.jobs_with_progress:
            job_manager.stop(job.kind)

    bind(session, bar, refresh, results=True)
    stop_button = button("Stop", "Stop this work.", stop, "link")
    strip = row(title, bar, stop_button, margins=(0, 0, 10, 0))
    return shown_when(session, strip, lambda: job_manager.jobs_with_progress, results=True)
