"""Describe each point's role in the solution in words."""

import numpy as np

from svmstudio.base import Ints, number
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.uniqueness import touching
from svmstudio.svm.machines.options import Task

IDLE, FREE, BOUNDED, WRONG, BREAKS, UNUSED, DENSE = range(7)
_STATES = {
    Task.CLASSIFY: ("beyond the margin", "on the margin", "inside the margin", "wrong side"),
    Task.REGRESS: ("inside the tube", "on the tube's edge", "outside the tube", ""),
    Task.NOVELTY: ("inside the region", "on the edge", "on the edge", "outlier"),
}
_SENTENCES = {
    Task.CLASSIFY: (
        "It lies beyond the margin, so it does not push on the boundary.",
        "It is a support vector that lies exactly on the edge of the margin.",
        "It is a support vector inside the margin, but on the correct side of the boundary.",
        "It is a support vector on the wrong side of the boundary, so it is a training error.",
    ),
    Task.REGRESS: (
        "It lies inside the tube, so it does not push on the curve.",
        "It is a support vector that lies exactly on the edge of the tube.",
        "It is a support vector that lies outside the tube.",
        "",
    ),
    Task.NOVELTY: (
        "It lies inside the normal region, so it does not push on the edge.",
        "It is a support vector that lies exactly on the edge of the normal region.",
        "It is a support vector on the edge of the normal region, and is at its limit.",
        "It is an outlier: a support vector that lies outside the normal region.",
    ),
}


def roles(report: Report) -> Ints:
    solution = report.solution
    role = np.where(report.support, np.where(report.bounded, BOUNDED, FREE), IDLE)
    if not report.sparse:
        role[:] = DENSE
    elif solution is not None and not report.machine.boxed:
        role[report.support] = BOUNDED  # Here α = 2Cξ, so every support vector has slack.
    role[report.wrong] = WRONG
    if solution is not None and report.sparse and not solution.converged:
        role[report.kkt_violation > report.fitted.options.tol / 2] = BREAKS
    role[~report.used | (report.limits == 0)] = UNUSED
    return role


def state_names(report: Report) -> tuple[str, ...]:
    """Return a short name for each role."""
    names = _STATES.get(report.fitted.options.task, ("",) * 4)
    if report.solution is None:
        names = ("not a support vector", "support vector", "at its limit", "wrong class")
    return (*names, "not optimal yet", "not used", "")


def margin_name(task: Task) -> str:
    return {Task.CLASSIFY: "y·f", Task.REGRESS: "y − f"}.get(task, "f")


def describe(report: Report, row: int) -> str:
    """Return a sentence that says what part one point plays in the solution."""
    task, role = report.fitted.options.task, int(roles(report)[row])
    if role == UNUSED:
        reason = "Its class has no weight" if report.used[row] else "Its class is not in this pair"
        return f"{reason}, so it plays no part."
    if report.solution is None:
        verdict = "the wrong class" if role == WRONG else "the right class"
        if not report.sparse:
            return f"It is given {verdict}."
        machines = "at least one" if report.support[row] else "none"
        return f"It is given {verdict}. It is a support vector in {machines} of the machines."
    if not report.sparse:
        verdict = "It is on the wrong side of the boundary. " if role == WRONG else ""
        return f"{verdict}This machine uses all the points, and picks out no support vectors."
    if role == BREAKS:
        change = "harder" if report.signed_slack[row] > 0 else "less hard"
        return f"The solver has not finished with it: it should push {change}."
    if not report.solution.converged and role != IDLE:
        return "It is a support vector at this step."
    if role == WRONG and report.threshold:
        kind = "a" if report.support[row] else "not a"
        return f"It is {kind} support vector. At this threshold, it is a training error."
    if role == BOUNDED and report.machine.boxed and not report.slack[row] and task != Task.NOVELTY:
        return "It is a support vector on the dashed line, and is at its limit."
    if role == IDLE and touching(report)[row]:
        return "It touches the edge, but it is not a support vector, because others do the pushing."
    return _SENTENCES[task][role]


def numbers_of(report: Report, row: int) -> str:
    """Return a point's multiplier, slack and score, or as many of them as it has."""
    options, alpha = report.fitted.options, f"α = {number(report.alpha[row])}"
    if not report.used[row] or (report.solution is None and not report.sparse):
        return ""
    if report.solution is None:
        return f"largest {alpha}"
    margin = f"{margin_name(options.task)} = {number(report.margins[row])}"
    if not report.sparse:
        return f"c = {number(report.weights[row])},  {margin}"
    limit = " = C" if report.bounded[row] and report.limits[row] == options.C else ""
    return f"{alpha}{limit},  ξ = {number(report.slack[row])},  {margin}"
