"""A command that draws must fail if anything goes wrong inside the app."""

import pytest

from tests.support.processes import python

PRELUDE = """
import sys, threading
from svmstudio.app.run.display_check import prepare_display
prepare_display(offscreen=True)
from PySide6.QtCore import QTimer
from svmstudio.app.cli.main import main
from svmstudio.scene.engine.player import Player
from svmstudio.workbench.drawing import plot_scene
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.app.run import app
from svmstudio.workbench.canvas.canvas import Canvas
from svmstudio.app.panels.headline_bar import HeadlineBar
def fault(*_, **__):
    raise ZeroDivisionError("a planted fault")
def with_each_session(act, start=Session.__init__):
    Session.__init__ = lambda session, *rest: (start(session, *rest), act(session), None)[-1]
"""
IN_A_SESSION = {
    "a slot": "with_each_session(lambda _: QTimer.singleShot(0, fault))",
    "a job": "with_each_session(lambda session: run_job(session, fault, print))",
    "the solver": "Player.advance = fault",
}
IN_PAINTING = "plot_scene.paint_shapes = fault"
FAULTS = IN_A_SESSION | {
    "a thread": "app.apply_launch_options = lambda *_: threading.Thread(target=fault).start()",
    "a plot": "Canvas.plot = fault",
    "painting a plot": IN_PAINTING,
    "painting an axis": "plot_scene.PlotAxis.generateDrawSpecs = fault",
    "painting a widget": "HeadlineBar.cells = fault",
    "the last painting": "app.MainWindow.grab = lambda window, grab=app.MainWindow.grab: "
    "(window.session.fail(ZeroDivisionError('a planted fault')), grab(window))[1]",
}


def assert_fails(environment, fault, output, *arguments):
    script = f"{PRELUDE}{fault}\nsys.exit(main(sys.argv[1:]))"
    result = python(environment, "-c", script, *arguments, output)
    assert result.returncode == 1
    assert "a planted fault" in result.stderr
    assert not output.exists()


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_screenshot_fails(environment, tmp_path, fault):
    assert_fails(environment, fault, tmp_path / "out.png", "--screenshot")


@pytest.mark.parametrize("fault", [*IN_A_SESSION.values(), IN_PAINTING])
def test_a_handout_fails(environment, tmp_path, fault):
    assert_fails(environment, fault, tmp_path / "out.pdf", "handout", "1")


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_figure_fails(environment, tmp_path, kind):
    (data := tmp_path / "data.csv").write_text("a,b,class\n0,0,x\n1,1,y\n2,0,y\n")
    assert_fails(environment, IN_PAINTING, tmp_path / f"out.{kind}", "fit", data, "--figure")
