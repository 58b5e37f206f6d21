import gc
import os
import sys

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtGui import QGuiApplication

from svmstudio.app.run.application import choose_offscreen_font, limit_pixmap_cache
from svmstudio.app.run.display_check import prepare_display
from svmstudio.base.memory import share_one_heap
from svmstudio.base.processes import use_one_thread
from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.machines.warm_up import warm_up
from svmstudio.views.evaluate.maths import capacity, noise
from tests.support.driver import Driver
from tests.support.loops import signatures
from tests.support.states import state_with

# As in the window. BLAS's idle threads would also take the other test processes' time.
use_one_thread()
sys.setswitchinterval(0.001)
share_one_heap()
gc.disable()  # Qt crashes if another thread happens to collect one of its objects.
prepare_display(offscreen=True)
warm_up()  # Otherwise the cache would decide which tests run the compiled loops.

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SVMSTUDIO_EXAMPLES", "40")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # Otherwise each full collection would search every imported library again.


def pytest_runtest_logfinish():
    gc.collect(0)


@pytest.fixture(autouse=True)
def collector_stays_off():
    """A test that turned it on would make a later, innocent test crash now and then."""
    yield
    was_on = gc.isenabled()
    gc.disable()
    assert not was_on


@pytest.fixture
def environment(tmp_path):
    """The variables for a process that has no display, and a home folder of its own."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if "DISPLAY" not in name and not name.startswith(("XDG", "QT_", "PYTHONDONTWRITEBYTECODE"))
    }
    (home := tmp_path / "home").mkdir()
    # platformdirs asks Windows itself for its folders, unless these override them.
    on_windows = ("WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "USERPROFILE")
    return kept | dict.fromkeys(("HOME", *on_windows), str(home)) | {"PYTHONUTF8": "1"}


@pytest.fixture
def short_experiments(monkeypatch):
    """The window's tests need these experiments to end, and not to be precise."""
    monkeypatch.setattr(capacity, "N_ROUNDS", 3)
    monkeypatch.setattr(noise, "_N_REPEATS", 1)


@pytest.fixture
def launch(qtbot, caplog, short_experiments):
    """Opens real windows. The test fails if one logs an error, or has to compile a loop."""
    opened, compiled = [], signatures()
    choose_offscreen_font()
    limit_pixmap_cache()

    def launch(scene=None, size=(1280, 720), store=None, **state):
        state = state_with(
            **{"watching": Watching.INSTANT, "view": "step", "more_options": True, **state}
        )
        opened.append(Driver(qtbot, scene, state, size, store))
        opened[-1].settle()
        return opened[-1]

    yield launch
    for driver in opened:
        driver.close()
    # With no display, the clipboard outlives Python, and copied points would crash the exit.
    QGuiApplication.clipboard().clear()
    assert not [record.exc_info for record in caplog.get_records("call") if record.exc_info]
    assert signatures() == compiled


@pytest.fixture
def app(launch):
    return launch()
