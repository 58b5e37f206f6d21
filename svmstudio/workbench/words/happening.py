"""Say in one sentence what the solver is doing now."""

import math
from typing import assert_never

from svmstudio.scene.engine.frame import Cause, Frame, Settling, Watching
from svmstudio.scene.solved.steps import StepDetail
from svmstudio.workbench.words.phrases import NOUNS, joined


def happening(frame: Frame) -> str:
    """Return the sentence, which is empty once the solver has finished."""
    timeline, step = frame.timeline, frame.step
    if timeline.finished or frame.report is None or timeline.watching == Watching.INSTANT:
        return ""
    if frame.settling:
        return _settling(frame, frame.settling)
    if not (timeline.step or timeline.playing):
        if frame.report.support.any():
            return "These are the pushes before the first step."
        return f"No point pushes yet, so there is no {NOUNS[frame.scene.task].line}."
    if timeline.is_fast:
        return "Many steps now pass quickly, since each gains only a little."
    if timeline.playing or step is None or step.slice is None:
        return _usual_step(frame)
    points = [str(row + 1) for row in step.rows.tolist()]
    changes = [push_change(step, index) for index in range(len(points))]
    if len(points) == 2 and changes[0] == changes[1]:
        return f"In step {timeline.step:,}, each of points {joined(points)} {changes[0]}."
    clauses = [f"point {point} {change}" for point, change in zip(points, changes, strict=True)]
    return f"In step {timeline.step:,}, {joined(clauses)}."


def _usual_step(frame: Frame) -> str:
    if frame.given:
        return "These are your own solver's steps."
    if frame.step and frame.step.slice is None:
        return "This step adjusts many pushes at once."
    if frame.scene.options.offset != "free":
        return "Each step adjusts one point's push."
    return "Each step changes two pushes by the same amount."


def push_change(step: StepDetail, index: int) -> str:
    assert step.slice is not None
    before, after = step.before[index], step.after[index]
    if after == before:
        return "keeps its push"
    if after == 0:
        return "stops pushing"
    if before == 0:
        return "starts to push"
    return "pushes harder" if after > before else "pushes less hard"


def _settling(frame: Frame, settling: Settling) -> str:
    line = NOUNS[frame.scene.task].line
    match settling.cause:
        case Cause.FRESH if math.isinf(frame.scene.options.C):
            return f"The pushes grow until no point needs to push harder, and the {line} follows."
        case Cause.FRESH:
            return f"The limit on each push rises from 0 to C, and the {line} follows."
        case Cause.NEW_CLASS:
            return "The new class starts to push, and wins a region of its own."
        case Cause.ADDED if len(settling.new_rows) == 1:
            return _new_point(frame, settling)
        case Cause.ADDED:
            return f"The new points push harder and harder, and the {line} gives way."
        case Cause.REMOVED:
            return "As the removed push fades, the other points take over."
        case Cause.REPLACED:
            return "The old push fades while the new one grows."
        case Cause.HIGHER_LIMITS:
            return "The limit on a push is rising, so the badly placed points push harder."
        case Cause.LOWER_LIMITS:
            return "The limit on a push is falling, so more points must share the work."
        case Cause.KERNEL:
            return "The kernel is changing, and the pushes adjust to it."
        case Cause.TUBE:
            return "The tube is changing, and the pushes adjust to it."
        case unknown:
            assert_never(unknown)


def _new_point(frame: Frame, settling: Settling) -> str:
    row, nouns = settling.new_rows[0], NOUNS[frame.scene.task]
    place = "on the wrong side" if settling.first.wrong[row] else nouns.misfit
    end = (
        "harder, up to its limit"
        if settling.final.bounded[row]
        else f"until the {nouns.line} gives way"
    )
    return f"The new point is {place}, so it pushes {end}."
