"""Edit the scene and change what the window shows."""

from collections.abc import Callable, Container
from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.base import count
from svmstudio.course.format.staging import SUMMARY_VIEW
from svmstudio.data.columns.choice_edits import with_task
from svmstudio.data.columns.loading import Wishes, with_defaults
from svmstudio.data.columns.reloading import own_scaling
from svmstudio.data.columns.source import source_of
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.samples.samples import SAMPLES, with_sample
from svmstudio.data.samples.starting import start_task
from svmstudio.scene.document import edits, priors
from svmstudio.scene.document.importing import with_data_defaults
from svmstudio.scene.document.refitting import without_class
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.player import Player
from svmstudio.scene.engine.settling import can_settle, is_too_large_to_watch
from svmstudio.scene.solved.report import support_vectors_suffice
from svmstudio.svm.kernels import Formula, Linear
from svmstudio.svm.machines.machine import MAX_DENSE_POINTS, TooManyPointsError
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.workbench.commands import columns
from svmstudio.workbench.session.layout_state import Drawer
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TEXT_SCALES, Mode, Occasion, Tool


def set_task(session: Session, task: Task) -> None:
    scene = session.scene
    source = None if session.state.playback.lesson else source_of(scene)

    def edit(scene: Scene) -> Scene:
        # A lesson's points are part of what it teaches, so they stay.
        if session.state.playback.lesson:
            changed = edits.set_task(scene, task)
        else:
            changed = start_task(scene, task, session.history.earlier())
        if scene.axes is None or changed is scene or Task.REGRESS not in (task, scene.task):
            return changed
        if source is None or source.choice.task != task:
            return with_data_defaults(changed)
        # Back on the file's own task, the settings are again those with which it opens.
        kernel = {"kernel": scene.options.kernel.keyword}
        return with_defaults(changed, Wishes(scale=own_scaling(scene), keywords=kernel))

    # With many features, no column of the plot could stand in for the label of another task.
    needs_label = task == Task.REGRESS or (task == Task.CLASSIFY and len(scene.present) < 2)
    if needs_label and task != scene.task and source and (scene.wide or scene.is_padded):
        columns.change_target(session, partial(with_task, task=task))
    else:
        session.edit("Change the task", edit)
    session.set_layout(browsing=False)
    if session.scene.task == task == Task.FEATURES and not session.state.is_simplified:
        session.occasion_arose.emit(Occasion.COMPONENTS_CHOSEN)


def toggle_browser(session: Session) -> None:
    is_wanted = session.state.shows_marking or not session.state.layout.browsing
    with session.batch():
        session.set_marking(is_open=False)
        session.set_layout(browsing=is_wanted)


def set_tool(session: Session, tool: Tool) -> None:
    session.set_pointer(tool=tool, mode=Mode.EDIT)


def set_mode(session: Session, mode: Mode) -> None:
    """Choose what the mouse does. Choosing a mode again returns to pointing or to editing."""
    usual = Mode.POINTER if session.state.shows_slide else Mode.EDIT
    session.set_pointer(mode=usual if mode == session.state.pointer.mode else mode)


def resize_text(session: Session, steps: int) -> None:
    """Change the text size by the given number of steps; 0 resets it."""
    index = min(
        max(TEXT_SCALES.index(session.state.preferences.text_scale) + steps, 0),
        len(TEXT_SCALES) - 1,
    )
    session.set_preferences(text_scale=TEXT_SCALES[index] if steps else 1.0)


def set_kernel(session: Session, name: str) -> None:
    session.edit(
        "Change the kernel", lambda scene: edits.set_kernel(scene, edits.kernel_named(scene, name))
    )


def set_formula(session: Session, text: str) -> bool:
    """Use a formula as the kernel, and return False if it was refused.

    The formula is first tried on the points, so that the last good model stays if it fails.
    """

    def edit(scene: Scene) -> Scene:
        kernel = Formula(text.strip())
        kernel.check(scene.data.points)
        return edits.set_kernel(scene, kernel)

    return not text.strip() or session.edit("Use your own kernel", edit)


def set_shown(session: Session, name: str, value: object) -> None:
    session.edit("Change what is shown", lambda scene: edits.set_shown(scene, name, value))


def add_artificial(session: Session, axis: int, mirror: bool) -> None:
    """Add transformed copies of the support vectors as artificial examples, and select them."""
    if (frame := session.current_frame) and frame.report:
        rows, n_before = np.flatnonzero(frame.report.support), len(session.scene.points)
        if not session.edit(
            "Add artificial examples", lambda scene: priors.with_copies(scene, rows, axis, mirror)
        ):
            return
        session.select(np.arange(n_before, len(session.scene.points)))
        session.show_status(
            f"Added {count(len(session.selection), 'copy', 'copies')}, now selected. "
            "Cross-validation never tests on a copy, or trains on a copy of what it tests."
        )


def set_watching(session: Session, watching: Watching) -> None:
    """Choose how to watch the solver, and show that way at once."""
    session.set_solver(watching=watching, chosen_rows=None)
    if watching == Watching.INSTANT:
        session.command(Player.finish)
        return
    if watching == Watching.SETTLE and is_too_large_to_watch(session.scene):
        session.command(Player.finish)
        session.show_status(
            "A problem as large as this one does not settle, but is solved at once."
        )
        return
    session.command(lambda player: player.start_afresh(watching))
    if watching == Watching.SETTLE and not can_settle(session.scene):
        session.show_status(
            "Settle needs the usual SVM or ε-SVR, a valid kernel and the Automatic optimiser. "
            "These are the solver's steps instead."
        )


def load_sample(session: Session, name: str) -> None:
    if data := BUNDLED.get(name):
        if not session.edit(f"Load {data.title}", data.scene):
            return
        if session.scene.image_side and session.scene.on_smo:
            session.occasion_arose.emit(Occasion.PICTURES_LOADED)
        session.show_status(data.credit)
        return
    sample, notes = SAMPLES[name], session.scene.notes
    is_loaded = session.edit(
        f"Load {sample.title}",
        lambda scene: with_sample(replace(scene, sample_spec=None), sample.sample_spec),
    )
    if is_loaded and notes and notes not in (data.credit for data in BUNDLED.values()):
        session.show_status("Your notes stay with the earlier points. Undo brings both back.")


def redraw_sample(session: Session) -> None:
    if sample_spec := session.scene.sample_spec:
        session.edit(
            "Draw again",
            lambda scene: with_sample(scene, replace(sample_spec, seed=sample_spec.seed + 1)),
        )


def clear(session: Session) -> None:
    """Remove every point. Outside a lesson, a classifier also starts again from a plain model."""
    before = session.scene.options
    starts_again = session.scene.task == Task.CLASSIFY and not session.state.playback.lesson

    def edit(scene: Scene) -> Scene:
        cleared = edits.clear(scene)
        if not starts_again or cleared is scene:
            return cleared
        # With this model, the first two points already give a boundary and its margin.
        usual = edits.DEFAULT_OPTIONS
        straight = edits.set_kernel(cleared, Linear())
        return edits.set_options(straight, C=usual.C, nu=usual.nu, class_weight=None)

    session.edit("Clear", edit)
    if starts_again and session.scene.options != before:
        session.show_status("The points were removed, and the model is a plain linear one again.")
    if session.state.pointer.tool != Tool.SPRAY:
        session.set_pointer(tool=Tool.POINT)


def pick_class(session: Session, label: int) -> None:
    """Make a class the active one. With the Select tool, also relabel the selection."""
    state = session.state
    if label >= len(session.scene.classes):
        session.show_status(
            f"There is no class {label + 1} yet. Press + beside the classes to add one."
        )
        return
    activate_class(session, label)
    if state.pointer.tool == Tool.SELECT:
        relabel_selection(session)


def activate_class(session: Session, label: int) -> None:
    """Make a class the active one. The right button then adds the class that was active."""
    if label != (previous := session.state.pointer.active_class):
        session.set_pointer(active_class=label, other_class=previous)


def add_class(session: Session) -> None:
    if session.edit("Add a class", edits.add_class):
        pick_class(session, len(session.scene.classes) - 1)


def remove_class(session: Session) -> None:
    label = session.state.pointer.active_class
    session.edit("Remove a class", partial(without_class, label=label))


def relabel_selection(session: Session) -> None:
    rows, label = session.selection, session.state.pointer.active_class
    session.edit(
        f"Relabel {count(len(rows), 'point')}", lambda scene: edits.relabel(scene, rows, label)
    )


def delete_selection(session: Session) -> None:
    rows = session.selection
    session.edit(
        f"Delete {count(len(rows), 'point')}", lambda scene: edits.delete_points(scene, rows)
    )


def select_all(session: Session) -> None:
    session.select(np.arange(len(session.scene.points)))


def can_keep_support_vectors(session: Session) -> bool:
    frame = session.current_frame
    return bool(
        frame and frame.report and frame.timeline.finished and support_vectors_suffice(frame.report)
    )


def keep_support_vectors(session: Session) -> None:
    frame = session.current_frame
    if frame and frame.report and can_keep_support_vectors(session):
        others = np.flatnonzero(~frame.report.support)
        edit = partial(edits.delete_points, rows=others)
        session.edit("Keep only support vectors", edit, keep_scaling=True)


def too_many_points(session: Session) -> bool:
    return session.frame is not None and isinstance(session.frame.error, TooManyPointsError)


def keep_random_sample(session: Session) -> None:
    size = len(session.scene.points)
    dropped = np.random.default_rng(0).permutation(size)[MAX_DENSE_POINTS:]
    if session.edit("Keep a random sample", lambda scene: edits.delete_points(scene, dropped)):
        session.show_status(
            f"Kept a random {MAX_DENSE_POINTS:,} of the {size:,} points. Undo brings the rest back."
        )


def set_scale(session: Session, scale: Scale) -> None:
    session.edit("Change the scaling", lambda scene: edits.set_scale(scene, scale))


def set_snap(session: Session, on: bool) -> None:
    session.edit("Snap to grid", lambda scene: replace(scene, snap=on))


def fit_view(session: Session) -> None:
    session.reframe(edits.fit_view)


def can_undo(session: Session) -> bool:
    """Undo acts on the plot, so it waits while a page such as the marks is in its place."""
    return bool(session.history.undo_title) and not session.state.layout.browsing


def can_redo(session: Session) -> bool:
    return bool(session.history.redo_title) and not session.state.layout.browsing


def show_view(session: Session, name: str) -> None:
    """Show a view in the pane, and unfold the pane if need be."""
    layout = session.state.layout
    earlier = tuple(
        each for each in dict.fromkeys((layout.view, *layout.earlier_views)) if each != name
    )
    # The mathematics stays unfolded from view to view, but one view's options are not another's.
    drawer = layout.drawer if name == layout.view or layout.drawer == Drawer.MATHEMATICS else None
    session.set_layout(
        view=name, earlier_views=earlier, drawer=drawer, pane_open=True, browsing=False
    )


def show_earlier_view(session: Session, skipped: Container[str]) -> None:
    earlier = (name for name in session.state.layout.earlier_views if name not in skipped)
    show_view(session, next(earlier, SUMMARY_VIEW))


def back_out(session: Session, step_back: Callable[[], object]) -> None:
    """Cancel or close one thing for each press of Esc, starting with the most temporary.

    `step_back` ends a presentation's detour, or else the presentation.
    """
    state = session.state
    if state.guide.term:
        session.set_guide(term=None)
    elif state.layout.browsing or state.pointer.cursor or state.solver.chosen_rows is not None:
        with session.batch():
            session.set_layout(browsing=False)
            session.set_pointer(cursor=None)
            session.set_messages(notice=None)
            session.set_solver(chosen_rows=None)
    elif state.pointer.mode == Mode.LABEL:
        session.set_pointer(mode=Mode.EDIT)
    elif state.layout.enlarged:
        session.set_layout(enlarged=False)
    elif state.layout.presenting:
        step_back()
    elif state.messages.notice and state.messages.notice.warning:
        session.set_messages(notice=None)
    elif session.scene.show.shows_part or session.scene.show.eigenfunction is not None:
        session.edit(
            "Show f again",
            lambda s: replace(s, show=replace(s.show, fold=None, size=None, eigenfunction=None)),
        )
    elif len(state.pointer.selection):
        session.select([])
    else:
        session.set_messages(notice=None)
