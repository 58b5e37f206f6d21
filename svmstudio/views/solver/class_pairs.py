"""Show the two-class machines from which a model of many classes is made."""

from svmstudio.base import count, shortened
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.data import all_class_pairs
from svmstudio.svm.machines.training import name_of
from svmstudio.workbench.charts.tile_fields import Tile, machine_tiles
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Pointer, Question, View
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab

_TILES = Job("machines", machine_tiles, reads=Part.KERNEL_KIND | Part.PLANE | Part.TESTS)


def _work(context: ChartContext) -> JobResult | str:
    frame = context.session.frame
    if frame is None or frame.report is None:
        return "There is no solution to show."
    return context.session.jobs.ask(_TILES, frame.scene, frame.report.fitted)


def _draw(context: ChartContext, tiles: list[Tile]) -> Plot:
    scene, reports = tiles[0].scene, [tile.report for tile in tiles if tile.report]
    names = tuple(shortened(name, 7) for name in scene.classes)
    pairs = [report.fitted.class_pairs[0] for report in reports]
    titles = [
        (name_of(pair, names), count(int(report.wrong.sum()), "error"))
        for pair, report in zip(pairs, reports, strict=True)
    ]
    plot = tiles_chart(context, tiles, titles)
    plot.targets = [(cell, pair) for (cell, _), pair in zip(plot.targets, pairs, strict=True)]
    n_machines = len(all_class_pairs(scene.present, reports[0].fitted.options.multiclass))
    if len(tiles) < n_machines:
        plot.caption = f"These are the first {len(tiles)} of {n_machines}."
    return plot


def _show_machine(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None:
        session.edit("Choose a pair", lambda scene: edits.set_focus(scene, pointer.target))


CLASS_PAIRS = View(
    name="machines",
    tab=Tab.SOLVER,
    title="The two-class machines",
    caption="Each picture is one machine, and a click shows its margin and its solver.",
    applies=lambda scene: not scene.one_function,
    question=Question.BOUNDARY,
    work=_work,
    draw=_draw,
    press=_show_machine,
    height=300,
)
