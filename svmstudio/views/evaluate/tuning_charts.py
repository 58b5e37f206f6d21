"""This module declares the charts that help to select and compare models."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.base.errors import InputError
from svmstudio.base.slices import Sliced
from svmstudio.base.wording import count
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.headlines import error_text, in_one_line
from svmstudio.scene.validation.choosing import error_name, tuned_to
from svmstudio.scene.validation.scene_splits import cv_setup_of, without_leave_one_out
from svmstudio.scene.validation.search_axes import SearchAxis, penalty_axis
from svmstudio.svm.kernels import featured_kernels
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate import error_map as charts
from svmstudio.views.evaluate import tuning
from svmstudio.views.evaluate.folds import folds_chart
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import (
    Chart,
    ChartContext,
    Pointer,
    Question,
    draw_or_grey,
    draw_result,
)
from svmstudio.workbench.commands import editing
from svmstudio.workbench.plot.picture import model_name, picture
from svmstudio.workbench.plot.positions import positions_of
from svmstudio.workbench.plot.shapes import Card, Plot
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.glide import Glide
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented, button, shown_when
from svmstudio.workbench.widgets.layouts import STRETCH, column, fill, row

_PLAY_MILLISECONDS = 9000


def _tunable(scene: Scene) -> bool:
    return scene.tunable


def _validation_text(scene: Scene, scope: str) -> str:
    validation = without_leave_one_out(scene.validation, len(scene.points))
    method = "a single split" if validation.method == "holdout" else f"{validation.folds} folds"
    return method + scope + (f", and the {error_name(scene)}" if scene.error_weight else "")


def _set_from_pointer(
    session: Session, pointer: Pointer, *axes: SearchAxis | None, by_validation: bool = True
) -> None:
    """Set each axis's parameter to the value under the pointer."""

    def edit(scene: Scene) -> Scene:
        options = scene.options
        for axis, coordinate in zip(axes, pointer.position.tolist(), strict=False):
            options = axis.with_value(options, axis.value_at(coordinate)) if axis else options
        changed = tuned_to(scene, options, *axes)
        return changed if by_validation else replace(changed, recipe=scene.recipe)

    session.edit("Choose a setting", edit, pointer.gesture, dragging=True)


def _draw_map(context: ChartContext) -> Plot:
    scene, result = context.session.scene, plot_jobs.tuning_map(context.session)
    plot = draw_or_grey(result, lambda grid: charts.map_chart(grid, scene.options, context.theme))
    if result.value:
        method = _validation_text(scene, tuning.search_scope_text(scene))
        method += ", at the threshold f = 0" if scene.active_threshold else ""
        plot.caption = f"It uses {method}. {plot.caption}".strip()
    return plot


def _drag_map(session: Session, pointer: Pointer) -> None:
    result = plot_jobs.tuning_map(session)
    if result.value and not result.stale:
        _set_from_pointer(session, pointer, result.value.x_axis, result.value.y_axis)


def _draw_errors(context: ChartContext) -> Plot:
    scene = context.session.scene
    return draw_or_grey(
        plot_jobs.tuning_curves(context.session),
        lambda curves: charts.error_curves(curves, scene, context.theme),
    )


def _draw_measure(context: ChartContext) -> Plot:
    session, result = context.session, plot_jobs.tuning_curves(context.session)
    plot = draw_or_grey(
        result,
        lambda curves: charts.measure_curve(
            curves, session.state.charts.measure, session.scene.options, context.theme
        ),
    )
    if not plot.is_message:
        scope = " of all the classes" if session.scene.active_pair else ""
        plot.caption = f"The validation uses {_validation_text(session.scene, scope)}."
    return plot


def _drag_curves(session: Session, pointer: Pointer) -> None:
    result = plot_jobs.tuning_curves(session)
    if result.value and not result.stale:
        _set_from_pointer(session, pointer, result.value.axis)


def _parameter_selector(session: Session) -> QWidget:
    options = [
        Option(False, "Penalty", "Vary C, or ν."),
        Option(True, "Kernel", "Vary σ, the degree or the slope."),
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
        "Choose what the lower chart shows.",
        lambda: options,
        lambda: session.state.charts.measure,
        lambda key: session.set_charts(measure=key),
    )
    return column(
        row(_parameter_selector(session), (measure, 1), margins=(6, 2, 6, 0)),
        (ChartView(session, CURVES, large=True), 5),
        (ChartView(session, LOWER_CURVE, large=True), 4),
        spacing=0,
    )


def _draw_path(context: ChartContext) -> Plot:
    session = context.session
    return draw_or_grey(
        plot_jobs.regularisation_path(session),
        lambda path: charts.path_chart(path, session.scene, session.selection, context.theme),
    )


def _drag_path(session: Session, pointer: Pointer) -> None:
    if len(session.scene.points):
        axis = penalty_axis(session.scene.data, session.scene.options)
        _set_from_pointer(session, pointer, axis, by_validation=False)


class _PathPlayer(QWidget):
    """A button that sweeps C as a drag would, so that the whole sweep is one undo step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._glide = session, Glide(session, self, _PLAY_MILLISECONDS)
        play = button(
            "Play the path", "Raise C through its whole range, and watch the plot.", self._toggle
        )
        self._glide.stateChanged.connect(
            lambda *_: play.setText("Stop" if self._glide.running else "Play the path")
        )
        fill(QHBoxLayout(self), play, STRETCH)

    def hideEvent(self, event: QHideEvent) -> None:
        self._glide.stop()

    def _toggle(self) -> None:
        scene = self._session.scene
        if self._glide.running:
            self._glide.stop()
        elif len(scene.points):
            axis = penalty_axis(scene.data, scene.options)
            low, high = axis.coordinate_of(axis.values[0]), axis.coordinate_of(axis.values[-1])

            def edit(current: Scene, fraction: float) -> Scene:
                return edits.set_options(
                    current, C=axis.value_at(float(low + fraction * (high - low)))
                )

            self._glide.play("Play the path", edit)


def _four_frames(scene: Scene) -> Sliced[list[Frame]]:
    frames = []
    for name in featured_kernels():
        other = edits.set_kernel(scene, edits.kernel_named(scene, name))
        frames.append((yield from final_frame(other, tile_viewport(scene, 330))))
    return frames


def _draw_four_kernels(context: ChartContext) -> Plot:
    def draw(frames: list[Frame]) -> Plot:
        tiles = [
            Tile(f.scene, f.report, f.field, str(f.error or "")).shown_like(scene) for f in frames
        ]
        titles: list[tuple[str, ...]] = [
            (model_name(f.scene, scene.show.notation, brief=True), _summary_text(f)) for f in frames
        ]
        kernel = scene.options.kernel
        current_index = featured_kernels().index(kernel.name) if kernel.featured else None
        plot = tiles_chart(
            tiles, titles, current_index, context.session.selection, context.size, context.theme
        )
        return plot

    scene = context.session.scene
    key = scene.problem_key, scene.other_kernels, scene.tests, scene.plane_key, scene.threshold
    return draw_result(
        context.session.jobs.ask(Job("kernels", key, partial(_four_frames, scene))), draw
    )


def _summary_text(frame: Frame) -> str:
    metrics, task = frame.metrics, frame.scene.task
    if metrics is None:
        return ""
    if metrics.test_error is not None:
        return f"test error {error_text(metrics.test_error, task)}"
    if task == Task.REGRESS:
        return f"typical error {error_text(metrics.training_error, task)}"
    if task == Task.FEATURES:
        return ""
    return count(metrics.n_errors, "outlier" if task == Task.NOVELTY else "training error")


def _use_kernel(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None:
        editing.set_kernel(session, featured_kernels()[pointer.target])


def _draw_pinned(context: ChartContext) -> Plot:
    session, scene = context.session, context.session.scene.pinned
    if scene is None:
        return Plot.from_message(
            "No model is pinned. Press “Pin this model” in the Evaluate tab to keep one here."
        )
    if scene.kind_key == session.scene.kind_key and scene.plotted == session.scene.plotted:
        scene = replace(scene, view=session.scene.view)
    view = scene.view.filling(*context.size, scene.units) if scene.units else scene.view
    viewport = Viewport(view.zoomed(0.8, view.centre), *context.size)
    frame = plot_jobs.pinned(session, viewport, "pinned view")
    plot = picture(scene, frame, context.theme)
    plot.caption = f"({in_one_line(frame.headlines())})" if frame and frame.metrics else ""
    if scene.points is session.scene.points:
        coords = positions_of(scene, frame)
        plot.pickable = coords, np.arange(len(coords))
    plot.shapes.append(
        Card((f"Pinned: {model_name(scene, session.scene.show.notation)}",), "top right")
    )
    return plot


def _draw_folds(context: ChartContext) -> Plot:
    scene, result = context.session.scene, plot_jobs.estimate(context.session)
    try:
        sizes = [len(rows) for rows in cv_setup_of(scene).folds()]
    except InputError as error:
        return Plot.from_message(str(error))
    return folds_chart(scene, sizes, result.value if result.done else None, context.theme)


def _show_fold(session: Session, pointer: Pointer) -> None:
    editing.set_shown(session, "fold", pointer.target)


# fmt: off
FOLDS = Chart(
    "folds", "The folds of the validation",
    "Each row is one model, with its error on the points that it was not trained on.",
    _draw_folds, _tunable,
    question=Question.GENERALISATION, hint="Click a row to see that model.", press=_show_fold,
)
MAP = Chart(
    "map", "The map of validation error",
    "A lighter cell is a setting that does better on points hidden from training.",
    _draw_map, _tunable,
    question=Question.GENERALISATION, hint="Drag across it to try a setting.",
    height=150, press=_drag_map,
)
CURVES = Chart(
    "curves", "Error along one setting",
    "Where the validation error rises while the training error falls, the model is overfitting.",
    _draw_errors, _tunable,
    question=Question.GENERALISATION, hint="Drag to set the value.",
    height=120, press=_drag_curves, controls=_parameter_selector,
)
LOWER_CURVE = replace(
    CURVES, title="The solution along one setting", draw=_draw_measure,
    caption="This shows how the solution itself changes.", hint="",
)
PATH = Chart(
    "path", "The regularisation path",
    "Each line follows one point's multiplier as a share of C, where 1 is its limit.",
    _draw_path, lambda scene: scene.machine.has_path and scene.options.kernel.is_psd,
    hint="Drag to set C.", press=_drag_path, controls=_PathPlayer,
)
FOUR_KERNELS = Chart(
    "kernels", "Four kernels, side by side",
    "Each picture shows one kernel with the present C and its own last settings. For a fair "
    "contest, use “Tune each kernel” in the Evaluate tab.",
    _draw_four_kernels, lambda _: True,
    question=Question.KERNEL, hint="Click one to use it.", press=_use_kernel,
)
PINNED = Chart(
    "pinned", "The pinned model",
    "This is the model as it was when you pinned it.",
    _draw_pinned, lambda _: True,
    question=Question.GENERALISATION,
)
# fmt: on

TUNING_CHARTS = (FOLDS, MAP, CURVES, PATH, FOUR_KERNELS, PINNED)
