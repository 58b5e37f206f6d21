"""Each usual trouble is diagnosed, and its remedy cures it."""

import math
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import run_to_end
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document import edits
from svmstudio.scene.engine.final_frame import solved
from svmstudio.scene.solved.separability import is_separable
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.words.troubles import diagnose
from tests.support.scenes import sample


def trouble_with(scene):
    return run_to_end(diagnose(run_to_end(solved(scene))))


def stretched(scene):
    return replace(scene, points=scene.points * (1, 400), axes=("age", "salary"))


TROUBLES = [
    (sample("circles", kernel=Linear()), "No straight line", ["Use the RBF kernel"]),
    (
        sample("moons", kernel=Linear(), C=math.inf),
        "Lower C to allow errors",
        ["Allow errors, with C = 5", "Use the RBF kernel"],
    ),
    (sample("moons", kernel=Rbf(200)), "kernel is so narrow", ["Widen the kernel"]),
    (sample("moons", kernel=Rbf(5e-4), C=2), "kernel is so wide", ["Narrow the kernel"]),
    (sample("moons", C=0.01), "C is so small", ["Raise it to C = 1"]),
    (sample("moons", model="nu-svc", nu=0.9), "ν sets", ["Lower it to ν = 0.3"]),
    (sample("sinc", model="svr", epsilon=0.0), "tube is so narrow", ["Widen the tube to ε = 0.2"]),
    (sample("sinc", model="svr", epsilon=2.0), "nothing to learn", ["Narrow the tube to ε = 0.2"]),
    (stretched(sample("moons")), "“salary” is", ["Standardise the features"]),
    (
        edits.add_points(edits.add_class(sample("moons")), np.zeros((1, 2)), 2),
        "Class C has only 1 point,",
        ["Remove class C"],
    ),
    (sample("strays", model="one-class", kernel=Linear()), "surround", ["Use the RBF kernel"]),
    (sample("moons", model="svr"), "another task", ["Load a sample for regression"]),
]


@pytest.mark.parametrize(("scene", "words", "labels"), TROUBLES, ids=[t[1] for t in TROUBLES])
def test_a_trouble_is_named_and_cured(scene, words, labels):
    trouble = trouble_with(scene)
    assert words in trouble.text and [remedy.label for remedy in trouble.remedies] == labels
    for remedy in trouble.remedies:
        cured = remedy.edit(scene)
        remaining = trouble_with(cured)
        assert run_to_end(solved(cured)).report and not (remaining and words in remaining.text)


@pytest.mark.parametrize("task", Task)
def test_no_task_opens_with_a_trouble(task):
    assert trouble_with(opening_scene(task)) is None


def test_errors_that_come_from_a_low_c_are_not_blamed_on_the_line():
    scene = sample("outlier", kernel=Linear(), C=0.3)
    assert run_to_end(solved(scene)).metrics.n_errors and trouble_with(scene) is None


def test_separability_agrees_with_trying_every_direction():
    answers = set()
    for seed in range(40):
        rng, signs = np.random.default_rng(seed), np.repeat([-1, 1], 8)
        points = rng.normal(0, 1, (16, 2)) + signs[:, None] * 0.9
        # A separating line can be turned until it nearly passes through two of the points.
        x, y = (points[:, None] - points).reshape(-1, 2).T
        angles = (np.arctan2(y, x) + np.pi / 2 + np.array([[-1e-7], [1e-7]])).ravel()
        scores = points @ np.array([np.cos(angles), np.sin(angles)])
        expected = (scores[signs > 0].min(axis=0) > scores[signs < 0].max(axis=0)).any()
        assert is_separable(points * (1, 1e6) + 1e9, signs) == expected
        answers.add(expected)
    assert answers == {True, False}


def test_an_unscaled_feature_is_compared_only_with_the_one_that_is_named():
    scene = stretched(sample("moons"))
    assert trouble_with(scene).text.endswith("as “age”, so it counts for more in the kernel.")
