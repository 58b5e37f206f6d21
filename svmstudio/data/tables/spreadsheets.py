"""Read old Excel workbooks (.xls) and OpenDocument spreadsheets (.ods)."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from svmstudio.base import InputError
from svmstudio.base.optional_libraries import require
from svmstudio.data.tables import ods_markup
from svmstudio.data.tables.archives import refuse_if_damaged, zip_members
from svmstudio.data.tables.ods_markup import SpecialCells
from svmstudio.data.tables.table import Table
from svmstudio.data.tables.workbooks import table_from_workbook
from svmstudio.data.tables.worksheets import Merge, Worksheet

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_XLS_STREAMS = ("Workbook\0".encode("utf-16-le"), "Book\0".encode("utf-16-le"))
_XLS_FIRST_RECORD = b"\x09\x08\x10\0\0\x06\x05\0"


def is_xls(content: bytes) -> bool:
    if not content.startswith(b"\xd0\xcf\x11\xe0"):
        return False
    # The streams are named at the end of the file, which an incomplete download lacks.
    return any(mark in content for mark in (*_XLS_STREAMS, _XLS_FIRST_RECORD))


def is_ods(content: bytes) -> bool:
    if not {"mimetype", "content.xml"} <= set(zip_members(content)):
        return False
    return _member(content, "mimetype").startswith(_ODS_TYPE)


def read_xls(content: bytes, sheet: str | None, every_row: bool) -> Table:
    return _read(content, sheet, every_row, {})


def read_ods(content: bytes, sheet: str | None, every_row: bool) -> Table:
    markup = _member(content, "content.xml")
    ods_markup.check_size(markup)
    return _read(content, sheet, every_row, ods_markup.special_cells(markup))


def _read(
    content: bytes, sheet: str | None, every_row: bool, special: dict[int, SpecialCells]
) -> Table:
    calamine = require("python_calamine", "This kind of workbook", "Save it as .xlsx or .csv.")
    with refuse_if_damaged("workbook"):
        try:
            workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        except calamine.PasswordError:
            raise InputError("It is protected by a password. Save a copy without one.") from None
        worksheets = {}
        for index, metadata in enumerate(workbook.sheets_metadata):
            page = workbook.get_sheet_by_name(metadata.name)
            cells = special.get(index) or SpecialCells(_merges(page))
            worksheets[metadata.name] = Worksheet(
                values=partial(_values, page),
                height=page.height,
                visible=metadata.visible == calamine.SheetVisibleEnum.Visible,
                merges=cells.merges,
                uncalculated=cells.uncalculated,
            )
        return table_from_workbook(worksheets, sheet, every_row)


def _values(page: "CalamineSheet") -> Iterable[Sequence[object]]:
    if not page.height or page.start is None:
        return ()
    margin = [""] * page.start[1]  # Calamine leaves out the empty columns on the left.
    return ([*margin, *row] for row in page.iter_rows())


def _merges(page: "CalamineSheet") -> list[Merge]:
    ranges = page.merged_cell_ranges or ()
    return [Merge(top + 1, bottom + 1, left) for (top, left), (bottom, _) in ranges]


def _member(content: bytes, name: str) -> bytes:
    with refuse_if_damaged("workbook"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(name)
