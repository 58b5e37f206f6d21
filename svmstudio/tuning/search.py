"""Validation error over a grid of settings: the map, and the best place on it."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.errors import InputError
from svmstudio.machines.data import Data
from svmstudio.machines.options import Options
from svmstudio.machines.scores import error_of
from svmstudio.machines.training import prepare
from svmstudio.slices import Sliced
from svmstudio.tuning.pool import in_parallel
from svmstudio.tuning.search_axes import SearchAxis, kernel_knob, penalty_knob
from svmstudio.tuning.splits import CvSetup, folds_of
from svmstudio.tuning.sweep import sweep


@dataclass(frozen=True, eq=False)
class Map:
    across: SearchAxis
    up: SearchAxis | None
    errors: Floats
    """A row for each value of `up`. NaN where there is no solution, or no answer yet."""
    filled: tuple[int, ...]
    """The rows that are finished."""

    @property
    def progress(self) -> float:
        return len(self.filled) / len(self.errors)

    @property
    def best(self) -> tuple[int, int] | None:
        """Of equals the simplest: the smoothest kernel, and then the least penalty."""
        if np.isnan(self.errors).all():
            return None
        row, column = np.argwhere(self.errors <= np.nanmin(self.errors) * (1 + 1e-9))[0].tolist()
        return row, column

    def written(self, notation: str) -> "Map":
        return replace(self, up=self.up and self.up.written(notation))

    def setting(self, options: Options, row: int, column: int) -> Options:
        options = self.across.turned(options, self.across.values[column])
        return self.up.turned(options, self.up.values[row]) if self.up else options


def coarse_to_fine(count: int) -> list[int]:
    """The middle first, and then always the place farthest from those taken."""
    order = [count // 2]
    while len(order) < count:
        order.append(
            max(range(count), key=lambda place: min(abs(place - taken) for taken in order))
        )
    return order


def search(study: CvSetup, options: Options, threads: int) -> Generator[Map | None, None, Map]:
    splits = [study.split(rows) for rows in folds_of(study.data, study.validation)]
    (whole,) = study.scaled(study.data)
    across, up = penalty_knob(whole, options), kernel_knob(whole, options)
    options = replace(options, solver="auto")
    prepare(whole, across.turned(options, min(across.values)))
    kernels = [up.turned(options, value) for value in up.values] if up else [options]
    order, tested = coarse_to_fine(len(kernels)), sum(len(test) for _, test in splits)
    found = Map(across, up, np.full((len(kernels), len(across.values)), np.nan), ())
    for done in in_parallel(
        [partial(_row, splits, kernels[row], across) for row in order], threads
    ):
        if done is not None:
            errors, row = found.errors.copy(), order[done[0]]
            errors[row] = error_of(done[1] / tested, whole)
            found = replace(found, errors=errors, filled=(*found.filled, row))
        yield None if done is None else found
    if found.best is None:
        raise InputError(
            "No setting on the map has a solution. Standardise (scale) the data, or try "
            "another kernel."
        )
    return found


def _row(splits: list[tuple[Data, Data]], options: Options, knob: SearchAxis) -> Sliced[Floats]:
    total = np.zeros(len(knob.values))
    for training, test in splits:
        total += yield from sweep(training, test, options, knob)
        yield
    return total
