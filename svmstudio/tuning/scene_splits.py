"""A scene as something to validate, and the scenes of its test points and folds."""

from dataclasses import replace

import numpy as np

from svmstudio.arrays import Ints
from svmstudio.errors import InputError
from svmstudio.machines.options import Task
from svmstudio.machines.scaling import Scaling
from svmstudio.scene import edits
from svmstudio.scene.scene import HELD_OUT, Scene, Tests
from svmstudio.tuning.splits import CvSetup, folds_of, holdout

MAX_SEARCHED = 1000


def study_of(scene: Scene) -> CvSetup:
    weights = scene.axis_weights[: 1 if scene.task == Task.REGRESS else 2]
    return CvSetup(
        scene.data_of(scene.points, scene.labels),
        scene.validation,
        scene.scaling is not None,
        weights,
    )


def for_search(study: CvSetup) -> CvSetup:
    """Leave-one-out is too slow for hundreds of settings, so as many folds as fit stand in."""
    data, validation = study.data, study.validation
    if validation.method != "loo":
        return study
    folds = int(data.counts[data.counts > 0].min(initial=min(validation.folds, len(data))))
    return replace(study, validation=replace(validation, method="k-fold", folds=max(folds, 2)))


def search_study(scene: Scene) -> CvSetup:
    """Large data is sampled, with enough of each class for the folds."""
    study = for_search(study_of(scene))
    data = study.data
    if len(data) <= MAX_SEARCHED:
        return study
    order = np.random.default_rng(0).random(len(data))
    if data.labels is not None:
        for label in range(len(data.classes)):
            rows = np.flatnonzero(data.labels == label)
            order[rows[order[rows].argsort()[: study.validation.folds]]] = -1
    return replace(study, data=data.take(np.sort(order.argsort()[:MAX_SEARCHED])))


def _with_held_out(scene: Scene, rows: Ints) -> Scene:
    """Standardising is fitted again, on the points that still train."""
    kept, rows = edits.delete_points(scene, rows), np.sort(rows)
    scaling = Scaling.standard(kept.points) if scene.scaling else None
    return replace(
        kept, tests=Tests(scene.points[rows], scene.labels[rows], HELD_OUT, rows), scaling=scaling
    )


def without_tests(scene: Scene) -> Scene:
    """Points that were held out come back."""
    tests = scene.tests
    if tests is None or tests.origin != HELD_OUT:
        return scene if tests is None else replace(scene, tests=None)
    size = len(scene.points)
    coords = size if tests.rows is None else (tests.rows - np.arange(len(tests.rows))).clip(0, size)
    points = np.insert(scene.points, coords, tests.points, axis=0)
    labels = np.insert(scene.labels, coords, tests.labels)
    scaling = Scaling.standard(points) if scene.scaling else None
    return replace(scene, points=points, labels=labels, tests=None, scaling=scaling)


def hold_out(scene: Scene) -> Scene:
    scene = without_tests(scene)
    if len(scene.points) < 4:
        raise InputError("There are too few points to hold some out. Add more.")
    # In an order of their own, so that the split does not depend on an earlier one.
    order = np.lexsort(scene.points.T)
    data = scene.data_of(scene.points[order], scene.labels[order])
    rows = order[holdout(data, scene.validation.share, scene.validation.seed)]
    return _with_held_out(scene, rows)


def fold_count(scene: Scene) -> int:
    return {"loo": len(scene.points), "holdout": 1}.get(
        scene.validation.method, scene.validation.folds
    )


def fold_scene(scene: Scene, fold: int) -> Scene:
    folds = folds_of(study_of(scene).data, scene.validation)
    return _with_held_out(scene, folds[min(fold, len(folds) - 1)])
