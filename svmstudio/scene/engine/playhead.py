"""Track which step is shown, and advance it with time."""

import math
from collections.abc import Callable

_SINGLE_STEP_SECONDS = 0.45


class Playhead:
    """The position of playback among the steps. Between two of them it is a fraction."""

    def __init__(self) -> None:
        self.speed: float | None = None
        """The speed in steps per second, or None for Auto."""
        self.playing = False
        self.following = False
        """Whether it stays at the newest step."""
        self.goal: int | None = None
        """The step to which it is gliding, while it is not playing."""
        self._position = 0.0
        self._time: float | None = None

    def position(self, length: int) -> float:
        return length if self.following else min(self._position, length)

    def is_behind(self, length: int) -> bool:
        """Return whether a record of that length reaches the step that is to be shown."""
        return max(self._position, self.goal or 0) <= length

    def seek(self, position: float, playing: bool) -> None:
        self._position = max(position, 0)
        self.playing, self.following, self.goal, self._time = playing, False, None, None

    def glide(self, start: float, goal: int) -> None:
        self.seek(start, False)
        self.goal = max(goal, 0)

    def follow_solver(self) -> None:
        self.playing, self.following, self.goal = False, True, None

    def tick(
        self, now: float, length: int, recorded: bool, later: Callable[[float, float], float]
    ) -> None:
        """Move on. `later` gives the position that playing reaches from one in so many seconds."""
        # A stall, such as compiling, must not make playback skip steps.
        elapsed = 0.0 if self._time is None else min(now - self._time, 0.1)
        self._time = now
        if self.goal is not None:
            goal = min(self.goal, length)
            distance = goal - self._position
            stride = elapsed / _SINGLE_STEP_SECONDS * max(1, distance**2)
            self._position += math.copysign(stride, distance)
            if stride >= abs(distance):
                self.seek(goal if recorded else self.goal, False)
        elif self.playing:
            self._position = min(later(self._position, elapsed), length)
            if recorded and self._position == length:
                self.follow_solver()
