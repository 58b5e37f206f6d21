"""Choose the sheet of a workbook that is most plainly a table of data."""

import re
from collections.abc import Iterable
from dataclasses import replace

from svmstudio.base import InputError
from svmstudio.data.tables.grid import NoRowsError
from svmstudio.data.tables.sheets import find_sheet
from svmstudio.data.tables.table import Table
from svmstudio.data.tables.worksheets import Worksheet

_PREVIEW_ROWS = 100
_NOTES = re.compile(
    r"about|notes?|read ?me|info(rmation)?|summary|contents|cover|legend|key|metadata|variables"
    r"|code ?book|(data )?dictionary|descriptions?|instructions",
    re.IGNORECASE,
)


def table_from_workbook(
    worksheets: dict[str, Worksheet], sheet: str | None, every_row: bool
) -> Table:
    filled = [name for name, worksheet in worksheets.items() if not worksheet.is_blank()]
    offered = [name for name in filled if worksheets[name].visible] or filled
    if sheet is None and len(offered) > 1:
        sheet, table = _first_with_data({name: worksheets[name] for name in offered}, every_row)
    elif sheet is None and not offered:
        raise NoRowsError
    else:
        sheet = offered[0] if sheet is None else find_sheet(sheet, list(worksheets))
        table = worksheets[sheet].table(every_row)
    sheets = tuple(name for name in worksheets if name in offered or name == sheet)
    return replace(table, sheets=sheets if len(sheets) > 1 else (), sheet=sheet)


def _first_with_data(worksheets: dict[str, Worksheet], every_row: bool) -> tuple[str, Table]:
    """Return the name and table of the first sheet of data that can be read."""
    errors: list[str] = []
    for name in _sheets_of_data(worksheets):
        try:
            table = worksheets[name].table(every_row)
        except InputError as error:
            errors.append(f"The sheet {name} was not read. {error}")
        else:
            return name, replace(table, notes=(*errors, *table.notes))
    raise InputError(errors[0])


def _sheets_of_data(worksheets: dict[str, Worksheet]) -> list[str]:
    """Return the sheets in order, without covers, notes and summaries."""
    previews = {
        name: table for name, sheet in worksheets.items() if (table := sheet.preview(_PREVIEW_ROWS))
    }
    if not previews:
        return list(worksheets)
    scores = {name: _score(table) for name, table in previews.items()}
    for name, table in previews.items():
        others = (other for other in previews.values() if other is not table)
        if _describes(table, others):
            scores[name] /= 100
        if _NOTES.fullmatch(name.strip()):  # A long table is data, whatever its name.
            scores[name] /= 4
    best = max(scores, key=scores.__getitem__)
    return [
        name
        for name, table in previews.items()
        # The training sheet may be much shorter than a test sheet with the same columns.
        if 2 * scores[name] >= scores[best]
        or (len(table) > 3 and table.has_header and _names(table) == _names(previews[best]))
    ]


def _score(table: Table) -> float:
    """Score a table by its rows, if it has two columns of numbers or a few of categories."""
    columns = sum(
        1 if column.numeric else 0.5 * (0 < column.distinct <= len(table) / 2)
        for column in table.columns
    )
    return len(table) * min(columns, 2) ** 2


def _describes(table: Table, others: Iterable[Table]) -> bool:
    """Return whether a table has a row for most columns of another, as a code book does."""
    lists = [
        {text.casefold() for text in column.texts}
        for column in table.columns[:3]
        if column.texts and 2 * column.distinct > len(table)
    ]
    return any(
        len(texts & names) > max(1, min(len(names), len(texts)) / 2)
        for names in (_names(other) for other in others if other.has_header)
        for texts in lists
    )


def _names(table: Table) -> set[str]:
    return {column.name.casefold() for column in table.columns}
