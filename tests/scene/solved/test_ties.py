"""Where f is nearly constant, rounding error must not be drawn as a boundary."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import run_to_end
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.solved.field import Viewport, boundaries_of
from svmstudio.svm.kernels import Linear, Rbf
from tests.support.scenes import sample, scene_of

CLOUD = np.random.default_rng(0).normal(size=(12, 2))
ANGLES = np.arange(12) * np.pi / 6
RING = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def frame_of(scene):
    return run_to_end(final_frame(scene, Viewport(scene.view, 600, 450)))


def three_classes(parts, **options):
    return scene_of(np.vstack(parts), np.repeat([0, 1, 2], 12), **options)


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("kernel", [Linear(), Rbf(1e-8), Rbf(1), Rbf(100)])
def test_classes_with_the_same_points_have_no_boundary(kernel, multiclass):
    field = frame_of(three_classes([CLOUD] * 3, kernel=kernel, multiclass=multiclass)).field
    assert field.boundary == []
    assert field.tied.all()
    assert "no boundary" in field.caveat


def test_rings_under_a_very_wide_kernel_have_no_speckle():
    scene = three_classes([RING, 2 * RING, 3 * RING], kernel=Rbf(1e-12), C=1000)
    assert frame_of(scene).field.boundary == []


def test_a_tie_between_two_classes_leaves_the_boundary_of_the_third():
    field = frame_of(three_classes([CLOUD, CLOUD, CLOUD + 9], kernel=Rbf(0.1))).field
    assert 0 < len(field.boundary) < 10
    assert not field.tied[field.regions == 2].any()


def test_two_classes_that_tie_in_one_area_have_no_speckle_there():
    points = np.vstack([CLOUD, CLOUD, [[9, 0], [9, 2]]])
    scene = scene_of(points, [0] * 12 + [1] * 12 + [0, 1], kernel=Rbf(3), offset="none")
    frame = frame_of(scene)
    assert 0 < len(frame.field.boundary) < 5
    curves = run_to_end(boundaries_of(scene, [frame.report.fitted], frame.field.viewport))
    assert 0 < len(curves) < 5


def test_a_threshold_at_the_level_of_a_constant_f_draws_no_boundary():
    scene = sample("imbalanced", kernel=Linear(), C=1e-3)
    level = float(frame_of(scene).report.values[0])
    assert frame_of(replace(scene, threshold=level)).field.boundary == []


def test_the_tiny_scores_of_a_narrow_kernel_still_have_their_boundary():
    field = frame_of(sample("xor", kernel=Rbf(50))).field
    distances_from_axes = np.abs(np.vstack(field.boundary)).min(axis=1)
    assert distances_from_axes.max() < 0.02
    assert field.caveat == ""
