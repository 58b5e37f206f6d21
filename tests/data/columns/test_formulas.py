import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.base import InputError
from svmstudio.data.columns.shaping import Derived, Shaping, shaped
from tests.support.tables import table_of

FRAME = pd.DataFrame(
    {
        "a": [1.0, -2.0, 3.5, np.nan, 5.0],
        "b": [2.0, 4.0, 0.0, 1.0, -1.0],
        "a-b": [9.0, 8.0, 7.0, 6.0, 4.5],
        "bill length (mm)": [39.1, 40.0, 36.7, 41.0, 38.0],
        "2020": [1.5, 2.5, 3.5, 4.5, 0.5],
        "e": [7.0, 7.5, 7.0, 1.0, 0.0],
        "größe": [1.0, 2.0, 4.0, 8.0, 3.0],
        "kind": ["red", "dark red", "blue", None, "red"],
        "seen": ["2020-01-01", "2021-01-01", "2022-01-01", "2023-01-01", "2024-01-01"],
    }
)
TABLE = table_of(FRAME.to_csv(index=False))
a, b, NAN = FRAME.a.to_numpy(), FRAME.b.to_numpy(), np.nan


def computed(formula, table=TABLE):
    return shaped(table, Shaping((Derived("z", formula),))).columns[-1].numbers


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("a^2 - b", a**2 - b),
        ("-A² + 2·b", -(a**2) + 2 * b),
        ("a-b", a - b),
        ("[a-b] + `2020`", FRAME["a-b"] + FRAME["2020"]),
        ("Bill Length (mm)/größe", FRAME["bill length (mm)"] / FRAME["größe"]),
        ("e * pi", FRAME.e * np.pi),
        ("a / b", [0.5, -0.5, NAN, NAN, -5]),
        ("log(b)", [np.log(2), np.log(4), NAN, 0, NAN]),
        ("sign(b) + floor(a)", np.sign(b) + np.floor(a)),
        ("a > median(a)", [0, 0, 1, NAN, 1]),
        ("(b - mean(b)) / std(b)", (b - b.mean()) / b.std()),
        ("max(a, b) - max(b) + min(a*b)", np.maximum(a, b) - 4 - 8),
        ("0 < b <= 2", [1, 0, 0, 1, 0]),
        ("b = 4 | b ≠ b", [0, 1, 0, 0, 0]),
        ("a > 0 and b > 1", [1, 0, 0, 0, 0]),
        ("a > 0 or b > 0", [1, 1, 1, 1, 1]),
        ("a > 0 && b > 0", [1, 0, 0, NAN, 0]),
        ("not a > 0 or b < 0", [0, 1, 0, NAN, 1]),
        ("not not b > 0", [1, 1, 0, 1, 0]),
        ("kind not in (red, blue)", [0, 1, 0, NAN, 0]),
        ("if(a > 2, 1, -1)", [-1, -1, 1, NAN, 1]),
        ("kind == red", [1, 0, 0, NAN, 1]),
        ('kind != "dark red"', [1, 0, 1, NAN, 1]),
        ("kind in (“dark red”, Blue) and b > 0", [0, 1, 0, NAN, 0]),
        ("2 * (kind == 'blue')", [0, 0, 2, NAN, 0]),
        ("b in (-1, 4.0)", [0, 1, 0, 0, 1]),
        ("row % 2", [1, 0, 1, 0, 1]),
        ("seen >= 2022", [0, 0, 1, 1, 1]),
        ("3", [3] * 5),
    ],
)
def test_a_formula_gives_what_numpy_gives(formula, values):
    np.testing.assert_allclose(computed(formula), values)


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("a + größ", "character 5, “a + ▶größ”: there is no column größ. Did you mean größe?"),
        ("a > 2,5", "write a number as 2.5"),
        ("|a - 3|", "write abs(x)"),
        ("6 ÷ 2 – größ", "there is no column größ"),
        ("2a", "“2▶a”: an operator"),
        ("(a + b", "“(a + b▶”: “)” is needed"),
        ("average(a)", "there is no function average"),
        ("kind + 1", "kind holds text"),
        ("kind == green", "“kind == ▶green”: kind has no value green. Its values are blue, dark"),
        ("kind == dark red", "Put one in quotation marks"),
        ("'red' == kind", "must follow a column"),
        ("b == 2 or 4", "“b == 2 or ▶4”: this must be a comparison"),
        ("a and b > 1", "“▶a and b > 1”: this must be a comparison"),
        ("a > median", "median needs a column in brackets, as in median(a)"),
        ("[c]", "there is no column c"),
        ("log(-1 - größe)", "no finite value in any row"),
        ("mean(log(-größe))", "this statistic has no finite value"),
        ("__import__('os').system('x')", "there is no function __import__"),
        ("a.real", "an operator"),
        ("(" * 60 + "a" + ")" * 60, "nested too deeply"),
        ("a+" * 300 + "a", "the limit is 500"),
    ],
)
def test_a_wrong_formula_gets_a_message_that_points_at_the_place(formula, words):
    with pytest.raises(InputError, match=re.escape(words)):
        computed(formula)


def test_a_file_without_names_numbers_its_features_and_the_stored_formula_names_them():
    table = table_of("".join(f"{k % 2} {k * 1.5} {k * k / 7}\n" for k in range(12)))
    result = shaped(table, Shaping((Derived("z", "x1 - x₂"),), "y == 1"))
    np.testing.assert_allclose(result.columns[-1].numbers, [k * 1.5 - k * k / 7 for k in range(12)])
    assert result.shaping == Shaping((Derived("z", "column 2 - column 3"),), "column 1 == 1")
    assert shaped(table, Shaping(where="y > x1"), label=2).shaping.where == "column 3 > column 1"


@pytest.mark.parametrize(
    ("typed", "name", "formula"),
    [
        ("thrifty=mpg>median(mpg)", "thrifty", "mpg>median(mpg)"),
        (" is red = kind == red ", "is red", "kind == red"),
        ("z <- ifelse(a == 1, 1, 0)", "z", "ifelse(a == 1, 1, 0)"),
        ("a<-1", "a<-1", "a<-1"),
        ("a>=1", "a>=1", "a>=1"),
        ("a==1", "a==1", "a==1"),
    ],
)
def test_the_name_ends_at_the_first_plain_equals_sign(typed, name, formula):
    assert Derived.typed(typed) == (name, formula)


@pytest.mark.parametrize(
    ("shaping", "words"),
    [
        (Shaping((Derived("A", "b"),)), "already a column A"),
        (Shaping(where="a + b"), "not true or false"),
        (Shaping(where="a > 99"), "No row meets"),
        (Shaping(folds="fold"), "no column 'fold'"),
        (Shaping(tuple(Derived(f"z{k}", "a") for k in range(101))), "At most 100"),
    ],
)
def test_a_shaping_that_cannot_work_is_refused(shaping, words):
    with pytest.raises(InputError, match=words):
        shaped(TABLE, shaping)


PIECES = (
    *("a", "b", "kind", "red", "'red'", "row", "1", "1e999", "mean", "max", "if", "in", "not"),
    *("and", "or", "==", "<", "+", "-", "^", "²", "%", "(", ")", ",", "[", "]", "'"),
)


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9))
def test_any_formula_gives_a_message_or_a_column_that_its_stored_form_repeats(pieces):
    try:
        table = shaped(TABLE, Shaping((Derived("z", " ".join(pieces)),)))
    except InputError:
        return
    np.testing.assert_array_equal(
        computed(table.shaping.columns[0].formula), table.columns[-1].numbers
    )
    assert not np.isinf(table.columns[-1].numbers).any()


def test_y_is_the_label_of_a_libsvm_file_and_never_a_feature():
    assert computed("y + x2", table_of("1 1:2 2:3\n-1 1:4 2:5\n")).tolist() == [4, 4]
    with pytest.raises(InputError, match="no column y"):
        computed("y + x2", table_of("1:2 2:3\n1:4 2:5\n"))
