"""The lift: the points rise into feature space, where the boundary is flat."""

import numpy as np

from svmstudio.analysis.lift import Lift
from svmstudio.analysis.sampling import sample_note, sample_rows
from svmstudio.arrays import Floats, Ints
from svmstudio.kernels import Linear, Polynomial
from svmstudio.render import marks
from svmstudio.render.charts.space import STAGE, Plane, layered, square_across, tripod
from svmstudio.render.charts.subject import SolutionContext
from svmstudio.render.picture import DASH
from svmstudio.render.shapes import (
    Axis,
    Lines,
    Markers,
    Plot,
    Quads,
    Segments,
    Shape,
    Stroke,
    span,
    xy,
)
from svmstudio.render.theme import faded, mixed
from svmstudio.scene.view import Camera, View
from svmstudio.wording import count, number

_FLATTEST = 0.6
MESH = 30
_BANDS = 12


def _points(subject: SolutionContext, rows: Ints, flat: Floats, total: int) -> list[Shape]:
    theme, report, size = subject.theme, subject.report, marks.point_size(total) * 0.85
    support = report.support[rows] & report.sparse & subject.scene.show.support
    rings = (marks.free_ring(theme, 1.8 * size), marks.bounded_ring(theme, 1.8 * size))
    return [
        *marks.halos(flat[np.isin(rows, subject.selection)], theme, size),
        Markers(flat[support], rings, report.bounded[rows][support].astype(np.int64)),
        Markers(flat, marks.class_markers(theme, size), marks.looks(subject.scene)[rows]),
    ]


def _planes(
    subject: SolutionContext, normal: Floats, level: float, margin: float, half: float
) -> list[Plane]:
    colours = marks.side_colours(subject.scene, subject.report, subject.theme)
    planes = [Plane(level, square_across(normal, level, half), subject.theme.ink, True)]
    if subject.scene.show.margins and subject.scene.data.labels is not None:
        for at, colour in zip((level - margin, level + margin), colours, strict=True):
            planes.append(Plane(at, square_across(normal, at, half), colour, False))
    return planes


def _in_unit_box(coords: Floats) -> tuple[Floats, Floats, float]:
    """Centred and shrunk alike on every axis; also the centre and the factor."""
    low, high = coords.min(axis=0), coords.max(axis=0)
    centre, half = (low + high) / 2, float((high - low).max()) / 2 or 1.0
    return (coords - centre) / half, centre, half


def lift_chart(subject: SolutionContext, lift: Lift, camera: Camera) -> Plot:
    kept = lift.rows < len(subject.scene.points)  # it may be an edit behind
    coords, stretch = lift.coords.copy(), 1.0
    if not lift.exact:
        tall = max(float(np.ptp(coords[:, 2])), 2 * lift.margin)
        stretch = max(1.0, _FLATTEST * float(np.ptp(coords[:, :2], axis=0).max()) / tall)
        coords[:, 2] *= stretch
    coords, centre, half = _in_unit_box(coords)
    level, margin = -float(centre @ lift.normal + lift.offset) / half, lift.margin * stretch / half
    floor = np.column_stack(
        [_in_unit_box(lift.flat)[0], np.full(len(coords), -0.8 if lift.exact else level)]
    )
    now, rows = (floor + camera.rise * (coords - floor))[kept], lift.rows[kept]
    flat = camera.flat(now)
    planes = _planes(subject, lift.normal, level, margin, 1.05)
    shapes = layered(
        camera,
        lift.normal,
        planes,
        now,
        lambda some: _points(subject, rows[some], flat[some], len(rows)),
    )
    names = ("x₁²", "√2 x₁x₂", "x₂²") if lift.exact else ("u", "v", "w")
    plot = Plot(
        STAGE, shapes + tripod(camera, names, subject.theme), units=(1, 1), pickable=(flat, rows)
    )
    if lift.exact:
        what = "The exact map φ = (x₁², √2 x₁x₂, x₂²). The curved boundary is this flat plane."
    else:
        stretched = f", drawn {number(stretch, 2)} times taller" if stretch > 1.05 else ""
        what = (
            "A projection of feature space onto w and the two leading directions across it. "
            f"Height is the distance f/‖w‖ from the plane{stretched}."
        )
    plot.caption = f"{sample_note(len(lift.rows), lift.total)}{what} Drag to turn it."
    return plot


def surface_chart(subject: SolutionContext, field: Floats, view: View, camera: Camera) -> Plot:
    """`field` is f on a grid over the view."""
    found, theme = subject.solution, subject.theme
    chosen = sample_rows(len(found.part), 500)
    rows, values = found.part.rows[chosen], found.values[chosen]
    top = max(1.3 * float(np.abs(values).max()), 1.3 * found.level, 1e-300)
    shape = view.size / subject.scene.to_kernel.deviations
    shape, tall = shape / shape.max(), 0.85 * camera.rise / top
    heights = np.nan_to_num(field).clip(-top, top)
    grid = np.dstack([*np.meshgrid(*(np.linspace(-s, s, MESH + 1) for s in shape)), heights * tall])
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=2).reshape(
        -1, 4, 3
    )
    middles = (heights[:-1, :-1] + heights[1:, 1:]).ravel() / 2
    negative, positive = marks.side_colours(subject.scene, subject.report, theme)
    shares = np.linspace(-1, 1, 2 * _BANDS + 1).tolist()
    palette = tuple(
        mixed(theme.paper, negative if s < 0 else positive, 0.08 + 0.5 * abs(s)) for s in shares
    )
    bands = np.rint((middles / top + 1) * _BANDS).astype(np.int64)
    points = np.column_stack(
        [(subject.scene.points[rows] - view.centre) / view.size * 2 * shape, values * tall]
    )
    # Points lie on the surface, so they are brought forward by a cell or it would cut them.
    coords = np.vstack([quads.mean(axis=1), points + camera.axes[:, 2] * (1, 1, 0) * 4 / MESH])
    flat_quads, flat = camera.flat(quads), camera.flat(points)

    def draw(order: Ints) -> list[Shape]:
        shapes: list[Shape] = []
        for some in np.array_split(order, len(order) // 120 + 1):
            cells, dots = some[some < len(quads)], some[some >= len(quads)] - len(quads)
            shapes.append(
                Quads(flat_quads[cells], palette, bands[cells], Stroke(faded(theme.ink, 0.1), 1))
            )
            shapes += _points(subject, rows[dots], flat[dots], len(rows))
        return shapes

    up = np.array([0.0, 0, 1])
    planes = [_trimmed(plane, shape) for plane in _planes(subject, up, 0, found.level * tall, 1.0)]
    plot = Plot(
        STAGE,
        layered(camera, up, planes, coords, draw) + tripod(camera, ("x₁", "x₂", "f"), theme),
        units=(1, 1),
    )
    cut = f" It is cut off at ±{number(top, 2)}." if (heights != field).any() else ""
    plot.caption = (
        f"{sample_note(len(rows), len(found.part))}f as a surface. The boundary is where it "
        f"crosses f = 0.{cut} Drag to turn it."
    )
    plot.pickable = flat, rows
    return plot


def _trimmed(plane: Plane, shape: Floats) -> Plane:
    return Plane(plane.level, plane.corners * (*shape, 1), plane.colour, plane.main)


def on_a_line(subject: SolutionContext) -> bool:
    """Whether the lift to (x, x²) is the whole story."""
    kernel, points = subject.scene.options.kernel, subject.scene.points
    simple = isinstance(kernel, Linear) or (isinstance(kernel, Polynomial) and kernel.degree == 2)
    return simple and not np.ptp(points[:, 1]) and bool(np.ptp(points[:, 0]))


def line_chart(subject: SolutionContext, camera: Camera) -> Plot:
    """f = ax² + bx + c is a straight line in the plane of (x, x²)."""
    found, theme = subject.solution, subject.theme
    x, level = found.part.points.T
    lifted = not isinstance(found.expansion.kernel, Linear)
    (left, right), top = span(x, 0.12), float((x**2).max())
    probes = np.array([left, (left + right) / 2, right])
    fitted = np.polynomial.Polynomial.fit(
        probes, found.expansion(xy(probes, level[0])), 2
    ).convert()
    c, b, a = np.array([*fitted.coef, 0, 0], float)[:3] * (1, 1, lifted)
    rise = camera.rise * lifted
    view = View(left, right, -0.12 * top, 1.15 * top)
    curve = np.linspace(left, right, 80)
    shapes: list[Shape] = [Lines([xy(curve, rise * curve**2)], Stroke(theme.line, 2))]
    strokes = [
        Stroke(colour, 1.5, DASH)
        for colour in marks.side_colours(subject.scene, subject.report, theme)
    ]
    for value, stroke in (
        (-found.level, strokes[0]),
        (found.level, strokes[1]),
        (0, Stroke(theme.ink, 2.5)),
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
    shapes += _points(subject, found.part.rows, coords, len(x))
    errors = count(int(subject.report.wrong.sum()), "error")
    caption = f"Lifted to (x, x²), a straight line does the job, with {errors}."
    if not lifted:
        caption = (
            f"On the line itself a linear machine is one threshold: {errors}. Choose Poly, of "
            "degree 2, to lift the points to (x, x²)."
        )
    return Plot(
        view, shapes, (Axis("x"), Axis("x²")), caption=caption, pickable=(coords, found.part.rows)
    )
