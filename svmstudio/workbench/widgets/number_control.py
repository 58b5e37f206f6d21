"""A control that edits a numeric parameter with a slider and a text field."""

import math
from collections.abc import Callable
from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.base import InputError, rounded
from svmstudio.base.parameters import Parameter
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.accessible import Reading
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import STRETCH, Item, fill, row, set_accessible_text
from svmstudio.workbench.widgets.slider import Slider
from svmstudio.workbench.widgets.terms import TermLabel, defined

_SLIDER_STEPS = 1000


class _ParameterSlider(Slider):
    """A slider whose position stands for a parameter's value."""

    def __init__(
        self,
        parameter: Callable[[], Parameter],
        read: Callable[[], float],
        write: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._parameter, self._read, self._write = parameter, read, write

    def reading(self) -> Reading:
        parameter, value = self._parameter(), self._read()
        low, high = parameter.slider
        # A screen reader gives as many decimals as the precision has.
        exponent = Decimal(f"{value:.4g}").as_tuple().exponent
        precision = 10.0 ** min(exponent, 0) if isinstance(exponent, int) else 1.0
        return Reading(value, min(low, value), max(high, value), precision, _format_value(value))

    def enter(self, value: float) -> None:
        self._write(repr(value))

    def increase(self) -> None:
        self._step(1)

    def decrease(self) -> None:
        self._step(-1)

    def _step(self, direction: int) -> None:
        """Move until the value changes, since one step may round to the same whole number."""
        before, start = self._read(), self.value()
        step = self.singleStep() * (-direction if self._parameter().descends else direction)
        end = self.maximum() if step > 0 else self.minimum()
        for position in range(start + step, end + step, step):
            self.setValue(position)
            if self._read() != before:
                return


class NumberControl(QWidget):
    """A slider and a text field that edit one numeric parameter of the scene."""

    def __init__(
        self, session: Session, parameter: Callable[[], Parameter], read: Callable[[], float],
        edit: Callable[[Scene, float], Scene], note: Callable[[], str] = str, compact: bool = False,
    ) -> None:  # fmt: skip
        super().__init__()
        self._session = session
        self._parameter = parameter
        self._read = read
        self._edit = edit
        self._note = note
        self._compact = compact
        self._gesture: object = None
        self._shown_parameter: Parameter | None = None
        self._title = TermLabel(session, role="name", wrap=not compact)
        self._slider = _ParameterSlider(parameter, read, self._on_text_entered)
        self._entry = Entry(session, lambda: _format_value(read()), self._on_text_entered)
        self._entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._hints = [TermLabel(session, role="hint", wrap=False) for _ in range(3)]
        low, middle, high = self._hints
        self._hint_row = row(low, STRETCH, middle, STRETCH, high)
        title_and_slider: list[Item] = (
            [self._title, (self._slider, 1)] if compact else [(self._title, 1)]
        )
        top = row(*title_and_slider, self._entry)
        fill(
            QVBoxLayout(self), top, *([] if compact else [self._slider]), self._hint_row, spacing=1
        )
        self._slider.valueChanged.connect(self._on_slider_moved)
        self._slider.sliderPressed.connect(self._on_slider_pressed)
        self._slider.sliderReleased.connect(self._on_slider_released)
        bind(session, self, self._refresh)

    @property
    def _slider_steps(self) -> int:
        parameter = self._parameter()
        low, high = parameter.slider
        return (
            round(high - low) if parameter.integer and not parameter.logarithmic else _SLIDER_STEPS
        )

    def _refresh(self) -> None:
        parameter, value = self._parameter(), self._read()
        if parameter != self._shown_parameter:
            self._shown_parameter = parameter
            self._title.setText(parameter.symbol if self._compact else parameter.title)
            set_accessible_text(self._slider, parameter.title, parameter.help)
            set_accessible_text(self._entry, f"{parameter.title}, typed", parameter.help)
            self._title.set_term(parameter.term)
            self._title.setToolTip("" if parameter.term else self._slider.toolTip())
            for widget in (self._slider, self._hints[0], self._hints[2]):
                defined(self._session, widget, parameter.term)
            self._hints[0].setText(parameter.ends[0])
            self._hints[2].setText(parameter.ends[1])
            self._hint_row.setVisible(any(parameter.ends) and not self._compact)
            self._slider.setSingleStep(max(1, self._slider_steps // 54))
        self._hints[1].setText(self._note())
        self._entry.setFixedWidth(self._session.theme.px(66 if self._compact else 72))
        low, high = parameter.slider
        value = min(max(value, low), high)
        fraction = (
            math.log(value / low, high / low)
            if parameter.logarithmic
            else (value - low) / (high - low)
        )
        fraction = 1 - fraction if parameter.descends else fraction
        self._slider.show_value(round(fraction * self._slider_steps), self._slider_steps)

    def _on_slider_moved(self, position: int) -> None:
        parameter, fraction = self._parameter(), position / self._slider_steps
        fraction = 1 - fraction if parameter.descends else fraction
        low, high = parameter.slider
        if parameter.logarithmic:
            value = rounded(low * (high / low) ** fraction)
        else:
            value = round(
                low + fraction * (high - low), 2 - math.floor(math.log10(high - low) + 0.3)
            )
        self._set_value(round(value) if parameter.integer else value)
        self._refresh()
        self._entry.refresh()

    def _on_slider_pressed(self) -> None:
        self._gesture = object()

    def _on_slider_released(self) -> None:
        self._gesture = None
        self._session.release()
        self._refresh()

    def _on_text_entered(self, text: str) -> None:
        parameter = self._parameter()
        try:
            self._set_value(parameter.parse(text))
        except InputError as error:
            self._session.show_status(
                f"{error} It stays at {_format_value(self._read())}.", warning=True
            )

    def _set_value(self, value: float) -> None:
        title, gesture = f"Change {self._parameter().title}", self._gesture
        if value != self._read():
            self._session.edit(
                title, lambda scene: self._edit(scene, value), gesture, gesture is not None
            )


def _format_value(value: float) -> str:
    if math.isinf(value):
        return "∞"
    return f"{value:.0f}" if 1e4 <= abs(value) < 1e8 else f"{value:.4g}"
