"""Reads and works the window through the interface that screen readers use."""

import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleActionInterface
from PySide6.QtWidgets import QAbstractSlider, QLabel, QScrollBar, QWidget

from svmstudio.app.shell.announcer import Announcer
from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import KERNELS
from svmstudio.views.examples import bundled
from svmstudio.views.explain import explanations
from svmstudio.views.explain.maths.description import describe_picture
from svmstudio.views.table import VIEWS
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.shapes import Text
from svmstudio.workbench.session.layout_state import Drawer
from svmstudio.workbench.widgets import accessible, announcing
from svmstudio.workbench.widgets.plot_view import PlotView
from svmstudio.workbench.widgets.slider import Slider
from svmstudio.workbench.widgets.terms import TermLabel
from tests.support.lesson_driver import begin, click_on, rest

Role, Action = QAccessible.Role, QAccessibleActionInterface
reader = QAccessible.queryAccessibleInterface


@pytest.fixture(autouse=True)
def screen_reader(qapp):
    QAccessible.setActive(True)
    yield
    QAccessible.setActive(False)


def name_of(widget):
    return reader(widget).text(QAccessible.Text.Name)


def description_of(widget):
    return reader(widget).text(QAccessible.Text.Description)


def value_of(widget):
    return reader(widget).valueInterface().currentValue()


def act(widget, action):
    actions = reader(widget).actionInterface()
    assert action in actions.actionNames()
    actions.doAction(action)


def finish_speaking(app):
    announcer = app.window.findChild(Announcer)
    rest(app)
    while announcer.has_news:
        app.until(lambda: not announcer.has_news)
        rest(app)


def listen(app):
    """Return a list that collects what is announced from now on."""
    finish_speaking(app)
    heard = []
    app.window.findChild(Announcer).announced.connect(heard.append)
    return heard


# Text


def test_a_named_label_gives_its_text_too(app):
    finding = app.find("Finding")
    assert name_of(finding) == f"Finding: {finding.text()}"


def test_a_lesson_gives_its_words_and_its_formulas(app):
    begin(app, "slack", 1)
    words = app.find("Lesson text")
    assert "<img" in words.text()
    assert " xi " in name_of(words)
    assert not set(name_of(words)) & set("$\\\ufffc")


def test_an_option_gives_its_text_and_whether_it_is_chosen(app):
    begin(app, "rule", 6)
    option, text = app.find("Option B"), app.find("Text of option B")
    assert description_of(option) == text.spoken_text() != ""
    act(option, Action.pressAction())
    assert reader(option).state().checked


def test_the_headline_numbers_are_described(app):
    description = description_of(app.find("Headline numbers"))
    assert f"support vectors: {app.figures['support vectors']}" in description


def test_a_chart_gives_all_the_text_that_it_paints(launch):
    app = launch(bundled("penguins"), view="test")
    chart = app.window.pane.findChild(ChartView)
    texts = [shape.text for shape in chart.painted.plot.shapes if isinstance(shape, Text)]
    assert len(texts) >= 9
    assert not [text for text in texts if text not in description_of(chart)]


def test_the_main_plot_describes_the_present_result(app):
    app.type("Penalty C, typed", "0.01")
    app.settle()
    assert " ".join(describe_picture(app.frame)) in description_of(app.canvas)


def test_a_hidden_answer_is_neither_described_nor_announced(app):
    heard = listen(app)
    app.key("H")
    app.type("Penalty C, typed", "0.01")
    finish_speaking(app)
    assert "wrong" not in " ".join([description_of(app.canvas), *heard])
    assert not [text for text in heard if "support vector" in text]


def test_a_screen_reader_may_start_after_the_window(launch):
    QAccessible.setActive(False)
    n_interfaces = len(accessible._registered)
    app = launch()
    assert len(accessible._registered) == n_interfaces
    QAccessible.setActive(True)
    app.until(lambda: value_of(app.find("Penalty C")) == app.scene.options.C)


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.title)
def test_every_control_has_a_name_and_every_label_gives_its_text(launch, view):
    app, faults = launch(size=(1600, 1000)), set()
    for section in view.sections:
        if section.example and not section.applies(app.scene):
            app.session.edit("Example", lambda _, section=section: section.example())
        editing.show_view(app.session, section.name)
        for drawer in Drawer:
            app.session.set_layout(drawer=drawer)
            app.settle()
            faults |= {(section.name, *fault) for fault in _faults(app.window)}
    assert not faults


@pytest.mark.parametrize(("name", "index"), [("slack", 1), ("rule", 5), ("rule", 6)])
def test_a_lesson_has_no_such_faults(app, name, index):
    begin(app, name, index)
    finish_speaking(app)
    assert not set(_faults(app.window))


@pytest.mark.parametrize("keys", ["Ctrl+L", "Ctrl+T", "Ctrl+E"])
def test_the_course_the_editor_and_a_dialog_have_no_such_faults(app, keys):
    app.key(keys)
    app.settle()
    assert not set(_faults(app.window))


def _faults(window):
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or widget.focusProxy() or isinstance(widget, QScrollBar):
            continue
        is_control = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if is_control and not name_of(widget).strip():
            yield "has no name", type(widget).__name__
        is_answered_by_qt = not isinstance(reader(widget), accessible._Interface)
        if isinstance(widget, TermLabel | PlotView | Slider) and is_answered_by_qt:
            yield "has lost its interface", type(widget).__name__
        if isinstance(widget, QLabel) and any(map(str.isalnum, widget.text())):
            if name_of(widget) == widget.accessibleName() and "<div" not in widget.text():
                yield "hides its text", widget.accessibleName()
            if any(markup in name_of(widget) for markup in ("\ufffc", "\\", "</")):
                yield "has markup", name_of(widget)


# Values and actions


@pytest.mark.parametrize("typed", ["5", "0.025", "1e9", "inf"])
def test_a_slider_gives_its_real_value(app, typed):
    app.type("Penalty C, typed", typed)
    slider = app.find("Penalty C")
    assert value_of(slider) == float(typed)
    assert reader(slider).text(QAccessible.Text.Value) == app.find("Penalty C, typed").text()


def test_a_slider_denies_the_interfaces_that_it_lacks(app):
    slider = reader(app.find("Penalty C"))
    assert slider.textInterface() is None
    assert slider.editableTextInterface() is None


def test_a_slider_takes_a_real_value(app):
    reader(app.find("Penalty C")).valueInterface().setCurrentValue(12.5)
    assert app.scene.options.C == 12.5


def test_increase_and_decrease_move_every_slider_of_the_model(app):
    for kernel in KERNELS:
        editing.set_kernel(app.session, kernel)
        for slider in app.window.settings.findChildren(QAbstractSlider):
            if slider.isVisible() and not isinstance(slider, QScrollBar):
                first = value_of(slider)
                act(slider, Action.increaseAction())
                second = value_of(slider)
                assert second > first, name_of(slider)
                act(slider, Action.decreaseAction())
                assert value_of(slider) < second, name_of(slider)


def test_the_timeline_gives_and_takes_the_step(app):
    timeline, length = app.find("Timeline"), app.frame.timeline.length
    act(timeline, Action.decreaseAction())
    app.catch_up()
    assert app.frame.timeline.step == length - 1
    assert reader(timeline).text(QAccessible.Text.Value) == f"Step {length - 1:,} of {length:,}"


def test_a_player_gives_and_takes_its_moment(launch):
    app = launch(view="votes")
    slider = app.find("The votes")
    reader(slider).valueInterface().setCurrentValue(2)
    act(slider, Action.increaseAction())
    assert reader(slider).text(QAccessible.Text.Value) == f"3 of {slider.maximum()}"


def test_an_expander_says_whether_it_is_open(app):
    expander = app.find("More model options")
    assert reader(expander).state().expanded
    act(expander, Action.pressAction())
    assert not app.session.state.layout.more_options
    assert reader(expander).state().collapsed


@pytest.mark.parametrize("name", ["Regress", "Evaluate", "Settle", "Class 2"])
@pytest.mark.parametrize("action", [Action.pressAction(), Action.toggleAction()])
def test_a_tab_or_a_segment_is_chosen_and_says_so(app, name, action):
    choice = app.find(name)
    assert reader(choice).role() == Role.RadioButton
    assert not reader(choice).state().checked
    act(choice, action)
    app.session.changed.emit()  # This would take back a tick that had changed nothing.
    assert reader(choice).state().checked


def test_one_view_is_chosen(app):
    views = app.all(*(f"{view.title} view" for view in VIEWS))
    assert [reader(each).state().checked for each in views].count(True) == 1


def test_toggle_works_a_switch_once(app):
    switch = app.find("Show margin")
    before = app.scene.show
    act(switch, Action.toggleAction())
    assert app.scene.show != before
    app.press(switch.accessibleName())
    assert app.scene.show == before


def test_press_works_a_button(app):
    act(app.find("Clear"), Action.pressAction())
    app.until(lambda: not len(app.scene.points))


def test_a_combo_box_is_named_and_takes_a_choice(app):
    chooser = app.find("More kernels")
    labels = [each for each, _ in reader(chooser).relations(QAccessible.RelationFlag.Label)]
    assert [each.text(QAccessible.Text.Name) for each in labels] == ["More kernels"]
    act(chooser, Action.showMenuAction())
    rows = reader(chooser).child(0)
    row = rows.child(chooser.findText("Laplacian"))
    row.actionInterface().doAction(Action.toggleAction())
    assert app.scene.options.kernel.title == "Laplacian"
    assert reader(chooser).text(QAccessible.Text.Value) == "Laplacian"


# Announcements


def test_an_edit_is_announced_once_after_its_playback(launch):
    app = launch(watching=Watching.SETTLE)
    heard = listen(app)
    app.type("Penalty C, typed", "300")
    finish_speaking(app)
    assert heard == ["\n".join(explanations.last_change(app.session))]


def test_a_drag_is_announced_only_when_it_ends(app):
    heard, start = listen(app), app.scene.points[0]
    app.drag(start, start + 0.5, release=False)
    app.catch_up()
    app.until(lambda: not app.window.findChild(Announcer).has_news)
    assert not heard
    app.drag(start + 0.5, start + 0.6)
    finish_speaking(app)
    assert len(heard) == 1


def test_playback_is_not_announced(launch):
    app = launch(watching=Watching.SETTLE)
    heard = listen(app)
    app.press("Play or pause")
    finish_speaking(app)
    assert not heard


def test_a_view_announces_its_finding_once(app):
    heard = listen(app)
    editing.show_view(app.session, "votes")
    finish_speaking(app)
    assert len(heard) == 1
    assert heard[0].startswith(app.find("Finding").text())


def test_a_stage_announces_only_its_new_text(app):
    begin(app, "rule", 0)
    heard, opening = listen(app), app.find("Lesson text").spoken_text()
    click_on(app, "PgDown")
    finish_speaking(app)
    assert len(heard) == 1
    assert app.find("Lesson text").spoken_text().splitlines()[-1] in heard[0]
    assert opening not in heard[0]


def test_a_verdict_is_announced(app):
    begin(app, "rule", 5)
    heard = listen(app)
    for _ in range(2):
        app.type("Your answer", "12345")
        finish_speaking(app)
    assert [text.splitlines()[0] for text in heard] == ["Not yet."] * 2


def test_a_warning_appears_as_a_notification(app, monkeypatch):
    monkeypatch.setattr(announcing, "_USES_NOTIFICATION", True)
    app.type("Penalty C, typed", "much")
    finish_speaking(app)
    voice = app.window.findChild(announcing.Voice)
    assert reader(voice).role() == Role.Notification
    assert not reader(voice).state().invisible
    assert name_of(voice) == f"Warning: {app.status}"


def test_a_warning_is_sent_as_an_announcement(app, monkeypatch):
    messages = []

    def record(event):
        if event.type() == QAccessible.Event.Announcement:
            messages.append(event.message())

    monkeypatch.setattr(announcing, "_USES_NOTIFICATION", False)
    monkeypatch.setattr(QAccessible, "updateAccessibility", record)
    app.type("Penalty C, typed", "much")
    finish_speaking(app)
    assert messages == [f"Warning: {app.status}"]


def test_the_process_exits_cleanly_with_a_screen_reader(environment, tmp_path):
    script = (
        "from PySide6.QtGui import QAccessible\n"
        "from svmstudio.app.run.application import application\n"
        "from svmstudio.app.cli.main import main\n"
        "from svmstudio.workbench.widgets import accessible\n"
        "application()\n"
        "QAccessible.setActive(True)\n"
        f"main(['--screenshot', {str(tmp_path / 'window.png')!r}])\n"
        "assert accessible._registered\n"
    )
    variables = environment | {"QT_QPA_PLATFORM": "offscreen"}
    assert subprocess.run([sys.executable, "-c", script], env=variables).returncode == 0
