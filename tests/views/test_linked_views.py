"""The views about why the machine works, through the real window."""

import re

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from sklearn.neighbors import KNeighborsClassifier

from svmstudio.base import number, percent
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.svm.kernels import Formula, Linear
from svmstudio.views.table import views_of
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.charts.view import Tab
from svmstudio.workbench.drawing.shapes import Area, Card, Lines, Segments
from svmstudio.workbench.session.layout_state import Drawer
from tests.support.scenes import sample, scene_of


def open_chart(app, name):
    app.show(name)
    return app.chart


def worked_page(app):
    """The page's markup, in which a typeset formula keeps its text as the alternative."""
    app.settle()
    return re.sub(r'src="[^"]*"', "", app.find("The worked solution").text())


def purple(app, kind):
    accent = app.session.theme.accent[1:]
    return [
        s for s in app.canvas.plot().shapes if isinstance(s, kind) and accent in s.stroke.colour
    ]


def test_hidden_views_start_no_work(launch):
    app = launch(opening_scene(), view="summary")
    app.drag(app.scene.points[0], app.scene.points[0] + 0.2)
    app.settle()
    kinds = ("hulls", "primal", "lines", "samples", "learning", "noise", "cover", "worked")
    assert not any(map(app.session.jobs.latest, (*kinds, "labellings", "Perceptron")))


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("forces", {"offset": "none"}, "offset is free"),
        ("hulls", {"model": "nu-svc"}, "linear kernel"),
    ],
)
def test_a_view_of_the_linear_machine_offers_to_switch(launch, name, options, reason):
    app = launch(sample("clusters", **options), view=name)
    assert reason in app.find("Diagnosis").text()
    assert not app.all(f"{name.title()} chart")
    app.press("Use the linear machine")
    app.settle()
    assert (app.scene.options.model, app.scene.active_pair) == ("svc", (0, 1))
    assert app.chart.plot().shapes


def test_the_arrows_are_as_long_as_the_multipliers_and_follow_c(launch):
    app = launch(opening_scene())
    chart = open_chart(app, "forces")
    app.type("Penalty C, typed", "0.3")
    app.settle()
    arrows = [s for s in app.canvas.plot().shapes if isinstance(s, Segments) and s.arrows]
    lengths = np.sort(np.concatenate([np.hypot(*(s.ends - s.starts).T) for s in arrows]))
    alpha = np.sort(app.frame.report.alpha[app.frame.report.support])
    np.testing.assert_allclose(lengths / lengths.max(), alpha / 0.3)
    assert app.finding.count(f"= {number(alpha.sum() / 2)}") == 2
    app.click(chart.plot().view.centre, view=chart)
    assert app.frame.report.support[app.session.selection].tolist() == [True]


def test_the_segment_moves_with_the_solver_and_ends_as_the_margin_width(launch):
    app = launch(opening_scene())
    chart, segments = open_chart(app, "hulls"), []
    assert f"hulls is {app.figures['margin width']}." in app.finding
    assert "the gap is the margin width" in app.finding
    app.canvas.setFocus()
    app.key("Home")
    app.until(lambda: app.frame.timeline.step == 0)
    for step in (1, 2):
        app.key("Right")
        app.until(lambda step=step: app.frame.timeline.step == step)
        app.until(lambda: chart.plot() and app.session.jobs.latest("hulls")[0] is app.frame)
        segments.append(app.session.jobs.latest("hulls")[1].segment)
    assert "The solver is moving" in app.find("Details").text()
    assert not np.allclose(*segments)


def test_hulls_that_meet_are_shown_when_the_hard_margin_fails(launch):
    app = launch(sample("xor", kernel=Linear(), C=np.inf), view="hulls")
    assert "hulls on the plot meet" in app.finding
    outlines = [s for s in app.canvas.plot().shapes if isinstance(s, Area)]
    assert len(outlines) == 2


@pytest.mark.parametrize("tab", Tab)
def test_every_view_of_a_tab_is_in_sight(launch, tab):
    app = launch(opening_scene())
    app.press(tab)
    for view in views_of(tab, app.scene):
        picture = app.find(f"{view.title} view")
        assert picture.visibleRegion().boundingRect() == picture.rect(), view.title


def test_dragging_w_moves_a_trial_boundary(launch):
    app = launch(scene_of([[0, 0], [3, 0], [0, 7]], [0, 1, 1], kernel=Linear()))
    chart, frame = open_chart(app, "primal"), app.frame
    app.drag((0.5, 0.5), (1.2, 0.6), view=chart)
    w = np.array(app.scene.studies.trial_w)
    np.testing.assert_allclose(w, (1.2, 0.6), atol=0.02)
    assert f"Allowed, with a margin width of {number(2 / np.hypot(*w))}" in app.words()
    np.testing.assert_allclose(purple(app, Lines)[-1].paths[0] @ w, 3 * w[0] / 2)
    app.drag((1.2, 0.6), (0.4, 0.6), view=chart)
    assert "Not allowed" in app.words() and app.frame.report is frame.report


def test_overlapping_classes_are_offered_a_separable_sample(app):
    app.show("lines")
    assert "No straight line separates" in app.finding
    app.press("Show an example")
    app.until(lambda: "the widest third" in app.finding)
    assert sum(len(lines.paths) for lines in purple(app, Lines)) == 60


def test_thirty_boundaries_follow_the_slider_before_it_is_released(app):
    open_chart(app, "samples")
    slider, (before,) = app.find("Width σ"), purple(app, Segments)
    app.slide(slider, slider.rect().center(), slider.rect().center() / 2, release=False)
    app.until(lambda: app.session.jobs.latest("samples").scene.options == app.scene.options)
    assert app.session.dragging and len(purple(app, Segments)[0].starts) != len(before.starts)
    assert float(app.find("Width σ, typed").text()) == pytest.approx(
        app.scene.options.kernel.width, rel=0.01
    )


def test_the_labellings_are_of_the_selected_points_and_the_present_kernel(launch):
    app = launch(sample("xor", kernel=Linear()))
    app.show("labellings")
    assert "14 of the 16 labellings" in app.finding
    app.session.select([0, 1, 3])
    assert "all 8 labellings. So it shatters points 1, 2" in app.finding
    app.press("4")
    app.press("Poly")
    assert "all 16 labellings" in app.finding


def test_a_rival_s_setting_changes_its_errors_and_is_undone(app):
    chart = open_chart(app, "rivals")
    app.click(chart.plot().targets[4][0].centre, view=chart)
    assert "Decision tree, " in app.words(chart)
    nearest_neighbours = chart.plot().targets[1][0].centre
    app.click(nearest_neighbours, view=chart)
    app.type("Neighbours, typed", "25")
    app.settle()
    peer = KNeighborsClassifier(25).fit(app.scene.points, app.scene.labels)
    error = percent(1 - peer.score(app.scene.points, app.scene.labels))
    app.hover(nearest_neighbours + (10, 0), chart)
    assert re.search(
        rf"Nearest neighbours validation \S+ training {error} k = 25", app.words(chart)
    )
    app.menu("Undo")
    assert app.scene.studies.neighbours == 5


def test_an_exercise_is_set_hidden_solved_and_copied(launch):
    app = launch(sample("moons", kernel=Linear()))
    app.show("worked", Drawer.OPTIONS)
    app.press("Hide the answer")
    assert "too many" in app.find("Diagnosis").text()
    app.press("New exercise")
    app.until(lambda: app.scene.title == "Exercise 1")
    app.until(lambda: "The problem" in worked_page(app))
    assert "multipliers" not in worked_page(app)
    app.press("Hide the answer")
    app.until(lambda: "this is the optimum" in worked_page(app))
    app.press("Copy LaTeX")
    assert r"\subsection*{The Gram matrix}" in QGuiApplication.clipboard().text()
    app.press("SMO steps")
    app.until(lambda: "Step 1" in worked_page(app))
    app.press("Copy text")
    assert "Step 1\n------" in QGuiApplication.clipboard().text()


def test_clicked_points_are_rounded_before_they_are_worked(launch):
    app = launch(
        scene_of(
            [[0.01234, 0.0367], [2.98765, 0.0111], [0.04321, 7.01]], [0, 1, 1], kernel=Linear()
        )
    )
    app.show("worked", Drawer.OPTIONS)
    assert "rounded to one decimal" in app.finding
    assert "116/441" in worked_page(app)
    app.press("Put these points on the plot")
    assert app.scene.points.tolist() == [[0, 0], [3, 0], [0, 7]]


VIEWS = (
    "forces", "hulls", "primal", "worked", "lines", "samples", "learning", "noise", "labellings",
    "cover", "rivals",
)  # fmt: skip
AWKWARD = {
    "empty": lambda: edits.clear(opening_scene()),
    "one point": lambda: scene_of([[1, 2]], [0], kernel=Linear()),
    "two points": lambda: scene_of([[1, 2], [3, 2]], [0, 1], kernel=Linear()),
    "the same place": lambda: scene_of([[1, 2]] * 12, [0, 1] * 6, kernel=Linear()),
    "on a line": lambda: sample("line", kernel=Linear(), C=np.inf),
    "far away": lambda: scene_of(
        opening_scene().points + 1e9, opening_scene().labels, kernel=Linear()
    ),
    "huge": lambda: scene_of(
        opening_scene().points * 1e60, opening_scene().labels, kernel=Linear()
    ),
    "one against the rest": lambda: edits.set_focus(
        sample("clusters", 18, kernel=Linear(), multiclass="ovr"), (None, 1)
    ),
    "a formula": lambda: sample("moons", 16, kernel=Formula("log(dot + 4)")),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_draws_or_explains_itself_on_awkward_points(launch, name):
    app = launch(AWKWARD[name]())
    for view in VIEWS:
        app.show(view)
        charts = [c for c in app.window.pane.findChildren(ChartView) if c.isVisible()]
        is_drawn = any(chart.plot().shapes for chart in charts)
        assert is_drawn or app.all("Diagnosis") or "The problem" in worked_page(app), view
        words = " ".join([app.finding, *map(app.words, charts)])
        assert not re.search(r"\bnan\b|unexpected|Working", words), (view, words)


def test_a_readout_names_what_is_under_the_pointer_after_its_chart_has_changed_size(launch):
    app = launch(size=(1440, 900), view="summary")
    chart = app.chart
    QTest.mouseMove(chart.viewport(), chart.rect().center())
    app.finish_painting()
    chart.resize(chart.width(), chart.height() - 20)
    chart.viewport().repaint()
    assert isinstance(chart.painted.plot.shapes[-1], Card)
    assert chart.painted.plot.shapes[-1].lines == chart.plot().shapes[-1].lines
