"""Take the labels from another file or sheet, row by row."""

from dataclasses import replace
from pathlib import Path

from svmstudio.base import InputError, count
from svmstudio.base.wording import listed
from svmstudio.data.columns.label_inference import guess_label, usable_columns
from svmstudio.data.columns.other_tables import sheets_of
from svmstudio.data.columns.source import DataFile, digest_of_file, origin_of
from svmstudio.data.tables.reading import read_table
from svmstudio.data.tables.table import ColumnRole, Table
from svmstudio.scene.document.scene import Scene


def read_labels(path: Path, table: Table, file: DataFile | None) -> tuple[Table, DataFile]:
    """Read the sheet that has a label for each of the table's rows.

    The path may also be just the name of a sheet of the table's own file.
    """
    if file and file.path and str(path) in table.sheets and not path.exists():
        labels = read_table(file.path, str(path))
        return labels, DataFile.of(file.path, labels)
    is_same_file = bool(file and file.digest and digest_of_file(path) == file.digest)
    labels = read_table(path)
    fitting = [
        sheet
        for sheet in sheets_of(path, labels)
        if len(sheet) == len(table) and not (is_same_file and sheet.sheet == table.sheet)
    ]
    narrow = [sheet for sheet in fitting if len(sheet.columns) <= 2] or fitting
    if len(narrow) > 1:
        raise InputError(
            f"Any of the sheets {listed([str(each.sheet) for each in narrow])} of {path.name} "
            "could hold the labels. Save the right one as a file of its own."
        )
    if is_same_file and not narrow:
        raise InputError(
            f"{path.name} has no other sheet with {count(len(table), 'row')}. Choose the file that "
            "holds the labels."
        )
    labels = narrow[0] if narrow else labels
    return labels, DataFile.of(path, labels)


def joined(table: Table, labels: Table) -> Table:
    """Return the table with one more column: the labels that another file holds, row by row."""
    if len(labels) != len(table):
        raise InputError(
            f"{labels.name} has {count(len(labels), 'row')}, but {table.name} has {len(table):,}. "
            "The labels must be in the same order as the rows, with one for each row."
        )
    index = guess_label(labels, (), None).label
    column = labels.columns[(usable_columns(labels) or [-1])[-1] if index is None else index]
    is_taken = not labels.has_header or column.name in {other.name for other in table.columns}
    name = f"label from {labels.name}" if is_taken else column.name
    plain = (
        replace(c, role=ColumnRole.PLAIN) if c.role == ColumnRole.LABEL else c
        for c in table.columns
    )
    return replace(table, columns=(*plain, replace(column, name=name, role=ColumnRole.LABEL)))


def with_test_labels(table: Table, labels: Table, scene: Scene) -> Table:
    """Return a test file's table, with its labels under the name and at the place of training's."""
    *columns, label = joined(table, labels).columns
    origin = origin_of(scene)
    if origin is None or (wanted := origin.conventions.label) is None:
        return replace(table, columns=(*columns, label))
    if origin.conventions.is_derived(wanted):
        raise InputError(
            f"A formula makes the label {wanted.name}, for the test rows too. Leave out the file "
            "of test labels."
        )
    columns = [column for column in columns if column.name != wanted.name or not table.has_header]
    position = len(columns) if table.sparse else wanted.position
    columns.insert(position, replace(label, name=wanted.name))
    return replace(table, columns=tuple(columns))
