"""Runs `--cv` and `--tune`, with a progress bar on a terminal."""

import sys
from collections.abc import Collection, Generator
from typing import Any, TypeVar

from svmstudio.app.cli.arguments import as_flags
from svmstudio.base import InputError
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.choosing import (
    error_name,
    sample_phrase,
    search_scene,
    with_chosen_cell,
)
from svmstudio.scene.validation.estimate import estimate, leave_one_out_remark
from svmstudio.scene.validation.nested import Tuning, nested_estimate
from svmstudio.scene.validation.pool import cores
from svmstudio.scene.validation.scene_splits import cv_setup_of, without_leave_one_out
from svmstudio.svm.machines.options import Options, Task

T = TypeVar("T")
_BAR_WIDTH = 30


def validation_for(cv: str | None, options: Options) -> Validation:
    if options.task not in (Task.CLASSIFY, Task.REGRESS):
        raise InputError(
            f"The model {options.model} has no labels to validate against. Leave out --cv "
            "and --tune."
        )
    if cv is None or cv == "loo":
        return Validation(method=cv or "k-fold")
    if not (cv.isascii() and cv.isdecimal() and len(cv) < 9 and int(cv) >= 2):
        raise InputError(f"--cv must be loo, or a number of folds that is at least 2, not {cv!r}.")
    return Validation(folds=int(cv))


def tuned(scene: Scene, only: Collection[str] | None = None) -> tuple[Scene, dict[str, float], str]:
    """Return the tuned scene, the chosen values by flag name, and a note for the user."""
    error_map = _with_progress_bar("Tuning", search_scene(scene, only))
    scene = with_chosen_cell(scene, error_map)
    axes = filter(None, (error_map.x_axis, error_map.y_axis))
    values = {axis.name: float(f"{axis.read(scene.options):.12g}") for axis in axes}
    # Giving C or σ switches off the defaults that go with them, so those are spelt out too.
    flags = as_flags({**values, **scene.recipe.sized})
    flags += " --scale standard" if scene.scaling and scene.recipe.decides_scaling else ""
    folds = without_leave_one_out(scene.validation, len(scene.points)).folds
    criterion = f"{folds}-fold cross-validation {error_name(scene)}{sample_phrase(scene)}"
    return scene, values, f"Tuning chose {flags}, by the {criterion}."


def validated(scene: Scene) -> tuple[dict[str, float], str]:
    """Return the estimate for new cases, under the name that --json prints, and any note."""
    setup, tuning = cv_setup_of(scene), Tuning.of(scene)
    work = (
        nested_estimate(setup, scene.options, tuning, cores())
        if tuning
        else estimate(setup, scene.options)
    )
    error = _with_progress_bar("Validating", work).error
    result = {"cv_rmse": error} if scene.task == Task.REGRESS else {"cv_accuracy": 1 - error}
    return result, leave_one_out_remark(scene, error)


def _with_progress_bar(title: str, work: Generator[Any, None, T]) -> T:
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    try:
        while True:
            if (partial := next(work)) is not None and is_terminal:
                bar = "#" * round(_BAR_WIDTH * partial.progress)
                print(f"\r{title} [{bar:<{_BAR_WIDTH}}]", end="", file=sys.stderr, flush=True)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        work.close()
        if is_terminal:
            print("\r" + " " * (len(title) + _BAR_WIDTH + 3), end="\r", file=sys.stderr)
