"""Supply the rows of each repeat of an experiment: shuffled again, split again or drawn afresh."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from svmstudio.base import Floats, InputError, Ints
from svmstudio.data.columns.loading import Wishes, scene_of
from svmstudio.data.columns.reloading import is_edited
from svmstudio.data.columns.rows import rows_to_hold_out
from svmstudio.data.columns.source import Source, source_of
from svmstudio.data.samples.samples import SAMPLES, SIZE, generate_points
from svmstudio.scene.document.experiment import ROWS, Experiment, Judge
from svmstudio.scene.document.refitting import inputs_of
from svmstudio.scene.document.scene import FRESH, Scene, Tests
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation import held_out
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.scene.validation.splits import CvSetup, FittedRecipe, holdout
from svmstudio.scene.validation.trials import Draw
from svmstudio.svm.machines.options import ClassWeight
from svmstudio.svm.machines.scaling import Scale

_FIRST_SEED = 2_000_003
_METHODS = {
    Judge.FOLDS: "k-fold",
    Judge.LEAVE_ONE_OUT: "loo",
    Judge.GIVEN_FOLDS: "given",
    Judge.SPLIT: "holdout",
}


def is_from_sample(scene: Scene) -> bool:
    """Tell whether the scene began as a random sample. Its points may have been edited since."""
    spec = scene.sample_spec
    return spec is not None and not SAMPLES[spec.name].fixed and not scene.wide


def can_draw_again(scene: Scene) -> bool:
    spec = scene.sample_spec
    if spec is None or SAMPLES[spec.name].fixed:
        return False
    (points, labels), whole = generate_points(spec), held_out.without_tests(scene)
    return np.array_equal(points, whole.points) and np.array_equal(labels, whole.labels)


def fresh_points(scene: Scene, size: int, number: int) -> tuple[Floats, Ints]:
    """Return other points that are generated in the same way as the scene's sample."""
    spec = scene.sample_spec
    assert spec is not None
    return generate_points(replace(spec, size=size, seed=spec.seed + _FIRST_SEED + number))


def is_split_again(scene: Scene, experiment: Experiment) -> bool:
    """Return whether each repeat sets other test points aside."""
    return experiment.judge == Judge.TESTS and scene.held_out is not None


def repeats_differ(scene: Scene, experiment: Experiment) -> bool:
    is_random = experiment.judge in (Judge.FOLDS, Judge.SPLIT) or ROWS in experiment.names
    return is_random or is_split_again(scene, experiment) or can_draw_again(scene)


class Draws:
    """The rows of each repeat. Repeat r is shuffled with the scene's seed plus r."""

    def __init__(
        self,
        scene: Scene,
        experiment: Experiment,
        class_weight: ClassWeight,
        scores_classes: bool = False,
    ) -> None:
        """`class_weight` says how much each class's errors count when settings are compared."""
        if experiment.judge == Judge.TESTS and scene.tests is None:
            raise InputError("There are no test points. Set some aside, or judge by folds.")
        method = _METHODS.get(experiment.judge, Validation.method)
        validation = replace(scene.validation, method=method, folds=experiment.folds)
        self._scene = replace(scene, validation=validation)
        self._validates = experiment.judge in _METHODS
        self._class_weight, self._scores_classes = class_weight, scores_classes
        self.is_fresh, self._splits = can_draw_again(scene), is_split_again(scene, experiment)
        source = source_of(scene)
        self._source = source if self._splits and source and not is_edited(scene) else None
        sizes = [int(v) for each in experiment.varied if each.name == ROWS for v in each.values]
        self._size = max([len(scene.points), *sizes])
        limit = SIZE.maximum if self.is_fresh else len(scene.points)
        if self._size > limit:
            raise InputError(
                f"There are only {limit:,.0f} training rows, so no model can train on "
                f"{self._size:,}. Type smaller numbers of rows."
            )
        self._first = self._draw_of(self._scene)

    def __call__(self, repeat: int) -> Draw:
        scene = self._scene
        validation = replace(scene.validation, seed=scene.validation.seed + repeat)
        if self.is_fresh and (repeat or self._size > len(scene.points)):
            return self._draw_of(self._fresh(replace(scene, validation=validation), repeat))
        if not repeat:
            scaling = scene.scaling and scene.scaling.first(scene.n_real_features)
            return replace(
                self._first,
                recipe=FittedRecipe(scene.preparation, scaling, self._first.setup.weights),
            )
        if self._source is not None:
            return self._draw_of(self._split(self._source, validation))
        if self._splits:
            pool, order = self._pool
            rows = np.sort(order[holdout(pool.data.take(order), validation.share, validation.seed)])
            rest = replace(pool.without(rows), validation=validation)
            return replace(self._first, setup=rest, test=pool.data.take(rows))
        return replace(self._first, setup=replace(self._first.setup, validation=validation))

    def _draw_of(self, scene: Scene) -> Draw:
        setup = replace(cv_setup_of(scene), class_weight=self._class_weight)
        return Draw(
            setup,
            inputs_of(scene, scene.tests) if scene.tests else None,
            self._validates,
            scores_classes=self._scores_classes,
        )

    def _fresh(self, scene: Scene, repeat: int) -> Scene:
        points, labels = fresh_points(scene, self._size, 2 * repeat)
        fresh = replace(scene, points=points, labels=labels, originals=None)
        if not scene.held_out:
            return fresh
        tests = fresh_points(scene, len(scene.held_out.points), 2 * repeat + 1)
        return replace(fresh, tests=Tests(*tests, FRESH))

    @cached_property
    def _pool(self) -> tuple[CvSetup, Ints]:
        """The training and the test points together, and the order in which they are split."""
        whole = held_out.without_tests(self._scene)
        return self._draw_of(whole).setup, held_out.sorted_rows(whole)

    def _split(self, source: Source, validation: Validation) -> Scene:
        scene = self._scene
        rows = rows_to_hold_out(source.table, source.choice, validation.share, validation.seed)
        removed = source.removed_classes(scene)
        split = scene_of(source.with_test_rows(rows), Wishes(scale=Scale.NONE), removed)
        return replace(split, validation=validation, axis_weights=scene.axis_weights)
