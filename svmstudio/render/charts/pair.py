"""Draws the small problem that one SMO step solves."""

import numpy as np

from svmstudio.analysis.field import contours
from svmstudio.analysis.steps import Slice, StepDetail
from svmstudio.arrays import Floats
from svmstudio.render.charts.context import SolutionContext
from svmstudio.render.shapes import (
    Area,
    Axis,
    Lines,
    Marker,
    Markers,
    Plot,
    Segments,
    Shape,
    Stroke,
    Text,
    span,
    xy,
)
from svmstudio.render.theme import Theme, faded
from svmstudio.scene.view import View
from svmstudio.wording import number

# A step shorter than this fraction of the box is shown close up.
_CLOSE_UP_FRACTION = 0.02


def pair_chart(context: SolutionContext) -> Plot:
    frame = context.frame
    step = frame.last_pair or frame.step
    if step is None:
        return Plot.from_message("Each step solves a problem in two multipliers. It is drawn here.")
    if step.slice is None:
        return Plot.from_message(f"This step worked on {len(step.rows):,} multipliers at once.")
    if len(step.rows) == 1:
        plot = _parabola_chart(step, step.slice, context.theme)
    else:
        plot = _box_chart(step, step.slice, context.scene.options.C, context.theme)
    if frame.last_pair:
        plot.caption = f"Step {frame.timeline.step - 1:,}, SMO's last."
    return plot


def _box_chart(step: StepDetail, dual_slice: Slice, penalty: float, theme: Theme) -> Plot:
    before, after = step.before, step.after
    unclipped = (
        before + dual_slice.direction * dual_slice.reach if np.isfinite(dual_slice.reach) else None
    )
    length = float(np.abs(after - before).max()) or 1e-12
    close_up = not length >= _CLOSE_UP_FRACTION * dual_slice.limits.max()
    if close_up:
        view = View.centred((before + after) / 2, np.full(2, max(2.2 * length, 1e-9 * after.max())))
    else:
        corners = [np.zeros(2), dual_slice.limits]
        if (
            unclipped is not None
            and np.abs(unclipped - after).max() < 0.8 * dual_slice.limits.max()
        ):
            corners.append(unclipped)
        view = View(*span(np.array(corners)[:, 0], 0.14), *span(np.array(corners)[:, 1], 0.14))

    wide = View.centred(view.centre, np.full(2, view.size.max() * 1.6))
    line_offset = dual_slice.direction * 4 * wide.size[0]
    (left, bottom), (right, top) = (
        np.maximum(0, (wide.left, wide.bottom)),
        np.minimum(dual_slice.limits, (wide.right, wide.top)),
    )
    shapes: list[Shape] = [
        Area(
            xy([left, right, right, left], [bottom, bottom, top, top]),
            faded(theme.ink, 0.05),
            Stroke(theme.ink, 1.3),
        ),
        Lines(
            _level_curves(dual_slice, before, step.gain, wide), Stroke(faded(theme.muted, 0.4), 1)
        ),
        Segments(
            (before - line_offset)[None],
            (before + line_offset)[None],
            Stroke(theme.muted, 1.2, (5, 3)),
        ),
        *_step_shapes(before, after, theme),
    ]
    if unclipped is not None and step.clipped:
        half = view.size / 2 * 0.9
        arrow_tip = after + dual_slice.direction * min(
            np.abs(unclipped - after).max(),
            (half - (after - view.centre) * dual_slice.direction).min(),
        )
        if (
            np.allclose(arrow_tip, unclipped, rtol=1e-9, atol=0)
            or (np.abs(unclipped - view.centre) < view.size / 2).all()
        ):
            shapes.append(
                Markers(unclipped[None], (Marker("cross", 9, None, Stroke(theme.ink, 2)),))
            )
        else:
            shapes.append(Segments(after[None], arrow_tip[None], Stroke(theme.ink, 1), arrows=True))
            shapes.append(
                Text(
                    (arrow_tip[0], arrow_tip[1]),
                    "× further on",
                    theme.ink,
                    (0, 0.5),
                    (8, 0),
                    11,
                    backing=faded(theme.paper, 0.8),
                )
            )

    def axis(k: int) -> Axis:
        limit = float(dual_slice.limits[k])
        ticks = ((0.0, "0"), (limit, "C" if limit == penalty else number(limit)))
        star = "*" if step.starred[k] else ""
        title = f"α{star}{'ᵢⱼ'[k]}, point {step.rows[k] + 1}"
        if close_up:
            ends = sorted({float(before[k]), float(after[k])})
            return Axis(
                title + (", close up" if k == 0 else ""), ticks=((ends[0], number(ends[0])),)
            )
        return Axis(title, ticks=ticks)

    return Plot(view, shapes, (axis(0), axis(1)), units=(1, 1))


def _level_curves(dual_slice: Slice, before: Floats, gain: float, view: View) -> list[Floats]:
    """Return contours of the dual that spread evenly over the view.

    One of them passes through the end of the step.
    """
    xs, ys = np.linspace(view.left, view.right, 70), np.linspace(view.bottom, view.top, 70)
    change = np.stack(np.meshgrid(xs - before[0], ys - before[1]), axis=-1)
    gains = change @ dual_slice.slope - 0.5 * ((change @ dual_slice.curvature) * change).sum(
        axis=-1
    )
    levels = np.quantile(gains, np.linspace(0.25, 0.99, 14))
    levels[np.abs(levels - gain).argmin()] = gain
    return [line for lines in contours(xs, ys, gains, levels.tolist()) for line in lines]


def _step_shapes(before: Floats, after: Floats, theme: Theme) -> list[Shape]:
    return [
        Segments(before[None], after[None], Stroke(theme.accent, 3.5)),
        Markers(before[None], (Marker("circle", 9, theme.paper, Stroke(theme.accent, 2)),)),
        Markers(after[None], (Marker("circle", 11, theme.accent),)),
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

    curve, marked = (
        gain_curve(np.linspace(left, right, 60)),
        gain_curve(np.array([before, after, peak])),
    )
    low, high = span(curve[:, 1], 0.12)
    allowed = xy(np.clip([0, limit, limit, 0], left, right), [low, low, high, high])
    shapes = [
        Area(allowed, faded(theme.ink, 0.06)),
        Lines([curve], Stroke(theme.muted, 1.5)),
        *_step_shapes(marked[0], marked[1], theme),
    ]
    if step.clipped and dual_slice.reach <= 6 * length:
        shapes.append(Markers(marked[2:], (Marker("cross", 9, None, Stroke(theme.ink, 2)),)))
    axes = (
        Axis(f"αᵢ, point {step.rows[0] + 1}; grey is allowed"),
        Axis("gain", ticks=((0.0, "0"), (float(marked[1, 1]), number(step.gain, 2)))),
    )
    return Plot(View(left, right, low, high), shapes, axes)
