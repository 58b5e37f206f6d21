"""The regularisation path: every α against C, from exact solves that close in on each event."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.training import train_problem

_FIRST_PASS_SIZE = 29
_PASSES = 6
# This limits the number of solves multiplied by the number of points.
_MAX_WORK = 250_000


@dataclass(frozen=True, eq=False)
class Path:
    """The multipliers of one binary problem at increasing values of C."""

    rows: Ints
    penalties: Floats
    shares: Floats
    """Each α divided by its upper limit, with a row for each C."""
    resolution: float
    """The accuracy with which each event is located, as a share of its C."""
    progress: float

    @cached_property
    def events(self) -> tuple[Floats, Ints, Floats]:
        """The C, column and bound (0 or 1) wherever a point joins or leaves the margin."""
        states = (self.shares > 0).astype(int) + (self.shares >= 1)
        before, columns = np.nonzero(np.diff(states, axis=0))
        bounds = np.maximum(states[before, columns], states[before + 1, columns]) - 1.0
        return np.sqrt(self.penalties[before] * self.penalties[before + 1]), columns, bounds


def path(
    problem: BinaryProblem, options: Options, low: float, high: float
) -> Generator[Path | None, None, None]:
    """Yield ever finer paths from C = `low` to C = `high`, and None while working."""
    options, solutions = replace(options, solver="auto"), dict[float, Solution]()
    pending = [(float(C), 0.0) for C in np.geomspace(low, high, _FIRST_PASS_SIZE)]
    step, previous = (high / low) ** (1 / (_FIRST_PASS_SIZE - 1)), None

    def shares(C: float) -> Floats:
        solution = solutions[C]
        return solution.alpha / np.where(solution.limits > 0, solution.limits, 1)

    def pattern(C: float) -> bytes:
        return (solutions[C].alpha > 0).tobytes() + solutions[C].at_limit.tobytes()

    for finished in range(1, _PASSES + 2):
        for C, neighbour in pending:
            (previous,) = yield from train_problem(
                problem, replace(options, C=C), solutions.get(neighbour, previous), exact=True
            )
            solutions[C] = previous
            yield None
        penalties = sorted(solutions)
        pending = [
            (math.sqrt(a * b), a) for a, b in pairwise(penalties) if pattern(a) != pattern(b)
        ]
        done = finished > _PASSES or (len(solutions) + len(pending)) * len(problem) > _MAX_WORK
        table = np.array([shares(C) for C in penalties])
        yield Path(
            problem.rows,
            np.array(penalties),
            table,
            math.sqrt(step) - 1,
            1.0 if done else finished / (_PASSES + 1),
        )
        if done:
            return
        step = math.sqrt(step)
