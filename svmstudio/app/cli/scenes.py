"""Apply the command line's options to a saved scene."""

import argparse

from svmstudio.app.cli.given_flags import COLUMN_FLAGS, flags_given, model_keywords
from svmstudio.base import InputError
from svmstudio.scene.document import edits
from svmstudio.scene.document.keywords import with_keywords
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.machines.keywords import machine_named
from svmstudio.svm.machines.scaling import Scale


def adjusted(scene: Scene, arguments: argparse.Namespace) -> Scene:
    """Change what the flags name, and leave everything else as it was saved."""
    if flags := flags_given(arguments, COLUMN_FLAGS):
        raise InputError(
            f"A scene has no columns to choose. Leave out {', '.join(flags)}, or give its data "
            "file."
        )
    keywords = model_keywords(arguments, scene.requested_options.kernel.name)
    if "model" in keywords:
        machine = machine_named(keywords["model"])
        task = scene.task if scene.task in machine.tasks else machine.tasks[0]
        scene = edits.set_options(scene, task=task, model=machine.name)
    if arguments.scale is not None:
        scene = edits.set_scale(scene, Scale(arguments.scale))
    return with_keywords(scene, keywords) if keywords else scene


def unused_settings(scene: Scene, arguments: argparse.Namespace) -> list[str]:
    """Return a note for each flag or saved setting that the resulting model cannot use."""
    saved, used, notes = scene.requested_options, scene.options, []
    if arguments.sigma is not None and not isinstance(used.kernel, Rbf):
        notes.append(f"--sigma is ignored, because the {used.kernel.name} kernel has no σ.")
    for name in ("C", "offset", "solver", "class_weight"):
        if getattr(saved, name) != getattr(used, name) and model_keywords(arguments):
            notes.append(
                f"The scene's {name} cannot be used with this model, so {name} is set to "
                f"{getattr(used, name)}."
            )
    return notes
