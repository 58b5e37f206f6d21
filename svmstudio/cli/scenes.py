"""A saved scene under the command line's options."""

import argparse

from svmstudio.cli.arguments import model_keywords
from svmstudio.errors import InputError
from svmstudio.machines.keywords import machine_named
from svmstudio.scene import edits
from svmstudio.scene.keywords import with_keywords
from svmstudio.scene.scene import Scene


def adjusted(scene: Scene, arguments: argparse.Namespace) -> Scene:
    """What the command line does not give stays as it was saved."""
    if arguments.features or arguments.label or arguments.sheet:
        raise InputError(
            "A scene has no columns to choose. Leave out --features, --label and --sheet."
        )
    keywords = model_keywords(arguments)
    if "model" in keywords:
        machine = machine_named(keywords["model"])
        task = scene.task if scene.task in machine.tasks else machine.tasks[0]
        scene = edits.set_model(edits.set_task(scene, task), machine.name)
    if arguments.scale is not None:
        scene = edits.set_standardised(scene, arguments.scale == "standard")
    return with_keywords(scene, keywords) if keywords else scene
