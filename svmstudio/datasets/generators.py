"""The shapes of the samples. Each takes a generator, a size and a noise, and gives points and
labels."""

import numpy as np
from numpy.random import Generator

from svmstudio.arrays import Floats, Ints

Labelled = tuple[Floats, Ints]


def _alternating(size: int, classes: int = 2) -> Ints:
    return np.arange(size) % classes


def _blurred(random: Generator, coords: Floats, noise: float) -> Floats:
    return coords + random.normal(0, 1, coords.shape) * noise


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _curve(x: Floats, y: Floats) -> Labelled:
    return np.column_stack([x, y]), np.zeros(len(x), np.int64)


def overlapping(random: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    return _blurred(random, np.array([[-0.8, 0.5], [0.8, -0.5]])[labels], noise), labels


def separable(random: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    across, side = np.array([0.8, -0.6]), 2.0 * labels - 1
    points = _blurred(random, 1.4 * side[:, None] * across, noise)
    intrusion = np.maximum(0.45 - side * (points @ across), 0)  # mirrored back out of the gap
    return points + (2 * intrusion * side)[:, None] * across, labels


def outlier(random: Generator, size: int, noise: float) -> Labelled:
    points, labels = separable(random, size, noise)
    points[0] = 0.3 * np.array([0.8, -0.6]) + 0.3 * np.array([0.6, 0.8])
    return points, labels


def imbalanced(random: Generator, size: int, noise: float) -> Labelled:
    labels = (np.arange(size) % 10 == 1).astype(np.int64)
    return _blurred(random, np.array([[-0.5, 0.2], [0.9, -0.4]])[labels], noise), labels


def moons(random: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    arc = _polar(np.full(size, 1.6), random.uniform(0, np.pi, size)) - [0.8, 0.4]
    return _blurred(random, arc * (1 - 2 * labels)[:, None], noise), labels


def circles(random: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    rings = _polar(np.array([0.7, 1.8])[labels], random.uniform(0, 2 * np.pi, size))
    return _blurred(random, rings, noise), labels


def noisy_xor(random: Generator, size: int, noise: float) -> Labelled:
    corner = _alternating(size, 4)
    corners = np.array([[-1.0, -1], [-1, 1], [1, 1], [1, -1]])
    return _blurred(random, corners[corner], noise), 1 - corner % 2


def checkerboard(random: Generator, size: int, noise: float) -> Labelled:
    coords = random.uniform(-2, 2, (size, 2))
    return _blurred(random, coords, noise), np.floor(coords).sum(axis=1).astype(np.int64) % 2


def spirals(random: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    along = np.sqrt(0.02 + 0.98 * (np.arange(size) + random.uniform(0, 1, size)) / size)
    return _blurred(random, _polar(2.2 * along, np.pi * (3 * along + labels)), noise), labels


def three_clusters(random: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size, 3)
    return _blurred(random, np.array([[-1.4, -0.7], [0, 1.3], [1.4, -0.5]])[labels], noise), labels


def on_a_line(random: Generator, size: int, noise: float) -> Labelled:
    labels = _alternating(size)
    outer = random.choice([-1, 1], size) * random.uniform(1.2, 2.2, size)
    x = _blurred(random, np.where(labels == 0, random.uniform(-0.8, 0.8, size), outer), noise)
    return np.column_stack([x, np.zeros(size)]), labels


def sinc(random: Generator, size: int, noise: float) -> Labelled:
    x = random.uniform(-3, 3, size)
    return _curve(x, _blurred(random, 2 * np.sinc(x), noise))


def step(random: Generator, size: int, noise: float) -> Labelled:
    x = random.uniform(-3, 3, size)
    return _curve(x, _blurred(random, np.sign(x), noise))


def line_with_outliers(random: Generator, size: int, noise: float) -> Labelled:
    x = random.uniform(-3, 3, size)
    y = _blurred(random, 0.5 * x, noise)
    wild = np.argsort(x)[1 : size // 3 : 3]
    y[wild] += random.uniform(2.2, 3.2, len(wild))
    return _curve(x, y)


def cloud_with_strays(random: Generator, size: int, noise: float) -> Labelled:
    points = _blurred(random, np.array([[-0.9, -0.4], [0.9, 0.5]])[_alternating(size)], noise)
    points[: size // 15] = random.uniform(-2.4, 2.4, (size // 15, 2))
    return points, np.zeros(size, np.int64)
