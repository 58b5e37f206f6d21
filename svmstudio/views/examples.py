"""Make the scenes that a view offers when the user's own does not suit it."""

import itertools
import math
from dataclasses import replace
from functools import partial
from typing import Any

from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.samples.samples import SAMPLES, default_scene, generate_points, with_sample
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import SampleSpec, Scene
from svmstudio.scene.solved.separability import is_separable
from svmstudio.svm.kernels import Linear, Polynomial
from svmstudio.svm.machines.options import Options, Task


def sample_scene(name: str, task: Task = Task.CLASSIFY, **options: Any) -> Scene:
    """Return a sample with the window's usual model, apart from these options."""
    return edits.set_options(with_sample(default_scene(task), SAMPLES[name].sample_spec), **options)


def bundled(name: str) -> Scene:
    return hold_out(BUNDLED[name].scene(Scene(), "all"))


def separable(seed: int = 0) -> Scene:
    """Return the next small draw, after that seed, which a line happens to separate."""
    specs = (replace(SMALL_SAMPLE, seed=each) for each in itertools.count(seed + 1))
    hard_margin = Scene(requested_options=Options(kernel=Linear(), C=math.inf))
    return with_sample(hard_margin, next(filter(_is_separable, specs)))


def _is_separable(spec: SampleSpec) -> bool:
    points, labels = generate_points(spec)
    return is_separable(points, 2 * labels - 1)


# The classes overlap, so a line that separates these few points can still be wrong on new ones.
SMALL_SAMPLE = SampleSpec("overlapping", 12, 0.5, seed=0)

TWO_GROUPS = partial(sample_scene, "groups", kernel=Linear())
OVERLAPPING = partial(sample_scene, "overlapping", kernel=Linear(), C=1.0)
MOONS = partial(sample_scene, "moons")
CIRCLES = partial(sample_scene, "circles")
QUADRATIC_CIRCLES = partial(sample_scene, "circles", kernel=Polynomial(degree=2, coef0=0))
THREE_CLASSES = partial(sample_scene, "clusters")
COMPONENTS = partial(sample_scene, "clusters", Task.FEATURES)
FISHER = partial(sample_scene, "overlapping", model="fisher")
PENGUINS = partial(bundled, "penguins")
DIGITS = partial(bundled, "digits")
