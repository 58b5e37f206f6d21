"""Write a handout, as a PDF or as a web page, while the window keeps running."""

from collections.abc import Generator
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmstudio.app.exports.handout_kinds import is_web_page
from svmstudio.app.exports.painting_jobs import save_in_background
from svmstudio.app.exports.printed_handout import printed_handout
from svmstudio.app.exports.web_page import web_page
from svmstudio.base.slices import awaited
from svmstudio.course.format.course import NamedLessons
from svmstudio.workbench.session.one_off_jobs import Progress
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.file_dialogs import ask_to_save

_POLL_MS = 5


class HandoutWriter(QObject):
    """The writer does a little on each turn of the event loop, which its session needs too."""

    finished = Signal()

    def __init__(
        self, lessons: NamedLessons, with_answers: bool, path: Path, parent: QObject | None
    ) -> None:
        super().__init__(parent)
        self.content: Future[bytes] = Future()
        self.progress = 0.0
        self._work = (web_page if is_web_page(path) else printed_handout)(lessons, with_answers)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._advance)
        self._timer.start()

    def close(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._work.close()
            self.deleteLater()
            self.finished.emit()

    def _advance(self) -> None:
        try:
            if not self.content.cancelled():
                self.progress = next(self._work) or self.progress
        except StopIteration as end:
            self.content.set_result(end.value)
        except Exception as error:
            self.content.set_exception(error)
        if self.content.done():
            self.close()


def ask_for_handout(
    session: Session, parent: QWidget, lessons: NamedLessons, suffix: str, with_answers: bool
) -> None:
    name = lessons[0][1].title if len(lessons) == 1 else "course"
    name += " with answers" * with_answers
    save = partial(_save_handout, session, lessons, with_answers)
    ask_to_save(session, parent, "Save the handout", suffix, save, name)


def _save_handout(session: Session, lessons: NamedLessons, with_answers: bool, path: Path) -> None:
    """Write the handout in the background, as a job that the user can stop."""
    if is_web_page(path) and len(lessons) > 1:
        session.show_status("A web page holds one lesson. End the name in .pdf.", warning=True)
        return
    writer = HandoutWriter(lessons, with_answers, path, session)
    content = writer.content

    def work() -> Generator[Progress | None, None, bytes]:
        shown = 0.0
        for _ in awaited(content):
            is_new, shown = writer.progress != shown, writer.progress
            yield Progress(shown) if is_new else None
        return content.result()

    save_in_background(
        session, "Writing the web page" if is_web_page(path) else "Writing the handout", work, path
    )
