"""Build the parser for each form of the command, and parse the words that were typed."""

import argparse
import difflib
import re
from pathlib import Path
from typing import NoReturn

from svmstudio.app.cli import flag_types
from svmstudio.app.cli.given_flags import SPLIT_FLAGS
from svmstudio.app.cli.shared_flags import (
    add_data_flags,
    add_model_flags,
    add_path,
    add_split_flags,
)
from svmstudio.base import InputError
from svmstudio.base.version import VERSION

_LESSON_HELP = "a lesson's name or number, a lesson file, or course for all the lessons"
_NEGATIVE = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def _parser(name: str, description: str, epilog: str) -> argparse.ArgumentParser:
    # No abbreviations, since a new flag would break the scripts that used them.
    parser = _ArgumentParser(name, description=description, epilog=epilog, allow_abbrev=False)
    parser.usage = f"{name} {'FILE' if ' ' in name else '[FILE]'} [options]"
    parser.add_argument(
        "--version",
        action="version",
        version=f"SVM Studio {VERSION}",
        help="show the version and exit",
    )
    return parser


def window_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio",
        "Open the window. Click to add points, or give a data file, and watch the solver find the "
        "boundary.",
        "Run svmstudio fit to train without a window, svmstudio sweep to compare settings, "
        "svmstudio worked to write out an exact solution, svmstudio lessons to list the lessons, "
        "svmstudio handout to print one, svmstudio assign to give one as homework, or svmstudio "
        "grade to mark it.",
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="the data file, scene or lesson to open"
    )
    add_data_flags(parser)
    add_model_flags(parser)
    add_split_flags(parser)
    window = parser.add_argument_group("window")
    window.add_argument(
        "--lesson",
        metavar="NAME",
        help="open a lesson: a name that svmstudio lessons lists, or a lesson file",
    )
    window.add_argument(
        "--present", action="store_true", help="start in full screen, with large text"
    )
    window.add_argument("--theme", choices=("light", "dark"), help="the colour theme to use")
    add_path(
        window,
        "--screenshot",
        "OUT.png",
        "solve, save a picture of the window, and exit (no display is needed)",
    )
    window.add_argument(
        "--size",
        type=flag_types.size,
        metavar="WxH",
        help="the size of the window in pixels, such as 1280x800",
    )
    return parser


def fit_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio fit",
        "Train a kernel machine on a data file, and report the results.",
        "Without --model, the model is svc if the label holds classes, svr if it holds a quantity, "
        "and one-class if there is no label.",
    )
    add_path(parser, "file", "FILE", "the data file or scene to train on")
    add_data_flags(parser)
    add_model_flags(parser)
    add_split_flags(parser)
    results = parser.add_argument_group("results")
    results.add_argument(
        "--tune",
        action="store_true",
        help="choose C and the kernel's parameter by cross-validation before training",
    )
    add_path(results, "--save-model", "OUT", "save the model as a LIBSVM model file")
    add_path(results, "--figure", "OUT", "save a picture of the model as .png, .svg or .pdf")
    add_path(results, "--predict", "NEW", "predict each row of this file, which needs no label")
    add_path(results, "--output", "OUT.csv", "the file in which --predict saves its results")
    results.add_argument(
        "--probability",
        action="store_true",
        help="give each class's probability with --predict, and in a saved model",
    )
    add_path(results, "--report", "OUT.pdf", "write a lab report")
    results.add_argument("--json", action="store_true", help="print the results as one JSON object")
    return parser


def sweep_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio sweep",
        "Train a model for each value of a setting, and print a table of the results.",
        "Settings are compared by --cv, --folds or --holdout, or else by --test. Example: "
        "svmstudio sweep data.csv --kernel linear --vary C=0.01,0.1,1,10 --cv 10 --repeats 20",
    )
    parser.usage = f"{parser.prog} FILE --vary NAME=V1,V2,... [options]"
    add_path(parser, "file", "FILE", "the data file or scene to train on")
    experiment = parser.add_argument_group("experiment")
    experiment.add_argument(
        "--vary",
        action="append",
        metavar="NAME=V1,V2,...",
        help="a model flag without its dashes, or rows, with its values; 10^-3..10^3 gives every "
        "power between those. Give it twice for every pair of values",
    )
    experiment.add_argument(
        "--repeats",
        type=flag_types.number,
        metavar="N",
        help="reshuffle N times, and give the means",
    )
    add_data_flags(parser)
    add_model_flags(parser)
    add_split_flags(parser)
    results = parser.add_argument_group("results")
    add_path(results, "--report", "OUT.pdf", "write a lab report, on the best setting")
    form = results.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object for each setting")
    add_path(form, "--output", "OUT.csv", "save the table as .csv, .md or .tex")
    return parser


def worked_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio worked",
        "Solve a small two-class problem in exact fractions, and write out every part.",
        "The model is always svc. The kernel is linear unless you choose poly, and the features "
        "are never standardised. Use -C inf for a hard margin. "
        "Numbers may be fractions, such as 1/3.",
    )
    add_path(parser, "file", "FILE", "the data file or scene to solve")
    add_data_flags(parser)
    add_model_flags(parser)
    parser.set_defaults(**dict.fromkeys(SPLIT_FLAGS))
    form = parser.add_argument_group("results").add_mutually_exclusive_group()
    form.add_argument("--latex", action="store_true", help="write a whole LaTeX document")
    form.add_argument("--json", action="store_true", help="print only the answer, as JSON")
    add_path(form, "--report", "OUT.pdf", "save the solution as a PDF")
    return parser


def handout_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio handout",
        "Write a lesson as a PDF or as a web page, or the whole course as a PDF.",
        "Neither holds the lecturer's private notes.",
    )
    parser.usage = f"{parser.prog} LESSON OUT.pdf|OUT.html [--answers]"
    parser.add_argument("lesson", metavar="LESSON", help=_LESSON_HELP)
    add_path(parser, "output", "OUT", "the file to write, ending in .pdf or .html")
    parser.add_argument(
        "--answers",
        action="store_true",
        help="include the exercises' answers, which a built-in lesson's page always has",
    )
    return parser


def assign_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio assign",
        "Write the students' copy of a lesson, which holds no answers and gives no ticks.",
        "Keep your own file, because svmstudio grade needs it.",
    )
    parser.usage = f"{parser.prog} LESSON OUT.json [--practice [--tries N]]"
    parser.add_argument("lesson", metavar="LESSON", help="a lesson file, or a lesson's name")
    add_path(parser, "output", "OUT.json", "the file to write")
    parser.add_argument(
        "--practice", action="store_true", help="keep the answers, so that the copy checks itself"
    )
    parser.add_argument(
        "--tries", type=int, metavar="N", help="limit the tries at each exercise of a practice copy"
    )
    return parser


def grade_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio grade",
        "Mark students' hand-ins, and write a table with a row for each.",
        "Every answer is marked again. A damaged file is reported, and the rest are still graded.",
    )
    parser.usage = f"{parser.prog} LESSON HANDIN... [--output OUT.csv] [options]"
    parser.add_argument("lesson", metavar="LESSON", help=_LESSON_HELP)
    parser.add_argument(
        "hand_ins",
        nargs="+",
        type=Path,
        metavar="HANDIN",
        help="a hand-in, or a folder or zip of them",
    )
    add_path(parser, "--output", "OUT.csv", "save the table instead of printing it")
    add_path(parser, "--gradebook", "OUT.csv", "save the totals for Moodle or Canvas to import")
    add_path(parser, "--feedback", "FOLDER", "save a PDF of feedback for each student")
    return parser


def lessons_parser() -> argparse.ArgumentParser:
    parser = _parser(
        "svmstudio lessons", "List the lessons.", "Open a lesson with svmstudio --lesson NAME."
    )
    parser.usage = parser.prog
    return parser


def parse(parser: argparse.ArgumentParser, argv: list[str]) -> argparse.Namespace:
    """Parse the arguments, and suggest the nearest flag if one is unknown."""
    joined: list[str] = []
    for word in argv:
        # argparse would take -1e-3 or -1=2 for a flag.
        if joined and _NEGATIVE.match(word) and re.fullmatch(r"--?[A-Za-z][\w-]*", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    arguments, unknown = parser.parse_known_args(joined)
    if unknown:
        flags = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", parser.format_help())
        stray = next((word for word in unknown if word.startswith("-")), None)
        if stray is None:
            parser.error(
                f"{unknown[0]!r} is an unexpected argument. If a name contains spaces, put it in "
                "quotation marks"
            )
        suggestions = [flag for flag in flags if flag.lower() == stray.lower()]
        suggestions += difflib.get_close_matches(stray.partition("=")[0], flags, 1, 0.75)
        parser.error(
            f"there is no option {stray}" + (f"; try {suggestions[0]}" if suggestions else "")
        )
    arguments.words = joined
    return arguments
