"""Compare typed values of one or two settings, in a chart and a table."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.scene.document.experiment import ExperimentTable
from svmstudio.views import examples
from svmstudio.views.evaluate import experiment_commands
from svmstudio.views.evaluate.experiment_charts import experiment_chart
from svmstudio.views.evaluate.experiment_controls import experiment_controls
from svmstudio.views.evaluate.experiment_job import request_table
from svmstudio.views.evaluate.experiment_table import ExperimentTableView
from svmstudio.views.evaluate.maths.experiment_plans import kernel_sentences, plan_of, row_on_plot
from svmstudio.views.evaluate.split_controls import seed_control
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.layouts import column
from svmstudio.workbench.words.prerequisites import needs_whole_model
from svmstudio.workbench.words.verdicts import verdict

_MIN_CHART_HEIGHT = 120


def _find(session: Session, table: ExperimentTable) -> Finding:
    headline, detail = verdict(table)
    return Finding(headline, " ".join([detail, *kernel_sentences(session.scene)]))


def _draw(context: ChartContext, table: ExperimentTable) -> Plot:
    scene = context.session.scene
    current = row_on_plot(scene) if table.experiment == plan_of(scene) else None
    return experiment_chart(table, current, context.theme, context.size)


def _choose(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None and not pointer.dragged and pointer.delta.isNull():
        experiment_commands.choose_row(session, pointer.target)


def _body(session: Session) -> QWidget:
    chart = ChartView(session, EXPERIMENTS)
    chart.setMinimumHeight(session.theme.px(_MIN_CHART_HEIGHT))
    chart.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return column((chart, 1), (ExperimentTableView(session), 1), spacing=2)


EXPERIMENTS: Section = Section(
    name="experiments",
    lock="tuning",
    title="Experiments",
    question="What happens at each of these values?",
    keywords=(
        "sweep vary table of results values list compare settings repeat runs wins homework "
        "assignment lab cross validation copy latex markdown csv"
    ),
    hint="Click to see that model.",
    lesson="validation",
    applies=lambda scene: scene.tunable,
    obstacle=needs_whole_model,
    example=examples.MOONS,
    work=request_table,
    find=_find,
    draw=_draw,
    body=_body,
    min_height=220,
    press=_choose,
    controls=experiment_controls,
    options=seed_control,
    options_title="Seed",
)
