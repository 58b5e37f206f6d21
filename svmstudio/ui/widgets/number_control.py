"""A declared parameter as a slider with a typed value."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QVBoxLayout, QWidget

from svmstudio.errors import InputError
from svmstudio.parameters import Parameter
from svmstudio.scene.scene import Scene
from svmstudio.session.session import Session
from svmstudio.ui.widgets.controls import bind, shown_when, switch
from svmstudio.ui.widgets.layouts import STRETCH, describe, fill, label, row
from svmstudio.wording import rounded, typed_number

_NOTCHES = 1000


class Slider(QSlider):
    """The handle goes to wherever the track is pressed."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if abs(event.position().x() - self.x_of(self.value())) > self.height() / 2:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along, track = event.position().x() - self.height() / 2, self.width() - self.height()
            self.setSliderPosition(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), round(along), track)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel

    def x_of(self, value: float) -> float:
        share = (value - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return self.height() / 2 + share * (self.width() - self.height())

    def show_value(self, value: int, maximum: int) -> None:
        self.blockSignals(True)
        self.setMaximum(maximum)
        if not self.isSliderDown():
            self.setValue(value)
        self.blockSignals(False)


class Entry(QLineEdit):
    """Shows a value until it is typed over. Enter commits, and Esc gives up."""

    def __init__(
        self,
        session: Session,
        read: Callable[[], str],
        write: Callable[[str], object],
        keeps_refused: bool = False,
    ) -> None:
        super().__init__(maxLength=1000)
        self._read, self._write, self._keeps_refused = read, write, keeps_refused
        """A long text that is refused stays, to be mended."""
        self.editingFinished.connect(self._commit)
        bind(session, self._refresh)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self._refresh()
        super().keyPressEvent(event)
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
            and not self.isModified()
        ):
            self.window().setFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.setCursorPosition(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        fresh = not self.isModified() and not self.hasSelectedText() and len(self.text()) < 12
        super().mousePressEvent(event)
        if fresh:
            self.selectAll()

    def _commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            text = self.text()
            if self._write(text) is False and self._keeps_refused:
                self.setText(text)
                self.setModified(True)
            self._refresh()

    def _refresh(self) -> None:
        text = self._read()[: self.maxLength()]
        if not self.isModified() and self.text() != text:
            self.setText(text)
            self.setCursorPosition(0)


class NumberControl(QWidget):
    def __init__(
        self, session: Session, parameter: Callable[[], Parameter], read: Callable[[], float],
        edit: Callable[[Scene, float], Scene], note: Callable[[], str] = str, compact: bool = False,
    ) -> None:  # fmt: skip
        super().__init__()
        self._session, self._parameter, self._read, self._edit, self._note = (
            session,
            parameter,
            read,
            edit,
            note,
        )
        self._compact = compact
        self._gesture: object = None
        self._described: Parameter | None = None
        self._title, self._slider = label(role="name"), Slider()
        self._entry = Entry(session, lambda: _shown(read()), self._typed)
        self._entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._hints = [label(role="hint") for _ in range(3)]
        infinite = switch(
            session,
            "∞",
            "The hard margin: no point may enter it, at any price.",
            lambda: math.isinf(read()),
            lambda on: self._set(math.inf if on else self._last_finite()),
        )
        low, middle, high = self._hints
        self._ends = row(low, STRETCH, middle, STRETCH, high)
        shown_when(session, infinite, lambda: parameter().may_be_infinite and not compact)
        top = row(self._title, (self._slider, 1) if compact else STRETCH, infinite, self._entry)
        fill(QVBoxLayout(self), top, *([] if compact else [self._slider]), self._ends, spacing=1)
        self._slider.valueChanged.connect(self._slid)
        self._slider.sliderPressed.connect(self._pressed)
        self._slider.sliderReleased.connect(self._released)
        bind(session, self._refresh)

    @property
    def _notches(self) -> int:
        parameter = self._parameter()
        low, high = parameter.slider
        return round(high - low) if parameter.integer and not parameter.logarithmic else _NOTCHES

    def _refresh(self) -> None:
        parameter, value = self._parameter(), self._read()
        if parameter != self._described:
            self._described = parameter
            self._title.setText(parameter.symbol if self._compact else parameter.title)
            describe(self._slider, parameter.title, parameter.help)
            describe(self._entry, f"{parameter.title}, typed", parameter.help)
            self._title.setToolTip(self._slider.toolTip())
            self._hints[0].setText(parameter.ends[0])
            self._hints[2].setText(parameter.ends[1])
            self._ends.setVisible(any(parameter.ends) and not self._compact)
            self._slider.setSingleStep(max(1, self._notches // 54))
        self._hints[1].setText(self._note())
        self._entry.setFixedWidth(self._session.theme.px(66 if self._compact else 76))
        low, high = parameter.slider
        value = min(max(value, low), high)
        share = (
            math.log(value / low, high / low)
            if parameter.logarithmic
            else (value - low) / (high - low)
        )
        self._slider.show_value(round(share * self._notches), self._notches)

    def _slid(self, notch: int) -> None:
        parameter, share = self._parameter(), notch / self._notches
        low, high = parameter.slider
        if parameter.logarithmic:
            value = rounded(low * (high / low) ** share)
        else:
            value = round(low + share * (high - low), 2 - math.floor(math.log10(high - low) + 0.3))
        self._set(round(value) if parameter.integer else value)

    def _pressed(self) -> None:
        self._gesture = object()

    def _released(self) -> None:
        self._gesture = None
        self._session.release()
        self._refresh()

    def _typed(self, text: str) -> None:
        parameter = self._parameter()
        try:
            self._set(parameter.check(typed_number(text), parameter.title))
        except InputError as error:
            self._session.show_status(f"{error} It stays at {_shown(self._read())}.", warning=True)

    def _last_finite(self) -> float:
        earlier = (scene.requested_options.C for scene in self._session.history.earlier())
        return next((value for value in earlier if math.isfinite(value)), 1.0)

    def _set(self, value: float) -> None:
        title, gesture = f"Change {self._parameter().title}", self._gesture
        if value != self._read():
            self._session.edit(
                title, lambda scene: self._edit(scene, value), gesture, gesture is not None
            )


def _shown(value: float) -> str:
    if math.isinf(value):
        return "∞"
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e8 else f"{value:.4g}"
