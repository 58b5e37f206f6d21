"""`--cv` and `--tune`, with a progress bar on a terminal."""

import sys
from collections.abc import Generator
from typing import Any, TypeVar

from svmstudio.errors import InputError
from svmstudio.machines.options import Options, Task
from svmstudio.scene.scene import Validation
from svmstudio.tuning.estimate import estimate
from svmstudio.tuning.pool import cores
from svmstudio.tuning.scene_splits import for_search
from svmstudio.tuning.search import search
from svmstudio.tuning.splits import CvSetup
from svmstudio.wording import number

T = TypeVar("T")
_BAR = 30


def validation_for(cv: str | None, options: Options) -> Validation:
    if options.task not in (Task.CLASSIFY, Task.REGRESS):
        raise InputError(
            f"The model {options.model} has no labels to validate against. Leave out --cv "
            "and --tune."
        )
    if cv is None or cv == "loo":
        return Validation(method=cv or "k-fold")
    if not (cv.isascii() and cv.isdecimal() and len(cv) < 9 and int(cv) >= 2):
        raise InputError(f"--cv must be loo, or a number of folds from 2 up, not {cv!r}.")
    return Validation(folds=int(cv))


def tuned(study: CvSetup, options: Options) -> tuple[Options, dict[str, float], str]:
    """The best setting, its values under the names of their flags, and a note for the user."""
    study = for_search(study)
    found = _with_bar("Tuning", search(study, options, cores()))
    assert found.best is not None
    best = found.setting(options, *found.best)
    chosen = {
        knob.name: float(f"{knob.read(best):.12g}") for knob in (found.across, found.up) if knob
    }
    flags = " ".join(
        f"{'-' if len(name) == 1 else '--'}{name.replace('_', '-')} {value:g}"
        for name, value in chosen.items()
    )
    return best, chosen, (
        f"Tuning chose {flags}, with a {study.validation.folds}-fold validation error of "
        f"{number(found.errors[found.best])}. As the best of {found.errors.size} tries that score "
        "is optimistic: judge it with --test."
    )  # fmt: skip


def validated(study: CvSetup, options: Options) -> dict[str, float]:
    error = _with_bar("Validating", estimate(study, options)).error
    return {"cv_rmse": error} if options.task == Task.REGRESS else {"cv_accuracy": 1 - error}


def _with_bar(title: str, work: Generator[Any, None, T]) -> T:
    live = sys.stderr is not None and sys.stderr.isatty()
    try:
        while True:
            if (so_far := next(work)) is not None and live:
                bar = "#" * round(_BAR * so_far.progress)
                print(f"\r{title} [{bar:<{_BAR}}]", end="", file=sys.stderr, flush=True)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        work.close()
        if live:
            print("\r" + " " * (len(title) + _BAR + 3), end="\r", file=sys.stderr)
