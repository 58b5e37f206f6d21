"""Show which features matter: a linear model's weights, or the effect of shuffling each."""

from collections.abc import Generator, Sequence

import numpy as np

from svmstudio.base import Floats, shortened
from svmstudio.data.columns.case_fields import case_fields
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.validation.importance import MAX_POINTS, Importance, permutation_importance
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings, sampled
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import (
    WORKING,
    ChartContext,
    Finding,
    Section,
    present_solution,
)
from svmstudio.workbench.drawing import marks, palettes
from svmstudio.workbench.drawing.plots import Axis, ColourBar, Key, Plot, Readout, span, swatch
from svmstudio.workbench.drawing.readouts import value_text
from svmstudio.workbench.drawing.shapes import Boxes, Image, Lines, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.phrases import class_name
from svmstudio.workbench.words.troubles import Trouble


def bar_chart(
    names: Sequence[str], values: Floats, axis: Axis, keys: tuple[Key, Key],
    size: tuple[int, int], theme: Theme, by_size: bool,
) -> Plot:  # fmt: skip
    """Return bars for the largest values that fit. `keys` are for negative and positive."""
    n_bars = max(5, (size[1] - theme.px(90)) // theme.px(19))
    order = np.argsort(-(np.abs(values) if by_size else values), kind="stable")[:n_bars]
    shown, ys = values[order], -np.arange(float(len(order)))
    length = max(12, size[0] // theme.px(15))
    ticks = tuple((y, shortened(names[k], length)) for y, k in zip(ys.tolist(), order, strict=True))
    view = Rect(*span(np.append(shown, 0), 0.16), ys[-1] - 0.6, 0.6)
    plot = Plot(view, axes=(axis, Axis(ticks=ticks)))
    for key, rows in zip(keys, (shown < 0, shown >= 0), strict=True):
        if rows.any():
            corners, opposite = xy(0, ys[rows] - 0.38), xy(shown[rows], ys[rows] + 0.38)
            plot.shapes.append(Boxes(corners, opposite, _colour_of(key)))
            plot.legend.append(key)
    plot.shapes.append(Lines([xy(0, [view.bottom, view.top])], Stroke(theme.ink, 1)))
    if len(order) < len(values):
        plot.caption = f"These are the largest {len(order)} of {len(values):,}."

    def readout(position: Floats) -> Readout:
        bar = int(np.abs(ys - position[1]).argmin())
        value = f"{axis.title}: {value_text(axis, shown[bar])}"
        return Readout((shortened(names[order[bar]], 80), value), (shown[bar], ys[bar]))

    plot.readout = readout
    return plot


def _colour_of(key: Key) -> str:
    assert not isinstance(key.style, Stroke) and key.style.fill
    return key.style.fill


def pixel_chart(values: Floats, side: int, axis: Axis, keys: tuple[Key, Key], theme: Theme) -> Plot:
    """Return one value for each pixel, as a picture."""
    grid, largest = values.reshape(side, side), float(np.abs(values).max()) or 1.0
    palette = palettes.diverging(theme.paper, *map(_colour_of, keys), 1.0)
    view = Rect(0, side, 0, side)
    image = Image(palettes.diverging_cells(grid[::-1] / largest), palette, view, smooth=False)

    def readout(position: Floats) -> Readout:
        x, y = np.floor(position).clip(0, side - 1).astype(int).tolist()
        place = f"Row {side - y}, column {x + 1}"
        value = f"{axis.title}: {value_text(axis, grid[side - 1 - y, x])}"
        return Readout((place, value), (x + 0.5, y + 0.5))

    return Plot(
        view, [image], square=True, legend=list(keys),
        readout=readout, colour_bar=ColourBar(palette, -largest, largest, axis.title, axis.percent),
    )  # fmt: skip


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
        return Plot()
    keys = swatch(theme.accent, "lowers it"), swatch(theme.muted, "raises it")
    if scene.task == Task.CLASSIFY:
        negative, positive = (
            class_name(scene.classes, label, 20) for label in solved.solution.problem.class_pair
        )
        colours = marks.side_colours(scene, solved.report, theme)
        keys = swatch(colours[0], f"towards {negative}"), swatch(colours[1], f"towards {positive}")
    names, axis = list(scene.axis_names[: scene.n_features]), Axis("weight in w", term="w")
    return _values_chart(context, names, solved.solution.expansion.w, axis, keys, by_size=True)


def _shuffle_each(scene: Scene) -> Generator[Importance | None, None, Importance]:
    groups = [field.columns for field in case_fields(scene)]
    setup = sampled(for_many_settings(cv_setup_of(scene)), MAX_POINTS)
    return permutation_importance(setup, scene.options, groups)


_SHUFFLE = Job(
    "importance",
    _shuffle_each,
    reads=Part.MODEL | Part.VALIDATION | Part.BALANCE | Part.THRESHOLD,
    long=True,
    title="Shuffling each feature",
)


def _draw(context: ChartContext, result: SolutionContext | Importance) -> Plot:
    if isinstance(result, SolutionContext):
        return _draw_weights(context, result)
    scene, theme = context.session.scene, context.theme
    names = [field.name for field in case_fields(scene)]
    if result.rises is None or len(names) != len(result.rises):
        return Plot()
    axis = Axis("rise in error", percent=scene.task == Task.CLASSIFY, term="importance")
    keys = swatch(theme.accent, "error falls"), swatch(theme.muted, "error rises")
    return _values_chart(context, names, result.rises, axis, keys, by_size=False)


def _work(session: Session) -> JobResult | Trouble:
    scene = session.scene
    if isinstance(scene.options.kernel, Linear) and scene.one_function:
        return present_solution(session)
    return session.jobs.ask(_SHUFFLE, scene)


def _find(session: Session, result: SolutionContext | Importance) -> Finding:
    scene = session.scene
    if isinstance(result, SolutionContext):
        if not isinstance(result.solution.expansion.kernel, Linear):
            return WORKING
        name = result.scene.axis_names[int(np.abs(result.solution.expansion.w).argmax())]
        detail = "A weight says how much the score rises when its feature rises by 1."
        if not (scene.scaling or scene.image_side):
            detail += " Weights can be compared only if their features have the same unit."
        return Finding(f"“{shortened(name, 40)}” has the largest weight", detail)
    assert result.rises is not None
    method = (
        "Each feature was shuffled in turn. Similar features stand in for each other, so both "
        "may score low."
    )
    if isinstance(scene.options.kernel, Linear):
        method += " Choose a pair of classes to see its weights."
    if result.rises.max() <= 0:
        return Finding("No single feature is missed when it is shuffled", method)
    name = case_fields(scene)[int(result.rises.argmax())].name
    return Finding(f"Shuffling “{shortened(name, 40)}” raises the error most", method)


IMPORTANCE = Section(
    name="importance",
    title="Importance",
    question="Which features matter?",
    keywords="important columns weights permutation variables words indicate predictors",
    lesson="patient-study",
    applies=lambda scene: scene.tunable and scene.n_features > 1 and (scene.axes or scene.wide),
    example=examples.PENGUINS,
    work=_work,
    find=_find,
    draw=_draw,
    tallness=0.9,
    mathematics=(
        r"With the linear kernel, $f(x) = w \cdot x + b$, so each feature has a weight of its "
        r"own. With any other, the bar is the validation error with that feature shuffled, less "
        r"the error without."
    ),
)
