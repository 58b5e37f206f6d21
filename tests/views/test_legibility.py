"""The pictures say what they mean: colours, keys, labels and captions."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.drawing.plot_scene import PlotScene
from svmstudio.workbench.drawing.plots import Axis, Plot
from svmstudio.workbench.drawing.shapes import Lines, Markers
from svmstudio.workbench.drawing.theme import THEMES, channels
from tests.support.scenes import sample, scene_of


@pytest.mark.parametrize("theme", THEMES.values(), ids=list(THEMES))
def test_the_first_six_classes_and_the_accent_have_distinct_colours(theme):
    for first, second in combinations((*theme.classes[:6], theme.accent), 2):
        assert np.linalg.norm(np.subtract(channels(first), channels(second))) > 50


@pytest.mark.parametrize(
    ("scene", "view"),
    [
        (opening_scene(Task.FEATURES), "components"),
        *((sample("moons", 30), view) for view in ("race", "losses", "progress", "curves")),
    ],
)
def test_no_curve_that_is_not_a_class_has_a_class_colour(launch, scene, view):
    app = launch(scene, view=view)
    plots = [app.find(name).plot() for name in _chart_names(app)]
    plots += [app.canvas.plot()] * (scene.task == Task.FEATURES)
    used = {s.stroke.colour[-6:] for plot in plots for s in plot.shapes if isinstance(s, Lines)}
    assert used and not used & {colour[-6:] for colour in app.session.theme.classes}


def _chart_names(app):
    return [view.accessibleName() for view in app.window.pane.findChildren(ChartView)]


def test_the_path_draws_both_classes(launch):
    app = launch(view="path")
    lines = [s for s in app.chart.plot().shapes if isinstance(s, Lines)]
    first, second = (len(shape.paths) for shape in lines[:2])
    assert min(first, second) > 40


def test_a_small_gram_matrix_keeps_and_labels_its_points(launch):
    app = launch(scene_of([[2, 0], [0, 1], [1, 1]], [1, 0, 1], kernel=Linear()), view="gram")
    view = app.chart
    assert [label for _, label in view.plot().axes[1].ticks] == ["1", "2", "3"]
    assert app.words(view).startswith("4 0 2 0 1 1 2 1 2")


def test_a_step_shows_the_box_with_its_key_and_the_end_shows_no_step(launch):
    app = launch(view="pair")
    app.press("Take a step")
    app.until(lambda: app.session.resting)
    plot = app.chart.plot()
    assert max(plot.view.left, plot.view.bottom) < 0 < 5 < min(plot.view.right, plot.view.top)
    assert {"before", "after", "allowed"} < {key.label for key in plot.legend}
    app.key("End")
    app.settle()
    assert "this step" in [key.label for key in app.canvas.plot().hidden_keys]


def test_a_vote_for_the_other_class_is_explained(launch):
    app = launch(replace(sample("groups", kernel=Linear()), probe=(2.0, -1.0)))
    assert "negative votes for the other class" in app.words()


def test_an_exported_chart_does_not_ask_to_be_dragged(launch):
    view = launch(view="lift").chart
    assert "Drag" in view.plot().caption and "Drag" not in view.chart_plot((600, 400)).caption


def test_a_cross_lies_behind_its_point_and_test_points_are_smaller(launch):
    app = launch(view="test")
    app.press("Draw new")
    app.settle()
    markers = [s for s in app.canvas.plot().shapes if isinstance(s, Markers) and len(s.coords)]
    sizes = {len(shape.coords): shape.styles[0].size for shape in markers}
    assert len(markers[-1].coords) == 90 and sizes[1000] < 0.7 * sizes[90]


def test_a_year_has_no_thousands_separator(launch):
    scene = scene_of([[1990, 0], [2020, 1]], [0, 0], model="svr")
    app = launch(replace(scene, view=Rect(1985, 2025, -1, 2)))
    assert "2000" in app.canvas.plot_scene.x_axis.tick_labels(500)


def test_the_last_label_of_an_axis_is_not_cut(qtbot):
    scene, image = PlotScene(), QImage(1, 1, QImage.Format.Format_RGB32)
    plot = Plot(Rect(0, 40_001, 0, 1), axes=(Axis(), Axis()))
    scene.show_plot(plot, QRectF(50, 0, 500, 300), next(iter(THEMES.values())))
    with QPainter(image) as painter:
        box, _, label = scene.x_axis.generateDrawSpecs(painter)[2][-1]
    assert label == "40,000" and 545 < scene.x_axis.mapRectToScene(box).right() <= 550


def test_a_map_whose_cells_all_tie_says_so(launch):
    twins = scene_of([[0, 0]] * 10 + [[3, 3]] * 10, [0] * 10 + [1] * 10, kernel=Rbf(0.5))
    app = launch(twins, view="map")
    assert "every setting does equally well. Each has a validation error of 0%" in app.finding
    plot = app.chart.painted.plot
    assert plot.colour_bar is None
    assert [key.label for key in plot.legend] == ["lowest", "now"]


def test_a_kernel_with_no_setting_gets_the_curve_of_c_in_place_of_the_map(launch):
    app = launch(opening_scene(), view="map")
    assert "every C has a validation error of 0%" in app.finding


def test_the_path_has_a_line_for_a_point_that_is_always_at_its_limit(launch):
    app = launch(edits.add_points(opening_scene(), np.array([[-2.5, 2.5]]), 1), view="path")
    shapes = app.chart.painted.plot.shapes
    lines = [line for shape in shapes if isinstance(shape, Lines) for line in shape.paths]
    assert any((line[:, 1] == 1).all() for line in lines)


def test_the_two_class_machines_along_f_say_how_their_points_are_placed(launch):
    app = launch(BUNDLED["penguins"].scene(Scene(), "all"), view="machines")
    assert "In each picture, the points are placed by their scores." in app.words(app.chart)
