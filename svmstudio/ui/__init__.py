"""This package is the window. Widgets show the state in `Session` and hold none of their own."""
