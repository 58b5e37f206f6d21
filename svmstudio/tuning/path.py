"""The regularisation path: every α against C, from exact solves that close in on each event."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.machines.data import BinaryProblem
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.training import train_part

_FIRST_PASS = 29
_PASSES = 6
# Solves times points.
_BUDGET = 250_000


@dataclass(frozen=True, eq=False)
class Path:
    rows: Ints
    penalties: Floats
    shares: Floats
    """α over its limit, with a row for each C."""
    resolution: float
    """Each event is placed to within this share of its C."""
    progress: float

    @property
    def events(self) -> tuple[Floats, Ints, Floats]:
        """Where a point joins or leaves the margin: its C, its column, and the bound, 0 or 1."""
        states = (self.shares > 0).astype(int) + (self.shares >= 1)
        before, columns = np.nonzero(np.diff(states, axis=0))
        bounds = np.maximum(states[before, columns], states[before + 1, columns]) - 1.0
        return np.sqrt(self.penalties[before] * self.penalties[before + 1]), columns, bounds


def path(
    part: BinaryProblem, options: Options, low: float, high: float
) -> Generator[Path | None, None, None]:
    options, known = replace(options, solver="auto"), dict[float, Solution]()
    wanted = [(float(C), 0.0) for C in np.geomspace(low, high, _FIRST_PASS)]
    step, last = (high / low) ** (1 / (_FIRST_PASS - 1)), None

    def shares(C: float) -> Floats:
        found = known[C]
        return found.alpha / np.where(found.limits > 0, found.limits, 1)

    def pattern(C: float) -> bytes:
        return (known[C].alpha > 0).tobytes() + known[C].at_limit.tobytes()

    for finished in range(1, _PASSES + 2):
        for C, neighbour in wanted:
            (last,) = yield from train_part(
                part, replace(options, C=C), known.get(neighbour, last), True
            )
            known[C] = last
            yield None
        penalties = sorted(known)
        wanted = [(math.sqrt(a * b), a) for a, b in pairwise(penalties) if pattern(a) != pattern(b)]
        done = finished > _PASSES or (len(known) + len(wanted)) * len(part) > _BUDGET
        table = np.array([shares(C) for C in penalties])
        yield Path(
            part.rows,
            np.array(penalties),
            table,
            math.sqrt(step) - 1,
            1.0 if done else finished / (_PASSES + 1),
        )
        if done:
            return
        step = math.sqrt(step)
