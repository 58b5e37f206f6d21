"""Prepares curves, given in pixels, for painting by removing what cannot be seen."""

import numpy as np
from PySide6.QtCore import QRectF

from svmstudio.arrays import Floats

_TOLERANCE_PIXELS = 0.08


def thinned(line: Floats) -> Floats:
    """Drop vertices that lie within a tenth of a pixel of the line between their neighbours."""
    for _ in range(4):
        if len(line) < 8:
            break
        before, middle, after = line[:-2:2], line[1:-1:2], line[2::2]
        chord, to_middle = after - before, middle - before
        area = np.abs(chord[:, 0] * to_middle[:, 1] - chord[:, 1] * to_middle[:, 0])
        keep = np.ones(len(line), bool)
        keep[1:-1:2] = area >= _TOLERANCE_PIXELS * np.hypot(chord[:, 0], chord[:, 1])
        line = line[keep]
    return line


def clipped(starts: Floats, ends: Floats, area: QRectF) -> tuple[Floats, Floats]:
    """Return the starts and ends of the segments, clipped to the area.

    Without this, Qt would work out the dashes of the invisible parts too.
    """
    low, high = np.array([area.left(), area.top()]), np.array([area.right(), area.bottom()])
    delta = ends - starts
    delta = np.where(delta == 0, 1e-200, delta)
    with np.errstate(all="ignore"):
        t_low, t_high = (low - starts) / delta, (high - starts) / delta
        t_enter = np.minimum(t_low, t_high).max(axis=1).clip(min=0)
        t_leave = np.maximum(t_low, t_high).min(axis=1).clip(max=1)
    visible = t_enter <= t_leave
    starts, delta = starts[visible], delta[visible]
    return starts + delta * t_enter[visible, None], starts + delta * t_leave[visible, None]
