"""A returning user gets their own layout back, whichever version stored it."""

import json
import shutil

import pytest

from svmstudio.app.saving.preference_saver import PreferenceSaver
from svmstudio.app.saving.preferences import (
    read_preferences,
    state_from_preferences,
    update_preferences,
)
from svmstudio.scene.engine.frame import Watching
from svmstudio.views.table import shown_section
from svmstudio.workbench.session.layout_state import LayoutState
from svmstudio.workbench.session.state import Preferences
from tests.support.frozen import FROZEN


def stored_state(path):
    return state_from_preferences(read_preferences(path))


def test_the_window_writes_version_3(launch, tmp_path):
    app = launch(view="summary", more_options=False, watching=Watching.SETTLE)
    saver = PreferenceSaver(app.session, path := tmp_path / "preferences.json")
    app.session.set_guide(tried=frozenset({"classify step"}))
    for name in (
        "Things to try",
        "Show labels",
        "Show pushes",
        "More model options",
        "Kernel",
        "Gram view",
    ):
        app.press(name)
    app.menu("Show solutions instantly")
    app.menu("Dark")
    app.menu("Reduce motion")
    app.key("Ctrl+=", "[")
    app.session.set_layout(settings_width=301, pane_width=402)
    saver.close("")
    assert json.loads(path.read_bytes()) == json.loads((FROZEN / "preferences-3.json").read_bytes())


def test_version_3_opens_whole():
    state = stored_state(FROZEN / "preferences-3.json")
    assert state.layout == LayoutState(
        view="gram",
        pane_open=True,
        settings_open=False,
        more_options=True,
        labels=False,
        pushes=True,
        settings_width=301,
        pane_width=402,
    )
    assert state.preferences == Preferences(theme="dark", text_scale=1.15, reduced_motion=True)
    assert state.solver.watching is Watching.INSTANT
    assert state.guide.tried == {"classify step"}
    assert not state.guide.suggestions_open


def test_version_2_opens_whole():
    state = stored_state(FROZEN / "preferences-2.json")
    assert state.layout == LayoutState(
        view="similarity", pane_open=True, labels=False, settings_width=301, pane_width=402
    )
    assert state.guide.tried == {"classify drag"}
    assert not state.guide.suggestions_open


@pytest.mark.parametrize(("version", "view"), [(1, "map"), (2, "similarity"), (3, "gram")])
def test_the_window_opens_on_the_view_of_each_version(launch, version, view):
    app = launch(**vars(stored_state(FROZEN / f"preferences-{version}.json").layout))
    assert app.window.pane.isVisible()
    assert shown_section(app.session).name == view


@pytest.mark.parametrize(
    ("version", "stored", "view"),
    [
        (1, {}, "step"),
        (1, {"tab": "Tune"}, "map"),
        (1, {"tab": "Points"}, "points"),
        (1, {"tab": "Points", "second": "gram"}, "gram"),
        (2, {}, "summary"),
        (2, {"tab": "Solver", "second": None}, "step"),
        (2, {"tab": "Kernel"}, "similarity"),
        (2, {"tab": "Evaluate"}, "test"),
        (2, {"tab": "Kernel", "second": "pair"}, "pair"),
        (2, {"tab": "Kernel", "second": "unknown"}, "similarity"),
    ],
)
def test_an_earlier_version_keeps_its_content_once_it_is_rewritten(tmp_path, version, stored, view):
    path = tmp_path / "preferences.json"
    path.write_text(json.dumps({"format": "svmstudio-preferences", "version": version, **stored}))
    for _ in range(2):
        layout = stored_state(path).layout
        assert layout.view == view
        assert layout.labels == (version == 2)
        update_preferences(path, {"theme": "dark"})
    assert json.loads(path.read_text())["version"] == 3


def test_a_new_view_replaces_the_one_that_an_earlier_version_stored(tmp_path):
    shutil.copy(FROZEN / "preferences-2.json", path := tmp_path / "preferences.json")
    update_preferences(path, {"view": "race"})
    assert stored_state(path).layout.view == "race"
