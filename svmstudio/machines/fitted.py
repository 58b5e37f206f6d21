"""A trained machine: its solved parts, and how they combine into a prediction."""

from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.machines.data import ClassPair, Data
from svmstudio.machines.options import Options, Task
from svmstudio.machines.solution import Solution


@dataclass(frozen=True, eq=False)
class Fitted:
    options: Options
    data: Data
    solutions: tuple[Solution, ...]

    @property
    def converged(self) -> bool:
        return all(solution.converged for solution in self.solutions)

    def why_unconverged(self) -> str:
        worst = max(self.solutions, key=lambda solution: solution.violation)
        missed = (
            f"The solver stopped before it converged: the worst KKT violation is "
            f"{worst.violation:.3g}, and the tolerance is {self.options.tol:g}."
        )
        if worst.stalled:
            return (
                f"{missed} The problem is so ill-conditioned that the solver was barely advancing. "
                "Lower C or the degree, raise ν (nu), or standardise (scale) the data."
            )
        if self.options.solver != "auto" and worst.violation > 100 * worst.rounding:
            return f"{missed} This optimiser ran out of steps; the solver auto needs far fewer."
        return (
            f"{missed} Rounding error allows no better: standardise (scale) the data, "
            "lower C or the degree, or raise the tolerance."
        )

    @property
    def sides(self) -> list[ClassPair]:
        return [solution.part.sides for solution in self.solutions]

    def solution_for(self, sides: ClassPair) -> Solution | None:
        """The part to start from when solving for those sides again."""
        if len(self.solutions) == 1:
            return self.solutions[0]
        return next((found for found in self.solutions if found.part.sides == sides), None)

    @property
    def alpha(self) -> Floats:
        """Each point's largest multiplier in any part."""
        alpha = np.zeros(len(self.data))
        for solution in self.solutions:
            rows = solution.part.rows
            alpha[rows] = np.maximum(alpha[rows], solution.alpha)
        return alpha

    def decisions(self, points: Floats) -> Floats:
        """f for each part, with shape (parts, points)."""
        return np.array([solution.expansion(points) for solution in self.solutions])

    def training_decisions(self) -> Floats:
        return np.array(
            [
                found.values
                if len(found.part) == len(self.data)
                else found.expansion(self.data.points)
                for found in self.solutions
            ]
        )

    def predictions(self, decisions: Floats) -> Ints | Floats:
        """Class indices, fitted values, or +1 inside a one-class region and −1 outside."""
        if self.options.task == Task.CLASSIFY:
            return winners(self.sides, decisions)
        if self.options.task == Task.NOVELTY:
            # Free support vectors lie on the edge, to within the solver's error: they are inside.
            edge = self.solutions[0]
            error = min(edge.violation, self.options.tol) + 16 * edge.rounding
            return np.where(decisions[0] >= -error, 1, -1)
        values: Floats = decisions[0]
        return values


def winners(sides: list[ClassPair], decisions: Floats) -> Ints:
    """The class that the parts choose. As in LIBSVM, a tie in votes goes to the first class."""
    positives = np.array([positive for _, positive in sides], np.int64)
    if sides[0][0] is None:
        best: Ints = positives[decisions.argmax(axis=0)]
        return best
    votes = np.zeros((positives.max() + 1, *decisions.shape[1:]), np.int16)
    for (negative, positive), decision in zip(sides, decisions, strict=True):
        won = decision >= 0
        votes[positive] += won
        votes[negative] += ~won
    most: Ints = votes.argmax(axis=0)
    return most
