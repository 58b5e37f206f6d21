"""Give each of the solver's steps time in proportion to how much it changes the picture."""

import math
from itertools import pairwise

import numpy as np

from svmstudio.base import Floats
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.picture_change import Picture, change_between, change_in_pushes
from svmstudio.svm.machines.solution import Solution

# A change of the whole picture takes this long at the speed Auto, and never less than the least.
_SECONDS_PER_PICTURE, _LEAST_SECONDS_PER_PICTURE = 2.2, 0.9
_FIRST_STEP_SECONDS, _BRISK_SECONDS, _LEAST_SECONDS = 0.9, 0.3, 0.012
# Beyond this many steps in a second, single steps cannot be followed.
_MAX_STEPS_PER_SECOND = 12
# After about this many steps, several are played as one glide, and then more and more of them.
_SINGLE_STEPS = 14
# A run that is still swinging after this long is played in ever longer strides.
_PATIENT_SECONDS = 7.0
# The picture changes unevenly along a glide, so each of this many parts gets its own time.
_PARTS = 12


class Pace:
    """The steps at which playback touches the recorded run, and the change between them.

    A brisk pace only shows the way to the solution, and leaves out most of the swings.
    """

    def __init__(self, scene: Scene, is_brisk: bool) -> None:
        self._picture, self._is_brisk = Picture(scene), is_brisk
        self.steps: list[int] = []
        self._changes: list[float] = []
        self._push_changes: list[float] = []
        self._shares_of_time: list[Floats] = []
        self._largest_pushes: list[float] = []
        self._last: tuple[Floats, Solution] | None = None

    def next_step(self, length: int, is_recorded: bool) -> int | None:
        """Return the step that is to be measured next, or None if the record does not reach it."""
        if not self.steps:
            return 0
        last = self.steps[-1]
        growth = min(1.0, max(1.0, self.seconds / _PATIENT_SECONDS) ** 4 / _SINGLE_STEPS)
        step = last + max(1, last if self._is_brisk else int(last * growth))
        return step if step <= length else length if is_recorded and last < length else None

    def add(self, step: int, solution: Solution) -> None:
        scores = self._picture.scores((solution,))
        largest = max([float(solution.alpha.max()), *self._largest_pushes[-1:]])
        if self._last is not None:
            looks = map(self._picture.look, np.linspace(self._last[0], scores, _PARTS + 1))
            parts = np.array([change_between(*pair) for pair in pairwise(looks)])
            self._changes.append(float(parts.sum()))
            parts += (parts.mean() or 1.0) / 2
            self._shares_of_time.append(parts / parts.sum())
            self._push_changes.append(change_in_pushes(self._last[1], solution, largest))
        self.steps.append(step)
        self._largest_pushes.append(largest)
        self._last = scores, solution

    def covers(self, step: int) -> bool:
        """Tell whether it has been measured well past this step."""
        return bool(self.steps) and self.steps[-1] >= _look_ahead(step)

    def push_scale(self, step: int) -> float:
        """Return the push to draw at full size. It changes seldom, so that growth can be seen."""
        if not self.steps:
            return 0.0
        places = np.searchsorted(self.steps, [step, _look_ahead(step)]).clip(
            max=len(self.steps) - 1
        )
        so_far, later = (self._largest_pushes[index] for index in places)
        return float(later / 3 ** math.floor(math.log(later / so_far, 3))) if so_far else later

    def _durations(self, speed: float | None) -> Floats:
        changes = np.array(self._changes)
        least: Floats = _LEAST_SECONDS + _LEAST_SECONDS_PER_PICTURE * changes
        if self._is_brisk:
            return np.maximum(least, _BRISK_SECONDS / np.sqrt(self.steps[1:]))
        if speed is not None:
            return np.asarray(np.maximum(np.diff(self.steps) / speed, least - _LEAST_SECONDS))
        changes += np.array(self._push_changes)
        opening = _FIRST_STEP_SECONDS / np.array(self.steps[1:])
        return np.asarray(np.max([least, opening, _SECONDS_PER_PICTURE * changes], axis=0))

    @property
    def seconds(self) -> float:
        """How long the steps take at the speed Auto."""
        return float(self._durations(None).sum())

    def position_after(self, position: float, seconds: float, speed: float | None) -> float:
        if position >= (self.steps or [0])[-1]:
            return position
        times = np.append(0, (self._durations(speed)[:, None] * self._shares_of_time).cumsum())
        places = np.interp(np.arange(len(times)) / _PARTS, np.arange(len(self.steps)), self.steps)
        return float(np.interp(np.interp(position, places, times) + seconds, times, places))

    def glide_at(self, position: float, speed: float | None) -> tuple[int, int, bool]:
        """Return the steps between which playback is gliding, and whether they pass too fast."""
        index = int(np.searchsorted(self.steps, position))
        if not 0 < index < len(self.steps):
            return int(np.ceil(position)) - 1, int(np.ceil(position)), False
        first, last = self.steps[index - 1 : index + 1]
        # The next few glides are judged together, so that the verdict does not flicker.
        end = min(index + 3 * (not self._is_brisk), len(self.steps) - 1)
        seconds = self._durations(speed)[index - 1 : end].sum()
        is_fast = bool(self.steps[end] - first > _MAX_STEPS_PER_SECOND * seconds)
        if speed is not None and speed <= _MAX_STEPS_PER_SECOND:
            first, last = int(np.ceil(position)) - 1, int(np.ceil(position))
        return first, last, is_fast


def _look_ahead(step: int) -> int:
    """Return a later step, which is the same for long stretches of the run."""
    return int(20 * 4 ** max(0, math.ceil(math.log(max(step, 1) / 10, 4))))
