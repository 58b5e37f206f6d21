"""Tables in JSON, in each of the shapes that programs write."""

import json

import pandas as pd
import pytest

from svmstudio.base import InputError
from svmstudio.course.format.reading import read_file
from svmstudio.data.tables import limits
from tests.support.saving import cells, names

COLUMNS = {"u": [1.234, None, 3], "wet": [True, False, True], "tree": ["oak", "elm", "épicéa"]}
FRAME = pd.DataFrame(COLUMNS)
CELLS = [["1.234", "TRUE", "oak"], ["", "FALSE", "elm"], ["3", "TRUE", "épicéa"]]
SHAPES = {
    **{shape: FRAME.to_json(orient=shape) for shape in ("records", "split", "index", "columns")},
    "table": FRAME.to_json(orient="table", index=False),
    "lines": FRAME.to_json(orient="records", lines=True),
    "lists": json.dumps(COLUMNS, indent=2),
    "rows": json.dumps([list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_every_shape_gives_the_same_table_and_is_not_taken_for_a_scene(tmp_path, text, encoding):
    (path := tmp_path / "table.json").write_text(text, encoding=encoding)
    table = read_file(path)
    assert (names(table), cells(table)) == (list(COLUMNS), CELLS)


@pytest.mark.parametrize("orient", ["index", "columns"])
@pytest.mark.parametrize("index", [["r0", "r1", "r2"], ["Oslo", "Rome", "Lima"]], ids=" ".join)
@pytest.mark.parametrize("rows", [2, 3])
def test_named_rows_are_told_from_columns_by_their_mixed_values(read, orient, index, rows):
    table = read(FRAME.set_axis(index)[:rows].to_json(orient=orient))
    assert (names(table), cells(table)) == (list(COLUMNS), CELLS[:rows])


@pytest.mark.parametrize("orient", ["index", "columns"])
@pytest.mark.parametrize("rows", [4, 12])
def test_named_rows_of_numbers_are_told_from_columns(read, orient, rows):
    frame = pd.DataFrame({f"case {i}": {"u": i / 2, "v": 1.5, "class": i % 2} for i in range(rows)})
    table = read(frame.T.to_json(orient=orient))
    assert (names(table), len(table)) == (["u", "v", "class"], rows)


def test_an_object_may_hold_a_list_for_each_row(read):
    table = read(json.dumps({f"r{i}": [i + 0.5, "oak"] for i in range(3)}))
    assert cells(table) == [["0.5", "oak"], ["1.5", "oak"], ["2.5", "oak"]]


def test_records_may_reorder_and_omit_their_keys(read):
    table = read('[{"u": 1, "v": "2.5"}, {"v": 4, "u": 3}, {"u": 5}]')
    assert cells(table) == [["1", "2.5"], ["3", "4"], ["5", ""]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"u": 1},\n{"u": }]', "breaks at line 2, column 7"),
        ('[{"u": 1}, {"u": {"v": 2}}]', "row 2 of its JSON, u holds a list or an object"),
        ('{"u": [1, 2], "v": [3]}', "2 values for u, but 1 for v"),
        ('{"columns": ["u", "v"], "data": [[1, 2], [3]]}', "Row 2 has 1 value"),
        ('{"theme": "dark"}', "not a table"),
        ('```json\n[{"u": 1}]\n```', "code fence"),
        ("[]", "no rows"),
    ],
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_too_many_records_are_refused_before_they_are_parsed(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert len(read(json.dumps([{"u": 1}] * 10))) == 10
    with pytest.raises(InputError, match="10 rows"):
        read(json.dumps([{"u": 1}] * 20) + " broken")
