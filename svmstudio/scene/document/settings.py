"""Declare the scene's settings of what is drawn, of validation and of the views that study it."""

from dataclasses import dataclass

from svmstudio.base.parameters import Parameter
from svmstudio.base.settings import stored
from svmstudio.svm.kernels.rbf import NOTATIONS

FOLDS = Parameter(
    "folds",
    "Number of folds",
    "With more folds, each model trains on more of the points, but it all takes longer.",
    term="fold",
    slider=(2, 20),
    logarithmic=False,
    integer=True,
    minimum=2,
    maximum=100,
)
THRESHOLD = Parameter(
    "threshold", "Threshold", "", slider=(-1, 1), logarithmic=False, minimum=-1e300, maximum=1e300
)
SHARE = Parameter(
    "share",
    "Share set aside",
    "This share of each class is hidden from training.",
    slider=(0.1, 0.9),
    logarithmic=False,
    minimum=0.01,
    maximum=0.99,
)


SEED = Parameter(
    "seed",
    "The seed",
    "The same seed always gives the same random splits.",
    slider=(0, 100),
    logarithmic=False,
    integer=True,
    minimum=0,
    maximum=1e15,
)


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


MAX_SEED = 2**63
_MAX_ROWS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class DisplayOptions:
    """The choices of what is drawn, none of which affects the solution."""

    margins: bool = stored(True)
    support: bool = stored(True)
    shading: bool = stored(True)
    slack: bool = stored(False)
    clusters: bool = stored(False)
    answer: bool = stored(True)
    """Whether the boundary is shown. A teacher can hide it so that students can guess it."""
    surface: bool = stored(False)
    """Whether a lesson's view "lift" stands for the view "rise"."""
    signed: bool = stored(False)
    """Whether the Gram matrix is shown as Q."""
    bump: bool = stored(False)
    """Whether to shade by the kernel around the selected point."""
    bayes: bool = stored(False)
    ghost: bool = stored(False)
    """Whether to draw the boundary that training without the selected point would give."""
    probability: bool = stored(False)
    """Whether the shading and the predictions give each class's probability."""
    notation: str = stored("2sigma2", NOTATIONS)
    eigenfunction: int | None = stored(None, _MAX_ROWS)
    fold: int | None = stored(None, 2 * _MAX_ROWS)
    """The fold of the validation that the canvas shows."""
    size: int | None = stored(None, _MAX_ROWS)
    """The size of the smaller training set, from an experiment, whose model the canvas shows."""

    @property
    def shows_part(self) -> bool:
        """Whether the canvas shows a model that was trained on only some of the points."""
        return self.fold is not None or self.size is not None


@dataclass(frozen=True)
class Validation:
    """The settings that say how the points are split for validation."""

    method: str = stored("k-fold", ("k-fold", "holdout", "loo", "given"))
    folds: int = stored(5, FOLDS)
    share: float = stored(0.3, SHARE)
    seed: int = stored(0, MAX_SEED)

    @property
    def is_given(self) -> bool:
        return self.method == "given"


@dataclass(frozen=True, kw_only=True)
class StudySettings:
    """Each rival's main setting, and the choices in the views about why the machine works."""

    neighbours: int = stored(5, NEIGHBOURS)
    passes: int = stored(20, PASSES)
    depth: int = stored(4, DEPTH)
    logistic_penalty: float = stored(1.0, LOGISTIC_PENALTY)
    hidden_units: int = stored(8, HIDDEN_UNITS)
    labelled_points: int = stored(4, LABELLED_POINTS)
    """The number of points whose labellings are all tried."""
    dimensions: int = stored(2, DIMENSIONS)
    """The number of features in the experiment on Cover's curve."""
    exercise: int = stored(0, EXERCISE)
    """The number of the exercise that the points came from, or 0."""
    trial_w: tuple[float, ...] | None = stored(None, tuple)
    """The weight vector that the user has dragged, in the kernel's units."""
    tunes_kernels: bool = stored(False)
    """Whether Compare and the report show each kernel at its tuned setting."""
