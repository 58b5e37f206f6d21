from svmstudio.data.tables import table as tables
from svmstudio.data.tables.table import Column

LINES = "1 1:2.5 2:1 3:0 5:4\n-1 2:3 5:4\n# 1 1:1\n1 1:nan 2:3 5:4\n-1 1:7 2:1 5:inf\n"


def facts(column):
    cells = [column.cell(row) for row in range(column.n_rows)]
    return cells, column.distinct, column.is_integer


def test_a_sparse_column_is_described_without_being_filled_in(read, monkeypatch):
    table = read(LINES, every_row=True)
    features = table.columns[:-1]
    wanted = [facts(Column(column.name, column.numbers)) for column in features]
    assert wanted[0] == (["2.5", "0", "", "", "7"], 3, False)
    monkeypatch.delattr(tables, "dense")
    assert len(table) == 5
    assert [facts(column) for column in features] == wanted
