"""Load what `svmstudio fit` trains on: a table or a saved scene, as the window would open it."""

import argparse
from dataclasses import dataclass, replace

from svmstudio.app.cli.arguments import wishes_of
from svmstudio.app.cli.scenes import adjusted, unused_settings
from svmstudio.base import InputError
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.reading import Document, read_file
from svmstudio.data.columns.cases import Cases, cases_for_scene, with_test_table
from svmstudio.data.columns.loading import choice_for, scene_of
from svmstudio.data.columns.other_tables import read_cases, read_tests
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.columns.rows import rows_to_hold_out
from svmstudio.data.columns.source import DataFile, Source, data_file_of
from svmstudio.data.tables.table import Table
from svmstudio.data.writers.atomic import refuse_workbook_name
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.nested import Tuning
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True, eq=False)
class Inputs:
    """The scene that `svmstudio fit` trains, and the other rows that it was given."""

    scene: Scene
    notes: tuple[str, ...]
    source: Source | None = None
    """The table, if the file was a table and not a saved scene."""
    undone_tuning: Tuning | None = None
    """The scene's tuning, if it had seen the rows that are now held out."""
    test: Data | None = None
    cases: Cases | None = None
    """The rows that --predict names."""


def inputs_of(arguments: argparse.Namespace) -> Inputs:
    _check_flags(arguments)
    inputs = inputs_from(read_file(arguments.file, arguments.sheet, arguments.encoding), arguments)
    scene, notes, training_file = inputs.scene, list(inputs.notes), data_file_of(inputs.scene)
    has_tests = scene.tests is not None and scene.task != Task.FEATURES
    tested, cases = scene if has_tests or arguments.holdout is not None else None, None
    if arguments.test is not None:
        table = read_tests(arguments.test, training_file, arguments.encoding)
        tested, test_notes = with_test_table(scene, table, arguments.fill_missing)
        if table.sheets:
            notes.append(f"The test rows are those of the sheet {table.sheet}.")
        notes += [f"{table.name}: {note}" for note in (*_encoding_notes(table), *test_notes)]
    if arguments.predict is not None:
        table = read_cases(arguments.predict, training_file, arguments.encoding)
        cases = cases_for_scene(table, scene, arguments.fill_missing)
        notes += [f"{table.name}: {note}" for note in (*_encoding_notes(table), *cases.notes)]
    test = None
    if tested is not None:
        if tested.tests is None:
            raise InputError("None of the rows that were held out is complete. Raise --holdout.")
        test = tested.data_of(tested.tests.points, tested.tests.labels)
    return replace(inputs, notes=tuple(notes), test=test, cases=cases)


def inputs_from(content: Table | Document, arguments: argparse.Namespace) -> Inputs:
    if isinstance(content, Document):
        return _from_scene(content, arguments)
    try:
        return _from_table(content, arguments)
    except InputError as error:  # A column may be missing only because its name was misread.
        raise InputError(" ".join([str(error), *_encoding_notes(content)])) from None


def _check_flags(arguments: argparse.Namespace) -> None:
    if arguments.holdout is not None:
        if arguments.test is not None:
            raise InputError(
                "--holdout and --test both choose the test rows. Give only one of them."
            )
        if not 0 < arguments.holdout < 1:
            raise InputError(
                "--holdout must be a share between 0 and 1, such as 0.3, not "
                f"{arguments.holdout:g}."
            )
    if arguments.predict is not None and arguments.output is None:
        raise InputError("--predict needs a file for its results. Add --output OUT.csv.")
    if arguments.output is not None:
        refuse_workbook_name(arguments.output)
    if arguments.predict is None and arguments.output is not None:
        raise InputError("--output works only with --predict. Add --predict NEW, or leave it out.")
    if arguments.probability and arguments.predict is None and arguments.save_model is None:
        raise InputError(
            "--probability works only with --predict or --save-model. Add one of them, or leave "
            "--probability out."
        )


def _from_scene(document: Document, arguments: argparse.Namespace) -> Inputs:
    if isinstance(document.content, HandIn):
        raise InputError(f"{arguments.file.name} is a hand-in. Mark it with svmstudio grade.")
    if not isinstance(document.content, Scene):
        raise InputError(f"{arguments.file.name} is a lesson. Open it with svmstudio --lesson.")
    scene = adjusted(document.content, arguments)
    _check_can_test(arguments, scene.task)
    notes = (*_encoding_notes(document), *document.warnings, *unused_settings(scene, arguments))
    if arguments.holdout is None:
        return Inputs(scene, notes)
    validation = Validation(share=arguments.holdout, seed=scene.validation.seed)
    split = hold_out(replace(scene, validation=validation))
    return Inputs(split, notes, undone_tuning=Tuning.of(scene))


def _from_table(table: Table, arguments: argparse.Namespace) -> Inputs:
    wishes, held_out = wishes_of(arguments), None
    choice = choice_for(table, wishes)
    _check_can_test(arguments, choice.task)
    if arguments.holdout is not None:
        held_out = rows_to_hold_out(table, choice, arguments.holdout)
    source = Source.of(table, choice, (DataFile.of(arguments.file, table),), held_out)
    notes = (*_encoding_notes(table), *source.dataset.notes)
    return Inputs(scene_of(source, wishes), notes, source)


def _encoding_notes(opened: Table | Document) -> list[str]:
    if not opened.encoding_note:
        return []
    return [f"{opened.encoding_note} Use --encoding to choose another encoding."]


def _check_can_test(arguments: argparse.Namespace, task: Task) -> None:
    flags = [f"--{name}" for name in ("test", "holdout") if getattr(arguments, name) is not None]
    if flags and task == Task.FEATURES:
        raise InputError(
            f"The model kpca makes no predictions, so it cannot be tested. Leave out {flags[0]}."
        )
