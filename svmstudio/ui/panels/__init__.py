"""The bars and side panels around the canvas."""
