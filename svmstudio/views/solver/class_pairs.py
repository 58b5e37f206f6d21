"""Show the two-class machines from which a model of many classes is made."""

from svmstudio.base import count, shortened
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.data import all_class_pairs
from svmstudio.svm.machines.training import name_of
from svmstudio.views import examples
from svmstudio.workbench.charts.tile_fields import Tile, machine_tiles
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, present_frame
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.prerequisites import ALL_CLASSES
from svmstudio.workbench.words.troubles import Trouble

_MAX_TITLE_LENGTH = 18
_TILES = Job("machines", machine_tiles, reads=Part.KERNEL_KIND | Part.PLANE | Part.TESTS)


def _work(session: Session) -> JobResult | Trouble:
    if session.scene.active_pair:
        return Trouble("The plot shows one pair of classes.", (ALL_CLASSES,))
    result = present_frame(session)
    if isinstance(result, Trouble) or result.value is None:
        return result
    return session.jobs.ask(_TILES, result.value.scene, result.value.report.fitted)


def _find(_: Session, tiles: list[Tile]) -> Finding:
    scene, report = tiles[0].scene, tiles[0].report
    assert report is not None
    multiclass = report.fitted.options.multiclass
    n_machines = len(all_class_pairs(scene.present, multiclass))
    rule = "Each separates one class from the rest, and the highest score wins."
    if multiclass == "ovo":
        rule = "Each separates two classes, and the class that wins the most contests is chosen."
    return Finding(f"{n_machines} machines share the work on {len(scene.present)} classes", rule)


def _title_lines(name: str) -> list[str]:
    """Break a pair's name in two if it is too long for a small tile."""
    first, joint, second = name.partition(" against ")
    return [name] if len(name) <= _MAX_TITLE_LENGTH else [first, f"{joint.lstrip()}{second}"]


def _draw(context: ChartContext, tiles: list[Tile]) -> Plot:
    scene, reports = tiles[0].scene, [tile.report for tile in tiles if tile.report]
    names = tuple(shortened(name, 10) for name in scene.classes)
    pairs = [report.fitted.class_pairs[0] for report in reports]
    titles = [
        (*_title_lines(name_of(pair, names)), count(int(report.wrong.sum()), "error"))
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


CLASS_PAIRS = Section(
    name="machines",
    title="Pairs",
    question="How does it handle more than two classes?",
    keywords="multiclass many three one against rest versus machines",
    hint="Click a machine to see its margin and its solver.",
    lesson="real-data",
    applies=lambda scene: scene.many_classes,
    example=examples.THREE_CLASSES,
    work=_work,
    find=_find,
    draw=_draw,
    tallness=1.2,
    press=_show_machine,
)
