"""A lesson's text as rich text: $formulas$, **bold** and {numbers}. All else stays as typed."""

import re
from functools import cache, partial
from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.documents.lessons import Step
from svmstudio.engine.jobs import Job
from svmstudio.render.formulas import formula_html
from svmstudio.render.typesetting import typeset_all
from svmstudio.session.lessons.authoring import shows_its_step
from svmstudio.session.lessons.placeholders import PLACEHOLDERS, WAITING, reading_of
from svmstudio.session.session import Session
from svmstudio.ui.widgets.controls import bind_while_visible
from svmstudio.ui.widgets.layouts import fill, label, scrolling

_SIZE, _SIZE_IN_COLUMN = 14.5, 17
_MAX_SHOWN = 3000
_MARKS = re.compile(r"(\\\$|\$[^$\n]+\$[.,:;]?|\*\*|\{\w+\}|\n)")


def _parts(text: str) -> list[str]:
    return _MARKS.split(text[:_MAX_SHOWN] + ("…" if len(text) > _MAX_SHOWN else ""))


def _source(part: str) -> str:
    """Return a formula with the punctuation after it, since a line may break after any picture."""
    latex, _, stop = part[1:].rpartition("$")
    return f"{latex}\\text{{{stop}}}" if stop else latex


def _drawings(session: Session, step: Step) -> dict[str, str]:
    """Ask the analysis worker to typeset the step's formulas, and return those that are ready."""
    parts = _parts(step.text) + _parts(step.task)
    formulas = tuple(_source(part) for part in parts if part[:1] == "$" and _MARKS.fullmatch(part))
    session.jobs.ask(Job("formulas", formulas, partial(typeset_all, formulas)))
    return session.jobs.latest("formulas") or {}


def prose(session: Session, text: str, drawings: dict[str, str], pixels: int, ratio: float) -> str:
    """Return the rich text. A formula that is faulty, huge or too costly is shown as typed."""
    theme, bold, parts = session.theme, False, []
    read, length = cache(partial(reading_of, session)), 0
    for part in _parts(text):
        if not _MARKS.fullmatch(part):
            parts.append(escape(part).replace(" = ", "&nbsp;=&nbsp;"))
        elif part == "**":
            bold = not bold
            parts.append("<b>" if bold else "</b>")
        elif part[0] == "$":
            if drawing := drawings.get(_source(part)):
                parts.append(formula_html(drawing, part, pixels, theme.ink, ratio))
            else:
                parts.append(WAITING if drawing is None else f"<tt>{escape(part)}</tt>")
        elif part[1:-1] in PLACEHOLDERS:
            live = session.state.playback.lesson or shows_its_step(session)
            value = escape(read(part[1:-1]) if live and length < _MAX_SHOWN else part)
            length += len(value)
            parts.append(f"<b style='color:{theme.colour(0)}'>{value}</b>")
        else:
            parts.append({"\n": "<br>", "\\$": "$"}.get(part, part))
    return "".join(parts) + ("</b>" if bold else "")


class StepText(QWidget):
    """Within one step it only grows, so that changing numbers never shake the canvas."""

    def __init__(self, session: Session, share: float | None) -> None:
        """It takes at most that `share` of the window's height, or with None a whole column."""
        super().__init__()
        self._session, self._share = session, share
        self._sized_for: object = None
        self.words = label(wrap=True, rich=True)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.words.setAccessibleName("Lesson text")
        self._area = scrolling(self.words, "sheet")
        fill(QVBoxLayout(self), self._area)
        bind_while_visible(session, self, self._refresh)

    @property
    def _step(self) -> Step | None:
        state = self._session.state
        if state.authoring.step_index is not None and state.authoring.draft.steps:
            return state.authoring.draft.steps[state.authoring.step_index]
        return state.playback.lesson.step if state.playback.lesson else None

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._refresh)  # a resize within this one would not be laid out

    def _refresh(self) -> None:
        session, step, ratio = self._session, self._step, self.devicePixelRatioF()
        if step is None:
            return
        theme, column = session.theme, self._share is None
        pixels = theme.px(_SIZE_IN_COLUMN if column else _SIZE)
        size = f"font-size:{pixels}px"
        drawings = _drawings(session, step)
        text, task = (prose(session, t, drawings, pixels, ratio) for t in (step.text, step.task))
        text = f"<div style='{size}'>{text}</div>"
        if task:
            text += (
                f"<div style='{size}; margin-top:{theme.px(12 if column else 2)}px'>"
                f"<b style='color:{theme.muted}'>Try:</b> {task}</div>"
            )
        key = step, self.width(), theme, self.window().height()
        if text != self.words.text() or key != self._sized_for:
            self.words.setText(text)
            if self._share is not None:
                self._fit(int(self._share * self.window().height()), key == self._sized_for)
            self._sized_for = key

    def _fit(self, most: int, same_step: bool) -> None:
        needed, policy = self.words.heightForWidth(self.width()), Qt.ScrollBarPolicy
        self.setFixedHeight(min(max(needed, self.height() * same_step), most))
        # A bar that came for a moment would narrow the text, and so be needed for good.
        self._area.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if needed > most else policy.ScrollBarAlwaysOff
        )
