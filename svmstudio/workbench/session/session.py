"""The session holds the state that every widget shows, and is the only way to change it.

A change flows one way: gesture → edit → new Scene → live worker → Frame → views.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmstudio.base import InputError, Ints
from svmstudio.base.settings import Setting
from svmstudio.course.format.known_files import KnownFiles
from svmstudio.course.format.staging import SUMMARY_VIEW
from svmstudio.course.rules.locks import check_allowed, check_answer_stays_hidden
from svmstudio.course.rules.transition import Fading
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Camera, Rect
from svmstudio.scene.document.history import History
from svmstudio.scene.document.refitting import after_edit_of_points
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame, Watching
from svmstudio.scene.engine.player import Player
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.drawing.theme import Theme, scaled
from svmstudio.workbench.session.after_edit import after_edit
from svmstudio.workbench.session.animator import Animator
from svmstudio.workbench.session.authoring_state import AuthoringState
from svmstudio.workbench.session.error_log import report_failure
from svmstudio.workbench.session.file_state import FileState
from svmstudio.workbench.session.homework_state import HomeworkState
from svmstudio.workbench.session.job_manager import JobManager
from svmstudio.workbench.session.layout_state import LayoutState
from svmstudio.workbench.session.live_solver import LiveSolver, Request
from svmstudio.workbench.session.marking_state import MarkingState
from svmstudio.workbench.session.state import (
    ChartState,
    GuideState,
    LessonPosition,
    Messages,
    Notice,
    Occasion,
    PlaybackState,
    PointerState,
    Preferences,
    SolverState,
    TextField,
    UiState,
    empty_selection,
)

Edit = Callable[[Scene], Scene]
ViewportFor = Callable[[Scene], Viewport]
P = ParamSpec("P")
T = TypeVar("T")
# While a slider is dragged or a stage plays, the controls catch up at this interval.
_CONTROLS_LAG_MS = 150
# While a lesson's stage plays, f is sampled this much more sparsely, which the eye does not see.
_MOVING_COARSENESS = 2.0
_MAX_POINTS_IN_DETAIL = 3000


def _setter(name: str, record: Callable[P, object]) -> Callable[Concatenate["Session", P], None]:
    """Make a method that changes one record of the state, and has that record's keywords."""

    def set_fields(session: "Session", /, *_: P.args, **changes: P.kwargs) -> None:
        changed = replace(getattr(session.state, name), **changes)
        with session.batch():
            session.state = replace(session.state, **{name: changed})

    return set_fields


class Session(QObject):
    """A session holds the scene and the interface's state, and keeps the workers up to date."""

    changed = Signal()
    """Emitted when the scene or the state has changed."""
    drag_moved = Signal()
    """Emitted in place of `changed` during a drag, when only the plots must follow at once."""
    camera_changed = Signal()
    """Emitted in place of `changed` when only the camera has moved."""
    frame_changed = Signal()
    results_changed = Signal()
    """Emitted after a new frame or a job's result, but less often while a stage plays."""
    focus_requested = Signal(TextField)
    pdf_requested = Signal(object)
    """Emitted with a page of mathematics to save as a PDF, or with None for the lab report."""
    handout_requested = Signal(object, str, bool)
    """Emitted with some named lessons, a file's suffix, and whether to include the answers."""
    occasion_arose = Signal(Occasion)
    """Emitted so that the window opens the view which is declared for that occasion."""
    file_dialog_requested = Signal()
    open_requested = Signal(object)
    """Emitted with the path of a file to open."""
    _failed = Signal(object)

    def __init__(self, scene: Scene, state: UiState) -> None:
        super().__init__()
        self.history, self.state = History(scene), state
        self.known_files = KnownFiles()
        self.sync_answers: Callable[[], object] = lambda: None
        """A function that takes in at once the answers that other windows have saved."""
        self.awaits_view: Callable[[], object] = lambda: False
        """A function that tells whether painting a drag should wait for the open view."""
        self.record_work: Callable[[Session], object] = lambda _: None
        """A function that stores a student's work after each change. A lesson sets it."""
        self.dragging = False
        self._n_fitted = 0
        """The number of points before the drag that is editing them, or 0 if there is none."""
        self.screen_viewport: ViewportFor = lambda scene: Viewport(scene.view, 600, 500)
        self.viewport_override: ViewportFor | None = None
        self._last_failure = ""
        self._live = LiveSolver(lambda: self.scene, self.fail)
        self._live.frame_changed.connect(self.frame_changed)
        self.jobs = JobManager(self.fail)
        self.animator = Animator(self)
        self._controls_timer = QTimer(self, singleShot=True, interval=_CONTROLS_LAG_MS)
        self._controls_timer.timeout.connect(self.changed)
        self.changed.connect(self._record_work)
        self.frame_changed.connect(self._on_result)
        self.jobs.results_changed.connect(self._on_result)
        self.jobs.advanced.connect(self._on_result)
        self._system_theme = "light"
        self._batching = False
        self._failed.connect(self._show_failure, Qt.ConnectionType.QueuedConnection)

    # What widgets read

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def own_scene(self) -> Scene:
        """The user's own scene, even while a lesson is shown in its place."""
        if self.state.playback.lesson:
            return self.state.playback.lesson.earlier_history.scene
        return self.scene

    @property
    def differs_from_lesson(self) -> bool:
        """Whether the user has changed the scene that the lesson shows at this moment."""
        position = self.state.playback.lesson
        if position is None or self.animator.running:
            return False
        return self.scene.edit_key != position.snapshot.scene.edit_key

    def viewport_for(self, scene: Scene) -> Viewport:
        viewport = (self.viewport_override or self.screen_viewport)(scene)
        return replace(viewport, coarseness=_MOVING_COARSENESS) if self.drafting else viewport

    @property
    def drafting(self) -> bool:
        """Whether pictures give up some detail for speed, because they are moving."""
        is_heavy_drag = self.dragging and len(self.scene.points) > _MAX_POINTS_IN_DETAIL
        return self.animator.running or is_heavy_drag

    @property
    def overdue(self) -> bool:
        return self._live.overdue

    @property
    def frame(self) -> Frame | None:
        """The newest frame, unless it is too far behind the scene to be shown with it."""
        frame, scene = self._live.frame, self.scene
        if frame is None or self.overdue:
            return None
        return frame if frame.scene.kind_key == scene.kind_key else None

    @property
    def stand_in(self) -> Frame | None:
        """An overdue frame to show greyed out, since along f no point has a place without one."""
        frame, scene = self._live.frame, self.scene
        if frame is None or not (self.overdue and scene.along_f):
            return None
        is_alike = frame.scene.points is scene.points and frame.scene.kind_key == scene.kind_key
        return frame if is_alike else None

    @property
    def current_frame(self) -> Frame | None:
        """The newest frame if it solves exactly this scene's problem, and otherwise None."""
        return self._live.current_frame

    @property
    def caught_up(self) -> bool:
        """Whether the newest frame reflects every command that the live worker was sent."""
        return self._live.caught_up

    @property
    def settled(self) -> bool:
        """Whether the frame is up to date, its playback has finished, and no drag is under way."""
        frame = self._live.frame
        return (
            self.caught_up and frame is not None and frame.timeline.finished and not self.dragging
        )

    @property
    def resting(self) -> bool:
        """Whether the solver has stopped, and playback is finished or paused."""
        if not self.caught_up or self._live.frame is None:
            return False
        timeline = self._live.frame.timeline
        return not (timeline.solving or timeline.moving)

    @property
    def progress_charted(self) -> bool:
        """Whether every chart of the solver's progress that can be seen is complete."""
        frame = self.frame
        if frame is None or frame.timeline.watching != Watching.STEPS or not self._wants_progress:
            return True
        return frame.progress is not None and frame.progress.steps[-1] == frame.timeline.length

    @property
    def _wants_progress(self) -> bool:
        return self.state.layout.view != SUMMARY_VIEW

    @property
    def theme(self) -> Theme:
        state = self.state
        return scaled(state.preferences.theme or self._system_theme, state.scale, state.shows_slide)

    @property
    def selection(self) -> Ints:
        return self.state.pointer.selection

    # Changing the scene

    def edit(
        self,
        title: str,
        edit: Edit,
        gesture: object = None,
        dragging: bool = False,
        keep_scaling: bool = False,
    ) -> bool:
        """Apply an edit to the scene, and return False if it was refused.

        Edits that share a gesture are undone together. A recipe that no longer suits the points
        is fitted again, once any drag has ended.
        """
        self.take_over()
        before = self.scene
        try:
            scene = edit(before)
            self._check_allowed(before, scene)
        except InputError as error:
            self.show_status(str(error), warning=True)
            return False
        is_same_data = scene.dataset_id is before.dataset_id and scene.scaling is before.scaling
        if scene.points is not before.points and is_same_data and not keep_scaling:
            self._n_fitted = self._n_fitted or len(before.points)
            scene = scene if dragging else self._refitted(scene)
        if scene is not before:
            self.history.apply(scene, title, gesture)
            self._on_scene_changed(before, dragging)
        return True

    def _refitted(self, scene: Scene) -> Scene:
        n_fitted, self._n_fitted = self._n_fitted, 0
        # A lesson's scaling is part of what it teaches, and may be locked, so it stays.
        return scene if self.state.playback.lesson else after_edit_of_points(scene, n_fitted)

    def _check_allowed(self, before: Scene, after: Scene) -> None:
        if position := self.state.playback.lesson:
            check_allowed(position.step, before, after)
            is_ticked = self.state.homework.work_on(position.address).is_ticked
            check_answer_stays_hidden(position.step, before, after, is_ticked)

    def play_scene(self, scene: Scene, moving: bool = False, fading: Fading | None = None) -> None:
        """Show a scene for the lesson. It is not the user's edit, so it is not a step of undo."""
        before, playback = self.scene, self.state.playback
        assert playback.lesson is not None
        played = {**playback.played_scenes, playback.lesson.step: scene}
        playback = replace(playback, played_scenes=played, fading=fading)
        self.history.scene, self.state = scene, replace(self.state, playback=playback)
        self.dragging = self.dragging or moving
        self._on_scene_changed(before, moving)

    def keep_for_undo(self, title: str, replacement: Scene) -> None:
        """Let undo bring the present scene back, once a lesson has played its replacement."""
        present = self.scene
        self.history.apply(replacement, title)
        self.history.scene = present

    def take_over(self) -> None:
        """Stop a lesson's stage where it is, because the user has begun to do something."""
        if self.animator.running:
            self.animator.stop()
            self.set_playback(fading=None)
            self.release()

    def release(self) -> None:
        """End a drag, and finish its last solve exactly."""
        if self.dragging:
            self.dragging = False
            self._controls_timer.stop()
            self.jobs.hold(False)
            if self._n_fitted:
                self.history.scene = self._refitted(self.scene)
            self._live.solve_exactly()
            self.sync()
            if not self._batching:
                self.changed.emit()

    def undo(self) -> None:
        self.take_over()
        before = self.scene
        self.history.undo()
        self._on_scene_changed(before)

    def redo(self) -> None:
        self.take_over()
        before = self.scene
        self.history.redo()
        self._on_scene_changed(before)

    def switch_history(self, history: History, lesson: LessonPosition | None) -> None:
        """Change to another scene with its own undo list, on entering or leaving a lesson step."""
        before, self.history, self.dragging = self.scene, history, False
        self.jobs.hold(False)
        self.state = replace(
            self.state,
            playback=replace(self.state.playback, lesson=lesson),
            pointer=replace(self.state.pointer, selection=empty_selection(), hovered=()),
        )
        self._on_scene_changed(before)

    def override_viewport(self, viewport_for: ViewportFor | None) -> None:
        """Compute the picture for an export's viewport; None restores the screen's viewport."""
        self.viewport_override = viewport_for
        self.sync()
        self.changed.emit()

    def set_view(self, view: Rect) -> None:
        if not view.drawable:  # A file that held this view could not be opened.
            return
        if self.scene.along_f:
            self.reframe(partial(edits.set_plane, zoom=view))
        else:
            self.reframe(lambda scene: replace(scene, view=view))

    def reframe(self, edit: Edit) -> None:
        """Change what part of the data the plot shows, which is not a step of undo."""
        self.take_over()
        self.history.scene = edit(self.scene)
        self.sync()
        self.changed.emit()

    # Changing the state

    set_pointer = _setter("pointer", PointerState)
    set_solver = _setter("solver", SolverState)
    set_layout = _setter("layout", LayoutState)
    set_charts = _setter("charts", ChartState)
    set_guide = _setter("guide", GuideState)
    set_preferences = _setter("preferences", Preferences)
    set_messages = _setter("messages", Messages)
    set_files = _setter("files", FileState)
    set_playback = _setter("playback", PlaybackState)
    set_homework = _setter("homework", HomeworkState)
    set_authoring = _setter("authoring", AuthoringState)
    set_marking = _setter("marking", MarkingState)

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Group calls to the setters, so that widgets see only the state after the last one."""
        if self._batching:
            yield
            return
        chart_key, self._batching = self._chart_key, True
        try:
            yield
        finally:
            self._batching = False
        if self._chart_key != chart_key:
            self.state = replace(self.state, charts=replace(self.state.charts, ranges={}))
        with self.jobs.right_of_way:
            self.changed.emit()
        self.sync()
        self.jobs.review()

    @property
    def _chart_key(self) -> object:
        """A key for what the view's chart shows. Its zoom is reset when it changes."""
        charts = self.state.charts
        return self.state.layout.view, {
            each: value for each, value in charts.settings.items() if each.changes_axes
        }

    def setting(self, setting: Setting[T]) -> T:
        return self.state.charts.value(setting)

    def set_setting(self, setting: Setting[T], value: T) -> None:
        self.set_charts(settings={**self.state.charts.settings, setting: value})

    def set_camera(self, camera: Camera) -> None:
        self.state = replace(self.state, charts=replace(self.state.charts, camera=camera))
        self.camera_changed.emit()

    def set_system_theme(self, name: str) -> None:
        self._system_theme = name
        self.changed.emit()

    def select(self, rows: ArrayLike) -> None:
        """Select points. A slice moves so that it passes through a single selected point."""
        selection, scene = np.asarray(rows, np.int64), self.scene
        if scene.wide and len(selection) == 1:
            case = tuple(scene.points[selection[0]].tolist())
            self.history.scene = edits.set_plane(scene, through=case)
        self.set_pointer(selection=selection)

    def show_status(self, text: str, warning: bool = False) -> None:
        self.set_messages(notice=Notice(text, warning))

    def fail(self, error: BaseException) -> None:
        """Report an unexpected error in the status line.

        This may be called from any thread and from inside any handler, because the error is shown
        only after the handler has returned.
        """
        self._failed.emit(error)

    def command(self, command: Callable[[Player], None]) -> None:
        """Run a command on the player, on the live worker's thread."""
        if self.state.messages.notice:
            self.set_messages(notice=None)
        self._live.post(command)

    # Keeping the live worker up to date

    def sync(self) -> None:
        """Send whatever the worker does not know yet. A change of view never refits."""
        scene, state = self.scene, self.state
        solver = state.solver
        watching = Watching.INSTANT if state.preferences.reduced_motion else solver.watching
        viewport, wants_progress = self.viewport_for(scene), self._wants_progress
        request = Request(scene, viewport, wants_progress, solver.speed, watching, solver.given)
        self._live.send(request, state.staging.offers("solver"), self.dragging)

    def close(self, timeout: float = 1.0) -> bool:
        """Stop the workers, and return False if one is in a call that cannot be interrupted."""
        self.animator.stop()
        self.blockSignals(True)  # The widgets are about to be deleted.
        self.jobs.blockSignals(True)
        stopped = all([self._live.close(timeout), self.jobs.close(timeout)])
        if stopped:  # Until they are deleted, their connections keep every scene and widget alive.
            self._live.deleteLater()
            self.jobs.deleteLater()
            self.deleteLater()
        return stopped

    def _on_scene_changed(self, before: Scene, dragging: bool = False) -> None:
        scene, self._last_failure = self.scene, ""
        continues_drag = self.dragging and dragging and scene.labels is before.labels
        if continues_drag and scene.points is before.points and not self._controls_timer.isActive():
            self._controls_timer.start()  # A setting is being dragged, which other controls show.
        if scene.problem_key != before.problem_key:
            self.dragging = dragging
            self.jobs.hold(dragging)
        if scene.kind_key != before.kind_key:
            self.jobs.invalidate()
        self.state = after_edit(self.state, before, scene)
        self.sync()
        if not self._batching:
            with self.jobs.right_of_way:
                (self.drag_moved if continues_drag else self.changed).emit()
            if not continues_drag:
                self.jobs.review()
        self.jobs.stop_superseded()

    def _record_work(self) -> None:
        self.record_work(self)

    def _on_result(self) -> None:
        if self.animator.running:
            self.animator.catch_up()
        if not (self.animator.running and self.dragging):
            with self.jobs.right_of_way:
                self.results_changed.emit()
        elif not self._controls_timer.isActive():
            self._controls_timer.start()

    def _show_failure(self, error: BaseException) -> None:
        # Showing an error repaints the window, which may raise the same error again.
        if repr(error) != self._last_failure:
            self._last_failure = repr(error)
            self.show_status(report_failure(error), warning=True)
