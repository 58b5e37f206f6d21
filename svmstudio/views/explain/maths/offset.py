"""Explain in words how the offset b was found."""

import numpy as np

from svmstudio.base import count, number
from svmstudio.base.wording import distinct_numbers
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.options import Task


def explain_offset(report: Report) -> str:
    solution, options = report.solution, report.fitted.options
    if solution is None:
        return "Each machine has its own b. Pick a pair of classes to see it."
    b = solution.expansion.b
    b_text = f"b = {number(b, 4)}"
    if report.machine.offset_note:
        return f"{b_text} {report.machine.offset_note}"
    if options.offset == "none":
        return "There is no offset: b = 0."
    if options.offset == "absorbed":
        return f"{b_text} is the weight of the constant feature: the sum of the coefficients."
    if not report.sparse:
        return f"{b_text} is solved for together with the coefficients, which it makes sum to 0."
    free = report.support & ~report.bounded
    if free.any():
        # For each free point, find the b that would put it exactly on its margin.
        signs = np.sign(solution.coefficients)[free[solution.problem.rows]]
        implied_offsets = b + signs * np.copysign(
            report.kkt_violation[free], report.signed_slack[free]
        )
        low, high = distinct_numbers(float(implied_offsets.min()), float(implied_offsets.max()))
        agreement = (
            "They agree." if np.ptp(implied_offsets) < 1e-6 else f"They range from {low} to {high}."
        )
        return (
            f"{b_text} is the mean, over {count(int(free.sum()), 'free support vector')}, of the "
            f"b that puts each exactly on its margin. {agreement}"
        )
    room = np.abs(report.signed_slack[report.used & (report.limits > 0)]).min()
    if not solution.converged or options.task == Task.NOVELTY:
        return f"No support vector is free, so {b_text} is the middle of the limits that KKT sets."
    low, high = distinct_numbers(b - room, b + room)
    return (
        f"No support vector is free, so KKT allows any b from {low} to {high}; {b_text} is "
        "the middle."
    )
