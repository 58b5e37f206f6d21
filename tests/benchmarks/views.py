"""The time and the memory that each view needs to finish, at two sizes."""

import time
import tracemalloc
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer

from svmstudio.app.run import app
from svmstudio.app.run.application import application
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Watching
from svmstudio.svm.kernels import Linear, Polynomial
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.tuning import with_pin
from svmstudio.views.table import VIEWS
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from tests.benchmarks.dragging import wait
from tests.support.scenes import sample
from tests.support.states import state_with
from tests.support.tables import patients_csv, scene_of_table

SIZES = (1000, 10_000)
_MAX_SECONDS = 30


def digits(size):
    """The handwritten digits, which are repeated with noise, with a share of them held out."""
    scene, rng = BUNDLED["digits"].scene(Scene()), np.random.default_rng(0)
    rows = rng.integers(len(scene.points), size=size)
    noise = rng.integers(-2, 3, (size, scene.n_features))
    points = (scene.points[rows] + noise).clip(0, 16)
    return hold_out(replace(scene, points=points, labels=scene.labels[rows], source=None))


def _machine(task, name):
    return lambda size: edits.set_options(sample("moons", size), task=task, model=name)


# A view is timed on the first of these that it can show.
SCENES = {
    "moons": lambda size: sample("moons", size),
    "a line": lambda size: sample("separable", size, kernel=Linear()),
    "no offset": lambda size: sample("moons", size, offset="none"),
    "clusters": lambda size: sample("clusters", size),
    "a file": lambda size: hold_out(scene_of_table(patients_csv(size), "all")),
    "digits": digits,
    # These machines take at most 6,000 points, so they get half as many.
    "Fisher": lambda size: _machine(Task.CLASSIFY, "fisher")(size // 2),
    "PCA": lambda size: _machine(Task.FEATURES, "kpca")(size // 2),
    "quadratic": lambda size: sample("circles", size, kernel=Polynomial(2)),
    "a pin": lambda size: edits.set_options(with_pin(sample("moons", size)), C=10.0),
}
# On the first scene that they can show, these views would only give their reason for refusing.
_OWN_SCENES = {"features": "quadratic", "lines": "a line", "pinned": "a pin"}


def can_show(section, scene):
    return section.applies(scene) and not section.obstacle(scene)


def seconds_to_finish(scene, name, on_start=lambda: None):
    session, tick = (
        Session(scene, state_with(watching=Watching.INSTANT, pane_open=False)),
        QTimer(interval=10),
    )
    with app.running(session, (1280, 720)) as window:
        tick.start()
        wait(lambda: session.settled and not session.jobs.busy)
        on_start()
        began = time.perf_counter()
        editing.show_view(session, name)

        def is_finished():
            if session.settled and not session.jobs.busy:
                window.repaint()  # A view asks for its work when it is painted.
                return session.settled and not session.jobs.busy
            return time.perf_counter() - began > _MAX_SECONDS

        wait(is_finished)
        return time.perf_counter() - began


def megabytes_at_peak(scene, name):
    """Tracing slows the work, so this is a run of its own. It counts NumPy's arrays."""
    seconds_to_finish(scene, name, tracemalloc.start)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def views():
    application()
    small, large = SIZES
    yield f"  {'view':<24}{small:>9,} points{large:>9,} points, and the memory added at its peak"
    examples = {title: make(small) for title, make in SCENES.items()}
    for section in (section for view in VIEWS for section in view.sections):
        name = section.name
        suitable = (title for title, scene in examples.items() if can_show(section, scene))
        title = _OWN_SCENES.get(name) or next(suitable)
        make = SCENES[title]
        cells = "".join(f"{seconds_to_finish(make(size), name):14.2f} s" for size in SIZES)
        yield f"  {name:<14}{title:<10}{cells}{megabytes_at_peak(make(large), name):8.0f} MB"
