"""Find the place beside a curve where its name hides the least."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from svmstudio.base import Floats
from svmstudio.workbench.drawing.polylines import clipped

_N_PLACES, _SAMPLE_PIXELS, _GAP = 15, 4, 4
# Covering another text costs as much as covering this many samples of a curve.
_COST_OF_TEXT = 200


def sampled_along(pixels: Floats, area: QRectF) -> Floats:
    """Return evenly spaced positions on the part of a polyline that can be seen."""
    starts, ends = clipped(pixels[:-1], pixels[1:], area)
    lengths = np.hypot(*(ends - starts).T)
    starts, ends, lengths = (each[lengths > 0] for each in (starts, ends, lengths))
    if not len(lengths):
        return np.empty((0, 2))
    reached = np.cumsum(lengths)
    distances = np.linspace(0, reached[-1], min(int(reached[-1] / _SAMPLE_PIXELS) + 2, 600))
    index = reached.searchsorted(distances).clip(max=len(lengths) - 1)
    beyond = (reached[index] - distances) / lengths[index]
    return np.asarray(ends[index] - beyond[:, None] * (ends - starts)[index])


def label_corner(
    own: Floats, size: tuple[float, float], marks: Floats, texts: list[QRectF], area: QRectF
) -> QPointF | None:
    """Return the top left corner of a label for the curve whose samples are `own`.

    `marks` holds samples of everything that is drawn, and `texts` the labels placed so far.
    """
    if not len(own):
        return None
    half = np.array(size) / 2
    fractions = np.linspace(0.04, 0.96, _N_PLACES)
    anchors = own[(fractions * len(own)).astype(int)]
    sides = np.array([(0, -1), (1, -1), (-1, -1), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)])
    centres = (anchors[:, None] + sides * (half + _GAP)).reshape(-1, 2)
    centres = centres.clip(
        np.add(area.topLeft().toTuple(), half), np.subtract(area.bottomRight().toTuple(), half)
    )
    gaps = _gaps(centres, half, marks)
    costs = (gaps < 1).sum(axis=1).astype(float)
    # A name that is as near to another curve as to its own could belong to either.
    nearby = (gaps < 3 * _GAP).sum(axis=1)
    own_nearby = (_gaps(centres, half, own) < 3 * _GAP).sum(axis=1)
    costs += 0.3 * np.maximum(nearby - own_nearby, 0) + np.repeat(
        np.abs(fractions - 0.7), len(sides)
    )
    for text in texts:
        reach = half + np.array([text.width(), text.height()]) / 2
        costs += _COST_OF_TEXT * (np.abs(centres - text.center().toTuple()) < reach).all(axis=1)
    return QPointF(*(centres[costs.argmin()] - half))


def _gaps(centres: Floats, half: Floats, marks: Floats) -> Floats:
    """Return how far each mark lies outside each box, with shape (n_boxes, n_marks)."""
    across, up = (np.abs(np.subtract.outer(centres[:, k], marks[:, k])) - half[k] for k in (0, 1))
    return np.asarray(np.maximum(across, up))
