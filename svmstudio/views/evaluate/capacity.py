"""Draws every labelling of a few points, and Cover's curve with its experiment."""

import numpy as np

from svmstudio.base.arrays import Ints
from svmstudio.base.wording import count
from svmstudio.data.tables.phrases import listed
from svmstudio.scene.document.geometry import Rect
from svmstudio.views.evaluate.maths.capacity import CoverExperiment, Labelling, cover_share
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.plot.marks import class_markers
from svmstudio.workbench.plot.readouts import curves_readout
from svmstudio.workbench.plot.shapes import (
    Axis,
    Key,
    Lines,
    Marker,
    Markers,
    Plot,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.plot.theme import Theme

_VERDICTS = {True: "✓ yes", False: "✗ no", None: "? unsure"}


def labellings_chart(
    labellings: list[Labelling], rows: Ints, size: tuple[int, int], theme: Theme
) -> Plot:
    verdicts = [each.is_separable for each in labellings]
    titles: list[tuple[str, ...]] = [(_VERDICTS[verdict],) for verdict in verdicts]
    plot = tiles_chart([each.tile for each in labellings], titles, None, rows[:0], size, theme)
    kernel, n_separable = labellings[0].tile.scene.options.kernel, verdicts.count(True)
    points = f"points {listed([str(row + 1) for row in rows.tolist()], 5)}"
    outcome = f"{n_separable} of the {len(verdicts)} labellings of {points}"
    if all(verdicts):
        outcome = f"all {len(verdicts)} labellings, so it shatters {points}"
    plot.caption = f"The {kernel.title} kernel separates {outcome}."
    if None in verdicts:
        plot.caption += " Where it is unsure, the solver found no boundary, but one may exist."
    first, second = class_markers(theme, 10)[:2]
    plot.legend = [Key(first, "labelled −1"), Key(second, "labelled +1")]
    return plot


def cover_chart(experiment: CoverExperiment, theme: Theme) -> Plot:
    d, last = experiment.dimensions, int(experiment.sizes[-1])
    sizes = np.arange(1.0, last + 1)
    curves = {
        "Cover's formula": xy(sizes, [cover_share(int(n), d) for n in sizes]),
        "experiment": xy(experiment.sizes.tolist(), experiment.n_separable / experiment.n_rounds),
    }
    axes = Axis("number of points", integer=True), Axis("separable labellings", percent=True)
    plot = Plot(Rect(0, 1.03 * last, -0.04, 1.12), axes=axes, readout=curves_readout(axes, curves))
    line, dot = Stroke(theme.ink, 2), Marker("circle", 9, theme.accent)
    for x, y, text in (
        (d + 1, 1.0, f"all, up to {d + 1}"),
        (2 * d + 2, 0.5, f"half, at {2 * d + 2}"),
    ):
        plot.shapes.append(Lines([xy(x, [-1, y])], Stroke(theme.muted, 1, (3, 3))))
        plot.shapes.append(Text((x, y), text, theme.ink, (0, 1), (6, -6), 13))
    plot.shapes += [Lines([curves["Cover's formula"]], line), Markers(curves["experiment"], (dot,))]
    plot.legend = [Key(line, "Cover's formula", "cover"), Key(dot, "experiment")]
    plot.caption = (
        f"In {count(d, 'dimension')}, the VC dimension is {d + 1}. Each dot counts "
        f"{count(experiment.n_rounds, 'try', 'tries')} on random points with random labels."
    )
    return plot
