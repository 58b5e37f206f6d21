"""This package describes plots as plain shapes, and paints them on screen and into files."""
