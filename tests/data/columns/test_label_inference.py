"""Guessing the label and the task, and saying what was guessed."""

import numpy as np
import pytest

from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select
from svmstudio.data.tables.reading import read_pasted
from svmstudio.svm.machines.options import Task
from tests.support.saving import delimited, names

CLASSIFY, REGRESS = Task.CLASSIFY, Task.REGRESS


def values_of(kind, rows, random):
    def shuffled(*values):
        return random.permutation(np.resize(values, rows))

    return {
        "real": random.normal(50, 10, rows).round(2),
        "binary": shuffled(0, 1),
        "code": shuffled(1, 2, 3, 4),
        "tens": shuffled(10, 20, 30, 40, 50, 60),
        "odd": shuffled(101, 205, 310, 420, 777, 950),
        "word": shuffled("ash", "elm", "fir"),
        "year": shuffled(2019, 2020, 2021),
        "serial": np.arange(1, rows + 1),
        "ticket": [f"{'QX/' if k % 4 == 0 else ''}{70_001 + 37 * k}" for k in range(rows)],
        "date": np.datetime64("2021-01-01") + np.arange(rows),
        "remark": ["wet", "torn"] + [""] * (rows - 2),
        "empty": [""] * rows,
    }[kind]


def table_of(layout, rows=40):
    """Makes a table from columns written as name:kind. The usual kind is a real number."""
    random = np.random.default_rng(rows)
    columns = [item.partition(":") for item in layout.split(",")]
    values = [values_of(kind or "real", rows, random) for _, _, kind in columns]
    return read_pasted(delimited([[name for name, _, _ in columns], *zip(*values, strict=True)]))


def name_of(table, index):
    return None if index is None else names(table)[index]


GUESSES = [
    # The columns, the label, the task and another likely label.
    ("site:word,u,v,Target:binary", "Target", CLASSIFY, None),
    ("Class:code,age,fare,Survived:binary", "Survived", CLASSIFY, "Class"),
    ("No:serial,Churned:binary,age,bill,plan:word", "Churned", CLASSIFY, "plan"),
    ("Überlebt:binary,Alter,Gewicht,Hafen:word", "Überlebt", CLASSIFY, "Hafen"),
    ("sprouted:binary,height,water,tray:word", "tray", CLASSIFY, "sprouted"),
    ("u,Espèce:word,v,w", "Espèce", CLASSIFY, None),
    ("u,v,Klasse:odd", "Klasse", CLASSIFY, None),
    ("u,v,k:tens", "k", CLASSIFY, None),
    ("u,v,k:binary,taken:date", "k", CLASSIFY, None),
    ("u,v,k:binary,notes:remark", "k", CLASSIFY, None),
    ("u,v,k:binary,fold:code", "k", CLASSIFY, "fold"),
    ("price,rating,liked:binary", "liked", CLASSIFY, "price"),
    ("age,attrition:binary,travel:word,salary", "attrition", CLASSIFY, "salary"),
    ("floor area,district:code,age,SalePrice", "SalePrice", REGRESS, "district"),
    ("Bezirk:code,Fläche,Alter,Kaufpreis", "Kaufpreis", REGRESS, "Bezirk"),
    ("bairro:word,área,idade,preço", "preço", REGRESS, "bairro"),
    ("区:code,面积,房龄,房价", "房价", REGRESS, "区"),
    ("Цена,площадь,возраст,район:code", "Цена", REGRESS, "район"),
    ("price,area,age,district:code", "price", REGRESS, "district"),
    ("sold on:date,price,area,bedrooms:code", "price", REGRESS, "bedrooms"),
    ("carat,cut:word,price,width,depth", "price", REGRESS, "cut"),
    ("price,advertising,demand", "demand", REGRESS, "price"),
    ("k:code,u,v,w", "k", CLASSIFY, None),
    ("u,soil type:code,v,w", "w", REGRESS, "soil type"),
    ("mpg,cylinders:code,power,mass", "mpg", REGRESS, "mass"),
    ("u,tree:word,v", "tree", CLASSIFY, "v"),
    ("u,k:code,v,w", "w", REGRESS, "k"),
    ("hours,club:word,papers:code,mark", "mark", REGRESS, "club"),
    ("u,tree:word,k:code,v,year:year", "tree", CLASSIFY, "k"),
    ("u,v,site:word", "site", CLASSIFY, None),
    ("x,y,sex:word", "sex", CLASSIFY, None),
    ("x,y", "y", REGRESS, None),
    ("sex:word,height,mass", "sex", CLASSIFY, "mass"),
    ("u,v,w", "w", REGRESS, None),
    ("day:date,level", "level", REGRESS, None),
    ("hours,score", "score", REGRESS, None),
    ("mood,left:binary,tenure,band:word", "band", CLASSIFY, "left"),
    ("X1,X2,X3,Y1,Y2", "Y2", REGRESS, "Y1"),
    ("weekday:word,warmth,guests", "weekday", CLASSIFY, "guests"),
]


@pytest.mark.parametrize("rows", [30, 300])
@pytest.mark.parametrize(("layout", "label", "task", "other"), GUESSES)
def test_the_guess_and_another_likely_column(layout, label, task, other, rows):
    table = table_of(layout, rows)
    choice = choose(table)
    assert (name_of(table, choice.label), choice.task) == (label, task)
    assert other is None or other in [name_of(table, index) for index in choice.other_labels]


@pytest.mark.parametrize(
    ("layout", "is_certain"),
    [
        ("u,v,class:word", True),
        ("Espèce:word,u,k:binary", True),
        ("u,v,k:binary", False),
        ("u,v,survived:binary", False),
        ("class:code,u,target:binary", False),
        ("Class:code,u,died:binary,v", False),
    ],
)
def test_only_a_single_column_that_is_named_as_the_label_is_certain(layout, is_certain):
    assert (choose(table_of(layout)).other_labels is None) == is_certain


def test_an_arff_file_puts_its_label_last(read):
    header = "@relation r\n@attribute oven {1,2}\n@attribute u real\n@attribute v real\n@data\n"
    choice = choose(read(header + "".join(f"{k % 2 + 1},{k}.5,{k * k}.25\n" for k in range(20))))
    assert (choice.label, choice.task, choice.other_labels) == (2, REGRESS, (0,))


@pytest.mark.parametrize(
    ("layout", "options", "label"),
    [
        ("area,zone:code,price", {"task": CLASSIFY}, "zone"),
        ("u,k:binary,target", {"task": CLASSIFY}, "k"),
        ("price,area,age,rooms:code", {"task": REGRESS}, "price"),
        ("price,acidity,quality:code", {"task": REGRESS}, "quality"),
        ("price,visitors", {"task": REGRESS}, "visitors"),
        ("area,zone:code,age,price", {"features": "area,age"}, "price"),
        ("area,age,price", {"features": "area,price"}, "age"),
    ],
)
def test_the_guess_respects_what_was_asked_for(layout, options, label):
    table = table_of(layout)
    assert name_of(table, choose(table, **options).label) == label


def test_a_model_without_a_label_keeps_every_quantity():
    assert choose(table_of("area,age,price"), task=Task.NOVELTY).features == (0, 1, 2)


def dataset_of(layout, features=None):
    table = table_of(layout)
    return select(table, choose(table, features))


def test_the_notes_name_the_label_and_every_column_left_out():
    dataset = dataset_of("docket:ticket,day:date,u,soil:word,species:empty,k:binary")
    assert dataset.conventions.input_names == ("u",)
    assert dataset.notes == (
        "The column to predict is k.",
        "Left out docket (row IDs or codes); day (dates); soil (text); "
        "species (named as the label, but empty).",
        "To use text and dates too, choose all the features.",
    )


def test_codes_are_not_taken_for_amounts_with_a_unit():
    rows = "".join(f"{1000 + 7 * k}AB{chr(65 + k)},{k} mm,{k}.5,{k % 2}\n" for k in range(20))
    table = read_pasted("tag,size,u,k\n" + rows)
    (about_units,) = (note for note in select(table, choose(table)).notes if "unit" in note)
    assert about_units.startswith("Left out size:")


def test_the_notes_count_the_features_that_were_passed_over():
    assert "The model uses 1 of 3 possible features." in dataset_of("u,v,w,k:binary", "v").notes


def test_all_means_every_column_but_the_label_and_ids():
    dataset = dataset_of("id:serial,day:date,u,soil:word,k:binary", "all")
    assert dataset.conventions.input_names == ("day", "u", "soil=ash", "soil=elm", "soil=fir")
    assert dataset_of("u,all,k:binary", "all").conventions.input_names == ("all",)


def test_text_is_used_unasked_if_there_are_no_numbers():
    assert dataset_of("soil:word,class:word").conventions.input_names == (
        "soil=ash",
        "soil=elm",
        "soil=fir",
    )
