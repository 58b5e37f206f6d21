"""Split a lesson's text into words, $formulas$, $$displayed formulas$$, **bold** and {numbers}."""

import difflib
import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from svmstudio.base import shortened
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.rules.measures import MEASURES

MAX_CHARACTERS = 3000
_MAX_WARNINGS = 8
_MARKUP = re.compile(r"(\\\$|\s*\$\$[^$]+\$\$[.,:;]?\s*|\$[^$\n]+\$[.,:;]?|\*\*|\{\w+\})")


class TokenKind(Enum):
    """The part that a token plays in a text."""

    WORDS = auto()
    BOLD = auto()
    FORMULA = auto()
    DISPLAYED = auto()
    NUMBER = auto()


class Token(NamedTuple):
    """One piece of a text."""

    kind: TokenKind
    typed: str
    content: str = ""
    """The name of a number, or the LaTeX of a formula."""


def tokenise(text: str) -> list[Token]:
    pieces = _MARKUP.split(shortened(text, MAX_CHARACTERS))
    # Splitting puts the markup at the odd positions.
    return [
        _markup_token(piece) if index % 2 else Token(TokenKind.WORDS, piece)
        for index, piece in enumerate(pieces)
        if piece
    ]


def _markup_token(piece: str) -> Token:
    typed = piece.strip()
    if typed == "**":
        return Token(TokenKind.BOLD, typed)
    if typed[0] == "{":
        return Token(
            TokenKind.NUMBER if typed[1:-1] in MEASURES else TokenKind.WORDS, typed, typed[1:-1]
        )
    if typed == "\\$":
        return Token(TokenKind.WORDS, "$")
    # The punctuation after a formula goes into it, since a line may break after any picture.
    latex, _, punctuation = typed.rpartition("$")
    latex = " ".join(latex.strip("$").split()) + (f"\\text{{{punctuation}}}" if punctuation else "")
    if typed.startswith("$$"):
        return Token(TokenKind.DISPLAYED, typed, f"\\displaystyle {latex}")
    return Token(TokenKind.FORMULA, typed, latex)


def _contents(texts: Iterable[str], *kinds: TokenKind) -> tuple[str, ...]:
    tokens = (token for text in texts for token in tokenise(text))
    return tuple(dict.fromkeys(t.content for t in tokens if t.kind in kinds and t.content))


def formulas_in(texts: Iterable[str]) -> tuple[str, ...]:
    return _contents(texts, TokenKind.FORMULA, TokenKind.DISPLAYED)


def numbers_in(texts: Iterable[str]) -> tuple[str, ...]:
    return _contents(texts, TokenKind.NUMBER)


def model_numbers_in(text: str) -> list[str]:
    """Return the names of a text's numbers that would give a hidden model away."""
    return sorted(name for name in numbers_in([text]) if MEASURES[name].needs_frame)


def misspelt_numbers(lesson: Lesson) -> tuple[str, ...]:
    """Return a warning for the first few words in braces that are nearly the names of numbers."""
    unknown = _contents((text for step in lesson.steps for text in step.texts), TokenKind.WORDS)
    return tuple(
        f"{{{name}}} is shown as typed. Did you mean {{{close[0]}}}?"
        for name in unknown[:_MAX_WARNINGS]
        if 2 < len(name) <= 30 and (close := difflib.get_close_matches(name, MEASURES, 1, 0.7))
    )
