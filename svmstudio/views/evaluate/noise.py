"""Show how three classifiers suffer as features of pure noise are added."""

import numpy as np

from svmstudio.base import Floats, count, percent
from svmstudio.base.wording import distinct_percents
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.evaluate.error_charts import curves_plot, error_axis
from svmstudio.views.evaluate.maths.noise import NOISE_COUNTS, NoiseCurves, noise_curves
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing.plots import Axis, Plot, Readout
from svmstudio.workbench.drawing.shapes import Stroke, xy
from svmstudio.workbench.session.session import Session


def noise_chart(context: ChartContext, noise: NoiseCurves) -> Plot:
    scene, theme = context.session.scene, context.theme
    xs = np.arange(len(noise.linear), dtype=float)
    curves = {
        "linear": (xy(xs, noise.linear), Stroke(theme.ink, 2.5)),
        "RBF": (xy(xs, noise.rbf), Stroke(theme.accent, 2.5)),
        count(scene.studies.neighbours, "neighbour"): (
            xy(xs, noise.neighbours),
            Stroke(theme.muted, 2.5, (6, 3)),
        ),
        "linear, in training": (xy(xs, noise.linear_training), Stroke(theme.ink, 1, (2, 3))),
    }
    ticks = tuple((float(k), str(amount)) for k, amount in enumerate(NOISE_COUNTS))
    axes = Axis("noise features added", ticks=ticks), error_axis("error", Task.CLASSIFY)
    top = max(0.55, 1.05 * max(float(vertices[:, 1].max()) for vertices, _ in curves.values()))
    plot = curves_plot(axes, Rect(-0.4, len(NOISE_COUNTS) - 0.4, -0.015, top), curves)

    def readout(position: Floats) -> Readout:
        k = int(np.abs(xs - position[0]).argmin())
        errors = (f"{name}: {percent(vertices[k, 1])}" for name, (vertices, _) in curves.items())
        return Readout((count(NOISE_COUNTS[k], "noise feature"), *errors), (k, noise.linear[k]))

    plot.readout = readout
    return plot


_CURVES = Job(
    "noise",
    noise_curves,
    reads=Part.TESTS | Part.VALIDATION,
    long=True,
    title="Adding noise features",
)


def _find(_: Session, noise: NoiseCurves) -> Finding:
    before, after = distinct_percents(noise.rbf[0], noise.rbf[-1])
    return Finding(
        f"{NOISE_COUNTS[-1]:,} noise features take the RBF kernel's error from {before} to {after}",
        f"The errors are on {noise.origin}, after training on {noise.n_training:,} points.",
    )


NOISE_FEATURES = Section(
    name="noise",
    title="Noise",
    question="What do useless features do to a model?",
    keywords="noise irrelevant curse of dimensionality",
    caption=(
        "Whatever your own settings, both machines have C = 1, and the RBF kernel widens as "
        "features are added."
    ),
    lesson="capacity",
    applies=lambda scene: scene.task == Task.CLASSIFY,
    example=examples.MOONS,
    work=lambda session: session.jobs.ask(_CURVES, session.scene, session.scene.studies.neighbours),
    find=_find,
    draw=noise_chart,
    tallness=0.8,
)
