import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.base import InputError
from svmstudio.base.typed_lists import typed_numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1,1,10", [0.1, 1, 10]),
        ("1,10,100,1000", [1, 10, 100, 1000]),
        (" {.01, .03 ,1e3,} ", [0.01, 0.03, 1000]),
        ("[1 2  3]", [1, 2, 3]),
        ("0,1; 0,5; 1", [0.1, 0.5, 1]),
        ("1/8, 2^-2, 2**3, 10⁻⁶, 10^{-3}, 5×10^2", [0.125, 0.25, 8, 1e-6, 1e-3, 500]),
        ("−1, inf, ∞", [-1, math.inf, math.inf]),
        ("1,1", [1, 1]),
        ("10^-6..10^6", [float(f"1e{k}") for k in range(-6, 7)]),
        ("1e-2..1e2", [0.01, 0.1, 1, 10, 100]),
        ("100..0.1", [100, 10, 1, 0.1]),
        ("1..1000", [1, 10, 100, 1000]),
        ("1..10", list(range(1, 11))),
        ("2 to 5", [2, 3, 4, 5]),
        ("2^0..2^3", [1, 2, 4, 8]),
        ("2^-5, 2^-3, ..., 2^15", [2.0**k for k in range(-5, 16, 2)]),
        ("2^3, 2^1, …, 2^-15", [2.0**k for k in range(3, -16, -2)]),
        ("0.1, 0.2, ..., 0.8", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]),
        ("1, 10, ..., 100", [1, 10, 100]),
        ("1, 10, ..., 10000", [1, 10, 100, 1000, 10000]),
        ("1, 2, ..., 1024", [2.0**k for k in range(11)]),
        ("1, 2, 4, ..., 16", [1, 2, 4, 8, 16]),
        ("1, 2, ..., 8", [1, 2, 3, 4, 5, 6, 7, 8]),
        ("0,5; 1,125; 2,25", [0.5, 1.125, 2.25]),
        ("0,125; 1,250", [0.125, 1.25]),
        ("0.01..1, inf", [0.01, 0.1, 1, math.inf]),
    ],
)
def test_lists_as_people_type_them(text, values):
    assert typed_numbers(text, 100) == values


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no values"),
        ("1, ten", "“ten” is not a number"),
        ("nan", "not a number"),
        ("1,000", "one number or two"),
        ("100, 1,000, 10,000", "one number or two"),
        ("0,1, 0,5", "one number or two"),
        ("100; 1,000", "Write 1.000 or 1000"),
        ("..5", "a number on each side"),
        ("0.3..7", "equal steps or equal ratios"),
        ("1, 1, ..., 5", "equal steps or equal ratios"),
        ("1, 2, ..., 32", "by adding or by multiplying"),
        ("1, 2, 4, ..., 100", "equal steps or equal ratios"),
        ("10-3, 10-2", "Write a power as"),
        ("1/0", "not a number"),
        ("1e400", "not a number"),
        ("0..inf", "equal steps or equal ratios"),
        ("0..1e15", "more than 100 values"),
        (",".join(["1"] * 101), "more than 100 values"),
    ],
)
def test_an_unclear_list_is_refused_with_the_cause(text, words):
    with pytest.raises(InputError, match=words):
        typed_numbers(text, 100)


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=6), st.sampled_from([",", ", "]))
def test_written_numbers_are_read_back(values, separator):
    assert typed_numbers(separator.join(map(repr, values)), 10) == values


@given(st.text("0123456789.,; ^-e/()*…⁻²", max_size=14))
def test_any_text_gives_numbers_or_a_message(text):
    try:
        values = typed_numbers(text, 50)
    except InputError:
        return
    assert 0 < len(values) <= 50
    assert not any(map(math.isnan, values))
