"""The main plot: its gestures, its keys and its layers."""
