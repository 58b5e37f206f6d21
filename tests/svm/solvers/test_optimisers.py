import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import svmstudio
from svmstudio.base import run_to_end
from svmstudio.base.processes import helper_processes
from svmstudio.svm.kernels import Linear, Polynomial, Rbf, Sigmoid
from svmstudio.svm.solvers import row_cache
from svmstudio.svm.solvers.dual import Dual
from svmstudio.svm.solvers.fast import driver
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.optimisers import OPTIMISERS
from svmstudio.svm.solvers.smo_driver import step_by_hand
from svmstudio.svm.solvers.trace import StepKind, Trace
from tests.support.oracles import CONVEX, gram, kkt_violation, seeds, two_classes, wave


def traced(kernel, X, y, C, **trace):
    dual = Dual(
        kernel, X, y * 1.0, np.minimum(C * y, 0.0), np.maximum(C * y, 0.0), ((len(y), 0.0),)
    )
    state = run_to_end(Iterate.at(dual, dual.first_point()))
    state.trace = Trace(state.beta, **trace)
    return state


def run(state, solver, steps=10**7, tol=1e-6):
    run_to_end(OPTIMISERS[solver].run(state, tol, 8, steps))
    return state


@pytest.mark.parametrize("solver", OPTIMISERS)
@settings(max_examples=20)
@given(seed=seeds, kernel=st.sampled_from(CONVEX), C=st.sampled_from([0.05, 1.0, 8.0]))
def test_all_reach_the_same_optimum(solver, seed, kernel, C):
    X, y = two_classes(seed, 70)
    best = svmstudio.fit(X, y, C=C, tol=1e-9, **kernel)
    model = svmstudio.fit(X, y, C=C, tol=1e-6, solver=solver, **kernel)
    assert kkt_violation(model, X, y, C, **kernel) < 1.01e-6
    assert model.dual_objective == pytest.approx(best.dual_objective, rel=1e-7)
    np.testing.assert_allclose(model.decision_function(X), best.decision_function(X), 1e-4, 1e-4)


@pytest.mark.parametrize("solver", [name for name in OPTIMISERS if name != "platt"])
@pytest.mark.parametrize(
    "options",
    [
        {"model": "nu-svc", "nu": 0.6},
        {"model": "squared-hinge"},
        {"model": "svc", "offset": "none"},
        {"model": "svr", "offset": "absorbed"},
        {"model": "svr"},
        {"model": "nu-svr"},
        {"model": "one-class"},
    ],
    ids=str,
)
def test_all_solve_every_dual(solver, options):
    X, y = wave(0) if "svr" in options["model"] else two_classes(0)
    best, model = (svmstudio.fit(X, y, tol=1e-7, solver=s, **options) for s in ("auto", solver))
    np.testing.assert_allclose(model.decision_function(X), best.decision_function(X), atol=1e-4)


@pytest.mark.parametrize("solver", OPTIMISERS)
@settings(max_examples=12)
@given(seed=seeds, which=st.integers(0, 3), size=st.sampled_from([30, 280]))
def test_every_step_keeps_the_constraints_and_never_lowers_the_dual(solver, seed, which, size):
    kernel = [Linear(), Polynomial(3), Rbf(2.0), Sigmoid()][which]
    if OPTIMISERS[solver].uses_library and not kernel.is_psd:
        kernel = Rbf(0.2)
    X, y = two_classes(seed, size)
    state = run(traced(kernel, X, y, 5), solver, 25 if OPTIMISERS[solver].uses_library else 400)
    K = gram(X, X, kernel.name, **vars(kernel))
    beta, dual = np.zeros(size), 0.0
    assert len(state.trace) == state.steps > 0
    for number in range(1, state.steps + 1):
        step = state.trace.step(number)
        beta[step.indices] = step.values
        assert (beta * y >= 0).all() and (beta * y <= 5).all() and abs(beta.sum()) < 1e-9
        before, dual = dual, y @ beta - beta @ K @ beta / 2
        assert dual >= before - 1e-10 * abs(before)
        assert (state.trace.beta_at(number) == beta).all()
    assert (beta == state.beta).all()


@pytest.mark.parametrize("solver", ["second-order", "first-order"])
def test_the_selection_rules_are_the_textbooks(solver):
    X, y = two_classes(4, 40)
    state, K = run(traced(Rbf(0.5), X, y, 3), solver, 30), gram(X, X, "rbf", 0.5)
    for number in range(2, 31):
        beta = state.trace.beta_at(number - 1)
        r = y - K @ beta
        i, j = state.trace.step(number).indices
        falling = beta > state.dual.lower
        assert r[i] == pytest.approx(r[beta < state.dual.upper].max())
        slope = np.maximum(r[i] - r, 0) * falling
        score = slope**2 / np.maximum(2 - 2 * K[i], 1e-30) if solver == "second-order" else slope
        assert score[j] == pytest.approx(score.max())


def test_working_sets_are_what_they_claim():
    X, y = two_classes(5, 80)
    sets = {}
    for solver in ("chunking", "decomposition", "qp"):
        trace = run(traced(Rbf(0.5), X, y, 3), solver).trace
        sets[solver] = [(trace.beta_at(k), trace.step(k + 1).indices) for k in range(len(trace))]
    assert all(set(beta.nonzero()[0]) <= set(chunk) for beta, chunk in sets["chunking"])
    assert {len(chosen) for _, chosen in sets["decomposition"]} == {8}
    assert [len(chosen) for _, chosen in sets["qp"]] == [80]


@given(seed=seeds, kernel=st.sampled_from(CONVEX[1:]))
def test_the_library_lands_on_the_optimum_with_no_pair_steps(seed, kernel):
    X, y = two_classes(seed, 50)
    best = svmstudio.fit(X, y, C=2, tol=1e-10, **kernel)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver.Block, "solve", lambda *_, **__: iter(()))
        model = svmstudio.fit(X, y, C=2, solver="qp", **kernel)
    assert model.iterations == 1
    assert model.support.tolist() == best.support.tolist()
    assert ((model.alpha == 2) == (best.alpha == 2)).all()


def test_a_tiny_row_cache_changes_no_step(monkeypatch):
    X, y = two_classes(6, 90)
    roomy = run(traced(Rbf(0.5), X, y, 3), "second-order")
    monkeypatch.setattr(row_cache, "MAX_BYTES", 1)
    tight = run(traced(Rbf(0.5), X, y, 3), "second-order")
    assert (tight.beta == roomy.beta).all()
    assert tight.evaluations > roomy.evaluations


def test_a_million_steps_fit_in_bounded_memory():
    X, y = two_classes(7, 30)
    state = run(traced(Linear(), X, y, 1e8), "first-order", 10**6)
    assert len(state.trace) == 10**6
    columns = [each for each in vars(state.trace).values() if hasattr(each, "store")]
    assert 10e6 < sum(column.store.nbytes for column in columns) < 45e6
    again = run(traced(Linear(), X, y, 1e8), "first-order", 654_321)
    assert (state.trace.beta_at(654_321) == again.beta).all()


def test_a_full_trace_keeps_the_rest_as_one_step():
    X, y = two_classes(8, 60)
    state = run(traced(Rbf(0.5), X, y, 50, capacity=40), "second-order")
    assert len(state.trace) <= 21 < state.steps
    assert state.trace.step(len(state.trace)).kind == StepKind.REST
    assert (state.trace.beta_at(len(state.trace)) == state.beta).all()


def test_a_step_by_hand():
    state = traced(Linear(), np.array([[0.0], [2.0], [5.0]]), np.array([-1, 1, 1]), 10)
    assert not step_by_hand(state, [1, 2])
    assert step_by_hand(state, [0, 1])
    assert state.beta.tolist() == [-0.5, 0.5, 0]


def test_the_whole_qp_refuses_too_many_points():
    with pytest.raises(ValueError, match="at most 1,500"):
        svmstudio.fit(*two_classes(0, 1501), solver="qp")


def test_a_large_qp_gives_the_same_answer_in_a_helper_process(monkeypatch):
    X = np.random.default_rng(0).normal(size=(320, 2))
    y = X[:, 0] * X[:, 1] > 0
    here = svmstudio.fit(X, y, solver="qp")
    monkeypatch.setitem(sys.modules, "clarabel", None)  # Only the helper can import it now.
    with pytest.raises(svmstudio.InputError, match=r"needs the library clarabel.*Choose Automatic"):
        svmstudio.fit(X, y, solver="qp")
    with helper_processes():
        there = svmstudio.fit(X, y, solver="qp")
    np.testing.assert_allclose(there.alpha, here.alpha, atol=1e-9)


@given(seeds)
def test_a_replay_gives_each_multiplier_its_last_value(seed):
    random = np.random.default_rng(seed)
    indices, values = random.integers(0, 5, 400), random.normal(size=400)
    whole, overflowed, wanted = Trace(np.zeros(6)), Trace(np.zeros(6), capacity=10), np.zeros(6)
    for trace in (whole, overflowed):
        trace.add(np.zeros(200, int), np.full(200, 2), indices, values)
    for index, value in zip(indices, values, strict=True):
        wanted[index] = value
    assert whole.beta_at(200).tolist() == overflowed.beta_at(1).tolist() == wanted.tolist()
