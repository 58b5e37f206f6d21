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
from tests.support.inspection import clipped_text, unfinished_charts
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table

SIZES = [(1024, 640), (1366, 768), (1920, 1080)]
SAME_IN_EVERY_SCENE = ("notes", "keys", "glossary", "cover")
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
def test_every_tab_and_view_fits_and_is_finished(launch, name):
    scene, faults = SCENES[name](), {}
    app = launch(replace(scene, pinned=scene), more_options=True)
    layouts = [
        {"tab": tab, "side_view": None} for tab in ("Explain", "Solver", "Kernel", "Evaluate")
    ]
    views = [view.name for view in VIEWS if view.applies(scene)]
    views = [view for view in views if name == "classify" or view not in SAME_IN_EVERY_SCENE]
    for size in SIZES:
        app.window.resize(*size)
        assert app.window.size().toTuple() == size
        # Text is most likely to be clipped at the smallest size, so no case leaves that out.
        shows_views = name == "classify" or size == SIZES[0]
        for layout in layouts + [{"side_view": view} for view in views if shows_views]:
            app.session.set_layout(**{"tab": "Explain", **layout})
            for fault in faults_in(app):
                faults.setdefault(fault, (size, layout))
            others = (app.window.settings, app.window.pane, app.window.pane)
            assert all(app.canvas.width() > w.width() for w in others if w.isVisible())
            assert layout["side_view"] or app.canvas.width() >= size[0] / 2 - 4
    assert not faults, "\n".join(map(str, faults.items()))


def test_the_inspection_finds_clipped_text_and_a_missing_title(launch):
    app = launch(view="multipliers")
    app.find("Present").setFixedWidth(30)
    plot = app.chart.painted.plot
    plot.axes = replace(plot.axes[0], title=""), plot.axes[1]
    assert list(clipped_text(app.window)) == ["QPushButton: Present"]
    assert list(unfinished_charts(app.window)) == ["How hard each point pushes lacks axis titles"]


def test_panels_are_resized_by_dragging_but_the_plot_keeps_half(launch):
    app = launch(size=(1600, 900))
    panels = app.window.settings.parent()
    assert isinstance(panels, QSplitter)
    before = app.window.pane.width()
    app.slide(panels.handle(2), QPoint(2, 200), QPoint(-18, 200))
    assert app.window.pane.width() == app.session.state.layout.pane_width > before + 15
    app.slide(panels.handle(2), QPoint(2, 200), QPoint(-900, 200))
    app.settle()
    assert 796 <= app.canvas.width() < 830


def test_an_unscaled_4k_display_gets_larger_text(launch):
    app = launch(opening_scene(), size=(3840, 2160), view="summary")
    assert app.session.theme.scale == 2 and not faults_in(app)


def test_the_left_panel_folds_if_a_narrow_window_must_show_the_inspector_and_a_view(launch):
    app = launch(size=(1024, 640), view="gram")
    assert app.window.settings.isVisible() and not app.window.pane.isVisible()
    app.key("]")
    assert app.window.pane.isVisible() and not app.window.settings.isVisible()
    app.key("[")
    assert app.window.settings.isVisible() and not app.window.pane.isVisible()
