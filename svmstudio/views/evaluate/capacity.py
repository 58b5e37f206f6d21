"""Show every labelling of a few points, and Cover's curve with its experiment."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Ints, Sliced, count
from svmstudio.base.wording import listed
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import DIMENSIONS, LABELLED_POINTS
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.evaluate.maths.capacity import (
    CoverExperiment,
    Labelling,
    cover_experiment,
    cover_share,
    labellings,
    spread_out_rows,
)
from svmstudio.workbench.charts.chart_view import study_slider
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.marks import class_markers
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, named_curve
from svmstudio.workbench.drawing.point_names import point_names
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import enabled_when
from svmstudio.workbench.widgets.controls import Option, Segmented, button
from svmstudio.workbench.widgets.layouts import column, label, row
from svmstudio.workbench.words.prerequisites import classifies_in_plane
from svmstudio.workbench.words.troubles import Trouble

_VERDICTS = {True: "✓ yes", False: "✗ no", None: "? unsure"}


def labellings_chart(context: ChartContext, result: tuple[list[Labelling], list[int]]) -> Plot:
    (labellings, _), theme = result, context.theme
    verdicts = [each.is_separable for each in labellings]
    titles = [(_VERDICTS[verdict],) for verdict in verdicts]
    plot = tiles_chart(context, [each.tile for each in labellings], titles, own_points=True)
    first, second = class_markers(theme, 10)[:2]
    plot.legend = [Key(first, "labelled −1"), Key(second, "labelled +1")]
    return plot


def cover_chart(context: ChartContext, experiment: CoverExperiment) -> Plot:
    theme = context.theme
    d, last = experiment.dimensions, int(experiment.sizes[-1])
    sizes = np.arange(1.0, last + 1)
    curves = {
        "Cover's formula": xy(sizes, [cover_share(int(n), d) for n in sizes]),
        "experiment": xy(experiment.sizes.tolist(), experiment.n_separable / experiment.n_rounds),
    }
    axes = Axis("number of points", integer=True), Axis("separable labellings", percent=True)
    plot = Plot(Rect(0, 1.03 * last, -0.04, 1.12), axes=axes, readout=curves_readout(axes, curves))
    line, dot = Stroke(theme.ink, 2), Marker("circle", 9, theme.accent)
    for x, y, text in (
        (d + 1, 1.0, f"all, up to {d + 1}"),
        (2 * d + 2, 0.5, f"half, at {2 * d + 2}"),
    ):
        plot.shapes.append(Lines([xy(x, [-1, y])], Stroke(theme.muted, 1, (3, 3))))
        plot.shapes.append(Text((x, y), text, theme.ink, (0, 1), (6, -6), 13))
    plot.shapes += [
        *named_curve(curves["Cover's formula"], "Cover's formula", line),
        Markers(curves["experiment"], (dot,)),
    ]
    plot.legend = [Key(dot, "experiment")]
    return plot


def _labels_the_selection(session: Session) -> bool:
    return LABELLED_POINTS.minimum <= len(session.selection) <= LABELLED_POINTS.maximum


def labelled_rows(session: Session) -> Ints:
    """Return the points whose labellings are tried: those selected, or else some far apart."""
    scene, selection = session.scene, session.selection
    if _labels_the_selection(session):
        return np.sort(selection)
    return spread_out_rows(scene, scene.studies.labelled_points)


def n_labelled(session: Session) -> int:
    """Return the length of `labelled_rows`, without the work of choosing them."""
    if _labels_the_selection(session):
        return len(session.selection)
    return min(session.scene.studies.labelled_points, len(session.scene.points))


def _labellings(scene: Scene, rows: list[int]) -> Sliced[tuple[list[Labelling], list[int]]]:
    return (yield from labellings(scene, np.array(rows))), rows


_LABELLINGS = Job("labellings", _labellings, reads=Part.KERNEL)
_COVER = Job("cover", cover_experiment, long=True, title="Trying random labels")


def _request_labellings(session: Session) -> JobResult | Trouble:
    if len(session.scene.points) < 2:
        return Trouble("Add at least two points to the plot.")
    return session.jobs.ask(_LABELLINGS, session.scene, labelled_rows(session).tolist())


def _keep_labelled_points(session: Session) -> None:
    rows = labelled_rows(session)

    def edit(scene: Scene) -> Scene:
        kept = edits.delete_points(scene, np.setdiff1d(np.arange(len(scene.points)), rows))
        return edits.set_study(kept, labelled_points=len(rows))

    session.edit("Keep only the labelled points", edit)


def _point_count_buttons(session: Session) -> QWidget:
    def choose(count: int) -> None:
        session.select([])
        session.edit("Change the points", partial(edits.set_study, labelled_points=count))

    current = partial(n_labelled, session)
    options = [Option(n, str(n), f"Try every labelling of {n} points.") for n in range(2, 6)]
    keep = button(
        "Keep only these", "Delete the other points, so that you can drag these anywhere.",
        partial(_keep_labelled_points, session),
    )  # fmt: skip
    enabled_when(session, keep, lambda: current() < len(session.scene.points))
    return column(
        row(label("Points", "name"), (Segmented(session, options, current, choose), 1)),
        keep,
        spacing=4,
    )


def _name_labelled_points(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if len(scene.points) > 1:
        coords, rows = positions_of(scene, session.frame), labelled_rows(session)
        extras.above.append(Markers(coords[rows], (marks.working_ring(theme, 30),)))
        extras.above += point_names(
            coords, rows, session.viewport_for(scene), theme.accent, 17, theme
        )


def _find_labellings(_: Session, result: tuple[list[Labelling], list[int]]) -> Finding:
    (labellings, rows), verdicts = result, [each.is_separable for each in result[0]]
    kernel = labellings[0].tile.scene.options.kernel
    points = f"points {listed([str(row + 1) for row in rows], 5)}"
    doubt = (
        " Where it is unsure, the solver found no boundary, but one may exist."
        if None in verdicts
        else ""
    )
    if all(verdicts):
        return Finding(
            f"The {kernel.title} kernel separates all {len(verdicts)} labellings",
            f"So it shatters {points}.",
        )
    return Finding(
        f"The {kernel.title} kernel separates {verdicts.count(True)} of the {len(verdicts)} "
        "labellings",
        f"Each picture gives {points} other labels.{doubt}",
    )


def _find_cover(_: Session, experiment: CoverExperiment) -> Finding:
    d = experiment.dimensions
    return Finding(
        f"In {count(d, 'dimension')}, a flat boundary separates any labels on {d + 1} random "
        "points",
        f"So the VC dimension is {d + 1}. Each dot counts "
        f"{count(experiment.n_rounds, 'try', 'tries')} on random points with random labels.",
    )


LABELLINGS = Section(
    name="labellings",
    title="Labellings",
    question="Can the kernel fit any labels at all?",
    keywords="capacity shatter vc dimension",
    hint="Select two to five points to use those.",
    lesson="capacity",
    applies=classifies_in_plane,
    example=examples.TWO_GROUPS,
    work=_request_labellings,
    find=_find_labellings,
    draw=labellings_chart,
    tallness=1.1,
    controls=_point_count_buttons,
    layer=_name_labelled_points,
)
COVER = Section(
    name="cover",
    title="Cover's curve",
    question="How often can random labels be separated?",
    keywords="capacity vc dimension cover theorem",
    lesson="capacity",
    applies=lambda scene: scene.task == Task.CLASSIFY,
    example=examples.TWO_GROUPS,
    reveals_answer=False,
    work=lambda session: session.jobs.ask(_COVER, session.scene.studies.dimensions),
    find=_find_cover,
    draw=cover_chart,
    tallness=0.75,
    controls=partial(study_slider, parameter=lambda: DIMENSIONS),
    mathematics=(
        r"Of the $2^n$ labellings of $n$ random points in $d$ dimensions, a flat boundary "
        r"separates $$2 \sum_{k=0}^{d} \binom{n - 1}{k}.$$"
    ),
)
