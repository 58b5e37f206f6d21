"""Generate the shapes of the samples.

Each function takes a random generator, a size and a noise level, and returns points and labels.
"""

import numpy as np
from numpy.random import Generator

from svmstudio.base import Floats, Ints

Labelled = tuple[Floats, Ints]


def _alternating(size: int, classes: int = 2) -> Ints:
    return np.arange(size) % classes


def _add_noise(rng: Generator, coords: Floats, noise: float) -> Floats:
    return coords + rng.normal(0, 1, coords.shape) * noise


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _curve(x: Floats, y: Floats) -> Labelled:
    return np.column_stack([x, y]), np.zeros(len(x), np.int64)


def overlapping(rng: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    return _add_noise(rng, np.array([[-0.8, 0.5], [0.8, -0.5]])[labels], noise), labels


def separable(rng: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    normal, side = np.array([0.8, -0.6]), 2.0 * labels - 1
    points = _add_noise(rng, 1.4 * side[:, None] * normal, noise)
    # Points that fall in the gap are mirrored back out of it.
    intrusion = np.maximum(0.45 - side * (points @ normal), 0)
    return points + (2 * intrusion * side)[:, None] * normal, labels


def two_groups(rng: Generator, size: int, noise: float) -> Labelled:
    """Return two groups with a wide gap, whose points keep apart so that each can be seen."""
    labels = _alternating(size)
    points = np.empty((size, 2))
    for label, side in enumerate((-1, 1)):
        rank = np.arange(np.count_nonzero(labels == label)) + 0.5
        # The seeds of a sunflower fill a disc evenly.
        disc = _polar(np.sqrt(rank / len(rank)), 2.4 * rank + rng.uniform(0, 2 * np.pi))
        points[labels == label] = disc * (1.0, 1.35) + (1.75 * side, 0)
    turned = points @ np.array([[0.8, -0.6], [0.6, 0.8]])
    return _add_noise(rng, turned, noise), labels


def outlier(rng: Generator, size: int, noise: float) -> Labelled:
    points, labels = separable(rng, size, noise)
    points[0] = 0.3 * np.array([0.8, -0.6]) + 0.3 * np.array([0.6, 0.8])
    return points, labels


def imbalanced(rng: Generator, size: int, noise: float) -> Labelled:
    labels = (np.arange(size) % 10 == 1).astype(np.int64)
    return _add_noise(rng, np.array([[-0.5, 0.2], [0.9, -0.4]])[labels], noise), labels


def moons(rng: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    arc = _polar(np.full(size, 1.6), rng.uniform(0, np.pi, size)) - [0.8, 0.4]
    return _add_noise(rng, arc * (1 - 2 * labels)[:, None], noise), labels


def circles(rng: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    rings = _polar(np.array([0.7, 1.8])[labels], rng.uniform(0, 2 * np.pi, size))
    return _add_noise(rng, rings, noise), labels


def noisy_xor(rng: Generator, size: int, noise: float) -> Labelled:
    corner = _alternating(size, 4)
    corners = np.array([[-1.0, -1], [-1, 1], [1, 1], [1, -1]])
    return _add_noise(rng, corners[corner], noise), 1 - corner % 2


def checkerboard(rng: Generator, size: int, noise: float) -> Labelled:
    coords = rng.uniform(-2, 2, (size, 2))
    return _add_noise(rng, coords, noise), np.floor(coords).sum(axis=1).astype(np.int64) % 2


def spirals(rng: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    along = np.sqrt(0.02 + 0.98 * (np.arange(size) + rng.uniform(0, 1, size)) / size)
    return _add_noise(rng, _polar(2.2 * along, np.pi * (3 * along + labels)), noise), labels


def three_clusters(rng: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size, 3)
    return _add_noise(rng, np.array([[-1.4, -0.7], [0, 1.3], [1.4, -0.5]])[labels], noise), labels


def on_a_line(rng: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    outer = rng.choice([-1, 1], size) * rng.uniform(1.2, 2.2, size)
    x = _add_noise(rng, np.where(labels == 0, rng.uniform(-0.8, 0.8, size), outer), noise)
    return np.column_stack([x, np.zeros(size)]), labels


def sinc(rng: Generator, size: int, noise: float) -> Labelled:
    x = rng.uniform(-3, 3, size)
    return _curve(x, _add_noise(rng, 2 * np.sinc(x), noise))


def step(rng: Generator, size: int, noise: float) -> Labelled:
    x = rng.uniform(-3, 3, size)
    return _curve(x, _add_noise(rng, np.sign(x), noise))


def line_with_outliers(rng: Generator, size: int, noise: float) -> Labelled:
    x = rng.uniform(-3, 3, size)
    y = _add_noise(rng, 0.5 * x, noise)
    outliers = np.argsort(x)[1 : size // 3 : 3]
    y[outliers] += rng.uniform(2.2, 3.2, len(outliers))
    return _curve(x, y)


def cloud_with_strays(rng: Generator, size: int, noise: float) -> Labelled:
    points = _add_noise(rng, np.array([[-0.9, -0.4], [0.9, 0.5]])[_alternating(size)], noise)
    points[: size // 15] = rng.uniform(-2.4, 2.4, (size // 15, 2))
    return points, np.zeros(size, np.int64)
