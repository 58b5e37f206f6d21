"""Find where a straight boundary crosses a view."""

import numpy as np

from svmstudio.base import Floats
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene


def line_through(w: Floats, b: float, near: Floats, reach: float) -> Floats:
    """Return the ends of a piece of the line w·x + b = 0, centred opposite `near`."""
    norm = np.hypot(*w)
    normal = w / norm
    middle = near - normal * (near @ normal + b / norm)
    return np.asarray(middle + np.outer([-reach, reach], normal[::-1] * (1, -1)))


def line_across(scene: Scene, view: Rect, w: Floats, b: float) -> Floats:
    """Return a line that is given in the kernel's coordinates, long enough to cross any plot."""
    reach = 4 * float(np.hypot(*(view.size / scene.to_kernel.deviations)))
    return scene.to_kernel.undo(line_through(w, b, scene.to_kernel(view.centre), reach))
