"""The classifiers that run on SMO. Each one builds its dual in the variables β = αy."""

import math

import numpy as np

from svmstudio.base import InputError
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.machines.losses import SQUARED_HINGE
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.solvers.dual import Dual, Unbounded
from svmstudio.svm.solvers.iterate import Iterate

# ρ is 1/C for the classifier that gives the same f, so this is a C above 10,000.
_VANISHING_MARGIN = 1e-4


class Svc(Formulation):
    """The support vector classifier, which minimises ½‖w‖² + CΣξ.

    Its dual is max Σα − ½αᵀQα with 0 ≤ α ≤ C and Σαy = 0.
    """

    def build_dual(self) -> Dual:
        y, limits = self.problem.target, self._penalties()
        lower, upper = np.where(y > 0, 0.0, -limits), np.where(y > 0, limits, 0.0)
        return Dual(self.space.kernel, self.space.points, y, lower, upper, self._free_sum(len(y)))

    def _unbounded_message(self, unbounded: Unbounded) -> str:
        kernel, remedy = self.options.kernel, "Lower C to allow errors"
        points = self.problem.points + 0.0  # Adding 0 turns −0 into 0, so that they match.
        labelled = np.column_stack([points, self.problem.target])
        if len(np.unique(points, axis=0)) < len(np.unique(labelled, axis=0)):
            return (
                "Two points of different classes lie in the same place, so the classes are not "
                f"separable and C = ∞ has no solution. {remedy}, or move one of the two points."
            )
        if not kernel.is_psd:
            return (
                "No separating boundary was found, because this kernel is indefinite and the dual "
                f"problem is unbounded at C = ∞. {remedy}, or choose another kernel."
            )
        if kernel.universal:
            return (
                f"With the {kernel.title} kernel these classes are separable in theory, but the "
                f"margin is too narrow to compute at C = ∞. {remedy}, or choose a smaller σ "
                "(a larger gamma)."
            )
        if not isinstance(kernel, Linear):
            cause = "This kernel cannot separate these classes."
        elif points.shape[1] == 2:
            cause = "No straight line separates these classes."
        else:
            cause = "No hyperplane separates these classes."
        narrow = ""
        if 0 < unbounded.reached < math.inf:
            bound = 1.05 / math.sqrt(2 * unbounded.reached)
            narrow = f", or only by a margin below {bound:.2g}"
        return (
            f"{cause} {remedy}, or choose another kernel. "
            f"(The classes are not separable with this kernel{narrow}, so C = ∞ has no solution.)"
        )


class SquaredHinge(Formulation):
    """The classifier that minimises ½‖w‖² + CΣξ².

    This is the hard-margin problem for the kernel matrix K + I/2C.
    """

    def build_dual(self) -> Dual:
        y, penalties = self.problem.target, self._penalties()
        limits = np.where(penalties > 0, np.inf, 0.0)
        lower, upper = np.where(y > 0, 0.0, -limits), np.where(y > 0, limits, 0.0)
        ridge = 0.5 / np.where(penalties > 0, penalties, 1.0)
        space = self.space
        return Dual(space.kernel, space.points, y, lower, upper, self._free_sum(len(y)), ridge)

    def gap(self, state: Iterate) -> float:
        solution = self.read(state)
        losses = SQUARED_HINGE.value(self.problem.target, solution.values)
        return solution.norm_squared / 2 + float(self._penalties() @ losses) - solution.objective


def largest_nu(positives: int, total: int) -> float:
    return 2 * min(positives, total - positives) / total


def rounded_down(nu: float) -> float:
    return math.floor(nu * 1e4 + 1e-8) / 1e4


def _check_nu(nu: float, positives: int, size: int) -> None:
    max_nu = largest_nu(positives, size)
    if nu > max_nu * (1 + 1e-12):
        raise InputError(
            f"ν = {nu:g} is not feasible when the class sizes are {positives} and "
            f"{size - positives}: ν (nu) can be at most {rounded_down(max_nu):g}. Lower ν, or "
            "add points to the smaller class."
        )


class NuSvc(Formulation):
    """The ν support vector classifier.

    Its dual is max −½αᵀQα with 0 ≤ α ≤ 1 and Σα = νn/2 in each class. The solution is then divided
    by the margin ρ.
    """

    equalities = 2

    @classmethod
    def check_problems(cls, problems: list[BinaryProblem], options: Options) -> None:
        """Check ν against the pair of classes with the lowest limit, so that the error names it."""
        sizes = np.array([len(problem.rows) for problem in problems])
        targets = np.concatenate([problem.target for problem in problems])
        surpluses = np.add.reduceat(targets, sizes.cumsum() - sizes)
        worst = int((np.abs(surpluses) / sizes).argmax())
        _check_nu(options.nu, int(sizes[worst] + surpluses[worst]) // 2, int(sizes[worst]))

    @classmethod
    def libsvm_unit(cls, solution: Solution, options: Options) -> float:
        return 1 / float(solution.limits.max())

    def build_dual(self) -> Dual:
        size, positives = len(self.problem), int((self.problem.target > 0).sum())
        _check_nu(self.options.nu, positives, size)
        self.owner = np.argsort(-self.problem.target, kind="stable")
        upper = (self.problem.target[self.owner] > 0).astype(float)
        total = min(self.options.nu, largest_nu(positives, size)) * size / 2
        sums = ((positives, total), (size, -total))
        points = self.space.points[self.owner]
        return Dual(self.space.kernel, points, np.zeros(size), upper - 1, upper, sums)

    def unit(self, state: Iterate) -> float:
        positive, negative = state.offsets
        return max(abs(negative - positive) / 2, state.violation)

    def offset_terms(self, offsets: list[float]) -> tuple[float, float, float]:
        positive, negative = offsets
        rho = (negative - positive) / 2
        # Early steps have no margin yet; any positive scale then shows the same boundary.
        return (positive + negative) / 2, 1 / abs(rho) if abs(rho) > 1e-150 else 1.0, 1.0

    def verify(self, state: Iterate) -> None:
        positive, negative = state.offsets
        if (negative - positive) / 2 <= 1e3 * self.dual.rounding(state.beta):
            raise self._nu_too_small_error("collapses to zero")

    def refuse_if_hopeless(self, state: Iterate) -> None:
        if self.unit(state) < _VANISHING_MARGIN * np.abs(self.dual.diagonal).max():
            raise self._nu_too_small_error("collapses, or is too thin to compute")

    def _nu_too_small_error(self, symptom: str) -> InputError:
        return InputError(
            f"At ν = {self.options.nu:g} the margin {symptom}: the classes overlap in more points "
            "than ν allows. Raise ν (nu), or use a more flexible kernel."
        )
