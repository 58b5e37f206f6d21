"""The canvas, and the gestures on it."""
