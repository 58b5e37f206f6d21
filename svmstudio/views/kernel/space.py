"""Draw three dimensions on a flat plot, by painting parallel planes in depth order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints, Mask
from svmstudio.scene.document.geometry import Camera, Rect
from svmstudio.workbench.drawing.shapes import Area, Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded


@dataclass(frozen=True, eq=False)
class PlanePiece:
    """A piece of the decision plane (`main`), or of a margin plane parallel to it."""

    level: float
    """Its distance along the normal that the planes share."""
    corners: Floats
    colour: str
    main: bool


def perpendicular_square(normal: Floats, level: float, half_size: float) -> Floats:
    """Return the corners of a square perpendicular to `normal`, at distance `level` along it."""
    first = np.cross(normal, np.eye(3)[0 if abs(normal[2]) > 0.999 else 2])
    first /= np.linalg.norm(first)
    signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
    corners: Floats = level * normal + half_size * signs @ np.array(
        [first, np.cross(normal, first)]
    )
    return corners


def layered(
    camera: Camera,
    normal: Floats,
    planes: list[PlanePiece],
    coords: Floats,
    draw: Callable[[Ints], list[Shape]],
) -> list[Shape]:
    """Return the shapes of the planes and the points, ordered from far to near.

    Parallel planes cut space into slabs, and nothing in a slab can hide a nearer one. `draw` gets
    the indices of the points in one slab, the farthest first.
    """
    planes = sorted(planes, key=lambda plane: plane.level)
    from_above = camera.nearness(normal) > 0
    # A point that lies in a plane, up to rounding error, is painted over it.
    heights = coords @ normal + (1e-6 if from_above else -1e-6)
    slabs = np.searchsorted([plane.level for plane in planes], heights)
    order = np.argsort(camera.nearness(coords), kind="stable")
    layers: list[list[Shape]] = []
    for slab in range(len(planes) + 1):
        inside: Mask = slabs[order] == slab
        layers.append(draw(order[inside]))
        for plane in planes[slab : slab + 1]:
            strength = camera.rise**4
            edge = Stroke(
                faded(plane.colour, strength),
                1.8 if plane.main else 1.1,
                () if plane.main else (6, 4),
            )
            fill = faded(plane.colour, (0.2 if plane.main else 0.1) * strength)
            layers.append([Area(camera.flat(plane.corners), fill, edge)])
    return [shape for layer in (layers if from_above else layers[::-1]) for shape in layer]


def view_around(camera: Camera, extent: Floats) -> Rect:
    """Return the smallest view that shows these three-dimensional positions and the tripod."""
    projected = camera.flat(extent)
    (left, bottom), (right, top) = projected.min(axis=0), projected.max(axis=0)
    return Rect(left - 0.06, right + 0.06, bottom - 0.42, top + 0.08)


def tripod(camera: Camera, names: tuple[str, str, str], view: Rect, theme: Theme) -> list[Shape]:
    """Return labelled arrows, in a corner, that show the directions of the three axes."""
    origin = np.array([view.left + 0.36, view.bottom + 0.22])
    tips = camera.flat(np.eye(3))
    shapes: list[Shape] = [
        Segments(
            np.tile(origin, (3, 1)), origin + 0.26 * tips, Stroke(theme.muted, 1.2), arrows=True
        )
    ]
    for (x, y), (dx, dy), name in zip(
        (origin + 0.29 * tips).tolist(), np.sign(tips.round(1)).tolist(), names, strict=True
    ):
        anchor, backing = (0.5 - dx / 2, 0.5 + dy / 2), faded(theme.paper, 0.7)
        shapes.append(
            Text((x, y), name, theme.ink, anchor, size=11.5, backing=backing, optional=True)
        )
    return shapes
