from pathlib import Path

import pytest

from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select
from svmstudio.data.tables.reading import read_table

FOLDER = Path(__file__).parents[3] / "assets" / "data"


@pytest.mark.parametrize(
    ("name", "features", "counts"),
    [
        ("penguins.csv", 4, {"Adélie": 151, "Chinstrap": 68, "Gentoo": 123}),
        ("iris.csv", 4, {"setosa": 50, "versicolor": 50, "virginica": 50}),
        ("breast-cancer.csv", 30, {"benign": 357, "malignant": 212}),
    ],
)
def test_a_sample_opens_with_no_choices_to_make(name, features, counts):
    table = read_table(FOLDER / name)
    dataset = select(table, choose(table))
    assert dict(zip(dataset.data.classes, dataset.data.counts, strict=True)) == counts
    assert (dataset.data.points.shape[1], dataset.skipped) == (features, 0)
    assert dataset.notes == (f"The column to predict is {table.columns[-1].name}.",)
