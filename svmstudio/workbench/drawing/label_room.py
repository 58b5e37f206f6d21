"""Measure the room on a plot, for everything that places a label where it hides the least."""

import numpy as np

from svmstudio.base import Floats
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.drawing.theme import Theme


class LabelRoom:
    """A plot in unscaled pixels, which are counted across and up from its middle."""

    def __init__(self, viewport: Viewport, theme: Theme) -> None:
        viewport = viewport.laid_out
        self.size = np.array([viewport.width, viewport.height]) / theme.scale
        self.pixel_size, self._centre = viewport.view.size / self.size, viewport.view.centre

    def to_pixels(self, coords: Floats) -> Floats:
        with np.errstate(over="ignore"):
            pixels: Floats = ((coords - self._centre) / self.pixel_size).clip(-1e6, 1e6)
        return pixels

    def to_coords(self, pixels: Floats) -> Floats:
        coords: Floats = self._centre + pixels * self.pixel_size
        return coords
