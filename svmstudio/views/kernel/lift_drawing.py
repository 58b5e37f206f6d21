"""Draw the points as they rise into feature space, where the boundary is flat."""

import numpy as np

from svmstudio.base import Floats, Ints, number
from svmstudio.scene.document.geometry import Camera, Rect
from svmstudio.scene.solved.sampling import sample_note
from svmstudio.svm.kernels import Linear, Polynomial
from svmstudio.views.kernel.maths.lift import Lift
from svmstudio.views.kernel.space import (
    PlanePiece,
    layered,
    perpendicular_square,
    tripod,
    view_around,
)
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.field_shapes import DASH
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, span
from svmstudio.workbench.drawing.shapes import Lines, Markers, Segments, Shape, Stroke, xy

# A projection is stretched until its height is this multiple of its width, to suit the chart.
_HEIGHT_RATIOS = (0.6, 1.4)


def point_shapes(solved: SolutionContext, rows: Ints, projected: Floats, total: int) -> list[Shape]:
    theme, report, size = solved.theme, solved.report, marks.point_size(total) * 0.85
    support = report.support[rows] & report.sparse & solved.scene.show.support
    rings = (marks.free_ring(theme, 1.8 * size), marks.bounded_ring(theme, 1.8 * size))
    return [
        *marks.halos(projected[np.isin(rows, solved.selection)], theme, size),
        Markers(projected[support], rings, report.bounded[rows][support].astype(np.int64)),
        Markers(
            projected, marks.class_markers(theme, size), marks.marker_indices(solved.scene)[rows]
        ),
    ]


def _planes(
    solved: SolutionContext, normal: Floats, level: float, margin: float, half_size: float
) -> list[PlanePiece]:
    colours = marks.side_colours(solved.scene, solved.report, solved.theme)
    planes = [
        PlanePiece(level, perpendicular_square(normal, level, half_size), solved.theme.ink, True)
    ]
    if solved.scene.show.margins and solved.scene.data.labels is not None:
        for margin_level, colour in zip((level - margin, level + margin), colours, strict=True):
            corners = perpendicular_square(normal, margin_level, half_size)
            planes.append(PlanePiece(margin_level, corners, colour, False))
    return planes


def _in_unit_box(coords: Floats) -> tuple[Floats, Floats, float]:
    """Centre the points, and scale all axes equally to fit between −1 and 1.

    Return the new coordinates, the centre and the divisor.
    """
    low, high = coords.min(axis=0), coords.max(axis=0)
    centre, half_size = (low + high) / 2, float((high - low).max()) / 2 or 1.0
    return (coords - centre) / half_size, centre, half_size


def lift_chart(solved: SolutionContext, lift: Lift, camera: Camera, aspect: float) -> Plot:
    """Return the lift for a chart whose height is `aspect` times its width."""
    kept = lift.rows < len(solved.scene.points)  # The lift may be one edit behind.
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
    planes = _planes(solved, lift.normal, level, margin, plane_size)
    shapes = layered(
        camera,
        lift.normal,
        planes,
        current,
        lambda indices: point_shapes(solved, rows[indices], projected[indices], len(rows)),
    )
    names = ("x₁²", "√2 x₁x₂", "x₂²") if lift.exact else ("direction 1", "direction 2", "w")
    extent = np.vstack([coords, *(plane.corners for plane in planes)])
    view = view_around(camera, extent)
    shapes += tripod(camera, names, view, solved.theme)
    plot = Plot(view, shapes, units=(1, 1), legend=_legend(solved, has_margins=len(planes) > 1))
    plot.pickable = projected, rows
    stretched = f"Heights are drawn {number(stretch, 2)} times taller." if stretch > 1.05 else ""
    plot.caption = f"{stretched} {sample_note(len(lift.rows), lift.total)}".strip()
    return plot


def _legend(solved: SolutionContext, has_margins: bool) -> list[Key]:
    theme = solved.theme
    name, term = ("f = 0", "f") if solved.report.threshold else ("boundary", "boundary")
    legend = [*class_keys(solved.scene, theme), Key(Stroke(theme.ink, 2), name, term)]
    if has_margins:
        legend.append(Key(Stroke(theme.muted, 1.2, (4, 3)), "margin", "margin"))
    return legend


def on_a_line(solved: SolutionContext) -> bool:
    """Return whether the lift to (x, x²) shows the model exactly."""
    kernel, points = solved.scene.options.kernel, solved.scene.points
    simple = isinstance(kernel, Linear) or (isinstance(kernel, Polynomial) and kernel.degree == 2)
    return (
        simple and not solved.scene.wide and not np.ptp(points[:, 1]) and bool(np.ptp(points[:, 0]))
    )


def line_chart(solved: SolutionContext, camera: Camera) -> Plot:
    """Return the points lifted to (x, x²), where f = ax² + bx + c has a straight boundary."""
    solution, theme = solved.solution, solved.theme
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
        for colour in marks.side_colours(solved.scene, solved.report, theme)
    ]
    for value, stroke in (
        (-solution.level, strokes[0]),
        (solution.level, strokes[1]),
        (solved.report.threshold, Stroke(theme.ink, 2.5)),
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
    shapes += point_shapes(solved, solution.problem.rows, coords, len(x))
    legend = [*class_keys(solved.scene, theme), Key(Stroke(theme.ink, 2.5), "boundary", "boundary")]
    return Plot(
        view, shapes, (Axis("x"), Axis("x²")), legend=legend,
        pickable=(coords, solution.problem.rows),
    )  # fmt: skip
