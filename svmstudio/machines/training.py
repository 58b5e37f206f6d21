"""Trains a machine from start to finish, in short time slices."""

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
"""A function that returns the solution to start from for a pair of classes."""


def prepare(data: Data, options: Options, only: ClassPair | None = None) -> list[BinaryProblem]:
    """Run every check that needs no solving, and return the binary problems to solve."""
    machine = MACHINES[options.model]
    machine.check(options, len(data))
    problems = [problem for problem in divide(data, options) if only in (None, problem.class_pair)]
    if machine.formulation is not None:
        machine.formulation.check_problems(problems, options)
    return problems


def train(
    data: Data, options: Options, start: Fitted | None = None, exact: bool = False
) -> Sliced[Fitted]:
    """Train a machine. With `exact`, continue past the tolerance to rounding error."""
    earlier: Earlier = start.solution_for if start else lambda _: None
    return (yield from train_problems(data, prepare(data, options), options, earlier, exact))


def train_problems(
    data: Data, problems: list[BinaryProblem], options: Options, earlier: Earlier, exact: bool
) -> Sliced[Fitted]:
    solutions: list[Solution] = []
    for problem in problems:
        try:
            solutions += yield from train_problem(
                problem, options, earlier(problem.class_pair), exact
            )
        except InputError as error:
            if len(problems) == 1:
                raise
            raise InputError(f"{name_of(problem.class_pair, data.classes)}: {error}") from None
        yield
    return Fitted(options, data, tuple(solutions))


def train_problem(
    problem: BinaryProblem, options: Options, start: Solution | None, exact: bool
) -> Sliced[list[Solution]]:
    machine = MACHINES[options.model]
    if machine.direct and len(problem) > MAX_POINTS_IN_THREAD:
        solutions = yield from in_process(machine.direct, problem, options)
        return [replace(solution, problem=problem) for solution in solutions]
    if machine.direct:
        return (yield from machine.direct(problem, options))
    assert machine.formulation is not None
    formulation = machine.formulation(problem, options)
    state = yield from formulation.start(start)
    yield from formulation.optimise(state)
    if exact:
        yield from formulation.polish(state)
    formulation.verify(state)
    return [formulation.read(state)]


def name_of(class_pair: ClassPair, classes: tuple[object, ...]) -> str:
    """Return a name such as "B against A", with the class for which f is positive first."""
    negative, positive = (None if label is None else classes[label] for label in class_pair)
    return f"{positive} against {'the rest' if negative is None else negative}"
