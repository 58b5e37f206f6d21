"""Ill-conditioned problems end, with the answer or with the cause. Work is counted, not timed."""

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.datasets import make_moons

import svmstudio
from svmstudio.base import run_to_end
from svmstudio.svm.kernels import Polynomial, Rbf
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import prepare
from svmstudio.svm.solvers import iterate
from svmstudio.svm.solvers.fast.interior_point import restart_near_optimum
from svmstudio.svm.solvers.optimisers import AUTO
from tests.support.oracles import duality_gap, seeds, two_classes
from tests.support.scenes import scene_of


def posed(scene):
    formulation = MACHINES[scene.options.model].formulation
    problem = formulation(prepare(scene.data, scene.options)[0], scene.options)
    return problem, run_to_end(problem.start(None))


def test_a_nu_that_is_too_small_is_refused_after_a_bounded_number_of_steps():
    X, y = make_moons(5000, noise=0.25, random_state=0)
    problem, state = posed(scene_of(X, y, model="nu-svc", kernel=Rbf(5), nu=0.05))
    with pytest.raises(svmstudio.InputError, match=r"Raise ν"):
        for _ in problem.optimise(state):
            assert state.steps < 1_000_000


def test_a_stalled_solve_is_finished_by_the_interior_point_method():
    X, y = two_classes(1, 5000)
    model = svmstudio.fit(X, y, model="squared-hinge", kernel="linear", C=3e4)
    slack = np.maximum(0, 1 - y * model.decision_function(X))
    assert model.converged and model.iterations < 1_000_000
    np.testing.assert_allclose(model.alpha / (2 * 3e4), slack, atol=2e-3)


def test_the_rescued_solution_closes_the_duality_gap(monkeypatch):
    monkeypatch.setattr(iterate, "_HARD_WORK", 4000)
    X, y = two_classes(2, 3000)
    kernel = {"kernel": "rbf", "gamma": 0.1}
    model = svmstudio.fit(X, y, C=1e5, **kernel)
    assert duality_gap(model, X, y, 1e5, **kernel) < 1e-4


def test_a_solve_that_stays_stalled_names_the_cause(monkeypatch):
    monkeypatch.setattr(iterate, "_HARD_WORK", 100)
    X, y = two_classes(3, 3000, features=6)
    with pytest.warns(svmstudio.ConvergenceWarning, match="ill-conditioned.*Lower C"):
        assert not svmstudio.fit(X, y, gamma=0.05, C=1e6).converged


@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": {0: 3.0}},
        {"offset": "none"},
        {"model": "squared-hinge", "offset": "absorbed"},
        {"model": "svr"},
        {"model": "nu-svr"},
        {"model": "nu-svc", "nu": 0.8},
        {"model": "one-class"},
    ],
)
@given(seed=seeds)
@settings(max_examples=5)
def test_the_interior_point_method_agrees_with_smo(options, seed):
    X, y = two_classes(seed, 80)
    scene = scene_of(X + 2, y > 0, kernel=Polynomial(2), C=30.0, tol=1e-8, **options)
    (problem, by_smo), (_, by_interior_point) = posed(scene), posed(scene)
    run_to_end(problem.run_optimiser(by_smo, AUTO))
    run_to_end(restart_near_optimum(by_interior_point))
    assert by_interior_point.objective == pytest.approx(by_smo.objective, rel=1e-3)
