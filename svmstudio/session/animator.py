"""The animator calls a function many times a second, as a fraction rises from 0 to 1."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractAnimation, QEasingCurve, QObject, QVariantAnimation


class FractionAnimation(QVariantAnimation):
    """An animation whose value rises from 0 to 1."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, startValue=0.0, endValue=1.0)

    @property
    def running(self) -> bool:
        return self.state() == QAbstractAnimation.State.Running


class Animator(FractionAnimation):
    """One animation at a time, which can be hurried to its end or dropped where it is."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._on_frame: Callable[[float], object] = lambda _: None
        self._on_end: Callable[[], object] = lambda: None
        self.valueChanged.connect(self._advance)
        self.finished.connect(lambda: self._on_end())

    def play(
        self, milliseconds: int, on_frame: Callable[[float], object], on_end: Callable[[], object]
    ) -> None:
        self.stop()
        self._on_frame, self._on_end = on_frame, on_end
        self.setDuration(milliseconds)
        self.start()

    def hurry(self) -> None:
        if self.running:
            self.setCurrentTime(self.duration())

    def _advance(self, fraction: float) -> None:
        if self.running and fraction < 1:
            self._on_frame(fraction)
