"""Gather what a lab report holds, and lay it out as a PDF."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QSizeF

from svmstudio.app.exports.pdf_pages import PAIRED, WIDE, PdfPages
from svmstudio.app.exports.report_facts import (
    Facts,
    column_summary,
    data_facts,
    recipe_facts,
    setting_facts,
)
from svmstudio.base import InputError, Sliced, number, percent, shortened
from svmstudio.base.slices import quietly
from svmstudio.data.writers.commands import SCENE_NAME, is_repeatable
from svmstudio.data.writers.experiment_tables import all_quantities, cells_of
from svmstudio.data.writers.trained import TrainedModel, check_converged
from svmstudio.scene.document import edits
from svmstudio.scene.document.experiment import ExperimentTable
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import DisplayOptions, Validation
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.classification import ThresholdCurve
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.solved.metrics import compute_metrics
from svmstudio.scene.solved.report import report_on
from svmstudio.scene.validation.comparison import TunedKernel
from svmstudio.scene.validation.estimate import Estimate, estimate_of
from svmstudio.scene.validation.nested import NestedEstimate, honest_estimate_of
from svmstudio.scene.validation.scene_splits import without_leave_one_out
from svmstudio.scene.validation.varying import symbol_of
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scores import prediction_error
from svmstudio.svm.machines.training import train
from svmstudio.views.evaluate.estimates import PICKED_WITH_THESE
from svmstudio.views.evaluate.experiment_charts import experiment_chart
from svmstudio.views.evaluate.kernel_contest import tuned_for_report
from svmstudio.views.evaluate.maths.judgement import Judgement
from svmstudio.views.evaluate.result import finding_of
from svmstudio.views.evaluate.setting_axes import validation_text
from svmstudio.views.evaluate.thresholds import vertices
from svmstudio.workbench.drawing.export import ExportSize
from svmstudio.workbench.drawing.picture import blank_picture, model_name, picture
from svmstudio.workbench.drawing.plots import Axis, Plot, named_curve
from svmstudio.workbench.drawing.shapes import Lines, Stroke, xy
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.words.phrases import joined
from svmstudio.workbench.words.prediction import predict_case
from svmstudio.workbench.words.solution_numbers import POSITIVE_CLASS, solution_lines
from svmstudio.workbench.words.verdicts import verdict

_MAX_CLASSES_IN_MATRIX, _MAX_FUNCTIONS, _MAX_FACT_LENGTH = 16, 3, 3000
_CHART = QSizeF(WIDE.width(), 300)
# With equal scales on its axes, data that is thinner than this would be a sliver.
_MAX_ASPECT = 3
_ROOM_FOR_TEXT = 110
_CHANGED = "No command repeats it, because the scene has changed since the table was kept."


@dataclass(frozen=True, eq=False)
class LabReport:
    """Everything that is computed for a report. What is None is computed by `completed`."""

    scene: Scene
    tables: tuple[ExperimentTable, ...]
    commands: tuple[str, ...]
    """The commands that repeat it. Each kept table has its own too."""
    viewport: Viewport | None
    """Where f is drawn, or None if the plot cannot show this data."""
    fitted: Fitted | None = None
    estimate: Estimate | None = None
    frame: Frame | None = None
    why_unjudged: str = ""
    hides_tuning: bool = False
    """Whether the model's command gives as plain flags the settings that were tuned."""
    tuned_kernels: tuple[TunedKernel, ...] = ()
    """The result of tuning each kernel, if the user has asked for that."""
    error_in_tuning: float | None = None
    """The plain validation error of a tuned model, which flatters it."""


def for_report(scene: Scene) -> Scene:
    """Return the scene with its whole model in view, and nothing that only a view would add."""
    show = DisplayOptions(notation=scene.show.notation, shading=False)
    whole = replace(scene, show=show, focus=None, pinned=None, guess=None)
    low, high = whole.view.corners
    is_cropped = whole.along_f or ((whole.coords < low) | (whole.coords > high)).any()
    return edits.fit_view(whole) if is_cropped else whole


def viewport_of(scene: Scene) -> Viewport:
    size = _plot_size(scene).toSize()
    return ExportSize(size.width(), size.height()).viewport(
        _filling(blank_picture(replace(scene, probe=None), LIGHT, True)), LIGHT
    )


def _filling(plot: Plot) -> Plot:
    sides = plot.view.size / (plot.units or 1)
    if plot.units is None or sides.max() <= _MAX_ASPECT * sides.min():
        return plot
    has_two_axes = all(axis.title for axis in plot.axes or ())
    return replace(plot, units=None, caption="The two axes have different scales." * has_two_axes)


def _has_roc_curve(scene: Scene) -> bool:
    return (
        scene.two_classes
        and scene.tests is not None
        and set(scene.tests.labels.tolist()) == set(scene.present)
    )


def _plot_size(scene: Scene) -> QSizeF:
    return PAIRED if _has_roc_curve(scene) else WIDE


def completed(report: LabReport) -> Sliced[LabReport]:
    scene, fitted, frame = report.scene, report.fitted, None
    if report.viewport is not None:
        frame = yield from final_frame(
            scene, report.viewport, fitted.solutions[0] if fitted else None
        )
    if fitted is None and frame and frame.report:
        fitted = frame.report.fitted
    if fitted is None:
        fitted = yield from train(scene.data, scene.options)
    check_converged(fitted)
    kernels = report.tuned_kernels or (yield from tuned_for_report(scene))
    error = yield from _error_in_tuning(scene)
    report = replace(
        report, fitted=fitted, frame=frame, tuned_kernels=kernels, error_in_tuning=error
    )
    if scene.tests is not None or report.estimate is not None or not scene.tunable:
        return report
    if scene.recipe.has_lost_pool:
        return replace(report, why_unjudged=PICKED_WITH_THESE)
    try:
        return replace(report, estimate=(yield from quietly(honest_estimate_of(scene))))
    except InputError as error:
        return replace(report, why_unjudged=str(error))


def _validation_in_tuning(scene: Scene) -> Validation:
    return without_leave_one_out(scene.validation, len(scene.points))


def _error_in_tuning(scene: Scene) -> Sliced[float | None]:
    if not (scene.tunable and tuned_names(scene)) or scene.recipe.compared_on_tests:
        return None
    work = estimate_of(replace(scene, validation=_validation_in_tuning(scene)))
    try:
        return (yield from quietly(work)).error
    except InputError:  # There are too few rows for the folds.
        return None


def _tuning_facts(report: LabReport) -> Facts:
    is_judged_plainly = report.estimate and not isinstance(report.estimate, NestedEstimate)
    if report.error_in_tuning is None or is_judged_plainly:
        return []
    scene = report.scene
    text = (
        f"{error_text(report.error_in_tuning, scene.task)}, by "
        f"{_method_of(_validation_in_tuning(scene))}. The setting was chosen with these rows, so "
        "this is not a fair estimate for new cases."
    )
    return [("Its validation error", text)]


def report_pdf(report: LabReport) -> bytes:
    scene, fitted = report.scene, report.fitted
    assert fitted is not None
    title = f"Lab report: {shortened(scene.title or 'clicked points', 80)}"
    with PdfPages(title) as pages:
        pages.start_part(title)
        pages.add_heading("Data", _ROOM_FOR_TEXT)
        pages.add_facts(data_facts(scene))
        pages.add_table(column_summary(scene))
        pages.add_heading("Recipe", _ROOM_FOR_TEXT)
        pages.add_facts(recipe_facts(scene) + _tuning_facts(report))
        pages.add_heading("Settings", _ROOM_FOR_TEXT)
        pages.add_facts(setting_facts(scene))
        model = TrainedModel.of(scene, fitted)
        _add_model(pages, report, model)
        if scene.tunable:
            _add_judgement(pages, report, model)
        if report.tuned_kernels:
            _add_kernels(pages, scene, report.tuned_kernels)
        for position, table in enumerate(report.tables, 1):
            _add_experiment(pages, table, position, scene.title)
        if scene.notes.strip():
            pages.add_heading("Notes", _ROOM_FOR_TEXT)
            pages.add_plain(scene.notes)
        _add_commands(pages, report)
    return pages.content


def _add_model(pages: PdfPages, report: LabReport, model: TrainedModel) -> None:
    scene, fitted = report.scene, model.fitted
    pages.add_heading("The model")
    if report.frame is not None:
        drawn = replace(scene, probe=None)  # The new case is given in words.
        plots = [_filling(picture(drawn, report.frame, LIGHT, for_export=True))]
        if _has_roc_curve(scene) and (tests := model.tests):
            is_positive = np.asarray(tests.labels == scene.present[1])
            f = model.decisions(tests.points)[0]
            plots.append(_roc_chart(ThresholdCurve.of_machine(fitted.solutions[0], f, is_positive)))
        pages.add_pictures(plots, _plot_size(scene))
    metrics = compute_metrics(report_on(fitted))
    support = f"{metrics.n_support:,}, of which {metrics.n_bounded:,} are at their limit"
    facts = [("Support vectors", support)]
    if scene.task != Task.FEATURES:
        error = prediction_error(model.predictions(fitted.training_decisions()), fitted.data)
        name = "Outliers" if scene.task == Task.NOVELTY else "Training error"
        facts.append((name, _error_text(error, len(scene.points), scene.task)))
        facts += _new_case_facts(scene, fitted)
        is_listed = len(fitted.solutions) <= _MAX_FUNCTIONS
        for title, text in solution_lines(scene, fitted) if is_listed else ():
            if title == POSITIVE_CLASS and len(fitted.solutions) > 1:  # Each machine stands apart.
                pages.add_facts(facts)
                facts = []
            facts.append((title, shortened(text, _MAX_FACT_LENGTH)))
    pages.add_facts(facts)


def _new_case_facts(scene: Scene, fitted: Fitted) -> list[tuple[str, str]]:
    if scene.probe is None:
        return []
    report = report_on(fitted).at_threshold(scene.active_threshold)
    prediction = predict_case(scene, report, np.array(scene.probe))
    if prediction is None:
        return []
    pairs = zip(scene.axis_names[: scene.n_real_features], scene.probe, strict=False)
    case = ", ".join(f"{name} = {number(value, 6)}" for name, value in pairs)
    return [("New case", shortened(case, _MAX_FACT_LENGTH)), ("Its prediction", prediction.answer)]


def _error_text(error: float, size: int, task: Task) -> str:
    if task == Task.REGRESS:
        return f"{number(error, 6)}, as a root mean square"
    return f"{percent(error, 3)}, or {round(error * size):,} of {size:,}"


def _roc_chart(curve: ThresholdCurve) -> Plot:
    axes = Axis("false positive rate", percent=True), Axis("recall", percent=True)
    shapes = [
        *named_curve(xy([0, 1], [0, 1]), "guessing", Stroke(LIGHT.muted, 1, (4, 3))),
        Lines([vertices(curve, precision=False)], Stroke(LIGHT.ink, 2)),
    ]
    caption = f"The ROC curve of the test points. Its area is {curve.area:.4f}."
    return Plot(Rect(-0.04, 1.04, -0.04, 1.04), shapes, axes, square=True, caption=caption)


def _add_judgement(pages: PdfPages, report: LabReport, model: TrainedModel) -> None:
    scene, tests, regresses = report.scene, model.tests, report.scene.task == Task.REGRESS
    judgements = [Judgement.of_folds(scene, report.estimate)] if report.estimate else []
    if tests is not None:
        truth = tests.values if regresses else tests.labels
        assert truth is not None
        judgements.append(Judgement(scene, truth, model.predictions(model.decisions(tests.points))))
    if not judgements:
        pages.add_heading("Validation", _ROOM_FOR_TEXT)
        pages.add_plain(report.why_unjudged)
    for judgement in judgements:
        is_test = judgement.rows is None
        kind = "Test" if is_test else "Validation"
        error = judgement.score if regresses else 1 - judgement.score
        finding = finding_of(scene if is_test else replace(scene, tests=None), judgement)
        pages.add_heading(kind, 2 * _ROOM_FOR_TEXT)
        facts = [(f"{kind} error", _error_text(error, len(judgement.truth), scene.task))]
        if not is_test:
            nested = ", nested: each fold tunes again" * bool(judgement.nested)
            facts.append(("Method", _method_of(scene.validation) + nested))
        pages.add_facts(facts)
        pages.add_plain(f"{finding.headline}. {finding.detail}")
        if not regresses and len(scene.classes) <= _MAX_CLASSES_IN_MATRIX:
            _add_confusion(pages, judgement)
            if judgement.nested and scene.recipe.is_chosen_by_hand:
                pages.add_plain("The chosen setting's own answers in the same folds were:")
                _add_confusion(pages, judgement.of_own_setting())


def _add_confusion(pages: PdfPages, judgement: Judgement) -> None:
    names = [shortened(name, 16) for name in judgement.scene.classes]
    rows = (
        [f"really {name}", *(f"{n:,}" for n in row)]
        for name, row in zip(names, judgement.confusion.tolist(), strict=True)
    )
    pages.add_table([["Confusion matrix", *(f"called {name}" for name in names)], *rows])


def _method_of(validation: Validation) -> str:
    return {
        "k-fold": f"{validation.folds} folds, with the seed {validation.seed}",
        "holdout": f"a split of {percent(validation.share)}, with the seed {validation.seed}",
        "loo": "leave-one-out",
    }.get(validation.method, "the given folds")


def _add_kernels(pages: PdfPages, scene: Scene, kernels: tuple[TunedKernel, ...]) -> None:
    pages.add_heading("The kernels, each at its tuned setting", 2 * _ROOM_FOR_TEXT)
    pages.add_plain(f"All were tuned on the training rows, with {validation_text(scene, '')}.")
    rows = (
        [
            model_name(replace(scene, requested_options=each.options), scene.show.notation),
            *(error_text(value, scene.task) for value in (each.error, each.standard_error)),
        ]
        for each in kernels
    )
    pages.add_table([["model", "validation error", "standard error"], *rows])


def _add_experiment(pages: PdfPages, table: ExperimentTable, position: int, title: str) -> None:
    names = joined([symbol_of(name) for name in table.experiment.names])
    remark = ", on other data" if table.is_of_other_data(title) else ""
    pages.add_heading(f"Experiment {position}: {names}{remark}")
    pages.add_plain(table.subject, f"color:{LIGHT.muted}")
    pages.add_plain(". ".join(verdict(table)))
    chart = experiment_chart(table, None, LIGHT, (int(_CHART.width()), int(_CHART.height())))
    if chart.shapes:
        pages.add_pictures([chart], _CHART)
    pages.add_table(cells_of(table, all_quantities(table)), table.best_rows)


def _commands_of(report: LabReport) -> list[tuple[str, str]]:
    tables = [
        (f"Experiment {k}:", table.command if is_repeatable(report.scene, table) else _CHANGED)
        for k, table in enumerate(report.tables, 1)
        if table.command
    ]
    return [*tables, *(("The model:" if tables else "", each) for each in report.commands)]


def reads_scene(report: LabReport) -> bool:
    """Return whether any of its commands needs the scene's own file."""
    return any(SCENE_NAME in command for _, command in _commands_of(report))


def _add_commands(pages: PdfPages, report: LabReport) -> None:
    pages.add_heading("To repeat this", _ROOM_FOR_TEXT)
    commands = _commands_of(report)
    advice = "Run this in the folder that holds the data."
    if reads_scene(report):
        advice = (
            f"Flags cannot describe everything here, so first save the scene as {SCENE_NAME}, in "
            "the folder that holds any data."
        )
    if report.hides_tuning:
        advice += " The model's command gives the tuned settings"
        flags, validation = "--tune", report.scene.validation
        if isinstance(report.estimate, NestedEstimate):
            advice += ", so it cannot repeat the validation, which tunes again in each fold"
            flags += f" --cv {validation.folds}" * (validation.method == "k-fold")
        advice += "."
        if not report.scene.recipe.compared_on_tests:
            advice += f" To search for settings as the Tune view does, add {flags} to it."
    pages.add_plain(advice)
    for title, command in commands:
        pages.add_plain("\n" * bool(title) + command, "font-size:11px", lead=title)
