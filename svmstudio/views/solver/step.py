"""Show the small problem that one SMO step solves, and say what the step did."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import contours
from svmstudio.scene.solved.steps import Slice, StepDetail
from svmstudio.views import examples
from svmstudio.views.explain.multipliers import bars_chart
from svmstudio.views.solver.step_formulas import step_formulas
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.commands import guiding, manual_smo_step
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span, swatch
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import (
    Area,
    CurveLabel,
    Lines,
    Marker,
    Markers,
    Segments,
    Shape,
    Stroke,
    xy,
)
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import (
    checked_when,
    enabled_when,
    shown_when,
    unless_staged,
)
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import row
from svmstudio.workbench.words.narration import aim_of, narrate
from svmstudio.workbench.words.prerequisites import only_one_pair
from svmstudio.workbench.words.troubles import Trouble

# If the multipliers are below this fraction of their limit, only the box's near corner is shown.
_MIN_FRACTION_OF_BOX = 0.08
# A step shorter than this fraction of the view cannot be seen.
_MIN_VISIBLE_STEP = 0.01


def step_chart(context: ChartContext, solved: SolutionContext) -> Plot:
    """Return the step's small problem or, if the step has none, every point's push."""
    step, timeline = solved.frame.step, solved.frame.timeline
    # A picture that changed with every step could not be read while the steps play.
    if step is None or step.slice is None or timeline.playing or timeline.finished:
        return _pushes_chart(context, solved)
    if len(step.rows) == 1:
        return _parabola_chart(step, step.slice, solved.theme)
    return _box_chart(step, step.slice, timeline.fraction, solved.theme)


def _pushes_chart(context: ChartContext, solved: SolutionContext) -> Plot:
    """Return a bar for each point, in words that need no α or C."""
    plot = bars_chart(context, solved)
    assert plot.axes is not None
    points, pushes = plot.axes
    ticks = pushes.ticks and tuple((y, "limit" if y else "0") for y, _ in pushes.ticks)
    return replace(plot, axes=(points, replace(pushes, title="push", term="push", ticks=ticks)))


def _box_chart(step: StepDetail, dual_slice: Slice, fraction: float, theme: Theme) -> Plot:
    before, after, limits = step.before, step.after, dual_slice.limits
    largest = float(np.max([before, after])) or 1.0
    is_whole = largest >= _MIN_FRACTION_OF_BOX * limits.min()
    far_corner = np.where(is_whole & np.isfinite(limits), limits, 2.5 * largest)
    # The step of a user's own solver may end outside the box.
    spans = [span([0, far_corner[k], before[k], after[k]], 0.14) for k in (0, 1)]
    view = Rect(*spans[0], *spans[1])
    right, top = np.minimum(limits, 2 * far_corner)
    reach = dual_slice.direction * 2 * view.size.max()
    balanced = np.array([before - reach, before + reach])
    contour, line = Stroke(faded(theme.muted, 0.45), 1), Stroke(theme.ink, 1.2, (5, 3))
    box = Area(
        xy([0, right, right, 0], [0, 0, top, top]), faded(theme.ink, 0.07), Stroke(theme.ink, 1.3)
    )
    shapes: list[Shape] = [
        box,
        Lines(_level_curves(dual_slice, before, step.gain, view), contour),
        Lines([balanced], line),
        *_step_shapes(before, before + fraction * (after - before), theme),
        CurveLabel(balanced, "balanced", theme.ink),
    ]
    legend = [*_step_keys(theme), Key(contour, "equally good", "dual")]
    notes = ["A step must keep to the dashed line and the box."]
    notes += [] if is_whole else ["Only its corner is shown."]
    if step.clipped and np.isfinite(dual_slice.reach):
        best = before + dual_slice.direction * dual_slice.reach
        shown = best.clip(view.centre - 0.47 * view.size, view.centre + 0.47 * view.size)
        if (shown == best).all():
            shapes.append(Markers(best[None], (_peak(theme),)))
    if np.abs((after - before) / view.size).max() < _MIN_VISIBLE_STEP:
        notes.append(f"The step is only {number(np.abs(after - before).max(), 2)} long.")

    def axis(k: int) -> Axis:
        limit = float(limits[k])
        ticks = ((0.0, "0"), (limit, "limit"))
        shows_limit = is_whole and np.isfinite(limit)
        return Axis(_title(step, k), ticks=ticks if shows_limit else None, term="push")

    def readout(position: Floats) -> Readout:
        change = position - before
        gain = change @ dual_slice.slope - change @ dual_slice.curvature @ change / 2
        values = ", ".join(f"{_title(step, k)}: {number(position[k])}" for k in (0, 1))
        lines = (values, f"The dual would change by {number(float(gain))}.")
        return Readout(lines, (position[0], position[1]), tuple(step.rows.tolist()))

    return Plot(
        view, shapes, (axis(0), axis(1)), legend=legend, hidden_keys=_unused_keys(shapes, theme),
        caption=" ".join(notes), readout=readout, square=True,
    )  # fmt: skip


def _title(step: StepDetail, index: int) -> str:
    return f"{'downward ' if step.starred[index] else ''}push of point {step.rows[index] + 1}"


def _peak(theme: Theme) -> Marker:
    return Marker("cross", 9, None, Stroke(theme.ink, 2))


def _peak_key(theme: Theme) -> Key:
    return Key(_peak(theme), "best")


def _step_ends(theme: Theme) -> tuple[Marker, Marker]:
    start = Marker("circle", 9, theme.paper, Stroke(theme.accent, 2))
    return start, Marker("circle", 11, theme.accent)


def _step_keys(theme: Theme) -> list[Key]:
    start, end = _step_ends(theme)
    allowed = swatch(faded(theme.ink, 0.15), "allowed")
    return [Key(start, "before"), Key(end, "after"), _peak_key(theme), allowed]


def _level_curves(dual_slice: Slice, before: Floats, gain: float, view: Rect) -> list[Floats]:
    """Return contours of the dual that spread evenly over the view.

    One of them passes through the end of the step.
    """
    xs, ys = np.linspace(view.left, view.right, 70), np.linspace(view.bottom, view.top, 70)
    change = np.stack(np.meshgrid(xs - before[0], ys - before[1]), axis=-1)
    quadratic = ((change @ dual_slice.curvature) * change).sum(axis=-1)
    gains = change @ dual_slice.slope - 0.5 * quadratic
    levels = np.quantile(gains, np.linspace(0.25, 0.99, 14))
    levels[np.abs(levels - gain).argmin()] = gain
    return [line for lines in contours(xs, ys, gains, levels.tolist()) for line in lines]


def _step_shapes(before: Floats, after: Floats, theme: Theme) -> list[Shape]:
    return [
        Segments(before[None], after[None], Stroke(theme.accent, 3.5)),
        Markers(np.array([before, after]), _step_ends(theme), np.arange(2)),
    ]


def _parabola_chart(step: StepDetail, dual_slice: Slice, theme: Theme) -> Plot:
    """Return the gain as a curve, for a multiplier that moves alone.

    A multiplier can move alone when the dual has no equality constraint.
    """
    before, after, limit = float(step.before[0]), float(step.after[0]), float(dual_slice.limits[0])
    length = abs(after - before) or 1e-12
    peak = before + dual_slice.direction[0] * min(dual_slice.reach, 6 * length)
    left, right = span([before, after, peak], 0.5)

    def gain_curve(alpha: Floats) -> Floats:
        return xy(
            alpha,
            dual_slice.slope[0] * (alpha - before)
            - dual_slice.curvature[0, 0] / 2 * (alpha - before) ** 2,
        )

    curve = gain_curve(np.linspace(left, right, 60))
    marked = gain_curve(np.array([before, after, peak]))
    low, high = span(curve[:, 1], 0.12)
    allowed = xy(np.clip([0, limit, limit, 0], left, right), [low, low, high, high])
    shapes = [
        Area(allowed, faded(theme.ink, 0.06)),
        Lines([curve], Stroke(theme.muted, 1.5)),
        *_step_shapes(marked[0], marked[1], theme),
    ]
    if step.clipped and dual_slice.reach <= 6 * length:
        shapes.append(Markers(marked[2:], (_peak(theme),)))
    axes = Axis(_title(step, 0), term="push"), Axis("progress", term="dual")
    return Plot(
        Rect(left, right, low, high), shapes, axes, legend=_step_keys(theme),
        hidden_keys=_unused_keys(shapes, theme), readout=curves_readout(axes, {"gain": curve}),
    )  # fmt: skip


def _unused_keys(shapes: list[Shape], theme: Theme) -> frozenset[Key]:
    has_peak = any(isinstance(s, Markers) and s.styles == (_peak(theme),) for s in shapes)
    return frozenset(() if has_peak else [_peak_key(theme)])


def _obstacle(scene: Scene) -> Trouble | None:
    return only_one_pair(scene) if scene.on_smo else Trouble(aim_of(scene))


def _find(_: Session, solved: SolutionContext) -> Finding:
    narration = narrate(solved.frame)
    return Finding(narration.heading.removesuffix("."), narration.plain)


def _step_buttons(session: Session) -> QWidget:
    step = button(
        "Take a step", "Show the solver's next step, or start again from its first. (→)",
        partial(guiding.take_a_step, session), "tight",
    )  # fmt: skip
    move = button(
        "Choose the pair", "Choose the next two points yourself, and try to beat the solver.",
        partial(manual_smo_step.toggle, session), "tight",
    )  # fmt: skip
    enabled_when(session, step, partial(manual_smo_step.can_step, session))
    enabled_when(session, move, partial(manual_smo_step.can_choose, session))
    checked_when(session, move, lambda: session.state.solver.chosen_rows is not None)
    return unless_staged(
        session, shown_when(session, row(step, move, spacing=4), lambda: session.scene.has_steps)
    )


STEP = Section(
    name="step",
    other_names=("pair", "single"),
    title="Step",
    question="What does the solver do in one step?",
    keywords=(
        "smo algorithm training works doing moves finds pair multipliers sequential minimal "
        "optimisation"
    ),
    lesson="smo",
    obstacle=_obstacle,
    example=examples.TWO_GROUPS,
    find=_find,
    draw=step_chart,
    tallness=0.85,
    min_height=170,
    interval_ms=25,
    controls=_step_buttons,
    mathematics=lambda session: step_formulas(session.frame),
)
