"""Decide how wide the side panels are, so that the plot is always the largest thing."""

from typing import NamedTuple

from svmstudio.workbench.session.layout_state import LayoutState

# All widths are in unscaled pixels.
MIN_SETTINGS, MIN_PANE = 208, 284
_MAX_SETTINGS, _MAX_PANE = 280, 640
_BORDERS = 20
_MAX_TEXT_WIDTH = 820
# In a narrower window, the controls' text is smaller.
MIN_ROOMY_WINDOW = 1260


class PanelWidths(NamedTuple):
    """The widths of the left panel and the pane. A folded panel has the width 0."""

    settings: int
    pane: int


def panel_widths(window_width: int, layout: LayoutState) -> PanelWidths:
    """Return the widths that leave the plot at least half of the window.

    The panels first shrink, and then one of them folds: the left one if the user has asked for the
    pane, and otherwise the pane. No width depends on the view, so nothing moves when that changes.
    """
    settings = layout.settings_width or min(round(0.175 * window_width), _MAX_SETTINGS)
    settings = max(settings, MIN_SETTINGS) if layout.settings_open else 0
    pane = max(layout.pane_width or _MAX_PANE, MIN_PANE) if layout.pane_open is not False else 0
    room = window_width // 2 - _BORDERS
    if settings and pane and room < MIN_SETTINGS + MIN_PANE:
        settings, pane = (0, pane) if layout.pane_open else (settings, 0)
    if settings:
        settings = max(MIN_SETTINGS, min(settings, room - (MIN_PANE if pane else 0)))
    if pane:
        pane = max(MIN_PANE, min(pane, room - settings))
    return PanelWidths(settings, pane)


def lesson_width(window_width: int, scale: float, is_alone: bool) -> int:
    """Return the pixels of a lesson's column. No view changes them, so the text stays put."""
    if is_alone:
        return min(window_width - 8, round(scale * _MAX_TEXT_WIDTH))
    width = round(window_width / scale)
    return round(scale * min(max(round(0.33 * width), min(300, width // 2)), 540))


def window_scale(width: int, height: int) -> float:
    """Return the factor that keeps text readable on a large display that is not scaled."""
    if width < 1800 or height < 960:
        return 1.0
    return max(1.2, int(2 * min(width / 1900, height / 1000)) / 2)
