"""Provide a slider that jumps to a click, and that a screen reader can read."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAccessible, QAccessibleValueChangeEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle

from svmstudio.workbench.widgets.accessible import Reading, SliderInterface, expose


class Slider(QSlider):
    """A slider whose handle jumps to wherever the track is pressed."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._reported: Reading | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            if abs(event.position().x() - self.x_of(self.value())) > self.height() / 2:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            offset, span = event.position().x() - self.height() / 2, self.width() - self.height()
            self.setSliderPosition(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), round(offset), span)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the panel.

    def x_of(self, value: float) -> float:
        """Return the x coordinate of the handle's centre at the given value, in pixels."""
        fraction = (value - self.minimum()) / max(self.maximum() - self.minimum(), 1)
        return self.height() / 2 + fraction * (self.width() - self.height())

    def show_value(self, value: int, maximum: int) -> None:
        with QSignalBlocker(self):
            self.setMaximum(maximum)
            if not self.isSliderDown():
                self.setValue(value)
        is_followed = expose(self, SliderInterface) and self.hasFocus()
        if is_followed and (reading := self.reading()) != self._reported:
            self._reported = reading
            QAccessible.updateAccessibility(QAccessibleValueChangeEvent(self, reading.value))

    def reading(self) -> Reading:
        """Return what a screen reader is told of the value."""
        value, last = self.value(), self.maximum()
        return Reading(value, self.minimum(), last, 1, f"{value:,} of {last:,}")

    def enter(self, value: float) -> None:
        """Take a value from a screen reader."""
        if math.isfinite(value):
            self.setValue(round(min(max(value, self.minimum()), self.maximum())))

    def increase(self) -> None:
        self.triggerAction(QSlider.SliderAction.SliderSingleStepAdd)

    def decrease(self) -> None:
        self.triggerAction(QSlider.SliderAction.SliderSingleStepSub)
