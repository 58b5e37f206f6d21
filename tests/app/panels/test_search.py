"""One search box finds views, commands, lessons and terms, and the menus stay short."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.data.samples.starting import opening_scene
from svmstudio.views.table import open_section
from tests.support.scenes import sample

QUESTIONS = {
    "how good is my model?": "test",
    "which C and gamma should I pick": "map",
    "is it overfitting": "curves",
    "how can a kernel bend the line": "rise",
    "which points are misclassified": "mistakes",
    "do I need more data": "learning",
    "what kernel is best": "kernels",
    "predict a new point": "case",
    "how does smo work": "step",
    "what is the solver doing while the line moves": "step",
    "confusion matrix": "test",
    "most important points": "forces",
    "is a different kernel better": "kernels",
    "will it work on new data": "test",
    "can I trust this model": "test",
    "ROC": "roc",
    "shatter": "labellings",
    "solve by hand": "worked",
}


def test_a_plain_question_opens_its_view(launch):
    app = launch(scene := sample("moons", 30))
    for question, name in QUESTIONS.items():
        app.session.edit("Start again", lambda _: scene)
        app.show("summary")
        app.search(question)
        assert open_section(app.session).name == name, question


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("what is a kernel?", "Kernel K"),
        ("what does C do?", "Penalty C"),
        ("what does slack mean", "Slack ξ"),
        ("tour", "Manual"),
        ("threshold", "Test: Threshold"),
    ],
)
def test_the_first_result_comes_once(app, query, first):
    QTest.keyClicks(app.window.search, query)
    results = [(each.kind, each.title) for each in app.window.search.results]
    assert first in [title for _, title in results[: 1 + (query == "threshold")]]
    assert len(set(results)) == len(results)


def test_a_question_is_answered_on_the_user_s_own_points_if_it_can_be(launch):
    app = launch(opening_scene(), view="summary")
    app.search("what value of C should I pick")
    assert open_section(app.session).name == "curves"


def test_it_runs_a_command_that_no_menu_lists(app):
    app.search("snap to grid")
    assert app.scene.snap


def test_it_defines_a_term(app):
    app.search("Slack")
    app.settle()
    assert app.find("Keys and terms").toPlainText().startswith("Terms\nSlack")


def test_it_begins_a_lesson(app):
    app.search("lesson handwritten digits")
    assert app.session.state.playback.lesson.name == "digits"


def test_it_unfolds_the_options_that_were_asked_for(app):
    app.search("type my own kernel formula")
    assert app.find("Your own kernel").isVisible()


def test_a_view_that_needs_other_data_brings_an_example(app):
    app.search("which features matter")
    app.until(lambda: app.scene.wide)
    assert open_section(app.session).name == "importance"


def test_typing_fires_no_shortcut_and_escape_leaves(app):
    scene = app.scene
    app.key("Ctrl+K")
    QTest.keyClicks(app.window.search, "k n h 2")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)
    assert app.scene is scene
    assert app.window.search.text() == ""
    assert QApplication.activePopupWidget() is None


def n_items(menu):
    """Count a submenu and each of its entries."""
    actions = [each for each in menu.actions() if each.isVisible() and not each.isSeparator()]
    return sum(1 + (n_items(each.menu()) if each.menu() else 0) for each in actions)


def test_the_menus_have_at_most_sixty_items(app):
    assert sum(n_items(each.menu()) for each in app.window.menuBar().actions()) <= 60


def test_it_loads_a_sample_by_its_name(launch):
    app = launch(opening_scene())
    app.search("two moons")
    assert app.scene.sample_spec.name == "moons"
