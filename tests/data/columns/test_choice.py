"""Choosing columns, and turning them into data."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.base import InputError
from svmstudio.data.columns.cases import with_test_table
from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select
from svmstudio.data.tables.reading import read_pasted
from svmstudio.svm.machines.options import Task
from tests.support.saving import delimited
from tests.support.tables import scene_of_table

NOISE = np.random.default_rng(0).normal(size=(4, 60)).round(4)
SIDES = np.arange(60) // 30
COLUMNS = {
    "a": NOISE[0], "b": NOISE[1], "c": NOISE[2], "x": NOISE[0], "y": NOISE[1],
    "far": NOISE[3] + 9 * SIDES, "wide": NOISE[2] - 9 * SIDES, "curve": NOISE[1] ** 2,
    "k": SIDES, "tree": np.array(["oak", "elm"])[SIDES], "sex": np.array(["f", "m"] * 30),
    "year": 2007 + np.arange(60) % 3, "User ID": 1000 + 7 * np.arange(60),
    "n": np.arange(1, 61), "t": np.arange(60), "class_id": SIDES,
}  # fmt: skip


def table_with(header):
    names = header.split(",")
    return read_pasted(delimited([names, *zip(*(COLUMNS[name] for name in names), strict=True)]))


@pytest.mark.parametrize(
    ("header", "features", "label", "task", "is_certain"),
    [
        ("a,b,k", "a,b", "k", Task.CLASSIFY, False),
        ("k,a,b", "a,b", "k", Task.CLASSIFY, False),
        ("x,y,k", "x,y", "k", Task.CLASSIFY, False),
        ("n,a,b,k", "a,b", "k", Task.CLASSIFY, False),
        ("a,class_id,b", "a,b", "class_id", Task.CLASSIFY, True),
        ("User ID,sex,a,b,k", "a,b", "k", Task.CLASSIFY, False),
        ("tree,far,a,wide,b,sex,year", "far,a,wide,b,year", "tree", Task.CLASSIFY, False),
        ("x,y", "x", "y", Task.REGRESS, False),
        ("t,y", "t", "y", Task.REGRESS, True),
        ("a,b,c,curve", "a,b,c", "curve", Task.REGRESS, False),
        ("a,b", "a", "b", Task.REGRESS, False),
    ],
)
def test_a_file_opens_on_every_numeric_feature(header, features, label, task, is_certain):
    table = table_with(header)
    choice = choose(table)
    conventions = select(table, choice).conventions
    assert conventions.input_names == tuple(features.split(","))
    assert (conventions.label.name, choice.task) == (label, task)
    assert (choice.other_labels is None) == is_certain


def test_fit_takes_every_numeric_column_but_the_label_and_ids():
    table = table_with("User ID,sex,a,b,year,k")
    assert choose(table).features == choose(table, task=Task.NOVELTY).features == (2, 3, 4)
    assert choose(table, task=Task.NOVELTY).label is None


def test_columns_are_typed_by_name_or_number():
    table = read_pasted('id,"size, cm",Mass,k\n1,2,3,0\n2,4,5,1\n')
    assert choose(table, "size, cm, mass", "k") == choose(table, "2,3", "4")
    assert choose(table, "3,1").features == (2, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"features": "a,tre"}, "no column 'tre'. Did you mean tree"),
        ({"features": "0,1"}, "from 1 to 4"),
        ({"features": "a,b", "label": "1"}, "a is chosen twice"),
        ({"label": "a", "task": Task.CLASSIFY}, "too many to be classes"),
        ({"label": "tree", "task": Task.REGRESS}, "regression needs numbers"),
    ],
)
def test_refusals_name_the_cause(options, cause):
    table = table_with("a,b,c,tree")
    with pytest.raises(InputError, match=cause):
        select(table, choose(table, **options))


def dataset_of(text, features=None, label=None, **changes):
    table = read_pasted(text)
    return select(table, replace(choose(table, features, label), **changes))


def test_labels_are_spelt_one_way_and_sorted_by_value():
    dataset = dataset_of("u,class\n1,10\n2,+2\n3,2.0\n4,02\n5,-1\n6,-1\n", task=Task.CLASSIFY)
    assert dataset.data.classes == ("-1", "2", "10")
    assert dataset.data.labels.tolist() == [2, 1, 1, 1, 0, 0]
    assert dataset.notes[1:] == ("Class 10 has only one row. Check for a mistyped label.",)


def test_signs_and_none_are_classes_not_gaps():
    dataset = dataset_of("u,class\n1,+\n2,-\n3,none\n4,NA\n")
    assert (dataset.data.classes, dataset.skipped) == (("+", "-", "none"), 1)


GAPS = "u,v,spare,k\n1,2,,a\nNA,4,0,b\n5,oops,0,a\n9,6,0,\n3,8,0,b\n"


def test_only_gaps_in_the_used_columns_skip_a_row():
    dataset = dataset_of(GAPS, "u,v", "k")
    assert (dataset.data.points.tolist(), dataset.skipped) == ([[1, 2], [3, 8]], 3)
    assert "'oops', in row 3" in dataset.notes[-2]
    assert dataset.notes[-1].startswith("Skipped 3 rows with no value for u, v, k.")


def test_features_are_filled_on_request_but_labels_never():
    scene = scene_of_table(GAPS, "u,v", "k", fill_missing=True)
    assert scene.points == pytest.approx(np.array([[1, 2], [3, 4], [5, 14 / 3], [3, 8]]))
    assert scene.source.dataset.skipped == 1


SOILS = "u,soil,k\n1,sand,a\n2,clay,b\n3,loam,a\n6,sand,b\n"


def test_a_categorical_feature_has_a_flag_for_each_category():
    scene = scene_of_table(SOILS, "u,soil", "k")
    assert scene.axes == ("u", "soil=clay", "soil=loam", "soil=sand")
    assert scene.points[1].tolist() == [2, 1, 0, 0]


def like(training_text, test_text, features=None, **changes):
    scene = scene_of_table(training_text, features, **changes)
    tested, _ = with_test_table(scene, read_pasted(test_text))
    return tested.data_of(tested.tests.points, tested.tests.labels)


def test_a_test_file_keeps_the_training_encodings_means_and_classes():
    test = like(SOILS, "K,soil,u\nb,loam,7\nA1,sand,\n", "u,soil", fill_missing=True)
    assert test.points.tolist() == [[7, 0, 1, 0], [3, 0, 0, 1]]
    assert (test.classes, test.labels.tolist()) == (("a", "b", "A1"), [1, 2])


def test_a_test_file_with_no_header_goes_by_position():
    assert like(SOILS, "7,loam,b\n8,loam,b\n").points[:, 0].tolist() == [7, 8]


def test_a_libsvm_test_file_may_have_fewer_features():
    test = like("1 1:1 3:2\n-1 2:1\n", "1 1:5\n1 2:6\n")
    assert (test.points.tolist(), test.labels.tolist()) == ([[5, 0, 0], [0, 6, 0]], [1, 1])


@pytest.mark.parametrize(
    ("text", "cause"), [("w,k\n1,a\n2,b\n", "no column u"), ("1,2,3,a\n2,3,4,a\n", "has 4 columns")]
)
def test_a_test_file_with_other_columns_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        like(SOILS, text)
