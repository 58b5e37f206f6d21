import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import svmstudio
from svmstudio.data.samples.samples import SAMPLES
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import Linear
from tests.support.driver import LEFT, PLAIN, RIGHT, SHIFT
from tests.support.scenes import sample

EMPTY = (2.0, 2.0)


def assert_solves_what_is_shown(app):
    app.settle()
    scene, options = app.scene, app.scene.options
    fresh = svmstudio.fit(
        scene.points, scene.labels, C=options.C, gamma=options.kernel.gamma, tol=1e-9
    )
    np.testing.assert_allclose(
        app.frame.report.values, fresh.decision_function(scene.points), atol=1e-6
    )


def test_clicks_add_either_class_where_they_land(launch):
    app = launch(Scene())
    assert "no points" in app.status
    app.click((-1, 0))
    app.settle()
    assert "two classes" in app.status
    app.click((1, 0), RIGHT)
    app.click((1, 1), LEFT, SHIFT)
    app.key("2")
    QTest.mouseDClick(app.canvas.viewport(), LEFT, PLAIN, app.pixel((2, -1)))
    QTest.mouseRelease(app.canvas.viewport(), LEFT, PLAIN, app.pixel((2, -1)))
    assert app.scene.labels.tolist() == [0, 1, 1, 1]
    np.testing.assert_allclose(app.scene.points, [[-1, 0], [1, 0], [1, 1], [2, -1]], atol=0.01)
    assert_solves_what_is_shown(app)


def test_a_drag_is_followed_by_finished_solutions_and_is_one_undo_step(launch):
    app = launch(watching=Watching.SETTLE)
    before = app.scene.points
    app.drag(before[3], EMPTY, release=False)
    app.until(lambda: app.session.current_frame and app.frame.timeline.finished)
    assert app.frame.report.fitted.converged and not app.frame.timeline.playing
    QTest.mouseRelease(app.canvas.viewport(), LEFT, PLAIN, app.pixel(EMPTY))
    np.testing.assert_allclose(app.scene.points[3], EMPTY, atol=0.02)
    assert_solves_what_is_shown(app)
    app.key("Ctrl+Z")
    assert app.scene.points is before and app.session.history.undo_title is None
    app.key("Ctrl+Shift+Z")
    np.testing.assert_allclose(app.scene.points[3], EMPTY, atol=0.02)


def test_undo_in_the_middle_of_a_drag_ends_the_drag(app):
    app.click(EMPTY)
    app.drag(EMPTY, (0, 2), release=False)
    app.key("Ctrl+Z", "Ctrl+Z")
    QTest.mouseMove(app.canvas.viewport(), app.pixel((1, 1)))
    QTest.mouseRelease(app.canvas.viewport(), LEFT)
    assert len(app.scene.points) == 90
    assert_solves_what_is_shown(app)


def test_spray_and_erase(app):
    app.press("Spray")
    app.drag(EMPTY, (2.1, 2), RIGHT, release=False)
    app.until(lambda: len(app.scene.points) > 96)
    QTest.mouseRelease(app.canvas.viewport(), RIGHT)
    assert set(app.scene.labels[90:]) == {1}
    assert np.abs(app.scene.points[90:] - EMPTY).max() < 0.8
    app.key("Ctrl+Z")
    assert len(app.scene.points) == 90
    app.press("Erase")
    gone = app.scene.points[5]
    app.click(gone)
    assert len(app.scene.points) == 89 and not (app.scene.points == gone).all(axis=1).any()
    app.drag((-3.3, 0), (3.3, 0))
    assert np.abs(app.scene.points[:, 1]).min() > 0.15
    assert_solves_what_is_shown(app)


def test_a_rectangle_selects_points_to_move_relabel_and_delete(app):
    before = app.scene.points
    app.press("Select")
    app.drag((1.6, 2), (3.3, -2))
    chosen = np.flatnonzero(before[:, 0] > 1.6)
    assert app.session.selection.tolist() == chosen.tolist()
    app.drag(before[chosen[0]], before[chosen[0]] + (0, 1))
    np.testing.assert_allclose(app.scene.points[chosen], before[chosen] + (0, 1), atol=0.02)
    app.key("1")
    assert not app.scene.labels[chosen].any()
    app.key("Del")
    assert len(app.scene.points) == 90 - len(chosen)


def test_snapping(app):
    app.search("snap to grid")
    app.click((1.93, 2.08))
    assert app.scene.points[-1].tolist() == [2, 2]


def test_panning_and_zooming_never_refit_and_are_not_undo_steps(app):
    solution, start = app.frame.report.solution, app.pixel(EMPTY)
    app.wheel(EMPTY, 3)
    assert (app.pixel(EMPTY) - start).manhattanLength() <= 2
    app.slide(app.canvas, start, start + QPoint(-40, 30))
    assert (app.pixel(EMPTY) - start - QPoint(-40, 30)).manhattanLength() <= 2
    app.settle()
    assert app.frame.report.solution is solution and app.session.history.undo_title is None
    assert app.frame.field.viewport.view == app.canvas.layout_for(app.scene).view
    app.key("F")
    assert app.pixel(EMPTY) == start


@pytest.mark.parametrize("kernel", ["Linear", "Poly", "RBF", "Sigmoid"])
def test_margins_pass_through_free_support_vectors_at_any_zoom(app, kernel):
    app.press(kernel)
    app.settle()
    report = app.frame.report
    row = np.flatnonzero(report.support & ~report.bounded)[0]
    for _ in range(3):
        app.wheel(app.scene.points[row], 20)
        app.settle()
        field, layout = app.frame.field, app.canvas.layout_for(app.scene)
        margin = np.vstack(field.above if app.scene.labels[row] else field.below)
        gaps = layout.to_pixels(margin) - layout.to_pixels(app.scene.points[[row]])
        assert np.hypot(*gaps.T).min() < 2.5  # vertices are 3 pixels apart


def test_every_sample_loads_from_the_gallery_and_its_size_can_be_set(app):
    for name, declared in SAMPLES.items():
        if app.scene.task in declared.tasks:
            app.press("Samples")
            app.press(declared.title)
            app.settle()
            assert app.scene.sample_spec.name == name and app.frame.report.fitted.converged
    app.press("Samples")
    app.type("Points, typed", "333")
    assert len(app.scene.points) == 333


def test_hovering_gives_the_numbers_and_the_role(launch):
    app = launch(sample("separable", kernel=Linear(), C=np.inf))
    row = app.frame.report.alpha.argmax()
    app.hover(app.scene.points[row])
    assert "ξ = 0,  y·f = 1" in app.words() and "exactly on the edge" in app.words()
    assert "w = (" in app.words()


def test_classes_are_added_renamed_and_their_names_stay_text(app):
    app.press("Add a class")
    app.click(EMPTY)
    app.key("F2")
    app.type("Class name", "<b>&x")
    app.settle()
    assert app.scene.classes == ("A", "B", "<b>&x") and app.scene.labels[-1] == 2
    assert app.find("Class 3").text().startswith("<b>&&x")
    assert app.window.status.textFormat() == Qt.TextFormat.PlainText
    app.key("F2")
    app.type("Class name", "A")
    assert "already a class" in app.status


def test_clear_is_undone(app):
    before = app.scene
    app.press("Clear")
    app.settle()
    assert not len(app.scene.points) and app.frame.field is None
    app.press("Undo")
    assert app.scene is before or app.scene.points is before.points


def test_a_view_that_no_file_could_hold_is_not_taken(app):
    before = app.scene.view
    app.session.set_view(before.moved(np.array([1e20, 0.0])))
    assert app.scene.view == before


@pytest.mark.parametrize("size", [10, 41])
def test_text_left_in_the_table_never_reaches_other_points(launch, size):
    app = launch(sample("moons", 40), view="points")
    app.press("Add a row")
    QTest.keyClicks(QApplication.focusWidget(), "9")
    other = sample("xor", size)
    with app.session.batch():
        app.session.edit("Open", lambda _: other)
        app.session.set_layout(view="summary")
    app.settle()
    assert app.scene is other
