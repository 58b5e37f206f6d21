"""This package describes plots as plain shapes, and paints them on screen and into files."""

import os

# pyqtgraph would otherwise bind to whichever Qt binding it finds first.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
