"""Supply the points that experiments train and test on, in the kernel's coordinates.

An unedited sample can be drawn again. Any other points can only be divided or resampled.
"""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from svmstudio.data.samples.draws import can_draw_again, fresh_points
from svmstudio.scene.document.scene import REAL, Scene
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings, sampled
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.svm.machines.data import Data

N_UNSEEN = MAX_POINTS = 1000


class Unseen(StrEnum):
    """Where the points on which an experiment is tested came from, as a caption says it."""

    TESTS = "the test points"
    FRESH = "new points drawn in the same way"
    LEFT_OUT = "the points that each model left out"


class TrainAndTest(NamedTuple):
    """Points to train on, and other points to test on."""

    training: Data
    test: Data


def fresh_draw(scene: Scene, size: int, number: int) -> Data:
    points, labels = fresh_points(scene, size, number)
    return scene.data_of(scene.to_kernel(points), labels)


def unseen_points(scene: Scene) -> tuple[Data | None, Unseen]:
    """Return points that no model in an experiment trains on, if there are any."""
    if tests := scene.tests:
        rows = sample_rows(len(tests.points), N_UNSEEN)
        return scene.data_of(scene.to_kernel(tests.points[rows]), tests.labels[rows]), Unseen.TESTS
    if can_draw_again(scene):
        return fresh_draw(scene, N_UNSEEN, -1), Unseen.FRESH
    return None, Unseen.LEFT_OUT


def real_points(scene: Scene) -> Data:
    """Return the training points without artificial copies, or a random part if they are many."""
    rows = np.arange(len(scene.points))
    rows = rows if scene.originals is None else rows[scene.originals == REAL]
    return scene.data.take(rows[sample_rows(len(rows), MAX_POINTS)])


def left_out_setup(scene: Scene) -> CvSetup:
    return sampled(for_many_settings(cv_setup_of(scene)), MAX_POINTS)


def trials(scene: Scene, count: int, fresh_size: int) -> tuple[list[TrainAndTest], Unseen]:
    """Return that many trials. Without unseen points, they go through the validation's folds."""
    test, origin = unseen_points(scene)
    if test is None:
        setup = left_out_setup(scene)
        folds = setup.folds()
        return [TrainAndTest(*setup.split(folds[k % len(folds)])) for k in range(count)], origin
    if can_draw_again(scene):
        return [TrainAndTest(fresh_draw(scene, fresh_size, k), test) for k in range(count)], origin
    return [TrainAndTest(real_points(scene), test)] * count, origin
