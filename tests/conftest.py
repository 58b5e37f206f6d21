import os

import pytest
from hypothesis import HealthCheck, settings

from svmstudio.machines.warm_up import warm_up
from svmstudio.memory import share_one_heap
from svmstudio.ui.display_check import prepare_display

share_one_heap()
prepare_display(offscreen=True)
warm_up()  # Otherwise the cache would decide which tests run the compiled loops.

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("SVMSTUDIO_EXAMPLES", "40")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def environment(tmp_path):
    """The variables for a process that has no display, and a home folder of its own."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if "DISPLAY" not in name and not name.startswith(("XDG", "QT_"))
    }
    (home := tmp_path / "home").mkdir()
    # platformdirs asks Windows itself for its folders, unless these override them.
    on_windows = ("WIN_PD_OVERRIDE_APPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "USERPROFILE")
    return kept | dict.fromkeys(("HOME", *on_windows), str(home)) | {"PYTHONUTF8": "1"}
