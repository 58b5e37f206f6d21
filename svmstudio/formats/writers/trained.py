"""Gather everything that the writers need to know about a trained model."""

from dataclasses import dataclass

from svmstudio.arrays import Floats, Ints
from svmstudio.formats.columns.source import source_of
from svmstudio.machines.data import Data
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.options import Task
from svmstudio.machines.scaling import Scaling
from svmstudio.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class TrainedModel:
    """A fitted model with the points, scaling, threshold and names needed to export it."""

    fitted: Fitted
    points: Floats
    """The training features in the user's own units; the machine saw `scaling(points)`."""
    scaling: Scaling
    features: tuple[str, ...]
    label: str
    tests: Data | None = None
    """The test points, in the user's own units."""
    threshold: float = 0.0
    """The value of f from which the later of two classes is predicted."""
    file_numbers: tuple[int, ...] = ()
    """Each feature's index in the LIBSVM file that it came from, if it came from one."""

    @classmethod
    def of(cls, scene: Scene, fitted: Fitted) -> "TrainedModel":
        """Describe `fitted`, which was trained on all of the scene's classes."""
        n_features, names = scene.n_features, scene.axis_names
        return cls(
            fitted=fitted,
            points=scene.data_of(scene.points, scene.labels).points,
            scaling=scene.to_kernel.first(n_features),
            features=names[:n_features],
            label=names[-1] if scene.task == Task.REGRESS else scene.label_name or "class",
            tests=scene.data_of(scene.tests.points, scene.tests.labels) if scene.tests else None,
            threshold=scene.active_threshold,
            file_numbers=_file_numbers(scene),
        )

    @property
    def scaled(self) -> bool:
        return not self.scaling.is_identity

    @property
    def present(self) -> list[int]:
        """The classes that have points, in the order that settles a tied vote."""
        return self.fitted.data.counts.nonzero()[0].tolist()

    def class_name(self, index: int) -> str:
        return str(self.fitted.data.classes[index])

    def decisions(self, points: Floats) -> Floats:
        """Return each solution's f at points that are given in the user's own units."""
        return self.fitted.decisions(self.scaling(points))

    def predictions(self, decisions: Floats) -> Ints | Floats:
        """Return what the model predicts from these values of f, at its threshold."""
        return self.fitted.predictions(decisions - self.threshold)


def _file_numbers(scene: Scene) -> tuple[int, ...]:
    source = source_of(scene)
    if source is None or not source.table.sparse:
        return ()
    numbers = [name.removeprefix("feature ") for name in scene.axis_names[: scene.n_features]]
    return tuple(map(int, numbers)) if all(map(str.isdecimal, numbers)) else ()
