"""Show the hard-margin problem in the plane of w, where a w can be tried by dragging."""

import numpy as np

from svmstudio.base import Floats, Ints, count, number
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.views import examples
from svmstudio.views.explain.forces import linear_solution
from svmstudio.views.explain.maths.primal import Primal, primal_of
from svmstudio.views.explain.separable_button import separable_sample_button
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, on_scene
from svmstudio.workbench.drawing.lines import line_across, line_through
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, swatch
from svmstudio.workbench.drawing.shapes import (
    Area,
    Card,
    Lines,
    Marker,
    Markers,
    Segments,
    Shape,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.prerequisites import (
    classifies_in_plane,
    needs_linear_svc,
    needs_one_pair,
)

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
        square=True,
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
    plot.shapes.append(
        Text((w[0], w[1]), "solution", theme.ink, (0, 1), (8, -6), backing=faded(theme.paper, 0.7))
    )
    plot.legend = [swatch(allowed, "allowed w"), Key(circle, "same length", "w")]
    if present is not None and np.hypot(*(present - w)) > 0.01 * norm:
        ring = Marker("circle", 11, None, Stroke(theme.ink, 1.5))
        plot.shapes.append(Markers(present[None], (ring,)))
        plot.legend.append(Key(ring, "w on the main plot", "C"))
    if trial is not None:
        dot = Marker("circle", 14, theme.accent, Stroke(theme.paper, 1.5))
        plot.shapes += [Segments(np.zeros((1, 2)), trial[None], Stroke(theme.accent, 1.5))]
        plot.shapes += [Markers(trial[None], (dot,))]
        plot.shapes.append(Text((trial[0], trial[1]), "your w", theme.accent, (0, 0), (9, 5)))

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


_PRIMAL = Job("primal", primal_of, reads=Part.FOCUS)


def _draw(context: ChartContext, primal: Primal) -> Plot:
    session, trial_w = context.session, context.session.scene.studies.trial_w
    solved = linear_solution(session, session.frame, context.theme)
    present = solved.solution.expansion.w if solved else None
    trial = np.array(trial_w) if trial_w else None
    return primal_chart(primal, trial, present, session.selection, context.theme)


def _drag_w(session: Session, pointer: Pointer) -> None:
    if session.jobs.ask(_PRIMAL, session.scene).value:
        w = tuple(pointer.position.tolist())
        session.edit("Try a w", lambda scene: edits.set_study(scene, trial_w=w), pointer.gesture)


def _add_trial(session: Session, extras: Extras, theme: Theme) -> None:
    scene, trial = session.scene, np.array(session.scene.studies.trial_w or (0.0, 0.0))
    if needs_one_pair(scene) or not trial.any():
        return
    if primal := session.jobs.ask(_PRIMAL, scene).recent:
        *shapes, card = trial_shapes(primal, trial, session.viewport_for(scene).view, theme)
        extras.below += shapes
        extras.above.append(card)


def _find(_: Session, primal: Primal) -> Finding:
    norm = float(np.hypot(*primal.w))
    return Finding(
        f"The shortest allowed w has a length of {number(norm)}",
        "A shorter w gives a wider margin, so no margin that keeps every point out is wider "
        f"than {number(2 / norm)}.",
    )


PRIMAL = Section(
    name="primal",
    title="Plane of w",
    question="Why can the margin be no wider?",
    keywords="primal weight vector constraints feasible region widest",
    caption="Each position is one w. Each thin line comes from two points, one of each class.",
    hint="Drag here to try a w on the main plot.",
    lesson="margin",
    applies=classifies_in_plane,
    obstacle=needs_linear_svc,
    example=examples.separable,
    work=on_scene(_PRIMAL),
    find=_find,
    draw=_draw,
    press=_drag_w,
    mathematics=(
        r"The hard margin minimises $\frac{1}{2}\|w\|^2$ subject to $$y_i (w \cdot x_i + b) \ge "
        r"1.$$ Adding that for a positive point and a negative one removes $b$, and gives one "
        r"line of this picture: $$w \cdot (x_+ - x_-) \ge 2.$$"
    ),
    options=separable_sample_button,
    layer=_add_trial,
)
