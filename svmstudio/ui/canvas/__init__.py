"""The canvas and its mouse and keyboard gestures."""
