"""The gallery of samples."""

from dataclasses import replace

import pytest


@pytest.mark.parametrize(("loaded", "other"), [("Iris", "Penguins"), ("Two moons", "Iris")])
def test_the_loaded_sample_is_ticked_whatever_the_scene_is_called(app, loaded, other):
    app.press("Samples")
    app.press(loaded)
    app.session.edit("Rename", lambda scene: replace(scene, title=other))
    app.press("Samples")
    assert app.find(loaded).isChecked()
    assert not app.find(other).isChecked()
