"""Write the status line, which says how far the solver has come."""

from svmstudio.base import count
from svmstudio.scene.engine.frame import Frame, Watching

_REPLAY = "Press R to watch it again."


def status_of(frame: Frame) -> str:
    report, timeline, options = frame.report, frame.timeline, frame.scene.options
    if frame.error is not None or report is None:
        return str(frame.error or "Solving…")
    fitted, solution = report.fitted, report.solution
    if frame.remark:
        return frame.remark + (f" {_REPLAY}" if timeline.finished else "")
    if frame.given and (timeline.finished or not timeline.playing):
        return frame.given.about_steps if frame.given.fault else repr(frame.given)
    if timeline.is_settling:
        return (
            "Not finished yet. Settle changes the problem gradually, and solves each stage of it. "
            "To watch one solve, choose Steps."
        )
    if solution is not None and not timeline.finished:
        if timeline.step == timeline.length and timeline.solving:
            return f"Still solving, at step {timeline.step:,}."
        state = f"{'Step' if timeline.playing else 'Paused at step'} {timeline.step:,}."
        if solution.violation < options.tol:
            return f"{state} No step can now help by more than the tolerance."
        return f"{state} Further steps can still help, so the solver has not finished."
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
    if timeline.watching == Watching.SETTLE:
        summary = "The model has settled"
    elif timeline.length and not timeline.cold:
        summary += " from the previous multipliers"
    if timeline.handover and timeline.handover > 1:
        summary += f"; the fast path took over at step {timeline.handover:,}"
    return f"{summary}.{local_note or f' {_REPLAY}'}"
