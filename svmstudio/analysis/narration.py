"""Describes a solver step in rich text, using its own numbers. Points are numbered from 1."""

import numpy as np

from svmstudio.analysis.steps import StepDetail
from svmstudio.solvers.trace import Kind
from svmstudio.wording import count, distinct_numbers, number

_PAIR_TEMPLATES = {
    Kind.SECOND_ORDER: "Point {i} breaks the KKT conditions most, and point {j} promises the "
    "largest gain with it.",
    Kind.FIRST_ORDER: "Points {i} and {j} disagree most about b, by {violation}.",
    Kind.PLATT: "Platt's sweep reaches point {i}, which breaks KKT, and pairs it with point {j}.",
    Kind.USER: "You chose points {i} and {j}.",
    Kind.FAST_PAIR: "Fast path: points {i} and {j} are the best pair in its working set.",
}
_SET_TEMPLATES = {
    Kind.NEWTON: "A Newton step of the fast path moves all {size} free multipliers at once.",
    Kind.CHUNK: "Chunking hands the QP library {size} multipliers: all the non-zero ones, and the "
    "worst violators.",
    Kind.DECOMPOSITION: "Decomposition hands the QP library a working set of {size}: the worst "
    "violators, with some free multipliers from the last set.",
    Kind.WHOLE_QP: "The QP library solves for all {size} multipliers at once.",
    Kind.INTERIOR_POINT: "SMO was barely advancing, so an interior-point method moves {size} "
    "multipliers at once.",
    Kind.REST: "The record is full, so this stands for all the remaining steps.",
    Kind.POLISH: "The tolerance was already met. The fast path now removes the last violation, "
    "{violation}, so that the picture is exact at any zoom.",
}
_ALL_MOVE = (Kind.NEWTON, Kind.POLISH, Kind.INTERIOR_POINT)


def multiplier_names(step: StepDetail) -> list[str]:
    letters = zip("ij"[: len(step.rows)], step.starred, strict=False)
    return [f"α{'*' if starred else ''}<sub>{letter}</sub>" for letter, starred in letters]


def narrate(step: StepDetail) -> str:
    gain = f"The dual rises by {number(max(step.gain, 0.0))}."
    violation = number(step.violation)
    if step.slice is None:
        description = _SET_TEMPLATES[step.kind].format(
            size=f"{len(step.rows):,}", violation=violation
        )
        changed = count(int(np.count_nonzero(step.before != step.after)), "multiplier")
        return (
            f"{description} {gain}"
            if step.kind in _ALL_MOVE
            else f"{description} {changed} changed. {gain}"
        )
    points = (step.rows + 1).tolist()
    if len(points) == 1:
        chooser = "You chose" if step.kind == Kind.USER else "The solver chooses"
        reason = (
            f"{chooser} point {points[0]}. With no equality to keep, its multiplier moves alone."
        )
    else:
        reason = _PAIR_TEMPLATES[step.kind].format(i=points[0], j=points[1], violation=violation)
    changes = ", ".join(
        "{}&nbsp;{}&nbsp;→&nbsp;{}".format(name, *distinct_numbers(before, after))
        for name, before, after in zip(multiplier_names(step), step.before, step.after, strict=True)
    )
    if np.isinf(step.slice.reach):
        outcome = "The dual has no top along this line, so the step runs to the edge of the box."
    elif step.clipped:
        outcome = "The best spot on the line (×) lies outside the box, so the step is clipped."
    else:
        outcome = "The step reaches the best spot on the line."
    return f"{reason} {changes}. {outcome} {gain}"
