"""Runs `svmstudio handout`, which writes lessons as a PDF without a display."""

import argparse
from pathlib import Path

from svmstudio.app.cli import console
from svmstudio.app.cli.lessons import named_lessons
from svmstudio.app.run.display_check import prepare_display
from svmstudio.base import InputError
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.inputs import refuse_to_overwrite


def run_handout(arguments: argparse.Namespace) -> int:
    output: Path = arguments.output
    lessons = named_lessons(arguments.lesson)
    refuse_to_overwrite(output, [Path(arguments.lesson)])
    if output.suffix.lower() != ".pdf":
        raise InputError(f"A handout is a PDF. End {output.name} in .pdf.")
    if not output.parent.is_dir():  # The whole course takes minutes, so this is checked first.
        raise InputError(f"Cannot write {output.name}. Its folder does not exist.")
    prepare_display(offscreen=True)
    from svmstudio.app.exports.handout import HandoutWriter
    from svmstudio.app.run import app  # It is safe to load Qt only once the display is prepared.
    from svmstudio.app.run.application import application

    application()
    with app.process_settings():
        writer = HandoutWriter(lessons, arguments.answers, None)
        try:
            app.wait_for(writer.finished)
        finally:
            writer.close()
    write_atomically(output, writer.content.result())
    console.print_message(f"Saved {output.name}.")
    return 0
