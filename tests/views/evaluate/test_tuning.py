import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.svm import SVC, SVR

from svmstudio.base import number, percent, run_to_end
from svmstudio.data.columns.opening_tests import FileOfTests
from svmstudio.scene.document import edits
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.validation.splits import folds_of
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.views.data.opening import open_tests
from svmstudio.views.evaluate.pinned import PINNED_MODEL
from svmstudio.workbench.charts.tile_fields import tile_viewport
from tests.scene.validation import brute
from tests.support.driver import LEFT, RIGHT
from tests.support.scenes import sample


def large(app):
    app.settle()
    return app.chart


def peer_of(scene):
    peer = SVC(C=scene.options.C, gamma=scene.options.kernel.gamma, tol=1e-9)
    return peer.fit(scene.points, scene.labels)


def assert_canvas_is_a_direct_solve(app):
    app.settle()
    f = peer_of(app.scene).decision_function(app.scene.points)
    np.testing.assert_allclose(app.frame.report.values, f, atol=2e-3)


def card(app, name):
    app.settle()
    return " ".join(re.sub("<[^>]*>", " ", app.find(name).text()).split())


@pytest.fixture
def app(launch):
    return launch(sample("overlapping", 30), view="test")


def test_test_points_are_scored_and_never_train(app):
    app.press("Set aside")
    assert (len(app.scene.points), len(app.scene.tests.points)) == (22, 8)
    assert_canvas_is_a_direct_solve(app)
    app.press("Draw new")
    app.press("Scores")
    tests, words = app.scene.tests, card(app, "More scores")
    table = confusion_matrix(tests.labels, peer_of(app.scene).predict(tests.points))
    assert len(app.scene.points) == 30
    assert app.figures["test errors"] == f"{1000 - table.trace()} of 1,000"
    assert app.finding.startswith(f"{table.trace()} of 1,000 test points are right")
    cells = [word for word in app.words(app.chart).split() if word.isdigit()]
    assert list(map(int, cells)) == table.ravel().tolist()
    assert "On new points, the best possible error is 11.9%" in words
    app.press("None")
    assert "test point" not in app.finding
    assert "test errors" not in app.figures


def test_a_test_file_is_scored(app, tmp_path):
    file = tmp_path / "later.csv"
    file.write_text("u,v,k\n-1.1,1.2,A\n1.3,-1.1,B\n-0.9,0.8,B\n1.2,-0.7,B\n", encoding="utf-8")
    open_tests(app.session, FileOfTests(file))
    assert app.finding.startswith("3 of 4 test points are right")


def test_each_method_reports_the_brute_force_error(app):
    data, peer = app.scene.data, peer_of(app.scene)
    app.press("Folds")
    error = brute.validated(peer, data, folds_of(data, Validation()))[0]
    assert f"validation error is {percent(error)}. All 5 folds agree" in app.finding
    app.press("Leave-one-out")
    error = 1 - cross_val_score(peer, data.points, data.labels, cv=LeaveOneOut()).mean()
    words = f"error is {percent(error)}. It cannot exceed {percent(len(peer.support_) / 30)}"
    assert words in app.finding
    app.press("K-fold")
    app.type("Number of folds, typed", "16")
    assert "needs at least 16 points in each class, but class A has 15" in app.finding
    app.press("Tune view")
    assert "16 folds" in app.finding


def test_a_regressor_is_validated_by_its_rmse(launch):
    app = launch(sample("sinc", 15, model="svr"), view="folds")
    data = app.scene.data
    error = brute.validated(SVR(gamma=0.5, tol=1e-9), data, folds_of(data, Validation()))[0]
    assert f"validation error is {number(error)}." in app.finding
    app.press("Result")
    assert f"typically off by {number(error)}." in app.finding


def test_each_fold_is_shown_with_its_own_boundary(app):
    scene = app.scene
    app.press("Folds")
    for _ in range(2):
        app.press("Next fold")
    app.settle()
    assert "Fold 2 of 5 This model was trained without the 6 hollow points" in app.words()
    kept, held = brute.splits_of(scene.data, folds_of(scene.data, scene.validation))[1]
    fold = app.session.jobs.latest("fold")
    np.testing.assert_array_equal(fold.scene.tests.points, scene.points[held])
    peer = SVC(gamma=0.5).fit(scene.points[kept], scene.labels[kept])
    assert np.abs(peer.decision_function(np.vstack(fold.field.boundary))).max() < 0.01
    app.key("Esc")
    assert "Fold" not in app.words() and app.scene.points is scene.points


def test_a_drag_across_the_map_is_followed_and_undone_in_one_step(launch):
    app = launch(sample("overlapping", 30, C=900.0), view="map")
    before, error_map = app.scene.options, app.session.jobs.latest("map")
    app.drag((-1, 0.5), (2, -0.3), view=app.chart)
    options = app.scene.options
    assert (options.C, options.kernel.width) == pytest.approx((100, 0.5), rel=0.15)
    assert_canvas_is_a_direct_solve(app)
    assert app.session.jobs.latest("map") is error_map
    app.key("Ctrl+Z")
    assert app.scene.options == before


def test_the_map_is_grey_while_a_point_is_dragged_and_then_refreshes(launch):
    app = launch(sample("overlapping", 30), view="map")
    view, old = app.chart, app.session.jobs.latest("map")
    start = app.scene.points[0]
    app.drag(start, -start, release=False)
    app.catch_up()
    assert view.plot().stale and app.session.jobs.latest("map") is old
    QTest.mouseRelease(app.canvas.viewport(), LEFT, pos=app.pixel(-start))
    app.settle()
    assert not view.plot().stale
    assert (app.session.jobs.latest("map").errors != old.errors).any()


def test_tuning_applies_its_setting_as_one_step_and_gives_no_flattering_score(launch):
    app = launch(sample("overlapping", 30, C=900.0), view="map")
    before, error_map = app.scene.options, app.session.jobs.latest("map")
    app.press("Tune by cross-validation")
    app.settle()
    assert app.scene.options == error_map.setting(before, *error_map.chosen) != before
    data = app.scene.data
    error = brute.validated(peer_of(app.scene), data, folds_of(data, Validation()))[0]
    assert error_map.errors[error_map.chosen] == pytest.approx(error)
    assert "%" not in app.status
    app.key("Ctrl+Z")
    assert app.scene.options == before


@pytest.mark.parametrize("interruption", ["stop", "edit"])
def test_tuning_that_is_interrupted_applies_nothing(launch, interruption):
    app = launch(sample("overlapping", 30))
    before = app.scene.options
    app.session.jobs.hold(True)  # so that the search cannot end first
    app.menu("Tune by cross-validation")
    if interruption == "stop":
        app.press("Stop")
        assert app.status == "Tuning was stopped, so nothing was changed."
    else:
        app.click((2, 2))
        app.settle()
        assert "nothing was applied" in app.status
    assert app.scene.options == before and not app.all("Progress")


def test_the_curves_set_c_and_one_click_sets_sigma(launch):
    app = launch(sample("overlapping", 30), size=(1280, 1100), view="curves")
    view = app.chart
    app.click((2, 0.5), view=view)
    assert pytest.approx(100, rel=0.15) == app.scene.options.C
    app.press("Options")
    app.press("Set σ to the mean distance")
    distances = np.linalg.norm(app.scene.points - app.scene.points[:, None], axis=2)
    assert app.scene.options.kernel.width == pytest.approx(distances.sum() / 30 / 29, rel=0.005)


def test_the_path_is_scrubbed_and_played(launch):
    app = launch(sample("overlapping", 12), view="path")
    app.drag((-1, 0.5), (1.5, 0.5), view=large(app))
    scrubbed = app.scene.options.C
    assert scrubbed == pytest.approx(10**1.5, rel=0.1)
    assert_canvas_is_a_direct_solve(app)
    app.press("Play the path")
    app.until(lambda: 0.012 < app.scene.options.C < scrubbed)
    app.press("Play the path")
    assert_canvas_is_a_direct_solve(app)
    app.key("Ctrl+Z")
    assert scrubbed == app.scene.options.C


def test_a_pinned_model_stays_while_the_other_is_edited(app):
    pinned = peer_of(app.scene)
    app.press("Compare view")
    app.press("Pinned")
    app.press("Pin this model")
    app.type("Penalty C, typed", "100")
    assert_canvas_is_a_direct_solve(app)
    ghost = np.vstack(app.session.jobs.latest("pinned").field.boundary)
    assert (
        np.abs(pinned.decision_function(ghost)).max() < 0.01 and "Dotted line: RBF" in app.words()
    )
    chart = large(app)
    app.hover(chart.plot().targets[0][0].centre, chart)
    assert f"support vectors: {len(pinned.support_)}" in app.words(chart)


def test_a_click_on_one_of_the_four_kernels_uses_it(launch):
    app = launch(sample("overlapping", 30), view="kernels")
    view = large(app)
    tiles = {index: area for area, index in view.plot().targets}
    assert len(tiles) == 4
    app.click(tiles[1].centre, view=view)
    assert app.scene.options.kernel.name == "poly"


@pytest.mark.parametrize("notation", ["−d²/σ²", "−γd²"])
def test_every_width_is_written_in_the_chosen_notation(launch, notation):
    app = launch(sample("moons", 40), view="similarity", size=(1600, 1200))
    app.press(notation)
    app.menu("Tune by cross-validation")
    app.until(lambda: "chose" in app.status)
    gamma = app.scene.options.kernel.gamma
    written = f"γ = {number(gamma)}" if "γ" in notation else f"σ = {number(gamma**-0.5)}"
    assert written in app.status
    app.show("pinned")
    app.press("Pin this model")
    app.settle()
    assert written in app.words()


def test_giving_held_out_points_back_restores_the_problem(launch):
    app = launch(before := edits.set_scale(sample("clusters"), Scale.STANDARD), view="test")
    app.press("Set aside")
    app.choose("Classes shown", "B against A")
    app.settle()
    assert app.figures["test errors"].endswith(" of 18")
    app.press("Folds")
    assert "over all the classes" in app.finding
    app.press("Result")
    app.press("None")
    assert (
        app.scene.points.tolist() == before.points.tolist() and app.scene.scaling == before.scaling
    )
    assert app.scene.labels.tolist() == before.labels.tolist()


def test_an_enlarged_chart_zooms_pans_and_resets(launch):
    app = launch(view="map", size=(1600, 900))
    chart = app.chart
    whole, options = chart.painted.layout.view, app.scene.options
    place = whole.centre + whole.size / 4
    pixel = app.pixel(place, chart)
    app.wheel(place, 4, chart)
    assert (app.pixel(place, chart) - pixel).manhattanLength() < 12
    zoomed = chart.painted.layout.view
    assert zoomed.size == pytest.approx(whole.size / 1.2**4)
    app.drag(zoomed.centre, zoomed.centre + zoomed.size / 10, RIGHT, view=chart)
    app.settle()
    assert chart.painted.layout.view.centre == pytest.approx(
        zoomed.centre - zoomed.size / 10, abs=0.02
    )
    for _ in range(6):
        view = chart.painted.layout.view
        app.drag(view.centre, view.centre + view.size * 0.4, RIGHT, view=chart)
        app.settle()
    view = chart.painted.layout.view
    assert (view.left, view.bottom) == pytest.approx((whole.left, whole.bottom))
    app.press("Show all")
    app.settle()
    assert chart.painted.layout.view == whole and app.scene.options == options


def test_a_zoomed_chart_follows_its_range_and_keeps_a_scale(launch):
    app = launch(view="staircase")
    chart = app.chart
    app.wheel(chart.painted.layout.view.centre, 8, chart)
    app.session.edit("Set C", lambda scene: edits.set_options(scene, C=0.01))
    app.settle()
    view = chart.painted.layout.view
    assert 0 < view.bottom < view.top < 0.01
    assert len(chart.plot_scene.y_axis.fit_labels(400)) > 2


def test_the_map_s_colour_bar_spans_its_errors(launch):
    app = launch(view="map", size=(1600, 900))
    errors = app.session.jobs.latest("map").errors
    bar = app.chart.plot_scene.colour_bar
    assert bar.isVisible() and bar.levels() == (np.nanmin(errors), np.nanmax(errors))


def test_a_count_is_compared_with_a_pinned_count_of_one():
    def frame_with(n_outliers, nu):
        scene = edits.set_options(edits.set_task(sample("strays"), Task.NOVELTY), nu=nu)
        frame = run_to_end(final_frame(scene, tile_viewport(scene, 30)))
        return replace(frame, metrics=replace(frame.metrics, n_errors=n_outliers))

    finding = PINNED_MODEL.find(None, [frame_with(1, 0.1), frame_with(3, 0.2)])
    assert "Outliers: 3, and 1 before." in finding.detail
