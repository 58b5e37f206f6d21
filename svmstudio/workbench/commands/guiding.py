"""Guide a beginner: notice each edit, and demonstrate the things to try."""

from functools import partial

from svmstudio.base import InputError
from svmstudio.scene.engine.final_frame import solved
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job, Outcome
from svmstudio.scene.engine.player import Player
from svmstudio.workbench.session.glide import Glide
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.changes import find_change
from svmstudio.workbench.words.suggestions import SUGGESTIONS, TAKE_A_STEP, Suggestion

_MAX_POINTS_RESOLVED = 1000


def notice_changes(session: Session) -> None:
    """Record the edit that led to a newly solved problem, and tick off what the user has tried."""
    guide, frame = session.state.guide, session.current_frame
    if frame is None or not session.caught_up:
        return
    timeline, stepped = frame.timeline, TAKE_A_STEP.key_in(frame.scene)
    if frame.step and not (timeline.playing or timeline.finished or session.dragging):
        if stepped not in guide.tried:
            session.set_guide(tried=guide.tried | {stepped})
    elif session.settled and solved_frame(session) is None:
        _record(session, frame, guide.solved)
        if guide.solved and session.state.guide.change:
            _separate_last_edit(session, frame, guide.solved)
    elif session.settled and guide.solved and guide.solved.scene.threshold != frame.scene.threshold:
        # The next edit must be compared with the errors that are shown now.
        session.set_guide(solved=frame, change=None)


def _record(session: Session, frame: Frame, earlier: Frame | None) -> None:
    change = find_change(earlier, frame) if earlier else None
    tried = set(session.state.guide.tried)
    is_by_user = not session.state.playback.lesson or session.differs_from_lesson
    if change and is_by_user:
        for suggestion in SUGGESTIONS:
            if suggestion.applies(frame.scene) and suggestion.is_done_by(change):
                tried.add(suggestion.key_in(frame.scene))
    session.set_guide(solved=frame, change=change, tried=frozenset(tried))


def _separate_last_edit(session: Session, frame: Frame, last_solved: Frame) -> None:
    """If the last edit interrupted the search for an earlier one, solve that for comparison."""
    history = session.history
    if (
        history.redo_title
        or not history.undo_title
        or len(frame.scene.points) > _MAX_POINTS_RESOLVED
    ):
        return
    skipped = history.earlier()[0]
    if skipped.problem_key in (last_solved.scene.problem_key, frame.scene.problem_key):
        return

    def on_outcome(outcome: Outcome) -> None:
        if outcome.done and outcome.value and solved_frame(session) is frame:
            _record(session, frame, outcome.value)

    job = Job("skipped scene", partial(solved, skipped), long=True)
    session.jobs.run(job, on_outcome, lambda: solved_frame(session) is frame)


def solved_frame(session: Session) -> Frame | None:
    """Return the finished frame of the present scene, or None if there is none yet."""
    frame, scene = session.state.guide.solved, session.scene
    if frame is None or frame.scene.problem_key != scene.problem_key:
        return None
    return frame if frame.scene.component == scene.component else None


def demonstrate(session: Session, suggestion: Suggestion, glide: Glide) -> None:
    """Perform one of the things to try, as a single step of undo."""
    if suggestion.demonstration is None:
        take_a_step(session)
        return
    frame = session.current_frame
    if frame is None or frame.report is None:
        session.show_status("There is no solution to try this on yet.")
        return
    try:
        edit = suggestion.demonstration(solved_frame(session) or frame)
    except InputError as error:
        session.show_status(str(error))
        return
    session.select([])
    if suggestion.glides:
        glide.play(suggestion.text, edit)
    else:
        session.edit(suggestion.text, lambda scene: edit(scene, 1.0))


def take_a_step(session: Session) -> None:
    session.command(Player.take_a_step)
