"""Build the scenes in which some points are held out, for testing or as a fold."""

from dataclasses import replace

import numpy as np

from svmstudio.base import InputError, Ints
from svmstudio.scene.document import edits
from svmstudio.scene.document.refitting import refitted, untuned
from svmstudio.scene.document.scene import HELD_OUT, NO_FOLD, REAL, Scene, Tests
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.scene.validation.splits import holdout


def _with_held_out(scene: Scene, rows: Ints) -> Scene:
    """Return the scene with these rows held out, and its recipe fitted to the others."""
    kept, rows = edits.delete_points(scene, cv_setup_of(scene).with_copies(rows)), np.sort(rows)
    inputs = None if scene.inputs is None else scene.inputs[rows]
    tests = Tests(scene.points[rows], scene.labels[rows], HELD_OUT, rows, inputs)
    return refitted(replace(kept, tests=tests))


def without_tests(scene: Scene) -> Scene:
    """Return the scene without test points. Those that were held out rejoin the training set."""
    tests = scene.tests
    if tests is None or tests.origin != HELD_OUT:
        return scene if tests is None else replace(scene, tests=None)
    size = len(scene.points)
    indices = np.full(len(tests.points), size)
    if tests.rows is not None:
        indices = (tests.rows - np.arange(len(tests.rows))).clip(0, size)
    points = np.insert(scene.points, indices, tests.points, axis=0)
    labels = np.insert(scene.labels, indices, tests.labels)
    inputs, originals = scene.inputs, scene.originals
    if inputs is not None:
        inputs = np.insert(
            inputs, indices, np.nan if tests.inputs is None else tests.inputs, axis=0
        )
    if originals is not None:
        new_rows = np.flatnonzero(np.insert(np.ones(size, bool), indices, False))
        originals = np.full(len(points), REAL)
        originals[new_rows] = np.where(scene.originals == REAL, REAL, new_rows[scene.originals])
    folds = None if scene.given_folds is None else np.insert(scene.given_folds, indices, NO_FOLD)
    whole = replace(scene, points=points, labels=labels, inputs=inputs, tests=None)
    return replace(whole, originals=originals, given_folds=folds)


def check_can_hold_out(n_points: int) -> None:
    if n_points < 4:
        raise InputError(
            "There are too few points to hold some out for testing. Add points until there are at "
            "least 4."
        )


def hold_out(scene: Scene, in_order: bool = False) -> Scene:
    """Hold out the scene's share of its points. Any tuning has seen them, so it is undone.

    The points are sorted first, so that the split does not depend on an earlier one, unless they
    are to be split `in_order`, as the rows of a file are.
    """
    if scene.recipe.has_lost_pool:
        raise InputError(
            "The labels of these points helped to pick the features, so they cannot test the "
            "model. Test on a file of new points instead."
        )
    scene = untuned(without_tests(scene))
    check_can_hold_out(len(scene.points))
    order = cv_setup_of(scene).real_rows if in_order else sorted_rows(scene)
    data = scene.data_of(scene.points[order], scene.labels[order])
    rows = order[holdout(data, scene.validation.share, scene.validation.seed)]
    return _with_held_out(scene, rows)


def sorted_rows(scene: Scene) -> Ints:
    """Return the real points' rows, in the order of their coordinates."""
    rows = cv_setup_of(scene).real_rows
    return rows[np.lexsort(scene.points[rows].T)]


def fold_count(scene: Scene) -> int:
    if scene.validation.is_given:
        return len(set([] if scene.given_folds is None else scene.given_folds.tolist()) - {NO_FOLD})
    n_real = len(scene.points) if scene.originals is None else int((scene.originals == REAL).sum())
    return {"loo": n_real, "holdout": 1}.get(scene.validation.method, scene.validation.folds)


def fold_scene(scene: Scene, fold: int) -> Scene:
    folds = cv_setup_of(scene).folds()
    return _with_held_out(scene, folds[min(fold, len(folds) - 1)])


def part_scene(scene: Scene, size: int) -> Scene:
    """Return the scene that trains on only so many of its points, and is tested on the others."""
    setup = cv_setup_of(scene)
    others = np.setdiff1d(setup.real_rows, setup.part(size, scene.validation.seed))
    return _with_held_out(scene, others) if len(others) else replace(scene, tests=None)
