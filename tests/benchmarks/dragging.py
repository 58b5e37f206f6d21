"""From a mouse move to the painted picture, in the real window with its pane open."""

import itertools
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider
from sklearn.svm import SVC

from svmstudio.app.run import app
from svmstudio.app.run.application import application
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.samples.samples import default_scene, with_sample
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import SampleSpec, Scene
from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.workbench.session.session import Session
from tests.benchmarks.solving import SHAPES, data
from tests.benchmarks.timing import Result, best_of
from tests.support.scenes import scene_of
from tests.support.states import state_with


def wait(condition):
    while not condition():
        application().processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def drag_in_window(scene, moves=80, **state):
    """The seconds from each move until its own solution has been painted, and the last frame."""
    application()
    session = Session(scene, state_with(watching=Watching.INSTANT, **state))
    with app.running(session, (1280, 720)) as window:
        canvas, painted, times = window.canvas, [None], []
        plot = canvas.plot
        canvas.plot = lambda: (painted.__setitem__(0, session.current_frame), plot())[1]
        wait(lambda: session.settled)
        grabbed = scene.points[[session.frame.report.alpha.argmax()]]
        at = QPoint(*np.rint(canvas.layout_for(scene).to_pixels(grabbed)[0]).astype(int).tolist())
        QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)
        for move in range(moves):
            began, painted[0] = time.perf_counter(), None
            QTest.mouseMove(canvas.viewport(), at + QPoint(6 + 2 * move, move))
            wait(lambda: painted[0] is not None and painted[0].timeline.finished)
            times.append(time.perf_counter() - began)
        return float(np.mean(times[3:])), painted[0]


def refit_and_redraw_field(X, y, figure):
    lines = np.linspace(-3, 3, 256)
    mesh = np.stack(np.meshgrid(lines, lines), axis=-1).reshape(-1, 2)
    peer = SVC(C=10, gamma=0.5).fit(X, y)
    field = peer.decision_function(mesh).reshape(256, 256)
    axes = figure.axes[0]
    axes.clear()
    axes.imshow(field, extent=(-3, 3, -3, 3), origin="lower")
    axes.contour(lines, lines, field, [-1, 0, 1])
    axes.scatter(*X.T, c=y)
    axes.scatter(*peer.support_vectors_.T, s=90, facecolors="none", edgecolors="k")
    figure.canvas.draw()
    return peer


def drags():
    figure = FigureCanvasAgg(Figure((7, 6))).figure
    figure.add_subplot()
    for shape in SHAPES[:3]:
        X, y = data(shape, 1000)
        ours, frame = drag_in_window(scene_of(X, y, kernel=Rbf(0.5), C=10.0), view="step")
        X = frame.scene.points
        theirs, peer = best_of(lambda X=X, y=y: refit_and_redraw_field(X, y, figure), 1.5)
        np.testing.assert_allclose(frame.report.values, peer.decision_function(X), atol=0.03)
        yield Result(f"1,000 {shape[0]}: {1 / ours:.0f} frames a second", ours, theirs)
    ours, _ = drag_in_window(scene_of(*data(SHAPES[0], 10_000), kernel=Rbf(0.5), C=10.0))
    yield f"  10,000 moons: {1 / ours:.0f} frames a second"


def slide_in_window(scene, name="Penalty C", moves=60, **state):
    """The seconds from each move of a slider until its result has been painted, and that result.

    The result is the frame, or the thirty other models if their view is open.
    """
    application()
    session = Session(scene, state_with(watching=Watching.INSTANT, **state))

    def result():
        frame, samples = session.current_frame, session.jobs.latest("samples")
        if not (frame and frame.timeline.finished):
            return None
        if state.get("view") != "samples":
            return frame
        return samples if samples and samples.scene.options == session.scene.options else None

    with app.running(session, (1280, 720)) as window:
        canvas, painted, times = window.canvas, [None], []
        plot = canvas.plot
        canvas.plot = lambda: (painted.__setitem__(0, result()), plot())[1]
        wait(lambda: session.settled)
        (slider,) = (s for s in window.findChildren(QSlider) if s.accessibleName() == name)
        at = QPoint(slider.width() // 8, slider.height() // 2)
        QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=at)
        for move in range(moves):
            began, painted[0], before = time.perf_counter(), None, session.scene.options
            QTest.mouseMove(slider, at + QPoint(2 + 2 * move, 0))
            if before != session.scene.options:
                wait(lambda: painted[0] is not None)
                times.append(time.perf_counter() - began)
        return float(np.mean(times[3:])), painted[0]


def wide_slides():
    scene = BUNDLED["breast-cancer"].scene(Scene(), "all")
    figure = FigureCanvasAgg(Figure((7, 6))).figure
    axes = figure.add_subplot()
    X, y = scene.data.points, scene.labels
    for kernel, along_f in itertools.product((Linear(), scene.options.kernel), (True, False)):
        shown = edits.set_plane(edits.set_kernel(scene, kernel), along_f=along_f)
        ours, frame = slide_in_window(shown)
        peer = SVC(kernel=kernel.name, C=frame.scene.options.C, gamma=scene.options.kernel.gamma)

        def refit_and_redraw(peer=peer):
            axes.clear()
            axes.scatter(f := peer.fit(X, y).decision_function(X), X[:, 0], c=y)
            figure.canvas.draw()
            return f

        theirs, f = best_of(refit_and_redraw, 1.5)
        np.testing.assert_allclose(frame.report.values, f, atol=0.03, rtol=0.03)
        view = "along f" if along_f else "slice"
        yield Result(f"{kernel.title}, {view}: {1 / ours:.0f} frames a second", ours, theirs)


def sample_slides():
    scene = with_sample(default_scene(), SampleSpec("moons", 100, 0.3))
    lines = np.linspace(-3, 3, 60)
    mesh = np.stack(np.meshgrid(lines, lines), axis=-1).reshape(-1, 2)
    for name in ("Penalty C", "Width σ"):
        ours, samples = slide_in_window(scene, name, view="samples")
        options, draws = samples.scene.options, samples.draws

        def refit_all(options=options, draws=draws):
            errors = []
            for sample in draws.samples:
                peer = SVC(C=options.C, gamma=options.kernel.gamma).fit(
                    sample.points, sample.labels
                )
                peer.decision_function(mesh)
                errors.append(1 - peer.score(draws.test.points, draws.test.labels))
            return errors

        theirs, errors = best_of(refit_all, 1.5)
        np.testing.assert_allclose(samples.test_errors, errors, atol=0.01)
        yield Result(f"{name}: {1 / ours:.0f} frames a second", ours, theirs)


_LAUNCH = """
import os, sys, time
from svmstudio.app.cli.main import main
from svmstudio.workbench.canvas.canvas import Canvas
plot, shown = Canvas.plot, []
def timed(self):
    shown.append(time.time() - float(sys.argv[1]))
    if self.session.frame and self.session.frame.field and self.session.frame.field.boundary:
        words = f"window after {shown[0]:.1f} s, first boundary after {shown[-1]:.1f} s"
        print(words, end="", flush=True)
        os._exit(0)
    return plot(self)
Canvas.plot = timed
main([])
"""


def launches():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | dict.fromkeys(
            ("NUMBA_CACHE_DIR", "XDG_STATE_HOME", "XDG_CONFIG_HOME"), folder
        )
        for which in ("first", "later"):
            command = [sys.executable, "-c", _LAUNCH, repr(time.time())]
            yield (
                f"  {which} launch: {subprocess.check_output(command, env=environment, text=True)}"
            )
