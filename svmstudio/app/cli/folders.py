"""Name the folder in which the window keeps the user's work, and in which `grade` looks."""

from pathlib import Path

import platformdirs


def work_folder() -> Path:
    return platformdirs.user_state_path("svmstudio", False) / "work"
