"""The scene, which holds everything that undo restores."""

import math
import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.sparse_points import contiguous
from svmstudio.base.wording import subscript
from svmstudio.scene.document.experiment import Experiment, ExperimentTable
from svmstudio.scene.document.geometry import Plane, Rect
from svmstudio.scene.document.preparation import Preparation
from svmstudio.scene.document.recipe import Recipe
from svmstudio.scene.document.settings import DisplayOptions, StudySettings, Validation
from svmstudio.svm.kernels import Formula, Kernel, Linear
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.machines.data import ClassPair, Data, all_class_pairs
from svmstudio.svm.machines.machine import Machine
from svmstudio.svm.machines.options import EPSILON_TUBE, ClassWeight, Options, Task
from svmstudio.svm.machines.scaling import Scale, Scaling
from svmstudio.svm.machines.table import MACHINES, default_machine

MAX_CLASSES = 10
REAL = -1
"""In `Scene.originals`, this marks a point that is not a copy."""
NO_FOLD = -1
Line = tuple[tuple[float, float], tuple[float, float]]


class Same:
    """A wrapper that compares by identity, which is quick and safe for an unchanging array."""

    def __init__(self, thing: object) -> None:
        self.thing = thing

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.thing is self.thing

    def __hash__(self) -> int:
        return id(self.thing)


@dataclass(frozen=True)
class SampleSpec:
    """The settings with which a sample data set was generated."""

    name: str
    size: int
    noise: float
    seed: int = 1


HELD_OUT, FRESH = "held out", "fresh"


@dataclass(frozen=True, eq=False)
class Tests:
    """The test points, which are never used for training."""

    points: Floats
    labels: Ints
    origin: str
    """Where the points came from: HELD_OUT, FRESH, or the name of a file."""
    rows: Ints | None = None
    """The original rows of held-out points, in ascending order, so that they can be put back."""
    inputs: Floats | None = None
    """The points before they were prepared, as in `Scene.inputs`."""


@dataclass(frozen=True, eq=False)
class Scene:
    """The immutable document: the points, the model's options and the view.

    Its arrays are never written to, so scenes can share them.
    """

    points: Floats = field(default_factory=lambda: np.empty((0, 2)))
    """The points, in the data's own units. In regression the last column is the target."""
    labels: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    classes: tuple[str, ...] = ("A", "B")
    axes: tuple[str, ...] | None = None
    """The name of each column of the points, if they have names."""
    title: str = ""
    notes: str = ""
    sample_spec: SampleSpec | None = None
    source: object = None
    """The file that the points came from: how it was read, and its table if that is at hand."""
    recipe: Recipe = field(default_factory=Recipe)
    inputs: Floats | None = None
    """Each point before the recipe prepared it, if it did. NaN marks a gap or an added point."""
    scaling: Scaling | None = None
    """The scaling. It holds still under small edits, so that they move no other point."""
    axis_weights: tuple[float, ...] = (1.0, 1.0)
    """The weights of the first columns. Any further column has a weight of 1."""
    requested_options: Options = field(default_factory=Options)
    """The options as the user set them. `options` leaves out what the machine cannot use."""
    other_kernels: tuple[Kernel, ...] = ()
    """The other kernels, each with the settings that it had when it was last used."""
    focus: ClassPair | None = None
    """The one binary problem that is shown when there are more than two classes."""
    component: int = 0
    show: DisplayOptions = field(default_factory=DisplayOptions)
    tests: Tests | None = None
    validation: Validation = field(default_factory=Validation)
    balanced: bool = False
    """Whether tuning and the validation charts use the balanced error."""
    threshold: float = 0.0
    """The value of f from which a point is called positive, when there are two classes."""
    probe: tuple[float, ...] | None = None
    """The new case that is being predicted, with a value for each column."""
    guess: Line | None = None
    """Two points on the line that the user drew as a guess at the boundary."""
    pinned: "Scene | None" = None
    """An earlier scene, kept for comparison."""
    snap: bool = False
    view: Rect = field(default_factory=Rect)
    plane: Plane = field(default_factory=Plane)
    studies: StudySettings = field(default_factory=StudySettings)
    label_name: str = ""
    """The name of the column that held the classes."""
    originals: Ints | None = None
    """For each artificial example, the row that it copies, and otherwise REAL. One whose original
    has gone names its own row."""
    given_folds: Ints | None = None
    """Each point's fold, if a column gives them. NO_FOLD marks one that is always trained on."""
    experiment: Experiment | None = None
    """What the Experiments view varies, once the user has chosen."""
    kept_tables: tuple[ExperimentTable, ...] = ()
    """The results of earlier experiments, which are kept for the report."""
    dataset_id: object = field(default_factory=object)
    """A token shared by edits of one data set, which may warm-start from each other's α."""

    @property
    def task(self) -> Task:
        return self.requested_options.task

    @property
    def machine(self) -> Machine:
        return MACHINES[self.requested_options.model]

    @cached_property
    def options(self) -> Options:
        return self.machine.valid_options(self.requested_options)

    @property
    def n_columns(self) -> int:
        return int(self.points.shape[1])

    @property
    def n_features(self) -> int:
        return self.n_columns - (self.task == Task.REGRESS)

    @property
    def is_padded(self) -> bool:
        """Whether a file's only feature has been given a second column of zeros, for the plot."""
        return self.source is not None and self.axis_names[1:] == ("",) and self.n_features == 2

    @property
    def n_real_features(self) -> int:
        return self.n_features - self.is_padded

    @property
    def preparation(self) -> Preparation | None:
        """The recipe's preparation, unless another task has turned a feature into the target."""
        steps = self.recipe.preparation
        return steps if steps and len(steps.feature_names) == self.n_real_features else None

    @property
    def wide(self) -> bool:
        """Whether there are more columns than the plot has axes."""
        return self.n_columns > 2

    @property
    def along_f(self) -> bool:
        """Whether the points are placed by f. That would give away a hidden answer."""
        return self.wide and self.plane.along_f and self.show.answer

    @cached_property
    def axis_names(self) -> tuple[str, ...]:
        names = [f"x{subscript(number)}" for number in range(1, self.n_features + 1)]
        if self.task == Task.REGRESS:
            names = [*(names if self.wide else ["x"]), "y"]
        return self.axes or tuple(names)

    @cached_property
    def image_side(self) -> int:
        """The side of the square picture whose pixels are the features, or 0 if there is none."""
        side, names = math.isqrt(self.n_features), self.axis_names[: self.n_features]
        are_pixels = all(re.match(r"pixel[\W_]?\d", name, re.IGNORECASE) for name in names)
        return side if are_pixels and side * side == len(names) > 4 else 0

    @property
    def plotted(self) -> tuple[int, int]:
        """The two columns on the plot's axes. In regression the target is always vertical."""
        x, y = self.plane.columns if self.wide else (0, 1)
        last = self.n_columns - 1
        return (y if x == last else x, last) if self.task == Task.REGRESS else (x, y)

    @property
    def plotted_names(self) -> tuple[str, str]:
        x, y = self.plotted
        return self.axis_names[x], self.axis_names[y]

    @cached_property
    def cut(self) -> Cut:
        """The plane of the plot, in the data's own units."""
        through = np.zeros(self.n_columns)
        if self.wide:
            through = np.array(self.plane.through or mean_point(self.points))
        return Cut(self.plotted, through)

    @cached_property
    def coords(self) -> Floats:
        """The points' values in the two plotted columns."""
        return self.points.take(self.plotted, axis=1) if self.wide else self.points

    @property
    def column_weights(self) -> tuple[float, ...]:
        return self.axis_weights + (1.0,) * (self.n_columns - len(self.axis_weights))

    @cached_property
    def to_kernel(self) -> Scaling:
        """The map from the points to the kernel's coordinates. A target value keeps its units."""
        scaling = self.scaling or Scaling.identity(self.n_columns)
        units = np.divide(scaling.deviations, self.column_weights).tolist()
        if self.task == Task.REGRESS:
            return Scaling((*scaling.means[:-1], 0.0), (*units[:-1], 1.0))
        return Scaling(scaling.means, tuple(units))

    def with_zero_padding(self, points: Floats) -> Floats:
        """Move points onto the line of a single feature. Any other scene leaves them alone."""
        return points * (1, 0) if self.is_padded else points

    def features_at(self, points: Floats) -> Floats:
        """Return what the kernel sees of points that are given in the data's own units."""
        return np.ascontiguousarray(
            self.to_kernel(self.with_zero_padding(points))[..., : self.n_features]
        )

    @property
    def tunable(self) -> bool:
        return self.task in (Task.CLASSIFY, Task.REGRESS)

    @property
    def error_weight(self) -> ClassWeight:
        """How much each class's errors count in tuning, which must not undo the model's weights."""
        if self.task != Task.CLASSIFY:
            return None
        return "balanced" if self.balanced else self.options.class_weight

    @property
    def scale(self) -> Scale:
        return self.scaling.kind if self.scaling else Scale.NONE

    @property
    def rescaled(self) -> bool:
        return not self.to_kernel.is_identity

    @property
    def units(self) -> tuple[float, ...] | None:
        """The lengths on the two axes that must look equal, or None in regression."""
        if self.task == Task.REGRESS:
            return None
        return tuple(self.to_kernel.deviations[column] for column in self.plotted)

    @cached_property
    def data(self) -> Data:
        points = self.to_kernel(self.points) if self.rescaled else contiguous(self.points)
        return self.data_of(points, self.labels)

    def data_of(self, scaled_points: Floats, labels: Ints) -> Data:
        """Convert points in the kernel's coordinates to the `Data` that the current task needs."""
        if self.task == Task.REGRESS:
            return Data(scaled_points[:, :-1].copy(), values=scaled_points[:, -1].copy())
        if self.task == Task.CLASSIFY:
            return Data(scaled_points, labels, self.classes)
        return Data(scaled_points)

    @cached_property
    def counts(self) -> list[int]:
        counts: list[int] = np.bincount(self.labels, minlength=len(self.classes)).tolist()
        return counts

    @property
    def present(self) -> list[int]:
        """The classes that have points."""
        return [label for label, count in enumerate(self.counts) if count]

    @property
    def many_classes(self) -> bool:
        return self.task == Task.CLASSIFY and len(self.present) > 2

    @property
    def two_classes(self) -> bool:
        return self.task == Task.CLASSIFY and len(self.present) == 2

    @property
    def active_threshold(self) -> float:
        """The value of f from which the later of two classes is predicted."""
        return self.threshold if self.two_classes else 0.0

    @property
    def guessing(self) -> bool:
        """Whether there is a guess, and the machine is one that a line can compete with."""
        options = self.options
        linear = isinstance(options.kernel, Linear) and options.offset == "free"
        plain = linear and self.machine is default_machine(Task.CLASSIFY) and not self.wide
        return self.guess is not None and plain and len(self.present) == 2

    @property
    def active_pair(self) -> ClassPair | None:
        """The focus, while it is one of the problems that these classes divide into."""
        if not self.many_classes:
            return None
        pairs = all_class_pairs(self.present, self.options.multiclass)
        return self.focus if self.focus in pairs else None

    @property
    def one_function(self) -> bool:
        """Whether a single f is shown, and not the regions of many classes."""
        return not self.many_classes or self.active_pair is not None

    @property
    def on_smo(self) -> bool:
        return self.machine.formulation is not None

    @property
    def held_out(self) -> Tests | None:
        """The test points, if they were set aside from the scene's own points."""
        return self.tests if self.tests and self.tests.origin == HELD_OUT else None

    @property
    def has_tube(self) -> bool:
        """Whether the machine has a tube whose width the user sets."""
        return EPSILON_TUBE in self.machine.parameters

    @property
    def has_clusters(self) -> bool:
        """Whether clusters can be found, which is done on a grid over two features."""
        return self.task == Task.NOVELTY and bool(self.options.kernel.width) and not self.wide

    @property
    def has_steps(self) -> bool:
        return self.on_smo and self.one_function

    @property
    def kind_key(self) -> tuple[object, ...]:
        """A key that is equal for scenes whose results can briefly stand in for each other."""
        return self.title, self.task, self.axes, self.n_columns

    @property
    def plane_key(self) -> tuple[object, ...]:
        """A key that is equal for scenes whose plots are the same view of the features."""
        if not self.wide:
            return ()
        return (self.plane.zoom,) if self.along_f else (self.plotted, self.plane.through)

    @property
    def points_key(self) -> tuple[object, ...]:
        """A key that is equal for scenes whose kernel sees the same labelled points."""
        return Same(self.points), Same(self.labels), self.to_kernel, self.task

    @property
    def user_content_key(self) -> tuple[object, ...]:
        """A key that is equal for scenes in which the user has drawn and typed the same things."""
        kernels = (self.requested_options.kernel, *self.other_kernels)
        formulas = {kernel for kernel in kernels if isinstance(kernel, Formula)}
        return Same(self.points), Same(self.labels), self.classes, self.notes, self.guess, formulas

    @property
    def edit_key(self) -> tuple[object, ...]:
        """A key that changes with any edit that a student makes to a lesson's scene."""
        show = replace(self.show, answer=True)
        return self.problem_key, self.guess, self.probe, self.threshold, show

    @property
    def problem_key(self) -> tuple[object, ...]:
        """A key that is equal for scenes that have the same solution."""
        return self.points_key, self.options, self.classes, self.active_pair


def mean_point(points: Floats) -> Floats:
    """Return the mean of the points, or the origin if there are none."""
    mean: Floats = (points / max(len(points), 1)).sum(axis=0)
    return mean
