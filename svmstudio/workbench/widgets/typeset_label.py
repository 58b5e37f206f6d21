"""Show rich text whose formulas are typeset on the analysis worker."""

from collections.abc import Callable
from html import escape
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.course.rules.markup import Token
from svmstudio.svm.exact.page import Page, rich_text
from svmstudio.workbench.drawing.formulas import formula_html
from svmstudio.workbench.drawing.theme import mixed
from svmstudio.workbench.drawing.typesetting import TYPESET
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind_while_visible
from svmstudio.workbench.widgets.layouts import scrolling
from svmstudio.workbench.widgets.terms import TermLabel
from svmstudio.workbench.words.marked_text import marked_html

Typeset = Callable[[str, str], str]
"""A function from a formula's LaTeX, and the rich text that stands in for it, to rich text."""

_TEXT_PIXELS, _SLIDE_TEXT_PIXELS, _PIXELS_PER_CHARACTER = 14, 17, 8


class TypesetLabel(TermLabel):
    """A label whose `write` function is given a way to typeset each formula in its text."""

    def __init__(self, session: Session, name: str, write: Callable[[Typeset, int], str]) -> None:
        """`write` also gets the label's width, in unscaled pixels."""
        super().__init__(session, rich=True)
        self._write, self._job = write, session.jobs.own_copy(TYPESET, self)
        self._drawings: dict[str, str] = {}
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setAccessibleName(name)
        bind_while_visible(session, self, self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            call_later(0, self, self._refresh)  # Qt would not lay out a resize inside this one.

    def _refresh(self) -> None:
        theme, wanted = self._session.theme, dict[str, None]()
        # A wide table can make the label wider than the room in which it scrolls.
        width = max(min(self.width(), (self.parentWidget() or self).width()) - 30, 50)
        pixels = theme.px(_SLIDE_TEXT_PIXELS if theme.is_slide else _TEXT_PIXELS)
        ratio = self.devicePixelRatioF()

        def typeset(latex: str, stand_in: str) -> str:
            wanted[latex] = None
            if drawing := self._drawings.get(latex):
                return formula_html(drawing, stand_in, pixels, theme.ink, width, ratio)
            return stand_in

        html = self._write(typeset, round(width / theme.scale))
        # Each drawing is filed under its own formula, so those of an earlier text are still right.
        drawings = self._session.jobs.ask(self._job, tuple(wanted)).latest or {}
        if drawings.keys() - self._drawings.keys():
            self._drawings = drawings
            html = self._write(typeset, round(width / theme.scale))
        self.setText(f"<div style='font-size:{pixels}px; line-height:118%'>{html}</div>")


def marked_label(
    session: Session, name: str, text: Callable[[], str], number: str = "{{{}}}"
) -> TypesetLabel:
    """Return a label for a text that has formulas between dollar signs, as a lesson has.

    `number` is the format that stands in for a named number.
    """

    def write(typeset: Typeset, _: int) -> str:
        def formula(token: Token) -> str:
            return typeset(token.content, f"<tt>{escape(token.typed)}</tt>")

        return marked_html(text(), formula, number.format, session.theme.px(7))

    return TypesetLabel(session, name, write)


class HasPage(Protocol):
    """A result that is written out as a page."""

    @property
    def page(self) -> Page: ...


def page_widget(
    session: Session, name: str, read: Callable[[], HasPage | None], lists_points: bool = False
) -> QWidget:
    """Return a page of mathematics that scrolls. If it lists points, selected ones are marked."""

    def write(typeset: Typeset, width: int) -> str:
        result, theme = read(), session.theme
        tint = mixed(theme.paper, theme.selection, 0.4)
        highlights = {
            str(row + 1): tint for row in session.selection[:100].tolist() if lists_points
        }
        return rich_text(
            result.page if result else [],
            theme.muted,
            highlights,
            typeset,
            width // _PIXELS_PER_CHARACTER,
            theme.px(width),
        )

    text = TypesetLabel(session, name, write)
    area = scrolling(text, "sheet")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    text.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
    return area
