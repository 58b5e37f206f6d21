"""An edit leaves nothing behind that describes the earlier points."""

from dataclasses import replace

import numpy as np
import pytest

import svmstudio
from svmstudio.base import InputError, run_to_end
from svmstudio.data.samples.bayes import has_bayes
from svmstudio.data.samples.samples import with_sample
from svmstudio.scene.document import edits, priors
from svmstudio.scene.validation.held_out import hold_out
from svmstudio.svm.exact.problem import exact_problem
from svmstudio.svm.kernels import Linear
from svmstudio.views.explain.maths.hulls import hulls_of
from tests.support.scenes import sample, scene_of
from tests.support.solved import solution_of


def test_a_redrawn_sample_has_no_artificial_examples():
    scene = priors.with_copies(sample("moons", 40), np.arange(5), 0, mirror=False)
    held = hold_out(with_sample(scene, replace(sample("moons", 40).sample_spec, seed=1)))
    assert len(held.points) + len(held.tests.points) == 40


def test_a_sample_without_one_of_its_classes_is_no_longer_that_sample():
    scene = edits.remove_class(sample("clusters"), 0)
    assert scene.sample_spec is None and not has_bayes(scene)


def test_a_pair_with_a_class_of_no_weight_is_refused_with_its_cause():
    scene = edits.set_focus(edits.set_weight(sample("clusters", 9, kernel=Linear()), 0, 0), (0, 1))
    with pytest.raises(InputError, match="weight of zero"):
        exact_problem(scene.data, scene.options, scene.active_pair)
    with pytest.raises(InputError, match="weight of zero"):
        run_to_end(hulls_of(solution_of(scene)))


def test_a_slice_no_longer_passes_through_a_deleted_point():
    scene = scene_of(np.arange(12).reshape(4, 3), [0, 1, 0, 1])
    scene = edits.set_plane(scene, through=tuple(scene.points[2]))
    assert edits.delete_points(scene, np.array([1])).plane.through == (6, 7, 8)
    assert edits.delete_points(scene, np.array([2])).plane.through is None


def test_no_model_means_the_default():
    assert svmstudio.fit([[0.0], [2.0]], [0, 1], kernel="linear", model=None).w == [1.0]
