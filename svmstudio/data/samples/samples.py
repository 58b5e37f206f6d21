"""Declare the seeded samples and load them into scenes."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base.parameters import Parameter
from svmstudio.data.samples import generators as shapes
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import SampleSpec, Scene
from svmstudio.svm.machines.options import Task

SIZE = Parameter(
    "size", "Points", "The number of points to draw.", slider=(10, 5000),
    integer=True, minimum=4, maximum=100_000,
)  # fmt: skip
NOISE = Parameter(
    "noise", "Noise", "The standard deviation of the scatter added to each point.",
    slider=(0, 1.2), logarithmic=False, minimum=0, maximum=100,
)  # fmt: skip


@dataclass(frozen=True)
class Sample:
    """A sample is a generated data set, with its default size and noise and the tasks it suits."""

    name: str
    title: str
    tasks: tuple[Task, ...]
    generate: Callable[[np.random.Generator, int, float], shapes.Labelled]
    size: int
    noise: float
    fixed: bool = False
    """Whether the sample always has exactly these points."""

    @property
    def sample_spec(self) -> SampleSpec:
        return SampleSpec(self.name, self.size, self.noise)


_CLASSIFY, _REGRESS = (Task.CLASSIFY,), (Task.REGRESS,)
_UNLABELLED = (Task.NOVELTY, Task.FEATURES)
_ANY = _CLASSIFY + _UNLABELLED
SAMPLES = {
    sample.name: sample
    for sample in (
        Sample("groups", "Two groups", _CLASSIFY, shapes.two_groups, 20, 0.12),
        Sample("separable", "Separable", _CLASSIFY, shapes.separable, 40, 0.55),
        Sample("overlapping", "Overlapping", _CLASSIFY, shapes.overlapping, 100, 0.8),
        Sample("outlier", "One outlier", _CLASSIFY, shapes.outlier, 40, 0.5),
        Sample("imbalanced", "Imbalanced", _CLASSIFY, shapes.imbalanced, 150, 0.75),
        Sample("moons", "Two moons", _ANY, shapes.moons, 90, 0.3),
        Sample("circles", "Circles", _ANY, shapes.circles, 100, 0.16),
        Sample("xor", "XOR, four points", _CLASSIFY, shapes.noisy_xor, 4, 0.0, fixed=True),
        Sample("noisy-xor", "Noisy XOR", _CLASSIFY, shapes.noisy_xor, 120, 0.5),
        Sample("checkerboard", "Checkerboard", _CLASSIFY, shapes.checkerboard, 400, 0.03),
        Sample("spirals", "Spirals", _CLASSIFY, shapes.spirals, 200, 0.08),
        Sample("clusters", "Three clusters", _ANY, shapes.three_clusters, 90, 0.35),
        Sample("line", "On a line", _CLASSIFY, shapes.on_a_line, 24, 0.0),
        Sample("sinc", "Sinc", _REGRESS, shapes.sinc, 70, 0.15),
        Sample("step", "A step", _REGRESS, shapes.step, 70, 0.12),
        Sample(
            "line-outliers", "Line with outliers", _REGRESS, shapes.line_with_outliers, 50, 0.15
        ),
        Sample("strays", "Clouds with strays", _UNLABELLED, shapes.cloud_with_strays, 120, 0.4),
    )
}


def generate_points(sample_spec: SampleSpec) -> shapes.Labelled:
    return SAMPLES[sample_spec.name].generate(
        np.random.default_rng(sample_spec.seed), sample_spec.size, sample_spec.noise
    )


def with_sample(scene: Scene, sample_spec: SampleSpec) -> Scene:
    """Return the scene's model on a sample. Changing only the size or noise keeps the view."""
    points, labels = generate_points(sample_spec)
    if (
        scene.sample_spec
        and scene.sample_spec.name == sample_spec.name
        and labels.max() < len(scene.classes)
    ):
        return replace(
            scene,
            points=points,
            labels=labels,
            sample_spec=sample_spec,
            tests=None,
            originals=None,
            dataset_id=object(),
        )
    return replace(
        edits.emptied(scene),
        points=points,
        labels=labels,
        classes=tuple("ABC"[: max(2, labels.max() + 1)]),
        title=SAMPLES[sample_spec.name].title,
        sample_spec=sample_spec,
        view=Rect.around(points),
    )


def default_scene(task: Task = Task.CLASSIFY) -> Scene:
    """Return a sample that suits the task, with the window's default options."""
    names = {Task.REGRESS: "sinc", Task.NOVELTY: "strays", Task.FEATURES: "clusters"}
    scene = edits.set_task(Scene(requested_options=edits.DEFAULT_OPTIONS), task)
    return with_sample(scene, SAMPLES[names.get(task, "moons")].sample_spec)
