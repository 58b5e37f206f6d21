"""The picture of many classes and many features."""

from itertools import combinations

import numpy as np
from sklearn.svm import SVC

from svmstudio.base import run_to_end
from svmstudio.scene.solved.class_rows import classes_at, place_in_rows
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.machines.training import train
from tests.support.scenes import scene_of

LABELS = np.arange(80) % 4
POINTS = np.random.default_rng(0).normal(size=(80, 5)) + np.eye(4, 5)[LABELS] * 1.5
NEW = np.random.default_rng(1).normal(size=(200, 5))


def fitted(**options):
    scene = scene_of(POINTS, LABELS, kernel=Rbf(0.2), tol=1e-9, **options)
    return run_to_end(train(scene.data, scene.options))


def test_each_point_lies_in_its_predicted_row_at_its_smallest_winning_score():
    peer = SVC(gamma=0.2, tol=1e-9, decision_function_shape="ovo").fit(POINTS, LABELS)
    winners, scores = peer.predict(NEW), np.full((200, 4, 4), np.inf)
    for (i, j), f in zip(combinations(range(4), 2), peer.decision_function(NEW).T, strict=True):
        scores[:, i, j], scores[:, j, i] = f, -f
    model = fitted()
    positions = place_in_rows(model, NEW)
    assert np.array_equal(classes_at(model, positions[:, 1]), winners)
    np.testing.assert_allclose(positions[:, 0], scores[range(200), winners].min(axis=1), atol=1e-5)


def test_against_the_rest_the_lead_is_the_gap_to_the_second_best_score():
    peers = [SVC(gamma=0.2, tol=1e-9).fit(POINTS, label == LABELS) for label in range(4)]
    scores = np.sort([peer.decision_function(NEW) for peer in peers], axis=0)
    leads = place_in_rows(fitted(multiclass="ovr"), NEW)[:, 0]
    np.testing.assert_allclose(leads, scores[-1] - scores[-2], atol=1e-5)
