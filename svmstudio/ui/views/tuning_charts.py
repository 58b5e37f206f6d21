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
from svmstudio.session import queries
from svmstudio.session.commands import editing, tuning
from svmstudio.session.job_manager import JobResult
from svmstudio.session.session import Session
from svmstudio.slices import Sliced
from svmstudio.tuning.scene_splits import for_search
from svmstudio.tuning.search_axes import SearchAxis, penalty_knob
from svmstudio.tuning.splits import CvSetup
from svmstudio.ui.views.chart_view import Chart, ChartContext, ChartView, Pointer, of_answer
from svmstudio.ui.widgets.controls import Chooser, Option, Segmented, button, shown_when
from svmstudio.ui.widgets.layouts import STRETCH, column, fill, row

_PLAY_MILLISECONDS = 9000


def _tunable(scene: Scene) -> bool:
    return scene.tunable


def _greyed(answer: JobResult, draw: Callable[[Any], Plot]) -> Plot:
    plot = of_answer(answer, draw)
    plot.stale = answer.stale or (bool(answer.error) and answer.value is not None)
    if answer.error and answer.value is not None:
        plot.shapes.append(Card((answer.error,), "top"))
    return plot


def _method(scene: Scene) -> str:
    used = for_search(CvSetup(scene.data, scene.validation)).validation
    method = "one holdout" if used.method == "holdout" else f"{used.folds} folds"
    return method + tuning.sampled(scene)


def _turn(session: Session, pointer: Pointer, *knobs: SearchAxis | None) -> None:
    def edit(scene: Scene) -> Scene:
        setting = scene.options
        for knob, place in zip(knobs, pointer.place.tolist(), strict=False):
            setting = knob.turned(setting, knob.value_at(place)) if knob else setting
        return tuning.with_setting(scene, setting)

    session.edit("Choose a setting", edit, pointer.gesture, dragging=True)


def _map(stage: ChartContext) -> Plot:
    scene, answer = stage.session.scene, queries.tuning_map(stage.session)
    plot = _greyed(answer, lambda found: charts.map_chart(found, scene.options, stage.theme))
    if answer.value and stage.size[1] > stage.theme.px(300):
        plot.caption = f"Validation error by {_method(scene)}; lighter is better. Drag across it."
    elif answer.value and (tuning.sampled(scene) or scene.validation.method == "loo"):
        plot.caption = f"By {_method(scene)}."
    return plot


def _drag_map(session: Session, pointer: Pointer) -> None:
    answer = queries.tuning_map(session)
    if answer.value and not answer.stale:
        _turn(session, pointer, answer.value.across, answer.value.up)


def _errors(stage: ChartContext) -> Plot:
    options = stage.session.scene.options
    return _greyed(
        queries.tuning_curves(stage.session),
        lambda found: charts.error_curves(found, options, stage.theme),
    )


def _measure(stage: ChartContext) -> Plot:
    session, answer = stage.session, queries.tuning_curves(stage.session)
    plot = _greyed(
        answer,
        lambda found: charts.measure_curve(
            found, session.state.charts.measure, session.scene.options, stage.theme
        ),
    )
    plot.caption = (
        f"Validation by {_method(session.scene)}. Drag to set the value." if answer.value else ""
    )
    return plot


def _drag_curves(session: Session, pointer: Pointer) -> None:
    answer = queries.tuning_curves(session)
    if answer.value and not answer.stale:
        _turn(session, pointer, answer.value.knob)


def _which_knob(session: Session) -> QWidget:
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
    lower = replace(CURVES, title="The solution along one setting", draw=_measure)
    return column(
        row(_which_knob(session), (measure, 1), margins=(6, 2, 6, 0)),
        (ChartView(session, CURVES, large=True), 5),
        (ChartView(session, lower, large=True), 4),
        spacing=0,
    )


def _path(stage: ChartContext) -> Plot:
    session = stage.session
    return _greyed(
        queries.regularisation_path(session),
        lambda found: charts.path_chart(found, session.scene, session.selection, stage.theme),
    )


def _drag_path(session: Session, pointer: Pointer) -> None:
    if len(session.scene.points):
        _turn(session, pointer, penalty_knob(session.scene.data, session.scene.options))


class _PathPlayer(QWidget):
    """Sweeps C as a drag would, so the whole sweep is one undo step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._gesture, self._left = session, object(), session.scene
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
        elif len(self._session.scene.points):
            self._gesture, self._left = object(), self._session.scene
            self._sweep.start()

    def _show_state(self) -> None:
        running = self._sweep.state() == QAbstractAnimation.State.Running
        self._button.setText("Stop" if running else "Play the path")
        if not running:
            self._session.release()

    def _step(self, share: float) -> None:
        session, scene = self._session, self._session.scene
        if self._sweep.state() != QAbstractAnimation.State.Running:
            return
        if scene.problem != self._left.problem:  # the user has taken over
            self._sweep.stop()
            return
        knob = penalty_knob(scene.data, scene.options)
        low, high = knob.place(knob.values[0]), knob.place(knob.values[-1])
        penalty = knob.value_at(float(low + share * (high - low)))
        session.edit(
            "Play the path", lambda now: edits.set_options(now, C=penalty), self._gesture, True
        )
        self._left = session.scene


def _four_frames(scene: Scene) -> Sliced[list[Frame]]:
    frames = []
    for name in featured_kernels():
        other = edits.set_kernel(scene, edits.kernel_named(scene, name))
        frames.append((yield from final_frame(other, tile_viewport(scene, 330))))
    return frames


def _four_kernels(stage: ChartContext) -> Plot:
    def draw(frames: list[Frame]) -> Plot:
        tiles = [Tile(f.scene, f.report, f.field, str(f.error or "")) for f in frames]
        titles: list[tuple[str, ...]] = [
            (model_name(f.scene, scene.show.notation, brief=True), _briefly(f)) for f in frames
        ]
        kernel = scene.options.kernel
        chosen = featured_kernels().index(kernel.name) if kernel.featured else -1
        plot = tiles_chart(tiles, titles, chosen, stage.session.selection, stage.size, stage.theme)
        plot.caption = "Each kernel with the settings that it last had. Click one to use it."
        return plot

    scene = stage.session.scene
    key = scene.problem, scene.other_kernels, scene.tests
    return of_answer(
        stage.session.jobs.ask(Job("kernels", key, partial(_four_frames, scene))), draw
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


def _use_kernel(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None:
        editing.set_kernel(session, featured_kernels()[pointer.target])


def _pinned(stage: ChartContext) -> Plot:
    session, scene = stage.session, stage.session.scene.pinned
    if scene is None:
        return Plot.saying("Nothing is pinned. “Pin” in the Tune tab keeps the present model here.")
    if (scene.title, scene.task) == (session.scene.title, session.scene.task):
        scene = replace(scene, view=session.scene.view)
    view = scene.view.filling(*stage.size, scene.units) if scene.units else scene.view
    wide = Viewport(view.zoomed(0.8, view.centre), *stage.size)
    frame = queries.pinned(session, wide, "pinned view")
    plot = picture(scene, frame, stage.theme)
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
    lambda scene: scene.machine.has_path and scene.options.kernel.is_psd,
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
