"""Show the errors as one setting varies, above what that setting does to the solution."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, number
from svmstudio.course.format.staging import CURVES_OF_KERNEL, LOWER_MEASURE
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.validation import curves
from svmstudio.scene.validation.choosing import error_name
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings
from svmstudio.svm.machines.options import NU, Task
from svmstudio.views import examples
from svmstudio.views.evaluate.setting_axes import set_from_pointer, setting_axis, validation_text
from svmstudio.views.evaluate.tuning_controls import tune_button, tuning_options
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section
from svmstudio.workbench.drawing.marks import now_line
from svmstudio.workbench.drawing.plots import Axis, Plot, Readout, named_curve, span
from svmstudio.workbench.drawing.readouts import value_text
from svmstudio.workbench.drawing.shapes import Area, Boxes, Lines, Shape, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import setting_link, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented
from svmstudio.workbench.widgets.layouts import column, row, set_accessible_text
from svmstudio.workbench.words.troubles import Trouble

# The errors fill the heights from 0 to 1, and the lower curve these.
_LOWER_BOTTOM, _LOWER_TOP = -0.68, -0.26
# Any model does a little worse on new points: by this share of the points or, in regression, by
# this share of its error.
_USUAL_GAP, _USUAL_RISE = 0.05, 0.2

# Each choice for the lower curve has a column of the curves, and a name.
_MEASURES = {
    "support": (curves.SUPPORT, "support vectors"),
    "margin": (curves.MARGIN, "margin width"),
    "steps": (curves.STEPS, "SMO steps"),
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


def _drag(session: Session, pointer: Pointer) -> None:
    if result := _request(session).value:
        set_from_pointer(session, pointer, result.axis.in_notation(session.scene.show.notation))


def _error_shapes(result: curves.Curves, xs: Floats, high: float, theme: Theme) -> list[Shape]:
    training, validation, spread = result.table[:, : curves.SUPPORT].T / high
    shapes: list[Shape] = []
    if (plateau := result.plateau) is not None:
        start = float(result.axis.coordinate_of(plateau))
        shapes.append(Boxes(xy(start, 0), xy(xs[-1] + 1, 1), faded(theme.muted, 0.08)))
    if (known := np.isfinite(validation)).any():
        upper = xy(xs, validation + spread)[known]
        lower = xy(xs, (validation - spread).clip(min=0))[known]
        shapes.append(Area(np.vstack([upper, lower[::-1]]), faded(theme.accent, 0.15)))
    shapes += named_curve(xy(xs, validation), "validation", Stroke(theme.accent, 2.5))
    return shapes + named_curve(xy(xs, training), "training", Stroke(theme.muted, 2, (6, 3)))


def _lower_heights(values: Floats, column: int) -> Floats:
    """Fit the lower curve into its strip. Only the support vectors have a linear scale."""
    if column != curves.SUPPORT:
        values = np.log10(np.maximum(values, 1e-300 if column == curves.MARGIN else 1))
    heights = np.interp(values, (np.nanmin(values), np.nanmax(values)), (_LOWER_BOTTOM, _LOWER_TOP))
    return np.where(np.isnan(values), np.nan, heights)


def _draw(context: ChartContext, result: curves.Curves) -> Plot:
    scene, theme = context.session.scene, context.theme
    result = result.in_notation(scene.show.notation)
    xs = result.axis.coordinate_of(np.array(result.axis.values[: len(result.table)]))
    training, validation, spread = result.table[:, : curves.SUPPORT].T
    largest = np.nanmax(np.concatenate([[0], training, validation + spread])) or 0.1
    step = min(
        each
        for digit in (1, 2, 5, 10)
        if (each := digit * 10.0 ** np.floor(np.log10(largest / 3))) >= largest / 3
    )
    high = step * np.ceil(largest / step)
    ticks = [
        (value / high, error_text(value, scene.task))
        for value in np.arange(0, high + step / 2, step).tolist()
    ]
    view = Rect(
        *span(result.axis.coordinate_of(np.array(result.axis.values)), 0.02),
        _LOWER_BOTTOM - 0.05,
        1.14,
    )
    plot = Plot(view, _error_shapes(result, xs, high, theme))

    column, name = _MEASURES[context.session.setting(LOWER_MEASURE)]
    values = result.table[:, column]
    if np.isfinite(values).any():
        least, most = float(np.nanmin(values)), float(np.nanmax(values))
        plot.shapes.append(Lines([xy(xs, _lower_heights(values, column))], Stroke(theme.ink, 2)))
        ticks += [(_LOWER_TOP, number(most))] + [(_LOWER_BOTTOM, number(least))] * (least < most)
        title = name + ("" if column == curves.SUPPORT else ", on a log scale")
    else:
        title = f"This model has no {name}."
    plot.shapes.append(Lines([xy([view.left, view.right], -0.07)], Stroke(theme.line, 1)))
    now = result.axis.coordinate_of(result.axis.read(scene.options)).clip(view.left, view.right)
    plot.shapes += now_line(float(now), view, theme)
    plot.shapes.append(
        Text((view.left, -0.09), title, theme.ink, (0, 0), (4, 0), backing=faded(theme.paper, 0.8))
    )
    y_title = "typical error" if scene.task == Task.REGRESS else error_name(scene)
    plot.axes = x_axis, _ = setting_axis(result.axis), Axis(y_title, ticks=tuple(ticks))

    def readout(position: Floats) -> Readout:
        k = int(np.abs(xs - position[0]).argmin())
        errors = (
            f"{kind}: {error_text(each[k], scene.task)}"
            for kind, each in (("training", training), ("validation", validation))
        )
        setting = f"{x_axis.title}: {value_text(x_axis, xs[k])}"
        return Readout((setting, *errors, f"{name}: {number(values[k])}"), (xs[k], position[1]))

    plot.readout = readout
    return plot


def _remaining_gap(scene: Scene, result: curves.Curves, now: int) -> str:
    """Say if the model overfits although this setting is as good as any, and where to look next."""
    training, validation, spread = result.table[now, : curves.SUPPORT]
    usual_gap = _USUAL_RISE * training if scene.task == Task.REGRESS else _USUAL_GAP
    if validation <= training + usual_gap:
        return ", and the model shows no sign of overfitting"
    if not validation > max(2 * training, training + spread):
        return ""
    errors = " against ".join(error_text(each, scene.task) for each in (validation, training))
    text = f". But the model overfits: it does worse on new points than in training, {errors}"
    if scene.options.kernel.parameters and result.axis.parameter in scene.machine.parameters:
        text += ". A smoother kernel may help"
    return text


def _find(session: Session, result: curves.Curves) -> Finding | Trouble:
    scene = session.scene
    axis = result.in_notation(scene.show.notation).axis
    training, validation = result.table[:, : curves.SPREAD].T
    if np.isnan(validation).all():
        return Trouble("None of these settings has a solution.")
    best, scope = int(np.nanargmin(validation)), " of all the classes" if scene.active_pair else ""
    lowest = error_text(validation[best], scene.task)
    method = f"The validation uses {validation_text(scene, scope)}."
    if validation[best] == np.nanmax(validation):
        return Finding(
            f"Here, every {axis.symbol} has a validation error of {lowest}",
            f"So validation cannot tell these values apart. {method}",
            is_dull=True,
        )
    coords = axis.coordinate_of(np.array(axis.values))
    distances = np.abs(coords - axis.coordinate_of(axis.read(scene.options)))
    now = int(np.nan_to_num(distances[: len(validation)], nan=np.inf).argmin())
    # The values run from stiff to flexible, except that a lower ν widens a regression's tube.
    is_more_flexible = (now > best) != (axis.parameter is NU and scene.task == Task.REGRESS)
    verdict = "does worse in validation"
    if not validation[now] > validation[best] + result.table[best, curves.SPREAD] / 2:
        verdict = "does about as well" + _remaining_gap(scene, result, now)
    elif is_more_flexible and training[now] < training[best]:
        verdict = "overfits: it beats the best value in training, but does worse on new points"
    elif not is_more_flexible and training[now] > training[best]:
        verdict = "underfits: it does worse even on the training points"
    if np.isnan(validation[now]) or distances[now] > np.ptp(coords) / 10:
        verdict = "lies outside this curve"
    return Finding(
        f"The validation error is lowest, {lowest}, at {axis.symbol} = {number(axis.values[best])}",
        f"Your {axis.symbol} {verdict}. {method}",
    )


def _controls(session: Session) -> QWidget:
    settings = [
        Option(False, "Penalty", "Vary C, or ν."),
        Option(True, "Kernel", "Vary σ, the degree or the slope."),
    ]
    varied = Segmented(session, settings, *setting_link(session, CURVES_OF_KERNEL))
    set_accessible_text(varied.buttons[1], "Vary the kernel", settings[1].tip)
    options = [Option(key, name[0].upper() + name[1:]) for key, (_, name) in _MEASURES.items()]
    measure = Chooser(
        session,
        "Lower curve",
        "Choose what the lower curve shows.",
        lambda: options,
        *setting_link(session, LOWER_MEASURE),
    )
    choices = row(
        shown_when(session, varied, lambda: session.scene.options.kernel.parameters), (measure, 1)
    )
    return column(tune_button(session), choices, spacing=4)


CURVES = Section(
    name="curves",
    lock="tuning",
    title="Curves",
    question="Is the model overfitting?",
    keywords="overfit underfit tune choose pick best value c penalty training validation error",
    caption="The band is the spread of the folds. In the shaded part, the training error is flat.",
    hint="Drag to set the value.",
    lesson="path",
    applies=lambda scene: scene.tunable,
    example=examples.MOONS,
    work=_request,
    find=_find,
    draw=_draw,
    press=_drag,
    controls=_controls,
    options=tuning_options,
)
