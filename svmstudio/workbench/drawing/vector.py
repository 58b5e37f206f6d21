"""Replace a plot's images by rectangles, so that a printed picture is wholly vector art."""

from dataclasses import replace

import numpy as np

from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.shapes import Boxes, Image, Shape, xy

_MAX_SMOOTH_CELLS, _MAX_SHARP_CELLS = 56, 300
# Neighbours overlap by this share of the image, or a viewer would show hairlines between them.
_OVERLAP = 0.0015


def without_images(plot: Plot) -> Plot:
    shapes: list[Shape] = []
    for shape in plot.shapes:
        shapes += _boxes(shape) if isinstance(shape, Image) else [shape]
    return replace(plot, shapes=shapes)


def _boxes(image: Image) -> list[Shape]:
    """Return a rectangle for each run of equal cells in a row, of a coarser grid if need be."""
    limit = _MAX_SMOOTH_CELLS if image.smooth else _MAX_SHARP_CELLS
    kept = [
        ((np.arange(min(n, limit)) + 0.5) * n / min(n, limit)).astype(int)
        for n in image.cells.shape
    ]
    cells = image.cells[np.ix_(*kept)]
    height, width = cells.shape
    starts_run = np.ones(cells.shape, bool)
    starts_run[:, 1:] = cells[:, 1:] != cells[:, :-1]
    starts = np.flatnonzero(starts_run)
    rows, columns = np.divmod(starts, width)
    lengths, indices = np.diff(starts, append=cells.size), cells.ravel()[starts]
    origin = np.array([image.extent.left, image.extent.bottom])
    cell_size = image.extent.size / (width, height)
    corners = origin + cell_size * xy(columns, rows)
    opposite = corners + cell_size * xy(lengths, 1) + _OVERLAP * image.extent.size
    return [
        Boxes(corners[indices == k], opposite[indices == k], f"#{image.palette[k] & 0xFFFFFF:06x}")
        for k in np.unique(indices).tolist()
    ]
