from dataclasses import replace

import numpy as np
import pytest
from sklearn import svm

from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import MACHINES
from svmstudio.views.table import VIEWS, open_section
from svmstudio.workbench.widgets.task_choices import TASKS
from tests.support.scenes import sample

EVERY = [(machine, task) for machine in MACHINES.values() for task in machine.tasks]


@pytest.mark.parametrize(
    ("machine", "task"), EVERY, ids=lambda value: getattr(value, "name", value)
)
def test_every_machine_keeps_the_points_and_shows_every_view(launch, machine, task):
    app = launch(replace(sample("moons", 40), sample_spec=None), watching=Watching.SETTLE)
    points = app.scene.points
    app.press(next(option.text for option in TASKS if option.value == task))
    app.choose("Machine", machine.title)
    app.settle()
    assert app.scene.points is points and app.frame.field.boundary
    assert bool(app.all("Step")) == (machine.formulation is not None)
    app.key("Home", "Right", "Right")
    for section in [section for view in VIEWS for section in view.offered(app.scene)]:
        app.session.set_layout(view=section.name)
        app.catch_up()
        app.window.repaint()
        assert app.window.pane.isVisible()
        assert open_section(app.session) is section
    app.session.set_layout(view="points")
    app.window.repaint()


@pytest.mark.parametrize("strategy", ["All classes, in pairs", "Each class against the rest"])
def test_borders_lie_exactly_where_the_winner_changes(launch, strategy):
    app = launch(sample("clusters"))
    app.choose("Classes shown", strategy)
    app.settle()
    field, fitted = app.frame.field, app.frame.report.fitted
    assert set(field.regions.ravel()) == {0, 1, 2}
    border = np.vstack(field.boundary)
    ring = 0.04 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    around = np.array([fitted.predictions(fitted.decisions(border + step)) for step in ring])
    assert (around.min(axis=0) != around.max(axis=0)).all()
    xs, ys = field.viewport.lines()
    rows, columns = np.nonzero(np.diff(field.regions, axis=1))
    changes = np.column_stack([xs[columns], ys[rows]])
    assert np.abs(changes[:, None] - border).max(axis=2).min(axis=1).max() < 2 * (xs[1] - xs[0])


def test_a_pair_shows_its_own_margins_and_solver(launch):
    app = launch(sample("clusters"), watching=Watching.SETTLE)
    app.choose("Classes shown", "C against A")
    app.settle()
    used = app.scene.labels != 1
    theirs = svm.SVC(gamma=0.5, tol=1e-8).fit(app.scene.points[used], app.scene.labels[used])
    np.testing.assert_allclose(
        app.frame.report.values[used], theirs.decision_function(app.scene.points[used]), atol=1e-5
    )
    assert app.frame.field.above and app.frame.timeline.length > 1


def test_nu_lies_between_the_two_shares_and_an_infeasible_one_names_the_largest(launch):
    app = launch(sample("imbalanced", model="nu-svc", nu=0.15), view="progress")
    low, nu, high = map(float, app.figures["margin errors ≤ ν ≤ support"].split("≤"))
    assert 0 < low <= nu == 0.15 <= high
    app.type("Fraction ν, typed", "0.5")
    app.settle()
    assert "at most 0.2" in app.status


def test_the_tubes_edge_can_be_dragged(launch):
    app = launch(sample("sinc", model="svr", epsilon=0.3))
    edge = app.frame.field.above[0][8]
    app.drag(edge, edge + (0, 0.25))
    assert (
        app.scene.options.epsilon == pytest.approx(0.55, abs=0.02) and len(app.scene.points) == 70
    )


def test_clusters_split_as_sigma_shrinks(launch):
    app = launch(sample("clusters", model="one-class", nu=0.1, kernel=Rbf(0.1)))
    app.press("Show clusters")
    app.settle()
    assert app.figures["cluster"] == "1"
    app.type("Width σ, typed", "0.7")
    app.settle()
    labels = app.frame.clusters.labels
    assert app.figures["clusters"] == "3"
    assert len({*zip(labels[labels >= 0], app.scene.labels[labels >= 0], strict=True)}) == 3


def test_a_click_on_a_component_enlarges_it_on_the_canvas(launch):
    app = launch(sample("clusters"))
    app.press("Kernel PCA")
    app.settle()
    view = app.chart
    targets = view.painted.plot.targets
    app.click(targets[4][0].centre, view=view)
    app.settle()
    assert app.scene.task == Task.FEATURES and len(targets) == 8
    assert app.figures["component shown"] == "5 of 8"


def test_a_dense_machine_refuses_too_many_points_and_offers_a_sample(launch):
    app = launch(sample("moons", 6500, model="rls"))
    assert "at most 6,000" in app.status
    app.press("Keep a random sample")
    app.settle()
    assert len(app.scene.points) == 6000 and app.frame.report is not None


def test_outliers_are_those_outside_the_edge_in_mid_solve_too(launch):
    app = launch(sample("moons", model="one-class", nu=0.1))
    app.key("R", "Space")
    app.until(lambda: app.session.resting)
    app.key("Home", "Right")
    app.catch_up()
    assert int(app.figures["outliers"]) == (app.frame.report.values < -1e-3).sum() > 5


def test_rounding_error_is_not_drawn_as_a_region(launch):
    app = launch(sample("clusters", model="one-class", nu=0.1, kernel=Linear()))
    assert app.frame.field.values is None and "e−1" not in app.words()
    assert "gets the same score" in app.words()
