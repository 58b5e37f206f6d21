"""The interface thread's longest pause while the workers are busy, with each view open."""

import time

import numpy as np
from PySide6.QtCore import QTimer

from svmstudio.app.run import app
from svmstudio.app.run.application import application
from svmstudio.scene.document import edits
from svmstudio.svm.kernels import Rbf
from svmstudio.views.table import VIEWS
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from tests.benchmarks.dragging import wait
from tests.benchmarks.solving import SHAPES, data
from tests.support.scenes import scene_of
from tests.support.states import state_with

TARGETS = {1000: 33, 50_000: 100}
_MAX_SECONDS = 4


def longest_pause(session, view):
    """Open a view, change C, and return the longest gap in a 2 ms timer until the work ends.

    With no view, the pane is folded.
    """
    ticks, timer = [], QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    if view:
        editing.show_view(session, view)
    else:
        session.set_layout(pane_open=False)
    wait(lambda: len(ticks) > 20)
    penalty = 21 - session.scene.options.C
    session.edit("Change C", lambda scene: edits.set_options(scene, C=penalty))
    del ticks[:-1]
    wait(
        lambda: (
            (len(ticks) > 50 and session.settled and not session.jobs.busy)
            or ticks[-1] - ticks[0] > _MAX_SECONDS
        )
    )
    timer.stop()
    return 1000 * np.diff(ticks).max()


def stalls():
    application()
    for size, target in TARGETS.items():
        scene = scene_of(*data(SHAPES[0], size), kernel=Rbf(0.5), C=10.0)
        views = [None, *(section.name for view in VIEWS for section in view.offered(scene))]
        with app.running(session := Session(scene, state_with()), (1280, 720)):
            wait(lambda session=session: session.frame is not None)
            pauses = {view or "no view": longest_pause(session, view) for view in views}
        n_met, median = sum(p <= target for p in pauses.values()), np.median(list(pauses.values()))
        yield f"  {size:,} points: median {median:.0f} ms, {n_met} of {len(views)} within {target}"
        longest = sorted(pauses, key=pauses.get, reverse=True)[:6]
        yield "    " + ", ".join(f"{view} {pauses[view]:.0f}" for view in longest)
