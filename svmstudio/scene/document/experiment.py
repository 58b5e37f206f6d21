"""Declare an experiment: what it varies, how it is judged, and the table that it gives."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import product

import numpy as np

from svmstudio.base import Floats, Mask

MAX_SETTINGS, MAX_REPEATS, MAX_KEPT_TABLES = 1000, 1000, 50
ROWS = "rows"
"""The name under which the size of the training set is varied."""

Value = float | str


class Judge(StrEnum):
    """The points by which an experiment's settings are compared."""

    FOLDS = "folds"
    LEAVE_ONE_OUT = "loo"
    GIVEN_FOLDS = "given"
    SPLIT = "split"
    """One share of the training points, which leaves any test points for a last estimate."""
    TESTS = "tests"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Varied:
    """A setting, named as its flag is, with the values that it takes."""

    name: str
    values: tuple[Value, ...]
    notation: str = "2sigma2"
    """The convention for σ, if that is the setting."""


@dataclass(frozen=True)
class Experiment:
    """The plan of an experiment. Its share and its seed are those of the scene's validation."""

    varied: tuple[Varied, ...]
    judge: Judge = Judge.FOLDS
    folds: int = 5
    repeats: int = 1

    @cached_property
    def settings(self) -> list[tuple[Value, ...]]:
        """Every combination of the values, with the last setting changing fastest."""
        return list(product(*(each.values for each in self.varied)))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.varied)

    @property
    def options(self) -> tuple[str, ...]:
        """The names under which a model holds the varied settings."""
        return tuple("gamma" if name == "sigma" else name for name in self.names)


class Quantity(StrEnum):
    """A column of an experiment's table. An error is a share, or a root mean squared error."""

    ROWS = "rows"
    SUPPORT = "support_vectors"
    BOUNDED = "bounded_support_vectors"
    TRAINING = "training_error"
    TRAINING_COUNT = "training_errors"
    VALIDATION = "validation_error"
    VALIDATION_COUNT = "validation_errors"
    VALIDATION_SPREAD = "validation_spread"
    TEST = "test_error"
    TEST_COUNT = "test_errors"
    TEST_SPREAD = "test_spread"
    TEST_BALANCED = "test_balanced_error"
    TEST_AREA = "test_auc"
    WEIGHTED_TRAINING = "weighted_training_error"
    WEIGHTED_VALIDATION = "weighted_validation_error"
    WEIGHTED_TEST = "weighted_test_error"
    WINS = "wins"
    NORM = "w_norm"
    ALPHA_SUM = "alpha_sum"
    OBJECTIVE = "dual_objective"


@dataclass(frozen=True, eq=False)
class ExperimentTable:
    """What an experiment has found, with all that is needed to show it without its scene."""

    experiment: Experiment
    columns: Mapping[Quantity, Floats]
    """The columns that apply, each with a value for every setting. NaN means none, or none yet."""
    is_regression: bool = False
    progress: float = 1.0
    method: str = ""
    """A sentence on how the settings were judged."""
    failure: str = ""
    """Why some settings have no solution, if any has none."""
    subject: str = ""
    """The data and the model, in a table that is kept for the report."""
    command: str = ""
    """The commands that repeat it, in a table that is kept for the report."""
    scene_digest: str = ""
    """What its command must find in the scene's file, if it reads that file."""
    scene_title: str = ""
    """The title of the scene in which it was kept, which may since have been given other data."""

    def is_of_other_data(self, scene_title: str) -> bool:
        return bool(self.subject) and self.scene_title != scene_title

    def repeats(self, other: "ExperimentTable") -> bool:
        """Return whether two kept tables have the same command and the same numbers."""
        pairs = ((values, other.columns.get(each, ())) for each, values in self.columns.items())
        is_same = all(np.array_equal(own, others, equal_nan=True) for own, others in pairs)
        return is_same and self.command == other.command

    @property
    def judged(self) -> Quantity | None:
        """The column by which the settings are compared."""
        if self.experiment.judge == Judge.NOTHING:
            return None
        if self.experiment.judge == Judge.TESTS:
            plain, weighted = Quantity.TEST, Quantity.WEIGHTED_TEST
        else:
            plain, weighted = Quantity.VALIDATION, Quantity.WEIGHTED_VALIDATION
        return weighted if weighted in self.columns else plain

    @property
    def best_rows(self) -> list[int]:
        """The settings that share the lowest error. The first of them counts as the best."""
        if self.judged is None or self.judged not in self.columns:
            return []
        return np.flatnonzero(is_lowest(self.columns[self.judged])).tolist()


def is_lowest(errors: Floats) -> Mask:
    """Return which errors equal the lowest along the last axis, apart from rounding."""
    lowest = np.where(np.isnan(errors), np.inf, errors).min(axis=-1, keepdims=True)
    return np.asarray(errors <= lowest * (1 + 1e-9))
