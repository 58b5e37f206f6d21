"""Let the user point at a term, in a sentence or on a control, to have it defined."""

import re
from collections.abc import Collection, Sequence
from html import escape, unescape
from typing import Protocol, TypeVar, runtime_checkable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt, Signal, Slot
from PySide6.QtGui import QAccessible, QCursor, QFocusEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from svmstudio.workbench.drawing.footer import TermBox
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import PointedTerm
from svmstudio.workbench.widgets.accessible import LabelInterface, expose, notify
from svmstudio.workbench.words.glossary import glossary, mentions
from svmstudio.workbench.words.spoken import spoken_text

W = TypeVar("W", bound=QWidget)
_TAG = re.compile(r"(<[^>]*>)")
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_DISMISSING_EVENTS = (
    QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress,
)  # fmt: skip


@runtime_checkable
class HasTerms(Protocol):
    """A widget that writes terms of the glossary."""

    def term_boxes(self) -> list[TermBox]:
        """Return each term with its place in the widget."""


def point_at(session: Session, widget: QWidget, term: TermBox | None, note: str = "") -> None:
    """Show the definition of a term that the widget writes, or hide it for None."""
    pointed = None
    if term is not None:
        box = term.box.toRect().translated(widget.mapTo(widget.window(), QPoint()))
        pointed = PointedTerm(term.term, (box.x(), box.y(), box.width(), box.height()), note)
    if pointed != session.state.guide.term:
        session.set_guide(term=pointed)


def terms_on_screen(window: QWidget) -> list[tuple[QWidget, TermBox]]:
    """Return the first appearance of each term that can be seen, starting around the plot."""
    appearances: dict[str, tuple[QWidget, TermBox]] = {}
    widgets = window.findChildren(QWidget)
    for widget in sorted(
        widgets, key=lambda each: isinstance(each, QLabel) or not isinstance(each, HasTerms)
    ):
        if widget.isVisible() and not widget.visibleRegion().isEmpty():
            for term in _terms_of(widget):
                appearances.setdefault(term.term, (widget, term))
    return list(appearances.values())


def _terms_of(widget: QWidget) -> list[TermBox]:
    if key := widget.property("term"):
        return [TermBox(QRectF(widget.rect()), key)]
    return widget.term_boxes() if isinstance(widget, HasTerms) else []


def define_next_term(session: Session, window: QWidget, step: int) -> None:
    """Define the next or the previous term on the screen, starting at the focused control."""
    appearances, pointed = terms_on_screen(window), session.state.guide.term
    keys = [term.term for _, term in appearances]
    focused = QApplication.focusWidget()
    focused_key = focused.property("term") if focused else None
    if pointed and pointed.key in keys:
        index = keys.index(pointed.key) + step
    else:
        index = keys.index(focused_key) if focused_key in keys else min(step, 0)
    if appearances:
        note = "Press I for the next term, Shift+I for the previous one, or Esc to stop."
        point_at(session, *appearances[index % len(appearances)], note)


class _ControlDefiner(QObject):
    """An event filter that shows a control's definition in place of its tooltip."""

    def __init__(self, session: Session, control: QWidget) -> None:
        super().__init__(control)
        self._session = session
        control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        by_keyboard = isinstance(event, QFocusEvent) and event.reason() in _BY_KEYBOARD
        if kind == QEvent.Type.ToolTip or (kind == QEvent.Type.FocusIn and by_keyboard):
            assert isinstance(watched, QWidget)
            for term in _terms_of(watched):
                point_at(self._session, watched, term, watched.property("note") or "")
                return kind == QEvent.Type.ToolTip
        elif kind in _DISMISSING_EVENTS and isinstance(watched, QWidget):
            point_at(self._session, watched, None)
        return False


def defined(session: Session, control: W, key: str, note: str = "") -> W:
    """Have a control explain itself when the pointer rests on it or Tab reaches it."""
    control.setProperty("term", key)
    control.setProperty("note", note)
    if key and not control.findChild(_ControlDefiner):
        _ControlDefiner(session, control)
    return control


def linked(
    html: str,
    theme: Theme,
    user_names: Collection[str] = (),
    in_formula: bool = False,
    plain: Collection[str] = (),
) -> tuple[str, list[str]]:
    """Return rich text in which each term is a link, and the terms' keys in order.

    Only a term's first appearance is underlined, and none of the `plain` ones, so that a
    paragraph stays easy to read.
    """
    pieces, keys = _TAG.split(html), list[str]()
    for index in range(0, len(pieces), 2):
        text, parts, position = unescape(pieces[index]), [], 0
        for start, end, key in mentions(text, user_names, in_formula):
            word = _link(
                escape(text[start:end]), key, theme, underlined=key not in keys and key not in plain
            )
            parts += [escape(text[position:start]), word]
            position = end
            keys.append(key)
        pieces[index] = "".join([*parts, escape(text[position:])])
    return "".join(pieces), list(dict.fromkeys(keys))


def _link(html: str, key: str, theme: Theme, underlined: bool) -> str:
    line = f"text-underline-style:dotted; text-decoration-color:{theme.muted}"
    return f"<a href='{key}' style='{line if underlined else 'text-decoration:none'}'>{html}</a>"


class TermLabel(QLabel):
    """A label in which every term of the glossary can be pointed at.

    Its text is plain unless `rich` is set, so that user input is never read as markup. Only
    prose and a lesson's text underline their terms.
    """

    terms_changed = Signal()

    def __init__(
        self,
        session: Session,
        text: str = "",
        role: str = "",
        wrap: bool = True,
        rich: bool = False,
    ) -> None:
        super().__init__()
        self._session, self._rich, self._source = session, rich, text
        self._term = ""
        self._keys: list[str] = []
        self._rendered: object = None
        self._earlier: Sequence[TermLabel] = ()
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.linkHovered.connect(self._on_link)
        self.linkActivated.connect(self._on_link)
        session.changed.connect(self._render)
        self._render()

    def text(self) -> str:
        """Return the text as it was given, without the links."""
        return self._source

    def setText(self, text: str) -> None:
        self._source = text
        self._render()

    def spoken_text(self) -> str:
        return spoken_text(self._source) if self._rich else self._source

    def set_term(self, key: str) -> None:
        """Make the whole text stand for one term."""
        self._term = key
        self._render()

    def follow(self, *earlier: "TermLabel") -> None:
        """Leave plain the terms that these labels, which are read first, have underlined."""
        self._earlier = earlier
        for each in earlier:
            each.terms_changed.connect(self._render)

    def _plain_terms(self) -> Collection[str]:
        if self.property("role") not in ("prose", "lesson") or self._session.theme.is_slide:
            return glossary().keys()
        return {key for each in self._earlier if each.isVisible() for key in each._keys}

    def term_boxes(self) -> list[TermBox]:
        return [TermBox(QRectF(self.rect()), key) for key in self._keys]

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        point_at(self._session, self, None)

    def _on_link(self, key: str) -> None:
        line_height = self.fontMetrics().height()
        cursor = self.mapFromGlobal(QCursor.pos())
        box = QRect(cursor - QPoint(20, line_height * 2 // 3), QSize(40, line_height * 4 // 3))
        box = box if self.rect().contains(cursor) else self.rect()
        point_at(self._session, self, TermBox(QRectF(box), key) if key in glossary() else None)

    @Slot()
    def _render(self) -> None:
        theme, classes = self._session.theme, self._session.scene.classes
        plain, is_heard = self._plain_terms(), expose(self, LabelInterface)
        if (rendered := (self._source, self._term, theme, classes, len(plain))) == self._rendered:
            return
        self._rendered, role = rendered, self.property("role")
        html = self._source if self._rich else escape(self._source).replace("\n", "<br>")
        if self._term:
            html, self._keys = _link(html, self._term, theme, underlined=False), [self._term]
        else:
            html, self._keys = linked(html, theme, classes, role == "formula", plain)
        if role == "prose":
            html = f"<div style='line-height:124%'>{html}</div>"
        is_rich = self._rich or bool(self._keys) or role == "prose"
        self.setTextFormat(Qt.TextFormat.RichText if is_rich else Qt.TextFormat.PlainText)
        # Qt gives a link a colour of its own unless the text names another.
        colour = {"hint": theme.muted, "heading": theme.muted, "warning": theme.warning}
        colour["cue"] = theme.accent
        style = f"<style>a {{ color: {colour.get(role, theme.ink)} }}</style>"
        text = style + html if is_rich else self._source
        if role in ("finding", "prose"):  # A line must not break inside "C = 1".
            text = text.replace(" = ", "\u00a0=\u00a0")
        super().setText(text)
        if is_heard and self.accessibleName():  # Qt reports only an unnamed label's new text.
            notify(self, QAccessible.Event.NameChanged)
        self.terms_changed.emit()
