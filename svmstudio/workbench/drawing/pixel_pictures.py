"""Draw points whose features are pixels as the pictures that they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.drawing import palettes
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.marks import class_markers
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.drawing.shapes import Area, Image, Markers, Shape, Stroke, Text, outline_of
from svmstudio.workbench.drawing.theme import Theme, faded

_GAP = 0.15
_MIN_PIXELS, _MAX_PIXELS = 34, 80


class GalleryItem(NamedTuple):
    """One picture in a gallery."""

    point: Floats
    label: int | None
    caption: str
    description: tuple[str, ...]
    row: int | None


def picture_shapes(
    scene: Scene, point: Floats, label: int | None, cell: Rect, theme: Theme
) -> list[Shape]:
    """Return one point as a framed picture, in the colour of its class if it has one."""
    pixels, side = point[: scene.n_features], scene.image_side
    ink = (pixels - pixels.min()) / (np.ptp(pixels) or 1.0)
    palette = palettes.ramp(theme.paper, theme.ink if label is None else theme.colour(label))
    cells = (255 * ink).astype(np.uint8).reshape(side, side)[::-1]
    return [Image(cells, palette, cell, smooth=False), _frame(cell, Stroke(theme.line, 1), theme)]


def _frame(cell: Rect, stroke: Stroke, theme: Theme) -> Shape:
    return Area(outline_of(cell), faded(theme.paper, 0), stroke)


def gallery_chart(
    scene: Scene, items: Sequence[GalleryItem], total: int, order: str,
    selection: Ints, size: tuple[int, int], theme: Theme,
) -> Plot:  # fmt: skip
    """Return as many of the pictures as fit, in rows. `order` says how they are sorted."""
    width, height = size[0] - theme.px(16), max(size[1] - theme.px(55), theme.px(60))
    caption_pixels = theme.px(16) if items[0].caption else 0
    pitch = math.sqrt(width * height / len(items)) - caption_pixels / 2
    pitch = min(
        max(0.93 * pitch, theme.px(_MIN_PIXELS + 12 * bool(caption_pixels))), theme.px(_MAX_PIXELS)
    )
    n_columns, n_rows = max(int(width / pitch), 1), max(int(height / (pitch + caption_pixels)), 1)
    row_height, shown = 1 + caption_pixels / pitch, items[: n_columns * n_rows]
    plot = Plot(
        Rect(0, n_columns, -n_rows * row_height, 0),
        units=(1, 1),
        legend=class_keys(scene, theme, sorted({item.label or 0 for item in shown})),
        caption=f"{order}.",
    )
    for index, item in enumerate(shown):
        left, top = index % n_columns + _GAP / 2, -(index // n_columns) * row_height - _GAP / 2
        cell = Rect(left, left + 1 - _GAP, top - 1 + _GAP, top)
        plot.shapes += picture_shapes(scene, item.point, item.label, cell, theme)
        if item.label is not None and not item.caption:  # The class must not depend on its colour.
            corner = np.array([[cell.left + 0.09, cell.top - 0.09]])
            plot.shapes.append(Markers(corner, (class_markers(theme, 8)[item.label],)))
        if item.row is not None and item.row in selection:
            plot.shapes.append(_frame(cell, Stroke(theme.selection, 4), theme))
        if item.caption:
            position = (float(cell.centre[0]), cell.bottom)
            plot.shapes.append(Text(position, item.caption, theme.ink, (0.5, 0), size=11))
        plot.targets.append((cell, index))
    if len(shown) < total:
        plot.caption = f"{order}, and {len(shown):,} of the {total:,} are shown."

    def readout(position: Floats) -> Readout | None:
        index = plot.target_at(position)
        if not isinstance(index, int):
            return None
        item, (cell, _) = shown[index], plot.targets[index]
        rows = () if item.row is None else (item.row,)
        return Readout(item.description, (cell.right, cell.top), rows)

    plot.readout = readout
    return plot
