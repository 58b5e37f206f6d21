"""Validation by brute force: a cold fit for every fold, by scikit-learn or NumPy."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.model_selection import cross_val_predict

from svmstudio.svm.machines.data import Data
from tests.support.oracles import gram, two_classes, wave


def _three_classes():
    random, labels = np.random.default_rng(0), np.arange(36) % 3
    return Data(random.normal(size=(36, 2)) + np.eye(3, 2)[labels] * 2, labels, ("A", "B", "C"))


_X, _Y = two_classes(5, 36)
TWO, THREE = Data(_X, (_Y > 0).astype(np.int64), ("A", "B")), _three_classes()
WAVE = Data(wave(0, 30)[0], values=wave(0, 30)[1])


def target_of(data):
    return data.values if data.labels is None else data.labels


def splits_of(data, folds):
    return [(np.delete(np.arange(len(data)), rows), rows) for rows in folds]


def error(data, predictions, rows=slice(None)):
    truth = target_of(data)[rows]
    if data.labels is None:
        return np.sqrt(np.mean((predictions - truth) ** 2))
    return np.mean(predictions != truth)


def validated(peer, data, folds):
    """The error over all the folds, and in each."""
    said = cross_val_predict(peer, data.points, target_of(data), cv=splits_of(data, folds))
    return error(data, said), np.array([error(data, said[rows], rows) for rows in folds])


class Rls(BaseEstimator):
    """(K + I/C)c + b = y with the RBF kernel. Labels 0 and 1 are fitted as −1 and +1."""

    def __init__(self, C, offset, weights=None):
        self.C, self.offset, self.weights = C, offset, weights

    def _gram(self, points):
        return gram(points, self.points_, "rbf", 0.5) + (self.offset == "absorbed")

    def fit(self, X, y):
        self.points_, self.labelled_ = X, y.dtype.kind == "i"
        weights = np.take(self.weights, y) if self.weights else np.ones(len(y))
        system = self._gram(X) + np.diag(1 / (self.C * weights))
        c, per_b = np.linalg.solve(system, np.c_[2 * y - 1 if self.labelled_ else y, 0 * y + 1]).T
        self.b_ = c.sum() / per_b.sum() if self.offset == "free" else 0
        self.c_ = c - self.b_ * per_b
        return self

    def predict(self, X):
        f = self._gram(X) @ self.c_ + self.b_
        return (f >= 0).astype(int) if self.labelled_ else f
