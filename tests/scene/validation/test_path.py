import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.base import run_to_end
from svmstudio.scene.validation.path import path
from svmstudio.svm.machines.data import divide
from svmstudio.svm.machines.training import train
from tests.scene.validation.brute import TWO, WAVE
from tests.support.scenes import options_for

FEW = TWO.take(np.arange(16))


def path_of(data, options):
    *_, c_path = path(divide(data, options)[0], options, 0.05, 100)
    return c_path


def libsvm_shares(C):
    peer, shares = SVC(C=C, gamma=0.5, tol=1e-9).fit(FEW.points, FEW.labels), np.zeros(len(FEW))
    shares[peer.support_] = np.abs(peer.dual_coef_[0]) / C
    return shares


@pytest.fixture(scope="module")
def c_path():
    return path_of(FEW, options_for())


def test_every_position_equals_libsvm(c_path):
    assert c_path.progress == 1 and (np.diff(c_path.penalties) > 0).all()
    np.testing.assert_allclose(c_path.shares, [*map(libsvm_shares, c_path.penalties)], atol=1e-4)


def test_each_event_is_placed_to_the_stated_resolution(c_path):
    penalties, columns, bounds = c_path.events
    assert len(penalties) > 10 and c_path.resolution < 0.003
    for C, column, bound in zip(penalties, columns, bounds, strict=True):
        sides = [libsvm_shares(C * (1 + c_path.resolution) ** k)[column] for k in (-1.01, 1.01)]
        assert (sides[0] == bound) != (sides[1] == bound)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (FEW, {"offset": "none", "class_weight": {0: 2.0}}),
        (WAVE.take(np.arange(10)), {"model": "svr"}),
    ],
)
def test_every_position_equals_a_cold_solve(data, options):
    c_path = path_of(data, options_for(**options))
    weights = np.where(data.labels == 0, 2, 1)
    for C, shares in zip(c_path.penalties, c_path.shares, strict=True):
        cold = run_to_end(train(data, options_for(C=C, **options), exact=True))
        np.testing.assert_allclose(shares, cold.alpha / (C * weights), atol=1e-5)
