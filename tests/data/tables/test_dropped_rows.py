"""A row that gives no case is counted, or keeps its place in a file to predict."""

import pytest

from tests.support.saving import cells, names, workbook

ARFF = "@relation r\n@attribute u numeric\n@attribute v numeric\n@data\n"
ORANGE = "u\tv\nc\tc\n\t\n"
WITH_GAP = [["1.5", "2"], ["", ""], ["3.5", "4"], ["5.5", "6"]]
DROPPED = {
    "commas": "u,v\n1.5,2\n,\n3.5,4\n5.5,6\n",
    "quoted": 'u,v\n1.5,2\n"",""\n3.5,4\n5.5,6\n',
    "tabs": "u\tv\n1.5\t2\n\t\n3.5\t4\n5.5\t6\n",
    "no header": "1.5;2\n;\n3.5;4\n5.5;6\n",
    "commented out": "u,v\n1.5,2\n# 9,9\n3.5,4\n5.5,6\n",
    "workbook": workbook(Data=[["u", "v"], [1.5, 2], [], [3.5, 4], [5.5, 6]]),
    "orange": ORANGE + "1.5\t2\n\t\n3.5\t4\n5.5\t6\n",
    "arff comment": ARFF + "1.5,2\n%9,9\n% later, after lunch\n3.5,4\n5.5,6\n",
    "libsvm comment": "1:1.5 2:2\n# 1 1:9 2:9\n# later\n1:3.5 2:4\n1:5.5 2:6\n",
    "json rows": "[[1.5, 2], [], [3.5, 4], [5.5, 6]]",
    "json null": "[[1.5, 2], null, [3.5, 4], [5.5, 6]]",
}
UNREADABLE = {
    "long row": "u,v\n1.5,2\n7,8,9\n3.5,4\n5.5,6\n",
    "short spaced row": "u v\n1.5 2\n7\n3.5 4\n5.5 6\n",
    "arff": ARFF + "1.5,2\n7,8,9\n3.5,4\n5.5,6\n",
    "orange long row": ORANGE + "1.5\t2\n7\t8\t9\n3.5\t4\n5.5\t6\n",
    "libsvm": "1:1.5 2:2\n1:x 2:1\n1:3.5 2:4\n1:5.5 2:6\n",
    "json records": '[{"u": 1.5, "v": 2}, null, {"u": 3.5, "v": 4}, {"u": 5.5, "v": 6}]',
}


@pytest.mark.parametrize("content", DROPPED.values(), ids=DROPPED)
def test_a_dropped_row_is_counted_and_named(read, content):
    table = read(content)
    assert (len(table), table.dropped_rows) == (3, 1)
    assert table.notes[-1].startswith("Skipped 1 ")


@pytest.mark.parametrize("content", (DROPPED | UNREADABLE).values(), ids=DROPPED | UNREADABLE)
def test_every_row_keeps_its_place_on_request(read, content):
    table = read(content, every_row=True)
    assert cells(table) == WITH_GAP
    assert table.dropped_rows == 0


def test_the_first_and_last_rows_keep_their_places(read):
    table = read("u,v\n,\n1.5,2\n3.5,4\n,\n", every_row=True)
    assert [row[0] for row in cells(table)] == ["", "1.5", "3.5", ""]


def test_a_blank_line_amid_one_column_is_a_row(read):
    assert cells(read("u\n1.5\n\n3.5\n\n", every_row=True)) == [["1.5"], [""], ["3.5"]]


@pytest.mark.parametrize("ids", [("T1", "T2", "T3", "T4"), ("ash", "elm", "wild oak", "red fir")])
def test_a_case_that_has_only_its_name_is_no_title_or_remark(read, ids):
    table = read("id,u,v\n{},,\n{},1,2\n{},3,4\n{},,\n".format(*ids))
    assert [row[0] for row in cells(table)] == list(ids)


def test_doubled_carriage_returns_make_no_empty_rows(read):
    assert cells(read("u\r\r\n1\r\r\n2\r\r\n", every_row=True)) == [["1"], ["2"]]


@pytest.mark.parametrize("every_row", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Trees\n\nu,v\n1.5,2\n\n3.5,4\n\nSource: a survey\n",
        "Trees,\n,\nu,v\ncm,kg\n1.5,2\n3.5,4\n,\nSource: a survey,\n",
        "# 2019 2020\n1.5 2\n3.5 4\n",
        "u,v\n1.5,2\n,\nu,v\n3.5,4\n",
        "u,v\n1.5,2\n# later, after lunch\n3.5,4\n",
        "u,v\n1.5,2\n3.5,4\n" + ",\n" * 500,
    ],
)
def test_what_surrounds_the_data_is_no_case(read, text, every_row):
    table = read(text, every_row=every_row)
    assert (len(table), table.dropped_rows) == (2, 0)


def test_a_row_of_totals_is_counted(read):
    assert read("name,u\noak,1\nelm,2\nTotal,3\n").dropped_rows == 1


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "first",
    [
        ["T0", "#1x", "T2", "T3", "#4x"],
        ["#1x", "T1", "T2", "T3", "T4"],
        ["#ff0000", "#00ff00", "#0000ff", "#123456", "#abcdef"],
        ["#1", "#2", "#3", "#4", "#5"],
        ["salt", "%fat", "sugar", "%water", "fibre"],
        ["here", "//host/a", "there", "//host/b", "away"],
    ],
    ids=" ".join,
)
def test_a_row_whose_first_cell_starts_like_a_comment_is_data(read, first, header, separator):
    rows = [[cell, f"{i}.5", f"{i % 2}"] for i, cell in enumerate(first)]
    lines = [["tag", "u", "kind"]] * header + rows
    table = read("# A survey\n" + "\n".join(map(separator.join, lines)))
    assert cells(table) == rows
    assert (names(table)[0] == "tag") == header


@pytest.mark.parametrize(
    "first",
    [["oak", "#elm", "elm"], ["T1", "#T2", "T3"], ["Ash", "# Elm", "Oak"], ["1", "%2", "3"]],
    ids=" ".join,
)
def test_a_row_that_was_made_into_a_comment_stays_out(read, first):
    table = read("name,u,kind\n" + "".join(f"{cell},1.5,a\n" for cell in first))
    assert (len(table), table.dropped_rows) == (2, 1)
