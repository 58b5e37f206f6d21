"""Permutation importance, and the folds on which it and every other estimate rest."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.inspection import permutation_importance as peer_importance
from sklearn.svm import SVC

from svmstudio.base import InputError, run_to_end
from svmstudio.scene.document.priors import with_copies
from svmstudio.scene.validation.importance import permutation_importance
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.svm.kernels import Rbf
from tests.support.scenes import sample, scene_of


def ring_scene():
    points = np.random.default_rng(0).normal(size=(400, 4))
    return scene_of(points, points[:, 0] ** 2 + 0.4 * points[:, 2] > 0.6, kernel=Rbf(0.25), C=5.0)


def test_importance_agrees_with_scikit_learn_on_the_same_folds():
    scene = ring_scene()
    setup, rises = cv_setup_of(scene), []
    for training, test in map(setup.split, setup.folds()):
        peer = SVC(gamma=0.25, C=5).fit(training.points, training.labels)
        result = peer_importance(peer, test.points, test.labels, n_repeats=20, random_state=0)
        rises.append(result.importances_mean)
    ours = run_to_end(permutation_importance(setup, scene.options, [[0], [1], [2], [3]]))
    np.testing.assert_allclose(ours.rises, np.mean(rises, axis=0), atol=0.03)
    assert ours.rises[0] > 0.3 > ours.rises[2] > 0.04 > max(ours.rises[[1, 3]])


def test_too_many_features_are_refused_before_any_fit():
    scene = ring_scene()
    with pytest.raises(InputError, match="at most 200 features"):
        next(permutation_importance(cv_setup_of(scene), scene.options, [[0]] * 201))


@pytest.mark.parametrize("method", ["k-fold", "holdout", "loo"])
def test_artificial_examples_are_never_validated_and_leave_with_their_originals(method):
    scene = with_copies(sample("overlapping", 30), np.arange(30), 0, mirror=False)
    setup = cv_setup_of(replace(scene, validation=replace(scene.validation, method=method)))
    for rows in setup.folds():
        training, test = setup.split(rows)
        assert rows.max() < 30 and len(training) == 3 * (30 - len(test))
        # A copy keeps the vertical value of its original.
        assert not np.isin(training.points[:, 1], test.points[:, 1]).any()
