"""Apply the public interface's options to a scene. What is not given keeps the scene's value."""

from collections.abc import Mapping
from typing import Any

from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import KERNELS
from svmstudio.svm.machines.keywords import options_from
from svmstudio.svm.machines.options import TOLERANCE, WORKING_SET

_CHOICES = ("offset", "multiclass", "solver", "class_weight")


def with_keywords(
    scene: Scene, keywords: Mapping[str, Any], classes: tuple[Any, ...] | None = None
) -> Scene:
    """Return the scene with these options. `classes` spells the labels as class_weight does."""
    given = {name: value for name, value in keywords.items() if value is not None}
    given = {
        "model": scene.requested_options.model,
        "kernel": scene.requested_options.kernel.keyword,
    } | given
    is_built_in = isinstance(given["kernel"], str) and given["kernel"] in KERNELS
    kernel_settings = edits.kernel_named(scene, given["kernel"]).values if is_built_in else {}
    options = options_from(given, scene.task, classes or scene.classes, kernel_settings)
    scene = edits.set_model(edits.set_kernel(scene, options.kernel), options.model)
    # A number that this machine does not use was not read, so it must not replace the scene's.
    numbers = (*scene.machine.parameters, TOLERANCE, WORKING_SET)
    changes = {p.name: options.value(p) for p in numbers if p.name in given}
    changes |= {name: getattr(options, name) for name in _CHOICES if name in given}
    return edits.set_options(scene, **changes)
