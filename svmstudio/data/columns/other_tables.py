"""Open a test file, or a file to predict, on the sheet that goes with the training file's."""

from contextlib import suppress
from pathlib import Path

from svmstudio.base import InputError
from svmstudio.base.wording import listed
from svmstudio.data.columns.source import DataFile, digest_of_file
from svmstudio.data.tables.reading import read_table
from svmstudio.data.tables.table import Table


def read_cases(path: Path, training: DataFile | None, encoding: str | None = None) -> Table:
    """Read a file to predict, with a place for every one of its rows."""
    return _read(path, training, encoding, every_row=True)


def read_tests(
    path: Path, training: DataFile | None, encoding: str | None = None, sheet: str | None = None
) -> Table:
    """Read a test file. If it is the training file, its one other sheet of that shape is meant."""
    if sheet is not None:
        return read_table(path, sheet)
    table = _read(path, training, encoding, every_row=False)
    if not (training and table.sheets and digest_of_file(path) == training.digest):
        return table
    others = [
        other
        for other in sheets_of(path, table)
        if other.sheet != table.sheet and len(other.columns) == len(table.columns)
    ]
    if len(others) > 1:
        raise InputError(
            f"{path.name} is the training file, and any of its sheets "
            f"{listed([str(other.sheet) for other in others])} could hold the test rows. Choose "
            "the sheet to test on (--test-sheet)."
        )
    return others[0] if others else table


def sheets_of(path: Path, table: Table) -> list[Table]:
    """Return each sheet of the table's file that holds a table."""
    tables = [] if table.sheets else [table]
    for sheet in table.sheets:
        with suppress(InputError):  # A sheet of notes holds no table.
            tables.append(read_table(path, sheet))
    return tables


def _read(path: Path, training: DataFile | None, encoding: str | None, every_row: bool) -> Table:
    """Read the training file's sheet if this file has it too. `encoding` never overrides UTF-8."""
    table, wanted = read_table(path, every_row=every_row), training and training.sheet
    sheet = wanted if wanted in table.sheets and wanted != table.sheet else None
    encoding = encoding if table.encoding_note else None
    return read_table(path, sheet, encoding, every_row=every_row) if sheet or encoding else table
