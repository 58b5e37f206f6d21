"""Tell a screen reader what Qt cannot know about a widget, such as a slider's real value.

Nothing here is built until a screen reader is running, and each answer is worked out only when it
is asked for.
"""

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import shiboken6
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QAccessibleStateChangeEvent,
    QAccessibleValueInterface,
)
from PySide6.QtWidgets import QAccessibleWidget, QWidget

_Role, _Text = QAccessible.Role, QAccessible.Text
# Qt deletes an interface with its widget. If Python freed it first, Qt would crash.
_registered: list[QAccessibleWidget] = []


def expose(widget: QWidget, interface: type[QAccessibleWidget]) -> bool:
    """Answer for a widget through an interface of ours. Return whether a screen reader is running.

    Call it on each refresh. A screen reader may start at any time, and Qt forgets the interface
    when a signal is first connected to one of the widget's methods that is not a `Slot`.

    A factory would be given every half-built widget, and PySide would keep its results for ever.
    """
    if not QAccessible.isActive():
        return False
    present = QAccessible.queryAccessibleInterface(widget)
    if not isinstance(present, interface):
        present_id = QAccessible.uniqueId(present)
        del present  # Its wrapper must not be mistaken for a new object at the same address.
        QAccessible.deleteAccessibleInterface(present_id)
        _registered[:] = [*filter(shiboken6.isValid, _registered), interface(widget)]
        QAccessible.registerAccessibleInterface(_registered[-1])
        if widget.hasFocus():  # The screen reader was following the one that has gone.
            notify(widget, QAccessible.Event.Focus)
    return True


def notify(widget: QWidget, event: QAccessible.Event) -> None:
    QAccessible.updateAccessibility(QAccessibleEvent(widget, event))


def notify_state(widget: QWidget, name: str) -> None:
    changed = QAccessible.State()
    setattr(changed, name, True)
    QAccessible.updateAccessibility(QAccessibleStateChangeEvent(widget, changed))


class _Interface(QAccessibleWidget):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._widget = weakref.ref(widget)

    def ask(self, method: str, *arguments: object, default: Any = "") -> Any:
        """Call one of the widget's methods. Qt also asks about a widget that is being deleted."""
        widget = self._widget()
        is_alive = widget is not None and shiboken6.isValid(widget)
        return getattr(widget, method)(*arguments) if is_alive else default


class TextInterface(_Interface):
    """A widget that paints text, which a screen reader would otherwise pass over as a filler."""

    def role(self) -> QAccessible.Role:
        return _Role.StaticText


class LabelInterface(TextInterface):
    """A label that gives its name and then its `spoken_text`, where Qt gives only one of them."""

    def text(self, kind: QAccessible.Text) -> str:
        if kind != _Text.Name:
            return super().text(kind)
        return ": ".join(filter(None, (self.ask("accessibleName"), self.ask("spoken_text"))))


class PlotInterface(_Interface):
    """A plot that gives its `spoken_text` as its description."""

    def role(self) -> QAccessible.Role:
        return _Role.Chart

    def text(self, kind: QAccessible.Text) -> str:
        return self.ask("spoken_text") if kind == _Text.Description else super().text(kind)


class NoticeInterface(_Interface):
    """A message that a screen reader speaks when it appears, wherever the focus is."""

    def role(self) -> QAccessible.Role:
        return _Role.Notification


class _ButtonInterface(_Interface):
    def actionNames(self) -> list[str]:
        own = [self.pressAction(), self.toggleAction()] if self.ask("isEnabled") else []
        return [*own, *super().actionNames()]

    def doAction(self, name: str) -> None:
        if name in (self.pressAction(), self.toggleAction()):
            self.ask("click")
        else:
            super().doAction(name)


class ChoiceInterface(_ButtonInterface):
    """One of several buttons, of which one is chosen."""

    def role(self) -> QAccessible.Role:
        return _Role.RadioButton

    def state(self) -> QAccessible.State:
        state: Any = super().state()
        state.checkable, state.checked = True, bool(self.ask("isChecked"))
        return state  # type: ignore[no-any-return]


class ExpanderInterface(_ButtonInterface):
    """A button that unfolds a section, and whose property "expanded" says whether it has."""

    def role(self) -> QAccessible.Role:
        return _Role.Button

    def state(self) -> QAccessible.State:
        state: Any = super().state()
        is_open = bool(self.ask("property", "expanded"))
        state.expandable, state.expanded, state.collapsed = True, is_open, not is_open
        return state  # type: ignore[no-any-return]


class Reading(NamedTuple):
    """What a slider's position stands for."""

    value: float = 0
    low: float = 0
    high: float = 0
    precision: float = 1
    """The smallest difference that is worth saying."""
    text: str = ""


class _SliderValue(QAccessibleValueInterface):
    def __init__(self, read: Callable[[], Reading], write: Callable[[float], object]) -> None:
        super().__init__()
        self._read, self._write = read, write

    def currentValue(self) -> float:
        return float(self._read().value)

    def minimumValue(self) -> float:
        return float(self._read().low)

    def maximumValue(self) -> float:
        return float(self._read().high)

    def minimumStepSize(self) -> float:
        return float(self._read().precision)

    def setCurrentValue(self, value: Any) -> None:
        self._write(float(value))


class SliderInterface(_Interface):
    """A slider that gives its `reading` in place of its position, and is set by `enter`."""

    def __init__(self, slider: QWidget) -> None:
        super().__init__(slider)
        self._value = _SliderValue(self._reading, self._enter)

    def _reading(self) -> Reading:
        return self.ask("reading", default=Reading())  # type: ignore[no-any-return]

    def _enter(self, value: float) -> None:
        if self.ask("isEnabled"):
            self.ask("enter", value)

    def role(self) -> QAccessible.Role:
        return _Role.Slider

    def text(self, kind: QAccessible.Text) -> str:
        return self._reading().text if kind == _Text.Value else super().text(kind)

    def interface_cast(self, kind: QAccessible.InterfaceType) -> Any:
        if kind == QAccessible.InterfaceType.ValueInterface:
            return shiboken6.VoidPtr(shiboken6.getCppPointer(self._value)[0])
        # PySide gives None for a null pointer, and crashes if it is given None back.
        address = super().interface_cast(kind)
        return shiboken6.VoidPtr(0) if address is None else address

    def actionNames(self) -> list[str]:
        own = [self.increaseAction(), self.decreaseAction()] if self.ask("isEnabled") else []
        return [*own, *super().actionNames()]

    def doAction(self, name: str) -> None:
        if name == self.increaseAction():
            self.ask("increase")
        elif name == self.decreaseAction():
            self.ask("decrease")
        else:
            super().doAction(name)
