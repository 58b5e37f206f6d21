"""Record the solve of one problem ahead of playback, so that any step can be shown."""

import math
from collections.abc import Mapping
from dataclasses import replace
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

import numpy as np

from svmstudio.base import InputError, Sliced, run_to_end
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import GivenSteps, SolverChoice, Timeline, Watching
from svmstudio.scene.engine.pace import Pace
from svmstudio.scene.solved.progress import ProgressLog
from svmstudio.svm.machines.data import ClassPair
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.training import prepare, train_problems
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.optimisers import AUTO, OPTIMISERS, SECOND_ORDER, Optimiser
from svmstudio.svm.solvers.smo_driver import step_by_hand
from svmstudio.svm.solvers.trace import StepKind, Trace
from svmstudio.svm.step_check import without_rounding

_MAX_WATCHED_STEPS = 2_000_000
_MAX_MARKS = 200


class SolveMode(Enum):
    """The extent to which a solve takes plain steps, which can be watched, before the fast path."""

    DRAG = auto()
    """Use the fast path, and only as far as the tolerance."""
    INSTANT = auto()
    BRISK = auto()
    """As BRIEF, but played as quickly as the eye allows."""
    BRIEF = auto()
    """Take plain steps for a moment, and then use the fast path."""
    PATIENT = auto()
    """Take plain steps to the end."""


class _TimelineMarks(NamedTuple):
    """The fast path's first step and its Newton steps, in a trace of the given length."""

    length: int = 0
    handover: int | None = None
    newton: tuple[int, ...] = ()


class SolverRun:
    """The solve of one scene, which advances in slices and records its steps."""

    def __init__(
        self,
        scene: Scene,
        mode: SolveMode,
        warm_starts: Mapping[ClassPair, Solution],
        given: GivenSteps | None = None,
    ) -> None:
        """With `given`, it plays those steps in place of solving."""
        self.scene, self.mode, self.given = scene, mode, given
        self.cold = not warm_starts or not scene.options.kernel.is_psd
        self.formulation: Formulation | None = None
        self.trace: Trace | None = None
        self.progress: ProgressLog | None = None
        self.pace: Pace | None = None
        self.result: Fitted | None = None
        """The fitted model, if the solve has no steps to show."""
        self.error: InputError | None = None
        self.own_choices: dict[int, SolverChoice] = {}
        self.done = self.hurried = False
        self.is_scrubbed = False
        """Whether the user has gone back into it, so that even an instant run shows its steps."""
        self._latest_state: Iterate | None = None
        self._recent_states: dict[int, Iterate] = {}
        self._marks = _TimelineMarks()
        self._watch_from = 0
        """The step from which the watched optimiser's steps are counted."""
        self._work: Sliced[None] | None = self._solve(dict(warm_starts))

    def __len__(self) -> int:
        return len(self.trace) if self.trace is not None else 0

    @property
    def has_something_to_show(self) -> bool:
        return self.done or self.trace is not None

    @property
    def settles(self) -> bool:
        """Whether its timeline holds moments in place of steps."""
        return False

    @property
    def shows_steps(self) -> bool:
        return self.is_scrubbed or self.mode not in (SolveMode.DRAG, SolveMode.INSTANT)

    @property
    def can_suspend(self) -> bool:
        return self.trace is not None

    @property
    def moved_nothing(self) -> bool:
        """Whether a watched edit has left the earlier multipliers optimal."""
        if self.cold or not (self.done and self.shows_steps) or self.trace is None:
            return False
        return not len(self) or (len(self) == 1 and self.trace.kinds[0] == StepKind.POLISH)

    def advance(self) -> None:
        if self._work is None:
            assert self.formulation is not None and self._latest_state is not None
            self._work = self._record(self.formulation, self._latest_state)
        try:
            next(self._work)
        except StopIteration:
            self.done = True
        except InputError as error:
            self.fail(error)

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

    def fail(self, error: InputError) -> None:
        """End the run with an error, and free the solver's memory."""
        self.suspend()
        error.__context__ = None  # Its traceback would keep the solver's memory.
        self.error, self.done = error.with_traceback(None), True
        self.trace = self.progress = self.pace = self.result = None

    def position_after(self, position: float, seconds: float, speed: float | None) -> float:
        return self.pace.position_after(position, seconds, speed) if self.pace else position

    def timeline(self, position: float, playing: bool, speed: float | None = None) -> Timeline:
        if self.trace is None:
            return Timeline(recorded=self.done)
        if self._marks.length != len(self):
            kinds = self.trace.kinds
            fast = (kinds == StepKind.FAST_PAIR) | (kinds == StepKind.NEWTON)
            newton = np.flatnonzero(kinds == StepKind.NEWTON) + 1
            shown = tuple(newton[:: len(newton) // _MAX_MARKS + 1].tolist())
            first_fast_step = int(fast.argmax()) + 1 if fast.any() else None
            self._marks = _TimelineMarks(len(self), first_fast_step, shown)
        first, step, is_fast = math.ceil(position) - 1, math.ceil(position), False
        if playing and self.pace and position:
            first, step, is_fast = self.pace.glide_at(position, speed)
        return Timeline(
            step, len(self), recorded=self.done, playing=playing, steppable=True, cold=self.cold,
            handover=self._marks.handover, newton=self._marks.newton, suspended=self.suspended,
            watching=Watching.STEPS if self.shows_steps else Watching.INSTANT,
            glide_start=first, fraction=(position - first) / (step - first), is_fast=is_fast,
        )  # fmt: skip

    def state_at(self, step: int) -> Sliced[Iterate]:
        assert self.trace is not None and self._latest_state is not None
        if step == len(self.trace):
            state = self._latest_state.copy()
        elif step in self._recent_states:
            state = self._recent_states[step].copy()
        else:
            state = yield from Iterate.at(self._latest_state.dual, self.trace.beta_at(step))
            # Every frame of a glide needs the states at its two ends.
            self._recent_states = dict([*self._recent_states.items()][-3:]) | {step: state.copy()}
        state.steps = step
        return state

    def solution_at(self, step: int) -> Sliced[Solution]:
        assert self.formulation is not None
        return self.formulation.read((yield from self.state_at(step)))

    def plan_pace(self) -> Sliced[None] | None:
        """Return the work that measures more of the record for playing, if there is any."""
        if self.trace is None or self.settles:
            return None
        self.pace = pace = self.pace or Pace(self.scene, self.mode == SolveMode.BRISK)
        step = pace.next_step(len(self), self.done)
        return None if step is None else self._measure(pace, step)

    def _measure(self, pace: Pace, step: int) -> Sliced[None]:
        pace.add(step, (yield from self.solution_at(step)))

    def _begin_record(self, formulation: Formulation, state: Iterate, trace: Trace) -> None:
        self.formulation, self._latest_state, self.trace = formulation, state, trace
        self._recent_states, self._marks = {}, _TimelineMarks()
        self.progress, self.pace = ProgressLog(formulation, trace), None
        state.trace = trace

    def branch(self, step: int, rows: tuple[int, ...]) -> bool:
        """Replace everything after that step with a step on these points.

        Return False, and change nothing, if no step on them can raise the dual.
        """
        formulation, trace = self.formulation, self.trace
        assert formulation is not None and trace is not None
        state = run_to_end(self.state_at(step))
        owners = formulation.problem.rows[formulation.owner]
        best, best_gain = None, 0.0
        for variables in product(*(np.flatnonzero(owners == row).tolist() for row in rows)):
            trial = state.copy()
            if (
                step_by_hand(trial, list(variables))
                and trial.objective - state.objective > best_gain
            ):
                best, best_gain = list(variables), trial.objective - state.objective
        if best is None:
            return False
        self.own_choices = {
            index: own_choice for index, own_choice in self.own_choices.items() if index <= step
        }
        self.own_choices[step + 1] = self._own_choice(state)
        self.suspend()
        trace.truncate(step)
        self._begin_record(formulation, state, trace)
        step_by_hand(state, best)
        self.done = self.hurried = False
        self.mode = self.mode if self.mode == SolveMode.PATIENT else SolveMode.BRIEF
        self._watch_from = state.steps
        self._work = self._record(formulation, state)
        return True

    def _own_choice(self, state: Iterate) -> SolverChoice:
        assert self.formulation is not None
        trial, optimiser = state.copy(), self._watched_optimiser()
        run_to_end(
            self.formulation.run_optimiser(
                trial, SECOND_ORDER if optimiser.uses_library else optimiser, 1
            )
        )
        rows = self.formulation.problem.rows[self.formulation.owner[trial.beta != state.beta]]
        return SolverChoice(tuple(rows.tolist()), trial.objective - state.objective)

    def _watched_optimiser(self) -> Optimiser:
        optimiser = OPTIMISERS[self.scene.options.solver]
        return SECOND_ORDER if optimiser is AUTO else optimiser

    @property
    def _exact(self) -> bool:
        """Whether to polish the solution to the exact optimum.

        A drag skips the polish. So does a loosened tolerance, so that the user can see its effect.
        """
        return self.mode != SolveMode.DRAG and self.scene.options.tol <= Options.tol

    def _solve(self, warm_starts: dict[ClassPair, Solution]) -> Sliced[None]:
        scene, options = self.scene, self.scene.options
        problems = prepare(scene.data, options, scene.active_pair)
        if len(problems) > 1 or scene.machine.formulation is None:
            auto_options = replace(options, solver=AUTO.name)
            self.result = yield from train_problems(
                scene.data, problems, auto_options, warm_starts.get, self._exact
            )
            return
        formulation = scene.machine.formulation(problems[0], options)
        self.cold = self.cold or problems[0].class_pair not in warm_starts
        if self.given is not None:
            betas = (
                without_rounding(self.given.alphas, formulation.dual.widths)
                * formulation.dual.target
            )
            last = yield from Iterate.at(formulation.dual, betas[-1].copy())
            self._begin_record(formulation, last, Trace.through(betas))
            return
        state = yield from formulation.start(warm_starts.get(problems[0].class_pair))
        self._begin_record(formulation, state, Trace(state.beta))
        yield from self._record(formulation, state)

    def _record(self, formulation: Formulation, state: Iterate) -> Sliced[None]:
        options, optimiser = formulation.options, self._watched_optimiser()
        automatic = options.solver == AUTO.name
        if self.mode != SolveMode.DRAG and not (automatic and self.mode == SolveMode.INSTANT):
            steps = optimiser.brief_steps(len(state.dual))
            # With an indefinite kernel the route decides the result, so it must be fit's own.
            if self.mode == SolveMode.PATIENT and (options.kernel.is_psd or not automatic):
                steps = min(optimiser.max_steps(len(state.dual)), _MAX_WATCHED_STEPS)
            steps -= state.steps - self._watch_from
            if steps > 0 and not self.hurried:
                for _ in formulation.optimise(state, optimiser, steps):
                    if self.hurried:
                        break
                    yield
        yield from formulation.run_optimiser(state, AUTO)
        yield from state.refresh()
        if self._exact and formulation.violation(state) < options.tol:
            yield
            yield from formulation.polish(state)
        formulation.verify(state)
