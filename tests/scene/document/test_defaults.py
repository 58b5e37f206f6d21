"""The scaling and the settings that a data file gets when none are given."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.preprocessing import minmax_scale

from svmstudio.scene.document import edits
from svmstudio.scene.document.defaults import needs_standardising
from svmstudio.scene.document.refitting import with_current_scaling, without_class
from tests.support.tables import patients, scene_of_table

RANDOM = np.random.default_rng(0)
NORMAL, CANCER = RANDOM.normal(size=(200, 5)), datasets.load_breast_cancer().data
RARE_FLAG = np.arange(200) < 2


@pytest.mark.parametrize(
    "points",
    [
        NORMAL,
        datasets.load_iris().data,
        minmax_scale(CANCER, (-1, 1)),
        minmax_scale(CANCER),
        1.0 * (RANDOM.random((200, 50)) < 0.05),
        np.column_stack([NORMAL, RARE_FLAG]),
        np.column_stack([NORMAL, np.full(200, 0.1)]),
    ],
    ids=["normal", "iris", "within ±1", "within 0 and 1", "flags", "a rare flag", "a constant"],
)
def test_features_on_a_common_scale_near_one_stay_as_they_are(points):
    assert not needs_standardising(points)


@pytest.mark.parametrize(
    "points",
    [
        datasets.load_wine().data,
        datasets.load_diabetes().data,
        datasets.load_digits().data,
        NORMAL * 1e200,
        NORMAL / 100,
        NORMAL * (1, 1, 1, 1, 0.02),
    ],
    ids=["wine", "diabetes", "pixels", "huge", "tiny", "one narrow feature"],
)
def test_other_features_are_standardised(points):
    assert needs_standardising(points)


def test_a_removed_class_leaves_the_scaling():
    frame = patients(90).assign(age=lambda f: f.age + 100 * (f.ward == "west"))
    scene = scene_of_table(frame.to_csv(index=False), "age,pressure", "ward")
    without_west = without_class(scene, 2)
    assert without_west.data.points.mean(axis=0) == pytest.approx([0, 0])
    assert without_west.data.points.std(axis=0) == pytest.approx([1, 1])


def test_the_scaling_holds_still_under_a_small_edit_but_follows_a_large_one():
    frame = patients(90)
    frame.loc[0, "age"] = 9999
    scene = scene_of_table(frame.to_csv(index=False), "age,pressure")
    assert with_current_scaling(edits.delete_points(scene, [1])).scaling is scene.scaling
    mended = with_current_scaling(edits.delete_points(scene, [0]))
    assert mended.data.points.std(axis=0) == pytest.approx([1, 1])
