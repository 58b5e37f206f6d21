"""Applies the public interface's options to a scene. What is not given keeps the window's value."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from svmstudio.machines.keywords import options_from
from svmstudio.scene import edits
from svmstudio.scene.scene import Scene


def with_keywords(
    scene: Scene, keywords: Mapping[str, Any], classes: tuple[Any, ...] | None = None
) -> Scene:
    """`classes` are the labels as the caller spells them in class_weight."""
    chosen, given = (
        scene.chosen,
        {name: value for name, value in keywords.items() if value is not None},
    )
    kept = {"model": chosen.model, "kernel": chosen.kernel.keyword}
    same_kernel = given.get("kernel", chosen.kernel.keyword) == chosen.kernel.keyword
    options = options_from(
        kept | given,
        scene.task,
        classes or scene.classes,
        asdict(chosen.kernel) if same_kernel else {},
    )
    scene = edits.set_model(edits.set_kernel(scene, options.kernel), options.model)
    changes = {name: value for name, value in vars(options).items() if name in given}
    return edits.set_options(scene, **changes)
