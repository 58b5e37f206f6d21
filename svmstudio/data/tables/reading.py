"""Read a table from a file or pasted text, and detect the format by content."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from svmstudio.base import InputError
from svmstudio.base.wording import listed
from svmstudio.data.tables import limits
from svmstudio.data.tables.archives import decompress
from svmstudio.data.tables.arff import is_arff, read_arff
from svmstudio.data.tables.dates import mark_dates
from svmstudio.data.tables.decoding import decode
from svmstudio.data.tables.delimited import read_delimited
from svmstudio.data.tables.excel import is_excel, read_excel
from svmstudio.data.tables.json_tables import is_json, read_json
from svmstudio.data.tables.libsvm import is_libsvm, read_libsvm
from svmstudio.data.tables.lines import check_text_size, split_lines
from svmstudio.data.tables.matlab import is_matlab, read_matlab
from svmstudio.data.tables.numpy_files import is_npy, is_npz, read_npy, read_npz
from svmstudio.data.tables.orange import apply_name_flags, is_orange, read_orange
from svmstudio.data.tables.own_exports import mark_results
from svmstudio.data.tables.row_ids import mark_id_columns
from svmstudio.data.tables.spreadsheets import is_ods, is_xls, read_ods, read_xls
from svmstudio.data.tables.table import Table
from svmstudio.data.tables.unsupported import refuse_unsupported_file, refuse_unsupported_text

# Each reader comes after the test that recognises its format. The first match reads the file.
WORKBOOK_READERS = ((is_excel, read_excel), (is_xls, read_xls), (is_ods, read_ods))
ARRAY_READERS = ((is_npz, read_npz), (is_npy, read_npy), (is_matlab, read_matlab))
TEXT_READERS: tuple[tuple[Callable[[list[str]], bool], Callable[[list[str], bool], Table]], ...] = (
    (is_arff, read_arff),
    (is_libsvm, read_libsvm),
    (is_orange, read_orange),
    (lambda _: True, read_delimited),
)


class UnreadableFileError(InputError):
    """The system could not read a file, whose content may be valid."""


def read_table(
    path: Path, sheet: str | None = None, encoding: str | None = None, *, every_row: bool = False
) -> Table:
    """Read a file. `sheet` names a worksheet, or a matrix in a MATLAB or NumPy file.

    With `every_row`, an empty or unreadable row keeps its place as a row of missing cells, so that
    predictions line up with the file.
    """
    try:
        table = _from_bytes(decompress(read_file_bytes(path)), sheet, encoding, every_row)
    except InputError as error:
        raise InputError(f"Cannot read {path.name or path}. {error}") from error.__cause__
    if table.sheets and sheet is None:
        note = (
            f"The sheet {table.sheet} was read. The file has these sheets: {listed(table.sheets)}."
        )
        table = replace(table, notes=(note, *table.notes))
    return _finalise(table, path.name)


def read_pasted(text: str) -> Table:
    try:
        limits.check_bytes(len(text))
        if not is_json(text):
            check_text_size(text.encode(errors="replace"), "utf-8", _from_text)
        return _finalise(_from_text(text), "Pasted table")
    except InputError as error:
        raise InputError(f"Cannot read the pasted text. {error}") from None


def read_file_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError("It is a folder. Choose a data file inside it.")
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:  # A pipe has no size to check first.
            return file.read(-1 if path.is_file() else limits.MAX_BYTES + 1)
    except FileNotFoundError:
        raise UnreadableFileError(
            f"There is no such file: {path}. Check its name and folder."
        ) from None
    except OSError as error:
        raise UnreadableFileError(
            f"{error.strerror or error}. Check that you have permission to read it, and that no "
            "other program has locked it."
        ) from None


def _from_bytes(content: bytes, sheet: str | None, encoding: str | None, every_row: bool) -> Table:
    for recognises, read_workbook in WORKBOOK_READERS:
        if recognises(content):
            return read_workbook(content, sheet, every_row)
    for recognises, read_arrays in ARRAY_READERS:
        if recognises(content):
            return read_arrays(content, sheet)
    refuse_unsupported_file(content)
    content = content.rstrip(b"\x1a")  # DOS marked the end of a file with this.
    decoded = decode(content, encoding)
    if not is_json(decoded.text):  # JSON may be one long line, so its reader measures it.
        check_text_size(content, decoded.encoding, _from_text)
    table = _from_text(decoded.text, every_row)
    if sheet is not None:
        raise InputError(
            "It is a text file, which has no sheets. Open it without choosing a sheet."
        )
    return replace(table, encoding=decoded.encoding, encoding_note=decoded.note)


def _from_text(text: str, every_row: bool = False) -> Table:
    refuse_unsupported_text(text)
    if is_json(text):
        return read_json(text, every_row)
    lines = split_lines(text)
    return next(read for recognises, read in TEXT_READERS if recognises(lines))(lines, every_row)


def _finalise(table: Table, name: str) -> Table:
    """Name the table, make its column names unique, and mark its dates, results and row IDs."""
    table = replace(table, columns=tuple(map(mark_dates, apply_name_flags(table.columns))))
    name_counts = Counter(column.name for column in table.columns)
    columns = tuple(
        replace(column, name=f"{column.name} (column {number})")
        if name_counts[column.name] > 1
        else column
        for number, column in enumerate(table.columns, 1)
    )
    table = mark_id_columns(mark_results(replace(table, name=name, columns=columns)))
    # The text of the other columns would only take up memory.
    columns = tuple(
        replace(column, read_typed=None) if column.read_typed and not column.is_id else column
        for column in table.columns
    )
    return replace(table, columns=columns)
