"""`svmstudio [FILE]`: opens the window, or saves a picture of it."""

import argparse
from dataclasses import replace

import platformdirs

from svmstudio.cli.arguments import model_keywords
from svmstudio.errors import InputError
from svmstudio.formats.choice import choose, is_obvious
from svmstudio.formats.reading import read_table
from svmstudio.formats.source import Source
from svmstudio.library.samples import first_scene
from svmstudio.machines.keywords import machine_named
from svmstudio.scene import edits
from svmstudio.scene.keywords import with_keywords
from svmstudio.scene.scene import Scene
from svmstudio.ui.desk import Desk, Notice
from svmstudio.ui.display import explain_aborts, prepare_display
from svmstudio.ui.failures import log_to

_INTERRUPTED = 130


def open_window(arguments: argparse.Namespace) -> int:
    scene, desk = _starting_point(arguments)
    prepare_display(offscreen=arguments.screenshot is not None)
    explain_aborts()
    from svmstudio.ui import app  # only now is it safe to load Qt
    from svmstudio.ui.studio import Studio

    app.application()
    if arguments.screenshot is None:
        log_to(platformdirs.user_log_path("svmstudio", False))
    status = 0
    with app.running(Studio(scene, desk), arguments.size) as window:
        if arguments.screenshot is not None:
            app.save_screenshot(window, arguments.screenshot)
        elif not app.wait_until_closed(window):
            status = _INTERRUPTED
    app.leave_if_stuck(status)
    return status


def _starting_point(arguments: argparse.Namespace) -> tuple[Scene, Desk]:
    keywords = model_keywords(arguments)
    tasks = machine_named(keywords["model"]).tasks if "model" in keywords else ()
    desk = Desk(theme=arguments.theme)
    standardise = None if arguments.scale is None else arguments.scale == "standard"
    if arguments.file is None:
        if arguments.features or arguments.label or arguments.sheet:
            raise InputError(
                "--features, --label and --sheet choose from a file. Name the FILE too."
            )
        scene = edits.set_standardised(first_scene(*tasks[:1]), bool(standardise))
        return with_keywords(scene, keywords), replace(desk, welcome=True, second=_second(scene))
    table = read_table(arguments.file, arguments.sheet)
    choice = choose(
        table,
        arguments.features,
        arguments.label,
        tasks[0] if len(tasks) == 1 else None,
        plane=True,
    )
    source = Source.of(arguments.file, table, replace(choice, fill_missing=arguments.fill_missing))
    scene = with_keywords(source.scene(Scene(), standardise), keywords)
    second = _second(scene) if arguments.features or is_obvious(table) else "columns"
    return scene, replace(desk, notice=Notice(source.summary(scene)), second=second)


def _second(scene: Scene) -> str | None:
    return "components" if scene.options.model == "kpca" else None
