"""Forces, hulls, the primal and the separating lines, against independent optimisers."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.spatial import ConvexHull
from sklearn.svm import SVC

from svmstudio.base import InputError, run_to_end
from svmstudio.data.samples.bayes import with_fresh_tests
from svmstudio.scene.engine.frame_at import frame_at
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.training import train
from svmstudio.views.evaluate.maths.separating_lines import separating_lines
from svmstudio.views.explain.maths.forces import forces_of
from svmstudio.views.explain.maths.hulls import hulls_of, outline
from svmstudio.views.explain.maths.primal import primal_of
from tests.support.scenes import sample, scene_of

seeds = st.integers(0, 10**6)


def random_scene(seed, gap=1.5, **options):
    rng = np.random.default_rng(seed)
    labels, angle = np.arange(rng.integers(6, 24)) % 2, rng.uniform(0, 2 * np.pi)
    points = rng.uniform(-1, 1, (len(labels), 2)) + rng.normal(0, 3, 2)
    points += gap * np.outer(labels, [np.cos(angle), np.sin(angle)])
    usual = {"C": 10 ** rng.uniform(-1.5, 1.5), "class_weight": {1: rng.choice([1, 2.5])}}
    return scene_of(points, labels, kernel=Linear(), **usual | options)


def solution_of(scene):
    return run_to_end(train(scene.data, scene.options, exact=True)).solutions[0]


def is_inside(polygon, point, slack):
    edges, offsets = np.roll(polygon, -1, axis=0) - polygon, point - polygon
    turns = edges[:, 0] * offsets[:, 1] - edges[:, 1] * offsets[:, 0]
    return (turns >= -slack * np.hypot(*edges.T) - 1e-12).all()


@given(seeds)
def test_the_forces_and_the_torques_balance_about_any_point(seed):
    scene = random_scene(seed)
    solution = solution_of(scene)
    forces = forces_of(solution)
    vectors = -np.outer(forces.pushes, forces.normal)
    arms = forces.feet - np.random.default_rng(seed).normal(0, 5, 2)
    size = np.abs(forces.pushes).sum()
    np.testing.assert_allclose(vectors.sum(axis=0), 0, atol=1e-9 * size)
    assert abs(arms[:, 0] @ vectors[:, 1] - arms[:, 1] @ vectors[:, 0]) < 1e-8 * size
    assert abs(forces.torques.sum()) < 1e-8 * size
    np.testing.assert_allclose(solution.expansion(forces.feet), 0, atol=1e-8)
    weights = np.where(scene.labels == 1, scene.options.class_weight[1], 1)
    assert (np.abs(forces.pushes) <= scene.options.C * weights[forces.rows]).all()


def test_xor_has_no_boundary_to_push_on_and_its_reduced_hulls_meet():
    solution = solution_of(sample("xor", kernel=Linear()))
    first, second = run_to_end(hulls_of(solution)).segment
    assert forces_of(solution) is None and np.allclose(first, second)


def nearest_points(scene, caps):
    """The shortest vector between two reduced hulls, from a general optimiser."""
    signed = (scene.points - scene.points.mean(axis=0)) * (2 * scene.labels - 1)[:, None]
    members = np.array([scene.labels == 0, scene.labels == 1], float)
    result = minimize(
        lambda weights: ((weights @ signed) ** 2).sum(), 1 / (members.sum(axis=1) @ members),
        jac=lambda weights: 2 * signed @ (weights @ signed),
        bounds=[(0, caps[label]) for label in scene.labels], method="SLSQP",
        constraints={"type": "eq", "fun": lambda weights: members @ weights - 1},
        options={"ftol": 1e-14, "maxiter": 1000},
    )  # fmt: skip
    return result.x @ signed


@given(seeds, st.booleans())
def test_the_segment_joins_the_nearest_points_of_the_hulls(seed, is_hard):
    scene = random_scene(seed, 3, C=np.inf) if is_hard else random_scene(seed)
    solution = solution_of(scene)
    hulls = run_to_end(hulls_of(solution))
    start, end = hulls.segment
    caps = [side.cap * (1 + 1e-9) for side in hulls.sides]
    np.testing.assert_allclose(end - start, nearest_points(scene, caps), atol=1e-4)
    np.testing.assert_allclose(
        solution.alpha.sum() / 2 * (end - start), solution.expansion.w, atol=1e-8
    )
    assert all(is_inside(side.reduced, side.end, 1e-3) for side in hulls.sides)
    if is_hard:
        np.testing.assert_allclose(solution.expansion(hulls.segment), [-1, 1], atol=1e-7)


@given(seeds, st.floats(0.1, 1))
def test_a_reduced_hull_reaches_as_far_as_a_linear_programme(seed, cap):
    rng = np.random.default_rng(seed)
    points, direction = rng.integers(-4, 5, (12, 2)).astype(float), rng.normal(size=2)
    best = linprog(-points @ direction, A_eq=np.ones((1, 12)), b_eq=[1], bounds=(0, cap))
    assert (run_to_end(outline(points, cap)) @ direction).max() == pytest.approx(
        -best.fun, abs=1e-7
    )


def test_a_whole_hull_has_the_corners_that_qhull_finds_and_may_be_a_point():
    points = np.random.default_rng(0).normal(size=(200, 2))
    corners = {tuple(corner) for corner in run_to_end(outline(points)).round(9)}
    assert corners == {tuple(corner) for corner in points[ConvexHull(points).vertices].round(9)}
    assert (run_to_end(outline(points[:1])) == points[0]).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_ends_stay_inside_the_hulls_at_every_step(seed):
    scene = random_scene(seed, solver="second-order")
    run = SolverRun(scene, SolveMode.INSTANT, {})
    run_to_end(run.to_end())
    assert len(run) > 2
    for step in range(1, len(run) + 1):
        hulls = run_to_end(
            hulls_of(run_to_end(frame_at(run, scene, run.timeline(step, False))).report.solution)
        )
        assert all(is_inside(side.reduced, side.end, 1e-3) for side in hulls.sides)


@given(seeds)
def test_the_region_holds_the_allowed_w_and_the_solution_is_nearest_the_origin(seed):
    scene = random_scene(seed, 3)
    primal, peer = run_to_end(primal_of(scene)), SVC(kernel="linear", C=1e6, tol=1e-9)
    np.testing.assert_allclose(primal.w, peer.fit(scene.points, scene.labels).coef_[0], atol=2e-3)
    norm = np.hypot(*primal.w)
    region = primal.region(12 * norm)
    sides = [scene.points[scene.labels == label] for label in (0, 1)]
    differences = np.array([positive - negative for negative, positive in product(*sides)])
    for w in primal.w + np.random.default_rng(seed).normal(0, norm, (30, 2)):
        is_allowed = (differences @ w >= 2).all()
        assert is_inside(region, w, 0) == is_allowed == (len(primal.violators(w)) == 0)
        assert not is_allowed or np.hypot(*w) >= norm


def test_overlapping_classes_have_no_primal_picture():
    with pytest.raises(InputError, match="No straight line separates"):
        run_to_end(primal_of(sample("xor")))


def test_every_line_separates_and_has_the_margin_and_the_error_that_are_plotted():
    scene = sample("overlapping", 12)
    scene = replace(scene, sample_spec=replace(scene.sample_spec, noise=0.5))
    scene = with_fresh_tests(replace(scene, points=scene.points + np.outer(scene.labels, [2, -1])))
    lines = run_to_end(separating_lines(scene))
    distances = (lines.normals @ scene.points.T + lines.offsets[:, None]) * (2 * scene.labels - 1)
    assert (distances > 0).all() and lines.widths.argmax() == 0
    np.testing.assert_allclose(lines.widths, 2 * distances.min(axis=1))
    peer = SVC(kernel="linear", C=1e6, tol=1e-9).fit(scene.points, scene.labels)
    assert lines.errors[0] == pytest.approx(
        1 - peer.score(scene.tests.points, scene.tests.labels), abs=2e-3
    )
