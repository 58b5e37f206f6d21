"""Evaluate f over a view, for shading and for curves, in the units of the data."""

from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
from contourpy import contour_generator

from svmstudio.base import Floats, InputError, Ints, Mask, Sliced
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.along_f import Placement, place_along_f
from svmstudio.scene.solved.class_rows import classes_at
from svmstudio.scene.solved.clusters import Clusters
from svmstudio.scene.solved.plane import kernel_axes, values_on_curve, values_on_grid
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.ties import noise_of, settle_ties
from svmstudio.svm.machines.expansion import Expansion
from svmstudio.svm.machines.fitted import Fitted, winners
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution

_PIXELS_PER_SAMPLE = 3
_MAX_SAMPLES = 400
_NOT_FINITE = (
    "Where nothing is drawn, the score f overflows or has no value. Press F to fit the view."
)
_ALL_TIED = "The classes tie at every position, so there is no boundary."
_PARTLY_TIED = "Where nothing is shaded, the scores tie, so the prediction is arbitrary."
HISTOGRAM_SHARE = 0.15
Curves = list[Floats]


@dataclass(frozen=True)
class Viewport:
    """A view together with its size in pixels."""

    view: Rect
    width: int
    height: int
    coarseness: float = 1.0
    """How many times further apart than usual a function is sampled over it."""
    on_sheet: "Viewport | None" = None
    """For an export, the part that is shown, at its size before it is magnified."""

    @property
    def laid_out(self) -> "Viewport":
        """The viewport in which labels and marks are placed."""
        return self.on_sheet or self

    def lines(self, spacing: float = _PIXELS_PER_SAMPLE) -> tuple[Floats, Floats]:
        spacing = self.coarseness * max(spacing, max(self.width, self.height) / _MAX_SAMPLES)
        view = self.view
        return (
            np.linspace(view.left, view.right, int(self.width / spacing) + 2),
            np.linspace(view.bottom, view.top, int(self.height / spacing) + 2),
        )


@dataclass(frozen=True, eq=False)
class Field:
    """The shading and the curves that picture a function over one viewport."""

    viewport: Viewport
    values: Floats | None = None
    """The values of f, in units of the margin, from the bottom row up."""
    regions: Ints | None = None
    """Each sample's predicted class when there are many classes, or its cluster."""
    boundary: Curves = field(default_factory=list)
    below: Curves = field(default_factory=list)
    """The margin or contours on the negative side."""
    above: Curves = field(default_factory=list)
    caveat: str = ""
    """A note that says why the picture is incomplete or inexact."""
    placement: Placement | None = None
    """Where the points lie, if the plot places them along f."""
    threshold: float = 0.0
    """The level of `values` on the boundary."""
    zero: Curves = field(default_factory=list)
    """The curves on which f = 0, if a threshold has moved the boundary away from them."""

    tied: Mask | None = None
    """The samples of `regions` at which only rounding error would choose the class."""

    def at_threshold(self, report: Report) -> "Field":
        """Return the field with its boundary where the report's predictions change."""
        assert report.solution is not None
        threshold = report.threshold / (report.solution.level or 1.0)
        if threshold == self.threshold:
            return self
        zero = self.zero if self.threshold else self.boundary
        return replace(
            self,
            threshold=threshold,
            boundary=self.contours_at([threshold])[0] if threshold else zero,
            zero=zero if threshold else [],
            placement=self.placement and replace(self.placement, report=report),
        )

    def contours_at(self, levels: list[float]) -> list[Curves]:
        """Return the curves on which `values` has each of these levels."""
        if self.values is None:
            return [[] for _ in levels]
        view, (n_rows, n_columns) = self.viewport.view, self.values.shape
        xs = np.linspace(view.left, view.right, n_columns)
        return contours(xs, np.linspace(view.bottom, view.top, n_rows), self.values, levels)


def contours(xs: Floats, ys: Floats, values: Floats, levels: list[float]) -> list[Curves]:
    generator = contour_generator(xs, ys, values, line_type="Separate")
    return [[np.asarray(line) for line in lines] for lines in generator.multi_lines(levels)]


def field_of(
    scene: Scene,
    fitted: Fitted,
    shown: Solution | None,
    viewport: Viewport,
    clusters: Clusters | None = None,
    previous: Placement | None = None,
) -> Sliced[Field]:
    """Compute the field of the solution `shown`, or the regions of all classes if it is None."""
    if scene.along_f:
        placement = yield from place_along_f(scene, fitted, shown, previous)
        return _field_along_f(scene, placement, viewport)
    if scene.task == Task.REGRESS:
        assert shown is not None
        return _regression_field(scene, shown, viewport)
    coarseness = 1 if len(fitted.solutions) < 12 else 1.6
    xs, ys = viewport.lines(_spacing(scene) * coarseness)
    scaled_axes, grids = kernel_axes(scene, xs, ys), []
    for solution in fitted.solutions if shown is None else [shown]:
        grids.append((yield from values_on_grid(scene, solution.expansion, xs, ys)))
        yield
    finite = all(np.isfinite(grid).all() for grid in grids)
    if not finite and (shown is None or not np.isfinite(grids[0]).any()):
        return Field(viewport, caveat=_NOT_FINITE)
    caveat = _narrow_kernel_caveat(scene, scaled_axes[0]) if finite else _NOT_FINITE
    if shown is None:
        settled = yield from settle_ties(scene, list(fitted.solutions), np.array(grids), xs, ys)
        stack, tied = settled.grids, settled.tied
        borders = yield from _borders(fitted, stack, xs, ys)
        if tied is not None:
            caveat = _ALL_TIED if tied.all() else caveat or _PARTLY_TIED
        classes = winners(fitted.class_pairs, stack)
        return Field(viewport, None, classes, borders, caveat=caveat, tied=tied)

    values, level = grids[0], shown.level or 1.0
    noise = noise_of(shown)
    if np.ptp(values) <= noise:
        if shown.constant:
            caveat = caveat or (
                "Every position gets the same score, so there is no boundary."
                if shown.converged
                else ""
            )
        elif abs(values[0, 0]) <= noise or abs(abs(values[0, 0]) - level) <= noise:
            caveat = caveat or "At this zoom, the score f changes by less than its rounding error."
        only_noise = np.abs(values).max() <= noise
        # A threshold or a probability at this very level would otherwise trace the noise.
        flat = np.full_like(values, values[0, 0] / level)
        return Field(viewport, None if only_noise else flat, caveat=caveat)
    if np.ptp(values) <= 100 * noise and np.abs(values).min() <= level + noise:
        caveat = caveat or "At this zoom, rounding error shows in the curves."
    if not shown.expansion.offset and (values == 0).any() and scene.options.kernel.width:
        caveat = (
            caveat or "Far from the points, the score rounds to 0, so the boundary is unsure there."
        )
    settled = yield from settle_ties(scene, [shown], values[None], xs, ys)
    if settled.tied is not None:
        values = settled.grids[0]
        caveat = caveat or "In places, the score is 0 to within rounding error."
    if scene.task == Task.FEATURES:
        steps = [0.5 * level * k for k in range(1, 7)]
        zero, *rest = contours(xs, ys, values, [0, *steps, *(-step for step in steps)])
        above, below = ([c for curves in half for c in curves] for half in (rest[:6], rest[6:]))
    elif scene.task == Task.NOVELTY:
        (zero,), above, below = contours(xs, ys, values, [0]), [], []
    else:
        below, zero, above = contours(xs, ys, values, [-level, 0, level])
    regions = clusters.on_grid(*scaled_axes) if clusters and clusters.count else None
    if clusters and clusters.coarse:
        caveat = caveat or "The kernel is very narrow, so the clusters are approximate."
    shades = values / level if finite else np.where(np.isfinite(values), values / level, 0)
    return Field(viewport, shades, regions, zero, below, above, caveat)


def boundaries_of(scene: Scene, models: list[Fitted], viewport: Viewport) -> Sliced[Curves]:
    """Return only the boundaries or the fitted curves, which costs less than whole fields."""
    (xs, ys), curves, grids = viewport.lines(_spacing(scene)), [], []
    for fitted in models:
        shown = fitted.solutions[0] if scene.one_function else None
        if scene.active_pair:
            shown = fitted.solution_for(scene.active_pair)
        if shown is None or scene.task == Task.REGRESS:
            curves += (yield from field_of(scene, fitted, shown, viewport)).boundary
        elif not shown.constant:
            grid = yield from values_on_grid(scene, shown.expansion, xs, ys)
            settled = yield from settle_ties(scene, [shown], grid[None], xs, ys)
            grids.append(settled.grids[0])
    if not grids:
        return curves
    # The grids are traced in one call, stacked with a row of gaps above each.
    stack = np.pad(grids, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, len(xs))
    heights = np.tile(np.append(ys, ys[-1]), len(grids))
    return curves + contours(xs, heights, stack, [0])[0]


def _spacing(scene: Scene) -> float:
    is_slow = scene.wide and not scene.options.kernel.slices_quickly
    return _PIXELS_PER_SAMPLE * (3 if is_slow else 1)


def _field_along_f(scene: Scene, placement: Placement, viewport: Viewport) -> Field:
    """Return the field for a plot whose horizontal axis is f itself, so its curves are straight."""
    if placement.solution is None:
        return _field_of_rows(scene, placement, viewport)
    level = placement.solution.level or 1.0
    view = scene.plane.zoom or _view_along_f(scene, placement, level)
    viewport = replace(viewport, view=view)
    xs, ys = viewport.lines()
    if scene.task == Task.REGRESS:
        shifts = (-placement.solution.level, 0.0, placement.solution.level)
        below, zero, above = ([np.column_stack([xs, xs + shift])] for shift in shifts)
        tube = (below, above) if scene.on_smo else ([], [])
        return Field(viewport, None, None, zero, *tube, placement=placement)
    below, zero, above = ([np.column_stack([0 * ys + f, ys])] for f in (-level, 0, level))
    margins = (below, above) if scene.task == Task.CLASSIFY else ([], [])
    values = np.tile(xs / level, (2, 1))
    return Field(viewport, values, None, zero, *margins, placement=placement)


def _field_of_rows(scene: Scene, placement: Placement, viewport: Viewport) -> Field:
    """Return a band for each class, and the line on which a class only ties with its rival."""
    fitted = placement.report.fitted
    leads = np.concatenate([placement.points[:, 0], placement.tests[:, 0], [0.0]])
    low, high = np.nanmin(leads), np.nanmax(leads)
    border = 0.04 * (high - low or 1.0)
    whole = Rect(low - border, high + border, 0.5 - np.count_nonzero(fitted.data.counts), 0.5)
    viewport = replace(viewport, view=scene.plane.zoom or whole)
    _, ys = viewport.lines(1)
    regions = np.tile(classes_at(fitted, ys)[:, None], 2)
    return Field(viewport, None, regions, [np.column_stack([0 * ys, ys])], placement=placement)


def _view_along_f(scene: Scene, placement: Placement, level: float) -> Rect:
    """Return a view that holds the points and the margins, with room above for a histogram."""
    coords = placement.points[placement.in_pair(scene.labels)]
    if scene.tests and len(placement.tests):
        coords = np.vstack([coords, placement.tests[placement.in_pair(scene.tests.labels)]])
    coords = coords[np.isfinite(coords).all(axis=1)]
    if scene.task == Task.REGRESS:  # Both axes are in the target's units.
        return Rect.around(np.vstack([coords, coords[:, ::-1]]), 0.04)
    reach = 1.3 * level if scene.task == Task.CLASSIFY else 0.0
    view = Rect.around(np.vstack([coords, [(-reach, 0), (reach, 0)]]), 0.035)
    return replace(view, top=view.top + view.size[1] * HISTOGRAM_SHARE / (1 - HISTOGRAM_SHARE))


def function_field(scene: Scene, function: Expansion, viewport: Viewport) -> Sliced[Field]:
    """Compute the field of any kernel expansion, scaled to lie within ±1.

    In regression it is a curve about the middle of the view.
    """
    xs, ys = viewport.lines(_spacing(scene))
    if scene.task == Task.REGRESS:
        values = values_on_curve(scene, function, xs)
    else:
        values = yield from values_on_grid(scene, function, xs, ys)
    values = np.where(np.isfinite(values), values, 0)
    values /= np.abs(values).max() or 1.0
    if scene.task == Task.REGRESS:
        view = viewport.view
        return Field(
            viewport, above=[np.column_stack([xs, view.centre[1] + 0.4 * view.size[1] * values])]
        )
    below, above = (
        [c for curves in contours(xs, ys, sign * values, [0.2, 0.4, 0.6, 0.8]) for c in curves]
        for sign in (-1, 1)
    )
    return Field(viewport, values, below=below, above=above)


def _narrow_kernel_caveat(scene: Scene, scaled_xs: Floats) -> str:
    width = scene.options.kernel.width
    if width is not None and width < (scaled_xs[1] - scaled_xs[0]):
        return (
            "The kernel is narrower than the picture can show. Zoom in on a point to see its "
            "effect."
        )
    return ""


def _regression_field(scene: Scene, solution: Solution, viewport: Viewport) -> Field:
    view = viewport.view
    xs = np.linspace(view.left, view.right, int(viewport.width / (2 * viewport.coarseness)) + 2)
    scaled_xs, _ = kernel_axes(scene, xs, xs)
    try:
        values = values_on_curve(scene, solution.expansion, xs)
    except InputError:
        values = np.array([np.nan])
    if not np.isfinite(values).all():
        return Field(viewport, caveat=_NOT_FINITE)
    overshoot = 50 * (view.top - view.bottom)  # Clipping this far out keeps the visible slope.

    def curve(shift: float) -> Curves:
        return [
            np.column_stack(
                [xs, (values + shift).clip(view.bottom - overshoot, view.top + overshoot)]
            )
        ]

    below, above = [curve(-solution.level), curve(solution.level)] if scene.on_smo else [[], []]
    return Field(
        viewport, None, None, curve(0), below, above, _narrow_kernel_caveat(scene, scaled_xs)
    )


def _borders(fitted: Fitted, stack: Floats, xs: Floats, ys: Floats) -> Sliced[Curves]:
    """Return the segments of each pair's zero contour across which the predicted class changes."""
    class_pairs, borders = fitted.class_pairs, []
    by_votes = class_pairs[0][0] is not None
    columns, rows = np.arange(len(xs), dtype=float), np.arange(len(ys), dtype=float)
    contests = (
        [(k, k) for k in range(len(class_pairs))]
        if by_votes
        else combinations(range(len(class_pairs)), 2)
    )
    for first, second in contests:
        difference = stack[first] if by_votes else stack[first] - stack[second]
        (lines,) = contours(columns, rows, difference, [0])
        if not lines:
            continue
        # The lines are joined so that they are judged together. The joins are then left out.
        joined = np.concatenate(lines)
        decisions = _interpolated(stack, (joined[1:] + joined[:-1]) / 2)
        if by_votes:
            decisions[first] = 1
            winners_if_positive = winners(class_pairs, decisions)
            decisions[first] = -1
            is_border = winners_if_positive != winners(class_pairs, decisions)
        else:
            is_border = np.isin(decisions.argmax(axis=0), (first, second))
        is_border[np.cumsum(list(map(len, lines)))[:-1] - 1] = False
        coords = [np.interp(joined[:, 0], columns, xs), np.interp(joined[:, 1], rows, ys)]
        borders += _kept_segments(np.column_stack(coords), is_border)
        yield
    return borders


def _interpolated(stack: Floats, coords: Floats) -> Floats:
    corner = np.minimum(coords.astype(int), np.array(stack.shape[:0:-1]) - 2)
    (i, j), (u, v) = corner.T, (coords - corner).T
    low = stack[:, j, i] * (1 - u) + stack[:, j, i + 1] * u
    mixed: Floats = low * (1 - v) + (stack[:, j + 1, i] * (1 - u) + stack[:, j + 1, i + 1] * u) * v
    return mixed


def _kept_segments(line: Floats, kept: Mask) -> Curves:
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False))
    return [line[start : stop + 1] for start, stop in edges.reshape(-1, 2)]
