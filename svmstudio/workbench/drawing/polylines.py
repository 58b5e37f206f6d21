"""Prepare curves, given in pixels, for painting by removing what cannot be seen."""

import numpy as np
from PySide6.QtCore import QRectF

from svmstudio.base import Floats, Ints

_TOLERANCE_PIXELS = 0.08


def needed_vertices(pixels: Floats, starts: Ints) -> Ints:
    """Return the indices of the vertices that stray visibly from the line between their neighbours.

    `pixels` holds several lines, one after another, and `starts` holds where each begins, followed
    by the total length. The ends of every line are kept.
    """
    is_end = np.zeros(len(pixels), bool)
    is_end[starts[:-1]] = is_end[starts[1:] - 1] = True
    kept, positions = np.arange(len(pixels)), pixels[:, 0] + 1j * pixels[:, 1]
    for _ in range(5):
        line = positions[kept]
        before, middle, after = line[:-2:2], line[1:-1:2], line[2::2]
        chord = after - before
        area = np.abs((chord.conj() * (middle - before)).imag)
        is_needed = np.ones(len(kept), bool)
        is_needed[1:-1:2] = ~(area < _TOLERANCE_PIXELS * np.abs(chord))
        kept = kept[is_needed | is_end[kept]]
    return kept


def dashes(line: Floats, pattern: list[float]) -> tuple[Floats, Floats]:
    """Return the starts and ends of straight dashes along a line.

    The pattern holds the alternating lengths of dashes and gaps.
    """
    positions = line[:, 0] + 1j * line[:, 1]
    distances = np.append(0, np.abs(np.diff(positions)).cumsum())
    repeats = np.arange(0, distances[-1], sum(pattern))
    tip_distances = np.add.outer(repeats, np.cumsum([0, *pattern[:-1]])).ravel()
    tips = np.interp(tip_distances, distances, positions)
    pixels = np.column_stack([tips.real, tips.imag])
    return pixels[::2], pixels[1::2]


def pieces_inside(line: Floats, area: QRectF) -> list[Floats]:
    """Return the parts of a line that lie in the area."""
    starts, ends = clipped(line[:-1], line[1:], area)
    breaks = 1 + np.flatnonzero((np.abs(starts[1:] - ends[:-1]) > 1).any(axis=1))
    pieces = zip(np.split(starts, breaks), np.split(ends, breaks), strict=True)
    return [np.vstack([first[:1], rest]) for first, rest in pieces if len(first)]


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
