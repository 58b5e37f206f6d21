"""Does what each "Try" says to the step's last stage, and checks that what it promises happens."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from pytest import approx

from svmstudio.base import run_to_end
from svmstudio.scene.document import edits
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.scene.solved.classification import ThresholdCurve
from svmstudio.scene.solved.guess import score
from svmstudio.scene.validation.held_out import fold_scene
from svmstudio.svm.kernels import KERNELS, featured_kernels
from svmstudio.svm.kernels.rbf import SIGMA
from svmstudio.svm.machines.options import NU, PENALTY
from svmstudio.svm.machines.probability import calibrate
from svmstudio.svm.step_check import check_steps
from svmstudio.views.evaluate.maths.capacity import labellings
from svmstudio.views.explain.maths.hulls import hulls_of

ALL_C = np.geomspace(*PENALTY.slider, 10).tolist()


def alphas_by_step(seen):
    run = SolverRun(seen.scene, SolveMode.BRIEF, {})
    run_to_end(run.to_end())
    # The last step polishes every free multiplier at once.
    return np.abs([run.trace.beta_at(step) for step in range(len(run))])


def rule_score(seen):
    probe = np.array(seen.scene.probe)
    near, far = seen.f(probe, probe + np.array([-1, 1]))
    assert far < near < 0


def rule_test(seen):
    sizes = np.abs(seen.test_scores.values)
    assert sizes[seen.test_scores.wrong].max() < np.quantile(sizes, 0.2)


def rule_threshold(seen):
    assert seen.moved(seen.scene.points[:, 0].argmax(), (0.5, 0)).line == approx(seen.line)


def margin_lines(seen):
    assert score(replace(seen.scene, guess=((-1, -1.1), (1, 1.1)))).margin > 1


def margin_widest(seen):
    ends = np.random.default_rng(0).normal(0, 0.3, (200, 2, 2)) + np.array([[-1, -1], [1, 1]])
    margins = [score(replace(seen.scene, guess=guess)).margin for guess in ends]
    best = score(replace(seen.scene, guess=((-1, -1), (1, 1)))).margin
    assert 1 < max(margins) < best == approx(seen.metrics.margin)


def margin_offset(seen):
    moved = seen.moved(np.arange(len(seen.alpha)), (-1.5, 0.7))
    assert moved.metrics.margin == approx(seen.metrics.margin) and moved.line != approx(seen.line)


def support_vectors_which(seen):
    row, towards = 4, seen.line[:2] / (seen.line[:2] @ seen.line[:2])
    room = seen.margins[row] - 1
    assert seen.moved(row, 0.95 * room * towards).line == approx(seen.line)
    assert seen.moved(row, 1.2 * room * towards).line != approx(seen.line)


def support_vectors_sparse(seen):
    assert seen.added((-2.5, 1.8), 0).line == approx(seen.line)
    assert seen.added((-0.3, 0.1), 0).metrics.margin < seen.metrics.margin


def slack_slack(seen):
    (row,) = seen.selection
    slacks = [seen.moved(row, (shift, 0)).slack[row] for shift in (0, -0.6, -1.2, -1.6, -2)]
    assert slacks == approx([1.6, 1, 0.4, 0, 0]) and seen.f((-1, 0.4)) == approx(-1)


def slack_price(seen):
    for metrics in (seen.with_options(C=value).metrics for value in ALL_C):
        assert metrics.total_slack >= metrics.n_errors


def penalty_stray(seen):
    assert seen.wrong.any() and not seen.with_options(C=100.0).wrong.any()


def penalty_trade(seen):
    for low, high in pairwise(seen.with_options(C=value).metrics for value in ALL_C):
        assert high.margin <= low.margin + 1e-6 and high.total_slack <= low.total_slack + 1e-6


def dual_forces(seen):
    for row in np.flatnonzero(seen.support):
        moved = seen.moved(row, (0.3, -0.1))
        assert moved.alpha @ moved.y == approx(0, abs=1e-9) and moved.alpha != approx(seen.alpha)


def dual_hulls(seen):
    before, after = (run_to_end(hulls_of(s.solution)) for s in (seen, seen.moved(4, (0.3, 0.2))))
    assert after.segment == approx(before.segment)


def dual_kkt(seen):
    assert all(seen.with_options(C=value).kkt_violation.max() < 1e-5 for value in ALL_C)


def lifting_circles(seen):
    assert all(seen.with_options(C=value).wrong.mean() > 0.25 for value in ALL_C)


def lifting_lift(seen):
    lifted = seen.answers["lift"]
    assert (np.sign(lifted.coords @ lifted.normal + lifted.offset) == seen.y[lifted.rows]).all()


def kernel_trick_gram(seen):
    app = seen.answers["app"]
    chart = app.chart
    app.hover(chart.painted.plot.view.centre + np.array([-9, -9]), chart)
    assert len(set(app.session.state.pointer.hovered)) == 2


def kernel_trick_rbf(seen):
    similar, then = ((each.gram > 0.1).sum(axis=1).mean() for each in (seen, seen.with_sigma(0.1)))
    assert then < 5 < 20 < similar


def xor_solution(seen):
    moved, grid = seen.moved(0, (0.2, 0.1)), np.random.default_rng(0).normal(size=(9, 2))
    assert (
        np.ptp(seen.f(*grid) / grid.prod(axis=1))
        < 1e-6
        < 0.01
        < np.ptp(moved.f(*grid) / grid.prod(axis=1))
    )


def kernels_four(seen):
    for name in featured_kernels():
        other = seen.changed(lambda s, n=name: edits.set_kernel(s, edits.kernel_named(s, n)))
        design = np.column_stack([other.scene.points, np.ones(80)])
        is_flat = np.linalg.lstsq(design, other.values, rcond=None)[1] < 1e-9
        assert is_flat == (KERNELS[name] is KERNELS["linear"])
    assert edits.kernel_named(seen.scene, "poly").degree == 3  # It is the one that was shown.


def kernels_width(seen):
    assert all(
        seen.with_sigma(end).test_scores.error > seen.test_scores.error for end in SIGMA.slider
    )


def mercer_sigmoid(seen):
    for slope in np.geomspace(*KERNELS["sigmoid"].parameters[0].slider, 12):
        assert np.linalg.eigvalsh(seen.with_kernel(gamma=slope).gram)[0] < -0.1


def network_votes(seen):
    assert seen.f((-3, -2.5)) == approx(seen.solution.expansion.b, abs=0.01)


def smo_pushes(seen):
    after = seen.changed(lambda scene: edits.add_points(scene, np.array([[1.5, -1.0]]), 0))
    assert after.alpha[after.y > 0].sum() > seen.alpha[seen.y > 0].sum()


def smo_recap(seen):
    alphas, options = alphas_by_step(seen), seen.scene.options
    alphas[5, 0] += 0.1
    report = check_steps(seen.scene.points, seen.y, alphas, C=options.C, gamma=options.kernel.gamma)
    assert report.fault_step == 5


def smo_zero(seen):
    assert ((np.diff(alphas_by_step(seen), axis=0) != 0).sum(axis=1) == 2).all()


def smo_stop(seen):
    weights = alphas_by_step(seen) * seen.y
    duals = np.abs(weights).sum(axis=1) - ((weights @ seen.gram) * weights).sum(axis=1) / 2
    assert (np.diff(duals) > 0).all()


def optimisers_decomposition(seen):
    assert (np.diff(alphas_by_step(seen), axis=0) != 0).sum(axis=1).max() <= 10


def validation_folds(seen):
    app = seen.answers["app"]
    app.click((40, -2), view=app.chart)
    app.settle()
    shown = app.session.jobs.latest("fold").scene.tests.rows
    assert shown.tolist() == fold_scene(seen.scene, 2).tests.rows.tolist()
    app.key("Ctrl+Z")


def path_path(seen):
    for other in (seen.with_options(C=value) for value in ALL_C):
        assert other.margins[other.support & ~other.bounded] == approx(1)


def losses_hinge(seen):
    row = seen.alpha.argmax()
    deepest = np.where(seen.y == seen.y[row], seen.margins, 0).argmax()
    moved = seen.moved(row, seen.scene.points[deepest] - seen.scene.points[row])
    assert moved.margins[row] > 1 and not moved.support[row]


def regression_tube(seen):
    assert seen.with_options(epsilon=0.01).support.mean() > 0.9


def regression_outliers(seen):
    assert seen.moved(seen.margins.argmax(), (0, 1)).values == approx(seen.values, abs=1e-6)


def novelty_nu(seen):
    for share in np.linspace(*NU.slider, 7)[:-1]:
        other = seen.with_options(nu=share)
        assert other.wrong.mean() <= share <= other.support.mean()


def novelty_clusters(seen):
    assert seen.with_sigma(0.12).metrics.n_clusters > 8


def probabilities_platt(seen):
    chances = run_to_end(calibrate(seen.fitted)).probabilities(seen.f((-2.5, 1.5))[None])
    assert chances[0, 1] < 0.02


def probabilities_threshold(seen):
    curve = seen.answers["thresholds"].pooled
    assert isinstance(curve, ThresholdCurve) and curve.has_both_classes
    assert (np.diff(curve.true_positives) >= 0).all() and (
        np.diff(curve.false_positives) >= 0
    ).all()


def digits_pictures(seen):
    app = seen.answers["app"]
    chart = app.chart
    app.click(chart.painted.plot.targets[0][0].centre, view=chart)
    assert len(app.session.selection) == 1 and seen.support[app.session.selection].all()
    assert seen.margins[seen.support] == approx(1)


def capacity_shatter(seen):
    for offsets in np.random.default_rng(0).normal(size=(5, 4, 2)):
        scene = replace(seen.scene, points=seen.scene.points + offsets)
        assert not all(each.is_separable for each in run_to_end(labellings(scene, np.arange(4))))
