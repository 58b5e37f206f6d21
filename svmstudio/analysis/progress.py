"""The dual, the primal and the violation along a recorded run."""

from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.machines.formulation import Formulation
from svmstudio.slices import Sliced
from svmstudio.solvers.iterate import Iterate
from svmstudio.solvers.trace import Trace

_EVERY_STEP = 400
_GROWTH = 1.03


@dataclass(frozen=True, eq=False)
class Progress:
    steps: Floats
    dual: Floats
    primal: Floats
    violation: Floats


class ProgressLog:
    """Follows a trace as it grows: every step at first, then ever more sparsely."""

    def __init__(self, formulation: Formulation, trace: Trace) -> None:
        self._formulation, self._trace = formulation, trace
        self._rows: list[tuple[int, float, float, float]] = []
        self._state: Iterate | None = None

    @property
    def reached(self) -> int:
        return self._rows[-1][0] if self._rows else -1

    def snapshot(self) -> Progress | None:
        return Progress(*np.array(self._rows).T) if self._rows else None

    def advance(self, finished: bool) -> Sliced[bool]:
        """Add the next sample. False if the trace does not reach that far yet."""
        at, trace, formulation = self.reached, self._trace, self._formulation
        wanted = at + 1 if at < _EVERY_STEP else int(at * _GROWTH)
        if wanted > len(trace):
            if not finished or at == len(trace):
                return False
            wanted = len(trace)
        if self._state is None:
            state = yield from Iterate.at(formulation.dual, trace.beta_at(wanted))
        else:
            state, beta = self._state.copy(), trace.beta_at(wanted, (at, self._state.beta))
            yield from state.move(np.arange(len(beta)), beta)
        dual = state.objective
        self._rows.append(
            (wanted, dual, dual + formulation.gap(state), formulation.violation(state))
        )
        self._state = state
        return True
