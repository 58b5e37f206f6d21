"""The pane shows one view at a time, never moves a control, and is never a dead end."""

from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider, QWidget
from sklearn.svm import SVC

from svmstudio.app.panels.finding_box import show_example
from svmstudio.classroom.playing import playback
from svmstudio.course.format.staging import VIEW_NAMES
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import NU, Task
from svmstudio.views import examples
from svmstudio.views.table import VIEWS, located, open_section, open_view, views_of
from svmstudio.workbench.charts.view import WORKING, Finding, Tab
from svmstudio.workbench.drawing.shapes import Markers
from tests.support.driver import LEFT
from tests.support.scenes import sample

SECTIONS = [section for view in VIEWS for section in view.sections]
TABS = [tab.value for tab in Tab]


def places(app, *parents):
    """Return where each visible control of these widgets lies in the window."""
    app.settle()
    controls = [
        each for parent in parents for each in parent.findChildren(QWidget)
        if each.isVisible() and isinstance(each, QAbstractButton | QComboBox | QLineEdit | QSlider)
    ]  # fmt: skip
    return {each: QRect(each.mapTo(app.window, QPoint()), each.size()) for each in controls}


def outside_the_view(app):
    in_pane = places(app, app.window.pane)
    kept = {*TABS, "Enlarge the view"}
    boxes = {
        each: box
        for each, box in places(app, app.window).items()
        if each not in in_pane or each.accessibleName() in kept
    }
    return boxes | {app.canvas: app.canvas.geometry()}


@pytest.mark.parametrize("size", [(1024, 640), (1920, 1080)])
@pytest.mark.parametrize("make_scene", [opening_scene, partial(sample, "moons", 30)])
def test_no_control_moves_when_the_tab_the_view_or_the_section_changes(launch, make_scene, size):
    app = launch(make_scene(), size, view="summary", reduced_motion=True)
    fixed, n_seen = outside_the_view(app), 0
    for tab in Tab:
        app.press(tab.value)
        views = views_of(tab, app.scene)
        pictures = [places(app, app.window.pane)[app.find(f"{view.title} view")] for view in views]
        for view, picture in zip(views, pictures, strict=True):
            app.press(f"{view.title} view")
            titles = list(dict.fromkeys(each.title for each in view.offered(app.scene)))
            choices = {title: in_pane(app, title) for title in titles if len(titles) > 1}
            before = {
                title: places(app, app.window.pane)[choice] for title, choice in choices.items()
            }
            for title, choice in choices.items():
                QTest.mouseClick(choice, LEFT)
                assert open_section(app.session).title == title
                assert places(app, app.window.pane)[choice] == before[title]
                assert outside_the_view(app) == fixed
            assert places(app, app.window.pane)[app.find(f"{view.title} view")] == picture
            assert outside_the_view(app) == fixed
            n_seen += 1
    assert n_seen == 17


def in_pane(app, name):
    app.settle()
    return next(each for each in app.all(name) if app.window.pane.isAncestorOf(each))


def test_unfolding_moves_neither_its_own_toggle_nor_anything_above_it(launch):
    app = launch(sample("moons", 30), (1024, 640), view="test", more_options=False)
    left = places(app, app.window.settings)
    app.press("More model options")
    assert left.items() <= places(app, app.window.settings).items()
    toggle = app.find("Mathematics")
    before = places(app, app.window.pane)[toggle]
    app.press("Mathematics")
    assert places(app, app.window.pane)[toggle] == before
    assert "<img" in app.find("The mathematics").text()


@pytest.mark.parametrize("task", Task)
def test_a_tab_has_from_one_to_five_views(task):
    scenes = opening_scene(task), edits.set_task(examples.DIGITS(), task)
    assert {len(views_of(tab, scene)) for tab in Tab for scene in scenes} <= {1, 2, 3, 4, 5}


@pytest.mark.parametrize(
    "section", [each for each in SECTIONS if each.example], ids=lambda each: each.name
)
def test_an_example_suits_its_section_and_undo_returns_from_it(launch, section):
    app = launch(Scene(), view=section.name, reduced_motion=True)
    own = app.scene
    show_example(app.session, section)
    app.until(lambda: app.scene is not own)
    app.settle()
    assert open_section(app.session) is section
    finding = app.window.pane.finding_box.finding
    assert isinstance(finding, Finding)
    assert finding is not WORKING
    assert not finding.is_dull
    app.key("Ctrl+Z")
    assert app.scene is own


@pytest.mark.parametrize(
    "make_scene", [Scene, opening_scene, examples.MOONS, examples.THREE_CLASSES]
)
def test_a_view_that_does_not_suit_the_scene_offers_a_way_on(launch, make_scene):
    app = launch(make_scene(), reduced_motion=True)
    for section in (each for view in VIEWS for each in view.offered(app.scene)):
        app.show(section.name)
        box = app.window.pane.finding_box
        buttons = [each for each in box.findChildren(QAbstractButton) if each.isVisible()]
        assert buttons or isinstance(box.finding, Finding), section.name


def test_the_example_is_one_click_away(launch):
    app = launch(examples.MOONS(), view="hulls")
    assert "linear kernel" in app.finding
    app.press("Show an example")
    app.until(lambda: app.scene.title == "Two groups")
    assert app.finding.startswith("The gap between the hulls is")


@pytest.mark.parametrize("name", VIEW_NAMES)
def test_every_stored_name_opens_its_own_section_with_its_choice_marked(launch, name):
    view, section = located(name)
    scene = section.example() if section.example and name != "worked" else examples.MOONS()
    app = launch(scene, view=name, reduced_motion=True)
    assert open_section(app.session) is section
    assert app.find(f"{view.title} view").isChecked()
    if len({each.title for each in view.offered(scene)}) > 1:
        assert in_pane(app, section.title).isChecked()


def test_each_tab_and_view_keeps_its_place(app):
    app.press("Explain")
    app.press("Points view")
    app.press("KKT")
    app.press("Kernel")
    app.press("Gram view")
    app.press("Explain")
    assert open_section(app.session).name == "staircase"
    app.key("Ctrl+3")
    assert open_view(app.session).title == "Gram"


def test_a_view_that_stops_applying_gives_way_and_comes_back(launch):
    app = launch(view="forces")
    app.press("Regress")
    assert open_view(app.session).title == "Summary"
    app.key("Ctrl+Z")
    assert open_view(app.session).title == "Forces"


def test_an_enlarged_view_changes_places_with_the_plot(launch):
    app = launch(examples.CIRCLES(), view="rise", reduced_motion=True)
    plot_size, chart_size = app.canvas.size(), app.chart.size()
    app.press("Enlarge the view")
    app.settle()
    assert app.chart.width() == plot_size.width()
    assert app.canvas.width() == chart_size.width()
    app.key("Esc")
    app.settle()
    assert (app.canvas.size(), app.chart.size()) == (plot_size, chart_size)


def test_a_cell_of_the_confusion_matrix_rings_exactly_its_test_points(launch):
    scene = hold_out(sample("overlapping", kernel=Linear(), C=1.0))
    app = launch(scene, view="test")
    called = SVC(kernel="linear").fit(scene.points, scene.labels).predict(scene.tests.points)
    missed = scene.tests.points[(scene.tests.labels == 1) & (called == 0)]
    assert len(missed)
    (cell,) = (cell for cell, target in app.chart.plot().targets if target == (1, 0))
    app.click(cell.centre, view=app.chart)
    accent = app.session.theme.accent
    markers = [each for each in app.canvas.plot().shapes if isinstance(each, Markers)]
    (rings,) = (
        each
        for each in markers
        if each.styles[0].outline and each.styles[0].outline.colour == accent
    )
    np.testing.assert_array_equal(rings.coords, missed)


def test_without_test_points_a_cell_selects_the_training_points(launch):
    app = launch(sample("overlapping", kernel=Linear(), C=1.0), view="test")
    (cell,) = (cell for cell, target in app.chart.plot().targets if target == (0, 0))
    app.click(cell.centre, view=app.chart)
    assert str(len(app.session.selection)) in app.words(app.chart).split()
    assert set(app.scene.labels[app.session.selection]) == {0}


def test_the_legend_switches_the_plot_s_layers(launch):
    app = launch(sample("overlapping", kernel=Linear()))
    before = places(app, app.window.plot_panel)
    app.press("Show margin")
    app.press("Show slack")
    assert (app.scene.show.margins, app.scene.show.slack) == (False, True)
    assert places(app, app.window.plot_panel) == before


def test_a_lesson_on_probabilities_offers_their_switch(app):
    playback.begin_course(app.session, "margin")
    assert not app.all("Show probabilities")
    playback.begin_course(app.session, "probabilities")
    app.settle()
    assert app.all("Show probabilities")


def test_a_finding_does_not_answer_a_lesson_s_question(app):
    playback.begin_course(app.session, "validation", -1, -1)
    app.settle()
    assert app.session.state.playback.lesson.exercise
    assert app.find("Finding").text() == "Which C and σ should I choose?"
    assert not app.all("Details")


def test_a_view_that_a_student_opens_during_a_question_says_why_it_is_silent(app):
    playback.begin_course(app.session, "kernels", 3, -1)
    app.settle()
    app.search("how does smo work")
    app.settle()
    assert "Take a detour" in app.find("Details").text()
    app.press("Take a detour")
    app.settle()
    assert "The solver chooses how hard" in app.find("Details").text()


@pytest.mark.parametrize(
    ("model", "slider", "read"),
    [
        ("svc", "Penalty C", lambda options: options.C),
        ("nu-svc", NU.title, lambda options: -options.nu),
    ],
)
def test_strict_is_on_the_right_of_every_slider(launch, model, slider, read):
    app = launch(sample("moons", 30, model=model))
    before = read(app.scene.options)
    app.find(slider).setFocus()
    app.key("Right")
    assert read(app.scene.options) > before


@pytest.mark.parametrize("wrong", ["0", "x"])
def test_a_refused_value_can_be_typed_again_at_once(app, wrong):
    before = app.scene
    app.type("Penalty C, typed", wrong)
    app.key("0", ".", "2", "Return")
    assert app.scene.options.C == 0.2
    assert app.scene.points is before.points


def test_clear_starts_again_from_a_plain_model(launch):
    app = launch(examples.MOONS(C=0.001, class_weight={0: 9.0}))
    app.press("Clear")
    assert app.scene.options == opening_scene().options


def test_a_pair_s_machine_is_tested_on_its_own_two_classes(launch):
    scene = hold_out(examples.THREE_CLASSES(kernel=Linear(), C=0.01))
    app = launch(edits.set_focus(scene, (0, 2)), view="test")
    trained, tested = scene.labels != 1, scene.tests.labels != 1
    model = SVC(kernel="linear", C=0.01).fit(scene.points[trained], scene.labels[trained])
    n_right = (model.predict(scene.tests.points[tested]) == scene.tests.labels[tested]).sum()
    assert app.finding.startswith(f"{n_right} of {tested.sum()} test points are right")


def test_the_first_finding_leaves_no_gap_above_its_picture(launch):
    box = launch(opening_scene(), size=(1360, 800)).window.pane.finding_box
    assert box.height() <= box.layout().heightForWidth(box.width()) + box.headline.height()
