"""Run `svmstudio handout`, which writes lessons as a PDF or a web page without a display."""

import argparse
from pathlib import Path

from svmstudio.app.cli import console
from svmstudio.app.cli.lessons import named_lessons
from svmstudio.app.cli.outputs import check_folder
from svmstudio.app.exports.handout_kinds import is_web_page
from svmstudio.app.run.display_check import prepare_display
from svmstudio.base import InputError
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.inputs import refuse_to_overwrite


def run_handout(arguments: argparse.Namespace) -> int:
    output: Path = arguments.output
    lessons = named_lessons(arguments.lesson)
    refuse_to_overwrite(output, [Path(arguments.lesson)])
    if not (is_web_page(output) or output.suffix.lower() == ".pdf"):
        raise InputError(f"A handout is a PDF or a web page. End {output.name} in .pdf or .html.")
    if is_web_page(output) and len(lessons) > 1:
        raise InputError("A web page holds one lesson. Name one, or write the course as a PDF.")
    check_folder(output)
    prepare_display(offscreen=True)
    from svmstudio.app.exports.handout import HandoutWriter
    from svmstudio.app.run import app  # It is safe to load Qt only once the display is prepared.
    from svmstudio.app.run.application import application

    application()
    with app.process_settings():
        writer = HandoutWriter(lessons, arguments.answers, output, None)
        try:
            app.wait_for(writer.finished)
        finally:
            writer.close()
    write_atomically(output, writer.content.result())
    console.print_message(f"Saved {output.name}.")
    return 0
