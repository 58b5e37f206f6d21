"""Locate the icons, lessons, data and manual: inside a wheel, or beside a checkout's package."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE / "_files" if (_PACKAGE / "_files").is_dir() else _PACKAGE.parent
ASSETS = _ROOT / "assets"
MANUAL = _ROOT / "docs"
