"""Keep any widget in step with the session: refreshed, shown, enabled or checked."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, Slot
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget
from shiboken6 import isValid

from svmstudio.base.settings import Setting
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.accessible import (
    ChoiceInterface,
    ExpanderInterface,
    expose,
    notify_state,
)

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QAbstractButton)
# While the model moves, a text follows at this interval, which leaves the time to the plot.
MOVING_INTERVAL_MS = 150


class _Receiver(QObject):
    def __init__(self, widget: QWidget, callback: Callable[[], object]) -> None:
        super().__init__(widget)
        self._widget, self._callback = widget, callback

    @Slot()
    def call(self) -> None:
        # The session can change while the widget is being destroyed, which is before this is.
        if isValid(self._widget):
            self._callback()


def bind(
    session: Session, widget: QWidget, refresh: Callable[[], object], results: bool = False
) -> None:
    """Call `refresh` now and after every change to the session, until the widget is deleted.

    With `results`, also call it for each new frame and each job result.
    """
    receiver = _Receiver(widget, refresh)
    session.changed.connect(receiver.call)
    if results:
        session.results_changed.connect(receiver.call)
    refresh()


def scaled(session: Session, widget: QWidget, resize: Callable[[int], object], pixels: int) -> None:
    """Keep one of a widget's lengths in proportion to the size of the text."""
    bind(session, widget, lambda: resize(session.theme.px(pixels)))


class _ShowEventFilter(QObject):
    def __init__(self, widget: QWidget, callback: Callable[[], object]) -> None:
        super().__init__(widget)
        self._callback = callback
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            call_later(0, self, self._callback)
        return False


def bind_while_visible(session: Session, widget: QWidget, refresh: Callable[[], object]) -> None:
    """Call `refresh` after every change and result, but only while the widget is visible."""

    def refresh_if_visible() -> None:
        if widget.isVisible():
            refresh()

    _ShowEventFilter(widget, refresh_if_visible)
    bind(session, widget, refresh_if_visible, results=True)


def shown_when(
    session: Session, widget: W, condition: Callable[[], object], results: bool = False
) -> W:
    """Show the widget only while the condition is true, and return it."""

    def refresh() -> None:
        if not condition():
            widget.hide()
        elif widget.isHidden() and widget.parentWidget():
            # A widget with no parent would open as a separate window.
            widget.show()

    bind(session, widget, refresh, results)
    return widget


def lazily_shown_when(
    session: Session,
    factory: Callable[[], QWidget],
    condition: Callable[[], object],
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
    keep: bool = True,
) -> QWidget:
    """Return a container that shows a widget only while the condition is true.

    The widget is not built until it is first needed. When it is hidden, the keyboard focus returns
    to the canvas, and without `keep` it is deleted.
    """
    container = QWidget()
    layout = QHBoxLayout(container)
    layout.setContentsMargins(*margins)

    content: QWidget | None = None

    def refresh() -> None:
        nonlocal content
        if condition():
            if content is None:
                layout.addWidget(content := factory())
            return
        if container.isVisible():
            call_later(0, container, container.window().setFocus)
        if content is not None and not keep:
            closed, content = content, None  # Hiding it can change the session, and lead back here.
            closed.hide()
            closed.deleteLater()

    bind(session, container, refresh)
    return shown_when(session, container, condition)


def enabled_when(session: Session, widget: W, condition: Callable[[], object]) -> W:
    bind(session, widget, lambda: widget.setEnabled(bool(condition())), results=True)
    return widget


def checked_when(
    session: Session,
    widget: B,
    condition: Callable[[], object],
    is_choice: bool = False,
    results: bool = False,
) -> B:
    """Check the button while the condition is true. `is_choice` makes it one of several."""
    is_choice = is_choice or widget.property("role") == "view"
    is_pressed = False

    def refresh() -> None:
        widget.setChecked(bool(condition()))
        if is_choice:
            expose(widget, ChoiceInterface)

    def set_pressed(pressed: bool) -> None:
        nonlocal is_pressed
        is_pressed = pressed

    def on_toggled(is_checked: bool) -> None:
        """A screen reader's Toggle action only moves the tick, so it is turned into a click."""
        if not is_pressed and is_checked != bool(condition()):
            widget.clicked.emit()

    widget.setCheckable(True)
    widget.pressed.connect(partial(set_pressed, True))
    widget.released.connect(partial(set_pressed, False))
    widget.toggled.connect(on_toggled)
    widget.clicked.connect(refresh)  # Undo Qt's own toggle if the click changed nothing.
    bind(session, widget, refresh, results)
    return widget


def expanded_when(session: Session, widget: B, condition: Callable[[], object]) -> B:
    """Tell a screen reader whether the section that a button unfolds is open."""

    def refresh() -> None:
        was_open = bool(widget.property("expanded"))
        if expose(widget, ExpanderInterface) and was_open != bool(condition()):
            widget.setProperty("expanded", not was_open)
            notify_state(widget, "expanded")

    bind(session, widget, refresh)
    return widget


Link = tuple[Callable[[], Any], Callable[[Any], object]]
"""The two functions with which a control reads a value and writes it."""


def setting_link(session: Session, setting: Setting[Any]) -> Link:
    return partial(session.setting, setting), partial(session.set_setting, setting)


def display_link(session: Session, name: str) -> Link:
    """Link a control to one of the scene's `DisplayOptions`."""
    return lambda: getattr(session.scene.show, name), partial(editing.set_shown, session, name)


def unless_staged(session: Session, widget: W) -> W:
    """Hide a control while a lesson offers only the controls that it has introduced."""
    return shown_when(session, widget, lambda: not session.state.staging.limits_controls)
