"""Describes a solver step: first as points and a boundary, and then as multipliers."""

from typing import NamedTuple

import numpy as np

from svmstudio.base import count, number
from svmstudio.base.wording import distinct_numbers, subscript
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.steps import StepDetail
from svmstudio.svm.machines.options import Task
from svmstudio.svm.solvers.trace import StepKind
from svmstudio.workbench.words.phrases import NOUNS, joined

_WHY_THIS_PAIR = {
    StepKind.SECOND_ORDER: "Point {i} breaks the optimality conditions most, and point {j} is the "
    "partner that promises the largest gain.",
    StepKind.FIRST_ORDER: "Points {i} and {j} break the optimality conditions most, in opposite "
    "ways.",
    StepKind.PLATT: "Platt's sweep reaches point {i}, which breaks the optimality conditions, and "
    "pairs it with point {j}.",
    StepKind.USER: "",
    StepKind.FAST_PAIR: "They are the best pair in the working set of the fast path.",
}
_HOW_MANY_MOVE = {
    StepKind.NEWTON: "This is a Newton step of the fast path, which moves all the free "
    "multipliers.",
    StepKind.CHUNK: "Chunking solves a QP in all the non-zero multipliers and the worst violators.",
    StepKind.DECOMPOSITION: "Decomposition solves a QP in a working set: the worst violators, with "
    "some free multipliers from the last set.",
    StepKind.WHOLE_QP: "A QP library solves for all the multipliers at once.",
    StepKind.INTERIOR_POINT: "SMO was barely advancing, so an interior-point method took this "
    "step.",
    StepKind.REST: "The record is full, so this step stands for all the remaining ones.",
}


class Narration(NamedTuple):
    """What the solver is doing, as a heading, in plain words and in terms of the multipliers."""

    heading: str
    plain: str
    technical: str = ""


def aim_of(scene: Scene) -> str:
    """Say what the solver is trying to do."""
    if scene.task == Task.FEATURES:
        return (
            "The solver looks for the patterns along which the points differ most. It finds them "
            "all at once, from the eigenvalues of the Gram matrix."
        )
    if not scene.on_smo:
        return (
            f"The solver looks for the {NOUNS[scene.task].line} that best balances a close fit "
            "against simplicity. It uses linear algebra, so there are no steps to watch."
        )
    goal, balance = {
        Task.CLASSIFY: (
            "the boundary with the widest margin and the fewest points inside it",
            "the two classes must always push equally hard",
        ),
        Task.REGRESS: (
            "the flattest curve that keeps the points in or near the tube",
            "the upward and downward pushes must always be equal",
        ),
        Task.NOVELTY: (
            "a tight region that holds most of the points",
            "the total push must stay the same",
        ),
    }[scene.task]
    step = "picks one point, and adjusts its push"
    if scene.options.offset == "free":
        step = f"changes the pushes of two points at once, because {balance}"
    return (
        f"The solver looks for {goal}. Think of each point as pushing on the "
        f"{NOUNS[scene.task].line}. An ordinary step {step}. Correcting one push can upset others, "
        "so it takes many steps."
    )


def narrate(frame: Frame | None) -> Narration:
    if frame is None:
        return Narration("Solving…", "")
    if frame.report is None:
        return Narration("No solution.", str(frame.error or ""))
    solution, timeline, step = frame.report.solution, frame.timeline, frame.step
    if solution is None:
        machines = len(frame.report.fitted.solutions)
        return Narration(f"{machines} two-class machines.", "Choose a pair to look inside one.")
    if not timeline.steppable:
        return Narration("Solved.", f"The method was {solution.method}.")
    if timeline.finished and not solution.converged:
        return Narration("Stopped.", frame.report.fitted.why_unconverged())
    if timeline.finished and (step is None or step.kind == StepKind.POLISH):
        solved = "Every point now meets the optimality conditions."
        return Narration("Solved.", f"{solved} {frame.remark}".strip())
    if step is None:
        return _start(frame)
    heading = f"Step {timeline.step:,}"
    if step.slice is None:
        changed = count(int(np.count_nonzero(step.before != step.after)), "push", "pushes")
        plain = (
            f"The solver works on {count(len(np.unique(step.rows)), 'point')} at once, and "
            f"adjusts {changed}."
        )
        technical = f"{_HOW_MANY_MOVE.get(step.kind, '')} {_gain(step)}"
    else:
        before = frame.before.report if frame.before else None
        plain, technical = _in_plain_words(step, before, frame.scene.task), _in_multipliers(step)
        plain += _setback(frame, before)
    if frame.rival is not None:
        plain += _comparison(frame, step)
    if timeline.finished:
        heading = f"{heading}, solved"
        plain = f"{plain} Every point now meets the optimality conditions."
    return Narration(f"{heading}.", plain, technical.strip())


def _start(frame: Frame) -> Narration:
    assert frame.report is not None and frame.report.solution is not None
    if not frame.timeline.cold:
        plain = "The points start with the pushes that they had before the edit."
    elif frame.report.support.any():
        plain = "Some points start with a push, because ν fixes the total."
    else:
        plain = f"No point pushes yet, so there is no {NOUNS[frame.scene.task].line}."
    technical = (
        "A point's push is its multiplier α. The worst KKT violation is "
        f"{number(frame.report.solution.violation)}."
    )
    return Narration("Step 0.", plain, technical)


def _in_plain_words(step: StepDetail, before: Report | None, task: Task) -> str:
    assert step.slice is not None
    points = [str(row + 1) for row in step.rows.tolist()]
    chooser = "You pick" if step.kind == StepKind.USER else "The solver picks"
    names = f"point{'s' if len(points) > 1 else ''} {joined(points)}"
    reasons = [before and _reason(step, index, before) for index in range(len(points))]
    sentences = [f"{chooser} {names}."]
    # A point that has a reason of its own comes first, because its partner only follows it.
    for index in sorted(range(len(points)), key=lambda index: not reasons[index]):
        change = _push(step.before[index], step.after[index], step.slice.limits[index])
        if task == Task.REGRESS:  # A point has one multiplier for each direction.
            change += " downwards" if step.starred[index] else " upwards"
        if reasons[index]:
            change = f"was {reasons[index]}, so it {change}"
        elif any(reasons):
            change += ", to keep the balance"
        sentences.append(f"Point {points[index]} {change}.")
    return " ".join([*sentences, f"The {NOUNS[task].line} is then redrawn from the new pushes."])


def _setback(frame: Frame, before: Report | None) -> str:
    """Say why a step can add errors, which otherwise looks like a fault of the solver."""
    if before is None or frame.report is None or not frame.scene.two_classes:
        return ""
    earlier, now = int(before.wrong.sum()), int(frame.report.wrong.sum())
    if now <= earlier:
        return ""
    return (
        f" The errors rise from {earlier:,} to {now:,}, because a step adjusts only the points "
        "that it picks. The others must wait for their turn."
    )


def _reason(step: StepDetail, index: int, before: Report) -> str:
    """Return where a point lay before the step, if that explains the change in its push."""
    assert before.solution is not None
    row, task, level = step.rows[index], before.fitted.options.task, before.solution.level
    margin, shortfall = before.margins[row], before.signed_slack[row]
    if task == Task.REGRESS:
        shortfall = (-margin if step.starred[index] else margin) - level
        side = "inside" if abs(margin) < level else "above" if margin > 0 else "below"
        place = f"{side} the tube"
    elif task == Task.NOVELTY:
        place = f"{'outside' if shortfall > 0 else 'inside'} the region"
    elif margin < 0:
        place = "on the wrong side"
    else:
        place = f"{'inside' if shortfall > 0 else 'beyond'} the margin"
    direction = np.sign(step.after[index] - step.before[index])
    return place if direction * shortfall > 16 * before.solution.rounding else ""


def _push(before: float, after: float, limit: float) -> str:
    if after == before:
        return "keeps its push"
    if after == 0:
        return "stops pushing"
    if after >= limit:
        return "now pushes with its full strength"
    if before == 0:
        return "starts to push"
    return "pushes harder" if after > before else "pushes less hard"


def multiplier_name(step: StepDetail, index: int) -> str:
    """Return a name such as α₁₆, whose number is the one that the plot gives the point."""
    return f"α{'*' if step.starred[index] else ''}{subscript(int(step.rows[index]) + 1)}"


def _in_multipliers(step: StepDetail) -> str:
    assert step.slice is not None
    if len(step.rows) == 1:
        reason = "There is no equality constraint, so one multiplier can move alone."
    else:
        reason = _WHY_THIS_PAIR[step.kind].format(i=step.rows[0] + 1, j=step.rows[1] + 1)
    moves = []
    for index in range(len(step.rows)):
        before, after = distinct_numbers(step.before[index], step.after[index])
        moves.append(f"{multiplier_name(step, index)} goes from {before} to {after}")
    if np.isinf(step.slice.reach):
        limit = "The dual has no maximum in this direction, so the step runs to a limit. "
    elif step.clipped:
        limit = "A multiplier reaches a limit, which cuts the step short. "
    else:
        limit = ""
    return f"A push is a multiplier: {joined(moves)}. {reason} {limit}{_gain(step)}"


def _gain(step: StepDetail) -> str:
    return f"The dual rises by {number(max(step.gain, 0.0))}."


def _comparison(frame: Frame, step: StepDetail) -> str:
    assert frame.rival is not None
    points = joined([str(row + 1) for row in frame.rival.rows])
    verdict = " You matched or beat it!" if step.gain >= frame.rival.gain * (1 - 1e-9) else ""
    return (
        f" You raise the dual by {number(max(step.gain, 0.0))}. The solver would have taken "
        f"{points}, and raised it by {number(frame.rival.gain)}.{verdict}"
    )
