"""Plots as plain shapes, and painting them. The main plot's widget is in `canvas`."""

# pyqtgraph uses the binding that is already loaded, and otherwise prefers PyQt6.
import PySide6  # noqa: F401
