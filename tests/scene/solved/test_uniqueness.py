"""Whether other multipliers give the same f, and what is said when they do."""

from contextlib import suppress

import numpy as np
import pytest

from svmstudio.base import InputError, run_to_end
from svmstudio.scene.document import edits
from svmstudio.scene.engine.final_frame import solved
from svmstudio.scene.solved.uniqueness import has_other_multipliers
from svmstudio.svm.kernels import Linear, Polynomial, Rbf
from svmstudio.views.explain.maths.description import describe_picture
from tests.support.scenes import sample, scene_of
from tests.views.explain.readers import PICTURE, Truth, check, multipliers_can_differ

SQUARE = [[0, 0], [0, 1], [2, 0], [2, 1]]


def explanation(scene):
    sentences = describe_picture(run_to_end(solved(scene)))
    check(sentences, PICTURE, Truth(scene))
    return " ".join(sentences)


@pytest.mark.parametrize("model", ["svc", "nu-svc", "svr", "nu-svr", "one-class"])
@pytest.mark.parametrize("kernel", [Linear(), Polynomial(degree=2), Rbf(0.5)])
def test_the_verdict_is_that_of_a_linear_program(model, kernel):
    verdicts = set()
    for seed in range(30):
        rng = np.random.default_rng(seed)
        size = rng.integers(5, 14)
        points = rng.integers(-2, 3, (size, 2)) if seed % 4 else rng.normal(size=(size, 2))
        labels = points[:, 0] + rng.normal(0, 0.5, size) > 0.2
        penalty = [0.3, 1, 100][seed % 3]
        truth = Truth(scene_of(points, labels, model=model, kernel=kernel, C=penalty, epsilon=0.5))
        with suppress(InputError):
            verdicts.add(verdict := has_other_multipliers(truth.fitted))
            assert verdict == multipliers_can_differ(truth), seed
    assert verdicts == {False, True}


def test_four_corners_on_the_margin_can_share_the_pushing():
    text = explanation(scene_of(SQUARE, [0, 0, 1, 1], kernel=Linear(), C=100))
    assert "multipliers α are not unique" in text


def test_a_point_can_touch_the_margin_while_the_multipliers_are_unique():
    scene = scene_of(SQUARE[:3], [0, 0, 1], kernel=Linear(), C=100)
    text = explanation(scene)
    assert "One point touches the edge of the margin but has no ring" in text
    assert "not unique" not in text


def test_hidden_rings_are_not_mentioned():
    scene = scene_of(SQUARE[:3], [0, 0, 1], kernel=Linear(), C=100)
    frame = run_to_end(solved(edits.set_shown(scene, "support", False)))
    assert "but is not a support vector" in " ".join(describe_picture(frame))


@pytest.mark.parametrize("name", ["moons", "clusters"])
def test_repeated_points_can_share_the_pushing(name):
    scene = sample(name, kernel=Rbf(0.5), C=5)
    assert "not unique" not in explanation(scene)
    assert "not unique" in explanation(edits.add_points(scene, scene.points, scene.labels))


def test_the_squared_hinge_has_unique_multipliers_even_for_repeated_points():
    scene = scene_of(SQUARE * 2, [0, 0, 1, 1] * 2, model="squared-hinge", kernel=Linear())
    assert not has_other_multipliers(Truth(scene).fitted)
