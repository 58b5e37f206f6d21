"""Draws the ROC curve and the precision–recall curve, with the chosen threshold marked."""

import numpy as np

from svmstudio.base.arrays import Floats
from svmstudio.base.wording import number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.solved.classification import ThresholdCurve
from svmstudio.scene.validation.validated_scores import ValidatedCurves
from svmstudio.workbench.plot.readouts import axis_values
from svmstudio.workbench.plot.shapes import (
    Axis,
    Key,
    Lines,
    Marker,
    Markers,
    Plot,
    Readout,
    Stroke,
    xy,
)
from svmstudio.workbench.plot.theme import Theme


def vertices(curve: ThresholdCurve, precision: bool) -> Floats:
    """Return the precision–recall curve or the ROC curve, with a vertex for each threshold."""
    if precision:
        return xy(curve.recall, curve.precision)
    return xy(curve.false_positive_rate, curve.recall)


def nearest_threshold(curve: ThresholdCurve, precision: bool, position: Floats) -> int:
    return int(np.linalg.norm(vertices(curve, precision) - position, axis=1).argmin())


def threshold_chart(
    curves: ValidatedCurves,
    test: ThresholdCurve | None,
    threshold: float,
    precision: bool,
    theme: Theme,
) -> Plot:
    """Return the mean curve of the validation folds. The test points add only their one result.

    Showing their whole curve would invite choosing the threshold on them.
    """
    validation = curves.pooled
    recall = Axis("recall", percent=True, term="recall")
    axes = Axis("false positive rate", percent=True, term="false-positive"), recall
    guessing = xy([0, 1], [0, 1])
    if precision:
        axes = recall, Axis("precision", percent=True, term="precision")
        guessing = xy([0, 1], validation.precision[-1])
    line, chance = Stroke(theme.ink, 2), Stroke(theme.muted, 1, (4, 3))
    dot, ring = (
        Marker("circle", 13, theme.accent),
        Marker("diamond", 11, None, Stroke(theme.ink, 1.5)),
    )
    points, mean = (
        vertices(validation, precision),
        curves.precision_recall if precision else curves.roc,
    )
    plot = Plot(Rect(-0.04, 1.04, -0.04, 1.05), axes=axes)
    plot.shapes = [Lines([guessing], chance), Lines([mean], line)]
    plot.shapes.append(Markers(points[[validation.index_of(threshold)]], (dot,)))
    plot.legend = [
        Key(line, "mean of the folds", "cross-validation"),
        Key(chance, "guessing"),
        Key(dot, "threshold", "threshold"),
    ]
    if test is not None and test.has_both_classes:
        plot.shapes.append(Markers(vertices(test, precision)[[test.index_of(threshold)]], (ring,)))
        plot.legend.append(Key(ring, "test points", "test-error"))
    chosen = validation.index_of(threshold)
    plot.caption = (
        f"At the dot, the recall is {percent(validation.recall[chosen])} and the precision is "
        f"{percent(validation.precision[chosen])}."
    )
    if not precision:
        plot.caption += f" The area under the curve is {curves.area:.3f}."

    def readout(position: Floats) -> Readout:
        index = nearest_threshold(validation, precision, position)
        x, y = points[index].tolist()
        return Readout(
            (f"Threshold f = {number(validation.thresholds[index])}", *axis_values(plot, x, y)),
            (x, y),
        )

    plot.readout = readout
    return plot
