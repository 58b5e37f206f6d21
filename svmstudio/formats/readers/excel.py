"""This module reads Excel workbooks (.xlsx). A formula gives the value that was saved with it."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from svmstudio.errors import InputError
from svmstudio.formats.limits import check_shape
from svmstudio.formats.readers.archives import refuse_if_damaged, zip_members
from svmstudio.formats.readers.grid import NoRowsError, table_from_rows
from svmstudio.formats.readers.header_layout import filled_width, find_layout
from svmstudio.formats.readers.sheets import find_sheet
from svmstudio.formats.readers.splitting import Row, is_comment
from svmstudio.formats.table import Table

_HEAD_ROWS = 300


def is_excel(content: bytes) -> bool:
    return any(name.startswith("xl/") and name.endswith(".xml") for name in zip_members(content))


def read_excel(content: bytes, sheet: str | None) -> Table:
    import openpyxl

    # openpyxl warns of styles and extensions that it drops, none of which matter here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with refuse_if_damaged("Excel workbook"):
        workbook = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False
        )
        worksheets = {worksheet.title: worksheet for worksheet in workbook.worksheets}
        filled = [name for name, worksheet in worksheets.items() if next(_rows(worksheet), None)]
        offered = [name for name in filled if worksheets[name].sheet_state == "visible"] or filled
        if sheet is None:
            sheet, table = _first_with_data({name: worksheets[name] for name in offered})
        else:
            sheet = find_sheet(sheet, list(worksheets))
            table = _table(worksheets[sheet])
    sheets = tuple(name for name in worksheets if name in offered or name == sheet)
    return replace(table, sheets=sheets if len(sheets) > 1 else (), sheet=sheet)


def _first_with_data(worksheets: dict[str, Any]) -> tuple[str, Table]:
    """Return the name and table of the first sheet of data, skipping covers and notes.

    If no sheet is clearly one of data, the one whose numeric columns have the most cells is used.
    """
    tables: dict[str, Table] = {}
    errors: list[str] = []
    for name, worksheet in worksheets.items():
        try:
            table = tables[name] = _table(worksheet)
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


def _table(worksheet: Any) -> Table:
    rows = _rows(worksheet)
    top = list(islice(rows, _HEAD_ROWS))
    width = max((len(cells) for _, cells in top), default=0)
    if len(top) == _HEAD_ROWS:
        check_shape(_count_filled_rows(worksheet) - find_layout(top, False).start, width)
    padded = ((line, cells + [""] * (width - len(cells))) for line, cells in chain(top, rows))
    return table_from_rows(padded)


def _count_filled_rows(worksheet: Any) -> int:
    """Count the rows that end in a value. Parsing a million of them would take minutes."""
    with worksheet._get_source() as source:
        markup = source.read()
    return int(markup.count(b"</v></c></row>") + markup.count(b"</is></c></row>"))


def _rows(worksheet: Any) -> Iterator[Row]:
    worksheet.reset_dimensions()  # Some programs record the wrong size.
    for line, values in enumerate(worksheet.iter_rows(values_only=True), 1):
        check_shape(line // 2, 1)  # Formatting alone can reach Excel's last row.
        cells = [_text(value) for value in values]
        width = filled_width(cells)
        if width and not (width == 1 and is_comment(cells[0])):
            yield line, cells[:width]


def _text(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value)
        # A fourth decimal keeps 1.234 from ever being taken for thousands.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value)
