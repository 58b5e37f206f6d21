"""The names of the columns are found wherever they stand, and go to the right columns."""

import pytest

from svmstudio.base import InputError
from tests.support.saving import cells, delimited, names, workbook

NAMES = ["hue", "edge", "shine"]
FEATURES = [[f"{i}.5", f"{9 - i}.25", f"{i % 4}.75"] for i in range(8)]


@pytest.mark.parametrize("save", [delimited, lambda rows: workbook(Data=rows)], ids=["csv", "xlsx"])
@pytest.mark.parametrize("classes", [("1", "2"), ("oak", "elm")], ids=" ".join)
@pytest.mark.parametrize(
    "above",
    [
        [[1, 2, 3, 4]],
        [["", 1, 2, 3]],
        [[2019, 2020, 2021, ""]],
        [[4.5, 5.25, 2.25, ""], [8, 8, 8, 8]],
        [["Tiles"], [1, 2, 3, 4]],
    ],
    ids=["numbering", "part numbering", "years", "statistics", "title"],
)
def test_numbers_above_the_header_are_not_data(read, save, classes, above):
    rows = [[*row, classes[i % 2]] for i, row in enumerate(FEATURES)]
    table = read(save([*above, [*NAMES, "class"], *rows]))
    assert (names(table), cells(table)) == ([*NAMES, "class"], rows)


@pytest.mark.parametrize("header", [[], [[*NAMES, "class"]]], ids=["no header", "header"])
def test_an_early_row_with_words_for_numbers_is_not_the_header(read, header):
    rows = [[*row, "oak"] for row in FEATURES]
    rows.insert(0 if header else 1, ["low", "high", "faint", "oak"])
    assert cells(read(delimited(header + rows))) == rows


@pytest.mark.parametrize("gap", ["", "\n"], ids=["close", "apart"])
@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("classes", [("1", "2"), ("BRICK", "SKY")], ids=" ".join)
@pytest.mark.parametrize("first", [True, False], ids=["first", "last"])
def test_a_header_may_name_only_the_features(read, first, classes, separator, gap):
    def with_class(row, cell):
        return [cell, *row] if first else [*row, cell]

    rows = [with_class(row, classes[i % 2]) for i, row in enumerate(FEATURES)]
    table = read(separator.join(NAMES) + "\n" + gap + delimited(rows, separator))
    assert names(table) == with_class(NAMES, "column 1" if first else "column 4")
    assert cells(table) == rows


def test_a_short_header_is_refused_where_either_end_may_be_unnamed(read):
    with pytest.raises(InputError, match="Name every column"):
        read(delimited([NAMES, *([*row, "1.5"] for row in FEATURES)]))
