"""This module declares the charts of what a model has learnt from real features."""

import numpy as np

from svmstudio.base.arrays import Floats
from svmstudio.base.slices import at_once
from svmstudio.base.wording import number, shortened
from svmstudio.data.columns.case_fields import case_fields
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.validation.importance import Importance
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.maths.mistakes import Mistake, find_mistakes
from svmstudio.views.kernel.importance import bar_chart, pixel_chart
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import (
    Chart,
    ChartContext,
    Question,
    draw_result,
    draw_solution,
)
from svmstudio.workbench.plot import marks
from svmstudio.workbench.plot.pixel_pictures import GalleryItem, gallery_chart
from svmstudio.workbench.plot.readouts import point_name
from svmstudio.workbench.plot.shapes import Axis, Key, Plot, swatch
from svmstudio.workbench.session import plot_jobs

_MAX_PICTURES = 300


def _values_chart(
    context: ChartContext, names: list[str], values: Floats, axis: Axis, keys: tuple[Key, Key],
    by_size: bool,
) -> Plot:  # fmt: skip
    side = context.session.scene.image_side
    if side and side * side == len(values):
        return pixel_chart(values, side, axis, keys, context.theme)
    return bar_chart(names, values, axis, keys, context.size, context.theme, by_size)


def _draw_weights(context: ChartContext, solved: SolutionContext) -> Plot:
    scene, theme = solved.scene, context.theme
    if not isinstance(solved.solution.expansion.kernel, Linear):
        return Plot.from_message("Solving…")
    keys = swatch(theme.muted, "lowers it"), swatch(theme.accent, "raises it")
    meaning = f"Each weight in w says how a feature changes {shortened(scene.axis_names[-1], 30)}."
    if scene.task == Task.CLASSIFY:
        negative, positive = (
            "the rest" if label is None else shortened(scene.classes[label], 20)
            for label in solved.solution.problem.class_pair
        )
        colours = marks.side_colours(scene, solved.report, theme)
        keys = swatch(colours[0], f"towards {negative}"), swatch(colours[1], f"towards {positive}")
        meaning = "Each weight in w says how hard a large value pushes towards one class."
    names, axis = list(scene.axis_names[: scene.n_features]), Axis("weight in w", term="w")
    plot = _values_chart(context, names, solved.solution.expansion.w, axis, keys, by_size=True)
    if not (scene.scaling or scene.image_side):
        meaning += " Standardise the features before you compare their weights."
    plot.caption = f"{meaning} {plot.caption}"
    return plot


def _draw_shuffled(context: ChartContext) -> Plot:
    scene, theme = context.session.scene, context.theme
    result = plot_jobs.importance(context.session)
    importance: Importance | None = result.value
    if importance is None or importance.rises is None:
        return Plot.from_message(result.error or "Shuffling each feature in turn…")
    axis = Axis("rise in error", percent=scene.task == Task.CLASSIFY, term="importance")
    keys = swatch(theme.muted, "error falls"), swatch(theme.accent, "error rises")
    names = [field.name for field in case_fields(scene)]
    if len(names) != len(importance.rises):
        return Plot.from_message("Shuffling each feature in turn…")
    plot = _values_chart(context, names, importance.rises, axis, keys, by_size=False)
    plot.caption = (
        "The validation error rises this much when a feature is shuffled. Similar features stand "
        f"in for each other, so both may score low. {plot.caption}"
    )
    if isinstance(scene.options.kernel, Linear):
        plot.caption += " Choose a pair of classes to see its weights."
    plot.stale = result.stale
    return plot


def _draw_importance(context: ChartContext) -> Plot:
    scene = context.session.scene
    if isinstance(scene.options.kernel, Linear) and scene.one_function:
        return draw_solution(context, _draw_weights)
    return _draw_shuffled(context)


def _gallery(
    context: ChartContext, frame: Frame, items: list[GalleryItem], total: int, order: str
) -> Plot:
    selection = context.session.selection
    return gallery_chart(frame.scene, items, total, order, selection, context.size, context.theme)


def _draw_support(context: ChartContext) -> Plot:
    frame = context.session.frame
    if frame is None or frame.report is None or not frame.report.support.any():
        return Plot.from_message("There are no support vectors yet.")
    scene, alpha, total = frame.scene, frame.report.alpha, int(frame.report.support.sum())
    items = [
        GalleryItem(
            scene.points[row], int(marks.marker_indices(scene)[row]), "",
            (point_name(scene, row), f"α = {number(alpha[row])}"), row,
        )
        for row in np.argsort(-alpha, kind="stable")[: min(total, _MAX_PICTURES)].tolist()
    ]  # fmt: skip
    return _gallery(context, frame, items, total, "The largest multipliers come first")


def _mistake_item(scene: Scene, mistake: Mistake) -> GalleryItem:
    true = scene.classes[mistake.label]
    predicted = "other" if mistake.predicted is None else scene.classes[mistake.predicted]
    name = "A test point" if mistake.row is None else f"Point {mistake.row + 1}"
    error = f"It is {shortened(true, 40)}, and was taken for {shortened(predicted, 40)}."
    caption = f"{shortened(true, 3)} → {shortened(predicted, 3)}"
    return GalleryItem(mistake.point, mistake.label, caption, (name, error), mistake.row)


def _draw_mistakes(context: ChartContext) -> Plot:
    frame = context.session.frame
    if frame is None or frame.report is None:
        return Plot.from_message("There is no solution to show.")
    scores = frame.test_scores
    total = int(frame.report.wrong.sum()) + (int(scores.wrong.sum()) if scores else 0)
    if not total:
        advice = "" if scores else " Set some points aside to test it."
        return Plot.from_message(f"The model makes no mistake on these points.{advice}")

    def draw(mistakes: list[Mistake]) -> Plot:
        items = [_mistake_item(frame.scene, mistake) for mistake in mistakes]
        return _gallery(context, frame, items, total, "Test points come first")

    work = at_once(find_mistakes, frame.scene, frame.report, scores)
    result = context.session.jobs.ask(Job("mistakes", (frame.report, scores), work))
    is_usable = result.value and not (result.stale and not context.session.dragging)
    return draw_result(result, draw) if is_usable else Plot.from_message(result.error or "Working…")


def _has_named_features(scene: Scene) -> bool:
    return scene.tunable and scene.n_features > 1 and bool(scene.axes or scene.wide)


# fmt: off
IMPORTANCE = Chart(
    "importance", "Which features matter?", "", _draw_importance, _has_named_features, height=135,
)
SUPPORT_PICTURES = Chart(
    "support", "The support vectors, as pictures",
    "These are the hard cases, on which the boundary rests.",
    _draw_support, lambda scene: scene.image_side and scene.on_smo,
    hint="Click one to select it.", height=120,
)
MISTAKES = Chart(
    "mistakes", "The mistakes, as pictures",
    "Under each picture is its true class, and then the predicted one.",
    _draw_mistakes, lambda scene: scene.image_side and scene.task == Task.CLASSIFY,
    question=Question.GENERALISATION, height=120,
)
# fmt: on

FEATURE_CHARTS = (IMPORTANCE, SUPPORT_PICTURES, MISTAKES)
