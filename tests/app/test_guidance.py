"""What a newcomer meets: the first screen, its definitions, and the Explain tab."""

import re
from itertools import takewhile

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.svm import SVC

from svmstudio.base import number
from svmstudio.classroom.playing import playback
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.staging import Staging
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.scene.engine.frame import Cause, Watching
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.views.explain import summary as explain_tab
from svmstudio.views.table import VIEWS, views_of
from svmstudio.workbench.canvas.overlays import messages
from svmstudio.workbench.charts.view import Tab
from svmstudio.workbench.drawing.decorations import label_box
from svmstudio.workbench.drawing.shapes import Card, Markers, Segments, Text
from svmstudio.workbench.widgets.terms import TermLabel, terms_on_screen
from svmstudio.workbench.words.glossary import glossary, mentions
from svmstudio.workbench.words.suggestions import SUGGESTIONS
from tests.support.driver import RIGHT
from tests.support.scenes import sample


@pytest.fixture
def newcomer(launch):
    def start(scene=None, **state):
        return launch(scene or opening_scene(), view="summary", more_options=False, **state)

    return start


@pytest.fixture
def app(newcomer):
    return newcomer()


def said(app, name):
    app.settle()
    return app.find(name).text()


def definition(app):
    card = app.window.definition_card
    return card.title.text() if card.isVisible() else None


def test_the_first_screen_is_labelled_and_uses_at_most_five_terms(newcomer):
    app = newcomer(watching=Watching.SETTLE)
    assert app.frame.settling.cause == Cause.FRESH
    assert app.figures == {
        "support vectors": "3",
        "margin width": "1.84",
        "training errors": "0 of 20",
    }
    labels = {shape.text for shape in app.canvas.plot().shapes if isinstance(shape, Text)}
    assert labels == {"boundary", "margin", "support vector"}
    sentences = [
        label.text()
        for label in app.window.findChildren(TermLabel)
        if label.isVisible() and label.property("role") not in ("name", "title")
    ]
    terms = {mention.key for mention in mentions(" ".join([*sentences, *app.figures]))}
    # The machine's own name is a title, with which its introduction begins.
    assert terms - {"margin-width", "svm"} == {
        "support-vector",
        "margin",
        "boundary",
        "training-error",
        "C",
    }
    app.press("Solver")
    assert "duality gap" not in app.figures
    app.press("Mathematics")
    assert {"total slack", "duality gap"} < set(app.figures)


def test_pointing_at_a_headline_or_a_key_defines_it_and_highlights_it(app):
    def glowing():
        markers = [s for s in app.canvas.plot().shapes if isinstance(s, Markers)]
        return [len(s.coords) for s in markers if s.styles[0].size > 34 and len(s.coords)]

    bar = app.window.headline_bar
    assert not glowing()
    QTest.mouseMove(bar, bar.term_boxes()[0].box.center().toPoint())
    assert definition(app) == "Support vector" and glowing() == [3]
    QTest.mouseMove(app.canvas.viewport(), app.canvas.term_boxes()[0].box.center().toPoint())
    assert definition(app) == "Boundary" and not glowing()
    app.hover((0, 0))
    assert definition(app) is None


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("ringed points", {"Support vector", "Boundary"}),
        ("exp(", {"Kernel K", "Width σ (sigma)", "The points x and x′", "Distance ‖x − x′‖"}),
        ("Penalty C", {"Penalty C"}),
    ],
)
def test_pointing_at_a_word_or_a_symbol_defines_it(newcomer, text, titles):
    app, seen = newcomer(sample("moons", C=5)), set()
    (label,) = (w for w in app.window.findChildren(TermLabel) if w.isVisible() and text in w.text())
    for y in range(8, min(label.height(), 50), 9):
        for x in range(2, label.width(), 3):
            QTest.mouseMove(label, QPoint(x, y))
            seen.add(definition(app))
    assert titles < seen


@pytest.mark.parametrize("name", ["Regress", "Novelty", "Kernel PCA", "Poly", "RBF", "Solver"])
def test_a_button_explains_its_term_to_the_mouse_and_to_tab(app, name):
    button = app.find(name)
    title = glossary()[button.property("term")].title
    QApplication.sendEvent(button, QHelpEvent(QEvent.Type.ToolTip, QPoint(5, 5), QPoint(5, 5)))
    assert definition(app) == title
    QApplication.sendEvent(button, QEvent(QEvent.Type.Leave))
    assert definition(app) is None
    button.setFocus(Qt.FocusReason.TabFocusReason)
    assert definition(app) == title


def test_the_key_i_visits_every_term_on_the_screen(app):
    expected, seen = [glossary()[term.term].title for _, term in terms_on_screen(app.window)], []
    for _ in expected:
        app.key("I")
        seen.append(definition(app))
        assert app.window.rect().contains(app.window.definition_card.geometry())
    assert seen == expected and {"Margin width", "Kernel K", "Sigmoid kernel"} < set(seen)
    app.key("Shift+I")
    assert definition(app) == expected[-2]
    app.key("Esc")
    assert definition(app) is None


def test_empty_space_gives_its_coordinates_and_prediction(app):
    app.hover((2, 0.5))
    x, y = re.search(r"Predicts B \((\S+), (\S+)\)", app.words()).groups()
    assert (float(x), float(y)) == pytest.approx((2, 0.5), abs=0.02)
    app.key("H")
    app.hover((2, 0.6))
    assert "Predicts" not in app.words() and ", 0.6" in app.words()


def offer(app, text):
    """Tick off the things to try that come before this one."""
    earlier = takewhile(lambda each: each.text != text, SUGGESTIONS)
    app.session.set_guide(tried=frozenset(each.key_in(app.scene) for each in earlier))


def test_the_things_to_try_come_a_few_at_a_time_and_then_leave(newcomer):
    app = newcomer(opening_scene())
    assert app.all("Show: Raise C")
    assert not app.all("Show: Bend the boundary")
    offer(app, "Bend the boundary")
    assert app.find("Put a point on the wrong side").text() == "✓"
    assert not app.all("Show: Raise C")
    offer(app, "nothing")
    assert not app.all("Things to try")


def test_a_far_point_that_the_region_reaches_is_said_to_be_no_outlier(newcomer):
    scene = edits.set_options(opening_scene(Task.NOVELTY), kernel=Rbf(8.0), nu=0.05)
    app = newcomer(scene)
    app.session.edit("Add", lambda scene: edits.add_points(scene, np.array([[2.5, 2.0]]), 0))
    app.settle()
    assert not app.session.frame.report.wrong[-1]
    assert "so it is not an outlier" in said(app, "What just happened")


@pytest.mark.parametrize("task", Task)
def test_each_thing_to_try_is_shown_explained_ticked_and_undone(newcomer, task, monkeypatch):
    monkeypatch.setattr(explain_tab, "_GLIDE_MILLISECONDS", 200)
    app = newcomer(opening_scene(task))
    start = app.scene
    for suggestion in (each for each in SUGGESTIONS if each.applies(start)):
        offer(app, suggestion.text)
        tick = app.find(suggestion.text)
        assert tick.text() == "○"
        app.press(f"Show: {suggestion.text}")
        key = suggestion.key_in(start)
        app.until(lambda key=key: key in app.session.state.guide.tried)
        assert tick.text() == "✓" or not tick.isVisible()
        if suggestion.demonstration:
            assert "…" not in said(app, "What just happened")
            app.key("Ctrl+Z")
            assert app.scene.problem_key == start.problem_key
            app.settle()
        else:
            assert "Step 1 adjusts points" in app.find("In this picture").text()
            assert not app.all("What just happened")


def test_a_push_that_does_not_move_the_boundary_is_said_to_be_cancelled(app):
    start = app.session.frame.report.solution.values
    offer(app, "Put a point on the wrong side")
    app.press("Show: Put a point on the wrong side")
    app.until(lambda: len(app.scene.points) > len(start))
    app.settle()
    assert app.session.frame.report.solution.values[:-1] == pytest.approx(start)
    assert "cancel it exactly. The boundary did not move." in said(app, "What just happened")


def test_the_prompt_for_a_move_avoids_the_points_that_it_asks_for(app):
    app.press("Solver")
    app.press("Choose the pair")
    app.catch_up()
    (card,) = (shape for shape in messages(app.session) if isinstance(shape, Card))
    assert card.at == "bottom"


def test_the_name_of_a_selected_point_gives_way_to_its_vote(app):
    app.click(app.scene.points[app.session.frame.report.support][0])
    app.press("Kernel")
    app.press("Votes view")
    app.press("New case")
    app.press("Show new case")
    app.settle()
    texts = [shape.text for shape in app.canvas.painted.plot.shapes if isinstance(shape, Text)]
    assert len(texts) >= 3 and not any(text.startswith("point") for text in texts)


def test_an_edit_by_hand_is_explained_and_ticked(app):
    app.click((-2.4, 1.6))
    assert said(app, "What just happened") == (
        "Point 21 was added beyond the margin. It is not a support vector, so it does not push on "
        "the boundary. The boundary did not move."
    )
    assert app.session.state.guide.tried == {"classify beyond"}
    assert "point 21" in app.words()


def test_an_edit_that_interrupts_the_search_is_explained_on_its_own(newcomer):
    app = newcomer(watching=Watching.SETTLE)
    app.session.set_solver(speed=0.001)
    app.click((0.1, 0.2))
    app.catch_up()
    assert not app.frame.timeline.finished
    app.type("Penalty C, typed", "0.1")
    app.key("End")
    app.until(lambda: said(app, "What just happened").startswith("Penalty C fell from 5 to 0.1"))


def test_a_trouble_is_cured_with_its_button(app):
    app.click((-1.5, 1.1), RIGHT)
    assert "No straight line separates these classes" in said(app, "Diagnosis")
    app.press("Use the RBF kernel")
    assert "A kernel says how similar" in said(app, "What just happened")
    assert app.scene.options.kernel.name == "rbf" and not app.all("Diagnosis")


def test_a_tiny_penalty_is_blamed_before_the_kernel(app):
    app.click((-1.5, 1.1), RIGHT)
    app.type("Penalty C, typed", "0.003")
    app.settle()
    assert "C is so small" in said(app, "Diagnosis")


def test_removing_the_selected_point_is_foretold(app):
    scene, row = app.scene, int(app.frame.report.alpha.argmax())
    app.click(scene.points[row])
    assert "exactly on the edge of the margin" in said(app, "The point's role")
    app.press("What if we remove it?")
    app.until(lambda: "would" in said(app, "Without the point"))
    rest = np.delete(scene.points, row, 0), np.delete(scene.labels, row)
    margin = 2 / np.linalg.norm(SVC(kernel="linear", C=5, tol=1e-9).fit(*rest).coef_)
    assert f"would be {number(margin)} instead of 1.84" in said(app, "Without the point")
    assert app.scene.points is scene.points


def test_each_task_starts_on_its_own_sample_unless_the_points_are_the_users(app):
    for name, title in (("Regress", "Sinc"), ("Novelty", "Clouds with strays")):
        app.press(name)
        app.settle()
        assert app.scene.title == title and app.frame.metrics.n_support < len(app.scene.points) / 4
    assert int(app.figures["outliers"]) > 3
    app.press("Classify")
    assert (app.scene.title, app.scene.options.kernel.name) == ("Two groups", "linear")
    app.click((-2.4, 1.6))
    points = app.scene.points
    app.press("Regress")
    assert app.scene.points is points


def test_after_clear_two_points_give_a_straight_boundary_with_a_margin(newcomer):
    app = newcomer(sample("moons", C=5))
    app.press("Clear")
    app.click((-1, 0))
    app.click((1, 0), RIGHT)
    app.settle()
    assert float(app.figures["margin width"]) == pytest.approx(2, abs=0.03)


def test_a_file_opened_from_the_first_screen_gets_the_default_kernel(app, tmp_path):
    (path := tmp_path / "a.csv").write_text("u,v,kind\n0,1,a\n1,0,b\n2,2,a\n3,1,b\n")
    app.drop(path)
    app.until(lambda: app.scene.axes)
    assert app.scene.options.kernel.name == "rbf"


def test_a_class_is_removed_from_its_buttons_menu(newcomer):
    app = newcomer(sample("clusters"))
    button, spot = app.find("Class 3"), QPoint(5, 5)
    QApplication.sendEvent(button, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, spot, spot))
    menu = QApplication.activePopupWidget()
    remove = next(action for action in menu.actions() if action.text() == "Remove")
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(remove).center())
    assert app.scene.classes == ("A", "B") and len(app.scene.points) == 60


@pytest.mark.parametrize("tab", Tab)
def test_a_tab_and_each_of_its_views_say_which_question_they_answer(app, tab):
    app.press(tab)
    pictures = app.all(*(f"{view.title} view" for view in VIEWS))
    assert len(pictures) == len(views_of(tab, app.scene))
    for button in (app.find(tab), *pictures):
        assert "?" in button.accessibleDescription(), button.accessibleName()


def test_a_readout_finds_its_point(app):
    app.press("Points view")
    app.press("Pushes")
    app.settle()
    view, alpha = app.chart, app.frame.report.alpha
    row = int(alpha.argmax())
    app.hover((row + 1, alpha[row] / 2), view)
    assert f"Point {row + 1}, class" in app.words(view) and number(alpha[row]) in app.words(view)
    assert app.session.state.pointer.hovered == (row,) and f"point {row + 1}" in app.words()


def test_the_kernel_tab_opens_with_the_similarity_around_a_point(newcomer):
    app = newcomer(sample("moons", 30))
    app.click(app.scene.points[4])
    app.press("Kernel")
    app.settle()
    view, points = app.chart, app.scene.points
    app.hover(points[9], view)
    (row,) = app.session.state.pointer.hovered
    expected = np.exp(-0.5 * ((points[4] - points[row]) ** 2).sum())
    assert f"Similarity to point 5: {number(expected)}" in app.words(view)


def test_a_two_class_machine_is_chosen_from_the_solver_tab(launch):
    app = launch(sample("clusters"))
    app.press("Pairs view")
    app.settle()
    view = app.chart
    cell, pair = view.plot().targets[1]
    app.click(cell.centre, view=view)
    assert app.scene.active_pair == pair == (0, 2)


@pytest.mark.parametrize(
    ("staging", "shown"),
    [
        (Staging(tab="Explain"), "In this picture"),
        (Staging(tab="Solver"), "Step chart"),
        (Staging(tab="Kernel"), "Similarity chart"),
        (Staging(tab="Evaluate"), "Result chart"),
        (Staging(tab="Tune"), "Tune by cross-validation"),
        (Staging(tab="Points"), "Add a row"),
        (Staging("gram", "Points"), "Matrix chart"),
    ],
)
def test_a_step_that_names_an_old_tab_shows_the_same_content(app, staging, shown):
    playback.begin(app.session, Lesson(steps=(Step(sample("moons", 30), staging),)))
    app.settle()
    assert app.all(shown)


def test_a_step_that_names_a_view_and_a_tab_lets_the_student_reach_both(app):
    staging = Staging("gram", "Points", controls=())
    playback.begin(app.session, Lesson(steps=(Step(sample("moons", 30), staging),)))
    app.press("Explain")
    app.press("Points view")
    assert app.all("Add a row")


@pytest.mark.parametrize("size", [(1024, 640), (1280, 720), (1920, 1080)])
def test_the_margin_s_arrow_stays_below_the_formula_card(launch, size):
    app = launch(opening_scene(), size, view="similarity")
    plot, layout = app.canvas.painted
    (arrow,) = (s for s in plot.shapes if isinstance(s, Segments) and s.arrows and len(s.ends) == 2)
    card_bottom = layout.area.top() + app.session.theme.px(52)
    assert layout.to_pixels(arrow.ends)[:, 1].min() > card_bottom


def name_box(name, layout, theme):
    box = label_box(name, layout, theme)
    return box.translated(name.shift[0], name.shift[1] + (0.5 - name.anchor[1]) * box.height())


def test_the_label_of_a_support_vector_avoids_the_name_of_a_moved_point(app):
    row = 12
    app.drag(app.scene.points[row], app.scene.points[row] + (0.45, -0.7))
    app.settle()
    (plot, layout), theme = app.canvas.painted, app.session.theme
    texts = {shape.text: shape for shape in plot.shapes if isinstance(shape, Text)}
    name = name_box(texts[f"point {row + 1}"], layout, theme)
    assert not name.intersects(label_box(texts["support vector"], layout, theme))


def test_the_name_of_a_point_moves_away_from_a_neighbour_above_it(app):
    app.click((2.4, 0.9))
    app.click((2.4, 0.55))
    app.settle()
    plot, layout = app.canvas.painted
    (name,) = (s for s in plot.shapes if isinstance(s, Text) and s.text == "point 22")
    box = name_box(name, layout, app.session.theme)
    assert not any(box.contains(x, y) for x, y in layout.to_pixels(app.scene.points).tolist())


@pytest.mark.parametrize("corner", [(-1, 1), (1, 1), (1, -1)])
def test_the_name_of_a_point_in_a_corner_stays_inside_the_plot(app, corner):
    view = app.canvas.painted.layout.view
    app.click(view.centre + 0.485 * view.size * corner)
    app.settle()
    plot, layout = app.canvas.painted
    (name,) = (s for s in plot.shapes if isinstance(s, Text) and s.text == "point 21")
    box = name_box(name, layout, app.session.theme)
    assert layout.area.adjusted(-2, -2, 2, 2).contains(box)


def test_the_letter_w_moves_away_from_a_point(app):
    def letter():
        app.settle()
        shapes = app.canvas.painted.plot.shapes
        return next(s.position for s in shapes if isinstance(s, Text) and s.text == "w")

    app.press("Solver")
    place = letter()
    app.click(place, button=RIGHT)
    assert np.hypot(*np.subtract(letter(), place)) > 0.3
    assert np.hypot(*(app.scene.points - letter()).T).min() > 0.15


def test_an_arrow_shows_the_direction_in_which_the_linear_kernel_rises(app):
    app.click(app.scene.points[4])
    app.press("Kernel")
    app.settle()
    shapes = app.chart.painted.plot.shapes
    (arrow,) = (shape for shape in shapes if isinstance(shape, Segments))
    multiples = arrow.ends[0] / app.scene.points[4]
    assert not arrow.starts.any() and multiples[0] == pytest.approx(multiples[1])
    assert multiples[0] > 1


def test_setting_rows_aside_is_one_change_although_the_scaling_follows(launch):
    app = launch(edits.set_scale(sample("moons"), Scale.STANDARD), view="test")
    app.press("Set aside")
    app.press("Explain")
    assert said(app, "What just happened").startswith(
        "28 points were taken out of training. The features were scaled again"
    )


def test_a_task_comes_back_as_it_was_left(app):
    app.session.edit("Set up", lambda _: sample("moons", C=100.0))
    before = app.scene
    for task in ("Regress", "Kernel PCA", "Classify"):
        app.press(task)
    assert app.scene.problem_key == before.problem_key


def test_leaving_the_summary_ends_its_demonstration(launch):
    app = launch(opening_scene(), view="summary")
    app.press("Show: Raise C")
    app.until(lambda: app.session.dragging)
    app.show("forces")
    assert not app.session.dragging
