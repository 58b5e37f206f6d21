"""Name keys as they are printed on this computer's keyboard, and group those that plots use."""

import re
import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

# Qt's Ctrl is the Command key on a Mac.
_MAC_MODIFIERS = {"Ctrl": "⌘", "Alt": "⌥", "Shift": "⇧"}
_MODIFIER = re.compile(r"\b(Ctrl|Alt|Shift)\+")
# A laptop needs Fn for most other keys, and a German or French layout needs AltGr for brackets.
_ON_EVERY_KEYBOARD = re.compile(
    r"(\w+\+)*([A-Z0-9+?-]|Left|Right|Up|Down|Space|Return|Esc|Backspace)"
)


def native_keys(text: str) -> str:
    """Rewrite each shortcut in a text, such as "Ctrl+L", in the platform's own form."""
    if sys.platform != "darwin":
        return text
    return _MODIFIER.sub(lambda match: _MAC_MODIFIERS[match[1]], text)


def is_on_every_keyboard(keys: QKeySequence) -> bool:
    """Return whether a shortcut can be typed without Fn or AltGr."""
    return _ON_EVERY_KEYBOARD.fullmatch(keys.toString()) is not None


def shortcuts_text(shortcuts: list[QKeySequence]) -> str:
    """Return the main shortcut, and another one if some keyboards lack the first."""
    shown = shortcuts[:1]
    if not is_on_every_keyboard(shortcuts[0]):
        shown += [keys for keys in shortcuts if is_on_every_keyboard(keys)][:1]
    return " or ".join(keys.toString(QKeySequence.SequenceFormat.NativeText) for keys in shown)


ARROW_DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
