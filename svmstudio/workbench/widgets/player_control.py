"""A button that plays a view's own animation, and a slider that scrubs through it."""

from collections.abc import Callable

from PySide6.QtCore import Slot
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.workbench.session.animator import FractionAnimation
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import Link, bind
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import fill, set_accessible_text
from svmstudio.workbench.widgets.slider import Slider


class PlayerControl(QWidget):
    """A control for a whole number from 0 to `last()`, which the session holds."""

    def __init__(
        self,
        session: Session,
        name: str,
        link: Link,
        last: Callable[[], int],
        milliseconds: Callable[[], int],
    ) -> None:
        super().__init__()
        self._session, (self._read, self._write), self._last = session, link, last
        self._name, self._milliseconds, self._first = name, milliseconds, 0
        self._animation, self._slider = FractionAnimation(self), Slider()
        self._animation.valueChanged.connect(self._advance)
        self._button = button("Play", "Play it from here, or from the start.", self._toggle)
        self._animation.stateChanged.connect(self._refresh)
        set_accessible_text(self._slider, name[0].upper() + name[1:], "Drag to any moment.")
        self._slider.valueChanged.connect(self._seek)
        fill(QHBoxLayout(self), self._button, (self._slider, 1))
        session.camera_changed.connect(self._refresh)
        bind(session, self, self._refresh, results=True)

    def play(self, first: int = 0) -> None:
        self._animation.stop()
        self._first, last = first, self._last()
        self._animation.setDuration(round(self._milliseconds() * (1 - first / max(last, 1))))
        self._write(first)
        self._animation.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._animation.stop()

    def _toggle(self) -> None:
        if self._animation.running:
            self._animation.stop()
        else:
            self.play(self._read() if self._read() < self._last() else 0)

    def _advance(self, fraction: float) -> None:
        value = self._first + round(fraction * (self._last() - self._first))
        if self._animation.running and value != self._read():
            self._write(value)

    def _seek(self, value: int) -> None:
        self._animation.stop()
        self._write(value)

    @Slot()
    def _refresh(self) -> None:
        self._button.setText("Pause" if self._animation.running else "Play")
        self._button.setAccessibleName(f"{self._button.text()} {self._name}")
        self._button.setFixedWidth(self._session.theme.px(62))
        self._slider.show_value(self._read(), self._last())
