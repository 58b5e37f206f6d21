"""Run an experiment: train every variant in every repeat, on all the cores.

The Experiments view, `svmstudio sweep`, the error curves and the learning curve all run here.
"""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from operator import methodcaller

from svmstudio.base import InputError, Sliced
from svmstudio.base.cores import in_parallel
from svmstudio.scene.validation.measurements import Collector, Results
from svmstudio.scene.validation.trials import Draw, Trained, Trial, Variant
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.penalties import can_share_rows

_SECONDS_BETWEEN_RESULTS = 0.1
_MAX_FOLDS_IN_TASK = 10
# A smaller problem spends most of its time in Python, where threads only hold each other up.
_MIN_WORK_FOR_THREADS, _MIN_INPUTS = 3000, 10

Recording = Callable[[Collector], None]
"""The recording of one measurement, which a task leaves to the thread that runs the experiment."""


def run_experiment(
    draws: Callable[[int], Draw], variants: Sequence[Variant], n_repeats: int, threads: int
) -> Generator[Results | None, None, Results]:
    """Yield the results as they grow, and None while waiting. `draws` gives each repeat's rows."""
    run, shown_at = _Run(draws, variants, n_repeats, threads), time.perf_counter()
    for tasks in (run.first_models, run.other_tasks):
        for _ in in_parallel(tasks(), run.threads):
            is_due = time.perf_counter() - shown_at > _SECONDS_BETWEEN_RESULTS
            if is_due and run.record():
                shown_at = time.perf_counter()
                yield run.collector.results()
            else:
                yield None
        run.record()
    return replace(run.collector.results(), models=run.models)


class _Run:
    """The tasks of an experiment. No result depends on the order in which they are run."""

    def __init__(
        self,
        draws: Callable[[int], Draw],
        variants: Sequence[Variant],
        n_repeats: int,
        threads: int,
    ) -> None:
        self._draws, self._variants = lru_cache(2 * threads)(draws), variants
        self._first, self._n_repeats = self._draws(0), n_repeats
        n_rows, n_inputs = self._first.setup.data.points.shape
        self.threads = (
            threads if n_rows * max(n_inputs, _MIN_INPUTS) >= _MIN_WORK_FOR_THREADS else 1
        )
        self._has_same_data = n_repeats == 1 or self._draws(1).setup.data is self._first.setup.data
        self._n_folds = len(self._first.folds)
        self._first_results: dict[int, Trained] = {}
        self._recordings: deque[Recording] = deque()
        self.collector = Collector(n_repeats, len(variants))

    @property
    def models(self) -> tuple[Fitted | None, ...]:
        results = (self._first_results[index] for index in range(len(self._variants)))
        return tuple(None if isinstance(each, InputError) else each[0] for each in results)

    def record(self) -> bool:
        """Collect what the tasks have measured, and return whether there was anything."""
        has_news = bool(self._recordings)
        while self._recordings:
            self._recordings.popleft()(self.collector)
        return has_news

    def first_models(self) -> Iterator[Callable[[], Sliced[bool]]]:
        """Yield a task for each variant's model on the rows of the first repeat."""
        trials: dict[object, Trial] = {}
        for index, variant in enumerate(self._variants):
            if variant.recipe_key not in trials:
                trials[variant.recipe_key] = Trial(self._first, variant)
            yield partial(self._first_model, trials[variant.recipe_key], index)

    def _first_model(self, trial: Trial, index: int) -> Sliced[bool]:
        self._first_results[index] = yield from trial.first_model(self._variants[index])
        self._note(0, index, self._first_results[index])
        return True

    def other_tasks(self) -> Iterator[Callable[[], Sliced[bool]]]:
        """Yield the folds and the later repeats, in pieces that keep every thread busy."""
        groups: dict[object, list[int]] = defaultdict(list)
        for index, variant in enumerate(self._variants):
            # In a single long repeat, each variant is finished in turn, so that the table fills in.
            is_grouped = self._n_repeats > 1 or can_share_rows(
                variant.options, len(self._first.setup.data)
            )
            key = (variant.recipe_key, variant.options.kernel) if is_grouped else index
            groups[key].append(index)
        n_pieces = math.ceil(2 * self.threads / (self._n_repeats * len(groups)))
        size = min(max(self._n_folds // n_pieces, 1), _MAX_FOLDS_IN_TASK)
        pieces = [range(k, min(k + size, self._n_folds)) for k in range(0, self._n_folds, size)]
        for repeat, group in product(range(self._n_repeats), groups.values()):
            if repeat and not self._has_first_rows(self._variants[group[0]]):
                yield partial(self._repeat, repeat, group, range(self._n_folds))
            else:
                yield from (partial(self._repeat, repeat, group, folds) for folds in pieces)

    def _has_first_rows(self, variant: Variant) -> bool:
        """Return whether the later repeats differ from the first only in their folds."""
        return self._has_same_data and variant.rows is None and self._n_folds > 0

    def _repeat(self, repeat: int, group: list[int], folds: range) -> Sliced[bool]:
        draw, variants = self._draws(repeat), [self._variants[index] for index in group]
        trial, models = Trial(draw, variants[0]), [self._first_results[index] for index in group]
        if repeat and not self._has_first_rows(variants[0]):
            models = yield from trial.whole_models(variants)
        wholes = {}
        for index, model in zip(group, models, strict=True):
            if repeat and not folds.start:
                self._note(repeat, index, model)
            if not isinstance(model, InputError):
                wholes[index] = model[0]
        solved = [self._variants[index] for index in wholes]
        for fold in folds if wholes else ():
            losses = yield from trial.fold_losses(fold, solved, list(wholes.values()))
            for index, each in zip(wholes, losses, strict=True):
                self._recordings.append(methodcaller("add_fold", repeat, index, draw, fold, each))
            yield
        return True

    def _note(self, repeat: int, index: int, result: Trained) -> None:
        if isinstance(result, InputError):
            self._recordings.append(methodcaller("add_failure", repeat, index, result))
        else:
            self._recordings.append(
                methodcaller("add", repeat, index, result[1], not self._n_folds)
            )
