"""Draw the plot as a sheet that rises and is cut by a plane. The cut falls back as the boundary."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.scene.document.geometry import Camera, Rect
from svmstudio.scene.solved.sampling import sample_note, sample_rows
from svmstudio.views.kernel.lift_drawing import point_shapes
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Plot, span
from svmstudio.workbench.drawing.shapes import (
    Area,
    Lines,
    Markers,
    Point,
    Quads,
    Segments,
    Shape,
    Stroke,
    Text,
)
from svmstudio.workbench.drawing.theme import Theme, faded, mixed

MESH = 36
_BANDS, _LIGHTS = 8, 5
_FLOOR, _PEAK = -1.3, 0.85
_MAX_POINTS, _MAX_STEMS, _N_DROPS = 500, 150, 9
_TO_THE_LIGHT = np.array([-0.45, -0.35, 0.82])


class Phases(NamedTuple):
    """How far each part of the movement has come, from 0 to 1."""

    risen: float
    cut: float
    fallen: float

    @classmethod
    def at(cls, fraction: float) -> "Phases":
        spans = (0.0, 0.5), (0.5, 0.68), (0.72, 1.0)
        return cls(*(float(np.interp(fraction, span, (0, 1))) for span in spans))


@dataclass(frozen=True, eq=False)
class Sheet:
    """The values of f on a grid over a view, from the bottom row up, and its boundary there."""

    view: Rect
    values: Floats
    boundary: list[Floats]


def _quads(grid: Floats) -> Floats:
    corners = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]
    return np.stack(corners, axis=2).reshape(-1, 4, 3)


@lru_cache(8)
def _palette(theme: Theme, colours: tuple[str, str]) -> tuple[str, ...]:
    """Return each band's colour in each strength of light. The sheet lets the points show."""
    return tuple(
        faded(
            mixed(mixed(theme.paper, colours[band > 0], 0.16 + 0.5 * abs(band)), "#000000", shade),
            0.72,
        )
        for band in np.linspace(-1, 1, 2 * _BANDS).tolist()
        for shade in np.linspace(0.2, 0, _LIGHTS).tolist()
    )


def _colour_indices(quads: Floats, shares: Floats) -> Ints:
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    lit = (normals @ _TO_THE_LIGHT / np.linalg.norm(normals, axis=1)).clip(0, 0.8) / 0.8
    bands = np.floor((shares + 1) * _BANDS).clip(0, 2 * _BANDS - 1)
    return np.asarray(bands * _LIGHTS + np.rint(lit * (_LIGHTS - 1)), np.int64)


def _at_height(flat: Floats, height: Floats | float) -> Floats:
    return np.column_stack([flat, np.broadcast_to(height, len(flat))])


def rise_chart(solved: SolutionContext, sheet: Sheet, camera: Camera) -> Plot:
    solution, theme, phases = solved.solution, solved.theme, Phases.at(camera.rise)
    sampled = sample_rows(len(solution.problem), _MAX_POINTS)
    rows, threshold = solution.problem.rows[sampled], solved.report.threshold
    values, field = solution.values[sampled] - threshold, np.nan_to_num(sheet.values) - threshold
    top = 1.15 * float(np.abs(values).max()) or 1.0
    half = sheet.view.size / solved.scene.to_kernel.deviations
    half = np.maximum(half / half.max(), 0.3)

    def flat(coords: Floats) -> Floats:
        return np.asarray((coords - sheet.view.centre) / sheet.view.size * 2 * half)

    def height(f: Floats) -> Floats:
        return _FLOOR + phases.risen * (_PEAK * f / top - _FLOOR)

    mesh = np.meshgrid(*(np.linspace(-side, side, MESH + 1) for side in half))
    quads = _quads(np.dstack([*mesh, height(field.clip(-1.3 * top, 1.3 * top))]))
    middles = _quads(np.dstack([field] * 3))[:, :, 0].mean(axis=1)
    is_drawn = np.abs(middles) <= 1.3 * top
    quads, middles = quads[is_drawn], middles[is_drawn]
    # The sheet takes its colours as it rises, since they say how high it is.
    colour_indices = _colour_indices(quads, phases.risen * middles / top)
    colours = marks.sheet_colours(solved.scene, solution, theme)
    palette, projected_quads = _palette(theme, colours), camera.flat(quads)
    points = _at_height(flat(solved.scene.points[rows]), height(values))
    projected, cut = camera.flat(points), [flat(line) for line in sheet.boundary]

    def layer(is_above: bool) -> list[Shape]:
        cells = np.flatnonzero(
            (middles > 0) == is_above if phases.cut else np.full(len(middles), is_above)
        )
        cells = cells[np.argsort(camera.nearness(quads[cells].mean(axis=1)), kind="stable")]
        dots = np.flatnonzero(
            (values >= 0) == is_above if phases.cut else np.full(len(values), is_above)
        )
        mesh_stroke = Stroke(faded(theme.ink, 0.07), 1)
        return [
            Quads(projected_quads[cells], palette, colour_indices[cells], mesh_stroke),
            *point_shapes(solved, rows[dots], projected[dots], len(rows)),
        ]

    outline = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * half
    plane = _plane_shapes(outline, camera, phases, theme)
    floor = _floor_shapes(solved, outline, points, rows, camera, phases)
    layers = [floor, _falling_cut(cut, camera, phases, theme), layer(False), plane, layer(True)]
    shapes = [
        shape for each in (layers if camera.elevation >= 0 else layers[::-1]) for shape in each
    ]
    reach = camera.flat(
        np.vstack(
            [_at_height(1.08 * outline, z) for z in (_FLOOR, 0.45 * _PEAK)]
            + [
                _at_height(points[:, :2], _PEAK * values / top),
                _at_height(quads[:, 0, :2], _PEAK * middles / top),
            ]
        )
    )
    plot = Plot(
        Rect(*span(reach[:, 0], 0.02), *span(reach[:, 1], 0.04)),
        shapes,
        units=(1, 1),
        legend=class_keys(solved.scene, theme),
    )
    # The sheet would hide the cut, which is what the picture is about.
    in_plane = [camera.flat(_at_height(line, 0.0)) for line in cut]
    plot.shapes.append(Lines(in_plane, Stroke(faded(theme.ink, 0.85 * phases.cut), 2.2)))
    plot.shapes += _names(outline, cut, camera, phases, theme)
    plot.pickable = projected, rows
    cut_off = "" if is_drawn.all() else "The sheet is cut off where it leaves the picture."
    plot.caption = f"{cut_off} {sample_note(len(rows), len(solution.problem))}".strip()
    return plot


def _floor_shapes(
    solved: SolutionContext,
    outline: Floats,
    points: Floats,
    rows: Ints,
    camera: Camera,
    phases: Phases,
) -> list[Shape]:
    """Return the plot that the points have left, with a stem from each to where it is now."""
    theme, feet = solved.theme, camera.flat(_at_height(points[:, :2], _FLOOR))
    markers = marks.class_markers(theme, 0.6 * marks.point_size(len(rows)), 0.75)
    shapes: list[Shape] = [
        Area(
            camera.flat(_at_height(outline, _FLOOR)),
            faded(theme.muted, 0.08),
            Stroke(theme.muted, 1),
        ),
        Markers(feet, markers, marks.marker_indices(solved.scene)[rows]),
    ]
    if len(rows) <= _MAX_STEMS and phases.cut < 1:
        stem = Stroke(faded(theme.muted, 0.35 * (1 - phases.cut)), 1)
        shapes.append(Segments(feet, camera.flat(points), stem))
    return shapes


def _plane_shapes(outline: Floats, camera: Camera, phases: Phases, theme: Theme) -> list[Shape]:
    if not phases.cut:
        return []
    corners = camera.flat(_at_height(1.08 * outline, 0.0))
    return [
        Area(corners, faded(theme.paper, 0.3 * phases.cut)),
        Area(
            corners,
            faded(theme.ink, 0.1 * phases.cut),
            Stroke(faded(theme.ink, 0.8 * phases.cut), 1.4),
        ),
    ]


def _falling_cut(cut: list[Floats], camera: Camera, phases: Phases, theme: Theme) -> list[Shape]:
    if not (phases.fallen and cut):
        return []
    level, vertices = phases.fallen * _FLOOR, np.vstack(cut)
    drops = vertices[:: max(len(vertices) // _N_DROPS, 1)]
    return [
        Segments(
            camera.flat(_at_height(drops, 0.0)),
            camera.flat(_at_height(drops, level)),
            Stroke(faded(theme.ink, 0.45), 1, (2, 4)),
        ),
        Lines([camera.flat(_at_height(line, level)) for line in cut], Stroke(theme.ink, 2.5)),
    ]


def _names(
    outline: Floats, cut: list[Floats], camera: Camera, phases: Phases, theme: Theme
) -> list[Shape]:
    def name(text: str, places: Floats, axis: int, anchor: Point) -> Text:
        """Write at whichever of the places is farthest left (axis 0) or lowest (axis 1)."""
        projected, backing = camera.flat(places), faded(theme.paper, 0.8)
        x, y = projected[projected[:, axis].argmin()].tolist()
        return Text(
            (x, y), text, theme.ink, anchor, size=13, style="bold", backing=backing, optional=True
        )

    names: list[Shape] = [name("the plot", _at_height(outline, _FLOOR), 0, (0, -0.3))]
    if phases.cut > 0.5:
        names.append(name("a flat plane", _at_height(1.08 * outline, 0.0), 0, (0, -0.25)))
    if phases.fallen == 1 and cut:
        names.append(name("boundary", _at_height(np.vstack(cut), _FLOOR), 1, (0.5, -0.25)))
    return names
