"""Gather the passages that can be read at one position in a lesson."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from html import escape
from typing import NamedTuple

from svmstudio.classroom.text.live_numbers import earlier_numbers, is_arriving, is_live, live_number
from svmstudio.classroom.writing.authoring import shows_its_step
from svmstudio.course.format.lessons import Step
from svmstudio.course.grading.grades import GradedClass
from svmstudio.course.rules.markup import Token, formulas_in
from svmstudio.course.rules.measures import WAITING
from svmstudio.workbench.drawing.theme import mixed
from svmstudio.workbench.drawing.typesetting import TYPESET
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Guess, LessonPosition
from svmstudio.workbench.widgets.key_names import native_keys
from svmstudio.workbench.words.marked_text import marked_html


class Passage(NamedTuple):
    """A text to show."""

    text: str
    numbers: Mapping[str, str] | None = None
    """The values of its numbers at the stage's own scene, or None to follow the model."""
    is_muted: bool = False
    is_past: bool = False
    """Whether it speaks of a picture that has since changed, so that it is faded."""


@lru_cache(4)
def _formulas(step: Step) -> tuple[str, ...]:
    return formulas_in(step.texts)


@lru_cache(1)
def _formulas_of_class(graded: GradedClass) -> tuple[str, ...]:
    return formulas_in(text for question in graded.questions for text in question.step.texts)


def drawings_of(session: Session) -> dict[str, str]:
    """Ask the analysis worker to typeset the step's formulas, and return those that are ready."""
    step = session.state.shown_step
    formulas = _formulas(step) if step else ()
    if session.state.shows_marking and (graded := session.state.marking.graded):
        formulas = _formulas_of_class(graded)
    # Each drawing is filed under its own formula, so those of an earlier text are still right.
    return session.jobs.ask(TYPESET, formulas).latest or {}


def text_of(session: Session, read: Callable[[LessonPosition], str]) -> Callable[[], str]:
    """Return a function that reads a text at the lesson's position, or "" outside a lesson."""
    return lambda: read(position) if (position := session.state.playback.lesson) else ""


def page_of(session: Session, position: LessonPosition) -> list[list[Passage]]:
    """Return the passages of each stage so far, up to the question that is now open.

    Once the model changes, an earlier text fades, and its numbers stay as they were.
    """
    step, earlier = position.step, earlier_numbers(session, position.step)

    def numbers(index: int) -> Mapping[str, str] | None:
        return None if is_live(session, position, index) else earlier.get(index, {})

    groups = []
    for index in step.page(position.stage):
        values = numbers(index)
        is_past = values is not None
        if index == position.stage and is_arriving(session, position):
            values = earlier.get(index, {})
        group = [Passage(step.snapshots[index].stage.text, values, is_past=is_past)]
        if index and (asked := step.snapshots[index - 1].stage).predict:
            # The question stays, so that its answer makes sense.
            guess = session.state.playback.guess_at(index - 1)
            rights = () if asked.outcome is None else (asked.outcome,)
            verdict = guess_text(guess, asked.offered_choices, rights)
            group[:0] = [
                Passage(asked.predict, numbers(index - 1), is_muted=True),
                Passage(verdict),
            ]
        groups.append([passage for passage in group if passage.text.strip()])
    return [group for group in groups if group]


def guess_text(guess: Guess, choices: Mapping[int, str], rights: Sequence[int]) -> str:
    """Put a chosen guess beside the result."""
    if guess.choice is None or guess.choice not in choices:
        return ""
    text = f"**Your guess:** {choices[guess.choice]}"
    if guess.choice in rights:
        return f"{text} ✓"
    results = [choices[index] for index in rights if index in choices]
    return f"{text} ✗\n**Result:** {results[0]}" if results else text


def passage_html(
    session: Session,
    passage: Passage,
    formula: Callable[[str, Token], str],
    gap: int,
    first_gap: int,
) -> str:
    """Return a passage as rich text. `formula` is given each typeset drawing, with its token."""
    drawings, read = drawings_of(session), cache(partial(live_number, session))
    is_running = session.state.playback.lesson or shows_its_step(session)

    def drawn(token: Token) -> str:
        if not (drawing := drawings.get(token.content)):
            # A formula that is faulty, huge or too costly is shown as typed.
            return WAITING if drawing is None else ""
        return formula(drawing, token)

    def number(name: str) -> str:
        if passage.numbers is not None:
            return f"<b>{escape(passage.numbers.get(name, WAITING))}</b>"
        value = read(name) if is_running else f"{{{name}}}"
        return f"<b style='color:{session.theme.accent}'>{escape(value)}</b>"

    html = marked_html(native_keys(passage.text), drawn, number, gap, first_gap)
    # A slide's own muted colour is too near its ink to be told apart on a projector.
    colour = mixed(session.theme.ink, session.theme.paper, 0.36)
    style = f"color:{colour}{'; font-style:italic' * passage.is_muted}"
    is_faded = html and (passage.is_muted or passage.is_past)
    return f"<div style='{style}'>{html}</div>" if is_faded else html
