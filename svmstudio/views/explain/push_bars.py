"""Draw each class's total push as a bar, divided between its support vectors."""

import numpy as np

from svmstudio.base import Floats, count, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Boxes, Text, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.words.phrases import class_name

# A part must be this wide, in unscaled pixels, to bear its value, and its point's name too.
_WIDTH_FOR_VALUE, _WIDTH_FOR_NAME = 36, 64


def push_bars(context: ChartContext, solved: SolutionContext, as_shares: bool) -> Plot:
    """Return the two bars. They give each push as a share of its class's, or as it is."""
    scene, theme, solution = solved.scene, solved.theme, solved.solution
    plot, parts = Plot(Rect(-0.02, 1.02, -2.05, 0)), list[tuple[int, str]]()
    colours = marks.side_colours(scene, solved.report, theme)
    for index, sign in enumerate((-1, 1)):
        own = np.flatnonzero(sign * solution.coefficients > 0)
        own = own[np.argsort(-solution.alpha[own], kind="stable")]
        total, top, bottom = float(solution.alpha[own].sum()), -index - 0.35, -index - 0.9
        shares = solution.alpha[own] / (total or 1.0)
        ends, gap = np.cumsum(shares), min(0.004, 0.2 / max(len(own), 1))
        name = class_name(scene.classes, solution.problem.class_pair[index], 14)
        points = count(len(own), "point")
        title = (
            f"{name}'s end of the segment, from {points}"
            if as_shares
            else f"{name}: {number(total)}, from {points}"
        )
        plot.shapes.append(Text((0, top), title, theme.ink, (0, 1), (0, -4), 13))
        plot.shapes.append(
            Boxes(xy(ends - shares + gap, bottom), xy(ends - gap, top), faded(colours[index], 0.45))
        )
        for row, share, end in zip(
            solution.problem.rows[own].tolist(), shares.tolist(), ends.tolist(), strict=True
        ):
            value = percent(share, 0) if as_shares else number(share * total, 2)
            plot.targets.append((Rect(end - share, end, bottom, top), len(parts)))
            parts.append((row, f"Its {'share' if as_shares else 'push'} is {value}."))
            width = share * context.size[0] / context.theme.scale
            middle = (end - share / 2, (top + bottom) / 2)
            if width >= _WIDTH_FOR_NAME:
                plot.shapes.append(Text(middle, f"point {row + 1}", theme.ink, (0.5, 1)))
            if width >= _WIDTH_FOR_VALUE:
                anchor = 0.5, 0 if width >= _WIDTH_FOR_NAME else 0.5
                plot.shapes.append(Text(middle, value, theme.ink, anchor, style="bold"))

    def readout(position: Floats) -> Readout | None:
        if not isinstance(index := plot.target_at(position), int):
            return None
        row, text = parts[index]
        return Readout((point_name(scene, row), text), (position[0], position[1]), (row,))

    plot.readout = readout
    return plot
