"""The shape of the course, and the order in which it introduces its terms."""

import re

import pytest

from svmstudio.app.cli.main import main
from svmstudio.course.format.course import course, course_lesson, outline_of
from svmstudio.course.rules.cues import changes_picture
from tests.course.rules.terms import TERMS, pattern_of

RELEASED = (
    "rule margin support-vectors slack penalty dual lifting kernel-trick xor kernels mercer "
    "network smo optimisers validation path losses regression pca-fisher novelty real-data"
)
SYMBOLS = {
    "α": "dual",
    "ξ": "slack",
    "C": "slack",
    "φ": "lifting",
    "σ": "kernel-trick",
    "ε": "regression",
}


def test_the_released_lessons_keep_their_names_and_numbers(capsys):
    assert main(["lessons"]) == 0
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == list(course()) and names[:21] == RELEASED.split()
    assert main(["--lesson", "margins"]) == 2
    assert "Did you mean margin?" in capsys.readouterr().err


@pytest.mark.parametrize("name", course())
def test_a_lesson_predicts_demonstrates_recaps_and_ends_with_exercises(name):
    lesson, outline = course_lesson(name), outline_of(name)
    *taught, recap, first, second = lesson.steps
    assert recap.title == "Recap" and first.marked_exercise and second.marked_exercise
    assert lesson.key == name and len(outline.exercises) == 2
    assert outline.summary and outline.part and outline.minutes
    assert sum(any(m.stage.predict for m in step.snapshots) for step in taught) >= 2
    for step in taught:
        assert not step.snapshots[-1].stage.predict, "a prediction is never answered"
    assert any(changes_picture(snapshot) for step in taught for snapshot in step.snapshots[1:])


def texts_in_order():
    return [
        (name, text) for name in course() for s in course_lesson(name).steps for text in s.texts
    ]


@pytest.mark.parametrize("term", TERMS)
def test_no_term_is_used_before_it_is_introduced(term):
    word = pattern_of(term)
    first = next(text for _, text in texts_in_order() if word.search(text))
    assert any(word.search(bold) for bold in first.split("**")[1::2]), first


@pytest.mark.parametrize("symbol", SYMBOLS)
def test_no_symbol_is_used_before_its_lesson(symbol):
    word = re.compile(rf"(?<![A-Za-z]){symbol}(?![A-Za-z])")
    assert next(name for name, text in texts_in_order() if word.search(text)) == SYMBOLS[symbol]
