"""Draw the program's icon in the form that each system takes."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from svmstudio.base.assets import ASSETS

_SIZE = 1024


def write_icon(folder: Path) -> str | None:
    """Write `icon.png`. Return the programs' own icon, which they cannot have on Linux."""
    image = QImage(_SIZE, _SIZE, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ASSETS / "icons" / "app.svg")).render(painter)
    image.save(str(folder / "icon.png"))
    name = {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform)
    if name is None:
        return None
    with Image.open(folder / "icon.png") as picture:
        picture.save(folder / name)
    return str(folder / name)
