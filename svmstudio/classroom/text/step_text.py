"""This label shows some of a lesson's text, with its formulas typeset and its numbers filled in."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from html import escape
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent

from svmstudio.classroom.text.live_numbers import live_number
from svmstudio.classroom.writing.authoring import shows_its_step
from svmstudio.course.format.lessons import Step
from svmstudio.course.rules.markup import Token, formulas_in
from svmstudio.course.rules.measures import WAITING
from svmstudio.workbench.drawing.formulas import formula_html
from svmstudio.workbench.drawing.typesetting import TYPESET
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind_while_visible
from svmstudio.workbench.widgets.key_names import native_keys
from svmstudio.workbench.widgets.terms import TermLabel
from svmstudio.workbench.words.marked_text import marked_html

# While the model moves, the text follows at this interval, which leaves the time to the plot.
_MOVING_INTERVAL_MS = 150


class Passage(NamedTuple):
    """A text to show."""

    text: str
    numbers: Mapping[str, str] | None = None
    """The values that its numbers had at an earlier stage, or None to follow the model."""
    is_muted: bool = False


def _font_pixels(session: Session, window_width: int) -> int:
    """Return the size of a lesson's text, which is larger in a wide window."""
    theme = session.theme
    return theme.px(17 if window_width >= theme.px(1600) else 15.3)


@lru_cache(4)
def _formulas(step: Step) -> tuple[str, ...]:
    return formulas_in(step.texts)


def _drawings(session: Session) -> dict[str, str]:
    """Ask the analysis worker to typeset the step's formulas, and return those that are ready."""
    position = session.state.playback.lesson
    step = position.step if position else session.state.authoring.step
    formulas = _formulas(step) if step else ()
    # Each drawing is filed under its own formula, so those of an earlier text are still right.
    return session.jobs.ask(TYPESET, formulas).latest or {}


class StepText(TermLabel):
    """A label for passages of the step that is being played or written."""

    def __init__(
        self, session: Session, name: str, read: Callable[[], Sequence[Passage]], size: float = 1.0
    ) -> None:
        super().__init__(session, role="lesson", rich=True)
        self._read, self._size = read, size
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setAccessibleName(name)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._refresh)
        bind_while_visible(session, self, self._refresh_soon)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Refresh later, because Qt would not lay out a resize that happens inside this one.
        self._timer.start(0)

    def _refresh_soon(self) -> None:
        if not self._session.dragging:
            self._refresh()
        elif not self._timer.isActive():
            self._timer.start(_MOVING_INTERVAL_MS)

    def _refresh(self) -> None:
        session, theme = self._session, self._session.theme
        pixels = round(self._size * _font_pixels(session, self.window().width()))
        drawings, read = _drawings(session), cache(partial(live_number, session))
        is_live = session.state.playback.lesson or shows_its_step(session)

        def formula(token: Token) -> str:
            drawing, width = drawings.get(token.content), max(self.width() - 4, 50)
            if not drawing:  # A formula that is faulty, huge or too costly is shown as typed.
                return WAITING if drawing is None else ""
            ratio = self.devicePixelRatioF()
            return formula_html(drawing, token.typed, pixels, theme.ink, width, ratio)

        def number(earlier: Mapping[str, str] | None, name: str) -> str:
            if earlier is not None:
                return f"<b>{escape(earlier.get(name, WAITING))}</b>"
            value = read(name) if is_live else f"{{{name}}}"
            return f"<b style='color:{theme.accent}'>{escape(value)}</b>"

        gap = round(0.6 * pixels)
        html = ""
        for passage in self._read():
            numbers = partial(number, passage.numbers)
            part = marked_html(native_keys(passage.text), formula, numbers, gap, gap if html else 0)
            muted = f"<div style='color:{theme.muted}; font-style:italic'>{part}</div>"
            html += muted if passage.is_muted and part else part
        self.setText(f"<div style='font-size:{pixels}px'>{html}</div>")
