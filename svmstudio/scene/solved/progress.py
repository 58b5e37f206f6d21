"""The dual, the primal and the violation along a recorded run."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.trace import Trace

_DENSE_STEPS = 400
_GROWTH = 1.03


@dataclass(frozen=True, eq=False)
class Progress:
    """The dual and primal objectives and the KKT violation at sampled steps of a run."""

    steps: Floats
    dual: Floats
    primal: Floats
    violation: Floats


class ProgressLog:
    """A log that samples a growing trace: every step at first, then ever more sparsely."""

    def __init__(self, formulation: Formulation, trace: Trace) -> None:
        self._formulation, self._trace = formulation, trace
        self._rows: list[tuple[int, float, float, float]] = []
        self._state: Iterate | None = None

    @property
    def reached(self) -> int:
        return self._rows[-1][0] if self._rows else -1

    def snapshot(self) -> Progress | None:
        return Progress(*np.array(self._rows).T) if self._rows else None

    def advance(self) -> Sliced[bool]:
        """Add the next sample, or return False at the end of the trace."""
        last_step, trace, formulation = self.reached, self._trace, self._formulation
        next_step = last_step + 1 if last_step < _DENSE_STEPS else int(last_step * _GROWTH)
        if next_step > len(trace):
            if last_step == len(trace):
                return False
            next_step = len(trace)
        if self._state is None:
            state = yield from Iterate.at(formulation.dual, trace.beta_at(next_step))
        else:
            state = self._state.copy()
            beta = trace.beta_at(next_step, (last_step, self._state.beta))
            yield from state.move(np.arange(len(beta)), beta)
        dual = state.objective
        self._rows.append(
            (next_step, dual, dual + formulation.gap(state), formulation.violation(state))
        )
        self._state = state
        return True
