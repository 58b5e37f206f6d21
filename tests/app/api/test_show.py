"""`show` and a model's picture, from hosts that have a Qt of their own."""

import base64
import io
import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import svmstudio
from svmstudio.workbench.drawing.theme import LIGHT
from tests.support.oracles import two_classes
from tests.support.processes import python

NOTEBOOK = Path(__file__).parents[3] / "examples" / "notebook.ipynb"
# Python loads this in every process. In the window's, it plays a user who adds a point and leaves.
USER = """
import os, pathlib, sys
if "answer_call" in " ".join(sys.orig_argv) and os.environ.get("QT_QPA_PLATFORM"):
    sys.modules["numba"] = None  # Loading it would take most of each test's time.
    from svmstudio.app.run.display_check import prepare_display
    prepare_display(offscreen=True)
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtTest import QTest
    from svmstudio.app.run import app

    def act(window):
        QTest.mouseClick(window.canvas.viewport(), Qt.MouseButton.RightButton)
        pathlib.Path(__file__).with_name("axes").write_text(str(window.session.scene.axes))
        given = window.session.state.solver.given
        pathlib.Path(__file__).with_name("fault").write_text(str(given and given.report.fault))
        if "STAY" not in os.environ:
            window.close()

    wait = app.wait_until_closed
    app.wait_until_closed = lambda window: QTimer.singleShot(0, lambda: act(window)) or wait(window)
"""
HOSTS = {
    "PySide6 imported": ("PySide6", "import PySide6.QtWidgets"),
    "PyQt6 only installed": ("PyQt6", ""),
    "PyQt5 imported": ("PyQt5", "import PyQt5.QtWidgets"),
    "PyQt5 running": ("PyQt5", "from PyQt5.QtWidgets import QApplication as A; app = A([])"),
    "PyQt6 running": ("PyQt6", "from PyQt6.QtWidgets import QApplication as A; app = A([])"),
    "pyqtgraph on PyQt6": ("PyQt6", "os.environ['PYQTGRAPH_QT_LIB'] = 'PyQt6'; import pyqtgraph"),
    "IPython with %gui qt5": (
        "PyQt5",
        "from IPython.terminal.interactiveshell import TerminalInteractiveShell as S\n"
        "from prompt_toolkit import application, output\n"
        "with application.create_app_session(output=output.DummyOutput()):\n"
        "    S.instance(simple_prompt=False).run_line_magic('gui', 'qt5')",
    ),
}


@pytest.fixture
def with_user(environment, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(USER)
    return environment | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": str(tmp_path)}


@pytest.mark.parametrize(("binding", "set_up"), HOSTS.values(), ids=HOSTS)
def test_show_works_in_any_host_and_leaves_it_as_it_was(with_user, binding, set_up):
    if not find_spec(binding):
        pytest.skip(f"{binding} is installed for the tests only on Linux and Windows x64")
    script = f"""
import os, sys
{set_up}
import svmstudio
def state():
    return dict(os.environ), {{m for m in sys.modules if "qt" in m.lower() or "Side" in m}}
before = state()
X, y = svmstudio.show([[0, 0], [1, 1]], ["no", "yes"])
print(X.shape, y.tolist(), state() == before)
"""
    result = python(with_user, "-c", script)
    assert result.stdout.endswith("(3, 2) ['no', 'yes', 'yes'] True\n"), result.stderr


def test_show_takes_one_s_own_steps_to_the_window(with_user, tmp_path):
    script = "import svmstudio; svmstudio.show([[0, 0], [1, 1]], [0, 1], steps=[[0, 0], [0.5, 0]])"
    python(with_user, "-c", script)
    assert (tmp_path / "fault").read_text() == "balance"


def test_show_joins_a_pyside_application_and_keeps_its_settings(environment):
    script = """
import gc, os, signal, svmstudio, sys
from svmstudio.app.run.display_check import prepare_display
prepare_display(offscreen=True)
from PySide6.QtCore import QTimer, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
app = QApplication([])
app.setStyle("Windows")
gc.disable()
def state():
    settings = sys.excepthook, sys.getswitchinterval(), signal.getsignal(signal.SIGINT)
    return app.style().name(), app.font(), app.topLevelWidgets(), gc.isenabled(), settings
def click():
    window = next(w for w in app.topLevelWidgets() if "SVM Studio" in w.windowTitle())
    QTest.mouseClick(window.canvas.viewport(), Qt.MouseButton.RightButton)
    window.close()
before = state()
for labels in (["no", "yes"], [-1, 1]):
    QTimer.singleShot(0, click)
    X, y = svmstudio.show([[0, 0], [1, 1]], labels, kernel="poly")
    print(X.shape, y.tolist(), state() == before)
"""
    result = python(environment, "-c", script)
    expected = "(3, 2) ['no', 'yes', 'yes'] True\n(3, 2) [-1, 1, 1] True\n"
    assert (result.stdout, result.returncode) == (expected, 0), result.stderr


@pytest.mark.parametrize(
    ("arguments", "axes"),
    [
        ("table[['age', 'pay']], table.kind", "('age', 'pay')"),
        ("table[['age']], table.pay, model='svr'", "('age', 'pay')"),
        ("pd.DataFrame([[0, 0], [1, 1]]), [0, 1], kernel='exp(-dist)'", "None"),
    ],
)
def test_a_dataframe_s_columns_name_the_axes(with_user, tmp_path, arguments, axes):
    script = f"""
import pandas as pd, svmstudio
table = pd.DataFrame({{"age": [20, 60], "pay": [1, 3], "kind": ["a", "b"]}})
print(len(svmstudio.show({arguments})[0]))
"""
    result = python(with_user, "-c", script)
    assert result.stdout == "3\n", result.stderr
    assert (tmp_path / "axes").read_text() == axes


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_interrupting_the_host_closes_the_window_and_keeps_the_edits(with_user, tmp_path, qtbot):
    script = "import svmstudio; print(len(svmstudio.show([[0, 0], [1, 1]], [0, 1])[0]))"
    with subprocess.Popen(
        [sys.executable, "-c", script], env=with_user | {"STAY": "1"}, stdout=subprocess.PIPE,
        text=True, start_new_session=True,
    ) as host:  # fmt: skip
        try:
            qtbot.waitUntil((tmp_path / "axes").exists, timeout=120_000)
        finally:
            os.killpg(host.pid, signal.SIGINT)
        assert host.communicate(timeout=60)[0] == "3\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_show_without_a_display_raises_a_display_error(environment):
    result = python(environment, "-c", "import svmstudio; svmstudio.show()")
    assert "DisplayError: There is no display" in result.stderr


def has_colour(png, colour):
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    return (pixels == list(bytes.fromhex(colour[1:]))).all(axis=2).any()


@pytest.mark.parametrize(
    ("n_features", "options"),
    [(2, {}), (1, {"model": "svr"}), (5, {"kernel": "exp(-dist)"}), (2, {"model": "kpca"})],
)
def test_a_model_has_a_picture(n_features, options):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, n_features))).add_prefix("<b>")
    png = svmstudio.fit(X, np.arange(40) % 2, **options)._repr_png_()
    assert Image.open(io.BytesIO(png)).size == (800, 600)
    assert options.get("model") or all(has_colour(png, c) for c in LIGHT.classes[:2])


def test_a_model_that_cannot_be_drawn_says_why():
    model = svmstudio.fit(two_classes(0, 24)[0], np.arange(24) % 12)
    with pytest.warns(UserWarning, match="cannot be drawn.*12 classes"):
        assert model._repr_png_() is None


@pytest.mark.filterwarnings("ignore:Proactor event loop:RuntimeWarning")  # from zmq, on Windows
def test_the_example_notebook_runs(with_user):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute(env=with_user)
    outputs = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    pictures = [base64.b64decode(data["image/png"]) for data in outputs if "image/png" in data]
    assert len(set(pictures)) == 3 and all(has_colour(p, LIGHT.classes[0]) for p in pictures)
