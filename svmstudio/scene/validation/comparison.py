"""Tune several kernels on the same folds, so that they can be compared fairly."""

from collections.abc import Generator
from dataclasses import dataclass

from svmstudio.base import InputError
from svmstudio.scene.validation.search import search
from svmstudio.scene.validation.search_axes import SearchAxis
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.svm.kernels import Kernel
from svmstudio.svm.machines.options import Options


@dataclass(frozen=True)
class TunedKernel:
    """The setting that tuning chose for one kernel, with its validation error."""

    options: Options
    error: float
    standard_error: float
    axes: tuple[SearchAxis | None, ...]


@dataclass(frozen=True)
class Comparison:
    """The kernels that have been tuned so far. One with no solution is left out."""

    results: tuple[TunedKernel, ...]
    progress: float

    @property
    def best(self) -> TunedKernel | None:
        return min(self.results, key=lambda result: result.error, default=None)


def compare_kernels(
    setup: CvSetup, options: Options, kernels: list[Kernel], threads: int
) -> Generator[Comparison | None, None, Comparison]:
    setup.folds()  # A problem with the folds is no kernel's fault, so it is raised here.
    results: list[TunedKernel] = []
    for index, kernel in enumerate(kernels):
        start, error_map = options.updated(kernel=kernel), None
        try:
            for partial in search(setup, start, threads):
                error_map = partial or error_map
                progress = (index + partial.progress) / len(kernels) if partial else None
                yield None if progress is None else Comparison(tuple(results), progress)
        except InputError:
            continue
        if error_map and (cell := error_map.chosen):
            error, standard_error = error_map.errors[cell], error_map.standard_errors[cell]
            setting, axes = error_map.setting(start, *cell), (error_map.x_axis, error_map.y_axis)
            results.append(TunedKernel(setting, error, standard_error, axes))
    return Comparison(tuple(results), 1.0)
