"""The settings of the views that study a model, none of which affects its solution."""

from dataclasses import dataclass

from svmstudio.base.parameters import Parameter


def _count(name: str, title: str, tip: str, low: int, high: int) -> Parameter:
    return Parameter(name, title, tip, (low, high), integer=True, minimum=low, maximum=high)


NEIGHBOURS = _count("neighbours", "Neighbours", "This many of the nearest points vote.", 1, 99)
PASSES = _count("passes", "Passes", "The perceptron goes through the points this often.", 1, 200)
LOGISTIC_PENALTY = Parameter(
    "logistic_penalty", "Penalty", "This is the C of logistic regression.", (0.001, 1000),
    minimum=1e-6, maximum=1e6,
)  # fmt: skip
DEPTH = _count("depth", "Depth", "The tree asks at most this many questions of a point.", 1, 20)
HIDDEN_UNITS = _count("hidden_units", "Units", "The network's hidden layer has this many.", 1, 50)
LABELLED_POINTS = _count("labelled_points", "Points", "", 2, 5)
DIMENSIONS = _count("dimensions", "Dimensions", "Each random point has this many features.", 1, 50)
EXERCISE = Parameter(
    "exercise", "The exercise's number", "", (0, 1e9), logarithmic=False, integer=True,
    minimum=0, maximum=1e9,
)  # fmt: skip


@dataclass(frozen=True)
class StudySettings:
    """Each rival's main setting, and the choices in the views about why the machine works."""

    neighbours: int = 5
    passes: int = 20
    logistic_penalty: float = 1.0
    depth: int = 4
    hidden_units: int = 8
    labelled_points: int = 4
    """The number of points whose labellings are all tried."""
    dimensions: int = 2
    """The number of features in the experiment on Cover's curve."""
    exercise: int = 0
    """The number of the exercise that the points came from, or 0."""
    trial_w: tuple[float, ...] | None = None
    """The weight vector that the user has dragged, in the kernel's units."""
