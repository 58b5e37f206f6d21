"""Every finding is true on seeded random scenes. An oracle works out each number that it states."""

import math
import os
import re
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, partial
from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.preprocessing import KernelCenterer
from sklearn.svm import SVC

from svmstudio.data.columns.reloading import hold_out
from svmstudio.scene.document import edits
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.svm.kernels import Linear, Polynomial, Rbf
from svmstudio.views.table import VIEWS, located
from svmstudio.workbench.charts.view import WORKING, Finding
from svmstudio.workbench.commands import guiding
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.phrases import joined
from tests.support.oracles import gram
from tests.support.scenes import scene_of
from tests.support.states import state_with
from tests.support.waiting import until

SEEDS = range(int(os.environ.get("SVMSTUDIO_EXAMPLES", "6")))
NUMBER = re.compile(r"(?<![\w(.₀-₉√])−?\d+(?:,\d{3})*(?:\.\d+)?(?:e−?\d+)?%?")


class Oracle:
    """A scene as scikit-learn solves it."""

    def __init__(self, session, section):
        self.session, self.scene = session, session.scene
        self.X, self.labels, self.options = (
            self.scene.data.points,
            self.scene.labels,
            self.scene.options,
        )
        self.n, self.y, self.result = (
            len(self.X),
            2 * self.labels - 1,
            section.result(session).value,
        )

    def kernel(self, a, b, kernel=None):
        kernel = kernel or self.options.kernel
        return gram(a, b, kernel.name, **kernel.values)

    def fit(self, rows=slice(None), C=None, kernel=None):
        """Return the model that is trained on some rows, and its decision function."""
        X = self.X[rows]
        model = SVC(kernel="precomputed", C=C or self.options.C, tol=1e-10)
        model.fit(self.kernel(X, X, kernel), self.labels[rows])
        return model, lambda points: model.decision_function(self.kernel(points, X, kernel))

    @cached_property
    def alpha(self):
        model, alpha = self.fit()[0], np.zeros(self.n)
        alpha[model.support_] = np.abs(model.dual_coef_[0])
        return alpha

    @cached_property
    def margins(self):
        return self.y * self.fit()[1](self.X)

    @property
    def slack(self):
        return np.where(self.margins < 1 - 1e-5, 1 - self.margins, 0)

    @property
    def n_errors(self):
        return int((self.margins < 0).sum())

    @property
    def norm_squared(self):
        return (self.alpha * self.y) @ self.kernel(self.X, self.X) @ (self.alpha * self.y)

    @property
    def folds(self):
        return cv_setup_of(self.scene).folds()

    def left_out(self, **settings):
        """Return each point's score from the model that was trained without its fold."""
        f = np.zeros(self.n)
        for rows in self.folds:
            f[rows] = self.fit(np.setdiff1d(np.arange(self.n), rows), **settings)[1](self.X[rows])
        return f

    def validation_error(self, **settings):
        return np.mean((self.left_out(**settings) >= 0) != self.labels)

    @property
    def confusion(self):
        if (tests := self.scene.tests) is None:
            return confusion_matrix(self.labels, self.left_out() >= 0)
        return confusion_matrix(tests.labels, self.fit()[1](tests.points) >= 0)

    def judged_error(self, **settings):
        tests = self.scene.tests or self.scene
        return np.mean((self.fit(**settings)[1](tests.points) >= 0) != tests.labels)


def some(amount):
    """A count of 0 is written as a word."""
    return [amount] if amount else []


def summary(o):
    return [*some(o.n_errors), o.n, "wrong side" if o.n_errors else "correct side"]


def forces(o):
    total = o.alpha.sum() / 2
    if not isinstance(o.options.kernel, Linear):
        return [np.count_nonzero(o.alpha), total]
    w, claims = (o.alpha * o.y) @ o.X, []
    for label in (0, 1):
        pushes = o.alpha[(o.labels == label) & (o.alpha > 0)]
        claims += [*(pushes if 1 < len(pushes) <= 4 else ()), total]
    torques = o.alpha * o.y * ((o.X - o.X.mean(axis=0)) @ (w[1], -w[0])) / np.hypot(*w)
    return [*claims, torques[torques > 0].sum(), -torques[torques < 0].sum()]


def hulls(o):
    total, at_limit = o.alpha.sum() / 2, np.isclose(o.alpha, o.options.C)
    is_capped = at_limit.any() and total > o.options.C and not at_limit.all()
    return [math.sqrt(o.norm_squared) / total, *[o.options.C / total] * bool(is_capped)]


def primal(o):
    model = SVC(kernel="linear", C=1e8, tol=1e-10).fit(o.X, o.labels)
    return [np.hypot(*model.coef_[0]), 2 / np.hypot(*model.coef_[0])]


def similarity(o):
    row = o.result.row
    values, is_own = (
        np.delete(o.kernel(o.X[[row]], o.X)[0], row),
        np.delete(o.labels == o.labels[row], row),
    )
    own, other = values[is_own].mean(), values[~is_own].mean()
    origin = [0] * isinstance(o.options.kernel, Linear)  # Its description names the origin.
    return [row + 1, *origin, own, other, "is more similar" if own > other else "no more similar"]


def lift(o):
    if isinstance(o.options.kernel, Linear):
        return ["linear kernel"]
    return [*some(o.n_errors), "all but" if o.n_errors else "separates the classes"]


def gram_matrix(o):
    K, is_own = o.kernel(o.X, o.X), o.labels[:, None] == o.labels
    return [K[is_own & ~np.eye(o.n, dtype=bool)].mean(), K[~is_own].mean(), o.n, o.n]


def one_vote(o):
    n_votes, row = np.count_nonzero(o.alpha), o.result.rows[1]
    grid = np.meshgrid(
        *(
            np.linspace(low, high, size)
            for low, high, size in zip(
                *o.result.view.corners, o.result.grids.shape[:0:-1], strict=True
            )
        )
    )
    points = np.column_stack([each.ravel() for each in grid])
    np.testing.assert_allclose(
        o.result.grids.sum(axis=0).ravel(), o.fit()[1](points), atol=2e-3, rtol=1e-3
    )
    np.testing.assert_allclose(
        o.result.grids[2].ravel(),
        o.alpha[row] * o.y[row] * o.kernel(o.X[[row]], points)[0],
        atol=2e-3,
        rtol=1e-3,
    )
    return (
        [2, n_votes, row + 1, f"votes for {'AB'[o.labels[row]]}"] if n_votes > 2 else [2, "add up"]
    )


def prediction(o):
    (f,) = o.fit()[1](np.array([o.scene.probe]))
    return [f, f" {'AB'[bool(f >= 0)]}."]


def result(o):
    n_right, size = o.confusion.trace(), o.confusion.sum()
    low, high = binomtest(n_right, size).proportion_ci(method="wilson")
    baseline = o.confusion[np.bincount(o.labels).argmax()].sum() / size
    return [n_right, size, low, high, *[baseline] * bool(low <= baseline)]


def threshold(o, precision):
    f = o.left_out()
    (_, alarms), (missed, found) = confusion_matrix(o.labels, f >= 0)
    area = np.mean([roc_auc_score(o.labels[rows], f[rows]) for rows in o.folds])
    claims = [found, found + missed, alarms, found / (found + alarms) if precision else area]
    if (tests := o.scene.tests) is None:
        return claims
    claims += [o.confusion[1, 1], o.confusion[1].sum(), o.confusion[0, 1]]
    return claims + [roc_auc_score(tests.labels, o.fit()[1](tests.points))] * (not precision)


def experiments(o):
    values = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
    errors = np.array([o.validation_error(C=C) for C in values])
    first, *ties = np.flatnonzero(errors == errors.min())
    if len(ties) == len(values) - 1:
        return [errors[first], 5]
    unnamed = [len(ties) - 3] if len(ties) > 3 else []
    return [values[first], errors[first], *(values[tie] for tie in ties[:3]), *unnamed, 5]


def folds(o):
    is_wrong = (o.left_out() >= 0) != o.labels
    errors = [is_wrong[rows].mean() for rows in o.folds]
    return [is_wrong.mean(), 5, *([min(errors), max(errors)] if np.ptp(errors) else [])]


def mistakes(o):
    kinds = sorted([o.confusion[0, 1], o.confusion[1, 0]], reverse=True)
    return [sum(kinds), o.confusion.sum(), *(amount for amount in kinds if amount)]


def error_map(o):
    cells, kernel = o.result, o.options.kernel
    best = cells.setting(o.options, *cells.best)
    lowest = o.validation_error(C=best.C, kernel=best.kernel)
    if np.nanmin(cells.errors) == np.nanmax(cells.errors):
        return [lowest, 5]
    chosen = cells.setting(o.options, *cells.chosen)
    width = (2 * chosen.kernel.gamma) ** -0.5 if isinstance(kernel, Rbf) else chosen.kernel.degree
    error = o.validation_error(C=chosen.C, kernel=chosen.kernel)
    return [chosen.C, width, error, 5, *[lowest] * bool(error > lowest)]


def curves(o):
    errors = o.result.table[:, 1]
    best = o.result.axis.values[np.nanargmin(errors)]
    return [o.validation_error(C=best), *[best] * bool(np.nanmin(errors) < np.nanmax(errors)), 5]


def path(o):
    low, high = o.result.penalties[[0, -1]]
    counts = [len(o.fit(C=low)[0].support_), np.count_nonzero(o.result.shares[-1])]
    return [*counts, low, high, len(o.result.events[0])]


def four_kernels(o):
    kernels = [each.scene.options.kernel for each in o.result]
    # The sigmoid kernel may be indefinite, so another solver need not find the same solution.
    errors = [o.judged_error(kernel=each) for each in kernels[:3]]
    metrics = o.result[3].metrics
    errors.append(metrics.test_error if o.scene.tests else metrics.training_error)
    best = [
        each.title
        for each, error in zip(kernels, errors, strict=True)
        if np.isclose(error, min(errors))
    ]
    return [f"{joined(best)} {'has' if len(best) == 1 else 'share'}"]


def rivals(o):
    errors = [o.validation_error(), *(each.value.validation_error for each in o.result[1:])]
    n_best = np.isclose(errors, min(errors)).sum()
    return [*[n_best] * bool(n_best > 1), min(errors)]


def samples(o):
    low, high = o.result.test_errors.min(), o.result.test_errors.max()
    return [low, *[high] * bool(low < high), 30, o.n, o.result.disagreement]


def lines(o):
    errors = o.result.errors[1:][np.argsort(o.result.widths[1:])]
    narrow, wide = errors[:20].mean(), errors[-20:].mean()
    return [60, narrow, wide, o.result.errors[0], "do better" if wide < narrow else "no better"]


def learning(o):
    sizes = o.result.all_sizes
    wanted = min(len(o.scene.points), sizes[-1] / 2)
    start = min(range(len(sizes)), key=lambda k: max(sizes[k] / wanted, wanted / sizes[k]))
    first, last = o.result.test[[start, -1]].mean(axis=1)
    return [*sizes[[start, -1]], *[first] * bool(first != last), last, o.result.test.shape[1]]


def race(o):
    by_steps, by_values = (
        min(o.result.lanes, key=lambda lane: lane.samples[-1, k]).name for k in (0, 1)
    )
    return [len(o.result.lanes), f"steps than “{by_steps}”", f"values than “{by_values}”"]


def progress(o):
    recorded = o.result.progress
    halfway = next(
        step
        for step, dual in zip(recorded.steps, recorded.dual, strict=True)
        if dual >= recorded.dual[-1] / 2
    )
    return [recorded.steps[-1], o.alpha.sum() - o.norm_squared / 2, halfway]


def variance_shares(o):
    values = np.linalg.eigvalsh(KernelCenterer().fit_transform(o.kernel(o.X, o.X)))[::-1]
    return values[: len(o.session.frame.report.fitted.solutions)] / values.sum()


def components(o):
    shares = variance_shares(o)
    return [shares[0], len(shares), shares.sum()]


def projection(o):
    f = o.result.solution.values
    n_shared = sum(f[o.labels == 1].min() <= value <= f[o.labels == 0].max() for value in f)
    return [n_shared, o.n] if n_shared else ["do not overlap"]


def labellings(o):
    rows, n_separable = o.result[1], 2
    for labels in product((0, 1), repeat=4):
        if 0 < sum(labels) < 4:
            K = o.kernel(o.X[rows], o.X[rows])
            n_separable += SVC(kernel="precomputed", C=1e6).fit(K, labels).score(K, labels) == 1
    return [*[n_separable] * bool(n_separable < 16), 16, *(row + 1 for row in rows)]


def importance(o):
    if isinstance(o.options.kernel, Linear):
        return [f"“{o.scene.axes[np.abs((o.alpha * o.y) @ o.X).argmax()]}” has the largest", 1]
    return [
        f"“{o.scene.axes[o.result.rises.argmax()]}”" if o.result.rises.max() > 0 else "No single"
    ]


def pinned(o):
    before, now = o.judged_error(C=0.02), o.judged_error()
    return [*[before] * bool(before != now), now]


def worked(o):
    points, labels = o.X[o.result.rows].round(1), o.labels[o.result.rows]
    model = SVC(kernel="precomputed", C=o.options.C, tol=1e-10).fit(
        o.kernel(points, points), labels
    )
    assert all(o.alpha[o.result.rows] > 0)
    return [len(points), len(model.support_), *(row + 1 for row in o.result.rows)]


CLAIMS = {
    "summary": summary,
    "forces": forces,
    "hulls": hulls,
    "primal": primal,
    "points": lambda o: [np.count_nonzero(o.alpha), o.n],
    "multipliers": lambda o: [
        np.count_nonzero(o.alpha),
        o.n,
        o.alpha.max(),
        *some(np.isclose(o.alpha, o.options.C).sum()),
    ],
    "staircase": lambda o: ["Every point is on"],
    "losses": lambda o: [*some(np.count_nonzero(o.slack)), o.n, *some(o.slack.max())],
    "objective": lambda o: [
        o.norm_squared / 2 + o.options.C * o.slack.sum(),
        o.slack.sum(),
        o.n_errors,
    ],
    "projection": projection,
    "worked": worked,
    "components": components,
    "scores": lambda o: [variance_shares(o)[:2].sum()],
    "shares": components,
    "progress": progress,
    "violation": lambda o: ["within the tolerance", o.options.tol],
    "race": race,
    "machines": lambda o: [math.comb(len(set(o.labels)), 2), len(set(o.labels))],
    "similarity": similarity,
    "rise": lift,
    "lift": lift,
    "features": lambda o: [2, 2 if isinstance(o.options.kernel, Linear) else math.comb(4, 2)],
    "gram": gram_matrix,
    "spectrum": lambda o: [
        "this is a valid kernel",
        *([] if (rank := o.result.rank) == o.n else [rank, o.n]),
    ],
    "votes": one_vote,
    "network": prediction,
    "case": prediction,
    "importance": importance,
    "support": lambda o: [np.count_nonzero(o.alpha), o.n],
    "test": result,
    "roc": partial(threshold, precision=False),
    "precision": partial(threshold, precision=True),
    "folds": folds,
    "mistakes": mistakes,
    "map": error_map,
    "curves": curves,
    "experiments": experiments,
    "path": path,
    "samples": samples,
    "lines": lines,
    "learning": learning,
    "kernels": four_kernels,
    "rivals": rivals,
    "pinned": pinned,
    "labellings": labellings,
    "cover": lambda o: [2, 3, 3, o.result.n_rounds],
    "noise": lambda o: [1000, o.result.rbf[0], o.result.rbf[-1], o.result.n_training],
}
"""What each finding must state: its numbers in order, and any words that depend on the result."""
# The narration of a step has tests of its own, and the others state nothing about a model.
UNCHECKED = {"step", "columns", "rows", "formulas", "notes", "keys"}


def random_scene(name, seed):
    rng = np.random.default_rng(seed)
    size, kernel = (
        int(rng.integers(24, 44)),
        [Linear(), Rbf(rng.uniform(0.2, 1.5)), Polynomial(degree=2)][seed % 3],
    )
    labels = np.arange(size) % (int(rng.integers(3, 5)) if name == "machines" else 2)
    n_features, distance = (
        9 if name == "support" else 2,
        6 if name in ("primal", "lines") else rng.uniform(1.2, 2.5),
    )
    points = (
        rng.normal(0, 0.8, (size, n_features))
        + distance * labels[:, None] / math.sqrt(n_features)
        - 0.5
    )
    if name in ("hulls", "primal") or (name in ("worked", "features") and isinstance(kernel, Rbf)):
        kernel = Linear()
    elif name == "map" and isinstance(kernel, Linear):
        kernel = Rbf(1.0)
    model = {"projection": "fisher", "components": "kpca", "scores": "kpca", "shares": "kpca"}.get(
        name, "svc"
    )
    scene = scene_of(
        points, labels, model=model, kernel=kernel, C=round(10 ** rng.uniform(-0.5, 1), 1)
    )
    scene = hold_out(scene) if (seed % 2 and scene.tunable) or name == "lines" else scene
    axes = {
        "support": tuple(f"pixel{k}" for k in range(9)),
        "importance": ("height", "weight"),
    }.get(name)
    return replace(
        scene,
        probe=tuple(rng.normal(0, 1, n_features)),
        axes=axes,
        pinned=edits.set_options(scene, C=0.02) if name == "pinned" else None,
    )


def settled_finding(session, section):
    def is_ready():
        guiding.notice_changes(session)
        return (
            session.settled
            and session.progress_charted
            and section.finding(session) is not WORKING
            and not session.jobs.busy
        )

    session.sync()
    until(is_ready)
    return section.finding(session)


def agrees(written, value):
    """Tell whether a number in a sentence is this value, to the digits that are written."""
    digits = Decimal(written.replace("−", "-").replace(",", "").rstrip("%"))
    scale = 100 if written.endswith("%") else 1
    if isinstance(value, int | np.integer):
        return digits == int(value)
    is_plain_zero = digits == 0 and scale == 1
    rounding = 1e-4 if is_plain_zero else 0.51 * 10.0 ** digits.as_tuple().exponent
    return abs(float(digits) - scale * value) <= rounding + 1e-3 * abs(scale * value)


def check(text, claims):
    values = [claim for claim in claims if not isinstance(claim, str)]
    written = NUMBER.findall(text)
    assert len(written) == len(values), (text, values)
    assert all(map(agrees, written, values)), (text, values)
    assert [words for words in claims if isinstance(words, str) and words not in text] == [], text


@pytest.mark.parametrize("name", CLAIMS)
def test_the_finding_is_true(qapp, short_experiments, name):
    section, n_checked = located(name)[1], 0
    for seed in SEEDS:
        session = Session(
            random_scene(name, seed), state_with(watching=Watching.INSTANT, view=name)
        )
        try:
            finding = settled_finding(session, section)
            if isinstance(finding, Finding):
                detail = "" if name == "pinned" else finding.detail  # That repeats the headlines.
                check(f"{finding.headline}. {detail}", CLAIMS[name](Oracle(session, section)))
                n_checked += 1
        finally:
            session.close()
    assert n_checked >= len(SEEDS) / 2


def test_every_section_s_finding_is_checked():
    assert {each.name for view in VIEWS for each in view.sections} == CLAIMS.keys() | UNCHECKED


@pytest.mark.parametrize(
    "claims", [[3, 20, 0.94], [3, 21, 0.935], [3, 20], [3, 20, 0.935, "wrong"]]
)
def test_the_check_notices_a_false_claim(claims):
    check("3 of 20 are right, or 93.5%.", [3, 20, 0.935, "right"])
    with pytest.raises(AssertionError):
        check("3 of 20 are right, or 93.5%.", claims)
