"""The status line: what is happening in a frame, and what to try next."""

from svmstudio.engine.frame import Frame
from svmstudio.machines.options import Task
from svmstudio.wording import count, number


def status_of(frame: Frame) -> str:
    report, timeline, options = frame.report, frame.timeline, frame.scene.options
    if frame.error is not None or report is None:
        return str(frame.error or "Solving…")
    fitted, found = report.fitted, report.solution
    if frame.remark:
        return frame.remark + (" R replays the solve." if timeline.finished else "")
    if found is not None and not timeline.finished:
        state = f"{'Step' if timeline.playing else 'Paused at step'} {timeline.step:,}."
        if timeline.step == timeline.length and timeline.playing:
            state = f"Still solving, at step {timeline.step:,}."
        if found.violation < options.tol:
            return (
                f"{state} The worst KKT violation, {number(found.violation)}, is within the "
                "tolerance."
            )
        return (
            f"{state} Not optimal yet: the worst KKT violation is {number(found.violation)}, "
            f"and the solver stops at {number(options.tol)}."
        )
    if not fitted.converged:
        return fitted.why_unconverged()
    local = (
        ""
        if options.kernel.is_psd
        else " This kernel may be indefinite, so it is a local solution."
    )
    if found is None:
        advice = "margins and watch its solver" if report.sparse else "own function"
        return (
            f"Solved {count(len(fitted.solutions), 'machine')}.{local} Pick a pair to see its "
            f"{advice}."
        )
    if not report.sparse:
        return f"Solved by {found.method}. Drag a point."
    how = f"Solved in {count(timeline.length, 'step')}" if timeline.length else "Solved"
    if timeline.length and not timeline.cold:
        how += " from the previous multipliers"
    if timeline.handover and timeline.handover > 1:
        how += f"; the fast path took over at step {timeline.handover:,}"
    advice = "Drag the tube's edge or a point" if frame.scene.has_tube else "Drag a point"
    if options.task == Task.NOVELTY and not options.kernel.width:
        advice = "Only RBF gives a closed region"
    return f"{how}.{local or f' {advice}; R replays the solve.'}"
