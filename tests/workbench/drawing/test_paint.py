"""Shapes stay in their places when a zoom puts their ends far outside the plot."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.paint import paint_shapes
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.shapes import Image, Lines, Stroke
from svmstudio.workbench.drawing.theme import LIGHT

pytestmark = pytest.mark.usefixtures("qapp")
SIDE = 500


def darkness(shape, draft=False):
    """Paint the unit square, and return which pixels are dark, from the bottom row up."""
    plot = Plot(Rect(0, 1, 0, 1), [shape], draft=draft)
    image = QImage(SIDE, SIDE, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        paint_shapes(painter, plot, PlotLayout.of_thumbnail(plot, QRectF(image.rect())), LIGHT)
    return np.array(image.constBits()).reshape(SIDE, SIDE, 4)[::-1, :, 0] < 128


@pytest.mark.parametrize("draft", [False, True])
@pytest.mark.parametrize("reach", [2, 200])
def test_a_long_line_keeps_its_slope(reach, draft):
    line = 0.5 + np.outer([-reach, reach], [1, 0.5])
    rows, columns = np.nonzero(darkness(Lines([line], Stroke("#000000", 2)), draft))
    assert np.ptp(columns) == SIDE - 1
    assert np.abs(rows - (SIDE / 4 + columns / 2)).max() < 3


def test_a_line_that_leaves_and_returns_is_not_joined_across_the_plot():
    around = np.array([(0.5, 0.5), (-200, 0.5), (-200, 200), (200, 200), (200, 0.5), (2, 0.5)])
    _, columns = np.nonzero(darkness(Lines([around], Stroke("#000000", 2))))
    assert columns.max() <= SIDE / 2


def test_the_cells_of_a_huge_image_keep_their_places():
    cells = (np.indices((400, 400)).sum(axis=0) % 2).astype(np.uint8)
    image = Image(cells, (0xFF000000, 0xFFFFFFFF), Rect(-20, 180, -150, 50), smooth=False)
    in_black_cell = np.indices((SIDE, SIDE)) // (SIDE // 2)
    assert np.mean(darkness(image) == (in_black_cell.sum(axis=0) % 2 == 0)) > 0.98
