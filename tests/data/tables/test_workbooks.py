"""The same sheets give the same table as .xlsx, .xls and .ods."""

import io
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from svmstudio.base import InputError
from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select
from tests.support.saving import cells, names, workbook, zipped

SHEETS = {
    "About": [["Notes"]],
    "Data": [
        ["Trees"],
        [],
        ["day", "u", "v", "tree"],
        [date(2021, 3, 14), 1.234, 2, "oak"],
        [date(2021, 3, 15), 3, None, "elm"],
        [date(2021, 3, 16), 5.5, 6, "épicéa"],
        [date(2021, 3, 17), 7, 8, "oak"],
    ],
}
XLS = (Path(__file__).parent / "fixtures" / "trees.xls").read_bytes()  # It holds SHEETS.


def ods_cell(value):
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, date):
        return f'<table:table-cell office:value-type="date" office:date-value="{value}"/>'
    if isinstance(value, str):
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def ods_row(values, repeats=1):
    padding = '<table:table-cell table:number-columns-repeated="1000"/>'
    content = "".join(map(ods_cell, values)) + padding
    return f'<table:table-row table:number-rows-repeated="{repeats}">{content}</table:table-row>'


def ods(sheets, last_row=()):
    """Writes a spreadsheet that is padded with repeated cells and rows, as LibreOffice pads it."""
    tables = "".join(
        f'<table:table table:name="{name}">'
        f"{''.join(map(ods_row, rows))}{ods_row(last_row, 1_048_000)}</table:table>"
        for name, rows in sheets.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    content = f"<office:document-content {spaces}>{body}</office:document-content>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )


@pytest.fixture(params=[workbook(**SHEETS), XLS, ods(SHEETS)], ids=["xlsx", "xls", "ods"])
def content(request):
    return request.param


def test_the_sheet_of_data_is_found_and_read(read, content):
    table = read(content)
    assert (table.sheet, table.sheets) == ("Data", ("About", "Data"))
    assert names(table) == ["day", "u", "v", "tree"]
    assert [row[1:] for row in cells(table)] == [
        ["1.234", "2", "oak"], ["3", "", "elm"], ["5.5", "6", "épicéa"], ["7", "8", "oak"],
    ]  # fmt: skip


def test_date_cells_become_years(read, content):
    table = read(content)
    years = select(table, choose(table, "day", "u")).data.points[:, 0]
    assert ((years - 2021) * 365).tolist() == pytest.approx([72, 73, 74, 75])


def test_an_unknown_sheet_is_refused_with_the_known_ones(read, content):
    with pytest.raises(InputError, match=r"no sheet 'Old'.*About, Data"):
        read(content, "Old")


def test_a_workbook_that_is_cut_short_is_called_damaged(read, content):
    with pytest.raises(InputError, match="damaged"):
        read(content[: len(content) // 2])


def test_rows_that_an_ods_file_repeats_count_towards_the_limit(read):
    with pytest.raises(InputError, match="1,000,000 rows"):
        read(ods(SHEETS, last_row=[1, 2]))


def test_a_stray_cell_in_the_far_corner_does_not_stop_an_xlsx_file(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=SHEETS["Data"])))
    book["Data"]["XFD100000"] = "stray"
    book.save(file := io.BytesIO())
    table = read(file.getvalue())
    dataset = select(table, choose(table, "u"))
    assert (dataset.conventions.label.name, dataset.data.points[:, 0].tolist()) == (
        "tree",
        [1.234, 3, 5.5, 7],
    )
