"""Reads explanations as a student would, and checks each sentence against a fresh `fit`.

A sentence that no pattern recognises fails, so no claim can be added without a check.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pytest import approx
from scipy.optimize import linprog

from svmstudio.base import run_to_end
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import NU, Task
from svmstudio.svm.machines.training import train

EDGE = 1e-5
LINE = "(?:boundary|curve|edge of the normal region)"
POINT = "(?:training )?point"


@dataclass
class Truth:
    """What is true of a scene, worked out from a cold solve and the definitions alone."""

    scene: Scene

    @cached_property
    def fitted(self):
        return run_to_end(train(self.scene.data, self.scene.options, exact=True))

    @property
    def solution(self):
        return self.fitted.solutions[0]

    def f(self, points):
        inputs = self.scene.to_kernel(points)
        return self.fitted.decisions(inputs[:, :-1].copy() if self.regresses else inputs)

    @property
    def regresses(self):
        return self.scene.task == Task.REGRESS

    def depth(self, points, labels):
        """How far past the edge of the margin, the tube or the region each point lies."""
        f = self.f(points)[0]
        if self.regresses:
            return np.abs(points[:, -1] - f) - self.solution.level
        if self.scene.task == Task.NOVELTY:
            return -f
        return 1 - np.where(labels == max(self.scene.present), f, -f)

    @cached_property
    def depths(self):
        return self.depth(self.scene.points, self.scene.labels)

    @property
    def support(self):
        return self.fitted.alpha > 0

    @cached_property
    def errors(self):
        if self.scene.task == Task.NOVELTY:
            return int((self.depths > 1e-9).sum())
        scene = self.scene
        predictions = self.fitted.predictions(self.f(scene.points) - scene.active_threshold)
        return int((predictions != self.scene.labels).sum())

    @cached_property
    def test_errors(self):
        tests = self.scene.tests
        decisions = self.f(tests.points) - self.scene.active_threshold
        return int((self.fitted.predictions(decisions) != tests.labels).sum())

    def number(self, name):
        residuals = self.f(self.scene.points)[0] - self.scene.points[:, -1]
        shares = [solution.share for solution in self.fitted.solutions]
        return {
            "margin width": lambda: 2 / np.sqrt(max(self.solution.norm_squared, 1e-300)),
            "number of support vectors": self.support.sum,
            "number of training errors": lambda: self.errors,
            "number of outliers": lambda: self.errors,
            "typical error": lambda: np.sqrt(np.mean(residuals**2)),
            "share of the variance": lambda: 100 * shares[self.scene.component],
        }[name]()


def value(text):
    if text == "∞":
        return np.inf
    return float(text.replace(",", "").replace("−", "-").removesuffix("%"))


def is_written(text, truth):
    if text == "∞":
        return truth > 1e5
    return value(text) == approx(truth, rel=6e-3, abs=0.06 if text.endswith("%") else 1e-7)


def spots_around(*truths):
    points = np.vstack([truth.scene.points for truth in truths])
    view = Rect.around(points[:, :2])
    draws = np.random.default_rng(0).uniform(-0.5, 0.5, (40_000, points.shape[1]))
    others = points[:, 2:].mean(axis=0) + np.ptp(points[:, 2:], axis=0) * draws[:, 2:]
    return np.column_stack([view.centre + view.size * draws[:, :2], others])


def same_function(first, second):
    old, new = (truth.f(spots_around(first, second)) for truth in (first, second))
    return np.abs(old - new).max() <= 1e-4 * np.abs(old).max() + 1e-9


def share_that_changes(first, second):
    """The share of the plot in which the prediction differs."""
    grid = spots_around(first, second)
    old, new = (truth.fitted.predictions(truth.f(grid)) for truth in (first, second))
    return np.abs(old - new).max() / np.ptp(grid[:, -1]) if first.regresses else np.mean(old != new)


def support_lies(truth, text):
    depths, claimed = truth.depths[truth.support], 0
    wrong = np.zeros(len(depths), bool)
    if (scene := truth.scene).task == Task.CLASSIFY:
        signs = np.where(scene.labels == max(scene.present), 1, -1)[truth.support]
        wrong = depths > 1 - signs * scene.active_threshold
    for amount, place in re.findall(r"(?:(\d+) )?lies? ((?:on|inside|outside) th\w+ \w+)", text):
        size = int(amount or len(depths))
        if "wrong" in place:
            least = most = wrong.sum()
        elif place.startswith("on"):
            least, most = (np.abs(depths) < 1e-10).sum(), (np.abs(depths) < EDGE).sum()
        else:
            least, most = ((depths > EDGE) & ~wrong).sum(), ((depths > 0) & ~wrong).sum()
        assert least <= size <= most, place
        claimed += size
    return claimed == len(depths)


def only_support(truth):
    return Truth(edits.delete_points(truth.scene, np.flatnonzero(~truth.support)))


def multipliers_can_differ(truth):
    return any(room_of_multipliers(truth, solution) > 1e-6 for solution in truth.fitted.solutions)


def room_of_multipliers(truth, solution):
    """How far a random mix of the α can move while w, the sums and the KKT conditions hold."""
    options, problem, c = truth.scene.options, solution.problem, solution.coefficients
    residuals = problem.target - solution.values
    sides, depths = np.ones(len(c)), solution.values
    if truth.regresses:
        sides, depths = np.sign(np.where(c, c, residuals)), np.abs(residuals) - solution.level
    elif options.task == Task.CLASSIFY:
        sides, depths = problem.target, residuals
    edge = np.abs(depths) < 1e-7
    if not edge.any():
        return 0.0
    rows = [options.kernel.matrix(problem.points, problem.points[edge]) * sides[edge]]
    rows += [sides[edge]] * (options.offset != "none")
    rows += [np.ones(edge.sum())] * (NU in truth.scene.machine.parameters)
    _, sizes, directions = np.linalg.svd(np.vstack(rows), full_matrices=False)
    fixed, alpha = directions[sizes > 1e-11 * sizes[0]], solution.alpha[edge]
    bounds = np.column_stack([-alpha, solution.limits[edge] - alpha]) / (alpha.max() or 1.0)
    bounds = bounds.clip(-1, 1)
    mix = np.random.default_rng(0).normal(size=len(alpha))
    ends = [linprog(s * mix, A_eq=fixed, b_eq=0 * fixed[:, 0], bounds=bounds) for s in (1, -1)]
    return -sum(end.fun for end in ends)


def others(truth, amount):
    return int(amount or 1) == (~truth.support).sum()


# fmt: off
PICTURE = {
    r"The model uses (\d+) features, which no flat plot can hold\.":
        lambda t, n: t.scene.data.points.shape[1] == int(n) > 2 - t.regresses,
    r"This slice varies .*|The shading may not apply to a point off the slice\. .*":
        lambda t: not t.scene.plane.along_f,
    r"So the true values are plotted against the predicted ones\.":
        lambda t: t.scene.plane.along_f and t.regresses,
    r"So each point is placed from left to right by its score\.":
        lambda t: t.scene.plane.along_f and not t.regresses and t.scene.one_function,
    r"So each point is placed in the row of the class that it is given\.":
        lambda t: t.scene.plane.along_f and not t.scene.one_function,
    rf"The (\d+) (?:grey or )?ringed points are the support vectors, .* the {LINE} in place\.":
        lambda t, n: int(n) == t.support.sum(),
    r"All (\d+) (?:training )?points are support vectors, .*":
        lambda t, n: t.support.all() and int(n) == len(t.scene.points),
    r"The margin width is measured in feature space, .*":
        lambda t: t.scene.n_columns > 2 or not is_straight(t),
    r"The ringed point is the only support vector, .*": lambda t: t.support.sum() == 1,
    r"((?:They all lie|It lies|Of these,) .*)": support_lies,
    rf"The (?:one other {POINT}|other (\d+) {POINT}s) could be deleted without moving the {LINE}\.":
        lambda t, n: others(t, n) and same_function(t, only_support(t)),
    rf"The (?:one other {POINT} does|other (\d+) {POINT}s do) not push on the {LINE}\.": others,
    rf"(?:One {POINT} touches|(\d+) {POINT}s touch) the edge of the .*":
        lambda t, n: int(n or 1) == ((np.abs(t.depths) < 1e-7) & ~t.support).sum(),
    r"The points could share the pushing in other ways .*|Another solver may therefore .*":
        multipliers_can_differ,
    rf"Every {POINT} lies within the tube, so there are no support vectors\.":
        lambda t: t.depths.max() < EDGE and not t.support.any(),
    rf"This machine does not pick out support vectors: .* from (?:every {POINT}|(\d+) of .*)\.":
        lambda t, n: not t.scene.on_smo and t.support.sum() == int(n or len(t.scene.points)),
    r"The typical error of the curve on the training points is (.*)\.":
        lambda t, n: is_written(n, t.number("typical error")),
    r"The threshold moves the boundary to f = (.*)\.":
        lambda t, n: is_written(n, t.scene.active_threshold),
    r"The machine was trained for f = 0, .*": lambda t: t.scene.active_threshold != 0,
    r"Every test point is given the right class\.": lambda t: t.test_errors == 0,
    r"(\d+) of the (\d+) test points (?:is|are) given the wrong class\.":
        lambda t, k, n: (int(k), int(n)) == (t.test_errors, len(t.scene.tests.points)),
    r"Every training point is given the right class\.": lambda t: t.errors == 0,
    r"(\d+) of the (\d+) training points (?:is|are) given the wrong class\.":
        lambda t, k, n: (int(k), int(n)) == (t.errors, len(t.scene.points)),
    r"There are (\d+) classes, so (\d+) two-class machines .* one for each (pair|class) .*":
        lambda t, k, n, each: int(k) == len(set(t.scene.labels))
        and int(n) == (int(k) * (int(k) - 1) // 2 if each == "pair" else int(k)),
    r"Each position gets the class (that wins|whose machine).*":
        lambda t, rule: (rule == "that wins") == (t.scene.options.multiclass == "ovo"),
    rf"The machine gives all the {POINT}s the same score\.":
        lambda t: np.ptp(t.f(t.scene.points)) < 1e-6,
    r"So each lies on the very edge of the normal region, .*":
        lambda t: np.abs(t.depths).max() < 1e-6,
    r"The plot shows the score of each position on component (\d+)\.":
        lambda t, n: int(n) == t.scene.component + 1,
    r"Solid contours mark positive scores, .*": lambda t: t.scene.task == Task.FEATURES,
    r"This component captures (.*) of the variance in feature space\.":
        lambda t, n: is_written(n, t.number("share of the variance")),
}
# fmt: on


@dataclass
class Edit:
    """An edit that a test made, with the truth before and after it."""

    before: Truth
    after: Truth
    verb: str = ""
    rows: tuple = ()

    def supports(self):
        (row,) = self.rows
        return (
            self.verb != "added" and self.before.support[row],
            self.verb != "removed" and self.after.support[row],
        )

    def was_added(self, place):
        scene, rows = self.after.scene, list(self.rows)
        (depth,) = self.before.depth(scene.points[rows], scene.labels[rows])
        if place.startswith(("beyond", "inside the tube", "inside the normal")):
            return depth <= 0
        if place == "inside the margin":
            return 0 < depth <= 1
        return depth > (1 if "wrong side" in place else 0)

    def setting(self, title):
        options = (truth.scene.options for truth in (self.before, self.after))
        read = {
            "Penalty C": lambda o: o.C,
            "Fraction ν": lambda o: o.nu,
            "Tube ε": lambda o: o.epsilon,
            "Width σ": lambda o: (2 * o.kernel.gamma) ** -0.5,
            "Degree p": lambda o: o.kernel.degree,
        }[title]
        return [read(each) for each in options]


def went(numbers, direction, old, new):
    first, second = numbers
    in_order = (second > first) == (direction == "rose")
    return in_order and is_written(old, first) and is_written(new, second)


def setting_changed(edit, title, direction, old, new, effect):
    upwards = any(word in effect for word in ("more", "wider", "larger"))
    return went(edit.setting(title), direction, old, new) and upwards == (direction == "rose")


def is_straight(truth):
    grid = spots_around(truth)
    design = np.column_stack([grid, np.ones(len(grid))])
    f = truth.f(grid)[0]
    return np.allclose(design @ np.linalg.lstsq(design, f, rcond=None)[0], f, atol=1e-7)


def can_fit_anything(truth):
    """Its Gram matrix has full rank, once the kernel is narrow enough."""
    kernel, points = replace(truth.scene.options.kernel, gamma=1e4), truth.scene.data.points
    return np.linalg.matrix_rank(kernel.matrix(points, points)) == len(points)


_VERBS = "(added|removed|moved|given another class)"
_NUMBERS = r"(margin width|number of [a-z ]+|typical error|share of the variance)"
# fmt: off
CHANGE = {
    rf"Point (\d+) was {_VERBS}\.": lambda e, n, verb: (e.verb, e.rows) == (verb, (int(n) - 1,)),
    r"Point (\d+) was added (.+)\.":
        lambda e, n, place: (e.verb, e.rows) == ("added", (int(n) - 1,)) and e.was_added(place),
    rf"(\d+) points were {_VERBS}\.": lambda e, n, verb: (e.verb, len(e.rows)) == (verb, int(n)),
    r"It was a support vector, .*": lambda e: e.supports()[0],
    r"It was not a support vector, .*": lambda e: not e.supports()[0],
    r"It is a support vector, .*": lambda e: all(e.supports()),
    r"It became a support vector, .*": lambda e: e.supports() == (False, True),
    r"It is no longer a support vector, .*": lambda e: e.supports() == (True, False),
    r"It is not a support vector, .*": lambda e: not any(e.supports()),
    r"However, other points changed their pushes, .*":
        lambda e: same_function(e.before, e.after)
        and not np.allclose(e.before.fitted.alpha, e.after.fitted.alpha[:-1]),
    r"However, ν is a share .*": lambda e: NU in e.after.scene.machine.parameters,
    rf"Every {POINT} affects this machine\.": lambda e: e.after.support.all(),
    rf"But no {POINT} lies [a-z ]+, .*":
        lambda e: max(e.before.depths.max(), e.after.depths.max()) < EDGE,
    rf"The {LINE} did not move\.": lambda e: same_function(e.before, e.after),
    rf"The {LINE} moved\.": lambda e: share_that_changes(e.before, e.after) > 0,
    rf"The {LINE} moved very little, if at all\.":
        lambda e: share_that_changes(e.before, e.after) < 0.01,
    rf"The {_NUMBERS} (rose|fell) from (\S+) to (\S+)\.":
        lambda e, name, *rest: went((e.before.number(name), e.after.number(name)), *rest),
    r"(\w+ \w) (rose|fell) from (\S+) to (\S+), so (.*)\.": setting_changed,
    r"The kernel changed\. A kernel says how similar two points are\.":
        lambda e: e.before.scene.options.kernel.name != e.after.scene.options.kernel.name,
    r"The (linear|polynomial|RBF|sigmoid) kernel (?:measures|treats) .*":
        lambda e, name: name.lower().startswith(e.after.scene.options.kernel.name),
    r"With it, the .* is always (?:straight|flat)\.": lambda e: is_straight(e.after),
    r"With it, the .* can take any shape\.": lambda e: can_fit_anything(e.after),
    r"The machine changed from “(.*)” to “(.*)”\.":
        lambda e, *titles: titles == (e.before.scene.machine.title, e.after.scene.machine.title),
    r"The features were rescaled, .*": lambda e: e.verb == "standardised",
    r"Several things changed at once\.": lambda e: e.verb == "several",
    r"Without point (\d+), the .* would stay exactly where it is\.":
        lambda e, n: e.rows == (int(n) - 1,) and same_function(e.before, e.after),
    r"Without point \d+, the .* would move very little, if at all\.":
        lambda e: share_that_changes(e.before, e.after) < 0.01,
    r"Without point \d+, the .* would move(?: to the dotted line)?\.":
        lambda e: share_that_changes(e.before, e.after) > 0,
    r"Without point \d+, the (?:solution would be the dotted line|scores could change)\.":
        lambda e: e.after.fitted.converged,
    rf"The {_NUMBERS} would be (\S+) instead of (\S+)\.":
        lambda e, name, new, old: is_written(new, e.after.number(name))
        and is_written(old, e.before.number(name)),
}
# fmt: on


def check(sentences, patterns, facts):
    """Check every sentence, and return the patterns that were used."""
    used = set()
    for sentence in sentences:
        matches = [(p, match) for p in patterns if (match := re.fullmatch(p, sentence))]
        assert matches, f"No check reads: {sentence}"
        pattern, match = matches[0]
        assert patterns[pattern](facts, *match.groups()), f"False: {sentence} In: {sentences}"
        used.add(pattern)
    return used
