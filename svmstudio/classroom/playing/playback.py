"""These commands move through a lesson, and keep the user's own work until they leave it."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from svmstudio.base import count
from svmstudio.base.wording import short_line
from svmstudio.classroom.playing import homework, staging
from svmstudio.course.format.course import course, course_lesson
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.staging import STORED_SETTINGS
from svmstudio.course.format.variants import variant_of
from svmstudio.course.rules.course_progress import place_in
from svmstudio.course.rules.cues import describe_stage
from svmstudio.course.rules.notation import with_notation
from svmstudio.scene.document.history import History
from svmstudio.scene.engine.player import Player
from svmstudio.svm.kernels.rbf import NOTATIONS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import LessonPosition, Mode, UiState


class Destination(NamedTuple):
    """A step of a lesson in the course, or of the lesson being played if the name is None."""

    name: str | None
    step_index: int


# Only this many of the latest steps keep their undo lists. Autosave keeps what was drawn in any.
_MAX_REMEMBERED_STEPS = 50


def begin(
    session: Session,
    lesson: Lesson,
    name: str | None = None,
    index: int = 0,
    stage: int = 0,
    is_revealed: bool = False,
) -> None:
    """Show a step of a lesson, as it is after a stage. A negative stage counts from the end."""
    state = session.state
    step = variant_of(lesson, lesson.steps[index], state.homework.shown.student_id)
    stage %= len(step.snapshots)
    session.take_over()
    session.record_work = homework.keep_work
    address = state.homework.shown.address_of(lesson, lesson.steps[index])
    if position := state.playback.lesson:
        position = replace(
            position, lesson=lesson, index=index, step=step, stage=stage, name=name, address=address
        )
    else:
        position = LessonPosition(
            lesson, index, step, stage, name, address, session.history, state.usual_layout,
            state.charts, state.pointer.tool,
        )  # fmt: skip
    position = replace(position, is_revealed=is_revealed)
    history = state.playback.step_histories.get(step) or History(step.scene)
    others = [(key, each) for key, each in state.playback.step_histories.items() if key is not step]
    histories = dict([*others[-_MAX_REMEMBERED_STEPS:], (step, history)])
    played = {key: scene for key, scene in state.playback.played_scenes.items() if key in histories}
    with session.batch():
        session.switch_history(history, position)
        session.set_playback(step_histories=histories, played_scenes=played)
        if name is None:
            session.set_playback(opened={**state.playback.opened, lesson.key: lesson})
        session.set_layout(browsing=False, settings_open=_wants_settings(session, position))
        session.set_authoring(step_index=None)
        had_drawing = staging.jump(session, position)
    staging.command_solver(session, position.snapshot.staging)
    staging.offer_answer_box(session)
    if had_drawing:
        session.show_status("This step is as it first was. Undo brings your changes back.")


def begin_at(session: Session, position: LessonPosition) -> None:
    """Show the same stage afresh, with the student's present ID and work."""
    begin(session, position.lesson, position.name, position.index, position.stage)


def _wants_settings(session: Session, position: LessonPosition) -> bool:
    """Fold the left panel if the step names its controls, which then lie under the plot."""
    if position.step.staging.limits_controls:
        return False
    return session.state.layout.settings_open or position.earlier_layout.settings_open


def begin_file(session: Session, lesson: Lesson) -> None:
    """Start a lesson from a file, where it was left or at the exercise that was last answered."""
    if _resumed(session, lesson, None):
        return
    work = session.state.homework.shown
    answers = {
        index: work.work_on(work.address_of(lesson, step))
        for index, step in enumerate(lesson.steps)
        if step.marked_exercise
    }
    answered = [index for index, answer in answers.items() if answer.submitted]
    if not answered or session.state.shows_slide:
        begin(session, lesson)
        return
    if session.state.homework.viewed:
        begin(session, lesson, None, answered[0], -1)
        return
    begin(session, lesson, None, max(answered, key=lambda index: answers[index].changed_at), -1)
    n_solved = sum(answer.is_ticked for answer in answers.values())
    session.show_status(
        f"This is where you left off. You have solved {n_solved} of "
        f"{count(len(answers), 'exercise')}."
    )


def _resumed(session: Session, lesson: Lesson, name: str | None) -> bool:
    """Go to where a lesson was left, and return False if it has no such place."""
    place = place_in(lesson, session.state.playback.places)
    if place is None or session.state.homework.viewed:
        return False
    begin(session, lesson, name, *place)
    session.show_status("This is where you left off. The list of steps leads back to the start.")
    return True


@cache
def built_in_lesson(name: str, notation: str) -> Lesson:
    return with_notation(course_lesson(name), notation)


def begin_course(session: Session, name: str, index: int = 0, stage: int = 0) -> None:
    lesson = built_in_lesson(name, session.state.playback.notation)
    begin(session, lesson, name, index % len(lesson.steps), stage)


def resume_course(session: Session, name: str) -> None:
    if not _resumed(session, built_in_lesson(name, session.state.playback.notation), name):
        begin_course(session, name)


def set_notation(session: Session, position: LessonPosition, notation: str) -> None:
    """Change how the whole course writes the RBF width, in its text and on its sliders."""
    if position.name is None:
        session.show_status("This lesson keeps its author's way of writing the width.", True)
    elif NOTATIONS[notation].factor is None:
        session.show_status("The course speaks of σ. You can read γ under its slider.", True)
    else:
        session.set_playback(notation=notation)
        begin_course(session, position.name, position.index, position.stage)


def set_student_id(session: Session, typed: str) -> None:
    """Take the ID, and show its points. Work that was done under another ID stays with that ID."""
    work, student_id = session.state.homework.work, " ".join(typed.split())
    if not student_id or student_id == work.student_id:
        return
    position = session.state.playback.lesson
    with session.batch():
        session.set_homework(work=replace(work, student_id=student_id))
        if position and position.step.is_personal:
            begin_at(session, position)


def is_answer_locked(session: Session) -> bool:
    """Tell whether the step hides its answer, and does not let the user reveal it."""
    return session.state.has_lock("answer") and not session.scene.show.answer


def go_to_step(session: Session, index: int) -> None:
    if position := session.state.playback.lesson:
        begin(session, position.lesson, position.name, index)


def restage_exercise(session: Session) -> None:
    """Show an exercise afresh, because a slide holds none of the work that the window does."""
    if (position := session.state.playback.lesson) and position.exercise:
        begin_at(session, position)


def neighbour(position: LessonPosition, offset: int) -> Destination | None:
    """Return the next or previous step, or None at the end. The course runs on between lessons."""
    if 0 <= position.index + offset < len(position.lesson.steps):
        return Destination(position.name, position.index + offset)
    names = list(course())
    if position.name in names:
        other = names.index(position.name) + offset
        if 0 <= other < len(names):
            return Destination(names[other], 0 if offset > 0 else -1)
    return None


def _turns_answer(state: UiState, offset: int) -> bool:
    """Tell whether this click reveals an exercise's answer on a slide, or hides it again."""
    position = state.playback.lesson
    if not (state.shows_slide and position and position.exercise):
        return False
    return not position.exercise.is_withheld and position.is_revealed == (offset < 0)


def can_turn(state: UiState, offset: int) -> bool:
    if (position := state.playback.lesson) is None:
        return False
    is_within_step = 0 <= position.stage + offset < len(position.step.snapshots)
    return is_within_step or _turns_answer(state, offset) or neighbour(position, offset) is not None


def is_playing(session: Session) -> bool:
    """Tell whether a stage is still under way."""
    position, frame = session.state.playback.lesson, session.current_frame
    is_replaying = (
        position and position.snapshot.staging.replay and frame and frame.timeline.playing
    )
    return session.animator.running or bool(is_replaying)


def turn(session: Session, offset: int) -> None:
    """Play the next stage or undo one, as a clicker does. Outside a lesson, step the solver."""
    position = session.state.playback.lesson
    if position is None:
        session.command(lambda player: player.step_by(offset))
    elif offset > 0 and is_playing(session):
        session.animator.hurry()
        session.command(Player.hurry_playback)
    elif _turns_answer(session.state, offset):
        staging.play(session, replace(position, is_revealed=offset > 0))
    elif 0 <= position.stage + offset < len(position.step.snapshots):
        staging.play(session, replace(position, stage=position.stage + offset))
    else:
        _go(session, position, offset, 0 if offset > 0 else -1)


def skip(session: Session, offset: int) -> None:
    """Go to the opening of the next or previous step."""
    if position := session.state.playback.lesson:
        _go(session, position, offset, 0)


def _go(session: Session, position: LessonPosition, offset: int, stage: int) -> None:
    target = neighbour(position, offset)
    if target is None:
        session.show_status(f"This is the {'last' if offset > 0 else 'first'} step.")
    elif target.name is None:
        begin(session, position.lesson, None, target.step_index, stage)
    else:
        begin_course(session, target.name, target.step_index, stage)


def next_click(state: UiState) -> str:
    """Say what Page Down will do."""
    if (position := state.playback.lesson) is None:
        return ""
    if _turns_answer(state, 1):
        return "the answer"
    snapshots, target = position.step.snapshots, neighbour(position, 1)
    if not position.is_last_stage:
        return describe_stage(snapshots[position.stage], snapshots[position.stage + 1])
    if target is None:
        return ""
    if target.name != position.name:
        return "the next lesson"
    title = short_line(position.lesson.steps[target.step_index].title, 60)
    return f"the step “{title}”" if title else "the next step"


def toggle_text(session: Session) -> None:
    session.set_playback(text_hidden=not session.state.playback.text_hidden)


def reset_step(session: Session) -> None:
    """Undo the user's changes to the scene. An answer that was submitted stays."""
    if position := session.state.playback.lesson:
        with session.batch():
            homework.clear_scene(session, position)
            begin_at(session, position)


def leave(session: Session) -> None:
    """Go back to the user's own scene and layout."""
    position = session.state.playback.lesson
    if position is None:
        return
    session.take_over()
    layout, charts = position.earlier_layout, position.earlier_charts
    with session.batch():
        session.switch_history(position.earlier_history, None)
        session.set_layout(
            view=layout.view,
            pane_open=False if session.state.shows_slide else layout.pane_open,
            settings_open=layout.settings_open,
        )
        settings = staging.with_stored_settings(session, map(charts.value, STORED_SETTINGS))
        session.set_charts(camera=charts.camera, settings=settings)
        mode = Mode.POINTER if session.state.shows_slide else Mode.EDIT
        session.set_pointer(tool=position.earlier_tool, mode=mode, ink=())
        session.set_playback(text_hidden=False)
