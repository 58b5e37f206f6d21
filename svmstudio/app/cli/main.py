"""Pick the form of the command, run it, and turn errors into an exit status."""

import sys

from svmstudio.app.cli import console
from svmstudio.app.cli.arguments import (
    assign_parser,
    fit_parser,
    grade_parser,
    handout_parser,
    lessons_parser,
    parse,
    sweep_parser,
    window_parser,
    worked_parser,
)
from svmstudio.base import InputError
from svmstudio.base.errors import DisplayError, InternalError

BAD_INPUT = 2
# This is the status that a shell reports for SIGPIPE.
PIPE_CLOSED = 141
_SUBCOMMANDS = {
    "fit": fit_parser,
    "sweep": sweep_parser,
    "worked": worked_parser,
    "lessons": lessons_parser,
    "handout": handout_parser,
    "assign": assign_parser,
    "grade": grade_parser,
}


def main(argv: list[str] | None = None) -> int:
    console.set_encoding()
    try:
        status = _run(sys.argv[1:] if argv is None else argv)
        console.write("")  # This flushes what argparse has printed.
    except (InputError, DisplayError) as error:
        console.print_message(str(error))
        return BAD_INPUT
    except InternalError as error:
        console.print_message(str(error))
        return 1
    except MemoryError:
        console.print_message("There is not enough memory for this. Use fewer rows or features.")
        return BAD_INPUT
    except KeyboardInterrupt:
        console.print_message("Interrupted.")
        return console.INTERRUPTED
    except BrokenPipeError:
        console.discard_output()
        return PIPE_CLOSED
    return status


def _run(argv: list[str]) -> int:
    subcommand = argv[0] if argv and argv[0] in _SUBCOMMANDS else ""
    parser = _SUBCOMMANDS.get(subcommand, window_parser)()
    try:
        arguments = parse(parser, argv[1:] if subcommand else argv)
    except SystemExit:  # Only --help and --version exit. A mistake raises InputError.
        return 0
    if subcommand == "fit":
        from svmstudio.app.cli.fit import run_fit

        return run_fit(arguments)
    if subcommand == "sweep":
        from svmstudio.app.cli.sweep import run_sweep

        return run_sweep(arguments)
    if subcommand == "worked":
        from svmstudio.app.cli.worked import run_worked

        return run_worked(arguments)
    if subcommand == "handout":
        from svmstudio.app.cli.handout import run_handout

        return run_handout(arguments)
    if subcommand == "assign":
        from svmstudio.app.cli.assign import run_assign

        return run_assign(arguments)
    if subcommand == "grade":
        from svmstudio.app.cli.grade import run_grade

        return run_grade(arguments)
    if subcommand == "lessons":
        from svmstudio.course.format.course import built_in, outline_of

        console.show("\n".join(f"{name:<16}{outline_of(name).title}" for name in built_in()))
        return 0

    from svmstudio.app.cli.window import open_window

    return open_window(arguments)
