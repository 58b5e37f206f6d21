"""Requests the parts of the Explain tab that take more than a moment to work out.

Each is given only for the present scene, because an explanation of an earlier one may be false.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from svmstudio.base.slices import Sliced
from svmstudio.scene.engine.jobs import Job
from svmstudio.views.explain.maths.effects import describe_change, describe_removal
from svmstudio.workbench.commands.guiding import solved_frame
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.troubles import Trouble, diagnose


def last_change(session: Session) -> list[str] | None:
    """Return the sentences about the last edit, or None while they are not known."""
    change = session.state.guide.change
    if change is None or solved_frame(session) is None:
        return None
    sentences: list[str] | None = _ask(session, "change", change, partial(describe_change, change))
    return sentences


def trouble(session: Session) -> Trouble | None:
    frame = solved_frame(session)
    if frame is None:
        return None
    # The threshold changes no trouble, so dragging it must not start the diagnosis again.
    key = (frame.report.fitted, frame.scene.component) if frame.report else frame
    diagnosis: Trouble | None = _ask(session, "trouble", key, partial(diagnose, frame))
    return diagnosis


def removal(session: Session) -> list[str] | None:
    """Return the sentences about removing the selected point, or None while they are not known."""
    frame, row = solved_frame(session), plot_jobs.selected_row(session)
    result = plot_jobs.without_selected_point(session)
    if frame is None or row is None or result.value is None or result.stale:
        return None
    work = partial(describe_removal, frame, result.value, row)
    sentences: list[str] | None = _ask(session, "removal", (frame, result.value), work)
    return sentences


def _ask(session: Session, kind: str, key: object, work: Callable[[], Sliced[Any]]) -> Any:
    result = session.jobs.ask(Job(kind, key, work, long=True))
    return result.value if result.done and not result.stale else None
