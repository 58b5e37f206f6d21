"""This module reads old Excel workbooks (.xls) and OpenDocument spreadsheets (.ods)."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from svmstudio.errors import InputError
from svmstudio.formats.limits import check_shape
from svmstudio.formats.readers.archives import refuse_if_damaged, zip_members
from svmstudio.formats.readers.workbooks import Worksheet, table_from_workbook
from svmstudio.formats.table import Table
from svmstudio.optional_libraries import require

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_XLS_STREAMS = ("Workbook\0".encode("utf-16-le"), "Book\0".encode("utf-16-le"))
_XLS_FIRST_RECORD = b"\x09\x08\x10\0\0\x06\x05\0"
_SHEET_OR_ROW = re.compile(rb"<table:table(-row)?(?:\s[^>]*)?>")
_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,15})""")


def is_xls(content: bytes) -> bool:
    if not content.startswith(b"\xd0\xcf\x11\xe0"):
        return False
    # The streams are named at the end of the file, which an incomplete download lacks.
    return any(mark in content for mark in (*_XLS_STREAMS, _XLS_FIRST_RECORD))


def is_ods(content: bytes) -> bool:
    if not {"mimetype", "content.xml"} <= set(zip_members(content)):
        return False
    return _member(content, "mimetype").startswith(_ODS_TYPE)


def read_ods(content: bytes, sheet: str | None, every_row: bool) -> Table:
    _check_ods_size(_member(content, "content.xml"))
    return read_spreadsheet(content, sheet, every_row)


def read_spreadsheet(content: bytes, sheet: str | None, every_row: bool) -> Table:
    calamine = require("python_calamine", "This kind of workbook", "Save it as .xlsx or .csv.")
    with refuse_if_damaged("workbook"):
        try:
            workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        except calamine.PasswordError:
            raise InputError("It is protected by a password. Save a copy without one.") from None
        worksheets = {}
        for metadata in workbook.sheets_metadata:
            page = workbook.get_sheet_by_name(metadata.name)
            worksheets[metadata.name] = Worksheet(
                values=partial(_values, page),
                count_rows=partial(_height, page),
                visible=metadata.visible == calamine.SheetVisibleEnum.Visible,
            )
        return table_from_workbook(worksheets, sheet, every_row)


def _values(page: "CalamineSheet") -> Iterable[Sequence[object]]:
    return page.iter_rows() if page.height else ()


def _height(page: "CalamineSheet") -> int:
    return page.height


def _member(content: bytes, name: str) -> bytes:
    with refuse_if_damaged("workbook"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(name)


def _check_ods_size(markup: bytes) -> None:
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
