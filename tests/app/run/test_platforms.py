"""What differs on Windows, on macOS and on other keyboards."""

import errno
import io
import re
import sys

import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from svmstudio.app.cli.main import PIPE_CLOSED, main
from svmstudio.app.run import display_check
from svmstudio.base.errors import DisplayError
from svmstudio.classroom.playing import playback
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.widgets import key_names
from tests.support.driver import LEFT, PLAIN, SHIFT
from tests.support.lesson_driver import click_on, rest, shown
from tests.support.processes import python

Modifier = Qt.KeyboardModifier


def test_no_shortcut_is_used_twice(app):
    keys = [keys.toString() for action in app.window.actions() for keys in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_the_search_offers_each_command_whose_keys_some_keyboards_lack(app):
    awkward = [
        action.iconText()
        for action in app.window.actions()
        if action.shortcuts() and not any(map(key_names.is_on_every_keyboard, action.shortcuts()))
    ]
    assert awkward == ["Rename the active class"]
    app.search("Go to the first step")
    app.until(lambda: app.frame.timeline.step == 0)
    app.search("Finish")
    app.until(lambda: app.frame.timeline.finished)
    app.key("Ctrl+K")
    QTest.keyClicks(app.window.search, "Rename")
    assert app.window.search.results[0].title == "Rename the active class"
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Escape)


def test_the_arrows_turn_a_lesson_unless_a_control_has_the_focus(app):
    playback.begin_course(app.session, "optimisers")  # It hides the plot, and asks for a number.
    rest(app)
    visited = []
    while (position := app.session.state.playback.lesson).name == "optimisers":
        assert (position.index, position.stage) not in visited
        visited.append((position.index, position.stage))
        click_on(app, "Down")
    app.find("Pointer").setFocus()
    click_on(app, "Up")
    assert app.session.state.playback.lesson.name == "optimisers"
    app.key("Ctrl+W")
    penalty = app.scene.options.C
    app.find("Penalty C").setFocus()
    app.key("Up")
    assert penalty < app.scene.options.C


@pytest.mark.parametrize(
    "held", [Modifier.ControlModifier | Modifier.AltModifier, Modifier.GroupSwitchModifier]
)
@pytest.mark.parametrize("box", ["Notes", "Penalty C, typed"])
def test_a_text_box_claims_a_bracket_typed_with_altgr(app, box, held):
    def is_claimed(key, modifiers, text):
        event = QKeyEvent(QEvent.Type.ShortcutOverride, key, modifiers, text)
        event.ignore()
        QApplication.sendEvent(QApplication.focusWidget(), event)
        return event.isAccepted()

    app.menu("Notes")
    app.find(box).setFocus()
    if sys.platform == "darwin":
        held = Modifier.AltModifier
    assert is_claimed(Qt.Key.Key_BracketLeft, held, "[")
    assert not is_claimed(Qt.Key.Key_L, Modifier.ControlModifier, "l")


def test_folding_the_pane_gives_the_keys_back_to_the_plot(app):
    app.menu("Notes")
    app.until(app.find("Notes").hasFocus)
    app.key("Ctrl+I")
    assert not app.window.pane.isVisible()
    assert app.canvas.hasFocus()


def test_escape_in_the_notes_gives_the_keys_back_to_the_plot(app):
    app.menu("Notes")
    app.until(app.find("Notes").hasFocus)
    app.key("Esc")
    assert app.canvas.hasFocus()


def test_a_mac_is_never_told_to_press_ctrl(launch, monkeypatch):
    monkeypatch.setattr(key_names, "sys", type("Mac", (), {"platform": "darwin"}))
    app = launch()
    tips = " ".join(widget.toolTip() for widget in app.window.findChildren(QWidget))
    assert "⌘L" in tips and not re.search(r"Ctrl|Alt\b", tips)
    app.key("F1")
    assert "⌘arrows" in app.find("Keys and terms").toPlainText()
    playback.begin_course(app.session, "margin", 3, -1)
    assert "⌘A" in shown(app, "Try")


def test_the_edit_menu_has_the_titles_that_mac_dialogs_look_for(app):
    assert {"Cut", "Copy", "Paste", "Select all"} <= {a.text() for a in app.window.actions()}
    size = len(app.scene.points)
    app.session.select([0, 1])
    app.key("Ctrl+X")
    assert len(app.scene.points) == size - 2
    app.key("Ctrl+V")
    assert len(app.scene.points) == size
    QApplication.clipboard().clear()


def test_a_trackpad_zooms_and_pans_a_chart(launch):
    app = launch(view="multipliers")
    (chart,) = (view for view in app.window.pane.findChildren(ChartView) if view.isVisible())
    whole, at = chart.plot().view, chart.painted.layout.area.center()
    pinch = QNativeGestureEvent(
        Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice(), 2,
        at, at, at, 1.0, QPointF(),
    )  # fmt: skip
    QApplication.sendEvent(chart.viewport(), pinch)
    app.settle()
    zoomed = chart.plot().view
    assert zoomed.size == pytest.approx(whole.size / 2, rel=0.01)
    QTest.mousePress(chart.viewport(), LEFT, SHIFT, at.toPoint())
    QTest.mouseMove(chart.viewport(), (at + QPointF(40, 0)).toPoint())
    QTest.mouseRelease(chart.viewport(), LEFT, PLAIN, at.toPoint())
    assert chart.plot().view.centre[0] < zoomed.centre[0]


def test_a_file_that_macos_asks_for_is_opened(environment, tmp_path):
    (path := tmp_path / "dropped.csv").write_text("a,b,kind\n0,0,x\n1,1,y\n2,0,y\n")
    script = f"""
from svmstudio.app.run.display_check import prepare_display
prepare_display(offscreen=True)
from PySide6.QtGui import QFileOpenEvent
from svmstudio.data.samples.samples import default_scene
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import UiState
from svmstudio.app.run import app
from svmstudio.app.run.application import application
application, session = application(), Session(default_scene(), UiState())
with app.running(session, None):
    application.sendEvent(application, QFileOpenEvent({str(path)!a}))
    while session.scene.axes is None:
        app.wait_for(session.changed)
print(session.scene.axes)
"""
    result = python(environment, "-c", script)
    assert result.stdout == "('a', 'b')\n", result.stderr


def test_a_qt_that_does_not_load_is_a_message_with_its_cause(monkeypatch):
    def fail(_):
        raise ImportError("DLL load failed while importing QtCore")

    monkeypatch.setattr(display_check, "import_module", fail)
    with pytest.raises(DisplayError, match=r"(?s)DLL load failed.*PySide6-Essentials<6\.10"):
        display_check.prepare_display(offscreen=True)


def test_windows_s_report_of_a_closed_pipe_is_understood(monkeypatch, tmp_path):
    class ClosedPipe(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    with ClosedPipe(tmp_path / "pipe", "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["lessons"]) == PIPE_CLOSED


def test_redirected_output_keeps_every_alphabet(environment, tmp_path):
    (path := tmp_path / "data.csv").write_text("x,σ,kind\n0,0,да\n1,1,нет\n", "utf-8")
    environment = environment | {"PYTHONUTF8": "0", "LC_ALL": "C.UTF-8"}
    result = python(environment, "-m", "svmstudio", "fit", path)
    assert "нет" in result.stdout and "σ" in result.stdout, result.stderr


def test_a_workbook_without_its_library_is_refused_with_the_reason(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    (path := tmp_path / "old.xls").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))
    assert main(["fit", str(path)]) == 2
    assert "Save it as .xlsx" in capsys.readouterr().err
