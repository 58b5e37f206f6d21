"""Describe the application to macOS."""

import re
from collections.abc import Iterable
from importlib import metadata
from typing import Any

from svmstudio.base.version import VERSION


def oldest_macos(wheel_descriptions: Iterable[str]) -> str:
    """Return the oldest macOS that runs all these wheels, given the text of their WHEEL files."""
    needs = (re.findall(r"macosx_(\d+)_(\d+)", text) for text in wheel_descriptions)
    major, minor = max(min((int(a), int(b)) for a, b in tags) for tags in needs if tags)
    return f"{major}.{minor}"


def properties(name: str) -> dict[str, Any]:
    """Return the entries of the application's Info.plist."""
    wheels = (library.read_text("WHEEL") or "" for library in metadata.distributions())
    return {
        # PyInstaller would take these two from the last program, which is the one with a console.
        "CFBundleExecutable": name,
        "LSBackgroundOnly": False,
        "CFBundleShortVersionString": VERSION,
        "CFBundleVersion": VERSION,
        # An older system then says what is wrong, where the program would only crash.
        "LSMinimumSystemVersion": oldest_macos(wheels),
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": "Scene, lesson or data",
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "None",  # It takes a dropped file, but claims no kind of file.
                "LSItemContentTypes": ["public.data"],
            }
        ],
    }
