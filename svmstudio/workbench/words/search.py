"""Rank what the search box can open by how well it matches a few words or a plain question."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

import numpy as np

_WORD = re.compile(r"\w+")
_ENDINGS = re.compile(r"(?<=...)(ations?|ing|ed|es|e|s)$")
_ASKING = re.compile(r"^\W*what('s| is| are| does) +(an? |the )?| +(do|mean)\W*$", re.IGNORECASE)
_FILLERS = frozenset(
    _WORD.findall(
        "a an and are as at be by can could do does for from how i if in is it its me my of on or "
        "see should show that the there these this to want what when where which who why will "
        "with would"
    )
)


class Kind(StrEnum):
    """What a result is. Among equal matches, an earlier kind comes first."""

    VIEW = "View"
    COMMAND = "Command"
    SAMPLE = "Sample"
    LESSON = "Lesson"
    TERM = "Term"


@dataclass(frozen=True, eq=False)
class Searchable:
    """Something that the search can find and open."""

    kind: Kind
    title: str
    open: Callable[[], object]
    description: str = ""
    keywords: str = ""
    is_at_hand: bool = True
    """Whether it opens on the user's own scene. Otherwise it ranks lower."""


@lru_cache(2048)
def _stems(text: str) -> tuple[str, ...]:
    words = _WORD.findall(text.casefold().replace("iz", "is"))
    return tuple(_ENDINGS.sub("", word) for word in words if word not in _FILLERS)


def _words(text: str) -> list[str]:
    """Return the words of a title or a query, without a title's symbol, as in "Slack ξ"."""
    return [word for word in _WORD.findall(text.casefold()) if len(word) > 1] or [text.casefold()]


def _asks_about(query: str, term: str) -> bool:
    """Tell whether a query asks what a term is, by its words or by the symbol that ends it."""
    subject = _ASKING.sub("", query).strip(" ?")
    is_symbol = len(subject) == 1 and term.casefold().endswith(f" {subject.casefold()}")
    return is_symbol or _words(term) == _words(subject)


def _match(stem: str, text: str, is_unfinished: bool) -> float:
    stems = _stems(text)
    if stem in stems:
        return 1.0
    return (
        0.6
        if (is_unfinished or len(stem) > 3) and any(each.startswith(stem) for each in stems)
        else 0.0
    )


def ranked(query: str, candidates: Sequence[Searchable]) -> list[Searchable]:
    """Return the candidates that match any word, the best first.

    A word counts for more in a title, and for less the more candidates it matches.
    """
    stems = _stems(query) or tuple(_WORD.findall(query.casefold()))
    scores, n_matched = np.zeros((2, len(candidates)))
    for stem in stems:
        is_unfinished = stem is stems[-1]
        matches = np.array(
            [
                max(weight * _match(stem, text, is_unfinished) for weight, text in _fields(each))
                for each in candidates
            ]
        )
        scores += matches * math.log(2 + len(candidates) / (1 + np.count_nonzero(matches)))
        n_matched += matches > 0
    for index, each in enumerate(candidates):
        is_named = _words(each.title) == _words(query)
        is_named |= each.kind == Kind.TERM and _asks_about(query, each.title)
        scores[index] *= (2.0 if is_named else 1.0) * (1.25 if each.kind == Kind.VIEW else 1.0)
        if not each.is_at_hand:  # It would replace the points, so a near miss must not lead.
            scores[index] *= 0.7 if n_matched[index] == len(stems) else 0.3
    order = sorted(
        np.flatnonzero(scores).tolist(),
        key=lambda k: (-scores[k], list(Kind).index(candidates[k].kind)),
    )
    by_title: dict[tuple[Kind, str], Searchable] = {}
    for each in (candidates[index] for index in order):
        by_title.setdefault((each.kind, each.title), each)
    return list(by_title.values())


def _fields(candidate: Searchable) -> list[tuple[float, str]]:
    # A view's description is the question that it answers. The others' are long and less telling.
    weight = 0.9 if candidate.kind == Kind.VIEW else 0.3
    return [(1.0, candidate.title), (0.8, candidate.keywords), (weight, candidate.description)]
