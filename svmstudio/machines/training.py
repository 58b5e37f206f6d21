"""Training from start to finish, in slices."""

from collections.abc import Callable
from dataclasses import replace

from svmstudio.errors import InputError
from svmstudio.machines.data import BinaryProblem, ClassPair, Data, divide
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.table import MACHINES
from svmstudio.processes import in_process
from svmstudio.slices import Sliced

# Linear algebra on more points than this takes too long to leave running once it is superseded.
MAX_POINTS_IN_THREAD = 1500

Earlier = Callable[[ClassPair], Solution | None]
"""Finds the solution to start from for those sides."""


def prepare(data: Data, options: Options, only: ClassPair | None = None) -> list[BinaryProblem]:
    """The parts to solve, after every check that needs no solving."""
    machine = MACHINES[options.model]
    machine.check(options, len(data))
    parts = [part for part in divide(data, options) if only in (None, part.sides)]
    if machine.formulation is not None:
        machine.formulation.check_parts(parts, options)
    return parts


def train(
    data: Data, options: Options, start: Fitted | None = None, exact: bool = False
) -> Sliced[Fitted]:
    """With `exact`, go on past the tolerance to rounding error."""
    earlier: Earlier = start.solution_for if start else lambda _: None
    return (yield from train_parts(data, prepare(data, options), options, earlier, exact))


def train_parts(
    data: Data, parts: list[BinaryProblem], options: Options, earlier: Earlier, exact: bool
) -> Sliced[Fitted]:
    solutions: list[Solution] = []
    for part in parts:
        try:
            solutions += yield from train_part(part, options, earlier(part.sides), exact)
        except InputError as error:
            if len(parts) == 1:
                raise
            raise InputError(f"{name_of(part.sides, data.classes)}: {error}") from None
        yield
    return Fitted(options, data, tuple(solutions))


def train_part(
    part: BinaryProblem, options: Options, start: Solution | None, exact: bool
) -> Sliced[list[Solution]]:
    machine = MACHINES[options.model]
    if machine.direct and len(part) > MAX_POINTS_IN_THREAD:
        solutions = yield from in_process(machine.direct, part, options)
        return [replace(solution, part=part) for solution in solutions]
    if machine.direct:
        return (yield from machine.direct(part, options))
    assert machine.formulation is not None
    formulation = machine.formulation(part, options)
    state = yield from formulation.start(start)
    yield from formulation.optimise(state)
    if exact:
        yield from formulation.polish(state)
    formulation.verify(state)
    return [formulation.read(state)]


def name_of(sides: ClassPair, classes: tuple[object, ...]) -> str:
    """The class for which f is positive comes first."""
    negative, positive = (None if side is None else classes[side] for side in sides)
    return f"{positive} against {'the rest' if negative is None else negative}"
