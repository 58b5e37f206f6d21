from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.course.format.course import course, course_lesson
from svmstudio.course.rules.markup import formulas_in
from svmstudio.workbench.words.spoken import spoken_formula, spoken_text


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"\alpha_i^2", "alpha sub i squared"),
        (r"\frac{2}{\|w\|}", "2 over (‖ w ‖)"),
        (r"\frac{a+b}{2}", "(a+b) over 2"),
        (r"\sqrt{x+1} \le C", "root of (x+1) ≤ C"),
        (r"e^{-\gamma d}", "e to the power (− gamma d)"),
        (r"\text{margin} = 0.5", "margin = 0.5"),
    ],
)
def test_a_formula_is_read_aloud(latex, words):
    assert spoken_formula(latex) == words


@pytest.mark.parametrize("typed", [r"$\xi < 1$,", r" $$\xi < 1,$$", r"<tt>$\xi &lt; 1$,</tt>"])
def test_a_picture_of_a_formula_gives_its_words(typed):
    html = f'<div>If <img src="data:," alt="{escape(typed)}" style=""> go on.</div>'
    assert spoken_text(html) == "If xi < 1, go on."


def test_a_table_keeps_its_rows():
    html = "<table><tr><td>α<sub>1</sub></td><td>2</td></tr><tr><td>b</td><td>3</td></tr></table>"
    assert spoken_text(html) == "α sub 1, 2\nb, 3"


def test_no_formula_of_the_course_keeps_its_markup():
    steps = [step for name in course() for step in course_lesson(name).steps]
    words = [spoken_formula(latex) for step in steps for latex in formulas_in(step.texts)]
    assert not [each for each in words if set(each) & set("\\{}^_")]


@given(st.lists(st.sampled_from(["{", "}", "^", "_", r"\frac", r"\sqrt", "\\", "x", " "])))
def test_a_faulty_formula_is_still_read(tokens):
    assert "end" in spoken_formula("".join(tokens) + "{" * 5000 + "end")
