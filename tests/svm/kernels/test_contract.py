"""What every kernel in the table must do. A new kernel is checked here without any change."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import svmstudio
from svmstudio.svm.kernels import KERNELS
from tests.support.oracles import two_classes

X, Y = two_classes(0, 70)


@pytest.mark.parametrize("kernel", [kind() for kind in KERNELS.values()], ids=KERNELS)
def test_every_shortcut_agrees_with_the_matrix(kernel):
    gram, weights, lines = kernel.matrix(X, X), np.sin(np.arange(70.0)), np.linspace(-2, 2, 5)
    mesh = np.stack(np.meshgrid(lines, lines), axis=-1).reshape(-1, 2)
    np.testing.assert_allclose(gram, gram.T, atol=1e-12)
    np.testing.assert_allclose(kernel.diagonal(X), gram.diagonal())
    np.testing.assert_allclose(kernel.weighted_sum(X, weights, X), weights @ gram, atol=1e-9)
    np.testing.assert_allclose(
        kernel.grid_sum(X, weights, lines, lines).ravel(),
        weights @ kernel.matrix(X, mesh),
        atol=1e-9,
    )
    assert np.linalg.eigvalsh(gram)[0] > -1e-9 * gram.max() or not kernel.is_psd
    if kernel.numpy_source:
        source = kernel.numpy_source.format(**kernel.values)
        np.testing.assert_allclose(eval(source, {"np": np, "x": X[:, None], "z": X[None]}), gram)


def test_the_laplacian_kernel_uses_the_euclidean_norm():
    X, y = two_classes(1, 70, features=4)
    model = svmstudio.fit(X, y, kernel="laplacian", C=3, tol=1e-8)
    peer = SVC(kernel=lambda a, b: np.exp(-cdist(a, b) / 4), C=3, tol=1e-8).fit(X, y)
    np.testing.assert_allclose(
        model.decision_function(X + 1), peer.decision_function(X + 1), atol=1e-5
    )


@pytest.mark.parametrize("name", ["", "gaussian", "rbf2", "rational-quadratic", "radial basis"])
def test_a_mistyped_name_is_answered_with_the_list_of_kernels(name):
    with pytest.raises(svmstudio.InputError, match=r"Choose one of linear, .*laplacian"):
        svmstudio.fit(X, Y, kernel=name)
