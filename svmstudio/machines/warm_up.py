"""Runs every compiled loop once, so that no later action has to wait for the compiler."""

from contextlib import suppress

import numpy as np

from svmstudio.compiling import IfNotCached, NotCached, in_background, is_compiler_installed, using
from svmstudio.errors import InputError
from svmstudio.kernels import KERNELS, Rbf
from svmstudio.machines.data import Data
from svmstudio.machines.options import Options
from svmstudio.machines.training import train
from svmstudio.processes import in_process
from svmstudio.slices import Sliced, run_to_end
from svmstudio.solvers.coordinate import step_one
from svmstudio.solvers.fast.newton import newton_step
from svmstudio.solvers.matvec import KernelSums
from svmstudio.solvers.smo import take_step

# A problem of this size is solved in working sets.
_LARGE = 2500


def warm_up() -> None:
    """Load every loop from the cache on disk, and compile those that are not there."""
    if is_compiler_installed():
        run_to_end(_run_every_loop(IfNotCached.COMPILE))


def warm_up_in_background() -> None:
    """Do the work of `warm_up` without slowing the window. It needs `helper_processes`."""

    def prepare() -> None:
        try:
            run_to_end(_run_every_loop(IfNotCached.RAISE))
        except NotCached:
            # The compiler holds the GIL, so another process fills the cache. If that process is
            # stopped, as on quitting, each loop is compiled when it is needed.
            with suppress(InputError, OSError, RuntimeError):
                run_to_end(in_process(_run_every_loop, IfNotCached.COMPILE))
                warm_up()

    if is_compiler_installed():
        in_background(prepare)


def _run_every_loop(policy: IfNotCached) -> Sliced[None]:
    points = np.random.default_rng(0).normal(size=(_LARGE, 2))
    large = Data(points, (points[:, 0] > 0).astype(np.int64), ("A", "B"))
    small, ticks = Data(points[:40], np.arange(40) % 2, ("A", "B")), np.linspace(-1, 1, 3)
    with using(policy):
        for options in (
            *(Options(kernel=kernel_class()) for kernel_class in KERNELS.values()),
            Options(solver="platt"),
            Options(solver="second-order"),
            Options(solver="second-order", offset="none"),
            Options(model="logistic"),
        ):
            fitted = yield from train(small, options, exact=True)
            yield from fitted.solutions[0].expansion.grid(ticks, ticks)
            yield from train(small, options, start=fitted)
        yield from train(large, Options(kernel=Rbf(1.0)))
        yield from KernelSums(Rbf(1.0), points).of(np.ones(_LARGE))
        _take_single_steps()
        yield from train(small, Options())


def _take_single_steps() -> None:
    """Run the loops that a step by hand and the QP library call directly, on two variables."""
    gram, both = np.eye(2), np.arange(2)
    box = (np.full(2, -1.0), np.ones(2), np.zeros(2), np.array([1.0, -1.0]))
    take_step(0, 1, gram[0], gram[1], *box)
    step_one(0, gram[0], *box)
    newton_step(gram, both, both, np.array([0, 2]), *box, np.inf)


if __name__ == "__main__":
    warm_up()
