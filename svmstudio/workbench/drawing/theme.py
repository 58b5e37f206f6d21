"""Define the colours and sizes of the light and dark themes.

Classes differ in symbol as well as in colour, and their colours mean nothing else. The purple
accent means "look here". A quantity that is not a class is drawn in greys, with purple
for the sign that deserves a look.
"""

from dataclasses import dataclass, replace
from functools import cache

SYMBOLS = (
    "circle",
    "triangle",
    "square",
    "diamond",
    "down",
    "plus",
    "pentagon",
    "star",
    "left",
    "hexagon",
)


@dataclass(frozen=True)
class Theme:
    """The colours of the window and its plots, and the scale at which they are drawn."""

    name: str
    window: str
    paper: str
    ink: str
    muted: str
    line: str
    hover: str
    accent: str
    warning: str
    success: str
    selection: str
    classes: tuple[str, ...]
    scale: float = 1.0
    """The factor that enlarges text, markers and lines."""
    is_slide: bool = False
    """Whether it is read from the back row, where pale text and underlines are lost."""

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def colour(self, label: int) -> str:
        return self.classes[label % len(self.classes)]


# The first five class colours start from Okabe and Ito's set for colour-blind readers. They are
# shifted until they also stay apart from the accent and the ink, which a test checks.
LIGHT = Theme(
    "light", window="#f3f4f7", paper="#ffffff", ink="#1b2130", muted="#5d677b", line="#d5d9e1",
    hover="#e8ebf1", accent="#7a3fd1", warning="#a8320f", success="#0b6b45", selection="#f2c200",
    classes=(
        "#0068a7", "#d55e00", "#179f72", "#c2609a", "#aa8e46",
        "#6b3a1e", "#b3123c", "#6b7f16", "#0aa6c2", "#1f2f6b",
    ),
)  # fmt: skip
DARK = Theme(
    "dark", window="#1c2029", paper="#12151c", ink="#e9ecf3", muted="#9ba5b8", line="#363d4c",
    hover="#2a303d", accent="#c098ff", warning="#ff9d7a", success="#5fdca8", selection="#ffd83d",
    classes=(
        "#3686ba", "#fb873b", "#2fc79a", "#e88fc2", "#f6c93f",
        "#b58a6a", "#ff5c6c", "#adc44a", "#7fe8f0", "#c9d4ff",
    ),
)  # fmt: skip
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


@cache
def scaled(name: str, scale: float, is_slide: bool = False) -> Theme:
    theme = THEMES[name]
    muted = mixed(theme.muted, theme.ink, 0.6) if is_slide else theme.muted
    return replace(theme, scale=scale, muted=muted, is_slide=is_slide)


def faded(colour: str, opacity: float) -> str:
    """Return the colour as "#aarrggbb", with an opacity from 0 to 1."""
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


def channels(colour: str) -> tuple[int, int, int]:
    return int(colour[-6:-4], 16), int(colour[-4:-2], 16), int(colour[-2:], 16)


def mixed(base: str, colour: str, fraction: float) -> str:
    """Blend two colours: a fraction of 0 gives `base`, and 1 gives `colour`."""
    pairs = zip(channels(base), channels(colour), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * fraction):02x}" for a, b in pairs)
