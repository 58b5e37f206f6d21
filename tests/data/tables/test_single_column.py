"""A file of one column, such as a list of labels, keeps every row."""

import pytest

from tests.support.saving import cells, names, workbook

LABELS = [
    ["oak", "elm", "oak", "oak", "elm", "fir"],
    ["oak"] * 3 + ["elm"] * 3,
    ["1", "-1", "1", "1", "-1", "1"],
    ["0", "1", "2", "3", "4", "5"],
    ["1.5", "2.25", "3", "4", "5", "6"],
    ["1", "2", "other"] * 2,
    ["+", "-"] * 3,
    ["red oak", "wych elm"] * 3,
    ["poor", "very good", "poor", "very good", "not at all good", "poor"],
    ["class 1", "class 2"] * 3,
]


@pytest.mark.parametrize("header", [[], ["label"], ["Tree kind"]])
@pytest.mark.parametrize("labels", LABELS, ids=" ".join)
def test_every_label_is_read(read, labels, header):
    lines = header + labels
    for content in ("\n".join(lines) + "\n", workbook(Labels=[[line] for line in lines])):
        table = read(content)
        assert cells(table) == [[label] for label in labels]
        assert (names(table), table.has_header) == (header or ["column 1"], bool(header))


@pytest.mark.parametrize("gap", ["NA", "?", '""'])
def test_a_missing_label_keeps_its_row(read, gap):
    assert cells(read(f"kind\noak\n{gap}\nelm\noak\n")) == [["oak"], [""], ["elm"], ["oak"]]


def test_a_word_and_a_measurement_are_still_two_columns(read):
    assert cells(read("oak 12\noak 15\noak 19\nelm 7\n"))[0] == ["oak", "12"]


def test_a_first_row_of_words_that_recurs_is_data(read):
    rows = [["bell", "sharp", "bin"], ["flat", "mild", "keep"], ["bell", "mild", "bin"]] * 2
    assert cells(read("\n".join(map(",".join, rows)))) == rows
