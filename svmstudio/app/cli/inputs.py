"""Load what a command trains on: a table or a saved scene, as the window would open it."""

import argparse
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from svmstudio.app.cli.given_flags import shaping_from, wishes_of
from svmstudio.app.cli.scenes import adjusted, unused_settings
from svmstudio.app.cli.split_flags import (
    check_can_test,
    check_share,
    file_of_tests,
    with_validation,
)
from svmstudio.base import InputError
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.format.reading import Document, read_file
from svmstudio.data.columns.label_files import joined, read_labels
from svmstudio.data.columns.loading import choice_for, scene_of
from svmstudio.data.columns.names import indices_of
from svmstudio.data.columns.opening_tests import with_test_file
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.columns.rows import rows_to_hold_out
from svmstudio.data.columns.shaping import shaped
from svmstudio.data.columns.source import DataFile, Source
from svmstudio.data.tables.table import Table
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.nested import Tuning


@dataclass(frozen=True, eq=False)
class Inputs:
    """The scene that `svmstudio fit` trains, and the other rows that it was given."""

    scene: Scene
    notes: tuple[str, ...]
    source: Source | None = None
    """The table, if the file was a table and not a saved scene."""
    undone_tuning: Tuning | None = None
    """The scene's tuning, if it had seen the rows that are now held out."""

    @property
    def skipped(self) -> int:
        return self.source.dataset.skipped if self.source else 0


def inputs_of(arguments: argparse.Namespace) -> Inputs:
    tests = file_of_tests(arguments)
    check_share(arguments.holdout)
    inputs = inputs_from(read_file(arguments.file, arguments.sheet, arguments.encoding), arguments)
    scene, notes = inputs.scene, list(inputs.notes)
    if tests is not None:
        # The model keeps its own classes, and a saved scene's own test points stay out of training.
        untested = replace(scene, tests=None, recipe=replace(scene.recipe, compared_on_tests=()))
        scene, table, test_notes = with_test_file(untested, tests, arguments.fill_missing)
        notes += [f"The test rows are those of the sheet {table.sheet}."] * bool(table.sheets)
        notes += notes_on(table, test_notes)
    elif arguments.holdout is not None and scene.tests is None:
        raise InputError("None of the rows that were held out is complete. Raise --holdout.")
    return replace(inputs, scene=scene, notes=tuple(notes))


def notes_on(table: Table, notes: Iterable[str]) -> list[str]:
    """Return the notes on a further file, each with that file's name."""
    return [f"{table.name}: {note}" for note in (*_encoding_notes(table), *notes)]


def shaped_table(table: Table, arguments: argparse.Namespace) -> tuple[Table, tuple[DataFile, ...]]:
    """Return the table with its labels and its derived columns, and the files that it came from."""
    files = [DataFile.of(arguments.file, table)]
    if arguments.labels is not None:
        labels, file = read_labels(arguments.labels, table, files[0])
        table, files = joined(table, labels), [*files, file]
    label = None
    with suppress(InputError):  # The label may be one of the new columns.
        label = indices_of(table, [arguments.label])[0] if arguments.label else None
    return shaped(table, shaping_from(arguments), label), tuple(files)


def inputs_from(content: Table | Document, arguments: argparse.Namespace) -> Inputs:
    if isinstance(content, Document):
        return _from_scene(content, arguments)
    try:
        return _from_table(content, arguments)
    except InputError as error:  # A column may be missing only because its name was misread.
        raise InputError(" ".join([str(error), *_encoding_notes(content)])) from None


def _from_scene(document: Document, arguments: argparse.Namespace) -> Inputs:
    if isinstance(document.content, HandIn):
        raise InputError(f"{arguments.file.name} is a hand-in. Mark it with svmstudio grade.")
    if isinstance(document.content, MarkBook):
        raise InputError(f"{arguments.file.name} holds marks. Name a data file or a scene.")
    if not isinstance(document.content, Scene):
        raise InputError(f"{arguments.file.name} is a lesson. Open it with svmstudio --lesson.")
    scene = with_validation(adjusted(document.content, arguments), arguments)
    check_can_test(arguments, scene.task)
    notes = (*_encoding_notes(document), *document.warnings, *unused_settings(scene, arguments))
    if arguments.holdout is None:
        return Inputs(scene, notes)
    return Inputs(hold_out(scene), notes, undone_tuning=Tuning.of(scene))


def _from_table(table: Table, arguments: argparse.Namespace) -> Inputs:
    wishes, held_out = wishes_of(arguments), None
    table, files = shaped_table(table, arguments)
    draws = any(vars(arguments).get(flag) for flag in ("figure", "report"))
    choice = replace(choice_for(table, wishes), keeps_sparse=not draws)
    check_can_test(arguments, choice.task)
    if arguments.holdout is not None:
        held_out = rows_to_hold_out(table, choice, arguments.holdout, arguments.seed or 0)
    source = Source.of(table, choice, files, held_out)
    notes = (*_encoding_notes(table), *source.dataset.notes)
    return Inputs(with_validation(scene_of(source, wishes), arguments), notes, source)


def _encoding_notes(opened: Table | Document) -> list[str]:
    if not opened.encoding_note:
        return []
    return [f"{opened.encoding_note} Use --encoding to choose another encoding."]
