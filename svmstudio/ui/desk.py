"""How the user is working. None of it is part of the scene, and undo leaves it alone."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from svmstudio.arrays import Ints
from svmstudio.scene.view import Camera
from svmstudio.tuning.curves import SUPPORT


class Tool(StrEnum):
    POINT = "Point"
    SPRAY = "Spray"
    ERASE = "Erase"
    SELECT = "Select"


@dataclass(frozen=True)
class Notice:
    text: str
    warning: bool = False


def nobody() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Desk:
    tool: Tool = Tool.POINT
    active_class: int = 0
    other_class: int = 1
    """What a right-click adds."""
    selection: Ints = field(default_factory=nobody)
    hovered: tuple[int, ...] = ()
    """Points that another view is pointing at."""
    watch: bool = True
    speed: float | None = None
    choosing: tuple[int, ...] | None = None
    """During "Your move", the points clicked so far."""
    tab: str = "Solver"
    second: str | None = None
    """The view in the second half of the centre."""
    settings_open: bool = True
    inspector_open: bool | None = None
    """None folds it only when a narrow window is split."""
    more_options: bool = False
    plotted_components: tuple[int, int] = (0, 1)
    curves_of_kernel: bool = False
    measure: int = SUPPORT
    """What the lower of the two curves shows."""
    camera: Camera = field(default_factory=Camera)
    theme: str | None = None
    """None follows the system."""
    text_scale: float = 1.0
    welcome: bool = False
    notice: Notice | None = None
