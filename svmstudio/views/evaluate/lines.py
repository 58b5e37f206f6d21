"""Show many lines that separate the training points, and how each does on new ones."""

import numpy as np

from svmstudio.base import Floats, Ints, number, percent
from svmstudio.base.wording import distinct_percents
from svmstudio.data.columns.reloading import hold_out
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.evaluate.error_charts import EASY_ERROR, error_axis
from svmstudio.views.evaluate.maths.separating_lines import (
    N_LINES,
    SeparatingLines,
    separating_lines,
)
from svmstudio.views.explain.separable_button import separable_sample_button
from svmstudio.workbench.charts.view import ChartContext, Finding, Section, on_scene
from svmstudio.workbench.drawing.lines import line_across
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Shape, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.prerequisites import classifies_in_plane, needs_one_pair
from svmstudio.workbench.words.troubles import Remedy, Trouble

_OPACITIES = (0.22, 0.5, 0.95)


def _thirds(lines: SeparatingLines) -> list[Ints]:
    """Return the random lines' indices in three groups, from the narrowest margins up."""
    return np.array_split(1 + np.argsort(lines.widths[1:]), len(_OPACITIES))


def fan_shapes(lines: SeparatingLines, view: Rect, theme: Theme) -> list[Shape]:
    return [
        Lines(
            [line_across(lines.scene, view, lines.normals[k], lines.offsets[k]) for k in group],
            Stroke(faded(theme.accent, 0.75 * opacity), 1),
        )
        for group, opacity in zip(_thirds(lines), _OPACITIES, strict=True)
    ]


def lines_chart(context: ChartContext, lines: SeparatingLines) -> Plot:
    errors, theme = lines.errors, context.theme
    if errors is None:
        return Plot()
    dots, top = xy(lines.widths, errors), max(1.1 * float(errors.max()), 0.02)
    axes = Axis("margin width", term="margin-width"), error_axis("test error", Task.CLASSIFY)
    plot = Plot(Rect(0, 1.07 * lines.widths[0], -0.04 * top, top), axes=axes)
    for group, opacity in zip(_thirds(lines), _OPACITIES, strict=True):
        dot = Marker("circle", 9, faded(theme.accent, opacity), Stroke(theme.accent, 0.8))
        plot.shapes.append(Markers(dots[group], (dot,)))
    star = Marker("star", 15, theme.ink, Stroke(theme.paper, 1))
    plot.shapes.append(Markers(dots[:1], (star,)))
    plot.legend = [Key(dot, "one thin line"), Key(star, "widest margin", "hard-margin")]

    def readout(position: Floats) -> Readout:
        width, error = dots[np.hypot(*((dots - position) / plot.view.size).T).argmin()].tolist()
        return Readout(
            (f"margin width: {number(width)}", f"test error: {percent(error)}"), (width, error)
        )

    plot.readout = readout
    return plot


_LINES = Job("lines", separating_lines, reads=Part.FOCUS | Part.TESTS)


def _add_fan(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if not needs_one_pair(scene) and (lines := session.jobs.ask(_LINES, scene).recent):
        extras.below[:0] = fan_shapes(lines, session.viewport_for(scene).view, theme)


def _find(_: Session, lines: SeparatingLines) -> Finding | Trouble:
    if (errors := lines.errors) is None:
        return Trouble(
            "Every thin line on the plot separates your points. Test points are needed to "
            "compare them.",
            (Remedy("Set some points aside", hold_out),),
        )
    narrow, _middle, wide = (float(errors[group].mean()) for group in _thirds(lines))
    shares = distinct_percents(narrow, wide, errors[0])
    return Finding(
        f"Here, lines with wider margins do {'better' if wide < narrow else 'no better'} on new "
        "points",
        f"All {N_LINES} thin lines separate your points. On {lines.origin}, the narrowest third "
        f"have an error of {shares[0]}, the widest third {shares[1]}, and the star {shares[2]}.",
        is_dull=not (errors > EASY_ERROR).any(),
    )


LINES = Section(
    name="lines",
    title="Lines",
    question="Why is a wide margin better?",
    keywords="many separating lines maximum margin",
    lesson="generalise",
    applies=classifies_in_plane,
    obstacle=needs_one_pair,
    example=examples.separable,
    work=on_scene(_LINES),
    find=_find,
    draw=lines_chart,
    tallness=0.75,
    options=separable_sample_button,
    layer=_add_fan,
)
