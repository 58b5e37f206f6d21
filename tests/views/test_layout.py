"""No text is clipped and no chart is unfinished, in any task, tab or view, at any usual size."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QScrollArea, QSplitter

from svmstudio.data.columns.case_fields import typical_case
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.views.table import VIEWS
from svmstudio.workbench.session.layout_state import Drawer
from tests.support.inspection import clipped_text, unfinished_charts
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table

SIZES = [(1024, 640), (1366, 768), (1920, 1080)]
SAME_IN_EVERY_SCENE = ("notes", "keys", "cover")
SCENES = {
    **{task.value: lambda task=task: opening_scene(task) for task in Task},
    "fisher": lambda: sample("moons", 30, model="fisher"),
    "no-offset": lambda: sample("moons", 30, offset="none"),
    "file": lambda: edits.delete_points(
        penguins := BUNDLED["penguins"].scene(Scene()), list(range(1, len(penguins.points), 2))
    ),
    "all-features": lambda: with_new_case(hold_out(scene_of_table(patients_csv(50), "all"))),
    "slice": lambda: edits.set_plane(
        scene_of_table(patients_csv(40), "all", "pressure"), along_f=False
    ),
    "digits": lambda: edits.delete_points(
        digits := hold_out(BUNDLED["digits"].scene(Scene())), np.arange(60, len(digits.points))
    ),
}


def with_new_case(scene):
    return edits.set_probe(scene, typical_case(scene))


def faults_in(app):
    """Look at everything, scrolling down each panel as a user would."""
    app.settle()
    for area in app.window.findChildren(QScrollArea):
        bar = area.verticalScrollBar()
        while area.isVisible() and bar.value() < bar.maximum():
            bar.setValue(bar.value() + bar.pageStep())
            app.settle()
            QApplication.processEvents()
    QApplication.processEvents()
    app.settle()
    return [*clipped_text(app.window), *unfinished_charts(app.window)]


@pytest.mark.parametrize("name", SCENES)
def test_every_view_fits_and_is_finished(launch, name):
    scene, faults = SCENES[name](), {}
    app = launch(replace(scene, pinned=scene), reduced_motion=True)
    views = [each.name for view in VIEWS for each in view.offered(scene)]
    views = [view for view in views if name == "classify" or view not in SAME_IN_EVERY_SCENE]
    # Text is most likely to be clipped at the smallest size, so no case leaves that out.
    for size in SIZES if name in ("classify", "all-features") else SIZES[:1]:
        app.window.resize(*size)
        assert app.window.size().toTuple() == size
        for view in views:
            app.show(view, Drawer.OPTIONS if size == SIZES[1] else None)
            for fault in faults_in(app):
                faults.setdefault(fault, (size, view))
            assert app.window.settings.isVisible()
            assert app.window.plot_panel.width() >= size[0] / 2
    assert not faults, "\n".join(map(str, faults.items()))


def test_the_inspection_finds_clipped_text_and_a_missing_title(launch):
    app = launch(view="multipliers")
    app.find("Present").setFixedWidth(30)
    plot = app.chart.painted.plot
    plot.axes = replace(plot.axes[0], title=""), plot.axes[1]
    assert list(clipped_text(app.window)) == ["QPushButton: Present"]
    assert list(unfinished_charts(app.window)) == ["Pushes lacks axis titles"]


def test_panels_are_resized_by_dragging_but_the_plot_keeps_half(launch):
    app = launch(size=(1600, 900))
    panels = app.window.pane.parent()
    assert isinstance(panels, QSplitter)
    before = app.window.pane.width()
    app.slide(panels.handle(1), QPoint(2, 200), QPoint(22, 200))
    assert app.window.pane.width() == app.session.state.layout.pane_width < before - 15
    app.slide(panels.handle(1), QPoint(2, 200), QPoint(-900, 200))
    app.settle()
    assert 800 <= app.window.plot_panel.width() < 830


def test_an_unscaled_4k_display_gets_larger_text(launch):
    app = launch(opening_scene(), size=(3840, 2160), view="summary")
    assert app.session.theme.scale == 2 and not faults_in(app)


def test_a_window_too_narrow_for_both_panels_shows_the_one_that_was_asked_for(launch):
    app = launch(size=(900, 640))
    assert (app.window.settings.isVisible(), app.window.pane.isVisible()) == (True, False)
    app.key("]")
    assert (app.window.settings.isVisible(), app.window.pane.isVisible()) == (False, True)
    app.key("[")
    assert (app.window.settings.isVisible(), app.window.pane.isVisible()) == (True, False)
