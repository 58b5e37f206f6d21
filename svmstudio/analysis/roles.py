"""Describes each point's role in the solution in words."""

import numpy as np

from svmstudio.analysis.report import Report
from svmstudio.arrays import Ints
from svmstudio.machines.options import Task
from svmstudio.wording import number

IDLE, FREE, BOUNDED, WRONG, BREAKS, UNUSED, DENSE = range(7)
_STATES = {
    Task.CLASSIFY: ("outside", "on margin", "inside", "error"),
    Task.REGRESS: ("in tube", "on edge", "outside", "outside"),
    Task.NOVELTY: ("inside", "on edge", "at limit", "outlier"),
}
_SENTENCES = {
    Task.CLASSIFY: (
        "Outside the margin: it does not shape the boundary.",
        "A free support vector: exactly on its margin.",
        "A support vector at the limit: within the margin, but on the right side.",
        "A support vector at the limit: on the wrong side.",
    ),
    Task.REGRESS: (
        "Inside the tube: it does not shape the curve.",
        "A free support vector: exactly on the tube's edge.",
        "A support vector at the limit: outside the tube.",
        "",
    ),
    Task.NOVELTY: (
        "Inside the region: it does not shape the edge.",
        "A free support vector: exactly on the edge.",
        "A support vector at the limit, on the edge.",
        "An outlier: a support vector at the limit, outside the region.",
    ),
}


def roles(report: Report) -> Ints:
    solution = report.solution
    if solution is None or not report.sparse:
        role = np.where(report.support & report.sparse, FREE + report.bounded, IDLE)
        role = role if report.sparse else np.full(len(role), DENSE)
    else:
        role = np.where(report.support, np.where(report.bounded, BOUNDED, FREE), IDLE)
        if not report.machine.boxed:  # Here α = 2Cξ, so every support vector has slack.
            role[report.support] = BOUNDED
    role[report.wrong] = WRONG
    if solution is not None and report.sparse and not solution.converged:
        role[report.kkt_violation > report.fitted.options.tol / 2] = BREAKS
    role[~report.used | (report.limits == 0)] = UNUSED
    return role


def state_names(report: Report) -> tuple[str, ...]:
    """Return a short name for each role."""
    names = _STATES.get(report.fitted.options.task, ("",) * 4)
    if report.solution is None:
        names = ("idle", "support", "at limit", "error")
    return (*names, "breaks KKT", "not used", "")


def margin_name(task: Task) -> str:
    return {Task.CLASSIFY: "y·f", Task.REGRESS: "y − f"}.get(task, "f")


def describe(report: Report, row: int) -> list[str]:
    """Describe one point with a line of numbers, if it has any, and a sentence."""
    options, role = report.fitted.options, int(roles(report)[row])
    if role == UNUSED:
        reason = "Its class has no weight" if report.used[row] else "Its class is not in this pair"
        return [f"{reason}, so it plays no part."]
    alpha = f"α = {number(report.alpha[row])}"
    if report.solution is None:
        verdict = "Misclassified" if role == WRONG else "Classified correctly"
        return [f"largest {alpha}", f"{verdict}. Pick a pair of classes to see its y·f and ξ."]
    margin = f"{margin_name(options.task)} = {number(report.margins[row])}"
    if not report.sparse:
        verdict = "On the wrong side. " if role == WRONG else ""
        return [
            f"c = {number(report.weights[row])}    {margin}",
            f"{verdict}Every point has a say in this machine.",
        ]
    limit = " = C" if report.bounded[row] and report.limits[row] == options.C else ""
    numbers = f"{alpha}{limit}    ξ = {number(report.slack[row])}    {margin}"
    if role == BREAKS:
        direction = "rise" if report.signed_slack[row] > 0 else "fall"
        return [
            numbers,
            f"It breaks its KKT condition by {number(report.kkt_violation[row])}: "
            f"α should {direction}.",
        ]
    if not report.machine.boxed and role != IDLE:
        side = "on the wrong side" if role == WRONG else "within the margin"
        return [numbers, f"A support vector {side}, with α = 2Cξ."]
    if role == BOUNDED and not report.slack[row] and options.task != Task.NOVELTY:
        return [numbers, "A support vector at the limit, exactly on its margin."]
    if role == IDLE and abs(report.signed_slack[row]) <= report.noise:
        return [numbers, "On its margin, but not needed: others hold it in place."]
    return [numbers, _SENTENCES[options.task][role]]
