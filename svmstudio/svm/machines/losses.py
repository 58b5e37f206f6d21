"""The losses V of a regularisation network, min ½‖w‖² + CΣV, as functions of y and f."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats

# These log odds are certainty to within rounding, but finite, so that a model file can hold them.
CERTAIN_LOG_ODDS = 40.0


@dataclass(frozen=True)
class Loss:
    """A named loss V(y, f), which gives one value for each point."""

    title: str
    value: Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class SmoothLoss(Loss):
    """A loss with the two derivatives that Newton's method needs."""

    negative_gradient: Callable[[Floats, Floats], Floats]
    """The negative first derivative, −∂V/∂f."""
    hessian: Callable[[Floats, Floats], Floats]
    """The second derivative, ∂²V/∂f²."""


def logistic(z: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -z))


HINGE = Loss("hinge", lambda y, f: np.maximum(0, 1 - y * f))
SQUARED_HINGE = Loss("squared hinge", lambda y, f: np.maximum(0, 1 - y * f) ** 2)
LOGISTIC = SmoothLoss(
    "logistic",
    lambda y, f: np.logaddexp(0, -y * f),
    negative_gradient=lambda y, f: y * logistic(-y * f),
    hessian=lambda y, f: np.maximum(logistic(f) * logistic(-f), 1e-100),
)
SQUARE = SmoothLoss(
    "square",
    lambda y, f: 0.5 * (y - f) ** 2,
    negative_gradient=lambda y, f: y - f,
    hessian=lambda y, f: np.ones(len(f)),
)
LOSSES = (HINGE, SQUARED_HINGE, LOGISTIC, SQUARE)
