"""This package describes plots as plain shapes, and paints them on screen and into files."""

# pyqtgraph uses the binding that is already loaded, and otherwise prefers PyQt6.
import PySide6  # noqa: F401
