"""The boxes and the messages of the lesson editor."""

import pytest
from PySide6.QtCore import QTextBoundaryFinder


@pytest.fixture
def author(app):
    app.key("Ctrl+T")
    app.until(lambda: app.find("Step title").hasFocus())
    return app


def test_no_line_of_the_placeholder_can_end_inside_an_example_of_markup(author):
    text = author.find("Step text").placeholderText()
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text)
    ends = list(iter(finder.toNextBoundary, -1))
    assert {text[end - 1] for end in ends[:-1]} == {" "}


def test_an_answer_of_one_point_is_confirmed_in_good_english(author):
    author.press("Exercise")
    author.choose("Kind of exercise", "Click some points")
    author.session.select([3])
    author.press("Use the selected points")
    assert author.status == "Students must click this point."
