"""The rate at which Settle and Steps are painted, against a drag on the same points."""

import time
from itertools import product

import numpy as np

from svmstudio.app.run import app
from svmstudio.app.run.application import application
from svmstudio.scene.document import edits
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.player import Player
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.workbench.session.session import Session
from tests.benchmarks.dragging import drag_in_window, wait
from tests.benchmarks.solving import SHAPES, data
from tests.support.scenes import scene_of
from tests.support.states import state_with


def play(scene, watching, view):
    """Return the frames that are painted each second after a stray point is added, and the wait."""
    application()
    session = Session(scene, state_with(watching=watching, view=view))
    with app.running(session, (1280, 720)) as window:
        session.command(Player.finish)
        wait(lambda: session.settled)
        canvas, painted = window.canvas, {}
        plot = canvas.plot
        canvas.plot = lambda: (
            painted.setdefault(session.current_frame, time.perf_counter()),
            plot(),
        )[1]
        stray, began = (
            scene.points[scene.labels == 1].mean(axis=0, keepdims=True),
            time.perf_counter(),
        )
        session.edit("Add", lambda scene: edits.add_points(scene, stray, 0))
        if watching == Watching.STEPS:
            session.command(Player.replay)
        wait(lambda: session.settled)
    times = [each for frame, each in painted.items() if frame]
    return (len(times) - 1) / np.ptp(times), times[0] - began, times[-1] - began


def watching():
    for size, kernel, view in product((200, 2000), (Linear(), Rbf(0.5)), ("summary", "step")):
        scene = scene_of(*data(SHAPES[0], size), kernel=kernel, C=1.0)
        rates = {each: play(scene, each, view) for each in (Watching.SETTLE, Watching.STEPS)}
        drag, _ = drag_in_window(scene, view=view)
        texts = [
            f"{each} {rate:.0f} (from {1000 * first:.0f} ms to {last:.1f} s)"
            for each, (rate, first, last) in rates.items()
        ]
        yield f"  {size:,} points, {kernel.title}, {view}: {', '.join(texts)}, drag {1 / drag:.0f}"
