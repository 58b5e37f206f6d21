"""Turn a classifier's decision values into probabilities, as LIBSVM does."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.svm.machines.data import BinaryProblem, ClassPair
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.folds import stratified_folds
from svmstudio.svm.machines.losses import CERTAIN_LOG_ODDS, logistic
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import train_problem

_FOLDS, _SEED = 5, 0
_MAX_NEWTON_STEPS, _GRADIENT_TOLERANCE, _RIDGE = 100, 1e-8, 1e-12
# Coupling needs every pair to be at least slightly unsure.
_MIN_PROBABILITY = 1e-7


@dataclass(frozen=True)
class PlattSigmoid:
    """The map P(y = +1 | f) = 1 / (1 + exp(Af + B)). The default is that of the logistic loss."""

    A: float = -1.0
    B: float = 0.0

    def __call__(self, f: Floats) -> Floats:
        return logistic(-(self.A * f + self.B))


@dataclass(frozen=True)
class Calibration:
    """One sigmoid for each binary problem of a classifier."""

    class_pairs: tuple[ClassPair, ...]
    sigmoids: tuple[PlattSigmoid, ...]
    n_classes: int
    weightless: tuple[int, ...] = ()
    """The classes of weight 0, which the model did not learn, and whose probability is 0."""

    def probabilities(self, decisions: Floats) -> Floats:
        """Convert f, with shape (n_problems, n_points), to shape (n_points, n_classes)."""
        wins = np.array([sigmoid(f) for sigmoid, f in zip(self.sigmoids, decisions, strict=True)])
        present = sorted(
            {label for pair in self.class_pairs for label in pair if label is not None}
        )
        result = np.zeros((decisions.shape[1], self.n_classes))
        if len(present) == 2:
            result[:, present] = np.column_stack([1 - wins[0], wins[0]])
        elif self.class_pairs[0][0] is None:
            wins = wins.clip(min=_MIN_PROBABILITY)
            result[:, present] = (wins / wins.sum(axis=0)).T
        else:
            result[:, present] = couple_pairs(wins, len(present))
        if self.weightless:
            result[:, self.weightless] = 0
            result /= result.sum(axis=1, keepdims=True)
        return result


def couple_pairs(wins: Floats, n_classes: int) -> Floats:
    """Return the probabilities that agree best with those of the pairs (Wu, Lin and Weng, 2004).

    `wins` has a row for each pair i < j, which holds P(j | i or j). The result minimises
    Σ (rⱼᵢpᵢ − rᵢⱼpⱼ)² subject to Σp = 1, which is one small linear system for each point.
    """
    first, second = np.triu_indices(n_classes, 1)
    pairwise = np.zeros((wins.shape[1], n_classes, n_classes))
    pairwise[:, second, first] = wins.T.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    pairwise[:, first, second] = 1 - pairwise[:, second, first]
    system = np.ones((len(pairwise), n_classes + 1, n_classes + 1))
    system[:, :-1, :-1] = -pairwise * pairwise.transpose(0, 2, 1)
    diagonal = np.arange(n_classes)
    system[:, diagonal, diagonal] = (pairwise**2).sum(axis=1)
    system[:, -1, -1] = 0
    right_side = np.zeros((len(pairwise), n_classes + 1, 1))
    right_side[:, -1] = 1
    probabilities: Floats = np.linalg.solve(system, right_side)[:, :-1, 0].clip(0, 1)
    return probabilities


def fit_sigmoid(f: Floats, y: Floats) -> PlattSigmoid:
    """Fit Platt's sigmoid by Newton's method with backtracking (Lin, Lin and Weng, 2007).

    The targets are moved slightly away from 0 and 1, which keeps A finite on separable data.
    """
    n_positive, n_negative = np.count_nonzero(y > 0), np.count_nonzero(y < 0)
    targets = np.where(y > 0, (n_positive + 1) / (n_positive + 2), 1 / (n_negative + 2))
    # With a small C or class weight, f varies only slightly about its offset.
    centre = float(f.mean())
    unit = float(np.abs(f - centre).max()) or 1.0
    design = np.column_stack([(f - centre) / unit, np.ones(len(f))])

    def loss(parameters: Floats) -> float:
        z = design @ parameters
        return float((np.logaddexp(0, z) - (1 - targets) * z).sum())

    parameters = np.array([0.0, np.log((n_negative + 1) / (n_positive + 1))])
    for _ in range(_MAX_NEWTON_STEPS):
        p = logistic(-(design @ parameters))
        gradient = design.T @ (targets - p)
        if np.abs(gradient).max() < _GRADIENT_TOLERANCE * len(f):
            break
        hessian = (design.T * (p * (1 - p))) @ design + _RIDGE * np.eye(2)
        step, current = -np.linalg.solve(hessian, gradient), loss(parameters)
        while (
            loss(parameters + step) > current + 1e-4 * (gradient @ step)
            and np.abs(step).max() > 1e-12
        ):
            step /= 2
        parameters += step
    slope = float(parameters[0]) / unit
    return PlattSigmoid(slope, float(parameters[1]) - slope * centre)


def has_own_probabilities(options: Options) -> bool:
    """Return whether f is already a log of odds, so that no sigmoid has to be fitted."""
    return MACHINES[options.model].gives_log_odds


def check_has_classes(options: Options) -> None:
    if options.task != Task.CLASSIFY:
        raise InputError(
            f"Probabilities need classes, and the model {options.model} has none here. Leave that "
            "option out, or use a classifier such as svc."
        )


def calibrate(fitted: Fitted) -> Sliced[Calibration]:
    check_has_classes(fitted.options)
    sigmoids, weightless = [], set()
    for solution in fitted.solutions:
        sigmoids.append((yield from _sigmoid_of(solution, fitted.options)))
        problem = solution.problem
        if fitted.data.labels is not None:
            weightless.update(fitted.data.labels[problem.rows[problem.weights == 0]].tolist())
    return Calibration(
        tuple(fitted.class_pairs), tuple(sigmoids), len(fitted.data.classes), tuple(weightless)
    )


def _sigmoid_of(solution: Solution, options: Options) -> Sliced[PlattSigmoid]:
    """Return a sigmoid that rises with f, or else a constant one that gives the classes' shares."""
    is_learnt = solution.problem.weights > 0
    y = solution.problem.target[is_learnt]
    n_positive, n_negative = np.count_nonzero(y > 0), np.count_nonzero(y < 0)
    if not (n_positive and n_negative):
        return PlattSigmoid(0.0, CERTAIN_LOG_ODDS * float(np.sign(n_negative - n_positive)))
    if has_own_probabilities(options):
        return PlattSigmoid()
    if not solution.constant:
        f = yield from _validated_decisions(solution, options)
        sigmoid = fit_sigmoid(f[is_learnt], y)
        if sigmoid.A < 0:
            return sigmoid
    return PlattSigmoid(0.0, float(np.log(n_negative / n_positive)))


def _validated_decisions(solution: Solution, options: Options) -> Sliced[Floats]:
    """Return each point's f under a model that was trained without its fold.

    The training values would be too confident, since many of them lie exactly on the margin.
    """
    problem, values = solution.problem, solution.values.copy()
    for held in stratified_folds(len(problem), problem.target, _FOLDS, _SEED):
        training = _without(problem, held)
        signs = np.unique(training.target[training.weights > 0])
        if len(signs) < 2:  # A class with a single point is missing from one fold.
            values[held] = signs.sum()
            continue
        try:
            if formulation := MACHINES[options.model].formulation:
                formulation.check_problems([training], options)
            (trained,) = yield from train_problem(training, options, None, exact=False)
        except InputError:  # For example, ν may be feasible only with all of the points.
            continue
        values[held] = trained.expansion(problem.points[held])
    return values


def _without(problem: BinaryProblem, held: Ints) -> BinaryProblem:
    kept = np.delete(np.arange(len(problem)), held)
    rows, target, weights = problem.rows[kept], problem.target[kept], problem.weights[kept]
    return replace(problem, rows=rows, target=target, weights=weights)
