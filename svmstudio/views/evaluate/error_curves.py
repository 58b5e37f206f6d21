"""Show the errors, and the solution itself, as one setting varies."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats
from svmstudio.course.format.staging import CURVES_OF_KERNEL, LOWER_MEASURE
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.validation import curves
from svmstudio.scene.validation.choosing import error_name
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings
from svmstudio.svm.machines.options import Options, Task
from svmstudio.views.evaluate.setting_axes import set_from_pointer, setting_axis, validation_text
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.view import ChartContext, Pointer, View
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, span, swatch
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Area, Boxes, Lines, Segments, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.bindings import setting_link, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented
from svmstudio.workbench.widgets.layouts import column, row

# This gives each choice for the lower chart its column of the curves, its name and its term.
_MEASURES = {
    "support": (curves.SUPPORT, "support vectors", "support-vector"),
    "margin": (curves.MARGIN, "margin width", "margin-width"),
    "steps": (curves.STEPS, "SMO steps", "smo"),
}


def _curves(scene: Scene, of_kernel: bool) -> Generator[curves.Curves | None, None, None]:
    return curves.curves(for_many_settings(cv_setup_of(scene)), scene.options, of_kernel)


_READ = Part.MODEL | Part.VALIDATION | Part.BALANCE | Part.THRESHOLD
_OF_PENALTY = Job("curves", _curves, reads=_READ & ~Part.PENALTY, long=True, title="Drawing curves")
_OF_KERNEL = replace(_OF_PENALTY, reads=_READ & ~Part.KERNEL_SETTING)


def _request(session: Session) -> JobResult:
    scene = session.scene
    of_kernel = session.setting(CURVES_OF_KERNEL) and bool(scene.options.kernel.parameters)
    return session.jobs.ask(_OF_KERNEL if of_kernel else _OF_PENALTY, scene, of_kernel)


def _curve_plot(
    result: curves.Curves,
    options: Options,
    y_axis: Axis,
    y_range: tuple[float, float],
    lines: dict[Key, Floats],
    theme: Theme,
) -> Plot:
    """Return a chart of curves along one setting, with its present value marked."""
    left, right = span(result.axis.coordinate_of(np.array(result.axis.values)), 0.02)
    now = result.axis.coordinate_of(result.axis.read(options)).clip(left, right)
    axes, cursor = (setting_axis(result.axis), y_axis), Stroke(theme.ink, 1.2, (4, 3))
    plot = Plot(Rect(left, right, *y_range), axes=axes, legend=[*lines, Key(cursor, "now")])
    for key, line in lines.items():
        assert isinstance(key.style, Stroke)
        plot.shapes.append(Lines([line], key.style))
    plot.shapes.append(Segments(xy(now, y_range[0]), xy(now, y_range[1]), cursor))
    plot.readout = curves_readout(axes, {key.label: line for key, line in lines.items()})
    return plot


def _draw_errors(context: ChartContext, result: curves.Curves) -> Plot:
    scene, theme = context.session.scene, context.theme
    options, result = scene.options, result.in_notation(scene.show.notation)
    xs = result.axis.coordinate_of(np.array(result.axis.values[: len(result.table)]))
    training, validation, spread = result.table[:, : curves.SUPPORT].T
    high = span(np.concatenate([[0], training, validation + spread]), 0.05)[1]
    lines = {
        Key(Stroke(theme.muted, 2), "training", "training-error"): xy(xs, training),
        Key(Stroke(theme.accent, 2.5), "validation", "cross-validation"): xy(xs, validation),
    }
    regresses = options.task == Task.REGRESS
    y_axis = Axis(
        "typical error" if regresses else error_name(scene),
        percent=not regresses,
        widest_label="000%",
    )
    plot = _curve_plot(result, options, y_axis, (-0.03 * high, high), lines, theme)
    if (known := np.isfinite(validation)).any():
        upper, lower = xy(xs, validation + spread)[known], xy(xs, validation - spread)[known]
        plot.shapes.insert(0, Area(np.vstack([upper, lower[::-1]]), faded(theme.accent, 0.2)))
        plot.legend.append(swatch(faded(theme.accent, 0.2), "spread of the folds", "fold"))
    if (plateau := result.plateau) is not None:
        start, tint = float(result.axis.coordinate_of(plateau)), faded(theme.muted, 0.15)
        plot.shapes.insert(0, Boxes(xy(start, -high), xy(xs[-1] + 1, high), tint))
        plot.legend.append(swatch(tint, "training error is flat"))
    return plot


def _draw_measure(context: ChartContext, result: curves.Curves) -> Plot:
    scene, theme = context.session.scene, context.theme
    result = result.in_notation(scene.show.notation)
    column, name, term = _MEASURES[context.session.setting(LOWER_MEASURE)]
    xs = result.axis.coordinate_of(np.array(result.axis.values[: len(result.table)]))
    values, log = result.table[:, column], column != curves.SUPPORT
    if np.isnan(values).all():
        return Plot.from_message("This number does not apply to this model.")
    if log:
        values = np.log10(np.maximum(values, 1e-300 if column == curves.MARGIN else 1))
    y_axis = Axis(name, log, integer=True, widest_label="000%", term=term)
    lines = {Key(Stroke(theme.ink, 2), name, term): xy(xs, values)}
    y_range = span(values if log else np.append(values, 0))
    plot = _curve_plot(result, scene.options, y_axis, y_range, lines, theme)
    scope = " of all the classes" if scene.active_pair else ""
    plot.caption = f"The validation uses {validation_text(scene, scope)}."
    return plot


def _drag(session: Session, pointer: Pointer) -> None:
    if result := _request(session).value:
        set_from_pointer(session, pointer, result.axis.in_notation(session.scene.show.notation))


def _parameter_selector(session: Session) -> QWidget:
    options = [
        Option(False, "Penalty", "Vary C, or ν."),
        Option(True, "Kernel", "Vary σ, the degree or the slope."),
    ]
    buttons = Segmented(session, options, *setting_link(session, CURVES_OF_KERNEL))
    return shown_when(
        session, row(buttons, margins=(0, 0, 0, 3)), lambda: session.scene.options.kernel.parameters
    )


_ERRORS = View(
    name="curves",
    tab=Tab.EVALUATE,
    title="Error along one setting",
    caption="Where the validation error rises while the training error falls, the model is "
    "overfitting.",
    hint="Drag to set the value.",
    applies=lambda scene: scene.tunable,
    work=lambda context: _request(context.session),
    draw=_draw_errors,
    press=_drag,
    controls=_parameter_selector,
    height=120,
)
_LOWER = replace(
    _ERRORS,
    title="The solution along one setting",
    caption="This shows how the solution itself changes.",
    hint="",
    draw=_draw_measure,
)


def _pane(session: Session) -> QWidget:
    options = [Option(key, name[0].upper() + name[1:]) for key, (_, name, _) in _MEASURES.items()]
    measure = Chooser(
        session,
        "Lower chart",
        "Choose what the lower chart shows.",
        lambda: options,
        *setting_link(session, LOWER_MEASURE),
    )
    return column(
        row(_parameter_selector(session), (measure, 1), margins=(6, 2, 6, 0)),
        (ChartView(session, _ERRORS, large=True), 5),
        (ChartView(session, _LOWER, large=True), 4),
        spacing=0,
    )


CURVES = replace(_ERRORS, pane=_pane, printed=(_ERRORS, _LOWER))
