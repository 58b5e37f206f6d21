"""Writes the status line, which says how far the solver has come."""

from svmstudio.base import count, number
from svmstudio.scene.engine.frame import Frame

_REPLAY = "Press R to replay the search."


def status_of(frame: Frame) -> str:
    report, timeline, options = frame.report, frame.timeline, frame.scene.options
    if frame.error is not None or report is None:
        return str(frame.error or "Solving…")
    fitted, solution = report.fitted, report.solution
    if frame.remark:
        return frame.remark + (f" {_REPLAY}" if timeline.finished else "")
    if solution is not None and not timeline.finished:
        state = f"{'Step' if timeline.playing else 'Paused at step'} {timeline.step:,}."
        if timeline.step == timeline.length and timeline.playing:
            state = f"Still solving, at step {timeline.step:,}."
        if solution.violation < options.tol:
            return (
                f"{state} The worst KKT violation, {number(solution.violation)}, is within the "
                "tolerance."
            )
        return (
            f"{state} Not optimal yet: the worst KKT violation is {number(solution.violation)}, "
            f"and the solver stops at {number(options.tol)}."
        )
    if not fitted.converged:
        return fitted.why_unconverged()
    local_note = (
        ""
        if options.kernel.is_psd
        else " This kernel may be indefinite, so a better solution may exist."
    )
    if solution is None:
        return (
            f"Solved {count(len(fitted.solutions), 'machine')}.{local_note} Choose a pair of "
            "classes to look inside one."
        )
    if not report.sparse:
        return f"Solved by {solution.method}."
    summary = f"Solved in {count(timeline.length, 'step')}" if timeline.length else "Solved"
    if timeline.length and not timeline.cold:
        summary += " from the previous multipliers"
    if timeline.handover and timeline.handover > 1:
        summary += f"; the fast path took over at step {timeline.handover:,}"
    return f"{summary}.{local_note or f' {_REPLAY}'}"
