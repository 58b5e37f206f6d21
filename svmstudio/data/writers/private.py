"""Keep the app's own folders and files from everyone but their owner.

Windows has no such modes, but there the folders lie in the user's profile, which is private.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path

PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700


def make_private_folder(folder: Path) -> None:
    """Create the folder and its missing parents, so that only their owner can enter them."""
    with suppress(OSError):  # Writing a file in it will fail too, and that is reported.
        if not folder.parent.exists() and folder.parent != folder:
            make_private_folder(folder.parent)
        folder.mkdir(_PRIVATE_FOLDER, exist_ok=True)


def restrict_to_owner(path: Path) -> None:
    """Take away other users' access to a file, or to a folder and all that it holds."""
    if os.name != "posix":
        return
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & (stat.S_IRWXG | stat.S_IRWXO):
            path.chmod(mode & stat.S_IRWXU)
    with suppress(OSError):
        for child in path.iterdir():
            if not child.is_symlink():  # What it points to may not be ours.
                restrict_to_owner(child)
