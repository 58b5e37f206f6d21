"""Show our machine beside five other classifiers."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import number, percent
from svmstudio.base.settings import Setting
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.validation.nested import Tuning
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import default_machine
from svmstudio.views import examples
from svmstudio.views.evaluate.maths.rivals import RIVALS, Result, judge_our_machine, judge_rival
from svmstudio.workbench.charts.chart_view import study_slider
from svmstudio.workbench.charts.tile_fields import Tile
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import setting_link, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.layouts import column
from svmstudio.workbench.words.troubles import Trouble

# A smaller chart shows only each validation error, and the rest when a picture is pointed at.
_MIN_SIDE_FOR_DETAILS = 480

_CHOSEN = Setting(0)
"""The index of the rival whose setting is offered."""

_READ = Part.TESTS | Part.VALIDATION | Part.SLICE
_OUR_MACHINE = Job("our machine", judge_our_machine, reads=_READ | Part.MODEL | Part.THRESHOLD)
_TUNED_MACHINE = replace(
    _OUR_MACHINE, reads=_READ | Part.MODEL | Part.THRESHOLD | Part.BALANCE, long=True
)
_JOBS = {rival: Job(rival.title, judge_rival, reads=_READ, long=True) for rival in RIVALS}


def _error_lines(result: JobResult, has_tests: bool) -> list[str]:
    value: Result | None = result.value
    names = ["validation", "training", "test"][: 3 if has_tests else 2]
    if value is None:
        return [f"{name} …" for name in names]
    errors = value.validation_error, value.training_error, value.test_error
    return [f"{name} {percent(error)}" for name, error in zip(names, errors, strict=False)]


def _work(session: Session) -> JobResult | Trouble:
    """Return our machine's request, and then each rival's. The rivals wait for a drag to end."""
    scene, ask = session.scene, session.jobs.ask
    results = [ask(_TUNED_MACHINE if Tuning.of(scene) else _OUR_MACHINE, scene)]
    results += [ask(job, scene, rival, rival.setting(scene)) for rival, job in _JOBS.items()]
    errors = [result.error for result in results if result.error]
    return (
        Trouble(errors[0]) if errors else JobResult(results, all(result.done for result in results))
    )


def _our_name(scene: Scene) -> str:
    return "SVM" if scene.machine is default_machine(Task.CLASSIFY) else scene.machine.title


def _draw(context: ChartContext, results: list[JobResult]) -> Plot:
    scene = context.session.scene
    blank = Tile(edits.set_plane(scene, along_f=False) if scene.wide else scene, None, None)
    tiles = [result.latest.tile if result.latest else blank for result in results]
    names = [(_our_name(scene), model_name(scene, scene.show.notation, with_machine=False))]
    names += [(r.title, r.setting_text.format(number(r.setting(scene)))) for r in RIVALS]
    titles = [
        (name, *_error_lines(result, scene.tests is not None), setting)
        for (name, setting), result in zip(names, results, strict=True)
    ]
    is_roomy = context.size[0] * context.size[1] > context.theme.px(_MIN_SIDE_FOR_DETAILS) ** 2
    plot = tiles_chart(context, tiles, titles, 0, max_lines=9 if is_roomy else 2)
    plot.stale = any(result.overdue for result in results)
    return plot


def _choose_rival(session: Session, pointer: Pointer) -> None:
    if pointer.target:  # The first picture is our own machine.
        session.set_setting(_CHOSEN, pointer.target - 1)


def _setting_controls(session: Session) -> QWidget:
    options = [Option(index, rival.title) for index, rival in enumerate(RIVALS)]
    chooser = Chooser(
        session, "Rival", "Choose the classifier whose setting to change.", lambda: options,
        *setting_link(session, _CHOSEN),
    )  # fmt: skip
    slider = study_slider(session, lambda: RIVALS[session.setting(_CHOSEN)].parameter)
    controls = column(chooser, slider, spacing=3)
    return shown_when(session, controls, lambda: session.state.staging.offers("settings"))


def _find(session: Session, results: list[JobResult]) -> Finding:
    scene = session.scene
    names = [_our_name(scene), *(rival.title for rival in RIVALS)]
    errors = np.array([result.value.validation_error for result in results])
    if np.isnan(errors).all():
        return Finding("There are too few points to validate any classifier")
    lowest = float(np.nanmin(errors))
    best = [name for name, error in zip(names, errors, strict=True) if error == lowest]
    subject = f"{best[0]} has" if len(best) == 1 else f"{len(best)} classifiers share"
    scope = " over all the classes" if scene.active_pair else ""
    tuned = "Only yours is tuned, again in each fold" if Tuning.of(scene) else "None is tuned"
    return Finding(
        f"{subject} the lowest validation error, {percent(lowest)}",
        f"All are judged on the same folds{scope}. {tuned}.",
        is_dull=lowest == np.nanmax(errors),
    )


OTHER_CLASSIFIERS = Section(
    name="rivals",
    title="Rivals",
    question="Would another kind of classifier do better?",
    keywords=(
        "nearest neighbours knn perceptron logistic regression decision tree neural network "
        "other methods"
    ),
    hint="Click one to change its setting.",
    lesson="rivals",
    applies=lambda scene: scene.task == Task.CLASSIFY,
    example=examples.MOONS,
    work=_work,
    find=_find,
    draw=_draw,
    tallness=1.4,
    min_height=390,
    press=_choose_rival,
    controls=_setting_controls,
)
