"""The threshold is part of the model, so the whole window and every export follow it."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from sklearn.svm import SVC

from svmstudio.base import run_to_end
from svmstudio.data.samples.bayes import with_fresh_tests
from svmstudio.scene.document import edits
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.roles import describe
from svmstudio.svm.kernels import Rbf
from svmstudio.views.explain import explanations
from svmstudio.views.explain.maths.description import describe_picture
from svmstudio.workbench.drawing.shapes import Image
from tests.support.scenes import sample


@pytest.fixture
def scene():
    return with_fresh_tests(sample("overlapping", 100, kernel=Rbf(0.5), tol=1e-8))


@pytest.fixture
def f(scene):
    return SVC(gamma=0.5, tol=1e-8).fit(scene.points, scene.labels).decision_function


@pytest.fixture
def app(launch, scene):
    return launch(scene, view="roc", size=(1400, 900))


def drag_threshold(app):
    app.drag((0, 0.3), (0.5, 0.99), view=app.chart)
    app.settle()
    assert app.scene.threshold < -0.3
    return app.scene.threshold


def test_dragging_it_changes_the_errors_without_a_solve(app, scene, f):
    before = app.frame
    threshold = drag_threshold(app)
    frame, tests = app.frame, scene.tests
    assert frame.report.fitted is before.report.fitted
    assert frame.field.values is before.field.values
    wrong = (f(scene.points) >= threshold) != scene.labels
    assert np.array_equal(frame.report.wrong, wrong)
    assert frame.metrics.training_error == wrong.mean()
    assert frame.metrics.test_error == np.mean((f(tests.points) >= threshold) != tests.labels)
    assert frame.headlines() != before.headlines()


def test_the_colours_change_at_the_boundary_and_the_margins_stay(app, f):
    threshold = drag_threshold(app)
    field = app.frame.field
    for curves, level in ((field.boundary, threshold), (field.zero, 0), (field.above, 1)):
        np.testing.assert_allclose(f(np.vstack(curves)), level, atol=0.01)
    shading = next(shape for shape in app.canvas.plot().shapes if isinstance(shape, Image))
    is_clear = np.abs(field.values - threshold) > 0.01
    assert np.array_equal((shading.cells > 127)[is_clear], (field.values > threshold)[is_clear])


def test_resetting_it_restores_the_picture(app):
    before = app.frame
    drag_threshold(app)
    app.press("Reset")
    app.settle()
    assert app.frame.headlines() == before.headlines()
    assert app.frame.field.boundary is before.field.boundary


def test_the_next_edit_is_compared_with_the_errors_at_the_threshold(app):
    drag_threshold(app)
    n_errors = app.frame.metrics.n_errors
    app.session.edit("Lower C", lambda scene: edits.set_options(scene, C=0.02))
    app.settle()
    app.until(lambda: explanations.last_change(app.session))
    sentences = " ".join(explanations.last_change(app.session))
    assert f"from {n_errors} to {app.frame.metrics.n_errors}." in sentences


def test_the_copied_script_predicts_as_the_window_does(app, scene):
    drag_threshold(app)
    app.menu("Copy as a scikit-learn script")
    app.until(lambda: "Copied" in app.status)
    script = {}
    exec(QGuiApplication.clipboard().text(), script)
    wrong = script["model"].predict(scene.tests.points) != script["y_test"]
    assert np.array_equal(wrong, app.frame.test_scores.wrong)


def frame_of(scene):
    return run_to_end(final_frame(scene, Viewport(scene.view, 300, 300)))


def test_a_figure_and_its_explanation_use_it(scene, f):
    frame = frame_of(replace(scene, threshold=1.05))
    wrong = (f(scene.points) >= 1.05) != scene.labels
    np.testing.assert_allclose(f(np.vstack(frame.field.boundary)), 1.05, atol=0.01)
    errors = f"{wrong.sum()} of the 100 training points are given the wrong class."
    assert errors in describe_picture(frame)
    idle_error = np.flatnonzero(wrong & ~frame.report.support)[0]
    assert describe(frame.report, idle_error).startswith("It is not a support vector.")


def test_the_mistakes_are_those_at_the_threshold(launch, scene, f):
    app = launch(replace(scene, threshold=1.05), view="mistakes")
    wrong = (f(scene.tests.points) >= 1.05) != scene.tests.labels
    assert app.finding.startswith(f"{wrong.sum()} of the 1,000 test points are given the wrong")
    listed = [int(name) - 1 for name in re.findall(r"Test point (\d+)", app.words(app.chart))]
    assert listed[:3] == np.flatnonzero(wrong)[:3].tolist()


def test_along_f_the_boundary_stands_at_the_threshold(scene):
    points = np.column_stack([scene.points, scene.points.prod(axis=1)])
    wide = replace(scene, points=points, tests=None, threshold=0.5)
    frame = frame_of(edits.set_plane(wide, along_f=True))
    placement = frame.field.placement
    np.testing.assert_allclose(np.vstack(frame.field.boundary)[:, 0], 0.5)
    assert np.array_equal(placement.report.wrong, (placement.points[:, 0] >= 0.5) != scene.labels)
