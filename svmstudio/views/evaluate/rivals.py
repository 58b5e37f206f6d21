"""This module declares the chart that sets our machine beside five other classifiers."""

from PySide6.QtWidgets import QWidget

from svmstudio.base.wording import number, percent
from svmstudio.scene.document import edits
from svmstudio.scene.validation.nested import Tuning
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import default_machine
from svmstudio.views.evaluate.maths.rivals import RIVALS, Result
from svmstudio.workbench.charts.study_controls import study_slider
from svmstudio.workbench.charts.tile_fields import Tile
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import Chart, ChartContext, Pointer, Question
from svmstudio.workbench.plot.picture import model_name
from svmstudio.workbench.plot.shapes import Plot
from svmstudio.workbench.session import study_requests
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, shown_when
from svmstudio.workbench.widgets.layouts import column


def _error_lines(result: JobResult, has_tests: bool) -> list[str]:
    value: Result | None = result.value
    names = ["training", "validation", "test"][: 3 if has_tests else 2]
    if value is None or result.stale:
        return [f"{name} …" for name in names]
    errors = value.training_error, value.validation_error, value.test_error
    return [f"{name} {percent(error)}" for name, error in zip(names, errors, strict=False)]


def _draw(context: ChartContext) -> Plot:
    session, scene = context.session, context.session.scene
    results = study_requests.contestants(session)
    if error := next((result.error for result in results if result.error), ""):
        return Plot.from_message(error)
    blank = Tile(edits.set_plane(scene, along_f=False) if scene.wide else scene, None, None)
    tiles = [result.value.tile.shown_like(scene) if result.value else blank for result in results]
    ours = "SVM" if scene.machine is default_machine(Task.CLASSIFY) else scene.machine.title
    names = [(ours, model_name(scene, scene.show.notation, with_machine=False))]
    names += [(r.title, r.setting_text.format(number(r.setting(scene)))) for r in RIVALS]
    titles: list[tuple[str, ...]] = [
        (*name, *_error_lines(result, scene.tests is not None))
        for name, result in zip(names, results, strict=True)
    ]
    plot = tiles_chart(tiles, titles, 0, session.selection, context.size, context.theme)
    scope = " over all the classes" if scene.active_pair else ""
    tuned = "Only yours is tuned, again in each fold" if Tuning.of(scene) else "None is tuned"
    plot.caption = (
        f"Each classifier is shown with its errors{scope}. Compare the validation errors, which "
        f"use the same folds. {tuned}. {plot.caption}"
    )
    return plot


def _choose_rival(session: Session, pointer: Pointer) -> None:
    if pointer.target:  # The first picture is our own machine.
        session.set_charts(rival=pointer.target - 1)


def _setting_controls(session: Session) -> QWidget:
    options = [Option(index, rival.title) for index, rival in enumerate(RIVALS)]
    chooser = Chooser(
        session, "Rival", "Choose the classifier whose setting to change.", lambda: options,
        lambda: session.state.charts.rival, lambda index: session.set_charts(rival=index),
    )  # fmt: skip
    slider = study_slider(session, lambda: RIVALS[session.state.charts.rival].parameter)
    controls = column(chooser, slider, spacing=3)
    return shown_when(session, controls, lambda: session.state.staging.offers("settings"))


RIVALS_CHART = Chart(
    "rivals", "Five other classifiers", "", _draw, lambda scene: scene.task == Task.CLASSIFY,
    question=Question.RIVALS, hint="Click one to change its setting.", press=_choose_rival,
    controls=_setting_controls,
)  # fmt: skip
