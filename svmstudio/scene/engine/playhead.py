"""Tracks which step is shown, and advances it with time."""

import math

_INITIAL_RATE = 6.0
_AUTO_SECONDS = 1.5


class Playhead:
    """The position of playback among the solver's steps.

    At the speed Auto, it starts slowly enough to follow and speeds up to end in about 1.5 s.
    """

    def __init__(self) -> None:
        self.speed: float | None = None
        """The speed in steps per second, or None for Auto."""
        self.playing = False
        self.following = False
        """Whether it stays at the newest step."""
        self._position = self._origin = 0.0
        self._time: float | None = None

    def step(self, length: int) -> int:
        return length if self.following else min(int(self._position), length)

    def is_behind(self, length: int) -> bool:
        """Return whether a record of that length reaches the step that is to be shown."""
        return self._position <= length

    def seek(self, step: int, playing: bool) -> None:
        self._position = self._origin = max(step, 0)
        self.playing, self.following, self._time = playing, False, None

    def follow_solver(self) -> None:
        self.playing, self.following = False, True

    def tick(self, now: float, length: int, recorded: bool) -> None:
        if not self.playing:
            return
        # A stall, such as compiling, must not make playback skip steps.
        elapsed = 0.0 if self._time is None else min(now - self._time, 0.25)
        self._time = now
        if self.speed is not None:
            self._position += elapsed * self.speed
        else:
            growth = _growth_constant(length - self._origin)
            rate = _INITIAL_RATE + growth * (self._position - self._origin)
            self._position += rate * math.expm1(growth * elapsed) / growth
        if self._position >= length:
            self._position = length
            if recorded:
                self.follow_solver()


def _growth_constant(steps: float) -> float:
    """Return the k for which a rate that grows as eᵏᵗ covers the steps in `_AUTO_SECONDS`."""
    growth = 10.0
    for _ in range(30):
        growth = math.log1p(growth * max(steps, 0) / _INITIAL_RATE) / _AUTO_SECONDS
    return max(growth, 1e-6)
