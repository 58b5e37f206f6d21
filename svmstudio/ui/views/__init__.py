"""This package holds the inspector's tabs and the side views beside the canvas."""
