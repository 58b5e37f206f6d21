"""Paint the words of a slide, as large as they fit."""

import math
from collections.abc import Callable, Mapping
from html import escape
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QRectF, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QTextTable
from PySide6.QtWidgets import QWidget

from svmstudio.classroom.text.answers import goals_of, letter, options_of, worked_answer
from svmstudio.classroom.text.pages import Passage, guess_text, page_of, passage_html
from svmstudio.course.rules.markup import Token, TokenKind
from svmstudio.workbench.commands import class_guesses
from svmstudio.workbench.drawing.theme import mixed
from svmstudio.workbench.drawing.vector_text import VectorText
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.accessible import TextInterface, expose
from svmstudio.workbench.widgets.bindings import MOVING_INTERVAL_MS, bind_while_visible
from svmstudio.workbench.words.spoken import spoken_text

_SMALLEST = 5.0


class _Words(NamedTuple):
    """What a slide says. The earlier groups of passages are shown only while there is room."""

    pinned: str = ""
    earlier: tuple[list[Passage], ...] = ()
    newest: tuple[Passage, ...] = ()
    question: str = ""
    choices: Mapping[int, str] = {}
    closing: tuple[Passage, ...] = ()


def _words(session: Session) -> _Words:
    if (position := session.state.playback.lesson) is None:
        return _Words()
    step, stage, exercise = position.step, position.snapshot.stage, position.exercise
    groups = page_of(session, position)
    is_new = bool(stage.text.strip()) or not (stage.predict or exercise)
    newest = tuple(groups.pop()) if groups and is_new else ()
    words = _Words(position.snapshot.staging.pinned_text, tuple(groups), newest)
    if exercise is None:
        return words._replace(question=stage.predict, choices=stage.offered_choices)
    if not position.is_revealed:
        goals = (Passage(f"• {goal}") for goal in goals_of(step, exercise))
        return words._replace(
            question=exercise.question, choices=options_of(exercise), closing=tuple(goals)
        )
    guess = class_guesses.present_guess(session)
    # The answer follows, so the verdict is told only whether this guess is right.
    rights = [k for k, reply in enumerate(exercise.replies) if reply.is_right and k == guess.choice]
    verdict = guess_text(guess, options_of(exercise), rights)
    answer = f"**Answer:** {worked_answer(step, exercise)}"
    return words._replace(question=exercise.question, closing=(Passage(verdict), Passage(answer)))


class SlideText(QWidget):
    """The text of the step so far. A click on a choice records it as the class's guess."""

    changed = Signal()
    """Emitted when the words may need another height."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._document = VectorText(1, "")
        self._laid_out_for: object = None
        self._position: object = None
        self.pixels = 0
        """The size of the text that is shown."""
        self.setAccessibleName("Slide text")
        self._timer = QTimer(self, singleShot=True, interval=MOVING_INTERVAL_MS)
        self._timer.timeout.connect(self.changed)
        bind_while_visible(session, self, self._refresh_soon)

    @property
    def document_height(self) -> int:
        return math.ceil(self._document.size().height())

    def text(self) -> str:
        return self._document.toPlainText()

    def _refresh_soon(self) -> None:
        if not self._session.dragging or self._session.state.playback.lesson is not self._position:
            self.changed.emit()
        elif not self._timer.isActive():
            self._timer.start()

    def fit(self, width: int, height: int, max_height: int, size: float) -> int:
        """Lay the words out, and return the height that they take.

        Past `height`, the earlier text goes. Past `max_height`, the rest is smaller than `size`.
        """
        is_brief = height < max_height
        session, words = self._session, _words(self._session)
        self._position, theme = session.state.playback.lesson, session.theme
        # Formulas are named here, and not placed, so this says cheaply whether anything changed.
        plain = self._html(words, lambda _, token: escape(token.content), 0, is_brief)
        if (key := (plain, width, height, size, theme)) != self._laid_out_for:
            self._laid_out_for = key
            while (needed := self._lay_out(words, width, theme.px(size), is_brief)) > height:
                if words.earlier:
                    words = words._replace(earlier=words.earlier[1:])
                elif needed > max_height and size > _SMALLEST:
                    size *= 0.95
                else:
                    break
            if expose(self, TextInterface):
                self.setAccessibleDescription(spoken_text(plain))
            self.update()
        return self.document_height

    def _lay_out(self, words: _Words, width: int, pixels: int, is_brief: bool) -> float:
        self.pixels = pixels
        self._document = document = VectorText(pixels, self._session.theme.ink)

        def formula(drawing: str, token: Token) -> str:
            return document.formula(drawing, width - pixels, token.kind == TokenKind.DISPLAYED)

        document.lay_out(self._html(words, formula, pixels, is_brief), width)
        return document.size().height()

    def _html(
        self, words: _Words, formula: Callable[[str, Token], str], pixels: int, is_brief: bool
    ) -> str:
        session, theme, html = self._session, self._session.theme, ""
        gap = round((0.3 if is_brief else 0.55) * pixels)

        def block(passage: Passage, first_gap: int) -> str:
            return passage_html(session, passage, formula, gap, first_gap)

        if words.pinned:
            cell = f"<td style='padding:{gap // 2}px'>{block(Passage(words.pinned), 0)}</td>"
            html = (
                f"<table width=100% cellspacing=0 bgcolor='{theme.window}'><tr>{cell}</tr></table>"
            )
        for passage in (*chain.from_iterable(words.earlier), *words.newest):
            html += block(passage, gap if html else 0)
        if words.question:
            question = block(Passage(words.question), gap if html else 0)
            html += f"<div style='font-weight:bold'>{question}</div>"
        chosen, cells = class_guesses.present_guess(session).choice, []
        for index, text in words.choices.items():
            colour = mixed(theme.paper, theme.accent, 0.2) if index == chosen else theme.paper
            style = f"bgcolor='{colour}' valign=middle style='padding:{gap // 3}px {pixels // 3}px'"
            mark = f"<b style='color:{theme.accent}'>{letter(index)}</b>"
            cells.append(
                f"<td {style} width={pixels}>{mark}</td><td {style}>{block(Passage(text), 0)}</td>"
            )
        if cells:
            is_one_row = is_brief and _are_short(words.choices)
            rows = "".join(cells) if is_one_row else "</tr><tr>".join(cells)
            html += (
                f"<table {'width=100%' * is_one_row} cellspacing=0 "
                f"style='margin-top:{gap}px'><tr>{rows}</tr></table>"
            )
        return html + "".join(block(passage, gap) for passage in words.closing)

    def choice_boxes(self) -> dict[int, QRectF]:
        """Return where each choice is written."""
        indices = list(_words(self._session).choices)
        frames = self._document.rootFrame().childFrames()
        if not (indices and frames and isinstance(table := frames[-1], QTextTable)):
            return {}
        layout, boxes = self._document.documentLayout(), {}
        for position, index in enumerate(indices):
            row, column = divmod(2 * position, table.columns())
            cells = (table.cellAt(row, column + offset) for offset in (0, 1))
            mark, text = (
                layout.blockBoundingRect(cell.firstCursorPosition().block()) for cell in cells
            )
            boxes[index] = mark.united(text)
        return boxes

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, box in self.choice_boxes().items():
            if box.adjusted(-4, -4, 4, 4).contains(event.position()):
                class_guesses.choose(self._session, index)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._document.drawContents(painter)


def _are_short(choices: Mapping[int, str]) -> bool:
    return sum(len(text) + 6 for text in choices.values()) < 90
