"""Draws the points as they rise into feature space, where the boundary is flat."""

from itertools import product

import numpy as np

from svmstudio.base import Floats, Ints, count, number
from svmstudio.scene.document.geometry import Camera, Rect
from svmstudio.scene.solved.sampling import sample_note, sample_rows
from svmstudio.svm.kernels import Linear, Polynomial
from svmstudio.views.kernel.maths.lift import Lift
from svmstudio.views.kernel.space import PlanePiece, layered, perpendicular_square, stage, tripod
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.field_shapes import DASH
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, span
from svmstudio.workbench.drawing.shapes import Lines, Markers, Quads, Segments, Shape, Stroke, xy
from svmstudio.workbench.drawing.theme import faded, mixed

# A projection is stretched until its height is this multiple of its width, to suit the chart.
_HEIGHT_RATIOS = (0.6, 1.4)
MESH = 30
_BANDS = 12
_FLAT_BOUNDARY = "In feature space, the boundary is a flat plane."


def _points(context: SolutionContext, rows: Ints, projected: Floats, total: int) -> list[Shape]:
    theme, report, size = context.theme, context.report, marks.point_size(total) * 0.85
    support = report.support[rows] & report.sparse & context.scene.show.support
    rings = (marks.free_ring(theme, 1.8 * size), marks.bounded_ring(theme, 1.8 * size))
    return [
        *marks.halos(projected[np.isin(rows, context.selection)], theme, size),
        Markers(projected[support], rings, report.bounded[rows][support].astype(np.int64)),
        Markers(
            projected, marks.class_markers(theme, size), marks.marker_indices(context.scene)[rows]
        ),
    ]


def _planes(
    context: SolutionContext, normal: Floats, level: float, margin: float, half_size: float
) -> list[PlanePiece]:
    colours = marks.side_colours(context.scene, context.report, context.theme)
    planes = [
        PlanePiece(level, perpendicular_square(normal, level, half_size), context.theme.ink, True)
    ]
    if context.scene.show.margins and context.scene.data.labels is not None:
        for margin_level, colour in zip((level - margin, level + margin), colours, strict=True):
            planes.append(
                PlanePiece(
                    margin_level,
                    perpendicular_square(normal, margin_level, half_size),
                    colour,
                    False,
                )
            )
    return planes


def _in_unit_box(coords: Floats) -> tuple[Floats, Floats, float]:
    """Centre the points, and scale all axes equally to fit between −1 and 1.

    Return the new coordinates, the centre and the divisor.
    """
    low, high = coords.min(axis=0), coords.max(axis=0)
    centre, half_size = (low + high) / 2, float((high - low).max()) / 2 or 1.0
    return (coords - centre) / half_size, centre, half_size


def lift_chart(context: SolutionContext, lift: Lift, camera: Camera, aspect: float) -> Plot:
    """Return the lift for a chart whose height is `aspect` times its width."""
    kept = lift.rows < len(context.scene.points)  # The lift may be one edit behind.
    coords, stretch = lift.coords.copy(), 1.0
    if not lift.exact:
        height = max(float(np.ptp(coords[:, 2])), 2 * lift.margin)
        ratio = float(np.clip(1.1 * aspect, *_HEIGHT_RATIOS))
        stretch = max(1.0, ratio * float(np.ptp(coords[:, :2], axis=0).max()) / height)
        coords[:, 2] *= stretch
    coords, centre, half_size = _in_unit_box(coords)
    level = -float(centre @ lift.normal + lift.offset) / half_size
    margin = lift.margin * stretch / half_size
    floor = np.column_stack(
        [_in_unit_box(lift.flat)[0], np.full(len(coords), -0.8 if lift.exact else level)]
    )
    current, rows = (floor + camera.rise * (coords - floor))[kept], lift.rows[kept]
    projected = camera.flat(current)
    plane_size = 1.05 if lift.exact else 1.05 * max(float(np.abs(coords[:, :2]).max()), 0.5)
    planes = _planes(context, lift.normal, level, margin, plane_size)
    shapes = layered(
        camera,
        lift.normal,
        planes,
        current,
        lambda indices: _points(context, rows[indices], projected[indices], len(rows)),
    )
    names = ("x₁²", "√2 x₁x₂", "x₂²") if lift.exact else ("direction 1", "direction 2", "w")
    extent = np.vstack([coords, *(plane.corners for plane in planes)])
    plot = _staged(context, camera, shapes, names, extent, planes)
    plot.pickable = projected, rows
    if lift.exact:
        description = "This is the exact map φ = (x₁², √2 x₁x₂, x₂²)."
    elif isinstance(context.scene.options.kernel, Linear) and not context.scene.wide:
        description = (
            "The linear kernel lifts nothing: this is the original plane, stood upright so that w "
            "points up. Try Poly or RBF."
        )
    else:
        stretched = f", drawn {number(stretch, 2)} times taller" if stretch > 1.05 else ""
        description = (
            "This is a projection onto three directions of that space. Height is the distance "
            f"from the plane{stretched}."
        )
    plot.caption = f"{_FLAT_BOUNDARY} {description} {sample_note(len(lift.rows), lift.total)}"
    return plot


def _staged(
    context: SolutionContext,
    camera: Camera,
    shapes: list[Shape],
    names: tuple[str, str, str],
    extent: Floats,
    planes: list[PlanePiece],
) -> Plot:
    """Return a plot that just holds the three-dimensional `extent`, with its axes and legend."""
    theme, view = context.theme, stage(camera, extent)
    name, term = ("f = 0", "f") if context.report.threshold else ("boundary", "boundary")
    legend = [*class_keys(context.scene, theme), Key(Stroke(theme.ink, 2), name, term)]
    if len(planes) > 1:
        legend.append(Key(Stroke(theme.muted, 1.2, (4, 3)), "margin", "margin"))
    return Plot(view, shapes + tripod(camera, names, view, theme), units=(1, 1), legend=legend)


def surface_chart(context: SolutionContext, field: Floats, view: Rect, camera: Camera) -> Plot:
    """Return f as a surface in three dimensions. `field` holds f on a grid over the view."""
    solution, theme = context.solution, context.theme
    sampled = sample_rows(len(solution.problem), 500)
    rows, values = solution.problem.rows[sampled], solution.values[sampled]
    top = max(1.3 * float(np.abs(values).max()), 1.3 * solution.level, 1e-300)
    shape = view.size / context.scene.to_kernel.deviations
    shape, z_scale = shape / shape.max(), 0.85 * camera.rise / top
    heights = np.nan_to_num(field).clip(-top, top)
    grid = np.dstack(
        [*np.meshgrid(*(np.linspace(-s, s, MESH + 1) for s in shape)), heights * z_scale]
    )
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(
        -1, 4, 3
    )
    middles = (heights[:-1, :-1] + heights[1:, 1:]).ravel() / 2
    negative, positive = marks.side_colours(context.scene, context.report, theme)
    fractions = np.linspace(-1, 1, 2 * _BANDS + 1).tolist()
    palette = tuple(
        mixed(theme.paper, negative if s < 0 else positive, 0.08 + 0.5 * abs(s)) for s in fractions
    )
    bands = np.rint((middles / top + 1) * _BANDS).astype(np.int64)
    points = np.column_stack(
        [(context.scene.points[rows] - view.centre) / view.size * 2 * shape, values * z_scale]
    )
    # Points lie on the surface, so they are brought forward by a cell or it would cut them.
    coords = np.vstack([quads.mean(axis=1), points + camera.axes[:, 2] * (1, 1, 0) * 4 / MESH])
    projected_quads, projected = camera.flat(quads), camera.flat(points)

    def draw(order: Ints) -> list[Shape]:
        shapes: list[Shape] = []
        for batch in np.array_split(order, len(order) // 120 + 1):
            cells, dots = batch[batch < len(quads)], batch[batch >= len(quads)] - len(quads)
            shapes.append(
                Quads(
                    projected_quads[cells], palette, bands[cells], Stroke(faded(theme.ink, 0.1), 1)
                )
            )
            shapes += _points(context, rows[dots], projected[dots], len(rows))
        return shapes

    normal = np.array([0.0, 0, 1])
    planes = [
        _scale_plane(plane, shape)
        for plane in _planes(context, normal, 0, solution.level * z_scale, 1.0)
    ]
    corners = np.array(list(product((-1, 1), repeat=3))) * (*shape, 0.6)
    shapes = layered(camera, normal, planes, coords, draw)
    extent = np.vstack([corners, grid.reshape(-1, 3)])
    plot = _staged(context, camera, shapes, ("x₁", "x₂", "f"), extent, planes)
    clipping_note = f" It is cut off at ±{number(top, 2)}." if (heights != field).any() else ""
    plot.caption = (
        "The height of the surface is f, and the boundary is where it crosses the plane "
        f"f = {number(context.report.threshold)}.{clipping_note} "
        f"{sample_note(len(rows), len(solution.problem))}"
    )
    plot.pickable = projected, rows
    return plot


def _scale_plane(plane: PlanePiece, shape: Floats) -> PlanePiece:
    return PlanePiece(plane.level, plane.corners * (*shape, 1), plane.colour, plane.main)


def on_a_line(context: SolutionContext) -> bool:
    """Return whether the lift to (x, x²) shows the model exactly."""
    kernel, points = context.scene.options.kernel, context.scene.points
    simple = isinstance(kernel, Linear) or (isinstance(kernel, Polynomial) and kernel.degree == 2)
    return (
        simple
        and not context.scene.wide
        and not np.ptp(points[:, 1])
        and bool(np.ptp(points[:, 0]))
    )


def line_chart(context: SolutionContext, camera: Camera) -> Plot:
    """Return the points lifted to (x, x²), where f = ax² + bx + c has a straight boundary."""
    solution, theme = context.solution, context.theme
    x, y = solution.problem.points.T
    lifted = not isinstance(solution.expansion.kernel, Linear)
    (left, right), top = span(x, 0.12), float((x**2).max())
    probes = np.array([left, (left + right) / 2, right])
    quadratic = np.polynomial.Polynomial.fit(
        probes, solution.expansion(xy(probes, y[0])), 2
    ).convert()
    c, b, a = np.array([*quadratic.coef, 0, 0], float)[:3] * (1, 1, lifted)
    rise = camera.rise * lifted
    view = Rect(left, right, -0.12 * top, 1.15 * top)
    curve = np.linspace(left, right, 80)
    shapes: list[Shape] = [Lines([xy(curve, rise * curve**2)], Stroke(theme.line, 2))]
    strokes = [
        Stroke(colour, 1.5, DASH)
        for colour in marks.side_colours(context.scene, context.report, theme)
    ]
    for value, stroke in (
        (-solution.level, strokes[0]),
        (solution.level, strokes[1]),
        (context.report.threshold, Stroke(theme.ink, 2.5)),
    ):
        if abs(a) * view.size[1] > abs(b) * view.size[0]:
            ends = xy([left, right], [(value - c - b * end) / a for end in (left, right)])
        else:
            ends = xy(
                [(value - c - a * end) / (b or 1e-300) for end in (view.bottom, view.top)],
                [view.bottom, view.top],
            )
        if camera.rise > 0.95 or not lifted:
            shapes.append(Segments(ends[:1], ends[1:], stroke))
    coords = xy(x, rise * x**2)
    shapes += _points(context, solution.problem.rows, coords, len(x))
    errors = count(int(context.report.wrong.sum()), "error")
    caption = f"Once the points are lifted to (x, x²), a straight line divides them with {errors}."
    if not lifted:
        caption = (
            f"On the line itself, the linear kernel gives one threshold, with {errors}. Choose "
            "Poly, with degree 2, to lift the points to (x, x²)."
        )
    legend = [
        *class_keys(context.scene, theme),
        Key(Stroke(theme.ink, 2.5), "boundary", "boundary"),
    ]
    return Plot(
        view, shapes, (Axis("x"), Axis("x²")), legend=legend, caption=caption,
        pickable=(coords, solution.problem.rows),
    )  # fmt: skip
