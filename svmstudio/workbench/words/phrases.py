"""The words that the explanations share, so that one thing has one name."""

from typing import NamedTuple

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
