"""The solve of one problem, recorded ahead so that any of its steps can be shown."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from itertools import product

import numpy as np

from svmstudio.analysis.progress import ProgressLog
from svmstudio.engine.frame import Rival, Timeline
from svmstudio.errors import InputError
from svmstudio.machines.data import ClassPair
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.formulation import Formulation
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.training import prepare, train_parts
from svmstudio.scene.scene import Scene
from svmstudio.slices import Sliced, run_to_end
from svmstudio.solvers.iterate import Iterate
from svmstudio.solvers.optimisers import AUTO, OPTIMISERS, SECOND_ORDER, Optimiser
from svmstudio.solvers.smo_driver import step_by_hand
from svmstudio.solvers.trace import Kind, Trace

_MAX_WATCHED_STEPS = 2_000_000
_MAX_MARKS = 200


class SolveMode(Enum):
    DRAG = auto()
    """The fast path, only as far as the tolerance."""
    INSTANT = auto()
    BRIEF = auto()
    """Plain steps for a moment, then the fast path."""
    PATIENT = auto()
    """Plain steps to the end."""


class SolverRun:
    def __init__(
        self, scene: Scene, manner: SolveMode, earlier: Mapping[ClassPair, Solution]
    ) -> None:
        self.scene, self.manner = scene, manner
        self.cold = not earlier or not scene.options.kernel.is_psd
        self.formulation: Formulation | None = None
        self.trace: Trace | None = None
        self.progress: ProgressLog | None = None
        self.result: Fitted | None = None
        """Of a solve that has no steps to show."""
        self.error: InputError | None = None
        self.rivals: dict[int, Rival] = {}
        self.done = self.hurried = self.only_polish_left = False
        self._head: Iterate | None = None
        self._marks: tuple[int, int | None, tuple[int, ...]] = (0, None, ())
        self._watch_from = 0
        """The step from which the watched optimiser's steps are counted."""
        self._work: Sliced[None] | None = self._solve(dict(earlier))

    def __len__(self) -> int:
        return len(self.trace) if self.trace is not None else 0

    @property
    def has_something_to_show(self) -> bool:
        return self.done or self.trace is not None

    @property
    def needed_no_step(self) -> bool:
        if not self.done or self.trace is None:
            return False
        return not len(self) or (len(self) == 1 and self.trace.kinds[0] == Kind.POLISH)

    def advance(self) -> None:
        if self._work is None:
            assert self.formulation is not None and self._head is not None
            self._work = self._record(self.formulation, self._head)
        try:
            next(self._work)
        except StopIteration:
            self.done = True
        except InputError as error:
            self.refuse(error)

    def to_end(self) -> Sliced[None]:
        try:
            while not self.done:
                self.advance()
                yield
        finally:
            self.suspend()

    def suspend(self) -> None:
        """Stop the solver and free its kernel rows. A run with a trace can `advance` again.

        The generator and the run refer to each other, so merely dropping the run would keep
        that memory until the next full garbage collection.
        """
        if self._work is not None:
            self._work.close()
            self._work = None

    @property
    def suspended(self) -> bool:
        return self._work is None and not self.done

    def refuse(self, refusal: InputError) -> None:
        self.suspend()
        refusal.__context__ = None  # Its traceback would keep the solver's memory.
        self.error, self.done = refusal.with_traceback(None), True
        self.trace = self.progress = None

    def timeline(self, step: int, playing: bool) -> Timeline:
        if self.trace is None:
            return Timeline(recorded=self.done)
        if self._marks[0] != len(self):
            kinds = self.trace.kinds
            fast = (kinds == Kind.FAST_PAIR) | (kinds == Kind.NEWTON)
            newton = np.flatnonzero(kinds == Kind.NEWTON) + 1
            shown = tuple(newton[:: len(newton) // _MAX_MARKS + 1].tolist())
            self._marks = (len(self), int(fast.argmax()) + 1 if fast.any() else None, shown)
        _, handover, newton_steps = self._marks
        return Timeline(
            step, len(self), recorded=self.done, playing=playing, steppable=True, cold=self.cold,
            handover=handover, newton=newton_steps, suspended=self.suspended,
        )  # fmt: skip

    def state_at(self, step: int) -> Sliced[Iterate]:
        assert self.trace is not None and self._head is not None
        if step == len(self):
            state = self._head.copy()
        else:
            state = yield from Iterate.at(self._head.dual, self.trace.beta_at(step))
        state.steps = step
        return state

    def branch(self, step: int, rows: tuple[int, ...]) -> bool:
        """Replace what follows that step with one on these points. False if they cannot gain."""
        formulation, trace = self.formulation, self.trace
        assert formulation is not None and trace is not None
        state = run_to_end(self.state_at(step))
        owners = formulation.part.rows[formulation.owner]
        best, most = None, 0.0
        for variables in product(*(np.flatnonzero(owners == row).tolist() for row in rows)):
            trial = state.copy()
            if step_by_hand(trial, list(variables)) and trial.objective - state.objective > most:
                best, most = list(variables), trial.objective - state.objective
        if best is None:
            return False
        self.rivals = {at: rival for at, rival in self.rivals.items() if at <= step}
        self.rivals[step + 1] = self._rival(state)
        self.suspend()
        trace.truncate(step)
        state.trace = trace
        step_by_hand(state, best)
        self._head, self._marks = state, (0, None, ())
        self.progress = ProgressLog(formulation, trace)
        self.done = self.hurried = self.only_polish_left = False
        self.manner = self.manner if self.manner == SolveMode.PATIENT else SolveMode.BRIEF
        self._watch_from = state.steps
        self._work = self._record(formulation, state)
        return True

    def _rival(self, state: Iterate) -> Rival:
        assert self.formulation is not None
        own, optimiser = state.copy(), self._watched_optimiser()
        run_to_end(
            self.formulation.run_optimiser(
                own, SECOND_ORDER if optimiser.uses_library else optimiser, 1
            )
        )
        rows = self.formulation.part.rows[self.formulation.owner[own.beta != state.beta]]
        return Rival(tuple(rows.tolist()), own.objective - state.objective)

    def _watched_optimiser(self) -> Optimiser:
        chosen = OPTIMISERS[self.scene.options.solver]
        return SECOND_ORDER if chosen is AUTO else chosen

    @property
    def _exact(self) -> bool:
        """Someone who loosens the tolerance wants to see what that does."""
        return self.manner != SolveMode.DRAG and self.scene.options.tol <= Options.tol

    def _solve(self, earlier: dict[ClassPair, Solution]) -> Sliced[None]:
        scene, options = self.scene, self.scene.options
        parts = prepare(scene.data, options, scene.watched)
        if len(parts) > 1 or scene.machine.formulation is None:
            quick = replace(options, solver=AUTO.name)
            self.result = yield from train_parts(scene.data, parts, quick, earlier.get, self._exact)
            return
        formulation = scene.machine.formulation(parts[0], options)
        self.cold = self.cold or parts[0].sides not in earlier
        state = yield from formulation.start(earlier.get(parts[0].sides))
        state.trace = Trace(state.beta)
        self.formulation, self._head, self.trace = formulation, state, state.trace
        self.progress = ProgressLog(formulation, state.trace)
        yield from self._record(formulation, state)

    def _record(self, formulation: Formulation, state: Iterate) -> Sliced[None]:
        options, optimiser = formulation.options, self._watched_optimiser()
        automatic = options.solver == AUTO.name
        if self.manner != SolveMode.DRAG and not (automatic and self.manner == SolveMode.INSTANT):
            steps = optimiser.brief_steps(len(state.dual))
            # With an indefinite kernel the route decides the result, so it must be fit's own.
            if self.manner == SolveMode.PATIENT and (options.kernel.is_psd or not automatic):
                steps = min(optimiser.most_steps(len(state.dual)), _MAX_WATCHED_STEPS)
            steps -= state.steps - self._watch_from
            if steps > 0 and not self.hurried:
                for _ in formulation.optimise(state, optimiser, steps):
                    if self.hurried:
                        break
                    yield
        yield from formulation.run_optimiser(state, AUTO)
        yield from state.refresh()
        if self._exact and formulation.violation(state) < options.tol:
            self.only_polish_left = True
            yield
            yield from formulation.polish(state)
        formulation.verify(state)
