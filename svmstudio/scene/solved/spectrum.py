"""The Gram matrix and its eigenvalues, which test Mercer's condition on these points."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import EPSILON, Floats, InputError, Ints, Sliced, count, number
from svmstudio.scene.solved.sampling import sample_note, sample_rows
from svmstudio.svm.kernels import Kernel
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.expansion import Expansion
from svmstudio.svm.machines.space import Space

MAX_POINTS = 300
# A matrix this small is read entry by entry, so it keeps the points' own order.
_MAX_UNSORTED_POINTS = 12


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The Gram matrix of a sample of the points, with its eigenvalues and eigenvectors."""

    kernel: Kernel
    rows: Ints
    """The sampled rows. Unless they are few, they are sorted by class and then by position."""
    points: Floats
    labels: Ints
    total: int
    gram: Floats
    values: Floats
    """The eigenvalues, in descending order."""
    vectors: Floats

    @property
    def noise(self) -> float:
        """The size up to which an eigenvalue is only rounding error."""
        return 16 * len(self.values) * EPSILON * float(np.abs(self.values).max())

    @property
    def negative(self) -> int:
        return int((self.values < -self.noise).sum())

    @property
    def rank(self) -> int:
        return int((np.abs(self.values) > self.noise).sum())

    def eigenfunction(self, index: int) -> Expansion | None:
        """Return the Nyström extension of an eigenvector, which equals it at the points.

        Return None if there is no such eigenvalue, or if it is only rounding error.
        """
        if index >= len(self.values) or abs(self.values[index]) <= self.noise:
            return None
        vector = self.vectors[:, index]
        vector = vector * (np.sign(vector @ np.sqrt(np.arange(1, len(vector) + 1))) or 1)
        origin = np.zeros(self.points.shape[1])
        return Expansion(self.kernel, self.points, vector / self.values[index], 0.0, origin)

    def verdict(self) -> str:
        note = sample_note(len(self.rows), self.total)
        if self.negative:
            return (
                f"{note}Mercer's condition fails: K has "
                f"{count(self.negative, 'negative eigenvalue')}, "
                f"down to {number(self.values[-1])}. No feature space has these dot products."
            )
        holds = f"{note}Mercer's condition holds on these points: no eigenvalue is negative"
        rank = ""
        if self.rank <= 0.8 * len(self.values):
            rank = f". Only {self.rank:,} of the {len(self.values):,} exceed rounding error"
        return f"{holds}{rank}.{'' if self.kernel.is_psd else ' On other points it can fail.'}"


def spectrum_of(data: Data, kernel: Kernel) -> Sliced[Spectrum]:
    if not len(data):
        raise InputError("There are no points yet.")
    rows = sample_rows(len(data), MAX_POINTS)
    labels = np.zeros(len(data), np.int64) if data.labels is None else data.labels
    if len(rows) > _MAX_UNSORTED_POINTS:
        rows = rows[np.lexsort((data.points[rows, 0], labels[rows]))]
    points = Space.of(kernel, data.points[rows], "none").points
    gram = kernel.matrix(points, points)
    yield
    values, vectors = np.linalg.eigh(gram)
    return Spectrum(
        kernel, rows, points, labels[rows], len(data), gram, values[::-1], vectors[:, ::-1]
    )
