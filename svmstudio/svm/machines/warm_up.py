"""Run every compiled loop once, so that no later action has to wait for the compiler."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import cast

import numpy as np

from svmstudio.base import Floats, InputError, Sliced, run_to_end
from svmstudio.base.compiling import (
    CompilerProgress,
    IfNotCached,
    NotCached,
    in_background,
    is_compiler_installed,
    using,
)
from svmstudio.base.processes import in_process, may_use_helpers
from svmstudio.base.slices import at_once
from svmstudio.base.sparse_points import as_sparse
from svmstudio.svm.kernels import KERNELS, Linear, Polynomial, Rbf
from svmstudio.svm.kernels.products import MIN_FEATURES
from svmstudio.svm.machines.class_blocks import ClassBlocks
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.fitted import winners
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.penalties import train_at_penalties
from svmstudio.svm.machines.training import train
from svmstudio.svm.solvers.coordinate import step_one
from svmstudio.svm.solvers.fast.newton import newton_step
from svmstudio.svm.solvers.kernel_sums import KernelSums
from svmstudio.svm.solvers.row_store import MAX_WHOLE_POINTS, RowStore
from svmstudio.svm.solvers.smo import take_step

# A problem of the larger size is solved in working sets.
_SMALL, _LARGE = 40, MAX_WHOLE_POINTS + 1


def warm_up() -> None:
    """Load every loop from the cache on disk, and compile those that are not there."""
    if is_compiler_installed():
        for index in range(len(_STEPS)):
            run_to_end(_run_step(index, IfNotCached.COMPILE))


def warm_up_in_background() -> None:
    """Do the work of `warm_up` without slowing the window. It needs `helper_processes`."""

    def prepare() -> Iterator[CompilerProgress]:
        # If the helper is stopped, as on quitting, each loop is compiled when it is needed.
        is_compiling = False
        with suppress(InputError, OSError, RuntimeError):
            for index in range(len(_STEPS)):
                yield CompilerProgress(index + 1, len(_STEPS), is_compiling)
                try:
                    run_to_end(_run_step(index, IfNotCached.RAISE))
                except NotCached:
                    if not may_use_helpers():
                        return
                    is_compiling = True
                    yield CompilerProgress(index + 1, len(_STEPS), is_compiling)
                    # The compiler holds the GIL, so another process fills the cache.
                    run_to_end(in_process(_run_step, index, IfNotCached.COMPILE))
                    run_to_end(_run_step(index, IfNotCached.COMPILE))

    if is_compiler_installed():
        in_background(prepare())


def _run_step(index: int, policy: IfNotCached) -> Sliced[None]:
    with using(policy):
        yield from _STEPS[index]()


def _data(size: int) -> Data:
    points = np.random.default_rng(0).normal(size=(size, 2))
    labels = np.arange(size) % 2 if size < _LARGE else (points[:, 0] > 0).astype(np.int64)
    return Data(points, labels, ("A", "B"))


def _solve_and_draw(options: Options, exact: bool = True) -> Sliced[None]:
    data, ticks = _data(_SMALL), np.linspace(-1, 1, 3)
    fitted = yield from train(data, options, exact=exact)
    yield from fitted.solutions[0].expansion.grid(ticks, ticks)
    yield from train(data, options, start=fitted)


def _watch() -> Sliced[None]:
    yield from _solve_and_draw(Options(solver="second-order"), exact=False)
    yield from KernelSums(Rbf(1.0), _data(_LARGE).points).of(np.ones(_LARGE))
    winners([(0, 1), (0, 2), (1, 2)], np.zeros((3, 1)))


def _solve_quickly() -> Sliced[None]:
    yield from _solve_and_draw(Options())
    yield from train(_data(_LARGE), Options(kernel=Rbf(1.0)))


def _solve_in_other_ways() -> Sliced[None]:
    for options in (
        *(Options(kernel=kernel_class()) for kernel_class in KERNELS.values()),
        Options(solver="platt"),
        Options(solver="second-order", offset="none"),
        Options(model="logistic"),
    ):
        yield from _solve_and_draw(options)


def _solve_wide_data() -> Sliced[None]:
    dense, labels = np.eye(MIN_FEATURES), np.arange(MIN_FEATURES) % 2
    for precision in (np.float64, np.float32):
        for kernel in (Rbf(), Polynomial()):
            store = RowStore(kernel, dense, precision)
            yield from store.load_whole()
            store.block(np.arange(2))
            store.product(dense[0])
    yield from ClassBlocks(Data(dense, labels), Options()).matrix(np.arange(len(dense)))
    sparse = cast(Floats, as_sparse(dense))
    Rbf().matrix(dense, sparse)
    yield from train(Data(sparse, labels, ("A", "B")), Options(kernel=Linear()))


def _solve_many_at_once() -> Sliced[None]:
    data = _data(_SMALL)
    yield from _solve_and_draw(Options(), exact=False)
    yield from train_at_penalties(data, data.points, Options(), [1.0, 2.0])


def _take_single_steps() -> None:
    """Run the loops that a step by hand and the QP library call directly, on two variables."""
    gram, both = np.eye(2), np.arange(2)
    box = (np.full(2, -1.0), np.ones(2), np.zeros(2), np.array([1.0, -1.0]))
    take_step(0, 1, gram[0], gram[1], *box)
    step_one(0, gram[0], *box)
    newton_step(gram, both, both, np.array([0, 2]), *box, np.inf)


# What a newly opened file needs comes first.
_STEPS: tuple[Callable[[], Sliced[object]], ...] = (
    _watch,
    at_once(_take_single_steps),
    _solve_quickly,
    _solve_wide_data,
    _solve_in_other_ways,
    _solve_many_at_once,
)

if __name__ == "__main__":
    warm_up()
