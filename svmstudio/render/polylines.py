"""Prepares curves in pixels for painting: without the parts that cannot be seen."""

import numpy as np
from PySide6.QtCore import QRectF

from svmstudio.arrays import Floats

_FLAT = 0.08


def thinned(line: Floats) -> Floats:
    """Without the vertices that lie within a tenth of a pixel of the line past them."""
    for _ in range(4):
        if len(line) < 8:
            break
        before, middle, after = line[:-2:2], line[1:-1:2], line[2::2]
        chord, arm = after - before, middle - before
        area = np.abs(chord[:, 0] * arm[:, 1] - chord[:, 1] * arm[:, 0])
        kept = np.ones(len(line), bool)
        kept[1:-1:2] = area >= _FLAT * np.hypot(chord[:, 0], chord[:, 1])
        line = line[kept]
    return line


def clipped(starts: Floats, ends: Floats, area: QRectF) -> tuple[Floats, Floats]:
    """The parts of the segments within the area. Qt would dash its way along all the rest."""
    low, high = np.array([area.left(), area.top()]), np.array([area.right(), area.bottom()])
    way = ends - starts
    way = np.where(way == 0, 1e-200, way)
    with np.errstate(all="ignore"):
        first, second = (low - starts) / way, (high - starts) / way
        enter = np.minimum(first, second).max(axis=1).clip(min=0)
        leave = np.maximum(first, second).min(axis=1).clip(max=1)
    seen = enter <= leave
    starts, way = starts[seen], way[seen]
    return starts + way * enter[seen, None], starts + way * leave[seen, None]
