import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select
from svmstudio.data.tables.reading import read_table
from svmstudio.data.writers.points_csv import points_csv
from tests.data.writers.cases import NASTY, trained_on


def read_back(trained, folder):
    (folder / "points.csv").write_bytes(points_csv(trained))
    return read_table(folder / "points.csv")


def numbers(trained, folder):
    return {column.name: column.numbers for column in read_back(trained, folder).columns}


def cells(trained, delimiter=","):
    text = io.StringIO(points_csv(trained).decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=delimiter))


@pytest.mark.parametrize(
    ("model", "added"),
    [
        ("svc", ["class", "alpha", "f", "xi"]),
        ("nu-svc", ["class", "alpha", "f", "xi"]),
        ("squared-hinge", ["class", "alpha", "f", "xi"]),
        ("svr", ["class", "alpha", "f", "xi"]),
        ("nu-svr", ["class", "alpha", "f", "xi"]),
        ("logistic", ["class", "c", "f"]),
        ("rls", ["class", "c", "f"]),
        ("fisher", ["class", "c", "f"]),
        ("one-class", ["alpha", "f", "xi"]),
        ("kpca", ["component 1", "component 2"]),
    ],
)
def test_every_machine_reads_back_in_the_users_units(tmp_path, model, added):
    trained = trained_on(model=model, scale=True, components=2)
    read = numbers(trained, tmp_path)
    assert list(read) == [*trained.features, *added]
    assert np.array_equal(np.transpose([read[name] for name in trained.features]), trained.points)
    f = trained.fitted.decisions(trained.fitted.data.points)[0]
    np.testing.assert_allclose(read.get("f", read.get("component 1")), f, atol=1e-9)


def test_alpha_and_slack_are_the_classifiers(tmp_path):
    trained = trained_on(("-1", "1"), kernel="linear")
    read = numbers(trained, tmp_path)
    assert np.array_equal(read["alpha"], trained.fitted.alpha)
    np.testing.assert_allclose(read["xi"], np.maximum(0, 1 - read["class"] * read["f"]), atol=1e-7)


def test_slack_is_the_distance_outside_the_tube(tmp_path):
    read = numbers(trained_on(model="svr", kernel="linear", epsilon=0.2), tmp_path)
    outside = np.maximum(0, np.abs(read["class"] - read["f"]) - 0.2)
    np.testing.assert_allclose(read["xi"], outside, atol=1e-7)


def test_each_part_has_its_own_columns(tmp_path):
    trained = trained_on(("a", "b", "c"))
    read, last = numbers(trained, tmp_path), trained.fitted.solutions[2]
    assert len(read) == 4 + 2 * 3
    assert np.array_equal(read["alpha (c against b)"][last.problem.rows], last.alpha)
    assert not read["alpha (c against b)"][trained.fitted.data.labels == 0].any()
    np.testing.assert_allclose(read["f (c against b)"], last.expansion(trained.points))


def test_a_feature_keeps_a_name_that_a_result_would_take():
    header = cells(replace(trained_on(), features=("f", "alpha", "z")))[0]
    assert header == ["f", "alpha", "z", "class", "alpha (model)", "f (model)", "xi"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_is_a_formula_whatever_the_separator(delimiter):
    classes = (*NASTY[:2], "-2+3", " +A1", "a;=1+1;", "b\t=1\n=2", '"=3')
    trained = replace(trained_on(classes), features=("=A1", "\t@x", "\0-x"), label="+y")
    every = [cell for row in cells(trained, delimiter) for cell in row]
    assert any("1+1" in cell for cell in every)
    assert not [cell for cell in every if re.match(r"\s*(?:[=+@]|-(?![\d.e-]+(?:,|$)))", cell)]


def test_numeric_labels_stay_numbers_and_text_stays_whole():
    assert {row[3] for row in cells(trained_on(("−1", "+1")))[1:]} == {"-1", "+1"}
    written = {row[3] for row in cells(trained_on(NASTY))[1:]}
    assert written == {"'=1+1", "'@SUM(A1)", *NASTY[2:]}


def test_nasty_labels_read_back_as_the_same_classes(tmp_path):
    trained = replace(trained_on(NASTY), features=("# x", "a,b", "c;d"))
    table = read_back(trained, tmp_path)
    data = select(table, choose(table, "1,2,3", "class")).data
    assert np.array_equal(data.points, trained.points)
    assert len(set(zip(data.labels, trained.fitted.data.labels, strict=True))) == 4
    assert len(data.classes) == 4
