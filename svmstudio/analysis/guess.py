"""How good a line that someone has drawn is, as a support vector machine."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.headlines import Headline
from svmstudio.arrays import Floats
from svmstudio.errors import InputError
from svmstudio.machines.data import divide
from svmstudio.scene.scene import Scene
from svmstudio.wording import number


@dataclass(frozen=True, eq=False)
class Score:
    """The line fixes w's direction and the offset; ‖w‖ is the best that there is for it."""

    normal: Floats
    """A unit vector towards the positive class, as the kernel sees the plane."""
    margin: float
    slack: Floats
    distances: Floats
    """Negative on the wrong side."""
    targets: Floats
    objective: float

    @property
    def errors(self) -> int:
        return int((self.distances <= 0).sum())

    @property
    def headlines(self) -> tuple[Headline, ...]:
        return (
            Headline(number(self.margin), "your margin"),
            Headline(f"{self.errors:,}", "your errors"),
            Headline(number(float(self.slack.sum())), "your slack Σξ"),
            Headline(number(self.objective, 4), "your objective"),
        )


def score(scene: Scene) -> Score:
    assert scene.guess is not None
    (part,) = divide(scene.data, scene.options)
    start, end = scene.to_kernel(np.array(scene.guess))
    length = math.hypot(*(end - start))
    if not 0 < length < math.inf:
        raise InputError("Drag across the points to draw a line.")
    normal = (end - start)[::-1] * (1, -1) / length
    distances = part.target * ((part.points - start) @ normal)
    prices = np.zeros(len(part))
    prices[part.weights > 0] = scene.options.C * part.weights[part.weights > 0]
    both = (_scored(side * normal, side * distances, part.target, prices) for side in (1, -1))
    return min(both, key=lambda found: (found.objective, found.errors))


def _scored(normal: Floats, distances: Floats, targets: Floats, prices: Floats) -> Score:
    counted = prices > 0
    if np.isinf(prices).any():
        nearest = distances[counted].min()
        if nearest <= 0:
            return Score(normal, 0.0, np.full(len(prices), np.nan), distances, targets, math.inf)
        slack = np.zeros(len(prices))
        return Score(normal, 2 * nearest, slack, distances, targets, 0.5 / nearest**2)
    norm = _best_norm(distances, prices)
    slack = np.maximum(0, 1 - norm * distances)
    objective = norm**2 / 2 + float(prices @ slack)
    return Score(normal, 2 / norm if norm else math.inf, slack, distances, targets, objective)


def _best_norm(distances: Floats, prices: Floats) -> float:
    """Minimises s²/2 + Σ price·max(0, 1 − s·d), which is a parabola between the kinks s = 1/d."""
    order = np.argsort(-distances)
    order = order[distances[order] > 0]
    pulls = prices @ distances - np.append(0, np.cumsum((prices * distances)[order]))
    with np.errstate(over="ignore"):
        kinks = np.concatenate([[0], 1 / distances[order], [np.inf]])
    piece = int(np.argmax(pulls <= kinks[1:]))
    return float(max(pulls[piece], kinks[piece]))


def verdict_on(found: Score, optimum: float) -> tuple[str, ...]:
    if math.isinf(found.objective):
        return ("Your line does not separate them",)
    excess = found.objective / optimum - 1 if optimum > 0 else 0.0
    how = "You matched the solver" if excess < 0.001 else f"Yours is {number(100 * excess)}% worse"
    return how, f"objective {number(found.objective, 4)}", f"optimum {number(optimum, 4)}"
