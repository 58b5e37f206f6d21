"""Draws the plane of w with its constraints, and the boundary that a trial w gives."""

import numpy as np

from svmstudio.base.arrays import Floats, Ints
from svmstudio.base.wording import count, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.views.explain.maths.primal import Primal
from svmstudio.workbench.plot.lines import line_across, line_through
from svmstudio.workbench.plot.shapes import (
    Area,
    Axis,
    Card,
    Key,
    Lines,
    Marker,
    Markers,
    Plot,
    Readout,
    Segments,
    Shape,
    Stroke,
    swatch,
    xy,
)
from svmstudio.workbench.plot.theme import Theme, faded

_MAX_CONSTRAINTS = 10


def primal_chart(
    primal: Primal, trial: Floats | None, present: Floats | None, selection: Ints, theme: Theme
) -> Plot:
    """Return the chart. `present` is the w on the canvas, which a finite C may make shorter."""
    w, norm = primal.w, float(np.hypot(*primal.w))
    plot = Plot(
        Rect.centred(1.05 * w, np.full(2, 1.4 * norm)),
        axes=(Axis("w₁", term="w"), Axis("w₂", term="w")),
        units=(1, 1),
    )
    allowed, constraint = faded(theme.muted, 0.22), Stroke(faded(theme.muted, 0.6), 0.8)
    nearest = np.argsort(primal.differences @ w)
    of_selection = nearest[np.isin(primal.pairs[nearest], selection).any(axis=1)]
    lines, selected = (
        [line_through(primal.differences[k], -2, w, 12 * norm) for k in some[:_MAX_CONSTRAINTS]]
        for some in (nearest, of_selection)
    )
    angles, circle = np.linspace(0, 2 * np.pi, 120), Stroke(theme.ink, 1, (4, 3))
    star = Marker("star", 14, theme.ink, Stroke(theme.paper, 1))
    plot.shapes = [
        Lines(lines, constraint),
        Area(primal.region(12 * norm), allowed, Stroke(theme.ink, 1.6)),
        Lines(selected, Stroke(theme.selection, 2.5)),
        Lines([norm * xy(np.cos(angles), np.sin(angles))], circle),
        Segments(np.zeros((1, 2)), w[None], Stroke(theme.ink, 1.5)),
        Markers(np.zeros((1, 2)), (Marker("circle", 7, theme.ink),)),
        Markers(w[None], (star,)),
    ]
    plot.legend = [
        swatch(allowed, "allowed w"),
        Key(constraint, "tightest constraints", "constraint"),
        Key(circle, "same length as the solution", "w"),
        Key(star, "solution", "hard-margin"),
    ]
    if present is not None and np.hypot(*(present - w)) > 0.01 * norm:
        ring = Marker("circle", 11, None, Stroke(theme.ink, 1.5))
        plot.shapes.append(Markers(present[None], (ring,)))
        plot.legend.append(Key(ring, "w on the main plot", "C"))
    if trial is not None:
        dot = Marker("circle", 14, theme.accent, Stroke(theme.paper, 1.5))
        plot.shapes += [Segments(np.zeros((1, 2)), trial[None], Stroke(theme.accent, 1.5))]
        plot.shapes += [Markers(trial[None], (dot,))]
        plot.legend.append(Key(dot, "your w"))

    def readout(position: Floats) -> Readout:
        distances = (primal.differences @ position - 2) / np.hypot(*primal.differences.T)
        first, second = sorted(primal.pairs[np.abs(distances).argmin()].tolist())
        verdict = "allowed" if distances.min() >= 0 else "not allowed"
        return Readout(
            (
                f"w = ({number(position[0])}, {number(position[1])}) is {verdict}",
                f"Nearest constraint: points {first + 1} and {second + 1}",
            ),
            (position[0], position[1]),
            (first, second),
        )

    plot.readout = readout
    return plot


def trial_shapes(primal: Primal, w: Floats, view: Rect, theme: Theme) -> list[Shape]:
    """Return the boundary and the margin of a trial w, with the points that it fails."""
    scene, b, violators = primal.scene, primal.best_offset(w), primal.violators(w)
    below, middle, above = (line_across(scene, view, w, b - level) for level in (-1, 0, 1))
    width, best = (number(2 / float(np.hypot(*each))) for each in (w, primal.w))
    verdict = f"Allowed, with a margin width of {width}", f"The widest possible is {best}"
    if len(violators):
        verdict = "Not allowed", f"It leaves {count(len(violators), 'point')} short of y·f = 1"
    return [
        Area(np.vstack([below, above[::-1]]), faded(theme.accent, 0.12)),
        Lines([below, above], Stroke(theme.accent, 1.5, (6, 4))),
        Lines([middle], Stroke(theme.accent, 3)),
        Markers(scene.points[violators], (Marker("square", 21, None, Stroke(theme.warning, 2)),)),
        Card(verdict, "top right", theme.warning if len(violators) else theme.accent, titled=True),
    ]
