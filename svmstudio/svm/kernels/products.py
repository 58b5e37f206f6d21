"""Kernel matrices of wide data, from one matrix product, which is many times as fast as a loop."""

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.compiling import compiled, compiled_sum
from svmstudio.svm.kernels.loops import exp_of_negative

MIN_FEATURES = 16
# While γ(‖x‖² + ‖x′‖²) is below this, cancellation costs K only a few units in its last place.
_SAFE_EXPONENT = 8.0


def is_worthwhile(left: Floats, right: Floats) -> bool:
    return left.shape[1] >= MIN_FEATURES and min(len(left), len(right)) >= 4


def squared_norms(points: Floats) -> Floats:
    norms: Floats = np.einsum("ij,ij->i", points, points)
    return norms


def gaussians(left: Floats, right: Floats, gamma: float, out: Floats) -> None:
    """Set `out` to the RBF kernel's matrix, using ‖x−x′‖² = ‖x‖² + ‖x′‖² − 2x·x′."""
    a, b = left, right
    a_norms, b_norms = _norms_of_both(a, b)
    if gamma * (a_norms.max() + b_norms.max()) > _SAFE_EXPONENT:
        centre = right.mean(axis=0)
        b = right - centre
        a = b if left is right else left - centre
        a_norms, b_norms = _norms_of_both(a, b)
    np.matmul(a, b.T, out=out)
    _dots_to_gaussians(out, a_norms, b_norms, left, right, gamma)


def _norms_of_both(left: Floats, right: Floats) -> tuple[Floats, Floats]:
    norms = squared_norms(right)
    return norms if left is right else squared_norms(left), norms


@compiled_sum
def _squared_distance(left: Floats, i: int, right: Floats, j: int) -> float:
    total = 0.0
    for axis in range(left.shape[1]):
        total += (left[i, axis] - right[j, axis]) ** 2
    return total


@compiled
def _has_cancelled(squared_distance: float, norms: float, gamma: float) -> bool:
    """Return whether too few digits are left. NaN counts, and so does a point's own distance."""
    share = 1 / 16 if gamma * norms > _SAFE_EXPONENT else 1e-9
    return not squared_distance > share * norms


@compiled
def _dots_to_gaussians(
    out: Floats, left_norms: Floats, right_norms: Floats, left: Floats, right: Floats, gamma: float
) -> None:
    """Turn dot products into kernel values. Where digits were lost, use the differences."""
    for i in range(len(left)):
        n_cancelled, own_norm = 0, left_norms[i]
        for j in range(len(right)):
            norms = own_norm + right_norms[j]
            out[i, j] = norms - 2 * out[i, j]
            n_cancelled += _has_cancelled(out[i, j], norms, gamma)
        j = 0
        while n_cancelled and j < len(right):
            if _has_cancelled(out[i, j], own_norm + right_norms[j], gamma):
                out[i, j], n_cancelled = _squared_distance(left, i, right, j), n_cancelled - 1
            j += 1
        for j in range(len(right)):
            out[i, j] = exp_of_negative(-gamma * out[i, j])
