"""Hold the state of the window's layout: its panels, its open view and any presentation."""

from dataclasses import dataclass
from enum import Enum, auto

from svmstudio.base.settings import stored
from svmstudio.course.format.staging import SUMMARY_VIEW, VIEW_NAMES


class Drawer(Enum):
    """A part of a view that is folded away until it is asked for."""

    MATHEMATICS = auto()
    OPTIONS = auto()


@dataclass(frozen=True)
class Presentation:
    """This record holds how a presentation is shown, and the layout to restore after it."""

    scale: float
    pane_was_open: bool | None
    started_at: float
    """The time at which it began, in seconds since 1970."""
    console_aspect: float | None = None
    """The slide's width over its height, if the window shows it beside the lecturer's notes."""


@dataclass(frozen=True, kw_only=True)
class LayoutState:
    """This record says which panels and which view of the window are shown."""

    view: str = stored(SUMMARY_VIEW, VIEW_NAMES)
    """The stored name of what the pane shows."""
    earlier_views: tuple[str, ...] = ()
    """The names that were shown before it, the latest first, so that each tab keeps its place."""
    drawer: Drawer | None = None
    enlarged: bool = False
    """Whether the view's picture has changed places with the main plot."""
    settings_open: bool = stored(True)
    pane_open: bool | None = stored(None, key="inspector_open")
    """Whether the pane is open. With None, it is open whenever there is room for it."""
    more_options: bool = stored(False)
    labels: bool = stored(True)
    """Whether the boundary, the margin and a support vector are named on the plot."""
    pushes: bool = stored(False)
    """Whether the pushes stay on the plot once the solver has finished."""
    settings_width: int | None = stored(None, int)
    """The width that the user gave the left panel, in unscaled pixels."""
    pane_width: int | None = stored(None, int, key="inspector_width")
    window_size: tuple[int, int] = (1280, 720)
    browsing: bool = False
    """Whether the list of lessons, a hand-in or the table of marks fills the window."""
    presenting: Presentation | None = None
