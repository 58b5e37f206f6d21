"""The charts of model selection and of comparison."""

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
from svmstudio.engine.final_frame import still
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
from svmstudio.session import queries
from svmstudio.session.commands import editing, tuning
from svmstudio.session.job_manager import Answer
from svmstudio.session.session import Studio
from svmstudio.slices import Sliced
from svmstudio.tuning.scene_splits import for_search
from svmstudio.tuning.search_axes import Knob, penalty_knob
from svmstudio.tuning.splits import Study
from svmstudio.ui.views.chart_view import Chart, ChartView, Pointer, Stage, of_answer
from svmstudio.ui.widgets.controls import Chooser, Option, Segmented, button, shown_when
from svmstudio.ui.widgets.layouts import STRETCH, column, fill, row

_PLAY_MILLISECONDS = 9000


def _tunable(scene: Scene) -> bool:
    return scene.tunable


def _greyed(answer: Answer, draw: Callable[[Any], Plot]) -> Plot:
    plot = of_answer(answer, draw)
    plot.stale = answer.stale or (bool(answer.refusal) and answer.value is not None)
    if answer.refusal and answer.value is not None:
        plot.shapes.append(Card((answer.refusal,), "top"))
    return plot


def _method(scene: Scene) -> str:
    used = for_search(Study(scene.data, scene.validation)).validation
    method = "one holdout" if used.method == "holdout" else f"{used.folds} folds"
    return method + tuning.sampled(scene)


def _turn(studio: Studio, pointer: Pointer, *knobs: Knob | None) -> None:
    def edit(scene: Scene) -> Scene:
        setting = scene.options
        for knob, place in zip(knobs, pointer.place.tolist(), strict=False):
            setting = knob.turned(setting, knob.value_at(place)) if knob else setting
        return tuning.with_setting(scene, setting)

    studio.edit("Choose a setting", edit, pointer.gesture, dragging=True)


def _map(stage: Stage) -> Plot:
    scene, answer = stage.studio.scene, queries.tuning_map(stage.studio)
    plot = _greyed(answer, lambda found: charts.map_chart(found, scene.options, stage.theme))
    if answer.value and stage.size[1] > stage.theme.px(300):
        plot.caption = f"Validation error by {_method(scene)}; lighter is better. Drag across it."
    elif answer.value and (tuning.sampled(scene) or scene.validation.method == "loo"):
        plot.caption = f"By {_method(scene)}."
    return plot


def _drag_map(studio: Studio, pointer: Pointer) -> None:
    answer = queries.tuning_map(studio)
    if answer.value and not answer.stale:
        _turn(studio, pointer, answer.value.across, answer.value.up)


def _errors(stage: Stage) -> Plot:
    options = stage.studio.scene.options
    return _greyed(
        queries.tuning_curves(stage.studio),
        lambda found: charts.error_curves(found, options, stage.theme),
    )


def _measure(stage: Stage) -> Plot:
    studio, answer = stage.studio, queries.tuning_curves(stage.studio)
    plot = _greyed(
        answer,
        lambda found: charts.measure_curve(
            found, studio.desk.measure, studio.scene.options, stage.theme
        ),
    )
    plot.caption = (
        f"Validation by {_method(studio.scene)}. Drag to set the value." if answer.value else ""
    )
    return plot


def _drag_curves(studio: Studio, pointer: Pointer) -> None:
    answer = queries.tuning_curves(studio)
    if answer.value and not answer.stale:
        _turn(studio, pointer, answer.value.knob)


def _which_knob(studio: Studio) -> QWidget:
    options = [
        Option(False, "Penalty", "Along C, or ν."),
        Option(True, "Kernel", "Along σ, the degree, or the slope."),
    ]
    buttons = Segmented(
        studio,
        options,
        lambda: studio.desk.curves_of_kernel,
        lambda on: studio.arrange(curves_of_kernel=on),
    )
    return shown_when(
        studio, row(buttons, margins=(0, 0, 0, 3)), lambda: studio.scene.options.kernel.parameters
    )


def curves_pane(studio: Studio) -> QWidget:
    options = [Option(key, name[0].upper() + name[1:]) for key, name in charts.MEASURES.items()]
    measure = Chooser(
        studio,
        "Lower chart",
        "What the lower chart shows.",
        lambda: options,
        lambda: studio.desk.measure,
        lambda key: studio.arrange(measure=key),
    )
    lower = replace(CURVES, title="The solution along one setting", draw=_measure)
    return column(
        row(_which_knob(studio), (measure, 1), margins=(6, 2, 6, 0)),
        (ChartView(studio, CURVES, large=True), 5),
        (ChartView(studio, lower, large=True), 4),
        spacing=0,
    )


def _path(stage: Stage) -> Plot:
    studio = stage.studio
    return _greyed(
        queries.regularisation_path(studio),
        lambda found: charts.path_chart(found, studio.scene, studio.selection, stage.theme),
    )


def _drag_path(studio: Studio, pointer: Pointer) -> None:
    if len(studio.scene.points):
        _turn(studio, pointer, penalty_knob(studio.scene.data, studio.scene.options))


class _PathPlayer(QWidget):
    """Sweeps C as a drag would, so the whole sweep is one undo step."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio, self._gesture, self._left = studio, object(), studio.scene
        self._sweep = QVariantAnimation(
            self, startValue=0.0, endValue=1.0, duration=_PLAY_MILLISECONDS
        )
        self._sweep.valueChanged.connect(self._step)
        self._sweep.stateChanged.connect(self._show_state)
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
        elif len(self._studio.scene.points):
            self._gesture, self._left = object(), self._studio.scene
            self._sweep.start()

    def _show_state(self) -> None:
        running = self._sweep.state() == QAbstractAnimation.State.Running
        self._button.setText("Stop" if running else "Play the path")
        if not running:
            self._studio.release()

    def _step(self, share: float) -> None:
        studio, scene = self._studio, self._studio.scene
        if self._sweep.state() != QAbstractAnimation.State.Running:
            return
        if scene.problem != self._left.problem:  # the user has taken over
            self._sweep.stop()
            return
        knob = penalty_knob(scene.data, scene.options)
        low, high = knob.place(knob.values[0]), knob.place(knob.values[-1])
        penalty = knob.value_at(float(low + share * (high - low)))
        studio.edit(
            "Play the path", lambda now: edits.set_options(now, C=penalty), self._gesture, True
        )
        self._left = studio.scene


def _four_frames(scene: Scene) -> Sliced[list[Frame]]:
    frames = []
    for name in featured_kernels():
        other = edits.set_kernel(scene, edits.kernel_named(scene, name))
        frames.append((yield from still(other, tile_viewport(scene, 330))))
    return frames


def _four_kernels(stage: Stage) -> Plot:
    def draw(frames: list[Frame]) -> Plot:
        tiles = [Tile(f.scene, f.report, f.field, str(f.refusal or "")) for f in frames]
        titles: list[tuple[str, ...]] = [
            (model_name(f.scene, scene.show.notation, brief=True), _briefly(f)) for f in frames
        ]
        kernel = scene.options.kernel
        chosen = featured_kernels().index(kernel.name) if kernel.featured else -1
        plot = tiles_chart(tiles, titles, chosen, stage.studio.selection, stage.size, stage.theme)
        plot.caption = "Each kernel with the settings that it last had. Click one to use it."
        return plot

    scene = stage.studio.scene
    key = scene.problem, scene.other_kernels, scene.tests
    return of_answer(
        stage.studio.background.ask(Job("kernels", key, partial(_four_frames, scene))), draw
    )


def _briefly(frame: Frame) -> str:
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


def _use_kernel(studio: Studio, pointer: Pointer) -> None:
    if pointer.target is not None:
        editing.set_kernel(studio, featured_kernels()[pointer.target])


def _pinned(stage: Stage) -> Plot:
    studio, scene = stage.studio, stage.studio.scene.pinned
    if scene is None:
        return Plot.saying("Nothing is pinned. “Pin” in the Tune tab keeps the present model here.")
    if (scene.title, scene.task) == (studio.scene.title, studio.scene.task):
        scene = replace(scene, view=studio.scene.view)
    view = scene.view.filling(*stage.size, scene.units) if scene.units else scene.view
    wide = Viewport(view.zoomed(0.8, view.centre), *stage.size)
    frame = queries.pinned(studio, wide, "pinned view")
    plot = picture(scene, frame, stage.theme)
    plot.legend, plot.spare_key = [], None
    plot.caption = (
        ", ".join(f"{caption} {value}" for value, caption in frame.headlines()) if frame else ""
    )
    plot.shapes.append(
        Card((f"Pinned: {model_name(scene, studio.scene.show.notation)}",), "top right")
    )
    return plot


MAP = Chart(
    "map",
    "The map of validation error",
    "Every setting's error on points that it did not train on. Drag across it.",
    _map,
    _tunable,
    190,
    _drag_map,
)
CURVES = Chart(
    "curves",
    "Error along one setting",
    "Too simple a model does badly on both; too flexible a one only in validation.",
    _errors,
    _tunable,
    150,
    _drag_curves,
    controls=_which_knob,
)
PATH = Chart(
    "path",
    "The regularisation path",
    "Every multiplier against C.",
    _path,
    lambda scene: scene.machine.has_path and scene.options.kernel.positive,
    press=_drag_path,
    controls=_PathPlayer,
)
FOUR_KERNELS = Chart(
    "kernels",
    "The four kernels, side by side",
    "On the same points.",
    _four_kernels,
    lambda _: True,
    press=_use_kernel,
)
PINNED = Chart(
    "pinned",
    "The pinned model",
    "An earlier model, beside the present one.",
    _pinned,
    lambda _: True,
)
TUNING_CHARTS = (MAP, CURVES, PATH, FOUR_KERNELS, PINNED)
