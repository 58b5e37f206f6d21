"""The classifiers that run on SMO. Each one builds its dual in the variables β = αy."""

import math

import numpy as np

from svmstudio.base import Floats, InputError
from svmstudio.base.sparse_points import row_keys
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
        y = self.problem.target
        lower, upper = _box(y, self._penalties())
        return Dual(self.space.kernel, self.space.points, y, lower, upper, self._free_sum(len(y)))

    def _unbounded_error(self, unbounded: Unbounded) -> InputError:
        kernel, remedy = self.options.kernel, "Lower C to allow errors"
        points = self.problem.points
        if _classes_share_a_point(points, self.problem.target):
            return InputError(
                "Two points of different classes lie in the same place, so the classes are not "
                f"separable and C = ∞ has no solution. {remedy}, or move one of the two points."
            )
        if not kernel.is_psd:
            return InputError(
                "No separating boundary was found, because this kernel is indefinite and the dual "
                f"problem is unbounded at C = ∞. {remedy}, or choose another kernel."
            )
        if kernel.universal:
            return InputError(
                f"With the {kernel.title} kernel these classes are separable in theory, but the "
                f"margin is too narrow to compute at C = ∞. {remedy}, or choose a smaller σ "
                "(a larger gamma)."
            )
        if not isinstance(kernel, Linear):
            means = "with this kernel"
        else:
            means = "by a straight line" if points.shape[1] == 2 else "by a hyperplane"
        narrow = ""
        if 0 < unbounded.reached < math.inf:
            bound = 1.05 / math.sqrt(2 * unbounded.reached)
            narrow = f", or only by a margin below {bound:.2g}"
        cause = f"These classes are not separable {means}"
        result = f", so C = ∞ has no solution. {remedy}, or choose another kernel."
        return InputError(cause + narrow + result, brief=cause + result)


def _box(y: Floats, limits: Floats) -> tuple[Floats, Floats]:
    """Return the bounds on β = αy that keep each α between 0 and its limit."""
    return np.where(y > 0, 0.0, -limits), np.where(y > 0, limits, 0.0)


def _classes_share_a_point(points: Floats, y: Floats) -> bool:
    return not set(row_keys(points[y > 0])).isdisjoint(row_keys(points[y < 0]))


class SquaredHinge(Formulation):
    """The classifier that minimises ½‖w‖² + CΣξ².

    This is the hard-margin problem for the kernel matrix K + I/2C.
    """

    def build_dual(self) -> Dual:
        y, penalties = self.problem.target, self._penalties()
        lower, upper = _box(y, np.where(penalties > 0, np.inf, 0.0))
        ridge = 0.5 / np.where(penalties > 0, penalties, 1.0)
        space = self.space
        return Dual(space.kernel, space.points, y, lower, upper, self._free_sum(len(y)), ridge)

    def gap(self, state: Iterate) -> float:
        solution = self.read(state)
        losses = SQUARED_HINGE.value(self.problem.target, solution.values)
        return solution.norm_squared / 2 + float(self._penalties() @ losses) - solution.objective


def largest_nu(positives: float, total: float) -> float:
    return 2 * min(positives, total - positives) / total


def rounded_down(nu: float) -> float:
    return math.floor(nu * 1e4 + 1e-8) / 1e4


def _check_nu(nu: float, positives: float, size: float) -> None:
    """Check ν against the sizes of a class and of the problem, which are sums of weights."""
    max_nu = largest_nu(positives, size)
    if nu > max_nu * (1 + 1e-12):
        raise InputError(
            f"ν = {nu:g} is not feasible when the class sizes are {positives:.10g} and "
            f"{size - positives:.10g}: ν (nu) can be at most {rounded_down(max_nu):g}. Lower ν, or "
            "add points to the smaller class."
        )


class NuSvc(Formulation):
    """The ν support vector classifier.

    Its dual is max −½αᵀQα with 0 ≤ α ≤ 1 and Σα = νn/2 in each class. The solution is then divided
    by the margin ρ. With weights, a point's limit is its weight, and n is the sum of the weights.
    """

    equalities = 2

    @classmethod
    def check_problems(cls, problems: list[BinaryProblem], options: Options) -> None:
        """Check ν against the pair of classes with the lowest limit, so that the error names it."""
        lengths = np.array([len(problem.rows) for problem in problems])
        is_positive = np.concatenate([problem.target for problem in problems]) > 0
        weights = np.concatenate([problem.weights for problem in problems])
        starts = lengths.cumsum() - lengths
        sizes = np.add.reduceat(weights, starts)
        positives = np.add.reduceat(weights * is_positive, starts)
        worst = int(np.abs(positives / sizes - 0.5).argmax())
        _check_nu(options.nu, float(positives[worst]), float(sizes[worst]))

    @classmethod
    def libsvm_unit(cls, solution: Solution, options: Options) -> float:
        return 1 / float(solution.limits.max())

    def build_dual(self) -> Dual:
        size, weights = len(self.problem), self.problem.weights
        is_positive = self.problem.target > 0
        _check_nu(self.options.nu, float(weights @ is_positive), float(weights.sum()))
        self.owner = np.argsort(-self.problem.target, kind="stable")
        # Only the ratios of the weights affect f. A mean of 1 keeps ρ on its usual scale.
        limits = weights[self.owner] / weights.mean()
        upper = limits * is_positive[self.owner]
        total = min(self.options.nu, largest_nu(float(upper.sum()), size)) * size / 2
        sums = ((int(is_positive.sum()), total), (size, -total))
        points = self.space.points[self.owner]
        return Dual(self.space.kernel, points, np.zeros(size), upper - limits, upper, sums)

    def unit(self, state: Iterate) -> float:
        positive, negative = state.offsets
        return max(abs(negative - positive) / 2, state.violation)

    def offset_terms(self, offsets: list[float]) -> tuple[float, float, float]:
        positive, negative = offsets
        rho = (negative - positive) / 2
        # Early steps have no margin yet; any positive scale then shows the same boundary.
        return (positive + negative) / 2, 1 / abs(rho) if abs(rho) > 1e-150 else 1.0, 1.0

    def read(self, state: Iterate, offsets: list[float] | None = None) -> Solution:
        solution = super().read(state, offsets)
        if not (self.options.allows_zero_margin and self._has_collapsed(state)):
            return solution
        # Here w = 0, so dividing by ρ would only magnify rounding error. The larger class wins.
        b = float(np.average(self.problem.target, weights=self.problem.weights))
        zeros = np.zeros(len(self.problem))
        return Solution(
            self.problem, self.space, zeros, b, zeros + b, zeros, objective=0.0, norm_squared=0.0,
            iterations=state.steps, converged=False, level=0.0,
        )  # fmt: skip

    def _has_collapsed(self, state: Iterate) -> bool:
        if state.steps >= state.last_step:  # It was stopped, perhaps before a margin could form.
            return False
        positive, negative = state.offsets
        return (negative - positive) / 2 <= 1e3 * self.dual.rounding(state.beta)

    def verify(self, state: Iterate) -> None:
        if not self.options.allows_zero_margin and self._has_collapsed(state):
            raise self._nu_too_small_error("collapses to zero")

    def refuse_if_hopeless(self, state: Iterate) -> None:
        is_thin = self.unit(state) < _VANISHING_MARGIN * np.abs(self.dual.diagonal).max()
        if is_thin and not self.options.allows_zero_margin:
            raise self._nu_too_small_error("collapses, or is too thin to compute")

    def _nu_too_small_error(self, symptom: str) -> InputError:
        return InputError(
            f"At ν = {self.options.nu:g} the margin {symptom}: the classes overlap in more points "
            "than ν allows. Raise ν (nu), or use a more flexible kernel."
        )
