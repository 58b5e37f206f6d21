"""These commands open the lesson editor, and show, add, move and remove steps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from svmstudio.classroom.playing import playback, staging
from svmstudio.classroom.writing import drafts
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.patches import has_same_problem
from svmstudio.course.format.staging import STORED_SETTINGS, VIEWS_OF_TABLE, Staging
from svmstudio.course.rules.notation import notation_of, step_with_notation, with_notation
from svmstudio.course.rules.privacy import NO_ANSWERS, without_private_notes
from svmstudio.data.columns.source import source_of
from svmstudio.data.scene_files.limits import MAX_STEPS
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.commands import editing, lesson_identity
from svmstudio.workbench.session.authoring_state import EditorPage
from svmstudio.workbench.session.file_state import with_saved_as
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode, TextField

_PLAIN_NUMBERS = ("support", "margin", "errors", "test", "others")


def open_editor(session: Session, index: int | None = None) -> None:
    last = max(len(session.state.authoring.draft.steps) - 1, 0)
    playback.leave(session)
    with session.batch():
        session.set_authoring(pane_was_open=session.state.usual_layout.pane_open)
        session.set_authoring(step_index=last if index is None else index, stage_index=0)
        session.set_layout(browsing=False)


def close_editor(session: Session) -> None:
    with session.batch():
        session.set_layout(pane_open=session.state.usual_layout.pane_open)
        session.set_authoring(step_index=None)
        session.set_pointer(mode=Mode.EDIT)


def can_edit_shown(session: Session) -> bool:
    state = session.state
    return bool(state.marking.lesson_path if state.shows_marking else state.playback.lesson)


def edit_shown(session: Session) -> None:
    """Open the lesson that is being marked or played in the editor."""
    if session.state.shows_marking:
        _edit_marked(session)
    elif position := session.state.playback.lesson:
        if position.lesson.is_students_copy:
            session.show_status(NO_ANSWERS, warning=True)
            return
        # A copy of one of the course's lessons must not share its answers.
        if position.name:
            drafts.change_draft(session, lesson_identity.start_new(session, position.lesson), None)
        else:
            _take_as_draft(session, position.lesson)
        open_editor(session, position.index)
        show_step(session, position.index, position.stage)


def _edit_marked(session: Session) -> None:
    """Open the lesson at the selected question. A correction that was begun goes on."""
    state = session.state.marking
    if not (state.graded and state.lesson_path):
        return
    question = state.selection.question if state.selection else state.graded.questions[0]
    if not state.draft_differs:
        lesson = replace(question.lesson, key=state.lesson_key)
        saved_as = with_saved_as(session.state.files.saved_as, lesson, state.lesson_path)
        session.set_files(saved_as=saved_as)
        _take_as_draft(session, lesson)
    keys = [step.key for step in session.state.authoring.draft.steps]
    index = keys.index(question.step.key) if question.step.key in keys else 0
    open_editor(session, index)
    if keys:
        show_step(session, index)
        session.set_authoring(page=EditorPage.EXERCISE)


def _take_as_draft(session: Session, lesson: Lesson) -> None:
    if lesson is not session.state.authoring.draft:
        lesson_identity.remember_original(session, lesson)
        drafts.change_draft(session, lesson, None)


def show_step(session: Session, index: int, stage: int = 0) -> None:
    """Show a snapshot's scene as an edit, so that undo brings the earlier scene back."""
    step = session.state.authoring.draft.steps[index]
    snapshot = step.snapshots[stage]
    if not step.has_plot:  # The plot keeps its scene, for the next step that is added from it.
        session.set_authoring(step_index=index, stage_index=stage)
        return

    def edit(scene: Scene) -> Scene:
        # The step holds no private notes, and this data's automatic save must not lose them.
        shown = snapshot.scene
        has_own_notes = scene.dataset_id is shown.dataset_id and scene.notes not in shown.notes
        return replace(shown, notes=scene.notes) if has_own_notes else shown

    with session.batch():
        session.edit("Show the step", edit)
        session.set_authoring(step_index=index, stage_index=stage)
        staging.apply_layout(session, snapshot)
        staging.set_selection_and_camera(session, snapshot)
    staging.command_solver(session, snapshot.staging)


def show_stage(session: Session, stage: int) -> None:
    show_step(session, session.state.authoring.step_index or 0, stage)


def selected_staging(session: Session) -> Staging:
    snapshot = session.state.authoring.snapshot
    return snapshot.staging if snapshot else Staging()


def shows_plot(session: Session) -> bool:
    step = session.state.authoring.step
    return step is None or step.has_plot


def shows_its_step(session: Session) -> bool:
    """Tell whether the canvas shows the problem of the snapshot that is being written."""
    snapshot = session.state.authoring.snapshot
    return snapshot is not None and has_same_problem(snapshot.scene, session.scene)


def shows_preview(session: Session) -> bool:
    """Tell whether the plot shows one student's points, in place of the step's own."""
    previewed = session.state.authoring.previewed
    return previewed is not None and session.scene.dataset_id is previewed.scene.dataset_id


def has_unrecorded_changes(session: Session) -> bool:
    snapshot, scene = session.state.authoring.snapshot, session.scene
    if snapshot is None or not shows_plot(session) or shows_preview(session):
        return False
    has_same_extras = (snapshot.scene.show, snapshot.scene.tests) == (scene.show, scene.tests)
    return not ((shows_its_step(session) or _shows_its_example(session)) and has_same_extras)


def _shows_its_example(session: Session) -> bool:
    step = session.state.authoring.step
    solved = step and step.solution_of(step.exercise)
    return solved is not None and has_same_problem(solved.scene, session.scene)


def add_step(session: Session, pane_open: Callable[[], bool]) -> None:
    state = session.state
    # Students see no number that the author does not. The solver's own must be asked for.
    base = Staging(numbers=_PLAIN_NUMBERS + (() if state.is_simplified else ("equation",)))
    if state.authoring.step_index is None and not state.playback.lesson:
        open_editor(session)  # It may fold the pane, which the step must not then record.
    step = Step(without_private_notes(session.scene), present_staging(session, pane_open(), base))
    insert_steps(session, [step], is_shown=not state.playback.lesson)


def insert_steps(session: Session, new_steps: Sequence[Step], is_shown: bool = False) -> None:
    """Put steps after the selected one. `is_shown` says that the plot already shows the last."""
    draft, selected = session.state.authoring.draft, session.state.authoring.step_index
    if len(draft.steps) + len(new_steps) > MAX_STEPS:
        session.show_status(
            f"A lesson holds {MAX_STEPS} steps. Save this one and start another.", True
        )
        return
    start = len(draft.steps) if selected is None else min(selected + 1, len(draft.steps))
    if not draft.steps:
        draft = lesson_identity.start_new(session, draft)
    notation = notation_of(draft) or notation_of(Lesson(steps=tuple(new_steps)))
    conformed = [step_with_notation(step, notation) if notation else step for step in new_steps]
    steps = (*draft.steps[:start], *conformed, *draft.steps[start:])
    cover = draft.cover + len(new_steps) if 0 < start <= draft.cover else draft.cover
    index = start + len(new_steps) - 1
    with session.batch():
        drafts.change_draft(session, replace(draft, steps=steps, cover=cover), index)
        session.set_authoring(page=EditorPage.STAGES)
    if not is_shown or conformed[-1] is not new_steps[-1]:
        open_editor(session, index)
        show_step(session, index)
    session.focus_requested.emit(TextField.STEP_TITLE)


def choose_notation(session: Session, notation: str) -> None:
    """Change how the RBF width is written, in the whole of any lesson that is open."""
    if position := session.state.playback.lesson:
        playback.set_notation(session, position, notation)
    elif session.state.authoring.step:
        set_notation(session, notation)
    else:
        editing.set_shown(session, "notation", notation)


def set_notation(session: Session, notation: str) -> None:
    """Change how the whole draft writes the RBF width."""
    state = session.state.authoring
    with session.batch():
        drafts.change_draft(
            session, with_notation(state.draft, notation), state.step_index, state.stage_index
        )
        editing.set_shown(session, "notation", notation)


def move_step(session: Session, offset: int) -> None:
    draft, index = session.state.authoring.draft, session.state.authoring.step_index or 0
    if 0 <= index + offset < len(draft.steps):
        order = drafts.moved(tuple(range(len(draft.steps))), index, offset)
        drafts.change_draft(session, _with_order(draft, order), index + offset)


def remove_step(session: Session) -> None:
    draft, index = session.state.authoring.draft, session.state.authoring.step_index or 0
    order = drafts.without(tuple(range(len(draft.steps))), index)
    with _following_the_selection(session):
        drafts.change_draft(session, _with_order(draft, order), max(index - 1, 0))


def undo(session: Session) -> None:
    with _following_the_selection(session):
        drafts.undo(session)


def redo(session: Session) -> None:
    with _following_the_selection(session):
        drafts.redo(session)


@contextmanager
def _following_the_selection(session: Session) -> Iterator[None]:
    """If a change selects another step, show it, unless the plot has changes of the author's."""
    before, has_changes = session.state.authoring.step, has_unrecorded_changes(session)
    yield
    state = session.state.authoring
    if state.step and not has_changes and (before is None or state.step.key != before.key):
        show_step(session, state.step_index or 0, state.stage_index)


def _with_order(draft: Lesson, order: tuple[int, ...]) -> Lesson:
    """Keep these steps, in this order. Unless a later one was chosen, the first is the cover."""
    cover = order.index(draft.cover) if draft.cover and draft.cover in order else 0
    return replace(draft, steps=tuple(draft.steps[index] for index in order), cover=cover)


def start_again(session: Session) -> None:
    drafts.change_draft(session, Lesson(), 0)


def play(session: Session) -> None:
    authoring = session.state.authoring
    session.set_pointer(mode=Mode.EDIT)
    playback.begin(session, authoring.draft, None, authoring.step_index or 0)


def present_staging(session: Session, pane_open: bool, base: Staging) -> Staging:
    """Return the staging with the window's present arrangement. The selection is of rows."""
    state, frame = session.state, session.current_frame
    midway = frame and frame.timeline.cold and not frame.timeline.finished
    view, source = state.layout.view if pane_open else None, source_of(session.scene)
    if view in VIEWS_OF_TABLE and not (source and source.bundled_name):
        view = None
    return replace(
        base,
        view=view,
        tab=base.tab if pane_open else None,
        show_plot=base.show_plot and not state.layout.enlarged,
        selection=tuple(state.pointer.selection.tolist()),
        pause_at=frame.timeline.step if frame and midway and not frame.timeline.playing else None,
        replay=bool(frame and midway and frame.timeline.playing),
        camera=replace(state.charts.camera, rise=1.0),
        view_settings=tuple(map(session.setting, STORED_SETTINGS)),
    )
