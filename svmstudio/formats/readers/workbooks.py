"""This module finds the table in a workbook, whichever library has opened it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from svmstudio.errors import InputError
from svmstudio.formats.limits import check_shape
from svmstudio.formats.readers.cells import cell_text
from svmstudio.formats.readers.grid import NoRowsError, table_from_rows
from svmstudio.formats.readers.header_layout import filled_width, find_layout
from svmstudio.formats.readers.orange import is_orange, read_orange
from svmstudio.formats.readers.sheets import find_sheet
from svmstudio.formats.readers.splitting import Row, is_comment
from svmstudio.formats.table import Table

_HEAD_ROWS = 300


@dataclass(frozen=True)
class Worksheet:
    """A worksheet gives its rows on demand, and can count them without converting them."""

    values: Callable[[], Iterable[Sequence[object]]]
    count_rows: Callable[[], int]
    visible: bool


def table_from_workbook(
    worksheets: dict[str, Worksheet], sheet: str | None, every_row: bool
) -> Table:
    filled = [name for name, worksheet in worksheets.items() if next(_rows(worksheet), None)]
    offered = [name for name in filled if worksheets[name].visible] or filled
    if sheet is None:
        sheet, table = _first_with_data({name: worksheets[name] for name in offered}, every_row)
    else:
        sheet = find_sheet(sheet, list(worksheets))
        table = _table(worksheets[sheet], every_row)
    sheets = tuple(name for name in worksheets if name in offered or name == sheet)
    return replace(table, sheets=sheets if len(sheets) > 1 else (), sheet=sheet)


def _first_with_data(worksheets: dict[str, Worksheet], every_row: bool) -> tuple[str, Table]:
    """Return the name and table of the first sheet of data, skipping covers and notes.

    If no sheet is clearly one of data, the one whose numeric columns have the most cells is used.
    """
    tables: dict[str, Table] = {}
    errors: list[str] = []
    for name, worksheet in worksheets.items():
        try:
            table = tables[name] = _table(worksheet, every_row)
        except NoRowsError:
            continue
        except InputError as error:
            errors.append(f"The sheet {name} was not read. {error}")
            continue
        if len(table) > 3 and _numeric_columns(table) > 1:
            return name, replace(table, notes=(*errors, *table.notes))
    if errors:
        raise InputError(errors[0])
    if not tables:
        raise NoRowsError
    return max(tables.items(), key=lambda item: len(item[1]) * _numeric_columns(item[1]))


def _numeric_columns(table: Table) -> int:
    return sum(column.numeric for column in table.columns)


def _table(worksheet: Worksheet, every_row: bool) -> Table:
    rows = _rows(worksheet)
    top = list(islice(rows, _HEAD_ROWS))
    width = max((len(cells) for _, cells in top), default=0)
    if len(top) == _HEAD_ROWS:
        check_shape(worksheet.count_rows() - find_layout(top, False).start, width)
    padded = _padded(chain(top, rows), width)
    if is_orange([_tabbed(cells) for _, cells in top[:3]]):
        return read_orange([_tabbed(cells or [""] * width) for _, cells in padded], every_row)
    return table_from_rows(padded, every_row)


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """Give the rows one width, and put back the empty rows between them."""
    previous = None
    for line, cells in rows:
        if previous and line > previous + 1:
            yield from ((empty, []) for empty in range(previous + 1, line))
        previous = line
        yield line, cells + [""] * (width - len(cells))


def _tabbed(cells: list[str]) -> str:
    return "\t".join(" ".join(cell.split()) for cell in cells)


def _rows(worksheet: Worksheet) -> Iterator[Row]:
    for line, values in enumerate(worksheet.values(), 1):
        check_shape(line // 2, 1)  # Formatting alone can reach Excel's last row.
        cells = [cell_text(value) for value in values]
        width = filled_width(cells)
        if width and not (width == 1 and is_comment(cells[0])):
            yield line, cells[:width]
