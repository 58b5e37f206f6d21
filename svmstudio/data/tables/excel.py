"""Read Excel workbooks (.xlsx). A formula gives the value that was saved with it.

openpyxl streams the rows. Calamine, which reads the other workbooks, allocates the whole rectangle
around the cells, so one stray cell far from the data would cost gigabytes or make it refuse.
"""

import io
import warnings
import zipfile
from functools import partial
from typing import Any

from svmstudio.data.tables import excel_markup
from svmstudio.data.tables.archives import refuse_if_damaged, zip_members
from svmstudio.data.tables.table import Table
from svmstudio.data.tables.workbooks import table_from_workbook
from svmstudio.data.tables.worksheets import Worksheet


def is_excel(content: bytes) -> bool:
    names = zip_members(content)
    has_sheets = any(name.startswith("xl/") and name.endswith(".xml") for name in names)
    return has_sheets and "xl/workbook.bin" not in names  # That would be a binary .xlsb file.


def read_excel(content: bytes, sheet: str | None, every_row: bool) -> Table:
    import openpyxl

    # openpyxl warns of styles and extensions that it drops, none of which matter here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with refuse_if_damaged("Excel workbook"):
        content = excel_markup.as_transitional(content)
        workbook = openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=True, keep_links=False
        )
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = excel_markup.sheet_parts(archive)
            awaiting = excel_markup.awaits_calculation(archive)
            worksheets = {
                page.title: _worksheet(page, archive.read(parts[page.title]), awaiting)
                for page in workbook.worksheets
            }
        return table_from_workbook(worksheets, sheet, every_row)


def _worksheet(page: Any, markup: bytes, awaits_calculation: bool) -> Worksheet:
    page.reset_dimensions()  # Some programs record the wrong size.
    return Worksheet(
        values=partial(page.iter_rows, values_only=True),
        height=excel_markup.count_filled_rows(markup),
        visible=page.sheet_state == "visible",
        merges=excel_markup.merges(markup),
        uncalculated=list(excel_markup.uncalculated_cells(markup, awaits_calculation)),
    )
