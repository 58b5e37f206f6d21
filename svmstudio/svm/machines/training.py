"""Train a machine from start to finish, in short time slices."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from svmstudio.base import InputError, Sliced
from svmstudio.base.cores import all_results, own_threads, tasks_at_once
from svmstudio.base.processes import in_process
from svmstudio.svm.kernels.products import TILE
from svmstudio.svm.machines.class_blocks import ClassBlocks
from svmstudio.svm.machines.data import BinaryProblem, ClassPair, Data, divide
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.stacked import can_stack, solve_together
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.solvers.row_store import MAX_BYTES, MAX_WHOLE_POINTS, MIN_BYTES

# Linear algebra on more points than this takes too long to leave running once it is superseded.
MAX_POINTS_IN_THREAD = 1500
# A problem with fewer values, or with one tile of points, is not shared, so BLAS keeps its threads.
_MAX_SMALL_SIZE = 10_000
# Smaller problems spend most of their time in Python, where threads only hold each other up.
_MIN_POINTS_FOR_THREADS = 600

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
    problems = prepare(data, options)
    is_small = len(data) <= TILE or data.points.size <= _MAX_SMALL_SIZE
    with nullcontext() if is_small else own_threads():
        return (yield from _train(data, problems, options, start, exact))


def _train(
    data: Data, problems: list[BinaryProblem], options: Options, start: Fitted | None, exact: bool
) -> Sliced[Fitted]:
    if start is None and not exact and can_stack(problems, options):
        return (yield from _finish(data, options, (yield from solve_together(problems, options))))
    earlier: Earlier = start.solution_for if start else lambda _: None
    return (yield from train_problems(data, problems, options, earlier, exact))


def train_each(samples: list[Data], options: Options) -> Sliced[list[Fitted | InputError]]:
    """Train on each data set, and return its machine or the reason why it has none."""
    starts = None
    with suppress(InputError):  # The error is met again below, with the sample that caused it.
        divided = [prepare(sample, options) for sample in samples]
        problems = list(chain.from_iterable(divided))
        if can_stack(problems, options):
            solutions = iter((yield from solve_together(problems, options)))
            starts = [list(islice(solutions, len(own))) for own in divided]
    results: list[Fitted | InputError] = []
    for index, sample in enumerate(samples):
        work = _finish(sample, options, starts[index]) if starts else train(sample, options)
        try:
            results.append((yield from work))
        except InputError as error:
            results.append(error)
    return results


def _finish(data: Data, options: Options, solutions: list[Solution]) -> Sliced[Fitted]:
    """Solve, one at a time, the problems that `solve_together` has left unfinished."""
    for index, start in enumerate(solutions):
        if not start.converged:
            with _naming_pair(start.problem, data, is_only=len(solutions) == 1):
                (solution,) = yield from train_problem(start.problem, options, start, exact=False)
            solutions[index] = replace(solution, iterations=start.iterations + solution.iterations)
            yield
    return Fitted(options, data, tuple(solutions))


def train_problems(
    data: Data, problems: list[BinaryProblem], options: Options, earlier: Earlier, exact: bool
) -> Sliced[Fitted]:
    blocks = ClassBlocks(data, options) if ClassBlocks.suits(data, problems, options) else None

    def solve(problem: BinaryProblem) -> Sliced[list[Solution]]:
        with _naming_pair(problem, data, is_only=len(problems) == 1):
            start = earlier(problem.class_pair)
            return (yield from train_problem(problem, options, start, exact, blocks))

    tasks = [partial(solve, problem) for problem in problems]
    solved = yield from all_results(tasks, _n_threads(problems, options))
    return Fitted(options, data, tuple(chain.from_iterable(solved)))


def _n_threads(problems: list[BinaryProblem], options: Options) -> int:
    """Return how many problems to solve at once. Each needs enough work, and its own memory."""
    size = max(map(len, problems))
    if len(problems) == 1 or size < _MIN_POINTS_FOR_THREADS or MACHINES[options.model].direct:
        return 1
    with own_threads() as n_cores:
        n_threads = min(n_cores // tasks_at_once.get(), len(problems))
    if size > MAX_WHOLE_POINTS:
        n_threads = min(n_threads, MAX_BYTES // max(4 * size * size, MIN_BYTES))
    return max(1, n_threads)


@contextmanager
def _naming_pair(problem: BinaryProblem, data: Data, is_only: bool) -> Iterator[None]:
    """Begin the message of an error with the pair of classes, if there are several pairs."""
    try:
        yield
    except InputError as error:
        if is_only:
            raise
        raise InputError(f"{name_of(problem.class_pair, data.classes)}: {error}") from None


def train_problem(
    problem: BinaryProblem,
    options: Options,
    start: Solution | None,
    exact: bool,
    blocks: ClassBlocks | None = None,
) -> Sliced[list[Solution]]:
    machine = MACHINES[options.model]
    if machine.direct and len(problem) > MAX_POINTS_IN_THREAD:
        solutions = yield from in_process(machine.direct, problem, options)
        return [replace(solution, problem=problem) for solution in solutions]
    if machine.direct:
        return (yield from machine.direct(problem, options))
    assert machine.formulation is not None
    formulation = machine.formulation(problem, options)
    if blocks and (store := formulation.dual.kernel_sums.store):
        store.hold_whole((yield from blocks.matrix(problem.rows[formulation.owner])))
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
