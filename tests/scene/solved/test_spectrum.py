import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.base import InputError, run_to_end
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.scene.solved.spectrum import spectrum_of
from svmstudio.svm.kernels import Formula, Linear, Polynomial, Rbf, Sigmoid
from svmstudio.svm.machines.data import Data
from tests.support.oracles import XOR, gram, seeds, two_classes

X, Y = two_classes(3, 50)


def spectrum(points, y, kernel):
    return run_to_end(spectrum_of(Data(points, (y > 0).astype(np.int64), ("A", "B")), kernel))


def test_the_sigmoid_kernel_on_xor_is_flagged():
    result = spectrum(*XOR, Sigmoid(1.0, 1.0))
    assert result.values[-1] == pytest.approx(-1.29, abs=0.005)
    assert result.negative == 1
    assert "fails: K has 1 negative eigenvalue, down to −1.29" in result.verdict()


@given(
    seeds,
    st.sampled_from([Linear(), Polynomial(5), Rbf(1e-4), Rbf(0.5), Formula("exp(-dist^2)*dot")]),
    st.sampled_from([1e-6, 1.0, 1e4]),
    st.sampled_from([0.0, 1e6]),
)
def test_rounding_noise_is_not_flagged(seed, kernel, scale, shift):
    points, y = two_classes(seed, 80)
    points[:10] = points[10:20]
    result = spectrum(points * scale + shift, y, kernel)
    assert result.negative == 0 and "holds" in result.verdict()


def test_a_tiny_but_true_negative_eigenvalue_is_flagged():
    assert spectrum(X, Y, Formula("dot - 1e-9")).negative == 1


def test_the_rank_is_the_number_of_features():
    result = spectrum(X, Y, Polynomial())
    assert result.values.min() < 0  # so there is noise to tell apart
    assert "6 of the 50 exceed rounding error" in result.verdict()
    assert result.eigenfunction(5) is not None
    assert result.eigenfunction(6) is None and result.eigenfunction(50) is None


def test_the_matrix_is_ordered_by_class():
    result = spectrum(X, Y, Rbf(0.5))
    assert sorted(result.rows) == list(range(50)) and Y[result.rows].tolist() == sorted(Y)
    np.testing.assert_allclose(result.gram, gram(X[result.rows], X[result.rows], "rbf", 0.5))


@pytest.mark.parametrize("index", [0, 3, 49])
def test_an_eigenfunction_satisfies_the_eigenvalue_equation_between_the_points(index):
    result, coords = spectrum(X, Y, Sigmoid(0.6, -0.5)), X[:9] + 0.3
    value = np.linalg.eigvalsh(gram(X, X, "sigmoid", 0.6, coef0=-0.5))[::-1][index]
    function = result.eigenfunction(index)
    assert np.linalg.norm(function(X)) == pytest.approx(1)
    applied = gram(coords, X, "sigmoid", 0.6, coef0=-0.5) @ function(X)
    np.testing.assert_allclose(applied, value * function(coords), atol=1e-9)


def test_large_data_is_sampled_and_says_so():
    result = spectrum(*two_classes(0, 1000), Rbf())
    assert result.gram.shape == (300, 300)
    assert result.verdict().startswith("A random 300 of the 1,000 points.")
    assert len(np.setdiff1d(sample_rows(1001, 300), result.rows)) <= 1


def test_no_points_is_a_plain_message():
    with pytest.raises(InputError, match="no points"):
        spectrum(X[:0], Y[:0], Rbf())
