"""Every optimiser on the present problem, side by side."""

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
from svmstudio.ui.views.chart_view import PICK_A_PAIR, Chart, ChartContext, ChartView, of_answer
from svmstudio.ui.widgets.controls import live_label
from svmstudio.ui.widgets.layouts import Pair, column
from svmstudio.wording import number

_GLYPHS = "●▲■◆▼✚⬟"


def _race(scene: Scene) -> Generator[Race | None, None, None]:
    parts = prepare(scene.data, scene.options, scene.watched)
    if len(parts) > 1:
        raise InputError(PICK_A_PAIR)
    yield from race(parts[0], scene.options)


def _answer(session: Session) -> JobResult:
    return session.jobs.ask(
        Job("race", session.scene.problem, partial(_race, session.scene), True, "Racing")
    )


def _chart(stage: ChartContext, column: int) -> Plot:
    answer = _answer(stage.session)
    plot = of_answer(answer, lambda found: race_chart(found, column, stage.theme))
    plot.stale = answer.stale
    return plot


def _table(session: Session) -> str:
    if not applies(session.scene):
        return ""
    answer, theme = _answer(session), session.theme
    if answer.value is None:
        return ""
    found: Race = answer.value
    head = "".join(
        f"<td align=right>&nbsp;&nbsp;{name}</td>"
        for name in ("steps", "evaluations", "size", "time")
    )
    rows = [f"<tr style='color:{theme.muted}'><td></td>{head}</tr>"]
    for place, lane in enumerate(found.lanes):
        steps, evaluations, _ = lane.samples[-1]
        time = lane.outcome or f"{number(1000 * lane.seconds, 2)} ms"
        cells = "".join(
            f"<td align=right>&nbsp;&nbsp;{cell}</td>"
            for cell in (f"{steps:,.0f}", f"{evaluations:,.0f}", f"{lane.largest:,}", time)
        )
        name = (
            f"<span style='color:{theme.colour(place)}'>{_GLYPHS[place]}</span> {escape(lane.name)}"
        )
        rows.append(f"<tr><td>{name}</td>{cells}</tr>")
    state = (
        "Starting again…"
        if answer.stale
        else ""
        if answer.done
        else f"Running {len(found.lanes) + 1} of {found.entered}…"
    )
    note = state or f"Size is the largest sub-problem's. The time limit is {MAX_SECONDS:g}&nbsp;s."
    return (
        f"<table width=100% cellspacing=0 style='white-space:nowrap'>{''.join(rows)}</table><div "
        f"style='color:{theme.muted}'>{note}</div>"
    )


def applies(scene: Scene) -> bool:
    return scene.on_smo


def race_pane(session: Session) -> QWidget:
    help_text = "The dual's distance from its optimum, as a share of the whole climb."
    charts = [
        Chart("race", "The race", help_text, partial(_chart, column=k), applies) for k in (0, 1)
    ]
    table = live_label(session, partial(_table, session), wrap=False, rich=True, lazy=True)
    table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    table.setAccessibleName("Race results")
    table.setContentsMargins(6, 0, 6, 4)
    return column((Pair(*(ChartView(session, c, large=True) for c in charts)), 1), table, spacing=0)
