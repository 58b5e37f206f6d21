import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QTableView,
    QWidget,
)
from scipy.optimize import minimize_scalar

from svmstudio.base import number
from svmstudio.scene.document import edits
from svmstudio.scene.solved.guess import score
from svmstudio.svm.kernels import Linear
from svmstudio.views.table import VIEWS
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.drawing.shapes import Image, Lines
from svmstudio.workbench.session.layout_state import Drawer
from svmstudio.workbench.session.panel_sizes import window_scale
from tests.support.lesson_driver import cue_of
from tests.support.scenes import sample, scene_of
from tests.support.solved import solution_of


def offered_sections(app):
    return [section for view in VIEWS for section in view.offered(app.scene)]


@given(st.lists(st.integers(-20, 20), min_size=4, max_size=4, unique=True), st.floats(-2, 3))
def test_a_drawn_line_gets_its_best_objective_and_never_beats_the_solver(ends, power):
    scene = edits.set_weight(sample("overlapping", 30, kernel=Linear(), C=10**power), 0, 2.0)
    (a, b, c, d), signs = np.array(ends) / 10, 2 * scene.labels - 1
    distances = signs * ((scene.points - (a, b)) @ (d - b, a - c)) / math.hypot(c - a, d - b)

    def objective(norm):
        return norm**2 / 2 + 10**power * (2 - scene.labels) @ np.maximum(0, 1 - norm * distances)

    best = minimize_scalar(objective, bounds=(-500, 500), options={"xatol": 1e-11}).fun
    result = score(replace(scene, guess=((a, b), (c, d))))
    assert result.objective == pytest.approx(best, rel=1e-6)
    assert result.objective >= solution_of(scene).objective * (1 - 1e-9)


def test_beat_the_solver(launch):
    app = launch(scene_of([[-1, 0], [-2, 1], [1, 0], [2, -1]], [0, 0, 1, 1], C=math.inf))
    app.key("T")
    app.drag((0.5, -1), (0.5, 1))
    app.settle()
    assert float(app.figures["your margin"]) == pytest.approx(1, abs=0.02)
    assert not [s for s in app.canvas.plot().shapes if isinstance(s, Image | Lines)]
    app.drag((-1.5, -1), (-1.5, 1))
    app.settle()
    assert list(app.figures.values()) == ["0", "1", "–", "∞"]
    app.drag((0.5, -1), (0.5, 1))
    app.press("Reveal")
    app.settle()
    assert (
        re.search(r"Yours is \d+% worse objective .* optimum 0.5", app.words())
        and app.figures["margin width"] == "2"
    )


def test_a_hidden_answer_shows_nowhere(launch):
    app = launch(view="multipliers", pane_open=True)
    app.key("H")
    app.hover(app.scene.points[0])
    app.settle()
    assert "α" not in app.words() and "support vectors" not in app.figures
    without_solution = {"gram", "spectrum", "similarity", "cover", "notes", "keys", "formulas"}
    for section in offered_sections(app):
        if section.name not in without_solution | {"points", "worked"}:  # These hide only a part.
            app.show(section.name, Drawer.MATHEMATICS)
            assert app.finding == "The answer is hidden.", section.name
            assert not [view for view in app.window.findChildren(ChartView) if view.isVisible()]
            assert not app.all("Explicit features", "The mathematics")
    app.show("points")
    assert "support vector" not in app.finding
    table = app.window.pane.findChild(QTableView)
    app.until(lambda: [k for k in range(8) if not table.isColumnHidden(k)] == [0, 1, 2, 3])
    app.key("H")
    assert "support vectors" in app.figures


def test_a_clicker_s_keys_hide_the_answer_only_while_presenting(app):
    app.key(".")
    assert app.scene.show.answer
    app.window.presentation.may_fill_screen = False
    app.key("F5", ".")
    assert not app.scene.show.answer
    app.key("B")
    assert app.scene.show.answer


def test_the_mathematics_of_the_table_keeps_a_hidden_answer_back(launch):
    app = launch(view="points")
    app.press("Mathematics")
    offset = number(app.frame.report.solution.expansion.b, 4)
    app.until(lambda: offset in app.find("The mathematics").text())
    app.key("H")
    app.settle()
    assert offset not in " ".join(label.text() for label in app.all("The mathematics"))


def test_present_enlarges_and_puts_everything_back(app):
    app.window.presentation.may_fill_screen = False
    app.key("F5")
    assert app.session.theme.scale == 1.5 and not app.window.settings.isVisible()
    assert "Point at a point" in cue_of(app)
    app.type("Penalty C, typed", "42")
    app.choose("Kernel", "Linear")
    assert (app.scene.options.C, app.scene.options.kernel) == (42, Linear())
    app.window.resize(1920, 1080)
    app.until(lambda: app.session.theme.scale == 2.25)
    app.key("Esc")
    assert app.session.theme.scale == window_scale(1920, 1080)
    assert app.window.settings.isVisible()
    assert app.window.pane_open


def test_points_are_placed_picked_moved_and_removed_by_keyboard(launch):
    app = launch(sample("xor"))
    app.key("Return", "Return", "Shift+Right", "Shift+Right", "Shift+Return")
    (first, second), labels = app.scene.points[4:], app.scene.labels[4:]
    assert first.tolist() == [0, 0] and second[0] > 0 == second[1] and labels.tolist() == [0, 1]
    app.key("J", "Alt+Up")
    assert app.scene.points[0, 0] == -1 < app.scene.points[0, 1]
    app.key("Del", "Esc")
    assert len(app.scene.points) == 5 and app.session.state.pointer.cursor is None


def test_the_lift_turns_by_keyboard(launch):
    app = launch(view="lift")
    before = app.session.state.charts.camera.azimuth
    app.chart.setFocus()
    app.key("Shift+Right")
    assert app.session.state.charts.camera.azimuth > before


def test_every_control_has_a_name_and_is_reached_by_tab(launch):
    app, faults = launch(more_options=True, pane_open=True, size=(1920, 1080)), set()
    app.key("Ctrl+T")
    for section in offered_sections(app):
        app.session.set_layout(view=section.name, drawer=Drawer.OPTIONS)
        app.finish_layout()
        for widget in app.window.findChildren(QWidget):
            control = isinstance(widget, QAbstractButton | QAbstractSlider | QComboBox | QLineEdit)
            if control and widget.isVisible() and not isinstance(widget, QScrollBar):
                reached = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                if not (widget.accessibleName() and widget.toolTip() and reached):
                    faults.add((type(widget).__name__, widget.accessibleName(), section.name))
    assert not faults


def test_help_lists_the_menus_keys_and_no_key_is_taken_twice(app):
    app.key("F1")
    page = app.find("Keys and terms").toPlainText()
    assert all(words in page for words in ("Beat the solver", "Ctrl+E", "Shift+arrows"))
    keys = [key.toString() for action in app.window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    assert "Mercer's condition" in page


def test_the_theme_follows_the_system_until_one_is_chosen(app, monkeypatch):
    hints = QGuiApplication.styleHints()
    monkeypatch.setattr(type(hints), "colorScheme", lambda _: Qt.ColorScheme.Dark)
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert app.window.grab().toImage().pixelColor(2, 300).lightness() < 60
    app.menu("Light")
    assert app.window.grab().toImage().pixelColor(2, 300).lightness() > 200


def test_tab_goes_round_the_whole_window(app):
    reached = set()
    for _ in range(90):
        app.key("Tab")
        reached.add(QApplication.focusWidget().accessibleName())
    assert {
        "Regress",
        "Course",
        "Clear",
        "Penalty C",
        "Main plot",
        "Timeline",
        "Evaluate",
    } <= reached


def test_notes_take_the_keys_as_they_open(app):
    points = app.scene.points
    app.menu("Notes")
    QTest.keyClicks(QApplication.focusWidget(), "no key")
    assert app.scene.notes == "no key" and app.scene.points is points
