"""List the points that the model gets wrong, as pictures if their features are pixels."""

import numpy as np

from svmstudio.base import Floats, Ints, count, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.evaluate.maths.judgement import Judgement
from svmstudio.views.evaluate.result import RESULT, judged, ring_judged
from svmstudio.views.evaluate.split_controls import choice_of_tests
from svmstudio.workbench.charts.bar_list import bar_list
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.pixel_pictures import GalleryItem, gallery_chart
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.drawing.shapes import Boxes, Markers, Text, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.phrases import share_of
from svmstudio.workbench.words.troubles import Trouble

_MAX_PICTURES, _ROW_HEIGHT = 300, 22


def _wrong(judgement: Judgement) -> Ints:
    """Return which of the judged points are wrong, in the order of the data."""
    wrong = np.flatnonzero(judgement.truth != judgement.predicted)
    return wrong if judgement.rows is None else wrong[np.argsort(judgement.rows[wrong])]


def _item(judgement: Judgement, index: int) -> GalleryItem:
    scene, label = judgement.scene, int(judgement.truth[index])
    true, predicted = scene.classes[label], scene.classes[int(judgement.predicted[index])]
    error = f"It is {shortened(true, 40)}, and was taken for {shortened(predicted, 40)}."
    caption = f"{shortened(true, 3)} → {shortened(predicted, 3)}"
    if judgement.rows is None:
        assert scene.tests is not None
        assert judgement.test_rows is not None
        index = int(judgement.test_rows[index])
        return GalleryItem(
            scene.tests.points[index], label, caption, (f"Test point {index + 1}", error), None
        )
    row = int(judgement.rows[index])
    return GalleryItem(scene.points[row], label, caption, (f"Point {row + 1}", error), row)


def _find(_: Session, judgement: Judgement) -> Finding | Trouble:
    scene = judgement.scene
    errors = judgement.confusion * (1 - np.eye(len(judgement.confusion), dtype=int))
    noun = "test point" if judgement.rows is None else "point"
    method = "" if judgement.rows is None else " when it is left out of training"
    if not errors.any():
        return Trouble(
            f"No {noun} is given the wrong class{method}, so there are no mistakes to list."
        )
    kinds, n_kinds = [], np.count_nonzero(errors)
    for cell in np.argsort(-errors, axis=None, kind="stable")[: min(2, n_kinds)].tolist():
        true, predicted = (shortened(scene.classes[k], 30) for k in divmod(cell, len(errors)))
        size = int(errors.flat[cell])
        verb = "is" if size == 1 else "are"
        kinds.append(f"{count(size, 'point')} of class {true} {verb} called {predicted}")
    detail = f"{'Among other mistakes, ' if n_kinds > 2 else ''}{', and '.join(kinds)}."
    if judgement.rows is not None:
        detail += (
            " Each point was left out of training to judge it, so these can outnumber the "
            "training errors."
        )
    subject = share_of(int(errors.sum()), len(judgement.truth), noun, "is")
    return Finding(f"{subject} given the wrong class", detail)


def _list_chart(context: ChartContext, judgement: Judgement, wrong: Ints) -> Plot:
    theme, classes = context.theme, judgement.scene.classes
    n_lines = max(context.size[1] // theme.px(_ROW_HEIGHT) - 2, 3)
    sizes = judgement.confusion.sum(axis=1)
    labels, misses = np.flatnonzero(sizes).tolist(), sizes - judgement.confusion.diagonal()
    lines_of_bars = 2 * len(labels) if 2 * len(labels) + 4 <= n_lines else 0
    n_rows = n_lines - lines_of_bars
    shown, length = wrong[:n_rows].tolist(), max(context.size[0] // theme.px(28), 6)
    items = [_item(judgement, index) for index in shown]
    plot = Plot(Rect(0, 1, -n_rows - 0.5, 0.5 + lines_of_bars))
    if lines_of_bars:
        bars = [
            (
                f"really {shortened(classes[k], length)}",
                misses[k] / sizes[k],
                f"{misses[k]:,} of {sizes[k]:,} wrong",
            )
            for k in labels
        ]
        plot.shapes += bar_list(bars, 1.0, Rect(0, 1, 0.8, 0.5 + lines_of_bars), theme)
    plot.shapes += [
        Text((x, 0), name, theme.muted, (0, 0.5))
        for x, name in ((0.43, "really"), (0.74, "called"))
    ]
    for line, (index, item) in enumerate(zip(shown, items, strict=True), 1):
        is_selected = item.row is not None and item.row in context.session.selection
        if is_selected or line % 2:
            colour = faded(theme.selection, 0.4) if is_selected else theme.hover
            plot.shapes.append(Boxes(xy(0, -line - 0.5), xy(1, -line + 0.5), colour))
        plot.shapes.append(Text((0.01, -line), item.description[0], theme.ink, (0, 0.5)))
        for x, label in (
            (0.43, int(judgement.truth[index])),
            (0.74, int(judgement.predicted[index])),
        ):
            plot.shapes.append(Markers(xy(x, -line), (marks.class_markers(theme, 10)[label],)))
            plot.shapes.append(
                Text((x, -line), shortened(classes[label], length), theme.ink, (0, 0.5), (9, 0))
            )
    if len(shown) < len(wrong):
        plot.caption = f"These are the first {len(shown)} of {len(wrong):,}."

    def readout(position: Floats) -> Readout | None:
        if not 1 <= (line := round(-position[1])) <= len(items):
            return None
        item = items[line - 1]
        return Readout(
            item.description, (position[0], -line), () if item.row is None else (item.row,)
        )

    plot.readout = readout
    return plot


def _draw(context: ChartContext, judgement: Judgement) -> Plot:
    scene, wrong = judgement.scene, _wrong(judgement)
    if not (len(wrong) and scene.image_side):
        return _list_chart(context, judgement, wrong)
    items = [_item(judgement, index) for index in wrong[:_MAX_PICTURES].tolist()]
    order = "Each picture has its true class, and then the predicted one"
    return gallery_chart(
        scene, items, len(wrong), order, context.session.selection, context.size, context.theme
    )


def _ring_mistakes(session: Session, extras: Extras, theme: Theme) -> None:
    if judgement := RESULT.value(session):
        ring_judged(session, judgement, _wrong(judgement), extras, theme)


MISTAKES = Section(
    name="mistakes",
    title="Mistakes",
    question="Which points does it get wrong?",
    keywords="errors misclassified",
    caption="Each has a thick ring on the plot.",
    lesson="digits",
    applies=lambda scene: scene.task == Task.CLASSIFY,
    example=examples.DIGITS,
    work=judged,
    find=_find,
    draw=_draw,
    tallness=0.7,
    controls=choice_of_tests,
    layer=_ring_mistakes,
)
