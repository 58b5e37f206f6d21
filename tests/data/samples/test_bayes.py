import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import norm

from svmstudio.base import run_to_end
from svmstudio.data.samples.bayes import bayes, bayes_error, has_bayes, with_fresh_tests
from svmstudio.data.samples.samples import SAMPLES, generate_points
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import SampleSpec
from svmstudio.scene.solved.field import Viewport
from tests.support.scenes import sample

VIEWPORT = Viewport(Rect(), 200, 150)


@pytest.mark.parametrize(
    "name", ["overlapping", "imbalanced", "moons", "circles", "noisy-xor", "spirals", "clusters"]
)
def test_the_bayes_error_agrees_with_monte_carlo(name):
    """The posterior comes from noiseless draws, and is then judged on noisy ones."""
    noise = 0.6 if name == "clusters" else 0.35 if name in ("circles", "spirals") else 0.5
    centres, sides = generate_points(SampleSpec(name, 600, 0.0, 1))
    points, labels = generate_points(SampleSpec(name, 12_000, noise, 2))
    density = np.exp(cdist(points, centres, "sqeuclidean") / (-2 * noise**2))
    error = np.mean((density @ np.eye(3)[sides]).argmax(axis=1) != labels)
    spread = np.sqrt(error * (1 - error) / len(labels))
    assert bayes_error(SampleSpec(name, 10, noise)) == pytest.approx(error, abs=3.5 * spread)


def test_two_gaussians_have_the_known_error_and_a_straight_boundary():
    optimum = run_to_end(bayes(SAMPLES["overlapping"].sample_spec, VIEWPORT))
    assert optimum.error == pytest.approx(norm.cdf(-np.hypot(0.8, 0.5) / 0.8), abs=1e-4)
    line = np.vstack(optimum.boundary)
    assert np.ptp(line[:, 1]) > 4
    np.testing.assert_allclose(line @ (0.8, -0.5), 0, atol=1e-6)


def test_for_regression_the_best_is_the_true_curve_and_the_noise():
    optimum = run_to_end(bayes(SAMPLES["sinc"].sample_spec, VIEWPORT))
    x, y = with_fresh_tests(sample("sinc", model="svr")).tests.points.T
    left = y - np.interp(x, *optimum.boundary[0].T)
    assert optimum.error == pytest.approx(np.sqrt(np.mean(left**2)), rel=0.07)


def test_it_is_offered_only_where_the_density_is_known():
    assert has_bayes(sample("moons"))
    assert not any(map(has_bayes, [sample("xor"), sample("outlier"), sample("moons", model="svr")]))


def test_fresh_points_are_new():
    scene = with_fresh_tests(sample("moons", 1000))
    assert len(scene.tests.points) == 1000 and cdist(scene.points, scene.tests.points).min() > 0
