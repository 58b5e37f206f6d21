"""A returning user gets their own layout back, whichever version stored it."""

import json

import pytest

from svmstudio.app.saving.preferences import (
    read_preferences,
    state_from_preferences,
    update_preferences,
)
from svmstudio.workbench.session.state import LayoutState
from tests.support.frozen import FROZEN


def test_version_2_opens_whole():
    state = state_from_preferences(read_preferences(FROZEN / "preferences-2.json"))
    assert state.layout == LayoutState(
        view="similarity", labels=False,
        settings_width=301, pane_width=402, side_view_share=0.35,
    )  # fmt: skip
    assert state.guide.tried == {"classify drag"} and not state.guide.experiments_open


@pytest.mark.parametrize(
    ("stored", "tab", "side_view"),
    [
        ({}, "Solver", None),
        ({"tab": "Tune"}, "Evaluate", None),
        ({"tab": "Points"}, "Explain", "points"),
        ({"tab": "Points", "second": "gram"}, "Points", "gram"),
    ],
)
def test_version_1_keeps_its_content_even_once_it_is_rewritten(tmp_path, stored, tab, side_view):
    path = tmp_path / "preferences.json"
    path.write_text(json.dumps({"format": "svmstudio-preferences", "version": 1, **stored}))
    for _ in range(2):
        layout = state_from_preferences(read_preferences(path)).layout
        assert (layout.tab, layout.view, layout.labels) == (tab, side_view, False)
        update_preferences(path, {"theme": "dark"})
    assert json.loads(path.read_text())["version"] == 2
