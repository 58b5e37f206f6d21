"""The window. Widgets show the state in `Studio` and hold none of their own."""
