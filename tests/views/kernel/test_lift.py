from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.svm import SVC

from svmstudio.base import InputError, run_to_end
from svmstudio.scene.document.geometry import Camera
from svmstudio.svm.kernels import Formula, Linear, Polynomial, Rbf, Sigmoid
from svmstudio.views.kernel.maths.lift import MAX_POINTS, lift
from svmstudio.views.kernel.space import PlanePiece, layered, perpendicular_square
from svmstudio.workbench.drawing.shapes import Area
from tests.support.oracles import gram, two_classes
from tests.support.scenes import sample, scene_of
from tests.support.solved import solution_of

X, Y = two_classes(0)
KERNELS = [
    (Linear(), gram(X, X, "linear")),
    (Rbf(0.7), gram(X, X, "rbf", 0.7)),
    (Polynomial(3, 0.5, 1.0), gram(X, X, "poly", 0.5, 3, 1)),
    (Polynomial(2, 0.5, 0.0), gram(X, X, "poly", 0.5, 2, 0)),
    (Formula("exp(-dist^2) + dot"), gram(X, X, "rbf") + X @ X.T),
]


def lifted(scene, previous=None):
    return run_to_end(lift(solution_of(scene), previous))


@pytest.mark.parametrize(("kernel", "K"), KERNELS)
def test_the_distance_to_the_plane_is_f_over_the_length_of_w(kernel, K):
    peer = SVC(kernel="precomputed", C=3, tol=1e-9).fit(K, Y)
    c, support = peer.dual_coef_[0], peer.support_
    length = np.sqrt(c @ K[np.ix_(support, support)] @ c)
    embedding = lifted(scene_of(X, Y > 0, kernel=kernel, C=3.0))
    distances = embedding.coords @ embedding.normal + embedding.offset
    np.testing.assert_allclose(distances, peer.decision_function(K) / length, atol=1e-3)
    assert np.linalg.norm(embedding.normal) == pytest.approx(1)
    assert embedding.margin == pytest.approx(1 / length, rel=1e-3)


@pytest.mark.parametrize("offset", ["free", "absorbed", "none"])
@pytest.mark.parametrize(("kernel", "K"), KERNELS)
def test_a_projection_never_lengthens_a_distance(kernel, K, offset):
    embedding = lifted(scene_of(X, Y > 0, kernel=kernel, offset=offset))
    true = (K.diagonal() + K.diagonal()[:, None] - 2 * K)[np.triu_indices(len(X), 1)]
    shown = pdist(embedding.coords, "sqeuclidean")
    assert (shown <= true + 1e-8).all()
    if np.linalg.matrix_rank(K) <= 3:  # then three dimensions lose nothing
        np.testing.assert_allclose(shown, true, atol=1e-8)


def test_the_directions_across_w_are_the_two_leading_ones():
    scene = scene_of(X, Y > 0, kernel=Rbf(0.7))
    values, vectors = np.linalg.eigh(gram(X, X, "rbf", 0.7))
    phi = vectors * np.sqrt(values.clip(0))
    w = solution_of(scene).coefficients @ phi
    across = (phi - phi.mean(axis=0)) @ (np.eye(len(w)) - np.outer(w, w) / (w @ w))
    leading = across @ np.linalg.svd(across)[2][:2].T
    np.testing.assert_allclose(pdist(lifted(scene).coords[:, :2]), pdist(leading), atol=1e-6)


def test_the_squared_dot_product_gets_its_exact_map():
    embedding, (x1, x2) = lifted(scene_of(X, Y > 0, kernel=Polynomial(2, 1.0, 0.0))), X.T
    assert embedding.exact and not lifted(scene_of(X, Y > 0, kernel=Polynomial(2, 1.0, 1.0))).exact
    np.testing.assert_allclose(embedding.coords.T, [x1**2, 2**0.5 * x1 * x2, x2**2])


@pytest.mark.parametrize("dragged", [1, 60], ids=["one point", "most points"])
@pytest.mark.parametrize("name", ["moons", "circles"])
def test_the_view_does_not_flip_during_a_drag(name, dragged):
    scene = sample(name, 70, kernel=Rbf(0.5))
    last = lifted(scene)
    # Half a turn, as earlier edits may have left it.
    last = replace(last, coords=last.coords * (-1, -1, 1))
    for _ in range(15):
        points = scene.points.copy()
        points[:dragged] += (0.04, -0.03)
        scene = replace(scene, points=points)
        now = lifted(scene, last)
        moved = np.linalg.norm((now.coords - last.coords)[:, :2]) / np.linalg.norm(
            now.coords[:, :2]
        )
        assert moved < 0.3
        last = now


def test_large_data_is_sampled_and_the_sample_keeps_its_own_heights():
    scene = sample("moons", 700)
    solution, embedding = solution_of(scene), lifted(scene)
    assert (len(set(embedding.rows)), embedding.total) == (MAX_POINTS, 700)
    f = (
        gram(embedding.flat, scene.points, "rbf", 0.5) @ solution.coefficients
        + solution.expansion.b
    )
    np.testing.assert_allclose(embedding.coords[:, 2], f * embedding.margin, atol=1e-7)


@pytest.mark.parametrize("points", [[[1, 2]], [[1, 2], [1, 2]], [[1, 2], [0, 1]]])
def test_one_or_two_points_can_be_lifted(points):
    embedding = lifted(scene_of(points, [0] * len(points), model="one-class"))
    np.testing.assert_allclose(embedding.coords[:, 2], 0, atol=1e-9)  # all lie on the plane
    assert embedding.coords.shape == (len(points), 3)


def test_there_is_no_lift_without_a_feature_space_or_a_plane():
    with pytest.raises(InputError, match="indefinite"):
        lifted(scene_of(X, Y > 0, kernel=Sigmoid()))
    with pytest.raises(InputError, match="w is 0"):
        lifted(sample("xor", kernel=Linear()))


@pytest.mark.parametrize(("elevation", "order"), [(0.4, [1, "plane", 0]), (-0.4, [0, "plane", 1])])
def test_the_side_of_the_plane_that_faces_away_is_painted_first(elevation, order):
    up, coords = np.array([0.0, 0, 1]), np.array([[0, 0.9, 0.1], [0, -0.9, -0.1]])
    plane = PlanePiece(0.0, perpendicular_square(up, 0, 1), "#000000", True)
    shapes = layered(Camera(0, elevation), up, [plane], coords, lambda rows: rows.tolist())
    assert ["plane" if isinstance(shape, Area) else shape for shape in shapes] == order
