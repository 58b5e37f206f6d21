"""A second file can be read with the decimal mark of the first."""

import pytest

from svmstudio.data.tables.table import with_decimal_mark
from tests.support.saving import workbook


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("u;v\n2.410;6,1\n6.308;5,5\n", [",", ","]),
        ("u;v\n2;6,1\n6;5,5\n", [",", ","]),
        ("u;v\n2;6,125\n6;5,525\n", [",", ","]),
        ("u,v\n2,6.1\n6,5.5\n", [".", "."]),
        ("u;v;w\n2;6.1;1,5\n6;5.5;2,5\n", ["", ".", ","]),
        ("u,v\n2,6\n6,5\n", ["", ""]),
        ("u\tv\n2,410\t6\n6,308\t5\n", ["", ""]),
    ],
)
def test_each_column_records_the_mark_of_its_file(read, text, marks):
    assert [column.decimal_mark for column in read(text).columns] == marks


@pytest.mark.parametrize(
    ("text", "mark", "values"),
    [
        ("u;v\n2.310;7\n5;6\n", ",", [2310, 5]),
        ("u;v\n2,310;7\n5;6\n", ".", [2310, 5]),
        ("u\tv\n2,310\t7\n5\t6\n", ",", [2.31, 5]),
        ("u;v\n2.000;7\n2;6\n", ",", [2000, 2]),
    ],
)
def test_the_other_mark_settles_numbers_that_could_mean_either(read, text, mark, values):
    column = with_decimal_mark(read(text).columns[0], mark)
    assert column.numbers.tolist() == values
    assert column.ambiguity == ""
    assert column.decimal_mark == mark


@pytest.mark.parametrize(
    "content",
    [
        "u;v\n2.310;7\n5.5;6\n",
        "u,v\n2.310,7.5\n5,6\n",
        workbook(Data=[["u", "v"], [2.315, 7], [5, 6]]),
    ],
    ids=["by the column", "by another column", "by being stored as numbers"],
)
def test_a_mark_that_the_file_proves_is_kept(read, content):
    column = read(content).columns[0]
    assert with_decimal_mark(column, ",") is column


def test_the_note_gives_the_new_reading(read):
    column = with_decimal_mark(read("u;v\n2.310;7\n5;6\n").columns[0], ",")
    assert column.notes == ("In u, '2.310' was read as 2310.",)
