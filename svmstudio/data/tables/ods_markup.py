"""Find in an OpenDocument spreadsheet's XML what Calamine does not give."""

import re
from dataclasses import dataclass, field

from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.worksheets import Cell, Merge

_SHEET_OR_ROW = re.compile(rb"<table:table(-row)?(?:\s[^>]*)?>")
_SHEET_ROW_OR_CELL = re.compile(rb"<table:(?:covered-)?table(-row|-cell)?(?:\s[^>]*)?/?>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,15})""")
_ROW_SPAN = re.compile(rb"""number-rows-spanned=["'](\d{1,15})""")


@dataclass
class SpecialCells:
    """One sheet's merged cells, and its formulas that have no result."""

    merges: list[Merge] = field(default_factory=list)
    uncalculated: list[Cell] = field(default_factory=list)


def special_cells(markup: bytes) -> dict[int, SpecialCells]:
    """Return the special cells of the sheets, by their positions from 0."""
    sheets: dict[int, SpecialCells] = {}
    if b"number-rows-spanned" not in markup and b"table:formula" not in markup:
        return sheets
    sheet, line, next_line, column = SpecialCells(), 0, 1, 0
    for tag in _SHEET_ROW_OR_CELL.finditer(markup):
        if not tag[1]:
            sheet, next_line = sheets.setdefault(len(sheets), SpecialCells()), 1
        elif tag[1] == b"-row":
            line, next_line, column = next_line, next_line + 1 + _extra_repeats(tag[0]), 0
        else:
            if span := _ROW_SPAN.search(tag[0]):
                sheet.merges.append(Merge(line, line + int(span[1]) - 1, column))
            if b"table:formula" in tag[0] and not _has_result(tag):
                sheet.uncalculated.append(Cell(line, column))
            column += 1 + _extra_repeats(tag[0])
    return sheets


def _has_result(tag: re.Match[bytes]) -> bool:
    is_empty = tag[0].endswith(b"/>") or tag.string.startswith(b"</", tag.end())
    return not is_empty or b"value=" in tag[0]


def check_size(markup: bytes) -> None:
    """Measure the sheets before they are parsed, since a tiny file can repeat a cell endlessly.

    Empty cells after the last value do not count, because programs pad each sheet with them.
    """
    rows = width = cells = earlier_cells = 0
    for tag in _SHEET_OR_ROW.finditer(markup):
        if not tag[1]:
            rows, width, cells, earlier_cells = 0, 0, 0, earlier_cells + cells
            continue
        rows += 1 + _extra_repeats(tag[0])
        end = tag.end() if tag[0].endswith(b"/>") else markup.find(b"</table:table-row>", tag.end())
        if end < 0:
            return  # The parser will report the damage.
        last_value = markup.rfind(b"office:value", tag.end(), end)
        if last_value >= 0:
            filled = markup[tag.end() : markup.find(b">", last_value)]
            written = filled.count(b"<table:table-cell") + filled.count(b"<table:covered")
            width = max(width, written + _extra_repeats(filled))
            cells = rows * width
            check_shape(rows - 1, width, other_cells=earlier_cells)  # One row may be the header.


def _extra_repeats(markup: bytes) -> int:
    return sum(max(0, int(times) - 1) for times in _REPEATS.findall(markup))
