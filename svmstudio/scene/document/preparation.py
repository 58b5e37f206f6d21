"""Turn a file's columns into a model's features, by steps that are fitted to the training rows."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats
from svmstudio.scene.document.informative import most_informative
from svmstudio.scene.document.projection import Projection
from svmstudio.svm.machines.data import Data


@dataclass(frozen=True, eq=False)
class Preparation:
    """The steps that fill gaps, pick features and project them, with what they last fitted.

    Its inputs are a file's columns as numbers, with NaN for a gap. A text column is one input that
    holds codes, or a 0/1 input for each category.
    """

    names: tuple[str, ...]
    """The name of each input."""
    kept: tuple[int, ...]
    """The inputs that are used whatever the data shows."""
    categories: tuple[tuple[int, ...], ...] = ()
    """The inputs of each text column."""
    pool: tuple[int, ...] = ()
    """The inputs among which the most informative are picked."""
    ranks: tuple[int, ...] = ()
    """Which of those are used: 0 is the best, and 1 is its partner."""
    projects: bool = False
    """Whether the inputs in use are replaced by their first two principal components."""
    fills: tuple[float, ...] = ()
    picked: tuple[int, ...] = ()
    """The input that was picked for each of the ranks."""
    projection: Projection | None = None

    @property
    def used(self) -> list[int]:
        return sorted([*self.kept, *self.picked]) if self.picked else list(self.kept)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.projection.names if self.projection else tuple(self.names[k] for k in self.used)

    def changes(self, inputs: Floats) -> bool:
        """Return whether the features would differ from these inputs."""
        return bool(self.ranks or self.projects or np.isnan(inputs).any())

    def fitted(self, training: Data) -> "Preparation":
        """Fit every step again. Data that has no label keeps the features that were picked."""
        steps = replace(self, fills=self._fill_values(training.points))
        filled = steps._filled(training.points)
        is_labelled = training.labels is not None or training.values is not None
        if self.ranks and (is_labelled or not self.picked):
            steps = replace(steps, picked=self._pick(replace(training, points=filled)))
        projection = Projection.of(filled[:, steps.used]) if self.projects else None
        return replace(steps, projection=projection)

    def __call__(self, inputs: Floats) -> Floats:
        used = np.ascontiguousarray(self._filled(inputs)[:, self.used])
        return self.projection(used) if self.projection else used

    def inputs_behind(self, features: Floats, inputs: Floats | None) -> Floats:
        """Return inputs that give these features. Those of an unedited point stay as they are."""
        if inputs is None:
            inputs = np.full((len(features), len(self.names)), np.nan)
        used = inputs[:, self.used]
        filled = self._filled(inputs)[:, self.used]
        if self.projection:
            is_same = np.isclose(self.projection(filled), features, rtol=0, atol=1e-9)
            moved = self.projection.moved_to(filled, features)
            used = np.where(is_same.all(axis=1, keepdims=True), used, moved)
        else:
            used = np.where(filled == features, used, features)
        inputs = inputs.copy()
        inputs[:, self.used] = used
        return inputs

    def _filled(self, inputs: Floats) -> Floats:
        return np.where(np.isnan(inputs), self.fills, inputs)

    def _fill_values(self, inputs: Floats) -> tuple[float, ...]:
        """Return each input's mean, or for a text column the commonest category."""
        n_present = np.count_nonzero(~np.isnan(inputs), axis=0)
        fills = np.nansum(inputs / np.maximum(n_present, 1), axis=0)  # This cannot overflow.
        for group in map(list, self.categories):
            if len(group) > 1:
                fills[group] = np.arange(len(group)) == np.nansum(inputs[:, group], axis=0).argmax()
            elif n_present[group[0]]:
                codes = inputs[:, group[0]]
                values, counts = np.unique(codes[~np.isnan(codes)], return_counts=True)
                fills[group] = values[counts.argmax()]
        return tuple(fills.tolist())

    def _pick(self, training: Data) -> tuple[int, ...]:
        ranking = most_informative(training, self.pool)
        best = [ranking[rank] for rank in self.ranks]
        # An input that is used anyway gives its place to the next best.
        spare = (k for k in ranking if k not in self.kept and k not in best)
        return tuple(next(spare, k) if k in self.kept else k for k in best)
