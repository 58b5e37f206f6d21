"""Show the same model trained on thirty other samples, for its bias and its variance."""

import numpy as np

from svmstudio.base import count
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Hint, Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.headlines import error_text
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.experiment_charts import (
    EASY_ERROR,
    TOO_EASY,
    best_possible,
    error_axis,
)
from svmstudio.views.evaluate.maths.other_samples import N_SAMPLES, OtherSamples, other_samples
from svmstudio.workbench.charts.view import ChartContext, View
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Key, Plot
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Segments, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.plot_jobs import FRAME_PARTS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab

_MAX_POINTS_TO_FOLLOW = 300


def sample_stroke(theme: Theme) -> Stroke:
    return Stroke(faded(theme.accent, 0.45), 1)


def samples_chart(context: ChartContext, samples: OtherSamples) -> Plot:
    """Return two columns of dots. The axis holds still while a slider moves, if they fit on it."""
    theme, best = context.theme, best_possible(context.session, samples.draws.origin)
    task, test = samples.scene.task, samples.draws.test
    columns = {"training points": samples.training_errors, "test points": samples.test_errors}
    usual = 0.2 if test.values is None else float(test.values.std()) / 2 or 1.0
    top = usual * max(1, np.ceil(np.nanmax(list(columns.values())) / usual * 1.04))
    top = min(top, 1.03) if task == Task.CLASSIFY else top
    x_axis = Axis("measured on", ticks=tuple(enumerate(columns)))
    plot = Plot(Rect(-0.6, 1.75, -0.03 * top, top), axes=(x_axis, error_axis("error", task)))
    dot, mean_line = Marker("circle", 8, faded(theme.accent, 0.6)), Stroke(theme.ink, 2.5)
    for x, errors in enumerate(columns.values()):
        mean = float(np.mean(errors[np.isfinite(errors)])) if np.isfinite(errors).any() else np.nan
        plot.shapes += [
            Markers(xy(x + np.linspace(-0.24, 0.24, len(errors)), errors), (dot,)),
            Lines([xy([x - 0.3, x + 0.3], mean)], mean_line),
            Text(
                (x + 0.33, mean),
                error_text(mean, task),
                theme.ink,
                (0, 0.5),
                size=13,
                style="bold",
                backing=theme.paper,
            ),
        ]
    plot.legend = [Key(dot, "one sample"), Key(mean_line, "mean")]
    plot.legend.append(Key(sample_stroke(theme), "its line, on the main plot"))
    if samples.scene.along_f:
        plot.legend.pop()
    if best is not None:
        plot.shapes.insert(0, Lines([xy([0.65, 1.75], best)], Stroke(theme.muted, 1.5, (5, 4))))
        plot.legend.append(Key(Stroke(theme.muted, 1.5, (5, 4)), "best possible", "bayes"))
    plot.caption = _samples_caption(samples)
    return plot


def _samples_caption(samples: OtherSamples) -> str:
    draws, task, size = samples.draws, samples.scene.task, len(samples.draws.samples[0])
    spread = error_text(samples.disagreement, task)
    kind = "fresh draws" if draws.are_fresh else "bootstrap samples"
    if np.isnan(samples.test_errors).all():
        return (
            f"The samples are {N_SAMPLES} {kind} of {size:,} points. Every point helped to choose "
            "this model, so none can test it. To see test errors, set some points aside."
        )
    sentences = [
        f"The samples are {N_SAMPLES} {kind} of {size:,} points, tested on {draws.origin}.",
        f"On average, a model disagrees with the majority on {spread} of those."
        if task == Task.CLASSIFY
        else f"A curve is typically {spread} from the mean curve.",
    ]
    if task == Task.CLASSIFY and not (samples.test_errors > EASY_ERROR).any():
        sentences.append(TOO_EASY)
    if n_failed := N_SAMPLES - len(samples.test_errors):
        sentences.append(f"For {count(n_failed, 'sample')}, there was no solution.")
    if samples.scene.along_f:
        sentences.append("Choose Slice to see the lines.")
    return " ".join(sentences)


_SAMPLES: Job[...] = Job("samples", other_samples, reads=FRAME_PARTS & ~Part.THRESHOLD | Part.TESTS)


def _request(session: Session) -> JobResult:
    """Request the models. During a drag, their lines are traced more coarsely."""
    full = session.viewport_for(session.scene)
    scale = (150 if session.dragging else 480) / max(full.width, full.height, 1)
    viewport = Viewport(full.view, round(full.width * scale), round(full.height * scale))
    previous = Hint(session.jobs.latest(_SAMPLES.kind))
    return session.jobs.ask(_SAMPLES, session.scene, viewport, previous)


def _add_lines(session: Session, extras: Extras, theme: Theme) -> None:
    if session.scene.along_f:
        return
    result = _request(session)
    samples: OtherSamples | None = result.latest
    if samples and samples.boundaries and samples.scene.plotted == session.scene.plotted:
        stroke = Stroke(faded(theme.muted, 0.2)) if result.overdue else sample_stroke(theme)
        # Loose segments are much quicker to paint than hundreds of small loops.
        starts = np.concatenate([line[:-1] for line in samples.boundaries])
        ends = np.concatenate([line[1:] for line in samples.boundaries])
        extras.below.insert(0, Segments(starts, ends, stroke))


def _follows_drag(session: Session) -> bool:
    return session.dragging and len(session.scene.points) <= _MAX_POINTS_TO_FOLLOW


OTHER_SAMPLES = View(
    name="samples",
    tab=Tab.EVALUATE,
    title="Thirty other samples",
    caption="Each purple line is your model, trained on another sample. Their scatter is its "
    "variance.",
    hint="A high training error shows bias. Move a slider to trade one for the other.",
    applies=lambda scene: scene.tunable,
    work=lambda context: _request(context.session),
    draw=samples_chart,
    interval_ms=150,
    layer=_add_lines,
    follows_drag=_follows_drag,
)
