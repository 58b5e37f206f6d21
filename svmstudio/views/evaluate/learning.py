"""Show the training error and the test error against the number of training points."""

import numpy as np

from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.experiment_charts import (
    EASY_ERROR,
    TOO_EASY,
    best_possible,
    curves_plot,
    error_axis,
)
from svmstudio.views.evaluate.maths.learning_curve import N_REPEATS, LearningCurve, learning_curve
from svmstudio.workbench.charts.view import ChartContext, View, on_scene
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, span, swatch
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Area, Lines, Stroke, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.state import Tab


def learning_chart(context: ChartContext, curve: LearningCurve) -> Plot:
    scene, theme = context.session.scene, context.theme
    best = best_possible(context.session, curve.origin)
    is_solved = np.isfinite(curve.test).mean(axis=1) >= 0.5
    if not is_solved.any():
        return Plot.from_message(
            "With these settings, most samples have no solution. Try a finite C."
        )
    xs, test = np.log10(curve.all_sizes[: len(curve.test)])[is_solved], curve.test[is_solved]
    mean, spread = np.nanmean(test, axis=1), np.nanstd(test, axis=1)
    curves = {
        "test": (xy(xs, mean), Stroke(theme.accent, 2.5)),
        "training": (xy(xs, np.nanmean(curve.training[is_solved], axis=1)), Stroke(theme.muted, 2)),
    }
    now, top = np.log10(len(scene.points)), 1.08 * float((mean + spread).max()) or 0.1
    is_easy = scene.task == Task.CLASSIFY and mean.max() < EASY_ERROR
    top = 0.05 if is_easy else top
    left, right = span([*np.log10(curve.all_sizes), now], 0.04)
    amounts = (digit * 10**power for power in range(6) for digit in (1, 2, 5))
    ticks = tuple((float(np.log10(amount)), f"{amount:,}") for amount in amounts)
    axes = Axis("number of training points", True, ticks), error_axis("error", scene.task)
    plot = curves_plot(axes, Rect(left, right, -0.03 * top, top), curves)
    band, dashed = faded(theme.accent, 0.16), Stroke(theme.ink, 1.2, (2, 3))
    outline = np.vstack([xy(xs, mean + spread), xy(xs, np.maximum(mean - spread, 0))[::-1]])
    plot.shapes[:0] = [Area(outline, band), Lines([xy(now, [-top, top])], dashed)]
    plot.legend += [swatch(band, "standard deviation"), Key(dashed, "now")]
    if best is not None:
        plot.shapes.append(Lines([xy([left, right], best)], Stroke(theme.muted, 1.5, (5, 4))))
        plot.legend.append(Key(Stroke(theme.muted, 1.5, (5, 4)), "best possible", "bayes"))
    plot.readout = curves_readout(axes, {name: vertices for name, (vertices, _) in curves.items()})
    plot.caption = f"Each dot is the mean of {N_REPEATS} models, tested on {curve.origin}."
    if np.isnan(curve.test).any():
        plot.caption += " Those with no solution are left out, as is a size where most had none."
    if is_easy:
        plot.caption += f" {TOO_EASY}"
    return plot


_CURVE = Job(
    "learning",
    learning_curve,
    reads=Part.MODEL | Part.TESTS | Part.VALIDATION | Part.BALANCE,
    long=True,
    title="Training on more and more points",
)
LEARNING = View(
    name="learning",
    tab=Tab.EVALUATE,
    title="The learning curve",
    caption="With more points, the test error and the training error usually close in on each "
    "other.",
    applies=lambda scene: scene.tunable,
    work=on_scene(_CURVE),
    draw=learning_chart,
)
