"""Writes the status line, which says what is happening in a frame and what to try next."""

from svmstudio.engine.frame import Frame
from svmstudio.machines.options import Task
from svmstudio.wording import count, number


def status_of(frame: Frame) -> str:
    report, timeline, options = frame.report, frame.timeline, frame.scene.options
    if frame.error is not None or report is None:
        return str(frame.error or "Solving…")
    fitted, solution = report.fitted, report.solution
    if frame.remark:
        return frame.remark + (" R replays the solve." if timeline.finished else "")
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
        else " This kernel may be indefinite, so it is a local solution."
    )
    if solution is None:
        advice = "margins and watch its solver" if report.sparse else "own function"
        return (
            f"Solved {count(len(fitted.solutions), 'machine')}.{local_note} Pick a pair to see its "
            f"{advice}."
        )
    if not report.sparse:
        return f"Solved by {solution.method}. Drag a point."
    summary = f"Solved in {count(timeline.length, 'step')}" if timeline.length else "Solved"
    if timeline.length and not timeline.cold:
        summary += " from the previous multipliers"
    if timeline.handover and timeline.handover > 1:
        summary += f"; the fast path took over at step {timeline.handover:,}"
    advice = "Drag the tube's edge or a point" if frame.scene.has_tube else "Drag a point"
    if options.task == Task.NOVELTY and not options.kernel.width:
        advice = "Only RBF gives a closed region"
    return f"{summary}.{local_note or f' {advice}; R replays the solve.'}"
