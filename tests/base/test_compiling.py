"""Nothing small waits for the compiler, and the warm-up leaves nothing to compile."""

import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import svmstudio
from svmstudio.base import compiling, run_to_end
from svmstudio.base.compiling import CompilerProgress, IfNotCached, Loop, NotCached, compiled, using
from svmstudio.scene.engine.run import SolveMode, SolverRun
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.solvers.fast_gauss import GaussGrid
from svmstudio.workbench.canvas.overlays import waiting_message
from tests.support.loops import all_loops
from tests.support.oracles import two_classes
from tests.support.processes import python
from tests.support.scenes import sample

SETTINGS = [
    {},
    {"kernel": "linear", "C": 100},
    {"kernel": "poly", "coef0": 1},
    {"kernel": "sigmoid", "gamma": 0.05},
    {"model": "nu-svc", "nu": 0.3},
    {"model": "svr"},
    {"model": "logistic"},
    {"solver": "platt"},
    {"solver": "second-order", "offset": "none"},
]


def interpreted(call):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Loop, "__call__", lambda loop, *arguments: loop._interpret(arguments))
        return call()


@pytest.mark.parametrize("options", SETTINGS, ids=str)
@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_the_interpreted_loops_give_the_compiled_answer(options, seed):
    (X, y), ticks = two_classes(seed, 30), np.linspace(-2, 2, 5)

    def field():
        return svmstudio.fit(X, y, tol=1e-9, **options).decision_grid(ticks, ticks)

    np.testing.assert_allclose(interpreted(field), field(), atol=1e-6)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("options", [{}, {"kernel": "poly"}, {"model": "nu-svc"}], ids=str)
def test_the_interpreted_loops_agree_on_wide_data_with_many_classes(options, n_classes):
    X, y = two_classes(0, 24, 45)[0], np.arange(24) % n_classes

    def answers():
        model = svmstudio.fit(X, y, tol=1e-9, **options)
        return np.column_stack([model.decision_function(X + 0.1), model.predict(X + 0.1)])

    np.testing.assert_allclose(interpreted(answers), answers(), atol=1e-6)


def test_the_interpreted_sum_on_a_grid_is_the_plain_sum():
    points, weights = two_classes(0, 20)[0], np.linspace(-1, 1, 20)
    grid = GaussGrid.around(points, 0.5)
    total = interpreted(lambda: run_to_end(grid.weighted_sum(points, weights, points)))
    np.testing.assert_allclose(total, weights @ Rbf(0.5).matrix(points, points), atol=1e-13)


def test_the_warm_up_covers_every_loop(environment):
    script = """
from svmstudio.svm.machines.warm_up import warm_up
from tests.support.loops import loops_called_from_python
loops = loops_called_from_python()
warm_up()
print(len(loops) > 15, [loop.function.__name__ for loop in loops if not loop.dispatcher.signatures])
"""
    assert python(environment, "-c", script).stdout == "True []\n"


@pytest.fixture
def total(monkeypatch):
    """A loop that is in no cache."""
    monkeypatch.setattr(Loop, "interpreted_seconds", 0.0)
    namespace = {"__name__": __name__}
    exec("def total(values): return values[0] + values[-1]", namespace)
    return compiled(namespace["total"])


def test_only_large_or_long_work_is_compiled(total):
    assert total(np.ones(10)) == 2 and not total.dispatcher.signatures
    with using(IfNotCached.RAISE), pytest.raises(NotCached):
        total(np.ones(10))
    Loop.interpreted_seconds = 60.0
    assert total(np.ones(10)) == 2 and total.dispatcher.signatures


def test_a_large_call_waits_only_for_the_step_that_loads_its_loop(total, qtbot):
    may_load, may_end, results = threading.Event(), threading.Event(), []

    def steps():
        yield CompilerProgress(1, 2)
        may_load.wait()
        with using(IfNotCached.COMPILE):
            total(np.ones(1))
        yield CompilerProgress(2, 2)
        may_end.wait()

    compiling.in_background(steps())
    large = threading.Thread(target=lambda: results.append(total(np.ones(200_000))))
    large.start()
    try:
        qtbot.waitUntil(lambda: "step 1 of 2" in waiting_message())
        assert total(np.ones(10)) == 2 and not results
        may_load.set()
        qtbot.waitUntil(lambda: results == [2], timeout=60_000)
        assert compiling.compiler_progress() == CompilerProgress(2, 2)
    finally:
        may_load.set()
        may_end.set()
        compiling.wait_for_background()


@pytest.mark.parametrize("options", [{}, {"solver": "platt"}, {"offset": "none"}], ids=str)
def test_watched_steps_on_a_large_problem_do_not_wait(monkeypatch, options):
    run = SolverRun(sample("moons", 2000, **options), SolveMode.BRIEF, {})
    for loop in all_loops():
        monkeypatch.setattr(loop, "_is_loaded", False)
    monkeypatch.setattr(compiling._background, "is_running", True)
    monkeypatch.setattr(compiling._background, "wait", lambda _: pytest.fail("It waited."))
    for _ in range(3):
        run.advance()
    assert len(run) == 3


def test_a_first_fit_and_a_first_picture_compile_nothing_in_their_process(environment, tmp_path):
    script = """
import sys, svmstudio
from numba.core import event
from svmstudio.base import compiling
from svmstudio.app.cli.main import main
from svmstudio.app.run import app
app.exit_if_stuck = lambda status: None
with event.install_recorder("numba:run_pass") as passes:
    print(svmstudio.fit([[0, 0], [1, 1], [0, 1]], [0, 1, 1], C=10).predict([[0.1, 0]]))
    print(main(["--screenshot", sys.argv[1]]), len(passes.buffer))
"""
    environment["NUMBA_CACHE_DIR"] = str(tmp_path / "empty")
    result = python(environment, "-c", script, tmp_path / "out.png")
    assert result.stdout == "[0]\n0 0\n", result.stderr


def test_an_interrupt_while_the_compiler_loads_leaves_fit_working(environment):
    script = """
import _thread, signal, sys, threading, svmstudio
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts by ignoring it.
interrupted = threading.Event()
def interrupt(event, details):
    if event == "import" and details[0] == "numba.core.cpu" and not interrupted.is_set():
        _thread.interrupt_main()
        interrupted.wait(60)
sys.addaudithook(interrupt)
try:
    svmstudio.fit([[0.0], [2.0]], [0, 1])
except KeyboardInterrupt:
    interrupted.set()
    print(svmstudio.fit([[0.0], [2.0]], [0, 1], kernel="linear").w)
"""
    result = python(environment, "-c", script)
    assert (result.stdout, result.stderr) == ("[1.]\n", "")


def test_without_numba_the_answer_is_the_same_and_the_reason_is_given(environment):
    script = """
import sys
sys.modules["numba"] = None
import svmstudio
print(svmstudio.fit([[0.0], [2.0]], [0, 1], kernel="linear").w)
"""
    result = python(environment, "-c", script)
    assert result.stdout == "[1.]\n" and result.stderr.count("numba is not available") == 1
