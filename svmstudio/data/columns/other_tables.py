"""Open a test file, or a file to predict, on the sheet that goes with the training file's."""

from contextlib import suppress
from pathlib import Path

from svmstudio.base import InputError
from svmstudio.data.columns.source import DataFile, digest_of_file
from svmstudio.data.tables.phrases import listed
from svmstudio.data.tables.reading import read_table
from svmstudio.data.tables.table import Table


def read_cases(path: Path, training: DataFile | None, encoding: str | None = None) -> Table:
    """Read a file to predict, with a place for every one of its rows."""
    return _read(path, training, encoding, every_row=True)


def read_tests(path: Path, training: DataFile | None, encoding: str | None = None) -> Table:
    """Read a test file. If it is the training file, its one other sheet of that shape is meant."""
    table = _read(path, training, encoding, every_row=False)
    if not (training and table.sheets and digest_of_file(path) == training.digest):
        return table
    others = []
    for sheet in table.sheets:
        with suppress(InputError):  # A sheet of notes holds no table.
            other = read_table(path, sheet)
            others += [other] * (sheet != table.sheet and len(other.columns) == len(table.columns))
    if len(others) > 1:
        raise InputError(
            f"{path.name} is the training file, and any of its sheets "
            f"{listed([str(other.sheet) for other in others])} could hold the test rows. Save the "
            "right one as a file of its own."
        )
    return others[0] if others else table


def _read(path: Path, training: DataFile | None, encoding: str | None, every_row: bool) -> Table:
    """Read the training file's sheet if this file has it too. `encoding` never overrides UTF-8."""
    table, wanted = read_table(path, every_row=every_row), training and training.sheet
    sheet = wanted if wanted in table.sheets and wanted != table.sheet else None
    encoding = encoding if table.encoding_note else None
    return read_table(path, sheet, encoding, every_row=every_row) if sheet or encoding else table
