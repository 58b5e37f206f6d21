import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from svmstudio.base import InputError
from svmstudio.scene.solved.feature_map import feature_count, feature_map
from svmstudio.scene.solved.feature_text import features_page, polynomial, polynomial_terms
from svmstudio.svm.exact.page import Equations, Grid
from svmstudio.svm.kernels import Linear, Polynomial, Rbf, Sigmoid
from svmstudio.svm.machines.table import MACHINES
from tests.support.oracles import XOR, gram, seeds, two_classes
from tests.support.scenes import scene_of
from tests.support.solved import solution_of

X, Y = two_classes(2, 40)
X = X + np.array([1, -0.5])


def written_out(solution, coords):
    phi = feature_map(solution.expansion.kernel, coords.shape[1])
    powers, coefficients = polynomial_terms(phi, solution)
    return (coords[:, None] ** powers).prod(axis=2) @ coefficients


def plain(formula):
    return " ".join(formula.replace("\u202f", "").split())


@given(seeds, st.integers(0, 8), st.sampled_from([0.0, 0.3, 1.0]), st.integers(1, 2))
def test_the_features_dot_product_is_the_kernel(seed, degree, coef0, width):
    points = np.random.default_rng(seed).normal(size=(6, width))
    features = feature_map(Polynomial(degree, 0.7, coef0), width)(points)
    K = gram(points, points, "poly", 0.7, degree, coef0)
    np.testing.assert_allclose(features @ features.T, K, atol=1e-12 * K.max())
    assert features.shape[1] == feature_count(width, degree, coef0 != 0)


@pytest.mark.parametrize(("degree", "coef0"), [(1, 0.0), (2, 0.0), (2, 1.0), (4, 0.5)])
def test_the_explicit_polynomial_is_libsvms_f(degree, coef0):
    peer = SVC(kernel="poly", degree=degree, gamma=0.4, coef0=coef0, tol=1e-9).fit(X, Y)
    solution = solution_of(scene_of(X, Y > 0, kernel=Polynomial(degree, 0.4, coef0)))
    coords = X + 0.1
    np.testing.assert_allclose(
        written_out(solution, coords), peer.decision_function(coords), atol=1e-3, rtol=1e-3
    )


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3, 0.5, 1.0)])
@pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)
def test_the_explicit_polynomial_equals_the_kernel_form_for_every_machine(machine, kernel):
    for offset in machine.offsets:
        scene = scene_of(X, Y > 0, model=machine.name, kernel=kernel, offset=offset, nu=0.7)
        solution, coords = solution_of(scene), 1.5 * scene.data.points
        np.testing.assert_allclose(
            written_out(solution, coords), solution.expansion(coords), atol=1e-7
        )


def test_xor_reads_as_in_the_textbook():
    solution = solution_of(scene_of(XOR[0], XOR[1] > 0, kernel=Polynomial(), C=np.inf))
    page = features_page(solution, XOR[0][:2], [1, 2])
    table, many_inputs, few_inputs = (block.rows for block in page if isinstance(block, Grid))
    features, weights = zip(*table[1:], strict=True)
    assert list(map(plain, features)) == ["1", "√2x₁", "√2x₂", "√2x₁x₂", "x₁²", "x₂²"]
    assert weights == ("0", "0", "0", "1/√2", "0", "0")
    check, function = (block.lines for block in page if isinstance(block, Equations))
    assert check[2:] == ["K(x, x′) = 1", "φ(x)·φ(x′) = 1"]
    assert function == ["b = 0", "f = x₁x₂"]
    # At degree 2, the costs are d + 1 by the kernel, and (d + 2)(d + 1)/2 by the features.
    assert ["2", "3", "6"] in few_inputs
    assert ["2", "101", "5,151"] in many_inputs


def test_a_line_reads_with_its_signs():
    solution = solution_of(scene_of([[1, 1], [3, 2]], [1, 0], kernel=Linear(), C=np.inf))
    assert plain(polynomial(feature_map(Linear(), 2), solution)) == "− 0.8x₁ − 0.4x₂ + 2.2"


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        (Rbf(), "infinitely many"),
        (Sigmoid(), "cannot be written"),
        (Polynomial(coef0=-1.0), "r ≥ 0"),
        (Polynomial(21), "up to degree 20"),
    ],
)
def test_features_that_cannot_be_written_say_why(kernel, words):
    with pytest.raises(InputError, match=words):
        feature_map(kernel, 2)
