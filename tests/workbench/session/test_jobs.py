"""A job is given only its inputs, and one rule decides when an earlier result may be shown."""

import math
from dataclasses import replace
from functools import partial
from threading import Event

import pytest

from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.options import Options
from svmstudio.views.solver.race import RACE
from svmstudio.workbench.charts.view import ChartContext
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session import job_manager
from svmstudio.workbench.session.session import Session
from tests.support.scenes import sample
from tests.support.states import state_with
from tests.support.waiting import until


def count_points(scene, gate):
    while not gate.is_set():
        yield
    return len(scene.points), scene.options.C


QUICK = Job("quick", count_points, reads=Part.DATA)
LONG = replace(QUICK, kind="long", long=True)


@pytest.fixture
def session(qapp):
    session = Session(sample("moons", 20, C=7.0), state_with(watching=Watching.INSTANT))
    yield session
    session.close()


def finished(session, job):
    (gate := Event()).set()
    until(lambda: session.jobs.ask(job, session.scene, gate).done)
    return partial(session.jobs.ask, job), gate


def test_work_cannot_read_a_part_that_is_not_in_its_key(session):
    ask, gate = finished(session, QUICK)
    assert ask(session.scene, gate).value == (20, Options.C)
    assert ask(edits.set_options(session.scene, C=3.0), gate).done


def test_work_that_could_hold_other_inputs_is_refused(session):
    for work in (lambda: session.scene, partial(len, session.scene.points), session.scene.data_of):
        with pytest.raises(TypeError, match="plain function"):
            session.jobs.ask(Job("careless", work))


def test_an_earlier_result_of_a_quick_job_is_shown_until_it_is_overdue(session, qtbot, monkeypatch):
    (ask, _), gate = finished(session, QUICK), Event()
    monkeypatch.setattr(job_manager, "MAX_LAG_MS", math.inf)
    result = ask(session.scene, gate)
    assert (result.value, result.recent) == (None, (20, Options.C))
    monkeypatch.setattr(job_manager, "MAX_LAG_MS", 0)
    with qtbot.waitSignal(session.jobs.advanced, check_params_cb=lambda kinds: "quick" in kinds):
        pass  # This tells the plots that show it to paint again.
    result = ask(session.scene, gate)
    assert (result.recent, result.latest) == (None, (20, Options.C))
    section = replace(RACE, work=lambda _: result, draw=lambda *_: Plot())
    assert section.plot(ChartContext(session, session.theme, (400, 400))).stale


def test_an_earlier_result_of_a_long_job_is_overdue_at_once(session):
    ask, _ = finished(session, LONG)
    assert ask(session.scene, Event()).overdue


def test_a_job_ends_once_nothing_asks_for_it_whatever_has_changed(session):
    gate, wanted = Event(), [QUICK, LONG]
    session.results_changed.connect(
        lambda: [session.jobs.ask(job, session.scene, gate) for job in wanted]
    )
    session.set_pointer(active_class=1)
    wanted.remove(LONG)
    session.set_pointer(active_class=0)
    assert session.jobs.running("long")
    until(lambda: not session.jobs.running("long"))
    assert session.jobs.running("quick")
