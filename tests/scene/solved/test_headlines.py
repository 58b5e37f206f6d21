"""The numbers above the plot, and the Explain tab's sentences about the same errors."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import run_to_end
from svmstudio.scene.document import edits
from svmstudio.scene.document import scene as scenes
from svmstudio.scene.engine.final_frame import solved
from svmstudio.svm.kernels import Linear
from svmstudio.views.explain.maths.description import describe_picture
from tests.support.scenes import sample, scene_of

POINTS = [[-2, 0], [-3, 1], [2, 0], [3, 1], [0, 9], [1, 10]]


def frame_with_tests(n_classes=2, **options):
    """The last test point of class A lies among the points of class B."""
    scene = scene_of(POINTS[: 2 * n_classes], np.arange(2 * n_classes) // 2, **options)
    points = np.array([[-2.0, 0], [2, 0], [2.5, 0.5], [0, 9]])[: n_classes + 1]
    tests = scenes.Tests(points, np.array([0, 1, 0, 2])[: n_classes + 1], scenes.FRESH)
    return run_to_end(solved(replace(scene, tests=tests)))


def figures(frame):
    return {headline.caption: headline.value for headline in frame.headlines(details=True)}


def test_both_kinds_of_error_are_counted():
    shown = figures(frame_with_tests())
    assert shown["training errors"] == "0 of 4"
    assert shown["test errors"] == "1 of 3"


def test_the_test_errors_follow_the_threshold():
    scene = replace(frame_with_tests().scene, threshold=-50.0)
    assert figures(run_to_end(solved(scene)))["test errors"] == "2 of 3"


def test_a_pair_counts_only_the_test_points_of_its_classes():
    scene = edits.set_focus(frame_with_tests(3).scene, (0, 1))
    assert figures(run_to_end(solved(scene)))["test errors"] == "1 of 3"


def test_a_small_nu_is_not_written_as_zero():
    frame = run_to_end(solved(sample("separable", model="nu-svc", kernel=Linear(), nu=0.001)))
    assert " ≤ 0.001 ≤ " in figures(frame)["margin errors ≤ ν ≤ support"]


@pytest.mark.parametrize("model", ["svc", "rls", "logistic"])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_explanation_mentions_a_wrong_test_point(model, n_classes):
    assert describe_picture(frame_with_tests(n_classes, model=model))[-2:] == [
        "Every training point is given the right class.",
        f"1 of the {n_classes + 1} test points is given the wrong class.",
    ]
