"""The record of a run: for each step, its kind and the new values of the multipliers it touched."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from svmstudio.base import Floats, Ints

# A trace keeps this many values. At two for a pair step, that is 2.5 million steps in about 100 MB.
CAPACITY = 5_000_000


class StepKind(IntEnum):
    """The method by which a solver step was chosen."""

    SECOND_ORDER = 0
    FIRST_ORDER = 1
    PLATT = 2
    USER = 3
    FAST_PAIR = 4
    NEWTON = 5
    CHUNK = 6
    DECOMPOSITION = 7
    WHOLE_QP = 8
    REST = 9
    """Everything that came after the trace was full, as one step."""
    SINGLE = 10
    """One multiplier alone, which a problem with no equality allows."""
    POLISH = 11
    """Everything that the fast path did after the tolerance was met, as one step."""
    INTERIOR_POINT = 12
    """The jump to an interior-point solution, after SMO has stalled."""
    GIVEN = 13
    """A step of the user's own solver."""
    WITH_W = 14
    """A jump that was found by working with w itself, as explicit features allow."""


@dataclass(frozen=True, eq=False)
class SolverStep:
    """One recorded step: the multipliers that it changed, and their new values."""

    kind: StepKind
    indices: Ints
    """The variables that changed. For a pair, the β that rises comes before the one that falls,
    except in Platt's method, where the examined point comes first."""
    values: Floats


class _GrowingArray:
    """An array that grows at its end."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.store: NDArray[Any] = np.empty(256, dtype)
        self.data = self.store[:0]

    def extend(self, values: NDArray[Any]) -> None:
        used, size = len(self.data), len(self.data) + len(values)
        if size > len(self.store):
            self.store = np.empty(size * 3 // 2, self.store.dtype)
            self.store[:used] = self.data
        self.store[used:size] = values
        self.data = self.store[:size]


class Trace:
    """A record of solver steps, from which β can be replayed at any step.

    Step k leads from state k − 1 to state k, and state 0 is the start.
    """

    def __init__(self, start: Floats, capacity: int = CAPACITY) -> None:
        self.start = start.copy()
        self._capacity = capacity
        self._kinds, self._ends = _GrowingArray(np.uint8), _GrowingArray(np.int32)
        self._indices, self._values = _GrowingArray(np.int32), _GrowingArray(np.float64)
        self._ends.extend(np.zeros(1))
        self._rest: Floats | None = None

    @classmethod
    def through(cls, betas: Floats) -> "Trace":
        """Return the record of a run that visited these states, which has one in each row."""
        steps, indices = (betas[1:] != betas[:-1]).nonzero()
        trace, n_steps = cls(betas[0], len(indices)), len(betas) - 1
        kinds, widths = np.full(n_steps, StepKind.GIVEN), np.bincount(steps, minlength=n_steps)
        trace.add(kinds, widths, indices, betas[steps + 1, indices])
        return trace

    def __len__(self) -> int:
        return len(self._kinds.data) + (self._rest is not None)

    @property
    def kinds(self) -> Ints:
        """The kind of each step, with step k at index k − 1. A REST step is not listed."""
        return self._kinds.data

    def add(self, kinds: Ints, widths: Ints, indices: Ints, values: Floats) -> None:
        """Record steps, where step k takes the next widths[k] of the indices and values."""
        used = len(self._values.data)
        if self._rest is None and used + len(indices) > self._capacity:
            self._rest = self.beta_at(len(self))
        if self._rest is not None:
            _assign_in_order(self._rest, indices, values)
            return
        self._kinds.extend(kinds)
        self._ends.extend(used + widths.cumsum())
        self._indices.extend(indices)
        self._values.extend(values)

    def step(self, number: int) -> SolverStep:
        if self._rest is not None and number == len(self):
            changed = np.flatnonzero(self._rest != self.beta_at(number - 1))
            return SolverStep(StepKind.REST, changed, self._rest[changed])
        span = slice(self._ends.data[number - 1], self._ends.data[number])
        kind = StepKind(self._kinds.data[number - 1])
        # The compiled loops take 64-bit indices, and would compile again for any others.
        indices = self._indices.data[span].astype(np.int64)
        return SolverStep(kind, indices, self._values.data[span].copy())

    def beta_at(self, number: int, known: tuple[int, Floats] | None = None) -> Floats:
        """Return β after that step, replayed from the start or from an earlier `known` state."""
        if self._rest is not None and number == len(self):
            return self._rest.copy()
        first, beta = known or (0, self.start)
        span = slice(self._ends.data[first], self._ends.data[number])
        beta = beta.copy()
        _assign_in_order(beta, self._indices.data[span], self._values.data[span])
        return beta

    def truncate(self, number: int) -> None:
        """Forget every step after this one."""
        if number >= len(self):
            return
        self._rest = None
        end = self._ends.data[number]
        self._kinds.data, self._ends.data = self._kinds.data[:number], self._ends.data[: number + 1]
        self._indices.data, self._values.data = self._indices.data[:end], self._values.data[:end]


def _assign_in_order(beta: Floats, indices: Ints, values: Floats) -> None:
    """Give each multiplier its last value. `beta[indices] = values` does not promise which."""
    last = np.full(len(beta), -1)
    np.maximum.at(last, indices, np.arange(len(indices)))
    beta[last >= 0] = values[last[last >= 0]]
