"""Sheets as people lay them out, and as programs other than Excel save them."""

import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from svmstudio.base import InputError
from tests.data.tables.test_workbooks import ods
from tests.support.saving import cells, names, workbook, zipped

FIXTURES = Path(__file__).parent / "fixtures"
HEADER = ["length", "girth", "mass", "species"]
DATA = [HEADER, *([i + 0.5, i % 7, 40 - i, ("dace", "rudd")[i % 2]] for i in range(30))]


def merged(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows)))
    for cell_range in ranges:
        book["Data"].merge_cells(cell_range)
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(content, *replacements):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        members = {name: text.replace(old, new) for name, text in members.items()}
    return zipped(members)


@pytest.mark.parametrize("save", [lambda sheets: workbook(**sheets), ods], ids=["xlsx", "ods"])
@pytest.mark.parametrize(
    "first",
    [
        [["Column", "Least", "Most"], *([name, 1, 9.5] for name in HEADER)],
        [["Column", "Least", "Most"], *([name, 1, 9.5] for name in HEADER + list("abcdefghijklm"))],
        [["", *HEADER[:3]], *([name, 1.5, 2, 3] for name in ("count", "mean", "min", "max"))],
        [["Version", "Year", "Change"], *([i, 2020 + i, f"Mended row {i}"] for i in range(6))],
        [["Step", "Remark"], *([i, f"Weigh fish number {i}"] for i in range(40))],
    ],
    ids=["code book", "long code book", "statistics", "history", "method"],
)
def test_a_sheet_of_notes_with_numbers_is_passed_over(read, save, first):
    table = read(save({"Sheet1": first, "Sheet2": DATA}))
    assert (table.sheet, table.sheets) == ("Sheet2", ("Sheet1", "Sheet2"))
    assert "Sheet1, Sheet2" in table.notes[0]


def test_the_first_sheet_of_data_wins_over_a_longer_one_like_it(read):
    assert read(workbook(Train=DATA[:9], Test=DATA)).sheet == "Train"


def test_a_sheet_of_notes_is_not_read_in_place_of_unreadable_data(read):
    data = [[*row, "=A2*2"] for row in DATA]
    with pytest.raises(InputError, match=r"sheet Data was not read.*formulas"):
        read(workbook(About=[["Year", "Fish"], [2020, 30]], Data=data))


# LibreOffice saved this sheet as the two fixtures.
TREES = merged(
    [
        [None, "Trees"], [None, "size", None, "tree"], [None, "u", "v"],
        [None, 1.5, 2, "oak"], [None, 2.5, 3], [None, 3.5, 4],
        [None, 4.5, 5, "elm"], [None, 5.5, 6], [None, 6.5, 7],
    ],
    "B1:D1", "B2:C2", "D2:D3", "D4:D6", "D7:D8",
)  # fmt: skip


@pytest.mark.parametrize(
    "content",
    [TREES, (FIXTURES / "merged.xls").read_bytes(), (FIXTURES / "merged.ods").read_bytes()],
    ids=["xlsx", "xls", "ods"],
)
def test_a_merged_cell_belongs_to_each_of_its_rows(read, content):
    table = read(content)
    assert names(table) == ["u", "v", "tree"]
    assert [row[2] for row in cells(table)] == ["oak", "oak", "oak", "elm", "elm", ""]


def test_a_row_that_is_merged_with_the_next_is_one_case(read):
    table = read(merged([["u", "v"], [1.5, 2], [], [3.5, 4]], "A2:A3", "B2:B3"))
    assert (cells(table), table.dropped_rows) == ([["1.5", "2"], ["3.5", "4"]], 0)


FORMULAS = workbook(Data=[[*HEADER, "size"], *([*row, "=A2*2"] for row in DATA[1:])])
ODS_FORMULA = '<table:table-cell office:value-type="string"><text:p>=</text:p></table:table-cell>'


@pytest.mark.parametrize(
    "content",
    [
        FORMULAS,
        workbook(Data=[HEADER, *(["=B2", *row[1:]] for row in DATA[1:])]),
        workbook(Data=[HEADER, *[["=RAND()"] * 4] * 3]),
        edited(FORMULAS, ("<v />", "<v>0</v>"), ("<v></v>", "<v>0</v>")),
        edited(
            ods({"Data": [[*row, "="] for row in DATA]}),
            (ODS_FORMULA, '<table:table-cell table:formula="of:=[.A2]*2"/>'),
        ),
    ],
    ids=["label", "feature", "every cell", "zeros in place of results", "ods"],
)
def test_a_column_of_formulas_that_were_never_calculated_is_refused(read, content):
    with pytest.raises(InputError, match=r"formulas.*never been calculated.*save it again"):
        read(content)


def test_a_formula_gives_its_saved_result(read):
    table = read(edited(FORMULAS, ("<v />", "<v>7</v>"), ("<v></v>", "<v>7</v>")))
    assert table.columns[-1].numbers.tolist() == [7] * 30


def test_totals_that_were_never_calculated_do_not_stop_the_data(read):
    assert len(read(workbook(Data=[*DATA, ["Total", "=SUM(B2:B31)", "=SUM(C2:C31)"]]))) == 30


def test_a_strict_open_xml_workbook_is_read(read):
    usual = workbook(Data=DATA)
    strict = edited(
        usual,
        *(
            (f"schemas.openxmlformats.org/{part}/2006/", f"purl.oclc.org/ooxml/{part}/")
            for part in ("spreadsheetml", "officeDocument", "drawingml")
        ),
        ("<workbook ", '<workbook conformance="strict" '),
    )
    assert cells(read(strict)) == cells(read(usual))
