"""The words that the explanations share, so that one thing has one name."""

from collections.abc import Sequence
from typing import NamedTuple

from svmstudio.base import count, shortened
from svmstudio.svm.machines.options import Task


class Nouns(NamedTuple):
    """What a task calls its solution, and the band around that."""

    line: str
    band: str
    misfit: str
    """Where a point lies if it adds to the cost."""


NOUNS = {
    Task.CLASSIFY: Nouns("boundary", "margin", "inside the margin"),
    Task.REGRESS: Nouns("curve", "tube", "outside the tube"),
    Task.NOVELTY: Nouns("edge of the normal region", "normal region", "outside the region"),
    Task.FEATURES: Nouns("component", "component", ""),
}


def joined(parts: list[str]) -> str:
    """Join the parts of a list, as in "a, b and c"."""
    return " and ".join([", ".join(parts[:-1]), parts[-1]]) if len(parts) > 1 else "".join(parts)


_PLURAL_VERBS = {"is": "are", "has": "have", "pushes": "push"}


def share_of(amount: int, total: int, noun: str, verb: str) -> str:
    """Return a subject and its verb, such as "2 of the 20 points lie", from the singular forms."""
    plural = _PLURAL_VERBS.get(verb, verb.removesuffix("s"))
    if amount == 0:
        return f"None of the {count(total, noun)} {verb}"
    return f"{amount:,} of the {count(total, noun)} {verb if amount == 1 else plural}"


def class_name(classes: Sequence[str], label: int | None, length: int = 24) -> str:
    """Return the name of one side of a pair of classes."""
    return "the rest" if label is None else shortened(classes[label], length)
