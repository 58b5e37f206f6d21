"""Show our machine beside five other classifiers."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, number, percent, shortened
from svmstudio.base.settings import Setting
from svmstudio.base.wording import distinct_percents
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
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
from svmstudio.workbench.charts.tiles import slice_note, tile_shapes, tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.drawing.shapes import Boxes, Text, xy
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.controls import live_label
from svmstudio.workbench.widgets.layouts import column
from svmstudio.workbench.words.troubles import Trouble

# A narrower chart lists the classifiers, and pictures only the chosen one.
_MIN_WIDTH_FOR_TILES = 560
_ROW_HEIGHT = 21

_CHOSEN = Setting(0)
"""The index of the rival whose setting is offered."""

_READ = Part.TESTS | Part.VALIDATION | Part.SLICE
_OUR_READ = _READ | Part.MODEL | Part.THRESHOLD
_OUR_MACHINE = Job("our machine", judge_our_machine, reads=_OUR_READ)
_TUNED_MACHINE = replace(_OUR_MACHINE, reads=_OUR_READ | Part.BALANCE, long=True)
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
    if failed := next((result for result in results if result.error), None):
        return failed.without_value()
    return JobResult(results, all(result.done for result in results))


def _list_chart(
    context: ChartContext, tiles: list[Tile], titles: list[tuple[str, ...]], errors: Floats
) -> Plot:
    """Return a bar for each validation error, above the chosen rival's picture, in pixels."""
    theme, chosen = context.theme, context.session.setting(_CHOSEN) + 1
    width, height = (max(size / theme.scale - 14, 160) for size in context.size)
    plot, start = Plot(Rect(0, width, -height, 0), units=(1, 1)), 142
    lengths = np.nan_to_num(errors) / (np.nan_to_num(errors).max() or 1) * (width - start - 50)
    for index, (lines, text) in enumerate(zip(titles, distinct_percents(*errors), strict=True)):
        top = -index * _ROW_HEIGHT
        middle = -(index + 0.5) * _ROW_HEIGHT
        end = start + lengths[index]
        if index == chosen:
            plot.shapes.append(Boxes(xy(0, top - _ROW_HEIGHT), xy(width, top), theme.hover, 4))
        name = shortened(lines[0], 20)
        plot.shapes += [
            Text((3, middle), name, theme.ink, (0, 0.5), style="" if index else "bold"),
            Boxes(xy(start, middle - 5), xy(end, middle + 5), theme.muted if index else theme.ink),
            Text((end + 4, middle), text, theme.ink, (0, 0.5)),
        ]
        plot.targets.append((Rect(0, width, top - _ROW_HEIGHT, top), index))
    top = -len(tiles) * _ROW_HEIGHT - 22
    half_width = min(width, (height + top) * 4 / 3) / 2
    cell = Rect(width / 2 - half_width, width / 2 + half_width, top - 1.5 * half_width, top)
    tile = replace(
        tiles[chosen], scene=replace(tiles[chosen].scene, show=context.session.scene.show)
    )
    plot.caption = slice_note(tile.scene)
    plot.shapes += tile_shapes(
        tile, cell, context.session.selection, min(1.0, half_width / 140), theme
    )
    title = f"{titles[chosen][0]}, {titles[chosen][-1]}"
    plot.shapes.append(Text((width / 2, top), title, theme.ink, (0.5, 1), (0, -2), style="bold"))

    def readout(position: Floats) -> Readout:
        index = plot.target_at(position)
        return Readout(
            titles[index if isinstance(index, int) else chosen], (position[0], position[1])
        )

    plot.readout = readout
    return plot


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
    if context.size[0] >= context.theme.px(_MIN_WIDTH_FOR_TILES):
        plot = tiles_chart(context, tiles, titles, 0)
    else:
        errors = [result.latest.validation_error if result.latest else np.nan for result in results]
        plot = _list_chart(context, tiles, titles, np.array(errors))
    plot.stale = any(result.overdue for result in results)
    return plot


def _choose_rival(session: Session, pointer: Pointer) -> None:
    if pointer.target:  # The first picture is our own machine.
        session.set_setting(_CHOSEN, pointer.target - 1)


def _setting_controls(session: Session) -> QWidget:
    slider = study_slider(session, lambda: RIVALS[session.setting(_CHOSEN)].parameter)
    name = live_label(
        session, lambda: f"The setting of {RIVALS[session.setting(_CHOSEN)].title}:", "hint"
    )
    controls = column(name, slider, spacing=0)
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
    is_tuned = results[0].value.is_tuned
    tuned = "Only yours is tuned, again in each fold" if is_tuned else "None is tuned"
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
    tallness=1.25,
    min_height=250,
    press=_choose_rival,
    controls=_setting_controls,
)
