"""A trained machine, and how the solutions of its binary problems combine into a prediction."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.compiling import compiled
from svmstudio.svm.kernels import Formula
from svmstudio.svm.kernels.precomputed import row_numbers
from svmstudio.svm.machines.data import ClassPair, Data
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.predictor import FEW_POINTS, MAX_FUNCTIONS, Predictor
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.solvers.optimisers import AUTO

_MIN_VALUES_FOR_SIGNS = 20_000


@dataclass(frozen=True, eq=False)
class Fitted:
    """A trained machine, with one solution for each binary problem or principal component."""

    options: Options
    data: Data
    solutions: tuple[Solution, ...]

    @property
    def converged(self) -> bool:
        return all(solution.converged for solution in self.solutions)

    def why_unconverged(self) -> str:
        if self.options.allows_zero_margin and any(
            not (solution.converged or solution.level) for solution in self.solutions
        ):
            return (
                f"At ν = {self.options.nu:g} the margin between two classes collapses to zero, so "
                "their f is a constant that favours the larger class. Raise ν (nu), or use a more "
                "flexible kernel."
            )
        worst = max(self.solutions, key=lambda each: (not each.converged, each.violation))
        is_hidden = worst.violation < self.options.tol < worst.rounding
        size = f"may be {worst.rounding:.3g}" if is_hidden else f"is {worst.violation:.3g}"
        summary = (
            f"The solver stopped before it converged: the worst KKT violation {size}, and the "
            f"tolerance is {self.options.tol:g}."
        )
        if self.options.max_iter is not None and worst.iterations >= self.options.max_iter:
            return (
                f"{summary} It reached max_iter={self.options.max_iter}. Raise max_iter, or "
                "standardise (scale) the data so that fewer steps are needed."
            )
        if worst.stalled:
            return (
                f"{summary} The problem is so ill-conditioned that the solver was barely "
                "advancing. Lower C or the degree, raise ν (nu), or standardise (scale) the data."
            )
        if self.options.solver != AUTO.name and worst.violation > 100 * worst.rounding:
            return (
                f"{summary} This optimiser reached its limit on the number of steps. Choose the "
                "Automatic optimiser (solver auto), which needs far fewer."
            )
        return (
            f"{summary} Rounding error prevents a more accurate result. Standardise (scale) the "
            "data, lower C or the degree, or raise the tolerance."
        )

    @property
    def class_pairs(self) -> list[ClassPair]:
        return [solution.problem.class_pair for solution in self.solutions]

    def solution_for(self, class_pair: ClassPair) -> Solution | None:
        """Return the solution to start from when solving for that pair of classes again."""
        if len(self.solutions) == 1:
            return self.solutions[0]
        return next(
            (solution for solution in self.solutions if solution.problem.class_pair == class_pair),
            None,
        )

    @property
    def alpha(self) -> Floats:
        """Each point's largest multiplier in any of the solutions."""
        alpha = np.zeros(len(self.data))
        for solution in self.solutions:
            rows = solution.problem.rows
            alpha[rows] = np.maximum(alpha[rows], solution.alpha)
        return alpha

    @property
    def alpha_sum(self) -> float:
        """The sum of the multipliers, over all the solutions."""
        return sum(float(solution.alpha.sum()) for solution in self.solutions)

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self.solutions)

    def decisions(self, points: Floats) -> Floats:
        """Return each solution's f at the points, with shape (n_solutions, n_points)."""
        is_alone = len(self.solutions) == 1 and len(points) > FEW_POINTS
        if is_alone or not self._has_predictor:
            return np.array([solution.expansion(points) for solution in self.solutions])
        return self._predictor(points)

    @property
    def _has_predictor(self) -> bool:
        # A typed kernel checks its own sums for overflow, and a removed point has no row to share.
        is_typed = isinstance(self.options.kernel, Formula)
        is_special = is_typed or any(solution.whole for solution in self.solutions)
        return len(self.solutions) <= MAX_FUNCTIONS and not is_special

    def predict(self, points: Floats) -> Ints | Floats:
        """Return `predictions` at the points. Votes need only signs, which may come sooner."""
        is_voted = self.solutions[0].problem.class_pair[0] is not None
        is_large = points.size > _MIN_VALUES_FOR_SIGNS and self._has_predictor
        if is_voted and is_large and self._predictor.saves_time_on_signs(points):
            return self.predictions(self._predictor.with_exact_signs(points))
        return self.predictions(self.decisions(points))

    def decisions_from_kernel(self, values: Floats) -> Floats:
        """Return `decisions` for a precomputed kernel, from its values at every training point."""
        functions = [solution.expansion for solution in self.solutions]
        return np.array(
            [values[:, row_numbers(f.centres)] @ f.weights + f.offset for f in functions]
        )

    def training_decisions(self) -> Floats:
        if all(len(solution.problem) == len(self.data) for solution in self.solutions):
            return np.array([solution.values for solution in self.solutions])
        return self._decisions_of_pairs

    @cached_property
    def _decisions_of_pairs(self) -> Floats:
        return self.decisions(self.data.points)

    def predictions(self, decisions: Floats) -> Ints | Floats:
        """Return class indices, fitted values, or +1 inside a one-class region and −1 outside."""
        if self.options.task == Task.CLASSIFY:
            return winners(self.class_pairs, decisions)
        if self.options.task == Task.NOVELTY:
            return np.where(decisions[0] >= -self.edge_error, 1, -1)
        values: Floats = decisions[0]
        return values

    @property
    def edge_error(self) -> float:
        """How far from 0 the solver's error may leave f on the edge of a one-class region."""
        solution = self.solutions[0]
        return min(solution.violation, self.options.tol) + 16 * solution.rounding


def winners(class_pairs: list[ClassPair], decisions: Floats) -> Ints:
    """Return the class that the binary classifiers choose at each point.

    As in LIBSVM, a tie in votes goes to the first class.
    """
    if class_pairs[0][0] is None:
        positives = np.array([positive for _, positive in class_pairs], np.int64)
        best: Ints = positives[decisions.argmax(axis=0)]
        return best
    sides = np.fromiter(chain.from_iterable(class_pairs), np.int64)
    if len(class_pairs) == 1:
        chosen: Ints = sides.take(decisions[0] >= 0)
        return chosen
    by_pair = np.ascontiguousarray(decisions).reshape(len(class_pairs), -1)
    return _most_voted(sides, by_pair).reshape(decisions.shape[1:])


@compiled
def _most_voted(sides: Ints, decisions: Floats) -> Ints:
    """Count the votes. Pair p has the classes sides[2p] and sides[2p + 1], in ascending order."""
    n_points = decisions.shape[1]
    votes, best = np.empty((sides[-1] + 1, n_points), np.int16), np.empty(n_points, np.int64)
    for label in range(len(votes)):
        for k in range(n_points):
            votes[label, k] = best[k] = 0
    for pair in range(len(decisions)):
        negative, positive = sides[2 * pair], sides[2 * pair + 1]
        for k in range(n_points):
            votes[positive, k] += decisions[pair, k] >= 0
        for k in range(n_points):
            votes[negative, k] += not decisions[pair, k] >= 0
    for label in range(1, len(votes)):
        for k in range(n_points):
            if votes[label, k] > votes[0, k]:  # Row 0 holds the most votes so far.
                votes[0, k], best[k] = votes[label, k], label
    return best
