"""Decides how wide the side panels are, so that the plot is always the largest thing."""

from typing import NamedTuple

from svmstudio.workbench.session.state import LayoutState

# All widths are in unscaled pixels.
MIN_SETTINGS, MIN_INSPECTOR = 232, 264
MIN_SIDE_VIEW_SHARE, MAX_SIDE_VIEW_SHARE = 0.3, 0.5
_BORDERS = 14
# With a side view, the centre needs the first width, and keeps the second unless told otherwise.
_MIN_SPLIT_CENTRE, _ROOMY_SPLIT_CENTRE = 700, 1000


class PanelWidths(NamedTuple):
    """The widths of the left panel and the inspector. A folded panel has the width 0."""

    settings: int
    inspector: int


def panel_widths(window_width: int, layout: LayoutState, has_side_view: bool) -> PanelWidths:
    """Return the widths that leave the centre at least half of the window.

    The panels first shrink, and then one of them folds: the left one if the user has asked for the
    inspector, and otherwise the inspector.
    """
    settings = layout.settings_width or min(round(0.2 * window_width), 290)
    inspector = layout.inspector_width or min(round(0.245 * window_width), 440)
    settings = max(settings, MIN_SETTINGS) if layout.settings_open else 0
    inspector = max(inspector, MIN_INSPECTOR) if layout.inspector_open is not False else 0
    room = window_width // 2 - _BORDERS
    if has_side_view:
        room = min(room, window_width - _MIN_SPLIT_CENTRE)
        if not layout.inspector_open and window_width - settings - inspector < _ROOMY_SPLIT_CENTRE:
            inspector = 0
    if settings and inspector and room < MIN_SETTINGS + MIN_INSPECTOR:
        settings, inspector = (0, inspector) if layout.inspector_open else (settings, 0)
    if settings:
        settings = max(MIN_SETTINGS, min(settings, room - (MIN_INSPECTOR if inspector else 0)))
    if inspector:
        inspector = max(MIN_INSPECTOR, min(inspector, room - settings))
    return PanelWidths(settings, inspector)


def lesson_width(window_width: int) -> int:
    """Return the width of a lesson's column. It depends on nothing else, so the text stays put."""
    return min(max(round(0.33 * window_width), min(300, window_width // 2)), 540)


def window_scale(width: int, height: int) -> float:
    """Return the factor that keeps text readable on a 4K display that the system does not scale."""
    halves = int(2 * min(width / 1900, height / 1000))
    return max(1.0, halves / 2)
