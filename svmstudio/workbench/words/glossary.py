"""The glossary: one definition for each term, and a way to find the terms in a sentence."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from svmstudio.base.assets import ASSETS

# A word ends at anything but a Latin letter, so that "Σξ" and "α₁" hold terms and "plot" does not.
_WORD_START, _WORD_END = "(?<![A-Za-z])", "(?![A-Za-z])"


@dataclass(frozen=True)
class Term:
    """One entry of the glossary. `assets/glossary.toml` describes the fields."""

    key: str
    title: str
    text: str
    names: list[str]
    symbols: Collection[str] = ()
    shows: str = ""


class Mention(NamedTuple):
    """The place in a text where a term appears."""

    start: int
    end: int
    key: str


@cache
def glossary() -> dict[str, Term]:
    entries = tomllib.loads((ASSETS / "glossary.toml").read_text(encoding="utf-8"))
    return {key: Term(key, **entry) for key, entry in entries.items()}


def mentions(
    text: str, user_names: Collection[str] = (), in_formula: bool = False
) -> Iterator[Mention]:
    """Yield the terms in a plain text.

    A word in `user_names`, such as a class that is called C, is not taken for a term.
    """
    pattern, keys = _spellings(in_formula)
    for match in pattern.finditer(text):
        if match[0] not in user_names:
            yield Mention(*match.span(), keys[match[0]])


@cache
def _spellings(in_formula: bool) -> tuple[re.Pattern[str], dict[str, str]]:
    """Return a pattern that matches the longest spelling of any term, and each spelling's key."""
    keys = {}
    for term in glossary().values():
        for name in [*term.names, *(term.symbols if in_formula else ())]:
            keys[name] = term.key
            if len(name) > 2:
                for form in (name, name[0].upper() + name[1:]):
                    keys[form] = keys[f"{form}s"] = term.key
    longest_first = sorted(keys, key=len, reverse=True)
    symbols = "|".join(re.escape(name) for name in longest_first if not name.isascii())
    words = "|".join(re.escape(name) for name in longest_first if name.isascii())
    # Testing for the start of a word once, and not for each spelling, is many times quicker.
    return re.compile(f"{symbols}|{_WORD_START}(?:{words}){_WORD_END}"), keys
