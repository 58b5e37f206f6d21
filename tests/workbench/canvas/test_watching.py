import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import Linear
from svmstudio.svm.solvers.optimisers import OPTIMISERS
from svmstudio.svm.step_check import check_steps
from svmstudio.views.examples import bundled
from svmstudio.views.solver.progress import play_own_steps
from svmstudio.views.solver.step_formulas import step_formulas
from svmstudio.views.table import VIEWS
from svmstudio.workbench.charts.view import Tab
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.shapes import CurveLabel, Markers, Segments
from svmstudio.workbench.session.state import UiState
from tests.support.driver import LEFT, PLAIN
from tests.support.own_smo import overlapping_points, own_smo
from tests.support.player_bench import Bench
from tests.support.scenes import sample, scene_of


def skip_to_the_end(app):
    app.until(lambda: app.session.caught_up and app.frame.timeline.recorded)
    app.key("End")
    app.settle()


@pytest.fixture
def stepping(launch):
    """Open a window in which SMO's steps have been played to their end."""

    def stepping(scene=None, **state):
        app = launch(scene, **state)
        app.press("Steps")
        skip_to_the_end(app)
        return app

    return stepping


def rest(app):
    app.until(lambda: app.session.resting)


def at_step(app, step):
    app.key("Home", *["Right"] * step)
    rest(app)
    assert app.frame.timeline.step == step


def paused_finding(app):
    """A paused solver never settles, so this reads the finding as it stands."""
    return f"{app.find('Finding').text()}. {app.find('Details').text()}"


def test_the_transport(stepping):
    app = stepping()
    length = app.frame.timeline.length
    app.window.resize(1400, 720)
    app.choose("Speed", "1 / s")
    app.key("R")
    app.until(lambda: app.frame.timeline.playing)
    app.key("Space")
    rest(app)
    assert not app.frame.timeline.playing and app.status.startswith("Paused at step")
    at_step(app, 0)
    assert not app.frame.report.alpha.any()
    app.press("Step")
    rest(app)
    assert sorted(app.frame.step.rows) == np.flatnonzero(app.frame.report.alpha).tolist()
    push = f"push 0 → {app.frame.report.alpha.max():.3g}"
    first, second = app.frame.step.rows + 1
    assert f"point {first} {push} point {second} {push}" in app.words()
    app.press("Finish")
    app.settle()
    app.press("Step back")
    rest(app)
    assert app.frame.timeline.step == length - 1


def test_an_edit_that_needs_no_step_says_why(stepping):
    app = stepping(sample("separable", kernel=Linear()))
    row = app.frame.report.margins.argmax()
    app.key(str(app.scene.labels[row] + 1))
    app.click(app.scene.points[row] * 0.9 + (0.12, 0.16))
    app.settle()
    assert "beyond the margin" in app.status and "Press R" in app.status


def test_scrubbing_and_the_progress_chart_jump_to_a_step(stepping):
    app = stepping(view="progress")
    timeline = app.find("Timeline")
    QTest.mouseClick(timeline, LEFT, PLAIN, QPoint(timeline.width() // 2, 9))
    rest(app)
    assert abs(app.frame.timeline.step - app.frame.timeline.length / 2) < 3
    app.until(lambda: app.frame.progress.steps[-1] == app.frame.timeline.length)
    app.click((40, 10), view=app.chart)
    rest(app)
    assert app.frame.timeline.step == 40
    assert app.frame.progress.dual[40] == pytest.approx(app.frame.report.solution.objective)
    assert app.frame.progress.primal[40] - app.frame.progress.dual[40] == pytest.approx(
        app.frame.metrics.gap
    )


def test_the_sentence_has_the_steps_own_numbers(stepping):
    app = stepping()
    at_step(app, 8)
    before = app.frame.report
    at_step(app, 9)
    app.press("Mathematics")
    text = f"{paused_finding(app)} {app.find('The mathematics').text()}"
    rows = [int(match) - 1 for match in re.findall(r"oint (\d+)", text)]
    assert sorted(set(rows)) == np.flatnonzero(app.frame.report.alpha != before.alpha).tolist()
    gain = app.frame.report.solution.objective - before.solution.objective
    assert f"rises by {gain:.4g}." in app.find("The mathematics").spoken_text()


def test_choosing_the_pair_takes_the_users_step_and_compares_it(stepping):
    app = stepping()
    optimum = app.frame.report.solution.objective
    app.press("Choose the pair")
    app.click(app.scene.points[0])
    app.click(app.scene.points[2])
    rest(app)
    assert "No step on points 1 and 3" in app.status  # one class cannot keep Σαy = 0
    app.click(app.scene.points[0])
    app.click(app.scene.points[1])
    rest(app)
    assert np.flatnonzero(app.frame.report.alpha).tolist() == [0, 1]
    assert "The solver would have taken" in paused_finding(app)
    assert "point 1 push" in app.words()
    app.click(app.scene.points[4])
    assert "point 1 push" not in app.words()  # Only the user's new choice is ringed.
    app.key("Esc", "End")
    app.settle()
    assert app.frame.report.solution.objective == pytest.approx(optimum)


@pytest.mark.parametrize("name", list(OPTIMISERS)[1:])
def test_every_optimiser_can_be_watched_to_the_same_optimum(stepping, name):
    app = stepping(more_options=True)
    optimum = app.frame.report.solution.objective
    app.choose("Optimiser", OPTIMISERS[name].title)
    skip_to_the_end(app)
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


def test_keeping_only_support_vectors_leaves_the_boundary(stepping):
    app = stepping(view="points")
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


def settled_with_a_stray(launch, **state):
    app = launch(opening_scene(), watching=Watching.SETTLE, **state)
    app.click((1.3, 0.5))
    return app


def pause_at(app, share):
    app.settle()
    timeline = app.find("Timeline")
    QTest.mouseClick(timeline, LEFT, PLAIN, QPoint(round(share * timeline.width()), 9))
    rest(app)


def arrows_of(app):
    app.window.repaint()
    shapes = app.canvas.painted.plot.shapes
    return [each for each in shapes if isinstance(each, Segments) and each.arrows]


def test_settle_is_the_default():
    assert UiState().solver.watching is Watching.SETTLE


def test_the_timeline_counts_the_steps_of_settling(launch):
    app = settled_with_a_stray(launch)
    app.settle()
    total = app.frame.timeline.n_steps
    assert f"taken {total:,} steps" in app.find("Timeline").toolTip()
    pause_at(app, 0.5)
    assert 0 < (so_far := app.frame.timeline.n_steps) < total
    assert f"taken {so_far:,} steps" in app.find("Timeline").toolTip()


def test_a_click_settles_with_balanced_arrows_and_says_what_happens(launch):
    app = settled_with_a_stray(launch, view="summary")
    app.until(lambda: app.frame.timeline.is_settling and app.frame.timeline.step > 9)
    app.key("Space")
    rest(app)
    blue, orange = (each.ends - each.starts for each in arrows_of(app))
    np.testing.assert_allclose(blue.sum(axis=0), -orange.sum(axis=0))
    alpha = app.frame.report.alpha[app.scene.labels == 0]
    np.testing.assert_allclose(
        np.hypot(*blue.T) / np.hypot(*blue.T).sum(), alpha[alpha > 0] / alpha.sum()
    )
    assert "The new point is on the wrong side, so it pushes until" in app.words()
    assert "not the final one" in app.find("In this picture").text()
    app.key("Space")
    app.settle()
    assert "new point" not in app.words()
    assert app.frame.trail


def test_with_a_kernel_the_two_classes_get_equal_areas_of_discs(launch):
    app = launch(view="summary")
    app.press("Show pushes")
    assert not arrows_of(app)[1:]  # The one arrow that remains measures the margin.
    discs = [
        s for s in app.canvas.painted.plot.shapes if isinstance(s, Markers) and len(s.styles) > 20
    ]
    first, second = (sum(s.styles[k].size ** 2 for k in s.style_indices) for s in discs)
    assert first == pytest.approx(second, rel=0.05)


def test_a_removed_point_still_counts_in_the_forces_while_its_push_fades(launch):
    app = settled_with_a_stray(launch, view="forces")
    app.settle()
    app.key("Ctrl+Z")
    pause_at(app, 0.3)
    assert "old point: push" in app.words()
    totals = re.findall(r"with (?:[^,]*[=≈] )?([\d.]*\d)", app.find("Details").text())
    assert totals[0] == totals[1]


@pytest.mark.parametrize("name", ["two-groups", "penguins"])
def test_every_view_can_be_drawn_in_the_middle_of_a_removal(launch, name):
    scene = opening_scene() if name == "two-groups" else bundled(name)
    app = launch(scene, watching=Watching.SETTLE)
    rows = np.array([app.frame.report.alpha.argmax()])
    app.session.edit("Delete", lambda scene: edits.delete_points(scene, rows))
    pause_at(app, 0.5)
    assert any(each.whole for each in app.frame.report.fitted.solutions)
    for view in VIEWS:
        for section in view.offered(app.scene) if view.tab not in (None, Tab.EVALUATE) else ():
            editing.show_view(app.session, section.name)
            app.until(lambda: app.window.repaint() or not app.session.jobs.computing_picture)
    assert not app.session.state.messages.notice


def test_the_bar_shows_each_way_at_once_and_an_edit_returns_to_the_chosen_one(launch):
    app = launch(opening_scene(), watching=Watching.SETTLE)
    app.press("Take a step")
    rest(app)
    assert (app.frame.timeline.step, app.find("Steps").isChecked()) == (1, True)
    app.click((1.3, 0.5))
    app.settle()
    assert (app.frame.timeline.watching, app.find("Settle").isChecked()) == (Watching.SETTLE, True)
    app.press("Steps")
    app.until(lambda: app.frame.timeline.playing and app.frame.timeline.cold)
    app.press("Settle")
    app.settle()
    assert app.find("Settle").isChecked()
    app.press("Instant")
    app.settle()
    assert app.session.state.solver.watching is Watching.INSTANT


def test_the_step_view_gives_three_reasons_and_no_symbols(stepping):
    app = stepping()
    for step in (0, 1, 2):
        at_step(app, step)
        app.window.repaint()
        seen = " ".join(
            [paused_finding(app), app.words(app.chart), app.words(), app.status, *app.figures]
        )
        assert not re.search("α|dual|KKT", seen)
        assert not step or re.search(r"Why these\?.*\nWhy together\?.*\nWhy stop here\?", seen)


@pytest.mark.parametrize("options", [{"kernel": Linear()}, {"class_weight": {0: 0.3}}])
def test_the_written_update_leads_to_the_solver_s_own_numbers(options):
    bench = Bench(sample("moons", 30, C=2.0, **options))
    for number in range(1, 15):
        frame = bench.run(lambda player, number=number: player.replay_to(number))
        text = step_formulas(frame)
        second, first = re.search(r"becomes \$(.*?)\$\. .* = (.*?)\.\$\$", text).groups()
        assert [float(first), float(second)] == pytest.approx(frame.step.after, rel=1e-3, abs=1e-9)


def own_steps(launch, mistake):
    X, y = overlapping_points()
    app = launch(scene_of(X, y > 0, kernel=Linear(), C=1.0))
    alphas = np.array(own_smo(X, y, mistake))
    play_own_steps(app.session, alphas, report := check_steps(X, y, alphas, kernel="linear"))
    return app, alphas, report


def test_one_s_own_steps_are_played_beside_ours(launch):
    app, alphas, _ = own_steps(launch, None)
    app.until(lambda: app.frame.given and app.frame.timeline.playing)
    at_step(app, 4)
    np.testing.assert_allclose(app.frame.report.alpha, alphas[4])
    app.key("End")
    app.settle()
    assert app.frame.timeline.length == len(alphas) - 1
    assert app.finding.startswith("Your solver reaches the optimum")
    assert app.frame.metrics.gap < 1e-4
    assert app.find("Steps").isChecked()
    assert {"your dual", "our dual"} <= {
        each.text for each in app.chart.painted.plot.shapes if isinstance(each, CurveLabel)
    }
    app.click((0, 2))
    app.settle()
    assert app.frame.given is None
    app.key("Ctrl+Z")
    app.until(lambda: app.frame.given)


@pytest.mark.parametrize("mistake", ["no clip", "no partner", "stale"])
def test_one_s_own_steps_open_at_the_first_wrong_one(launch, mistake):
    app, alphas, report = own_steps(launch, mistake)
    rest(app)
    assert app.frame.timeline.step == report.fault_step
    signed = app.frame.report.solution.coefficients * app.frame.report.solution.problem.target
    np.testing.assert_allclose(signed, alphas[report.fault_step], atol=1e-12)
    app.press("Step view")
    assert paused_finding(app).startswith(f"Your step {report.fault_step} goes wrong")
    assert app.find("Take a step").isEnabled()
    assert not app.find("Choose the pair").isEnabled()
    for step in range(len(alphas)):
        app.session.command(lambda player, step=step: player.seek(step))
        rest(app)
        app.window.repaint()
    assert app.status == report.about_steps
