"""Draw small problems with whole coordinates and tidy answers, to be solved by hand."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmstudio.base import InputError, Sliced
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import StudySettings
from svmstudio.svm.exact.problem import exact_problem
from svmstudio.svm.exact.solving import ExactSolution, solve
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Options

_MAX_COORDINATE, _MAX_DENOMINATOR = 5, 10


def exercise(number: int) -> Sliced[Scene]:
    """Return the exercise with that number, which is always the same one.

    They take turns to have two support vectors, three, and a soft margin.
    """
    rng, kind = np.random.default_rng(number), (number - 1) % 3
    n_support, penalty = ((2, math.inf), (3, math.inf), (3, 1.0))[kind]
    options = Options(kernel=Linear(), C=penalty)
    while True:
        cells = rng.choice((_MAX_COORDINATE + 1) ** 2, rng.integers(4, 6), replace=False)
        points = np.column_stack(np.divmod(cells, _MAX_COORDINATE + 1)).astype(float)
        scores = points @ rng.normal(size=2)
        order = np.argsort(scores, kind="stable")
        labels = (np.arange(len(points)) >= 2).astype(np.int64)
        scene = Scene(points[order], labels, title=f"Exercise {number}", requested_options=options)
        with suppress(InputError):
            if _is_tidy((yield from solve(exact_problem(scene.data, options))), n_support):
                view = Rect(-1, _MAX_COORDINATE + 1, -1, _MAX_COORDINATE + 1)
                return replace(scene, view=view, snap=True, studies=StudySettings(exercise=number))


def _is_tidy(solution: ExactSolution, n_support: int) -> bool:
    """Return whether the answer is short and unique, and shows what the exercise is about."""
    numbers = [*solution.alpha, *solution.w, solution.b]
    is_short = all(value.denominator <= _MAX_DENOMINATOR for value in numbers)
    is_unique = np.count_nonzero(solution.margins == 1) == len(solution.free) > 0
    uses_penalty = math.inf == solution.problem.C or solution.slack_cost > 0
    has_size = np.count_nonzero(solution.alpha) == n_support
    return bool(is_short and is_unique and uses_penalty and has_size and all(solution.w))
