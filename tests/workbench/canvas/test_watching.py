import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import Linear
from svmstudio.svm.solvers.optimisers import OPTIMISERS
from tests.support.driver import LEFT, PLAIN
from tests.support.scenes import sample, scene_of


def at_step(app, step):
    app.key("Home", *["Right"] * step)
    app.catch_up()
    assert app.frame.timeline.step == step


def paused_finding(app):
    """A paused solver never settles, so this reads the finding as it stands."""
    return f"{app.find('Finding').text()}. {app.find('Details').text()}"


def test_the_transport(launch):
    app = launch(watching=Watching.STEPS, speed=100_000)
    length = app.frame.timeline.length
    app.choose("Speed", "1 / s")
    app.key("R")
    app.until(lambda: app.frame.timeline.playing)
    app.key("Space")
    app.catch_up()
    assert not app.frame.timeline.playing and app.status.startswith("Paused at step")
    at_step(app, 0)
    assert not app.frame.report.alpha.any()
    app.press("Step")
    app.catch_up()
    assert sorted(app.frame.step.rows) == np.flatnonzero(app.frame.report.alpha).tolist()
    push = f"push 0 → {app.frame.report.alpha.max():.3g}"
    first, second = app.frame.step.rows + 1
    assert app.words().startswith(f"point {first} {push} point {second} {push}")
    app.press("Finish")
    app.settle()
    app.press("Step back")
    app.catch_up()
    assert app.frame.timeline.step == length - 1


def test_an_edit_that_needs_no_step_says_why(launch):
    app = launch(sample("separable", kernel=Linear()), watching=Watching.STEPS)
    row = app.frame.report.margins.argmax()
    app.key(str(app.scene.labels[row] + 1))
    app.click(app.scene.points[row] * 0.9 + (0.12, 0.16))
    app.settle()
    assert "beyond the margin" in app.status and "Press R" in app.status


def test_scrubbing_and_the_progress_chart_jump_to_a_step(launch):
    app = launch(watching=Watching.STEPS, speed=100_000, view="progress")
    timeline = app.find("Timeline")
    QTest.mouseClick(timeline, LEFT, PLAIN, QPoint(timeline.width() // 2, 9))
    app.catch_up()
    assert abs(app.frame.timeline.step - app.frame.timeline.length / 2) < 3
    app.until(lambda: app.frame.progress.steps[-1] == app.frame.timeline.length)
    app.click((40, 10), view=app.chart)
    app.catch_up()
    assert app.frame.timeline.step == 40
    assert app.frame.progress.dual[40] == pytest.approx(app.frame.report.solution.objective)
    assert app.frame.progress.primal[40] - app.frame.progress.dual[40] == pytest.approx(
        app.frame.metrics.gap
    )


def test_the_sentence_has_the_steps_own_numbers(launch):
    app = launch(watching=Watching.STEPS, speed=100_000)
    at_step(app, 8)
    before = app.frame.report
    at_step(app, 9)
    app.press("Mathematics")
    text = f"{paused_finding(app)} {app.find('The mathematics').text()}"
    rows = [int(match) - 1 for match in re.findall(r"oint (\d+)", text)]
    assert sorted(set(rows)) == np.flatnonzero(app.frame.report.alpha != before.alpha).tolist()
    gain = app.frame.report.solution.objective - before.solution.objective
    assert f"rises by {gain:.3g}." in text


def test_choosing_the_pair_takes_the_users_step_and_compares_it(launch):
    app = launch(watching=Watching.STEPS, speed=100_000)
    optimum = app.frame.report.solution.objective
    app.press("Choose the pair")
    app.click(app.scene.points[0])
    app.click(app.scene.points[2])
    app.catch_up()
    assert "No step on points 1 and 3" in app.status  # one class cannot keep Σαy = 0
    app.click(app.scene.points[0])
    app.click(app.scene.points[1])
    app.catch_up()
    assert np.flatnonzero(app.frame.report.alpha).tolist() == [0, 1]
    assert "The solver would have taken" in paused_finding(app)
    assert "point 1 push" in app.words()
    app.click(app.scene.points[4])
    assert "point 1 push" not in app.words()  # Only the user's new choice is ringed.
    app.key("Esc", "End")
    app.settle()
    assert app.frame.report.solution.objective == pytest.approx(optimum)


@pytest.mark.parametrize("name", list(OPTIMISERS)[1:])
def test_every_optimiser_can_be_watched_to_the_same_optimum(launch, name):
    app = launch(watching=Watching.STEPS, speed=100_000, more_options=True)
    optimum = app.frame.report.solution.objective
    app.choose("Optimiser", OPTIMISERS[name].title)
    app.settle()
    assert app.frame.report.solution.objective == pytest.approx(optimum)
    at_step(app, 1)
    app.window.repaint()
    assert app.frame.step.kind == OPTIMISERS[name].kind


def test_the_race_lists_every_optimiser(launch):
    app = launch(size=(1400, 900))
    app.press("Race view")
    assert app.finding.startswith(f"All {len(OPTIMISERS)} optimisers reach the optimum")
    assert len(re.findall(r"\d ms\b", app.words(app.chart))) == len(OPTIMISERS)


def test_the_table_sorts_edits_and_shares_the_selection(launch):
    app = launch(view="points")
    table = app.all("Points")[-1]
    header, model = table.horizontalHeader(), table.model()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(header.sectionPosition(5) + 20, 5))
    row = app.frame.report.margins.argmax()
    assert model.index(0, 0).data() == str(row + 1)
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(model.index(0, 1)).center())
    assert app.session.selection.tolist() == [row]
    app.key("F2")
    QTest.keyClicks(QApplication.focusWidget(), "-2.25")
    app.key("Return")
    app.until(lambda: app.scene.points[row, 0] == -2.25)
    assert not model.setData(model.index(0, 2), "nan") and "not a number" in app.status
    app.click(app.scene.points[7])
    assert [index.data() for index in table.selectionModel().selectedRows()] == ["8"]
    app.press("Add a row")
    assert model.rowCount() == 91


def test_keeping_only_support_vectors_leaves_the_boundary(launch):
    app = launch(view="points", watching=Watching.STEPS, speed=100_000)
    field, supports = app.frame.field.values, app.frame.report.support.sum()
    app.press("Keep only support vectors")
    app.settle()
    assert len(app.scene.points) == supports and "nothing moves" in app.status
    np.testing.assert_allclose(app.frame.field.values, field, atol=1e-8)


def test_it_is_not_offered_where_b_would_move(launch):
    bounded = scene_of([[-9, 0], [-1, 0], [1, 0]], [0, 0, 1], kernel=Linear(), C=0.1)
    app = launch(bounded, view="points")
    assert app.frame.report.alpha.tolist() == [0, 0.1, 0.1]
    assert not app.find("Keep only support vectors").isEnabled()
    app.session.edit("", lambda _: sample("separable", model="nu-svc"))
    app.settle()
    assert not app.all("Keep only support vectors")
