"""Each point's part in a solution, and the figures that sum it up."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats, Mask
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.options import Task
from svmstudio.machines.solution import Solution
from svmstudio.machines.table import MACHINES
from svmstudio.wording import number, percent

Figure = tuple[str, str]
"""A value and its caption."""


@dataclass(frozen=True, eq=False)
class Report:
    """Every array has one entry a point. NaN marks what does not apply to it."""

    fitted: Fitted
    solution: Solution | None
    """The one function that is shown; none when many classes are shown together."""
    used: Mask
    alpha: Floats
    limits: Floats
    bounded: Mask
    values: Floats
    """f"""
    margins: Floats
    """y·f for a classifier, y − f for regression, and otherwise f."""
    beyond: Floats
    """How far the point is past its margin, or outside the tube. ξ is the positive part."""
    wrong: Mask
    """Misclassified, or an outlier."""
    sparse: bool
    """Whether the machine has support vectors and KKT conditions on a box."""

    @property
    def support(self) -> Mask:
        return self.alpha > 0

    @property
    def weights(self) -> Floats:
        """α, or the signed coefficient for a machine that has no multipliers."""
        if self.sparse or self.solution is None:
            return self.alpha
        weights = np.zeros(len(self.alpha))
        weights[self.solution.part.rows] = self.solution.coefficients
        return weights

    @property
    def slack(self) -> Floats:
        """Free support vectors of a finished solve are on the margin, whatever rounding says."""
        return np.where(self.beyond <= self.noise, 0.0, self.beyond)

    @property
    def noise(self) -> float:
        found = self.solution
        if found is None:
            return 0.0
        error = found.violation if found.converged and found.violation < 1e-6 else 0.0
        return error * max(1.0, found.level) + 16 * found.rounding

    @property
    def breach(self) -> Floats:
        """By how much each point breaks its KKT condition, at the present b."""
        beyond, options = self.beyond, self.fitted.options
        if options.model == "squared-hinge":
            assert self.solution is not None
            penalties = np.ones(len(beyond))
            penalties[self.solution.part.rows] = options.C * self.solution.part.weights
            beyond = beyond - self.alpha / (2 * np.where(penalties > 0, penalties, 1.0))
        too_small = np.where(self.alpha < self.limits, beyond, 0.0)
        return np.maximum(0, np.maximum(too_small, np.where(self.support, -beyond, 0.0)))


def report_on(fitted: Fitted, component: int = 0) -> Report:
    data, task, size = fitted.data, fitted.options.task, len(fitted.data)
    sparse = MACHINES[fitted.options.model].formulation is not None
    alpha, bounded, wrong = np.zeros(size), np.zeros(size, bool), np.zeros(size, bool)
    limits, values, margins, beyond = np.full((4, size), np.nan)
    if task == Task.CLASSIFY and len(fitted.solutions) > 1:
        for found in fitted.solutions:
            bounded[found.part.rows[found.at_limit]] = True
        wrong = fitted.predictions(fitted.training_decisions()) != data.labels
        everyone = np.ones(size, bool)
        return Report(
            fitted,
            None,
            everyone,
            fitted.alpha,
            limits,
            bounded,
            values,
            margins,
            beyond,
            wrong,
            sparse,
        )

    found = fitted.solutions[min(component, len(fitted.solutions) - 1)]
    rows, y, f = found.part.rows, found.part.target, found.values
    used = np.zeros(size, bool)
    used[rows], alpha[rows], bounded[rows] = True, found.alpha, found.at_limit
    limits[rows], values[rows], margins[rows] = found.limits, f, f
    if task == Task.CLASSIFY:
        margins[rows], wrong[rows] = y * f, (f >= 0) != (y > 0)
        beyond[rows] = found.level - y * f
    elif task == Task.REGRESS:
        margins = y - f
        # A support vector belongs to the edge of the tube that it pulls on.
        side = np.where(found.coefficients != 0, np.sign(found.coefficients), np.sign(margins))
        beyond = (
            side * margins if found.converged and sparse else np.abs(margins)
        ) - sparse * found.level
    elif task == Task.NOVELTY:
        beyond, wrong = -f, fitted.predictions(f[None]) < 0
    return Report(
        fitted, found, used, alpha, limits, bounded, values, margins, beyond, wrong, sparse
    )


def idle_points_are_irrelevant(fitted: Fitted) -> bool:
    """Whether removing points with α = 0 would leave exactly the same f.

    Not where the count of points enters the problem (ν, balanced weights), nor where b is only
    the middle of an interval that the other points help to bound.
    """
    options = fitted.options
    pinned = options.offset != "free" or all(
        ((found.alpha > 0) & ~found.at_limit).any() for found in fitted.solutions
    )
    return (
        options.model in ("svc", "squared-hinge", "svr")
        and options.kernel.positive
        and options.class_weight != "balanced"
        and all(found.violation < 1e-6 for found in fitted.solutions)
        and pinned
    )


def support_vectors_suffice(report: Report) -> bool:
    """And there is something to remove, and no machine but those shown needs it."""
    labels, support = report.fitted.data.labels, report.support
    one_of_many = labels is not None and report.solution is not None and len(set(labels)) > 2
    every_class_stays = labels is None or set(labels[support]) == set(labels)
    removable = bool(support.any() and not support.all())
    return (
        removable
        and every_class_stays
        and not one_of_many
        and idle_points_are_irrelevant(report.fitted)
    )


def loss_term(report: Report) -> float:
    """CΣV, the second term of the primal; NaN where the machine has no such term."""
    found, options = report.solution, report.fitted.options
    loss = MACHINES[options.model].loss
    if found is None or math.isinf(options.C) or options.model == "nu-svc":
        return math.nan
    if loss is not None:
        return options.C * float(found.part.weights @ loss.value(found.part.target, found.values))
    return options.C * float(report.slack.sum()) if options.task == Task.REGRESS else math.nan


def figures(report: Report, gap: float) -> list[Figure]:
    """What heads the canvas. Figures that an indefinite kernel robs of meaning are left out."""
    fitted, found = report.fitted, report.solution
    options, size = fitted.options, int(report.used.sum())
    supports, errors = int(report.support.sum()), int(report.wrong.sum())
    noun = "support vectors" if report.sparse else "non-zero coefficients"
    row = [(f"{supports:,} / {size:,}", noun)]
    mistakes = (f"{errors:,}", "training error" if errors == 1 else "training errors")
    if found is None:
        kind = "pairs" if options.multiclass == "ovo" else "classes"
        return [*row, (f"{len(fitted.solutions)}", f"machines, for the {kind}"), mistakes,
                (percent(1 - errors / size), "training accuracy")]  # fmt: skip
    if options.task == Task.FEATURES:
        shares = [s.share for s in fitted.solutions]
        place = fitted.solutions.index(found) + 1
        row = [(f"{place} of {len(shares)}", "component"), (number(found.objective), "eigenvalue")]
        if options.kernel.positive:
            row += [(percent(found.share), "of the variance"),
                    (percent(sum(shares[:place])), "with the earlier ones")]  # fmt: skip
        return row

    slack = (number(float(np.nansum(report.slack))), "total slack Σξ")
    if options.task == Task.CLASSIFY:
        if options.kernel.positive and options.model != "fisher":
            scale = float(found.alpha.sum())  # ‖w‖² = Σα·y·f, so less than this is rounding
            width = (
                2 / math.sqrt(found.norm_squared)
                if found.norm_squared > 1e-15 * scale
                else math.inf
            )
            row.append((number(width), "margin 2/‖w‖"))
        row.append(mistakes)
        if options.model in ("svc", "squared-hinge"):
            row.append(slack)
    elif options.task == Task.REGRESS:
        row.append((number(float(np.sqrt(np.mean(report.margins**2)))), "training RMSE"))
        if report.sparse:
            row += [(number(found.level), "tube ε"), slack][options.model == "svr" :]
    else:
        row.append((f"{errors:,}", "outlier" if errors == 1 else "outliers"))
    if options.model in ("nu-svc", "nu-svr", "one-class"):
        shares_text = (np.count_nonzero(report.slack > 0) / size, options.nu, supports / size)
        if found.converged:
            low, nu, high = (f"{share:.2f}" for share in shares_text)
            what = {"nu-svc": "margin errors", "nu-svr": "outside", "one-class": "outliers"}
            return [*row, (f"{low} ≤ {nu} ≤ {high}", f"{what[options.model]} ≤ ν ≤ SVs")]
        gap = math.nan
    if options.model == "fisher":
        sides = [found.values[found.part.target == side] for side in (-1, 1)]
        scatter = float(sides[0].var() + sides[1].var())
        return [
            *row,
            (number(4 * found.level**2 / scatter if scatter else math.inf), "(m₊−m₋)² / (s₊²+s₋²)"),
        ]
    if not report.sparse:
        return [*row, (number(found.objective), "objective")]
    if math.isfinite(gap):
        return [*row, (number(_above(gap, 1e-9 * abs(found.objective))), "duality gap")]
    return [*row, (number(_above(found.violation, 1e-9)), "KKT violation")]


def _above(value: float, noise: float) -> float:
    return value if value > noise else 0.0
