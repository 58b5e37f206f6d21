"""The experiments on generalisation, capacity and rivals, against enumeration and scikit-learn."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier

from svmstudio.base import InputError, run_to_end
from svmstudio.base.slices import mapped
from svmstudio.data.samples.bayes import bayes_error, with_fresh_tests
from svmstudio.scene.document import edits
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.separability import is_separable
from svmstudio.scene.validation.held_out import hold_out
from svmstudio.scene.validation.splits import folds_of, nested_parts
from svmstudio.svm.kernels import Linear, Polynomial, Rbf
from svmstudio.views.evaluate.maths import capacity, rivals
from svmstudio.views.evaluate.maths.learning_curve import learning_curve
from svmstudio.views.evaluate.maths.new_points import Unseen, trials
from svmstudio.views.evaluate.maths.noise import noise_curves
from svmstudio.views.evaluate.maths.other_samples import other_samples
from tests.scene.validation import brute
from tests.support.scenes import sample, scene_of


def last_result(stream):
    results = []
    final = run_to_end(mapped(stream, results.append))
    return final or results[-1]


def edited(scene):
    return edits.delete_points(scene, np.array([0]))


@settings(max_examples=12)
@given(st.integers(1, 7), st.integers(1, 3), st.integers(0, 10**6))
def test_cover_s_share_equals_an_enumeration(n_points, dimensions, seed):
    points = np.random.default_rng(seed).normal(size=(n_points, dimensions))
    verdicts = [is_separable(points, np.array(y)) for y in product((-1, 1), repeat=n_points)]
    assert capacity.cover_share(n_points, dimensions) == np.mean(verdicts)


def test_the_experiment_fills_in_cover_s_curve(monkeypatch):
    monkeypatch.setattr(capacity, "N_ROUNDS", 40)
    result = last_result(capacity.cover_experiment(2))
    expected = [capacity.cover_share(size, 2) for size in result.sizes.tolist()]
    np.testing.assert_allclose(result.n_separable / 40, expected, atol=0.2)
    assert (capacity.cover_share(51, 50), capacity.cover_share(102, 50)) == (1, 0.5)


@settings(max_examples=10)
@given(st.integers(2, 5), st.integers(0, 10**6))
def test_the_pictures_of_the_labellings_agree_with_cover_s_count(n_points, seed):
    rng = np.random.default_rng(seed)
    angles = (np.arange(n_points) + rng.uniform(0, 0.6, n_points)) * 2 * np.pi / n_points
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    for kernel, dimensions in ((Linear(), 2), (Polynomial(2), 4), (Rbf(0.5), n_points)):
        scene = scene_of(points, np.arange(n_points) % 2, kernel=kernel)
        results = run_to_end(capacity.labellings(scene, np.arange(n_points)))
        share = np.mean([each.is_separable for each in results])
        assert share == capacity.cover_share(n_points, dimensions)


def test_a_failure_of_a_universal_kernel_is_not_called_impossible():
    scene = scene_of([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], kernel=Rbf(1e-9))
    verdicts = {each.is_separable for each in run_to_end(capacity.labellings(scene, np.arange(4)))}
    assert verdicts == {True, None}


@pytest.mark.parametrize(
    ("change", "are_fresh", "origin"),
    [
        (lambda scene: scene, True, Unseen.FRESH),
        (hold_out, True, Unseen.TESTS),
        (edited, False, Unseen.LEFT_OUT),
        (lambda scene: edited(with_fresh_tests(scene)), False, Unseen.TESTS),
    ],
)
def test_other_samples_are_tested_on_unseen_points_as_scikit_learn_would(change, are_fresh, origin):
    scene = change(sample("moons", 50, kernel=Rbf(0.7), C=3.0, tol=1e-8))
    result = run_to_end(other_samples(scene, Viewport(scene.view, 300, 300)))
    draws, peers = result.draws, []
    assert (draws.are_fresh, draws.origin, len(draws.samples)) == (are_fresh, origin, 30)
    for training, rows, error in zip(
        draws.samples, draws.test_rows, result.test_errors, strict=True
    ):
        test = draws.test.take(rows)
        assert not np.isin(test.points[:, 0], training.points[:, 0]).any()
        peers.append(SVC(gamma=0.7, C=3, tol=1e-8).fit(training.points, training.labels))
        assert error == pytest.approx(1 - peers[-1].score(test.points, test.labels), abs=2e-3)
    for line in result.boundaries:
        assert min(np.abs(peer.decision_function(line)).max() for peer in peers) < 0.02
    assert len(result.boundaries) >= 30


def test_a_narrow_kernel_has_more_variance_and_less_training_error():
    scenes = [sample("overlapping", 60, kernel=Rbf(gamma), C=10.0) for gamma in (0.02, 30)]
    smooth, wiggly = (run_to_end(other_samples(s, Viewport(s.view, 60, 60))) for s in scenes)
    assert wiggly.disagreement > 2 * smooth.disagreement
    assert wiggly.training_errors.mean() < smooth.training_errors.mean() / 2


def test_other_samples_of_a_regression_give_curves():
    scene = sample("sinc", 40, model="svr", kernel=Rbf(1.0), tol=1e-8)
    result = run_to_end(other_samples(scene, Viewport(scene.view, 100, 100)))
    training = result.draws.samples[7]
    peer = SVR(gamma=1, epsilon=scene.options.epsilon, tol=1e-8).fit(
        training.points, training.values
    )
    curve = result.boundaries[7]
    np.testing.assert_allclose(curve[:, 1], peer.predict(curve[:, :1]), atol=1e-4)


def test_the_learning_curve_closes_in_on_the_best_possible_error():
    scene = sample("overlapping", kernel=Linear())
    curve, best = last_result(learning_curve(scene)), bayes_error(scene.sample_spec)
    test, training = curve.test.mean(axis=1), curve.training.mean(axis=1)
    assert test[0] > test[-1] + 0.03 and training[0] < training[-1]
    assert (test[-1], training[-1]) == pytest.approx((best, best), abs=0.025)


def test_own_points_are_never_both_trained_and_tested_on_and_rare_classes_are_kept():
    runs, origin = trials(edited(sample("imbalanced")), 5, 400)
    assert origin == Unseen.LEFT_OUT
    for training, test in runs:
        assert not np.isin(test.points[:, 0], training.points[:, 0]).any()
        assert training.take(nested_parts(training, 0)[:4]).counts.tolist() == [3, 1]
    with pytest.raises(InputError, match="too few points"):
        last_result(learning_curve(edited(sample("moons", 6))))


def test_noise_features_lower_the_training_error_and_raise_every_test_error():
    curves = last_result(noise_curves(sample("overlapping", 40), 5))
    assert curves.linear_training[0] > 0.03 and curves.linear_training[-1] == 0
    for errors in (curves.linear, curves.rbf, curves.neighbours):
        assert len(errors) == 11 and errors[0] < 0.2 and errors[-1] > 0.35


@pytest.mark.parametrize(
    ("trainer", "peer"),
    [
        (partial(rivals.train_our_machine, sample("moons", tol=1e-8)), SVC(gamma=0.5, tol=1e-8)),
        (partial(rivals.RIVALS[0].train, 3), KNeighborsClassifier(3)),
        (partial(rivals.RIVALS[1].train, 7), Perceptron(max_iter=7, tol=None, random_state=0)),
        (partial(rivals.RIVALS[2].train, 0.1), LogisticRegression(**rivals.logistic_penalty(0.1))),
        (partial(rivals.RIVALS[3].train, 2), DecisionTreeClassifier(max_depth=2, random_state=0)),
    ],
)
def test_each_classifier_is_judged_on_the_scene_s_own_folds(trainer, peer):
    scene = hold_out(sample("moons", 80))
    result = run_to_end(rivals.judge(scene, trainer))
    splits = brute.splits_of(scene.data, folds_of(scene.data, scene.validation))
    predicted = cross_val_predict(peer, scene.points, scene.labels, cv=splits)
    peer.fit(scene.points, scene.labels)
    assert (result.training_error, result.validation_error, result.test_error) == pytest.approx(
        (
            1 - peer.score(scene.points, scene.labels),
            np.mean(predicted != scene.labels),
            1 - peer.score(scene.tests.points, scene.tests.labels),
        )
    )
    view, regions = result.tile.field.viewport.view, result.tile.field.regions
    top_edge = [(x, view.top) for x in np.linspace(view.left, view.right, regions.shape[1])]
    assert np.array_equal(regions[-1], peer.predict(top_edge))


def test_the_network_learns_xor_although_it_has_too_few_points_for_the_folds():
    scene = replace(sample("xor"), labels=np.array([0, 1, 0, 1]))
    result = run_to_end(rivals.judge(scene, partial(rivals.RIVALS[4].train, 8)))
    assert result.training_error == 0
