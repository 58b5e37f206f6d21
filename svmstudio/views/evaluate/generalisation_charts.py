"""This module declares the experiments on whether a model will generalise."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.studies import DIMENSIONS
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate import capacity, generalisation
from svmstudio.views.evaluate.maths.new_points import Origin
from svmstudio.views.evaluate.maths.other_samples import OtherSamples
from svmstudio.views.evaluate.maths.separating_lines import SeparatingLines
from svmstudio.views.explain import examples
from svmstudio.workbench.canvas.study_layers import classifies_in_plane
from svmstudio.workbench.charts.study_controls import separable_sample_button, study_slider
from svmstudio.workbench.charts.view import Chart, ChartContext, Question, draw_or_grey, draw_result
from svmstudio.workbench.plot.shapes import Plot
from svmstudio.workbench.session import plot_jobs, study_requests
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import Option, Segmented, button, enabled_when
from svmstudio.workbench.widgets.layouts import label, row
from svmstudio.workbench.words.prerequisites import needs_one_pair


def _classifies(scene: Scene) -> bool:
    return scene.task == Task.CLASSIFY


def _best_possible(session: Session, origin: Origin) -> float | None:
    """Return the sample's Bayes error, if the experiment is tested on that same distribution."""
    best = plot_jobs.bayes_optimal(session).value
    return float(best.error) if best and origin != Origin.LEFT_OUT else None


def _draw_lines(context: ChartContext) -> Plot:
    def draw(lines: SeparatingLines) -> Plot:
        if lines.errors is None:
            return Plot.from_message(
                "Every purple line separates your points. To compare them, set some test points "
                "aside in the Evaluate tab, or draw a small separable sample."
            )
        return generalisation.lines_chart(lines, lines.errors, context.theme)

    return draw_result(study_requests.lines(context.session), draw)


def _draw_samples(context: ChartContext) -> Plot:
    def draw(samples: OtherSamples) -> Plot:
        best = _best_possible(context.session, samples.draws.origin)
        return generalisation.samples_chart(samples, best, context.theme)

    result = study_requests.samples(context.session)
    follows = study_requests.samples_follow_drag(context.session)
    return (draw_result if follows else draw_or_grey)(result, draw)


def _draw_learning(context: ChartContext) -> Plot:
    session = context.session
    return draw_or_grey(
        study_requests.learning(session),
        lambda curve: generalisation.learning_chart(
            curve, session.scene, _best_possible(session, curve.origin), context.theme
        ),
    )


def _draw_noise(context: ChartContext) -> Plot:
    draw = partial(generalisation.noise_chart, scene=context.session.scene, theme=context.theme)
    return draw_or_grey(study_requests.noise(context.session), draw)


def _draw_labellings(context: ChartContext) -> Plot:
    if len(context.session.scene.points) < 2:
        return Plot.from_message("Add at least two points to the plot.")
    return draw_result(
        study_requests.labellings(context.session),
        lambda value: capacity.labellings_chart(value[0], value[1], context.size, context.theme),
    )


def _point_count_buttons(session: Session) -> QWidget:
    def choose(count: int) -> None:
        session.select([])
        session.edit("Change the points", partial(edits.set_study, labelled_points=count))

    current = partial(study_requests.n_labelled, session)
    options = [Option(n, str(n), f"Try every labelling of {n} points.") for n in range(2, 6)]
    keep = button(
        "Keep only these", "Delete the other points, so that you can drag these anywhere.",
        partial(examples.keep_labelled_points, session),
    )  # fmt: skip
    enabled_when(session, keep, lambda: current() < len(session.scene.points))
    return row(label("Points", "name"), (Segmented(session, options, current, choose), 1), keep)


def _draw_cover(context: ChartContext) -> Plot:
    draw = partial(capacity.cover_chart, theme=context.theme)
    return draw_or_grey(study_requests.cover(context.session), draw)


_chart = partial(Chart, question=Question.GENERALISATION)
# fmt: off
GENERALISATION_CHARTS = (
    _chart(
        "lines", "Many separating lines",
        "Every purple line on the main plot makes no training error, and is one dot here.",
        _draw_lines, classifies_in_plane, controls=separable_sample_button, obstacle=needs_one_pair,
    ),
    _chart(
        "samples", "Thirty other samples",
        "Each purple line is your model, trained on another sample. Their scatter is its variance.",
        _draw_samples, lambda scene: scene.tunable, interval_ms=150,
        hint="A high training error shows bias. Move a slider to trade one for the other.",
    ),
    _chart(
        "learning", "The learning curve",
        "With more points, the test error and the training error usually close in on each other.",
        _draw_learning, lambda scene: scene.tunable,
    ),
    _chart(
        "noise", "Adding noise features",
        "Features of pure noise make the training points easier to separate, and new points harder "
        "to classify.",
        _draw_noise, _classifies,
    ),
    _chart(
        "labellings", "Capacity: every labelling",
        "Each picture gives the same points other labels, and says whether a hard margin exists.",
        _draw_labellings, classifies_in_plane, hint="Select two to five points to use those.",
        controls=_point_count_buttons,
    ),
    _chart(
        "cover", "Capacity: Cover's curve",
        "This is the chance that a flat boundary can separate points whose labels are random.",
        _draw_cover, _classifies, controls=partial(study_slider, parameter=lambda: DIMENSIONS),
    ),
)
# fmt: on
