"""The animator calls a function many times a second, as a fraction rises from 0 to 1."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractAnimation, QEasingCurve, QObject, QVariantAnimation

from svmstudio.workbench.session.timers import call_later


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
        self._must_wait: Callable[[], object] = lambda: False
        self._is_held = False
        self.setEasingCurve(QEasingCurve.Type.InOutSine)
        self._on_frame: Callable[[float], object] = lambda _: None
        self._on_end: Callable[[], object] = lambda: None
        self.valueChanged.connect(self._advance)
        self.finished.connect(lambda: self._on_end())

    def play(
        self, milliseconds: int, on_frame: Callable[[float], object], on_end: Callable[[], object],
        must_wait: Callable[[], object] = lambda: False,
    ) -> None:  # fmt: skip
        """Start an animation. Its frames are held back for as long as `must_wait` is true."""
        self.stop()
        self._on_frame, self._on_end, self._must_wait = on_frame, on_end, must_wait
        self.setDuration(milliseconds)
        self.start()

    def hurry(self) -> None:
        if self.running:
            self.setCurrentTime(self.duration())

    def catch_up(self) -> None:
        """Show a frame that was held back, once the window has painted."""
        call_later(0, self, self._show_held_frame)

    def _show_held_frame(self) -> None:
        if self._is_held:
            self._advance(self.currentValue())

    def _advance(self, fraction: float) -> None:
        self._is_held = self.running and bool(self._must_wait())
        if self.running and fraction < 1 and not self._is_held:
            self._on_frame(fraction)
