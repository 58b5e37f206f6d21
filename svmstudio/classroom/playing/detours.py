"""These commands open the whole app on a lesson's scene, and return to the same stage."""

from dataclasses import replace

from svmstudio.classroom.playing import playback, staging
from svmstudio.course.format.staging import SUMMARY_VIEW
from svmstudio.scene.document.history import History
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Detour, Mode


def can_take(session: Session) -> bool:
    return applies(session) and not _refusal(session)


def applies(session: Session) -> bool:
    """Tell whether there is a lesson or a presentation to leave, even if its locks forbid that."""
    state = session.state
    return not state.playback.detour and bool(state.playback.lesson or state.layout.presenting)


def _refusal(session: Session) -> str:
    state, position = session.state, session.state.playback.lesson
    if state.shows_slide and not (position and position.lesson.is_students_copy):
        return ""  # The locks are for students, and this is a lecturer.
    if playback.is_answer_locked(session):
        return "This step keeps its answer hidden, so it allows no detour."
    if state.has_lock("tuning") or state.has_lock("worked"):
        return "This step has locked some tools, so it allows no detour."
    return ""


def toggle(session: Session) -> None:
    if session.state.playback.detour:
        come_back(session)
    else:
        take(session)


def show_whole_app(session: Session) -> None:
    """Leave a slide, by taking a detour or by going back to the one that is under way."""
    if session.state.playback.detour:
        playback.leave(session)
    else:
        take(session)


def take(session: Session) -> None:
    """Work on a copy of the scene, with every control and no lock."""
    if not applies(session):
        return
    session.animator.hurry()
    if refusal := _refusal(session):
        session.show_status(refusal, warning=True)
        return
    state, position = session.state, session.state.playback.lesson
    detour, view = Detour(state, session.history), state.layout.view
    with session.batch():
        if position:
            # A copy with an identity of its own is never saved over the scene that it came from.
            scene = session.scene if position.step.has_plot else position.earlier_history.scene
            session.switch_history(History(replace(scene, dataset_id=object())), None)
        session.set_playback(detour=detour, text_hidden=False)
        is_shown = state.layout.pane_open is not False
        session.set_layout(
            settings_open=True, pane_open=None, view=view if is_shown else SUMMARY_VIEW
        )
        session.set_pointer(mode=Mode.EDIT, ink=(), selection=state.pointer.selection)
    if position:
        staging.command_solver(session, replace(position.snapshot.staging, replay=False))


def come_back(session: Session) -> None:
    if (detour := session.state.playback.detour) is None:
        return
    playback.leave(session)  # Another lesson may have been opened on the way.
    session.take_over()
    then, now, position = detour.state, session.state, detour.state.playback.lesson
    with session.batch():
        if position:
            session.switch_history(detour.history, position)
        session.set_playback(
            detour=None,
            step_histories=then.playback.step_histories,
            played_scenes=then.playback.played_scenes,
            text_hidden=then.playback.text_hidden,
        )
        session.set_layout(
            view=then.layout.view if position else now.layout.view,
            pane_open=then.layout.pane_open,
            settings_open=then.layout.settings_open,
            enlarged=False,
            drawer=None,
            browsing=False,
        )
        session.set_authoring(step_index=None)
        session.set_homework(viewed=then.homework.viewed, verdict=then.homework.verdict)
        session.set_pointer(
            mode=then.pointer.mode
            if then.shows_slide == session.state.shows_slide
            else Mode.POINTER
        )
        if position:
            session.set_charts(**vars(then.charts))
            session.set_pointer(**{**vars(then.pointer), "mode": session.state.pointer.mode})
            session.set_solver(chosen_rows=None)
        if then.shows_slide != session.state.shows_slide:
            playback.restage_exercise(session)
    if position:
        staging.command_solver(session, replace(position.snapshot.staging, replay=False))


def stay(session: Session) -> None:
    """End the detour without going back. Undo then leads to the user's own scene."""
    scene = session.scene
    with session.batch():
        come_back(session)
        playback.leave(session)
        if scene is not session.scene:
            session.edit("Keep the detour's scene", lambda _: scene)
