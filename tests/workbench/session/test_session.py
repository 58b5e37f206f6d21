"""The session works with no window."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from svmstudio import fit
from svmstudio.base import InputError
from svmstudio.classroom.playing import playback
from svmstudio.classroom.writing import authoring
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.engine.frame import Watching
from svmstudio.workbench.session.layout_state import Drawer
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Notice, Tool
from tests.support.scenes import sample
from tests.support.states import state_with

# Imports every module of the session, and solves a scene under a QCoreApplication.
WITHOUT_GUI = """
import importlib, pkgutil, sys
from PySide6.QtCore import QCoreApplication
from svmstudio.workbench import session as package
from svmstudio.data.samples.samples import default_scene
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import SolverState, UiState
for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
    importlib.import_module(module.name)
app = QCoreApplication([])
session = Session(default_scene(), UiState(solver=SolverState()))
session.frame_changed.connect(lambda: session.settled and app.quit())
session.sync()
app.exec()
print(session.frame.report.fitted.converged, "PySide6.QtGui" in sys.modules)
session.close()
"""


@pytest.fixture
def session(qapp):
    session = Session(sample("moons"), state_with(watching=Watching.INSTANT))
    yield session
    session.close()


def test_it_solves_with_qtcore_alone():
    command = [sys.executable, "-c", WITHOUT_GUI]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
    assert result.stdout.split() == ["True", "False"]


def test_an_edit_leads_to_a_frame_of_the_new_scene(session, qtbot):
    with qtbot.waitSignal(
        session.frame_changed, timeout=120_000, check_params_cb=lambda: session.settled
    ):
        session.edit("Add", lambda scene: edits.add_points(scene, np.array([[0.5, 0.5]]), 1))
    scene, options = session.scene, session.scene.options
    model = fit(scene.points, scene.labels, C=options.C, gamma=options.kernel.gamma, tol=1e-8)
    expected = model.decision_function(scene.points)
    assert session.frame.report.values == pytest.approx(expected, abs=1e-2)


def test_a_refused_edit_changes_only_the_status(session):
    def refuse(_):
        raise InputError("That cannot be done.")

    before = session.scene
    assert not session.edit("Try", refuse) and session.scene is before
    assert session.state.messages.notice == Notice("That cannot be done.", warning=True)


def test_a_setter_changes_only_the_fields_that_it_names(session):
    session.set_pointer(tool=Tool.SPRAY)
    session.set_pointer(active_class=1)
    assert (session.state.pointer.tool, session.state.pointer.active_class) == (Tool.SPRAY, 1)
    with pytest.raises(TypeError):
        session.set_pointer(tab="Kernel")


def test_a_batch_is_announced_once_and_complete(session):
    seen = []
    session.changed.connect(lambda: seen.append(session.state))
    with session.batch():
        session.set_layout(view="similarity")
        session.set_pointer(tool=Tool.ERASE)
    announced = [(state.layout.view, state.pointer.tool) for state in seen]
    assert announced == [("similarity", Tool.ERASE)]


def test_a_chart_s_zoom_lasts_until_the_view_changes(session):
    session.set_layout(view="map")
    session.set_charts(ranges={"map": Rect(0, 1, 0, 1)})
    session.set_layout(drawer=Drawer.OPTIONS, enlarged=True)
    assert "map" in session.state.charts.ranges
    session.set_layout(view="gram")
    assert not session.state.charts.ranges


def test_leaving_a_lesson_restores_the_scene_and_the_layout(session):
    session.set_layout(view="notes")
    session.set_pointer(tool=Tool.SELECT)
    scene, layout = session.scene, session.state.layout
    playback.begin_course(session, "lifting", 3)
    assert session.scene is not scene and session.state.layout != layout
    assert session.own_scene is scene and session.state.usual_layout == layout
    playback.leave(session)
    assert session.scene is scene and session.state.layout == layout
    assert session.state.pointer.tool == Tool.SELECT


def test_a_lesson_step_records_the_scene_and_the_view(session):
    session.set_layout(view="gram")
    authoring.add_step(session, pane_open=lambda: True)
    (step,) = session.state.authoring.draft.steps
    assert step.scene.points is session.scene.points
    assert step.staging.view == "gram"


def test_a_student_s_notes_are_recorded_with_no_window(session):
    playback.begin_course(session, "margin")
    session.edit("Write notes", lambda scene: replace(scene, notes="Wider is safer."))
    address = session.state.playback.lesson.address
    assert session.state.homework.work.work_on(address).notes == "Wider is safer."
