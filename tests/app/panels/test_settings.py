import logging
import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from svmstudio.scene.document import edits
from svmstudio.scene.engine import composer
from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import Linear, Polynomial, Rbf, Sigmoid
from svmstudio.workbench.session.error_log import log
from tests.support.scenes import sample, scene_of


def test_each_kernel_shows_only_its_own_parameters_and_remembers_them(app):
    titles = {"Width σ", "Degree p", "Scale γ", "Constant r", "Slope β₀", "Shift β₁"}

    def shown():
        return {title for title in titles if app.all(title)}

    app.type("Width σ, typed", "0,5")
    assert app.scene.options.kernel == Rbf(2.0) and shown() == {"Width σ"}
    app.press("Sigmoid")
    assert shown() == {"Slope β₀", "Shift β₁"}
    app.press("Poly")
    assert shown() == {"Degree p", "Scale γ", "Constant r"}
    app.press("Linear")
    assert not shown()
    app.press("RBF")
    assert app.scene.options.kernel == Rbf(2.0)


def test_the_c_slider_covers_its_range_in_one_undo_step(app):
    slider = app.find("Penalty C")
    app.slide(slider, QPoint(slider.width() // 2, 9), QPoint(slider.width() + 20, 9))
    assert app.scene.options.C == 1e6
    app.key("Ctrl+Z")
    assert app.scene.options.C == 5
    app.slide(slider, QPoint(50, 9), QPoint(-20, 9))
    assert app.scene.options.C == 0.001


@pytest.mark.parametrize("typed", ["0", "-3", "abc", "nan", "1e"])
def test_a_nonsensical_value_is_explained_and_changes_nothing(app, typed):
    app.type("Penalty C, typed", typed)
    assert "must be a number above 0" in app.status and app.scene.options.C == 5
    assert app.find("Penalty C, typed").text() == "5"


def test_xor_by_hand(launch):
    app = launch(sample("xor"))
    app.press("Poly")
    app.press("Hard margin, C = ∞")
    app.settle()
    assert app.scene.options.kernel == Polynomial(2, 1, 1) and math.isinf(app.scene.options.C)
    np.testing.assert_allclose(app.frame.report.alpha, 0.125)
    xs, ys = app.frame.field.viewport.lines()
    np.testing.assert_allclose(app.frame.field.values, np.outer(ys, xs), atol=1e-9)
    assert app.figures["margin width"] == "2.83"


def test_a_hard_margin_with_no_solution_is_explained_and_the_app_goes_on(launch):
    app = launch(sample("overlapping", kernel=Linear(), C=7.0), watching=Watching.SETTLE)
    app.press("Hard margin, C = ∞")
    app.settle()
    assert "not separable by a straight line, or only by a margin below" in app.status
    assert "straight line, so C = ∞ has no solution. Lower C to allow errors" in app.words()
    assert app.frame.field is None and len(app.scene.points) == 100
    app.press("Hard margin, C = ∞")
    app.settle()
    assert app.scene.options.C == 7 and app.frame.field.boundary


def test_class_weights_move_the_boundary_towards_the_lighter_class(launch):
    app = launch(sample("imbalanced", kernel=Linear()))
    missed = app.frame.report.wrong[app.scene.labels == 1].sum()
    app.press("Class 2")
    app.type("Weight of class B, typed", "9")
    app.settle()
    assert app.frame.report.wrong[app.scene.labels == 1].sum() < missed
    assert app.frame.report.alpha.max() == 9
    app.type("Weight of class B, typed", "0")
    app.settle()
    assert "weight of zero" in app.status


def test_an_indefinite_kernel_is_called_local_and_hides_what_means_nothing(launch):
    app = launch(sample("moons", kernel=Sigmoid()))
    assert "a better solution may exist" in app.status
    assert not {"margin width", "duality gap"} & app.figures.keys()


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1, 1e9), (1e9, 0)])
def test_extreme_coordinates_give_the_same_picture(launch, scale, shift):
    base = sample("moons")
    app = launch(scene_of(base.points * scale + shift, base.labels, kernel=Rbf(0.5 / scale**2)))
    plain = launch(scene_of(base.points, base.labels, kernel=Rbf(0.5)))
    np.testing.assert_allclose(app.frame.field.values, plain.frame.field.values, atol=1e-4)
    scene, area = app.canvas.plot_scene, app.canvas.painted.layout.area
    for labels in (scene.x_axis.tick_labels(area.width()), scene.y_axis.tick_labels(area.height())):
        assert len(set(labels)) == len(labels) > 2 and max(map(len, labels)) <= 7


def test_where_it_cannot_draw_the_truth_it_says_so(launch):
    assert "narrower than the picture" in launch(sample("moons", kernel=Rbf(1e8))).words()
    assert "gets the same score" in launch(scene_of([[1, 1]] * 4, [0, 1, 0, 1])).words()
    huge = scene_of([[1e60, 0], [0, 1e60]], [0, 1], kernel=Polynomial(9))
    assert "overflow" in launch(huge).words()


def capture_error_log(monkeypatch):
    """Return a list that collects what is written to the error log."""
    records = []
    handler = logging.Handler()
    handler.emit = records.append
    monkeypatch.setattr(log, "handlers", [handler])
    monkeypatch.setattr(log, "propagate", False)
    return records


def test_an_unexpected_error_is_shown_and_logged_and_loses_nothing(app, monkeypatch):
    records = capture_error_log(monkeypatch)
    with monkeypatch.context() as broken:
        broken.setattr(composer, "field_of", lambda *_: 1 / 0)
        app.click((2, 2))
        app.until(lambda: "ZeroDivisionError" in app.status)
    assert records and len(app.scene.points) == 91
    app.click((2, 1.5))
    app.settle()
    assert app.status.startswith("Solved")


def test_an_error_in_drawing_is_reported_once(app, monkeypatch):
    records = capture_error_log(monkeypatch)
    attempts = []
    monkeypatch.setattr(app.canvas, "plot", lambda: attempts.append(1) or 1 / 0)
    app.until(lambda: app.canvas.redraw() or len(attempts) > 3)
    assert "ZeroDivisionError" in app.status and len(records) == 1


@pytest.mark.parametrize("name", ["no", "yes", "ill", "benign"])
def test_a_class_s_count_never_takes_the_room_of_its_name(launch, name):
    button = launch(edits.rename_class(sample("separable", 266), 0, name)).find("Class 1")
    texts = set()
    for width in range(60, 160):
        button.resize(width, button.height())
        texts.add(button.text())
    assert {text for text in texts if "(" in text} == {f"{name} (133)"}


@pytest.mark.parametrize("name", ["1", "no", "benign"])
def test_a_class_s_count_is_left_out_where_it_would_be_clipped(launch, name):
    app = launch(edits.rename_class(sample("separable", 266), 0, name))
    button = app.find("Class 1")
    for width in range(50, 160):
        button.resize(width, button.height())
        room = width - app.session.theme.px(28)
        assert button.fontMetrics().horizontalAdvance(button.text()) <= room
