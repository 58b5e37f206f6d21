"""Score a line that the user has drawn as if it were a support vector machine."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, number
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.headlines import Headline
from svmstudio.svm.machines.data import divide


@dataclass(frozen=True, eq=False)
class Score:
    """The margin, slack and objective of a guessed line.

    The line fixes the direction of w and the offset. ‖w‖ takes the best value for that line.
    """

    normal: Floats
    """A unit vector towards the positive class, as the kernel sees the plane."""
    margin: float
    slack: Floats
    distances: Floats
    """Each point's distance from the line, which is negative on the wrong side."""
    targets: Floats
    objective: float

    @property
    def errors(self) -> int:
        return int((self.distances <= 0).sum())

    @property
    def headlines(self) -> tuple[Headline, ...]:
        return (
            Headline(number(self.margin), "your margin", "margin"),
            Headline(f"{self.errors:,}", "your errors", "training-error"),
            Headline(number(float(self.slack.sum())), "your slack", "slack"),
            Headline(number(self.objective, 4), "your objective", "objective"),
        )


def score(scene: Scene) -> Score:
    assert scene.guess is not None
    (problem,) = divide(scene.data, scene.options)
    start, end = scene.to_kernel(np.array(scene.guess))
    length = math.hypot(*(end - start))
    if not 0 < length < math.inf:
        raise InputError("Drag across the points to draw a line.")
    normal = (end - start)[::-1] * (1, -1) / length
    distances = problem.target * ((problem.points - start) @ normal)
    penalties = np.zeros(len(problem))
    penalties[problem.weights > 0] = scene.options.C * problem.weights[problem.weights > 0]
    candidates = (
        _scored(sign * normal, sign * distances, problem.target, penalties) for sign in (1, -1)
    )
    return min(candidates, key=lambda candidate: (candidate.objective, candidate.errors))


def _scored(normal: Floats, distances: Floats, targets: Floats, penalties: Floats) -> Score:
    counted = penalties > 0
    if np.isinf(penalties).any():
        nearest = distances[counted].min()
        if nearest <= 0:
            return Score(normal, 0.0, np.full(len(penalties), np.nan), distances, targets, math.inf)
        slack = np.zeros(len(penalties))
        return Score(normal, 2 * nearest, slack, distances, targets, 0.5 / nearest**2)
    norm = _best_norm(distances, penalties)
    slack = np.maximum(0, 1 - norm * distances)
    objective = norm**2 / 2 + float(penalties @ slack)
    return Score(normal, 2 / norm if norm else math.inf, slack, distances, targets, objective)


def _best_norm(distances: Floats, penalties: Floats) -> float:
    """Return the s ≥ 0 that minimises s²/2 + Σ penalty·max(0, 1 − s·d).

    This function is a parabola between the kinks at s = 1/d.
    """
    order = np.argsort(-distances)
    order = order[distances[order] > 0]
    vertices = penalties @ distances - np.append(0, np.cumsum((penalties * distances)[order]))
    with np.errstate(over="ignore"):
        kinks = np.concatenate([[0], 1 / distances[order], [np.inf]])
    piece = int(np.argmax(vertices <= kinks[1:]))
    return float(max(vertices[piece], kinks[piece]))


def verdict_on(guess_score: Score, optimum: float) -> tuple[str, ...]:
    if math.isinf(guess_score.objective):
        return ("Your line does not separate them",)
    excess = guess_score.objective / optimum - 1 if optimum > 0 else 0.0
    verdict = (
        "You matched the solver" if excess < 0.001 else f"Yours is {number(100 * excess)}% worse"
    )
    return verdict, f"objective {number(guess_score.objective, 4)}", f"optimum {number(optimum, 4)}"
