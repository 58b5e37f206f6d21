"""The window stays open while closing it would lose any work, or a file that is being written."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from svmstudio.app.saving.autosaver import Autosaver
from svmstudio.base import count, shortened
from svmstudio.base.wording import listed
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.format.reading import Work
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.question_dialog import ask_question
from svmstudio.workbench.widgets.saving import save_as


class QuitGuard(QObject):
    """The guard decides whether the window may close, and closes it later if it has to wait."""

    def __init__(self, window: QWidget, session: Session, autosaver: Autosaver | None) -> None:
        super().__init__(window)
        self._window, self._session, self._autosaver = window, session, autosaver
        self._waiting = False
        self.forced = False
        """Whether the user chose to quit although work is unsaved."""
        session.jobs.results_changed.connect(
            self._close_if_done, Qt.ConnectionType.QueuedConnection
        )

    def allows_closing(self) -> bool:
        if self.forced:
            return True
        if self._session.jobs.unwritten:
            self._wait_for_files()
            return False
        unsaved = self._autosaver.flush() if self._autosaver else []
        if unsaved:
            names = [_describe(work) for work in unsaved]
            save = partial(save_as, self._session, self._window, unsaved[0], self._window.close)
            ask_question(
                self._window,
                f"Some work could not be saved automatically: {listed(names, 5)}.",
                "If you quit without saving it, it will be lost."
                + (" You will be asked to save one file at a time." if len(names) > 1 else ""),
                {"Save as…": save, "Quit without saving": self._force},
            )
        return not unsaved

    def _wait_for_files(self) -> None:
        if self._waiting:
            self._waiting = False
            ask_question(
                self._window,
                "A file is still being written.",
                "If you quit now, it will not be saved.",
                {"Wait, and then quit": self._window.close, "Quit now": self._force},
            )
        else:
            self._waiting = True
            self._session.show_status(
                "A file is still being written. The window will close when the file is saved."
            )

    def _close_if_done(self) -> None:
        if self._waiting and not self._session.jobs.unwritten:
            self._waiting, notice = False, self._session.state.messages.notice
            if not (notice and notice.warning):  # A failure must stay on the screen.
                self._window.close()

    def _force(self) -> None:
        self.forced = True
        self._window.close()


def _describe(work: Work) -> str:
    if isinstance(work, HandIn):
        return "your answers"
    if isinstance(work, MarkBook):
        return "your marks and comments"
    title = shortened(work.title or "Untitled", 40)
    if isinstance(work, Lesson):
        return f"the lesson “{title}”"
    return f"the scene “{title}” ({count(len(work.points), 'point')})"
