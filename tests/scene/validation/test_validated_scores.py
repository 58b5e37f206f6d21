"""The folds' ROC curves are averaged, and never pooled."""

import numpy as np
import pytest

from svmstudio.base import run_to_end
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.scene.validation.validated_scores import mean_curve, validation_curves
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Options
from tests.scene.validation.brute import TWO


def area_under(curve):
    return np.diff(curve[:, 0]) @ (curve[1:, 1] + curve[:-1, 1]) / 2


def test_folds_with_different_offsets_do_not_spoil_a_perfect_curve():
    labels = np.arange(44) % 2
    points = np.random.default_rng(0).normal(0, 0.1, (44, 2)) + labels[:, None] / 2
    setup = CvSetup(Data(points, labels, ("A", "B")), Validation())
    curves = run_to_end(validation_curves(setup, Options(kernel=Linear(), C=0.01)))
    assert curves.pooled.area < 0.9
    assert (curves.area, area_under(curves.roc)) == (1, pytest.approx(1))


def test_the_area_is_that_under_the_curve_which_is_drawn():
    curves = run_to_end(validation_curves(CvSetup(TWO, Validation(folds=4)), Options()))
    assert area_under(curves.roc) == pytest.approx(curves.area)


def test_a_mean_curve_keeps_the_jumps_and_the_slopes():
    step = np.array([0, 0.5, 0.5, 1]), np.array([0, 0, 1, 1.0])
    diagonal = np.array([0, 1.0]), np.array([0, 1.0])
    assert mean_curve([step, diagonal])[2:4].tolist() == [[0.5, 0.25], [0.5, 0.75]]
