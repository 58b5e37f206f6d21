"""Training from start to finish, in slices."""

from svmstudio.errors import InputError
from svmstudio.machines.classifiers import largest_nu
from svmstudio.machines.data import Data, Part, divide
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.table import MACHINES
from svmstudio.slices import Sliced


def prepare(data: Data, options: Options) -> list[Part]:
    """The parts to solve, after every check that needs no solving."""
    MACHINES[options.model].check(options, len(data))
    parts = divide(data, options)
    if options.model == "nu-svc":  # let the tightest pair be the one to refuse
        tightest = min(parts, key=lambda part: largest_nu(int((part.target > 0).sum()), len(part)))
        formulation = MACHINES[options.model].formulation
        assert formulation is not None
        formulation(tightest, options)
    return parts


def train(
    data: Data, options: Options, start: Fitted | None = None, exact: bool = False
) -> Sliced[Fitted]:
    """With `exact`, go on past the tolerance to rounding error."""
    parts = prepare(data, options)
    solutions: list[Solution] = []
    for part in parts:
        try:
            solutions += yield from train_part(part, options, start, exact)
        except InputError as error:
            if len(parts) == 1:
                raise
            raise InputError(f"{name_of(part, data)}: {error}") from None
    return Fitted(options, data, tuple(solutions))


def train_part(
    part: Part, options: Options, start: Fitted | None, exact: bool
) -> Sliced[list[Solution]]:
    machine = MACHINES[options.model]
    if machine.direct:
        return (yield from machine.direct(part, options))
    assert machine.formulation is not None
    formulation = machine.formulation(part, options)
    state = yield from formulation.start(start.solution_for(part.sides) if start else None)
    yield from formulation.optimise(state)
    if exact:
        yield from formulation.polish(state)
    formulation.verify(state)
    return [formulation.read(state)]


def name_of(part: Part, data: Data) -> str:
    negative, positive = (None if side is None else data.classes[side] for side in part.sides)
    return f"{positive} against the rest" if negative is None else f"{negative} against {positive}"
