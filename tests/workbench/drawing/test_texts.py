"""The words on a plot and in a lesson stay where they belong, and stay short."""

import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter, QTextDocument

from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.drawing.formulas import formula_html
from svmstudio.workbench.drawing.layout import font
from svmstudio.workbench.drawing.picture import picture
from svmstudio.workbench.drawing.point_names import point_names
from svmstudio.workbench.drawing.shapes import Segments, Text
from svmstudio.workbench.drawing.theme import scaled
from svmstudio.workbench.drawing.typesetting import typeset
from svmstudio.workbench.words.marked_text import marked_html

THEME = scaled("light", 1.0)


def test_a_text_made_of_long_numbers_stops_growing():
    html = marked_html("{f}" * 1000, str, lambda name: "x" * 2000, 0)
    assert html.count("x" * 2000) == 3 and html.count("{f}") == 997


def test_a_name_near_the_edge_slides_and_stays_above_its_point():
    coords, viewport = np.array([(0.95, 0.5), (0.6, 0.45)]), Viewport(Rect(0, 1, 0, 1), 300, 300)
    notes = {0: "push 0 → 1.84"}
    name, *_ = point_names(coords, np.arange(2), viewport, "black", 15, THEME, notes)
    assert -50 < name.shift[0] < 0 and name.shift[1] < -40


def shown_keys(scene):
    plot = picture(scene, None, THEME)
    return {key.label for key in plot.legend if key not in plot.hidden_keys}


def test_the_legend_leaves_out_a_hidden_answer_but_never_a_class():
    scene = replace(opening_scene(), classes=("error", "margin"))
    assert shown_keys(scene) == {"error", "margin", "boundary", "support vector"}
    hidden = replace(scene, show=replace(scene.show, answer=False))
    assert shown_keys(hidden) == {"error", "margin"}


@pytest.mark.parametrize("seed", range(20))
def test_names_hide_no_point_and_no_curve_where_there_is_room(seed):
    coords = np.random.default_rng(seed).normal(200, 35, (16, 2))
    angles, viewport = np.linspace(0, 6.3, 200), Viewport(Rect(0, 400, 0, 400), 400, 400)
    circle = 200 + 45 * np.column_stack([np.cos(angles), np.sin(angles)])
    rows, notes = np.arange(2), dict.fromkeys(range(2), "push 0 → 1.84")
    shapes = point_names(coords, rows, viewport, "black", 15, THEME, notes, [circle])
    texts = [shape for shape in shapes if isinstance(shape, Text)]
    for text in texts:
        middle = np.add(text.position, (text.shift[0], -text.shift[1] - 8))
        is_hidden = np.abs(np.vstack([coords, circle]) - middle) < (3.6 * len(text.text), 8)
        assert not is_hidden.all(axis=1).any()
    leaders = [shape for shape in shapes if isinstance(shape, Segments)]
    assert len(texts) == 4
    assert all(np.hypot(*(line.starts - coords[:2]).T).min() < 15 for line in leaders)


@pytest.mark.parametrize(("low", "high"), [(0.21, 0.46), (0.19, 0.45), (3.1, 3.3), (600, 900)])
def test_a_narrow_logarithmic_axis_has_numbers(launch, low, high):
    axis = launch().canvas.plot_scene.y_axis
    ((_, positions),) = axis.logTickValues(math.log10(low), math.log10(high), 200, [])
    assert 2 <= len(positions) <= 5
    assert all(low <= round(10**position, 9) <= high for position in positions)


def test_the_names_of_two_near_points_do_not_change_sides():
    crowd = np.random.default_rng(0).uniform((0.3, 0.5), (0.7, 0.9), (80, 2))
    coords = np.vstack([[(0.54, 0.5), (0.47, 0.52)], crowd])
    viewport = Viewport(Rect(0, 1, 0, 1), 400, 400)
    shapes = point_names(coords, np.arange(2), viewport, "black", 15, THEME, curves=[])
    names = [each for each in shapes if isinstance(each, Text)]
    for row, name in enumerate(names):
        middle = 400 * coords[row] + (name.shift[0], -name.shift[1] - 8.5)
        assert np.hypot(*(400 * coords[:2] - middle).T).argmin() == row


@pytest.mark.parametrize("pixels", [14, 24, 40])
@pytest.mark.parametrize("start", ["", r"\|w\|^2", r"\frac{1}{2}", "x_i"])
def test_a_formula_stands_on_the_line_of_its_text(qapp, pixels, start):
    def lowest_ink(html):
        document = QTextDocument()
        document.setDefaultFont(font(pixels))
        document.setHtml(html)
        image = QImage(400, 200, QImage.Format.Format_Grayscale8)
        image.fill(255)
        with QPainter(image) as painter:
            document.drawContents(painter)
        ink = np.frombuffer(image.constBits(), np.uint8).reshape(200, 400) < 128
        columns = np.flatnonzero(ink.any(axis=0))
        return [
            np.flatnonzero(ink[:, part].any(axis=1)).max() for part in (columns[:4], columns[-4:])
        ]

    formula = formula_html(typeset(start + r"\mathrm{H}"), "$H$", pixels, "black", 300, 1.0)
    of_text, of_formula = lowest_ink(f"H {formula}")
    assert abs(of_text - of_formula) <= 1
