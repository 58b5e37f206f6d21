from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.course.format.reading import document_from
from svmstudio.data.scene_files.container import parse_document
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.document.priors import set_axis_weight, with_copies
from tests.support.oracles import two_classes
from tests.support.scenes import scene_of
from tests.support.solved import solution_of

X, Y = two_classes(4, 40)
ROWS = np.array([1, 5, 8])


def test_a_weight_is_the_same_as_stretching_that_feature():
    scene = set_axis_weight(set_axis_weight(scene_of(X, Y > 0), 0, 3.0), 1, 0.25)
    stretched = X * (3, 0.25)
    peer = SVC(gamma=0.5, tol=1e-9).fit(stretched, Y)
    assert (scene.points == X).all()
    np.testing.assert_allclose(
        solution_of(scene).values, peer.decision_function(stretched), atol=1e-4
    )


@pytest.mark.parametrize("axis", [0, 1])
def test_shifted_copies_go_both_ways_and_keep_their_classes(axis):
    scene = with_copies(scene_of(X, Y > 0), ROWS, axis, mirror=False)
    step = np.eye(2)[axis] * X[:, axis].std() / 5
    np.testing.assert_allclose(scene.points, [*X, *(X[ROWS] - step), *(X[ROWS] + step)])
    assert scene.labels[40:].tolist() == 2 * (Y[ROWS] > 0).tolist()


def test_the_mirror_is_at_zero_unless_that_is_outside_the_points():
    near = with_copies(scene_of(X, Y > 0), ROWS, 0, mirror=True)
    np.testing.assert_allclose(near.points[40:], X[ROWS] * (-1, 1))
    far = with_copies(scene_of(X + 100, Y > 0), ROWS, 1, mirror=True)
    np.testing.assert_allclose(far.points[40:, 1], 100 + 2 * X[:, 1].mean() - X[ROWS, 1])


@pytest.mark.parametrize("mirror", [False, True])
def test_copies_can_be_added_to_points_whose_folds_are_given(mirror):
    scene = replace(scene_of(X, Y > 0), given_folds=np.arange(40) % 2)
    copied = with_copies(scene, ROWS, 0, mirror)
    assert len(copied.given_folds) == len(copied.points)
    assert copied.given_folds[:40].tolist() == scene.given_folds.tolist()
    assert document_from(parse_document(scene_file(copied))).warnings == ()
