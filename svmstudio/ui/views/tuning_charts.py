"""This module declares the charts that help to select and compare models."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractAnimation, QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.analysis.field import Viewport
from svmstudio.analysis.gallery import Tile, tile_viewport
from svmstudio.analysis.headlines import error_text
from svmstudio.engine.final_frame import final_frame
from svmstudio.engine.frame import Frame
from svmstudio.engine.jobs import Job
from svmstudio.kernels import featured_kernels
from svmstudio.machines.options import Task
from svmstudio.render.charts import tuning as charts
from svmstudio.render.charts.tiles import tiles_chart
from svmstudio.render.picture import model_name, picture
from svmstudio.render.shapes import Card, Plot
from svmstudio.scene import edits
from svmstudio.scene.scene import Scene
from svmstudio.session import job_requests
from svmstudio.session.commands import editing, tuning
from svmstudio.session.job_manager import JobResult
from svmstudio.session.session import Session
from svmstudio.slices import Sliced
from svmstudio.tuning.scene_splits import for_search
from svmstudio.tuning.search_axes import SearchAxis, penalty_axis
from svmstudio.tuning.splits import CvSetup
from svmstudio.ui.views.chart_view import Chart, ChartContext, ChartView, Pointer, draw_result
from svmstudio.ui.widgets.controls import Chooser, Option, Segmented, button, shown_when
from svmstudio.ui.widgets.layouts import STRETCH, column, fill, row

_PLAY_MILLISECONDS = 9000


def _tunable(scene: Scene) -> bool:
    return scene.tunable


def _draw_or_grey(result: JobResult, draw: Callable[[Any], Plot]) -> Plot:
    """Draw a job's value, and grey it out if it is stale or the job has since failed."""
    plot = draw_result(result, draw)
    plot.stale = result.stale or (bool(result.error) and result.value is not None)
    if result.error and result.value is not None:
        plot.shapes.append(Card((result.error,), "top"))
    return plot


def _validation_text(scene: Scene) -> str:
    validation = for_search(CvSetup(scene.data, scene.validation)).validation
    method = "one holdout" if validation.method == "holdout" else f"{validation.folds} folds"
    return method + tuning.search_scope_text(scene)


def _set_from_pointer(session: Session, pointer: Pointer, *axes: SearchAxis | None) -> None:
    """Set each axis's parameter to the value under the pointer."""

    def edit(scene: Scene) -> Scene:
        options = scene.options
        for axis, coordinate in zip(axes, pointer.position.tolist(), strict=False):
            options = axis.with_value(options, axis.value_at(coordinate)) if axis else options
        return tuning.with_setting(scene, options)

    session.edit("Choose a setting", edit, pointer.gesture, dragging=True)


def _draw_map(context: ChartContext) -> Plot:
    scene, result = context.session.scene, job_requests.tuning_map(context.session)
    plot = _draw_or_grey(result, lambda grid: charts.map_chart(grid, scene.options, context.theme))
    if result.value and context.size[1] > context.theme.px(300):
        plot.caption = (
            f"Validation error by {_validation_text(scene)}; lighter is better. Drag across it."
        )
    elif result.value and (tuning.search_scope_text(scene) or scene.validation.method == "loo"):
        plot.caption = f"By {_validation_text(scene)}."
    return plot


def _drag_map(session: Session, pointer: Pointer) -> None:
    result = job_requests.tuning_map(session)
    if result.value and not result.stale:
        _set_from_pointer(session, pointer, result.value.x_axis, result.value.y_axis)


def _draw_errors(context: ChartContext) -> Plot:
    options = context.session.scene.options
    return _draw_or_grey(
        job_requests.tuning_curves(context.session),
        lambda curves: charts.error_curves(curves, options, context.theme),
    )


def _draw_measure(context: ChartContext) -> Plot:
    session, result = context.session, job_requests.tuning_curves(context.session)
    plot = _draw_or_grey(
        result,
        lambda curves: charts.measure_curve(
            curves, session.state.charts.measure, session.scene.options, context.theme
        ),
    )
    plot.caption = (
        f"Validation by {_validation_text(session.scene)}. Drag to set the value."
        if result.value
        else ""
    )
    return plot


def _drag_curves(session: Session, pointer: Pointer) -> None:
    result = job_requests.tuning_curves(session)
    if result.value and not result.stale:
        _set_from_pointer(session, pointer, result.value.axis)


def _parameter_selector(session: Session) -> QWidget:
    options = [
        Option(False, "Penalty", "Along C, or ν."),
        Option(True, "Kernel", "Along σ, the degree, or the slope."),
    ]
    buttons = Segmented(
        session,
        options,
        lambda: session.state.charts.curves_of_kernel,
        lambda on: session.set_charts(curves_of_kernel=on),
    )
    return shown_when(
        session, row(buttons, margins=(0, 0, 0, 3)), lambda: session.scene.options.kernel.parameters
    )


def curves_pane(session: Session) -> QWidget:
    options = [Option(key, name[0].upper() + name[1:]) for key, name in charts.MEASURES.items()]
    measure = Chooser(
        session,
        "Lower chart",
        "What the lower chart shows.",
        lambda: options,
        lambda: session.state.charts.measure,
        lambda key: session.set_charts(measure=key),
    )
    lower = replace(CURVES, title="The solution along one setting", draw=_draw_measure)
    return column(
        row(_parameter_selector(session), (measure, 1), margins=(6, 2, 6, 0)),
        (ChartView(session, CURVES, large=True), 5),
        (ChartView(session, lower, large=True), 4),
        spacing=0,
    )


def _draw_path(context: ChartContext) -> Plot:
    session = context.session
    return _draw_or_grey(
        job_requests.regularisation_path(session),
        lambda path: charts.path_chart(path, session.scene, session.selection, context.theme),
    )


def _drag_path(session: Session, pointer: Pointer) -> None:
    if len(session.scene.points):
        _set_from_pointer(session, pointer, penalty_axis(session.scene.data, session.scene.options))


class _PathPlayer(QWidget):
    """A button that sweeps C as a drag would, so that the whole sweep is one undo step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._gesture, self._last_scene = session, object(), session.scene
        self._sweep = QVariantAnimation(
            self, startValue=0.0, endValue=1.0, duration=_PLAY_MILLISECONDS
        )
        self._sweep.valueChanged.connect(self._step)
        self._sweep.stateChanged.connect(self._on_state_changed)
        self._button = button(
            "Play the path",
            "Raise C from its least to its most, and watch the canvas.",
            self._toggle,
        )
        fill(QHBoxLayout(self), self._button, STRETCH)

    def hideEvent(self, event: QHideEvent) -> None:
        self._sweep.stop()

    def _toggle(self) -> None:
        if self._sweep.state() == QAbstractAnimation.State.Running:
            self._sweep.stop()
        elif len(self._session.scene.points):
            self._gesture, self._last_scene = object(), self._session.scene
            self._sweep.start()

    def _on_state_changed(self) -> None:
        running = self._sweep.state() == QAbstractAnimation.State.Running
        self._button.setText("Stop" if running else "Play the path")
        if not running:
            self._session.release()

    def _step(self, fraction: float) -> None:
        session, scene = self._session, self._session.scene
        if self._sweep.state() != QAbstractAnimation.State.Running:
            return
        if scene.problem_key != self._last_scene.problem_key:  # The user has changed the problem.
            self._sweep.stop()
            return
        axis = penalty_axis(scene.data, scene.options)
        low, high = axis.coordinate_of(axis.values[0]), axis.coordinate_of(axis.values[-1])
        penalty = axis.value_at(float(low + fraction * (high - low)))
        session.edit(
            "Play the path",
            lambda current: edits.set_options(current, C=penalty),
            self._gesture,
            dragging=True,
        )
        self._last_scene = session.scene


def _four_frames(scene: Scene) -> Sliced[list[Frame]]:
    frames = []
    for name in featured_kernels():
        other = edits.set_kernel(scene, edits.kernel_named(scene, name))
        frames.append((yield from final_frame(other, tile_viewport(scene, 330))))
    return frames


def _draw_four_kernels(context: ChartContext) -> Plot:
    def draw(frames: list[Frame]) -> Plot:
        tiles = [Tile(f.scene, f.report, f.field, str(f.error or "")) for f in frames]
        titles: list[tuple[str, ...]] = [
            (model_name(f.scene, scene.show.notation, brief=True), _summary_text(f)) for f in frames
        ]
        kernel = scene.options.kernel
        current_index = featured_kernels().index(kernel.name) if kernel.featured else -1
        plot = tiles_chart(
            tiles, titles, current_index, context.session.selection, context.size, context.theme
        )
        plot.caption = "Each kernel with the settings that it last had. Click one to use it."
        return plot

    scene = context.session.scene
    key = scene.problem_key, scene.other_kernels, scene.tests
    return draw_result(
        context.session.jobs.ask(Job("kernels", key, partial(_four_frames, scene))), draw
    )


def _summary_text(frame: Frame) -> str:
    metrics, task = frame.metrics, frame.scene.task
    if metrics is None:
        return ""
    parts = [f"SVs {metrics.n_support:,}"] if frame.scene.on_smo else []
    if task == Task.CLASSIFY:
        parts.append(f"errors {metrics.n_errors:,}")
    elif task == Task.REGRESS:
        parts.append(f"RMSE {error_text(metrics.training_error, task)}")
    if metrics.test_error is not None:
        parts.append(f"test {error_text(metrics.test_error, task)}")
    return ", ".join(parts)


def _use_kernel(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None:
        editing.set_kernel(session, featured_kernels()[pointer.target])


def _draw_pinned(context: ChartContext) -> Plot:
    session, scene = context.session, context.session.scene.pinned
    if scene is None:
        return Plot.from_message(
            "Nothing is pinned. “Pin” in the Tune tab keeps the present model here."
        )
    if (scene.title, scene.task) == (session.scene.title, session.scene.task):
        scene = replace(scene, view=session.scene.view)
    view = scene.view.filling(*context.size, scene.units) if scene.units else scene.view
    viewport = Viewport(view.zoomed(0.8, view.centre), *context.size)
    frame = job_requests.pinned(session, viewport, "pinned view")
    plot = picture(scene, frame, context.theme)
    plot.legend, plot.spare_key = [], None
    plot.caption = (
        ", ".join(f"{caption} {value}" for value, caption in frame.headlines()) if frame else ""
    )
    plot.shapes.append(
        Card((f"Pinned: {model_name(scene, session.scene.show.notation)}",), "top right")
    )
    return plot


MAP = Chart(
    "map",
    "The map of validation error",
    "Every setting's error on points that it did not train on. Drag across it.",
    _draw_map,
    _tunable,
    height=190,
    press=_drag_map,
)
CURVES = Chart(
    "curves",
    "Error along one setting",
    "Too simple a model does badly on both; too flexible a one only in validation.",
    _draw_errors,
    _tunable,
    height=150,
    press=_drag_curves,
    controls=_parameter_selector,
)
PATH = Chart(
    "path",
    "The regularisation path",
    "Every multiplier against C.",
    _draw_path,
    lambda scene: scene.machine.has_path and scene.options.kernel.is_psd,
    press=_drag_path,
    controls=_PathPlayer,
)
FOUR_KERNELS = Chart(
    "kernels",
    "The four kernels, side by side",
    "On the same points.",
    _draw_four_kernels,
    lambda _: True,
    press=_use_kernel,
)
PINNED = Chart(
    "pinned",
    "The pinned model",
    "An earlier model, beside the present one.",
    _draw_pinned,
    lambda _: True,
)
TUNING_CHARTS = (MAP, CURVES, PATH, FOUR_KERNELS, PINNED)
