"""This view compares every optimiser on the current problem."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtWidgets import QWidget

from svmstudio.base.errors import InputError
from svmstudio.base.wording import number
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.training import prepare
from svmstudio.views.solver.maths.race import MAX_SECONDS, Race, race
from svmstudio.views.solver.race import race_chart
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.view import PICK_A_PAIR, Chart, ChartContext, draw_result
from svmstudio.workbench.plot.shapes import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import bind, live_label
from svmstudio.workbench.widgets.layouts import ResponsivePair, column, scrolling


def _run_race(scene: Scene) -> Generator[Race | None, None, None]:
    problems = prepare(scene.data, scene.options, scene.active_pair)
    if len(problems) > 1:
        raise InputError(PICK_A_PAIR)
    yield from race(problems[0], scene.options)


def _race_result(session: Session) -> JobResult:
    return session.jobs.ask(
        Job(
            "race",
            session.scene.problem_key,
            partial(_run_race, session.scene),
            long=True,
            title="Racing",
        )
    )


def _draw_race(context: ChartContext, column: int) -> Plot:
    result = _race_result(context.session)
    plot = draw_result(result, lambda standings: race_chart(standings, column, context.theme))
    plot.stale = result.stale
    return plot


def _table_html(session: Session) -> str:
    if not applies(session.scene):
        return ""
    result, theme = _race_result(session), session.theme
    if result.value is None:
        return ""
    standings: Race = result.value
    header = "".join(
        f"<td align=right>&nbsp;&nbsp;{name}</td>"
        for name in ("steps", "evaluations", "size", "time")
    )
    rows = [f"<tr style='color:{theme.muted}'><td></td>{header}</tr>"]
    for index, lane in enumerate(standings.lanes):
        steps, evaluations, _ = lane.samples[-1]
        time = lane.outcome or f"{number(1000 * lane.seconds, 2)} ms"
        cells = "".join(
            f"<td align=right>&nbsp;&nbsp;{cell}</td>"
            for cell in (f"{steps:,.0f}", f"{evaluations:,.0f}", f"{lane.largest:,}", time)
        )
        name = f"<b>{index + 1}</b> {escape(lane.name)}"
        rows.append(f"<tr><td>{name}</td>{cells}</tr>")
    if result.stale:
        note = "Starting again…"
    elif not result.done:
        note = f"Running {len(standings.lanes) + 1} of {standings.entered}…"
    else:
        note = f"Size counts the most multipliers in one step. The time limit is {MAX_SECONDS:g} s."
    return (
        f"<table width=100% cellspacing=0>{''.join(rows)}</table><div "
        f"style='color:{theme.muted}'>{note}</div>"
    )


def applies(scene: Scene) -> bool:
    return scene.on_smo


_CAPTIONS = (
    "Each curve falls as one optimiser nears the best solution.",
    "The same race, counted in uses of the kernel.",
)
CHARTS = [
    Chart("race", "The race", caption, partial(_draw_race, column=k), applies)
    for k, caption in enumerate(_CAPTIONS)
]


def _draw_with_names(context: ChartContext) -> Plot:
    plot, standings = _draw_race(context, 0), _race_result(context.session).value
    lanes = enumerate(standings.lanes if standings else (), 1)
    plot.caption = "  ".join(f"{place}: {lane.name}." for place, lane in lanes)
    return plot


PRINTED = replace(CHARTS[0], draw=_draw_with_names)


def race_pane(session: Session) -> QWidget:
    table = live_label(session, partial(_table_html, session), rich=True, lazy=True)
    table.setAccessibleName("Race results")
    table.setContentsMargins(6, 0, 6, 4)
    by_steps, by_evaluations = (ChartView(session, chart, large=True) for chart in CHARTS)
    views = ResponsivePair(by_steps, by_evaluations)
    bind(session, views, lambda: views.setMinimumHeight(session.theme.px(300)))
    return scrolling(column((views, 1), table, spacing=0), "sheet")
