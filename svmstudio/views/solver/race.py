"""Race every optimiser on the present problem."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from html import escape

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, InputError, number
from svmstudio.base.html_tables import html_table
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.training import prepare
from svmstudio.views.solver.maths.race import MAX_SECONDS, Race
from svmstudio.views.solver.maths.race import race as run_race
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.view import PICK_A_PAIR, ChartContext, View, on_scene
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span
from svmstudio.workbench.drawing.readouts import axis_values
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Stroke, Text, xy
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.controls import live_label
from svmstudio.workbench.widgets.layouts import ResponsivePair, column, scrolling

_DASHES = ((), (6, 3), (2, 2))


def race_chart(context: ChartContext, race: Race, column: int) -> Plot:
    theme = context.theme
    """Return a chart of each optimiser's distance from the optimum.

    `column` chooses the x axis: 0 for steps, and 1 for kernel evaluations. Each curve ends in its
    number, because colours are kept for the classes.
    """
    scale = max(abs(race.optimum), max(float(lane.samples[0, 2]) for lane in race.lanes), 1e-300)
    curves = [
        np.log10(np.maximum(lane.samples[1:, [column, 2]] / (1, scale), (1, 1e-12)))
        for lane in race.lanes
    ]
    vertices = np.vstack([xy(0 if column == 0 else np.nan, 0), *curves])
    axes = Axis(("steps", "kernel evaluations")[column], log=True), Axis("distance left", log=True)
    plot = Plot(Rect(*span(vertices[:, 0], 0.07), *span(vertices[:, 1], 0.12)), axes=axes)
    for index, curve in enumerate(curves):
        colour = (theme.accent, theme.ink, theme.muted)[index % 3]
        stroke = Stroke(colour, 2, _DASHES[index // 3 % 3])
        badge = Marker("circle", 15, theme.paper, Stroke(colour, 1.5))
        plot.shapes += [Lines([curve], stroke), Markers(curve[-1:], (badge,))]
        plot.shapes += [Text((x, y), f"{index + 1}", theme.ink, size=10.5) for x, y in curve[-1:]]
        plot.legend.append(Key(stroke, f"{index + 1}"))

    def readout(position: Floats) -> Readout | None:
        vertices = np.vstack(curves)
        if not len(vertices):
            return None
        nearest = int(np.linalg.norm((vertices - position) / plot.view.size, axis=1).argmin())
        owners = np.repeat(np.arange(len(curves)), [len(curve) for curve in curves])
        x, y = vertices[nearest].tolist()
        return Readout((race.lanes[owners[nearest]].name, *axis_values(plot, x, y)), (x, y))

    plot.readout = readout
    return plot


def _run_race(scene: Scene) -> Generator[Race | None, None, None]:
    problems = prepare(scene.data, scene.options, scene.active_pair)
    if len(problems) > 1:
        raise InputError(PICK_A_PAIR)
    yield from run_race(problems[0], scene.options)


_RACE = Job("race", _run_race, reads=Part.MODEL | Part.FOCUS, long=True, title="Racing")


def _table_html(session: Session) -> str:
    result = session.jobs.ask(_RACE, session.scene) if session.scene.on_smo else JobResult()
    if result.latest is None:
        return ""
    standings: Race = result.latest
    rows, muted = [["", "steps", "evaluations", "size", "time"]], f"color:{session.theme.muted}"
    for place, lane in enumerate(standings.lanes, 1):
        steps, evaluations, _ = lane.samples[-1]
        time = lane.outcome or f"{number(1000 * lane.seconds, 2)} ms"
        name = f"<b>{place}</b> {escape(lane.name)}"
        rows.append([name, f"{steps:,.0f}", f"{evaluations:,.0f}", f"{lane.largest:,}", time])
    if result.value is None:
        note = "Starting again…"
    elif not result.done:
        note = f"Running {len(standings.lanes) + 1} of {standings.entered}…"
    else:
        note = f"Size counts the most multipliers in one step. The time limit is {MAX_SECONDS:g} s."
    spaced = [[name, *(f"&nbsp;&nbsp;{cell}" for cell in cells)] for name, *cells in rows]
    table = html_table(spaced, "width=100% cellspacing=0", text_columns=1, row_styles=[muted])
    return f"{table}<div style='{muted}'>{note}</div>"


def _draw_with_names(context: ChartContext, standings: Race) -> Plot:
    plot, lanes = race_chart(context, standings, 0), enumerate(standings.lanes, 1)
    plot.caption = "  ".join(f"{place}: {lane.name}." for place, lane in lanes)
    return plot


_BY_STEPS = View(
    name="race",
    tab=Tab.SOLVER,
    title="The race",
    caption="Each curve falls as one optimiser nears the best solution.",
    applies=lambda scene: scene.on_smo,
    work=on_scene(_RACE),
    draw=partial(race_chart, column=0),
)
_BY_EVALUATIONS = replace(
    _BY_STEPS,
    caption="The same race, counted in uses of the kernel.",
    draw=partial(race_chart, column=1),
)


def race_pane(session: Session) -> QWidget:
    table = live_label(session, partial(_table_html, session), rich=True, lazy=True)
    table.setAccessibleName("Race results")
    table.setContentsMargins(6, 0, 6, 4)
    by_steps = ChartView(session, _BY_STEPS, large=True)
    views = ResponsivePair(by_steps, ChartView(session, _BY_EVALUATIONS, large=True))
    bind(session, views, lambda: views.setMinimumHeight(session.theme.px(300)))
    return scrolling(column((views, 1), table, spacing=0), "sheet")


RACE = replace(
    _BY_STEPS,
    title="The optimisers' race",
    caption="Run every optimiser on this problem.",
    pane=race_pane,
    printed=(replace(_BY_STEPS, draw=_draw_with_names),),
)
