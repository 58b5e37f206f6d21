"""Find how a class did on each question, and which wrong answers it gave most often."""

from collections import Counter
from typing import NamedTuple

from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.grading.grades import GradedClass

_N_MISTAKES = 3


class QuestionSummary(NamedTuple):
    """The numbers of students with each outcome on one question."""

    column: int
    n_right: int
    n_partly_right: int
    n_wrong: int
    n_unmarked: int
    n_unanswered: int
    mean_share: float | None
    """The mean share of the marks, in which no answer counts as 0, once any has a mark."""
    mistakes: list[tuple[str, int]]
    """The commonest wrong answers, each with its number of students."""


def summaries(graded: GradedClass, book: MarkBook) -> list[QuestionSummary]:
    return [_summary(graded, book, column) for column in range(len(graded.questions))]


def _summary(graded: GradedClass, book: MarkBook, column: int) -> QuestionSummary:
    shares, mistakes, n_unmarked, n_unanswered = [], Counter[str](), 0, 0
    for grade in graded.students:
        answer, share = grade.answers[column], graded.share(grade, column, book)
        if share is not None:
            shares.append(share)
            if share < 1 and answer.mistake:
                mistakes[answer.mistake] += 1
        elif answer.text:
            n_unmarked += 1
        elif grade.has_answers:
            n_unanswered += 1
    n_right, n_wrong = shares.count(1.0), shares.count(0.0)
    return QuestionSummary(
        column,
        n_right,
        len(shares) - n_right - n_wrong,
        n_wrong,
        n_unmarked,
        n_unanswered,
        sum(shares) / (len(shares) + n_unanswered) if shares else None,
        mistakes.most_common(_N_MISTAKES),
    )
