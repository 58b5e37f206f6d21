"""The strip above the panels, and the status line below them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QWidget

from svmstudio.compiling import is_compiling
from svmstudio.engine.status import status_of
from svmstudio.machines.options import Task
from svmstudio.session.commands import editing
from svmstudio.session.session import Studio
from svmstudio.ui.canvas.overlays import waiting_for
from svmstudio.ui.widgets.controls import (
    Option,
    Segmented,
    button,
    checked_when,
    enabled_when,
    icon_button,
    live_label,
    shown_when,
)
from svmstudio.ui.widgets.layouts import STRETCH, label, row

TASKS = [
    Option(Task.CLASSIFY, "Classify", "Separate classes."),
    Option(Task.REGRESS, "Regress", "Fit a curve: the height of a point is the value to predict."),
    Option(Task.NOVELTY, "Novelty", "Find the region where the points lie, and its outliers."),
    Option(
        Task.FEATURES,
        "Features",
        "Kernel PCA: find the directions of most variance in feature space.",
    ),
]


def top_bar(studio: Studio, present: Callable[[], object], *extras: QWidget) -> QWidget:
    lessons = button(
        "Lessons",
        "A course in live lessons, and your own. (Ctrl+L)",
        partial(editing.toggle_browser, studio),
    )
    return row(
        Segmented(
            studio, TASKS, lambda: studio.scene.task, partial(editing.set_task, studio), "tab"
        ),
        STRETCH,
        checked_when(studio, lessons, lambda: studio.desk.browsing),
        button("Present", "Fill the screen, in large type. (F5)", present),
        10,
        enabled_when(
            studio,
            icon_button(
                studio, "undo", "Undo", "Undo the last edit or setting.", studio.undo, "flat"
            ),
            lambda: studio.history.undo_title,
        ),
        enabled_when(
            studio,
            icon_button(studio, "redo", "Redo", "Redo.", studio.redo, "flat"),
            lambda: studio.history.redo_title,
        ),
        icon_button(
            studio,
            "fit",
            "Fit the view",
            "Fit the view to the points. (F)",
            partial(editing.fit_view, studio),
            "flat",
        ),
        10,
        *extras,
        spacing=4,
        margins=(12, 0, 10, 4),
    )


def status_line(studio: Studio) -> QLabel:
    def status() -> str:
        if studio.desk.notice:
            return studio.desk.notice.text
        if not studio.scene.show.answer:
            return "The answer is hidden. Make a guess, then press H to reveal it."
        frame = studio.frame
        waiting = frame is None or (frame.timeline.solving and is_compiling())
        return waiting_for() if waiting or frame is None else status_of(frame)

    line = live_label(studio, status)
    line.setAccessibleName("Status")
    line.setContentsMargins(12, 4, 12, 5)
    line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return line


def work_in_progress(studio: Studio) -> QWidget:
    """The long jobs that are running, and a way to stop them."""
    background, title, bar = studio.background, label(role="hint"), QProgressBar(textVisible=False)
    bar.setFixedWidth(110)
    bar.setAccessibleName("Progress")

    def refresh() -> None:
        if jobs := background.working_on:
            title.setText(f"{jobs[-1][0].title}…")
            bar.setValue(round(100 * sum(done for _, done in jobs) / len(jobs)))

    def stop() -> None:
        for job, _ in background.working_on:
            background.stop(job.kind)

    background.answered.connect(refresh)
    strip = row(
        title,
        bar,
        icon_button(studio, "close", "Stop", "Stop this work.", stop, "flat", 13),
        margins=(0, 0, 10, 0),
    )
    return shown_when(studio, strip, lambda: background.working_on, results=True)
