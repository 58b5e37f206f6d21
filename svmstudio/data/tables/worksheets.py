"""Make a table from one sheet of a workbook, whichever library has opened it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

from svmstudio.base import InputError, count
from svmstudio.data.tables.cells import as_cell
from svmstudio.data.tables.grid import NoRowsError, table_from_rows
from svmstudio.data.tables.header_layout import filled_width, find_layout
from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.orange import is_orange, read_orange
from svmstudio.data.tables.splitting import Row, is_comment
from svmstudio.data.tables.table import Table

_HEAD_ROWS = 300
# A column with no more formulas than this may only have totals below its data.
_MAX_SUMMARY_FORMULAS = 10


class Cell(NamedTuple):
    """A cell's line counts from 1, and its column from 0."""

    line: int
    column: int


class Merge(NamedTuple):
    """The lines of a merged cell, and the first of its columns."""

    first_line: int
    last_line: int
    column: int


@dataclass(frozen=True)
class Worksheet:
    """A worksheet gives its rows on demand, from the cell A1 onwards."""

    values: Callable[[], Iterable[Sequence[object]]]
    height: int
    """The number of its filled rows, counted roughly and without converting them."""
    visible: bool
    merges: Sequence[Merge] = ()
    uncalculated: Sequence[Cell] = ()
    """The formulas that were saved without a result."""

    def is_blank(self) -> bool:
        return not self.uncalculated and next(_rows(self), None) is None

    def preview(self, rows: int) -> Table | None:
        """Return a table of the first rows, or None if they make none."""
        try:
            return _table(islice(_rows(self), rows), 0, every_row=False)
        except InputError:
            return None

    def table(self, every_row: bool) -> Table:
        try:
            table = _table(_rows(self), self.height, every_row)
        except NoRowsError:
            _refuse_uncalculated(self.uncalculated, 0)
            raise
        if not self.uncalculated:
            return table
        _refuse_uncalculated(self.uncalculated, len(table))
        note = (
            f"Found {count(len(self.uncalculated), 'formula')} with no saved result, starting at "
            f"line {self.uncalculated[0].line:,}, and treated each as a missing value."
        )
        return replace(table, notes=(*table.notes, note))


def _refuse_uncalculated(cells: Sequence[Cell], rows: int) -> None:
    """Refuse a sheet in which much of a column is unknown, since the label may be that column."""
    for column, formulas in Counter(cell.column for cell in cells).most_common(1):
        if formulas > min(_MAX_SUMMARY_FORMULAS, rows / 2):
            raise InputError(
                f"The formulas in column {column + 1:,} have never been calculated, so the file "
                "holds no values for them. Open it in Excel or LibreOffice, recalculate it, and "
                "save it again."
            )


def _table(rows: Iterator[Row], height: int, every_row: bool) -> Table:
    top: list[Row] = []
    filled: list[Row] = []
    while len(filled) < _HEAD_ROWS and (row := next(rows, None)):
        top.append(row)
        filled += [row] if row[1] else []
    width = max((len(cells) for _, cells in filled), default=0)
    if len(filled) == _HEAD_ROWS:
        check_shape(height - find_layout(filled).start, width)
    if is_orange([_tabbed(cells) for _, cells in filled[:3]]):
        lines = [_tabbed(cells or [""] * width) for _, cells in chain(top, rows)]
        return read_orange(lines, every_row)
    padded = (
        (line, cells and cells + [""] * (width - len(cells))) for line, cells in chain(top, rows)
    )
    return table_from_rows(padded, every_row)


def _tabbed(cells: list[str]) -> str:
    return "\t".join(" ".join(cell.split()) for cell in cells)


def _rows(worksheet: Worksheet) -> Iterator[Row]:
    """Yield the filled rows and the empty ones between them, with merged cells filled downwards."""
    merges_at: dict[int, list[Merge]] = defaultdict(list)
    for merge in worksheet.merges:
        merges_at[merge.first_line].append(merge)
    unknown = set(worksheet.uncalculated)
    spanning: list[tuple[Merge, str]] = []
    last_line = 0  # Every line up to this one has been dealt with.
    for line, values in enumerate(worksheet.values(), 1):
        check_shape(line // 2, 1)  # Formatting alone can reach Excel's last row.
        cells = [as_cell(value) for value in values]
        if unknown:
            cells = ["" if (line, i) in unknown else cell for i, cell in enumerate(cells)]
        cells = cells[: filled_width(cells)]
        spanning = [(merge, text) for merge, text in spanning if line <= merge.last_line]
        if not cells:
            # A row that holds only the lower parts of merged cells is no row of its own.
            last_line = line if spanning and last_line == line - 1 else last_line
            continue
        for merge, text in spanning:
            cells += [""] * (merge.column + 1 - len(cells))
            cells[merge.column] = text
        spanning += [(m, cells[m.column]) for m in merges_at.get(line, ()) if m.column < len(cells)]
        if last_line:
            yield from ((empty, []) for empty in range(last_line + 1, line))
        if len(cells) > 1 or not is_comment(cells[0]):
            yield line, cells
            last_line = line
        elif last_line:
            last_line = line
