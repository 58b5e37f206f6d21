"""Show the same model trained on thirty other samples, for its bias and its variance."""

import numpy as np

from svmstudio.base import count
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Hint, Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.headlines import error_text, error_texts
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.evaluate.error_charts import (
    EASY_ERROR,
    best_possible,
    best_possible_line,
    error_axis,
)
from svmstudio.views.evaluate.maths.other_samples import N_SAMPLES, OtherSamples, other_samples
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Key, Plot
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Segments, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.plot_jobs import FRAME_PARTS
from svmstudio.workbench.session.session import Session

_MAX_POINTS_TO_FOLLOW = 300


def samples_chart(context: ChartContext, samples: OtherSamples) -> Plot:
    """Return two columns of dots. The axis holds still while a slider moves, if they fit on it."""
    theme, best = context.theme, best_possible(context.session, samples.draws.origin)
    task, test = samples.scene.task, samples.draws.test
    columns = {"training": samples.training_errors, "test": samples.test_errors}
    usual = 0.2 if test.values is None else float(test.values.std()) / 2 or 1.0
    top = usual * max(1, np.ceil(np.nanmax(list(columns.values())) / usual * 1.04))
    top = min(top, 1.03) if task == Task.CLASSIFY else top
    means = [
        float(np.mean(errors[np.isfinite(errors)])) if np.isfinite(errors).any() else np.nan
        for errors in columns.values()
    ]
    names = [f"{name} {error_text(mean, task)}" for name, mean in zip(columns, means, strict=True)]
    axes = Axis(ticks=tuple(enumerate(names))), error_axis("error", task)
    plot = Plot(Rect(-0.55, 1.55, -0.03 * top, top), axes=axes)
    dot, mean_line = Marker("circle", 8, faded(theme.accent, 0.6)), Stroke(theme.ink, 2.5)
    for x, (errors, mean) in enumerate(zip(columns.values(), means, strict=True)):
        plot.shapes += [
            Markers(xy(x + np.linspace(-0.24, 0.24, len(errors)), errors), (dot,)),
            Lines([xy([x - 0.3, x + 0.3], mean)], mean_line),
        ]
    plot.legend = [Key(dot, "one sample"), Key(mean_line, "mean")]
    if best is not None:
        plot.shapes[:0] = best_possible_line(-0.55, 1.55, best, theme)
    notes = ["Choose Slice to see the lines."] * samples.scene.along_f
    if n_failed := N_SAMPLES - len(samples.test_errors):
        notes.append(f"For {count(n_failed, 'sample')}, there was no solution.")
    plot.caption = " ".join(notes)
    return plot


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
        stroke = Stroke(faded(theme.muted, 0.2) if result.overdue else faded(theme.accent, 0.45), 1)
        # Loose segments are much quicker to paint than hundreds of small loops.
        starts = np.concatenate([line[:-1] for line in samples.boundaries])
        ends = np.concatenate([line[1:] for line in samples.boundaries])
        extras.below.insert(0, Segments(starts, ends, stroke))


def _follows_drag(session: Session) -> bool:
    return session.dragging and len(session.scene.points) <= _MAX_POINTS_TO_FOLLOW


def _find(_: Session, samples: OtherSamples) -> Finding:
    draws, task, errors = samples.draws, samples.scene.task, samples.test_errors
    kind = "fresh draws" if draws.are_fresh else "bootstrap samples"
    method = (
        f"Each thin line is your model, trained on one of {N_SAMPLES} {kind} of "
        f"{len(draws.samples[0]):,} points."
    )
    if np.isnan(errors).all():
        return Finding(
            "Other samples give other lines",
            f"{method} Every point helped to choose this model, so none can test it. To see test "
            "errors, set some points aside.",
        )
    low, high = error_texts(task, np.nanmin(errors), np.nanmax(errors))
    spread = error_text(samples.disagreement, task)
    scatter = (
        f"On average, one disagrees with the majority on {spread} of {draws.origin}."
        if task == Task.CLASSIFY
        else f"One is typically {spread} from their mean."
    )
    return Finding(
        f"Other samples give test errors from {low} to {high}"
        if low != high
        else f"Every other sample gives a test error of {low}",
        f"{method} {scatter}",
        is_dull=task == Task.CLASSIFY and not (errors > EASY_ERROR).any(),
    )


OTHER_SAMPLES = Section(
    name="samples",
    title="Samples",
    question="How much would other data change the model?",
    keywords="bias variance stable bootstrap different sample luck",
    hint="Scattered lines show variance, and a high training error shows bias.",
    lesson="generalise",
    applies=lambda scene: scene.tunable,
    example=examples.MOONS,
    work=_request,
    find=_find,
    draw=samples_chart,
    tallness=0.75,
    interval_ms=150,
    mathematics=(
        r"For the square loss, the expected error on a new point is $$\text{bias}^2 + "
        r"\text{variance} + \text{noise}.$$"
    ),
    layer=_add_lines,
    follows_drag=_follows_drag,
)
