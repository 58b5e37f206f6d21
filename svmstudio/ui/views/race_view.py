"""This view compares every optimiser on the current problem."""

from collections.abc import Generator
from functools import partial
from html import escape

from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.analysis.race import MAX_SECONDS, Race, race
from svmstudio.engine.jobs import Job
from svmstudio.errors import InputError
from svmstudio.machines.training import prepare
from svmstudio.render.charts.progress import race_chart
from svmstudio.render.shapes import Plot
from svmstudio.scene.scene import Scene
from svmstudio.session.job_manager import JobResult
from svmstudio.session.session import Session
from svmstudio.ui.views.chart_view import PICK_A_PAIR, Chart, ChartContext, ChartView, draw_result
from svmstudio.ui.widgets.controls import live_label
from svmstudio.ui.widgets.layouts import ResponsivePair, column
from svmstudio.wording import number

_GLYPHS = "●▲■◆▼✚⬟"


def _run_race(scene: Scene) -> Generator[Race | None, None, None]:
    problems = prepare(scene.data, scene.options, scene.active_pair)
    if len(problems) > 1:
        raise InputError(PICK_A_PAIR)
    yield from race(problems[0], scene.options)


def _race_result(session: Session) -> JobResult:
    return session.jobs.ask(
        Job("race", session.scene.problem_key, partial(_run_race, session.scene), True, "Racing")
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
        name = (
            f"<span style='color:{theme.colour(index)}'>{_GLYPHS[index]}</span> {escape(lane.name)}"
        )
        rows.append(f"<tr><td>{name}</td>{cells}</tr>")
    if result.stale:
        note = "Starting again…"
    elif not result.done:
        note = f"Running {len(standings.lanes) + 1} of {standings.entered}…"
    else:
        note = f"Size is the largest sub-problem's. The time limit is {MAX_SECONDS:g}&nbsp;s."
    return (
        f"<table width=100% cellspacing=0 style='white-space:nowrap'>{''.join(rows)}</table><div "
        f"style='color:{theme.muted}'>{note}</div>"
    )


def applies(scene: Scene) -> bool:
    return scene.on_smo


def race_pane(session: Session) -> QWidget:
    help_text = "The dual's distance from its optimum, as a share of the whole climb."
    charts = [
        Chart("race", "The race", help_text, partial(_draw_race, column=k), applies) for k in (0, 1)
    ]
    table = live_label(session, partial(_table_html, session), wrap=False, rich=True, lazy=True)
    table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    table.setAccessibleName("Race results")
    table.setContentsMargins(6, 0, 6, 4)
    return column(
        (ResponsivePair(*(ChartView(session, c, large=True) for c in charts)), 1), table, spacing=0
    )
