"""How b was found, in words."""

import numpy as np

from svmstudio.analysis.report import Report
from svmstudio.machines.options import Task
from svmstudio.wording import apart, count, number


def explain_offset(report: Report) -> str:
    found, options = report.solution, report.fitted.options
    if found is None:
        return "Each machine has its own b. Pick a pair of classes to see it."
    b = found.expansion.b
    stated = f"b = {number(b, 4)}"
    if report.machine.offset_note:
        return f"{stated} {report.machine.offset_note}"
    if options.offset == "none":
        return "There is no offset: b = 0."
    if options.offset == "absorbed":
        return f"{stated} is the weight of the constant feature: the sum of the coefficients."
    if not report.sparse:
        return f"{stated} is solved for together with the coefficients, which it makes sum to 0."
    free = report.support & ~report.bounded
    if free.any():
        # Each free point asks for the b that would put it exactly on its margin.
        signs = np.sign(found.coefficients)[free[found.part.rows]]
        wishes = b + signs * np.copysign(report.breach[free], report.beyond[free])
        low, high = apart(float(wishes.min()), float(wishes.max()))
        agree = "They agree." if np.ptp(wishes) < 1e-6 else f"They range from {low} to {high}."
        return (
            f"{stated} is the mean, over {count(int(free.sum()), 'free support vector')}, of the "
            f"b that puts each exactly on its margin. {agree}"
        )
    room = np.abs(report.beyond[report.used & (report.limits > 0)]).min()
    if not found.converged or options.task == Task.NOVELTY:
        return f"No support vector is free, so {stated} is the middle of the limits that KKT sets."
    low, high = apart(b - room, b + room)
    return (
        f"No support vector is free, so KKT allows any b from {low} to {high}; {stated} is "
        "the middle."
    )
