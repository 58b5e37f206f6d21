"""Compare every optimiser on one problem, each from the same cold start."""

import time
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.base.compiling import wait_for_background
from svmstudio.base.optional_libraries import MissingLibraryError
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.optimisers import AUTO, OPTIMISERS, Optimiser
from svmstudio.svm.solvers.trace import Trace

MAX_SECONDS = 5.0
_MIN_SAMPLES = 24
_SHORT_RUN_SECONDS, _RETIMINGS = 0.05, 3


@dataclass(frozen=True, eq=False)
class Lane:
    """The result of one optimiser in a race."""

    optimiser: Optimiser
    samples: Floats
    """Rows of steps, kernel evaluations and the dual's distance from its optimum."""
    largest: int = 0
    seconds: float = 0.0
    outcome: str = ""
    """The reason that the optimiser stopped early, or an empty string if it converged."""

    @property
    def name(self) -> str:
        return "The fast path" if self.optimiser is AUTO else self.optimiser.title


@dataclass(frozen=True, eq=False)
class Race:
    """The optimum of a problem, and the results of the optimisers that have run so far."""

    optimum: float
    lanes: tuple[Lane, ...]
    entered: int

    @property
    def progress(self) -> float:
        return len(self.lanes) / self.entered


def race(problem: BinaryProblem, options: Options) -> Generator[Race | None, None, None]:
    while not wait_for_background(timeout=0.004):  # Interpreted loops would give unfair times.
        yield None
    machine = MACHINES[options.model]
    assert machine.formulation is not None
    formulation = machine.formulation(problem, options)
    best = yield from formulation.start(None)
    yield from formulation.optimise(best, AUTO)
    yield from formulation.polish(best)
    names = machine.solvers(options)
    result = Race(best.objective, (), len(names))
    for name in names:
        optimiser = OPTIMISERS[name]
        steps = optimiser.max_steps(len(formulation.dual))
        # An untimed first step imports whatever this optimiser needs.
        yield from _run(formulation, optimiser, result.optimum, 1)
        lane = yield from _run(formulation, optimiser, result.optimum, steps)
        # Noise dominates the time of a short run, so repeat it and keep the best.
        for _ in range(_RETIMINGS if lane.seconds < _SHORT_RUN_SECONDS else 0):
            repeat = yield from _run(formulation, optimiser, result.optimum, steps)
            lane = replace(lane, seconds=min(lane.seconds, repeat.seconds))
        result = replace(result, lanes=(*result.lanes, lane))
        yield result


def _run(
    formulation: Formulation, optimiser: Optimiser, optimum: float, steps: int
) -> Sliced[Lane]:
    state = yield from formulation.start(None)
    state.trace = Trace(state.beta) if optimiser is AUTO else None
    samples, seconds, outcome = [(0, 0, optimum - state.objective)], 0.0, ""
    work, running = formulation.run_optimiser(state, optimiser, steps), True
    while running and not outcome:
        start_time = time.perf_counter()
        try:
            running = next(work, False) is None
        except MissingLibraryError:
            outcome = "no QP library"
        except InputError:
            outcome = "too large"
        seconds += time.perf_counter() - start_time
        if state.steps > samples[-1][0]:
            samples.append((state.steps, state.evaluations, optimum - state.objective))
        if running and seconds > MAX_SECONDS:
            outcome = "out of time"
        yield
    if not outcome and formulation.violation(state) >= formulation.options.tol:
        outcome = "gave up"
    # The fast path yields rarely, so take more samples from its trace.
    if state.trace is not None and len(samples) < _MIN_SAMPLES:
        steps_taken, costs, _ = np.array(samples).T
        for step in set(np.geomspace(1, max(state.steps, 1), _MIN_SAMPLES).astype(int).tolist()):
            if step < len(state.trace):
                past = yield from Iterate.at(state.dual, state.trace.beta_at(step))
                samples.append(
                    (step, costs[steps_taken.searchsorted(step)], optimum - past.objective)
                )
        samples.sort()
    return Lane(optimiser, np.array(samples, float), state.largest, seconds, outcome)
