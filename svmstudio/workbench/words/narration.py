"""Explain a solver's step in plain words: why these points, why together, and why it stopped."""

import math
from typing import NamedTuple

import numpy as np

from svmstudio.base import count, number
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.steps import StepDetail
from svmstudio.svm.machines.options import PENALTY, Task
from svmstudio.svm.solvers.trace import StepKind
from svmstudio.workbench.words.happening import push_change
from svmstudio.workbench.words.phrases import NOUNS, joined

_SETTLING = (
    "The limits on the pushes, or the settings, glide to their new values. Each picture is the "
    "best answer for the values so far."
)
_HOW_MANY_MOVE = {
    StepKind.NEWTON: "This is a Newton step of the fast path, which moves all the free "
    "multipliers.",
    StepKind.CHUNK: "Chunking solves a QP in all the non-zero multipliers and the worst violators.",
    StepKind.DECOMPOSITION: "Decomposition solves a QP in a working set: the worst violators, with "
    "some free multipliers from the last set.",
    StepKind.WHOLE_QP: "A QP library solves for all the multipliers at once.",
    StepKind.INTERIOR_POINT: "SMO was barely advancing, so an interior-point method took this "
    "step.",
    StepKind.WITH_W: "There are many points, so this step was found by working with w itself.",
    StepKind.POLISH: "It only removes the last tiny errors.",
    StepKind.REST: "The record is full, so this step stands for all the remaining ones.",
}


_WHY_THIS_PAIR = {
    StepKind.SECOND_ORDER: "Paired with point {j}, point {i} improves the solution most.",
    StepKind.FIRST_ORDER: "No other pair is as badly matched.",
    StepKind.PLATT: "Platt's rules go through the points in turn, and have reached point {i}.",
    StepKind.FAST_PAIR: "The fast path found no better pair in its working set.",
    StepKind.USER: "You chose them.",
    StepKind.GIVEN: "Your solver chose them.",
}


class Narration(NamedTuple):
    """What the solver is doing, as a heading and in plain words."""

    heading: str
    plain: str


def aim_of(scene: Scene) -> str:
    """Say what the solver is trying to do, with one idea at a time: push, limit and balance."""
    line = NOUNS[scene.task].line
    if scene.task == Task.FEATURES:
        return (
            "The solver looks for the patterns along which the points differ most. It finds them "
            "all at once, from the eigenvalues of the Gram matrix."
        )
    if not scene.on_smo:
        return (
            f"The solver looks for the {line} that best balances a close fit against simplicity. "
            "It uses linear algebra, so there are no steps to watch."
        )
    goal = {
        Task.CLASSIFY: "a wide margin with few points inside",
        Task.REGRESS: "a flat curve with few points outside its tube",
        Task.NOVELTY: "a tight region that holds most of the points",
    }[scene.task]
    sentences = [f"The solver chooses how hard each point pushes, to get {goal}."]
    if scene.machine.boxed and np.isfinite(scene.options.C):
        name = ", C" if PENALTY in scene.machine.parameters else ""
        sentences.append(f"A push has a limit{name}.")
    if scene.options.offset == "free":
        sentences.append(f"{_balance(scene.task)}, so a step changes two pushes.")
    return " ".join(sentences)


def _balance(task: Task) -> str:
    if task == Task.CLASSIFY:
        return "The classes must push equally hard"
    if task == Task.REGRESS:
        return "The upward and downward pushes must be equal"
    return "The total push must stay the same"


def _when_it_stops(scene: Scene) -> str:
    places = {
        Task.CLASSIFY: "on or inside the margin",
        Task.REGRESS: "on or outside the tube",
        Task.NOVELTY: "on or outside the edge",
    }
    return f"It stops when no step helps. Then a point pushes only if it is {places[scene.task]}."


def narrate(frame: Frame | None) -> Narration:
    if frame is None:
        return Narration("Solving…", "")
    if frame.report is None:
        return Narration("No solution.", str(frame.error or ""))
    scene, solution, timeline, step = frame.scene, frame.report.solution, frame.timeline, frame.step
    if solution is None:
        machines = len(frame.report.fitted.solutions)
        return Narration(f"{machines} two-class machines.", "Choose a pair to look inside one.")
    if not timeline.steppable:
        return Narration("Solved.", f"The method was {solution.method}.")
    overview = f"{aim_of(scene)}\n{_when_it_stops(scene)}"
    if frame.given and timeline.step == frame.given.fault_step and not timeline.playing:
        return Narration(f"Your step {timeline.step:,} goes wrong.", frame.given.about_steps)
    if frame.given and timeline.finished:
        return Narration(
            f"Your solver ends after {count(timeline.step, 'step')}.", repr(frame.given)
        )
    if timeline.is_settling:
        return Narration("The model is settling.", f"{_SETTLING}\n{aim_of(scene)}")
    if timeline.finished and not solution.converged:
        return Narration("Stopped.", frame.why_unconverged())
    if timeline.finished and frame.own_choice is None:
        return Narration("The solver has finished.", overview)
    if step is None or timeline.playing:
        return Narration(f"Step {timeline.step:,}.", overview)
    if step.slice is None:
        changed = count(int(np.count_nonzero(step.before != step.after)), "push", "pushes")
        plain = f"This step adjusts {changed}. {_HOW_MANY_MOVE.get(step.kind, '')}".strip()
        return Narration(f"Step {timeline.step:,}.", plain)
    names = joined([str(row + 1) for row in step.rows.tolist()])
    heading = f"Step {timeline.step:,} adjusts point{'s' * (len(step.rows) > 1)} {names}."
    reasons = {
        "Why these?" if len(step.rows) > 1 else "Why this one?": _why_chosen(step, scene.task),
        "Why together?" if len(step.rows) > 1 else "Why alone?": _why_together(step, scene),
        "Why stop here?": _why_stopped(step),
    }
    plain = "\n".join(
        f"{question} {answer}" for question, answer in reasons.items() if answer
    ) + _setback(frame, frame.before.report if frame.before else None)
    return Narration(heading, plain + (_comparison(frame, step) if frame.own_choice else ""))


def _why_chosen(step: StepDetail, task: Task) -> str:
    points = [row + 1 for row in step.rows.tolist()]
    sentences = [
        f"Point {point} was {place}, so it {push_change(step, index)}."
        for index, point in enumerate(points)
        if (place := _place(step, index, task))
    ][:1]
    if step.start.constant and not step.start.coefficients.any():
        sentences = ["At first, every point is badly placed."]
    if len(points) == 2:
        sentences.append(_WHY_THIS_PAIR[step.kind].format(i=points[0], j=points[1]))
    return " ".join(sentences)


def _place(step: StepDetail, index: int, task: Task) -> str:
    """Return where a point lay before the step, if that explains the change in its push."""
    start, row = step.start, step.places[index]
    f, target = start.values[row], start.problem.target[row]
    if task == Task.REGRESS:
        shortfall = (f - target if step.starred[index] else target - f) - start.level
        side = "inside" if abs(target - f) < start.level else "above" if target > f else "below"
        place = f"{side} the tube"
    elif task == Task.NOVELTY:
        shortfall, place = -f, f"{'outside' if f < 0 else 'inside'} the region"
    else:
        shortfall = start.level - target * f
        place = f"{'inside' if shortfall > 0 else 'beyond'} the margin"
        place = "on the wrong side" if target * f < 0 else place
    direction = np.sign(step.after[index] - step.before[index])
    return place if direction * shortfall > 16 * start.rounding else ""


def _why_together(step: StepDetail, scene: Scene) -> str:
    if len(step.rows) == 1:
        is_alone = scene.options.offset != "free"
        return "This machine needs no balance, so one push can change alone." if is_alone else ""
    first, second = (step.after - step.before).tolist()
    if not math.isclose(abs(first), abs(second), rel_tol=1e-4) and step.kind == StepKind.GIVEN:
        return f"{_balance(scene.task)}, but the two pushes change by different amounts."
    change = f"one push grows by {number(abs(first))} and the other shrinks by as much"
    if first * second > 0:
        change = f"both pushes {'grow' if first > 0 else 'shrink'} by {number(abs(first))}"
    return f"{_balance(scene.task)}, so {change}."


def _why_stopped(step: StepDetail) -> str:
    assert step.slice is not None
    for row, after, limit in zip(step.rows.tolist(), step.after, step.slice.limits, strict=True):
        if after == limit and step.clipped:
            return f"Point {row + 1} has reached its limit."
        if after == 0 and step.clipped:
            return f"Point {row + 1}'s push has fallen to 0."
    if step.kind == StepKind.GIVEN and not math.isclose(
        np.abs(step.after - step.before).max(), step.slice.reach, rel_tol=1e-4
    ):
        return "This is not the best amount."
    return "This is the best amount, and a larger change would overshoot."


def _setback(frame: Frame, before: Report | None) -> str:
    """Say why a step can add errors, which otherwise looks like a fault of the solver."""
    if before is None or frame.report is None or not frame.scene.two_classes:
        return ""
    earlier, now = int(before.wrong.sum()), int(frame.report.wrong.sum())
    if now <= earlier:
        return ""
    return (
        f"\nThe errors rise from {earlier:,} to {now:,}. That is normal before the solver finishes."
    )


def _comparison(frame: Frame, step: StepDetail) -> str:
    assert frame.own_choice is not None
    points = joined([str(row + 1) for row in frame.own_choice.rows])
    verdict = " You matched or beat it!" if step.gain >= frame.own_choice.gain * (1 - 1e-9) else ""
    return (
        f"\nYou raise the dual by {number(max(step.gain, 0.0))}. The solver would have taken "
        f"{points}, and raised it by {number(frame.own_choice.gain)}.{verdict}"
    )
