"""Runs every compiled loop once, so that no later gesture has to wait for the compiler."""

from dataclasses import replace

import numpy as np

from svmstudio.kernels import KERNELS
from svmstudio.machines.data import Data
from svmstudio.machines.options import Options
from svmstudio.machines.training import train
from svmstudio.slices import Sliced, run_to_end


def warm_up() -> Sliced[None]:
    points = np.random.default_rng(0).normal(size=(40, 2))
    data, ticks = Data(points, np.arange(40) % 2, ("A", "B")), np.linspace(-1, 1, 3)
    for options in (
        *(Options(kernel=kernel_class()) for kernel_class in reversed(KERNELS.values())),
        replace(Options(), solver="platt"),
        replace(Options(), solver="second-order", offset="none"),
        replace(Options(), model="logistic"),
    ):
        fitted = yield from train(data, options, exact=True)
        yield from fitted.solutions[0].expansion.grid(ticks, ticks)


if __name__ == "__main__":
    run_to_end(warm_up())
