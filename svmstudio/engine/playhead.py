"""Which step is shown, and how that moves with time."""

import math

_FIRST_RATE = 6.0
_SECONDS = 1.5


class Playhead:
    """At speed Auto it starts slowly enough to follow and speeds up to end in about 1.5 s."""

    def __init__(self) -> None:
        self.speed: float | None = None
        """Steps a second, or None for Auto."""
        self.playing = False
        self.following = False
        """Whether it stays at the newest step."""
        self._position = self._origin = 0.0
        self._time: float | None = None

    def step(self, length: int) -> int:
        return length if self.following else min(int(self._position), length)

    def is_behind(self, length: int) -> bool:
        """Tell whether a record of that length reaches the step that is to be shown."""
        return self._position <= length

    def place(self, step: int, playing: bool) -> None:
        self._position = self._origin = max(step, 0)
        self.playing, self.following, self._time = playing, False, None

    def follow_solver(self) -> None:
        self.playing, self.following = False, True

    def tick(self, now: float, length: int, recorded: bool) -> None:
        if not self.playing:
            return
        # A stall, such as compiling, must not swallow the steps that it hid.
        elapsed = 0.0 if self._time is None else min(now - self._time, 0.25)
        self._time = now
        if self.speed is not None:
            self._position += elapsed * self.speed
        else:
            growth = _growth(length - self._origin)
            rate = _FIRST_RATE + growth * (self._position - self._origin)
            self._position += rate * math.expm1(growth * elapsed) / growth
        if self._position >= length:
            self._position = length
            if recorded:
                self.follow_solver()


def _growth(steps: float) -> float:
    """The k for which a rate that grows as eᵏᵗ covers the steps in the time."""
    growth = 10.0
    for _ in range(30):
        growth = math.log1p(growth * max(steps, 0) / _FIRST_RATE) / _SECONDS
    return max(growth, 1e-6)
