"""Show the two costs whose sum training makes as small as it can."""

import math

import numpy as np

from svmstudio.base import Floats, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import loss_term
from svmstudio.svm.machines.losses import HINGE
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.drawing.shapes import Boxes, Text, xy
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.troubles import Trouble


def _costs(solved: SolutionContext) -> tuple[float, float]:
    """Return ½‖w‖², and the cost of the badly fitted points, which is NaN for a hard margin."""
    return solved.solution.norm_squared / 2, loss_term(solved.report)


def _simplicity(scene: Scene) -> str:
    return "a narrow margin" if scene.task == Task.CLASSIFY else "a steep curve"


def _find(_: Session, solved: SolutionContext) -> Finding | Trouble:
    report, (norm, loss), slack = solved.report, _costs(solved), ""
    if report.machine.loss is HINGE:
        errors = int(report.at_threshold(0.0).wrong.sum())
        kind = "errors at f = 0" if report.threshold else "errors"
        total = number(float(np.nansum(report.slack)))
        slack = f"The total slack is {total}, which is at least the number of {kind}, {errors:,}."
    if not solved.scene.options.kernel.is_psd:
        return Trouble(f"‖w‖ has no meaning for an indefinite kernel. {slack}".strip())
    if math.isnan(loss):
        return Finding(
            f"The cost of {_simplicity(solved.scene)} is {number(norm)}",
            "No other cost is charged here.",
        )
    return Finding(
        f"The two costs add up to {number(norm + loss)}",
        f"Training makes this sum as small as it can, and C sets the balance. {slack}".strip(),
    )


def objective_chart(_: ChartContext, solved: SolutionContext) -> Plot:
    theme, values = solved.theme, np.nan_to_num(_costs(solved)).tolist()
    names = (
        f"{_simplicity(solved.scene)}, ½‖w‖²",
        f"badly fitted points, {solved.report.machine.loss_term}",
    )
    plot = Plot(Rect(0, 1.3 * max(values) or 1, -2.05, 0))
    for index, (name, value) in enumerate(zip(names, values, strict=True)):
        top, bottom = -index - 0.35, -index - 0.9
        plot.shapes += [
            Text((0, top), f"For {name}", theme.ink, (0, 1), (0, -4), 13),
            Boxes(xy(0, bottom), xy(value, top), (theme.muted, theme.ink)[index]),
            Text(
                (value, (top + bottom) / 2), number(value), theme.ink, (0, 0.5), (6, 0), 14, "bold"
            ),
        ]

    def readout(position: Floats) -> Readout:
        index = int(position[1] < -1)
        share = f"This is {percent(values[index] / (sum(values) or 1))} of the objective."
        return Readout((f"The cost of {names[index]}", share), (values[index], -index - 0.62))

    plot.readout = readout
    return plot


OBJECTIVE = Section(
    name="objective",
    title="Objective",
    question="What does C trade against what?",
    keywords="cost penalty total slack regularisation balance soft margin",
    hint="Move C, and watch one cost rise as the other falls.",
    lesson="penalty",
    applies=lambda scene: scene.machine.loss_term,
    example=examples.OVERLAPPING,
    find=_find,
    draw=objective_chart,
    tallness=0.6,
    mathematics=(
        r"With the loss $V$, training minimises $$\frac{1}{2}\|w\|^2 + C \sum_i V(y_i, "
        r"f(x_i)).$$ For the hinge loss, each term of the sum is a point's slack $\xi_i$."
    ),
)
