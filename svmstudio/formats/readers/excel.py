"""This module reads Excel workbooks (.xlsx). A formula gives the value that was saved with it.

openpyxl streams the rows. Calamine, which reads the other workbooks, allocates the whole rectangle
around the cells, so one stray cell far from the data would cost gigabytes or make it refuse.
"""

import io
import warnings
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from svmstudio.formats.readers.archives import refuse_if_damaged, zip_members
from svmstudio.formats.readers.workbooks import Worksheet, table_from_workbook
from svmstudio.formats.table import Table


def is_excel(content: bytes) -> bool:
    names = zip_members(content)
    has_sheets = any(name.startswith("xl/") and name.endswith(".xml") for name in names)
    return has_sheets and "xl/workbook.bin" not in names  # That would be a binary .xlsb file.


def read_excel(content: bytes, sheet: str | None, every_row: bool) -> Table:
    import openpyxl

    # openpyxl warns of styles and extensions that it drops, none of which matter here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with refuse_if_damaged("Excel workbook"):
        workbook = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False
        )
        worksheets = {
            page.title: Worksheet(
                values=partial(_values, page),
                count_rows=partial(_count_filled_rows, page),
                visible=page.sheet_state == "visible",
            )
            for page in workbook.worksheets
        }
        return table_from_workbook(worksheets, sheet, every_row)


def _values(page: Any) -> Iterable[Sequence[object]]:
    page.reset_dimensions()  # Some programs record the wrong size.
    rows: Iterable[Sequence[object]] = page.iter_rows(values_only=True)
    return rows


def _count_filled_rows(page: Any) -> int:
    """Count the rows that end in a value. Parsing a million of them would take minutes."""
    with page._get_source() as source:
        markup = source.read()
    return int(markup.count(b"</v></c></row>") + markup.count(b"</is></c></row>"))
