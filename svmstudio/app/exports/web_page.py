"""Write a lesson as one web page, whose pictures are frames that the solver has computed."""

import base64
import hashlib
import io
from collections.abc import Generator, Iterator, Mapping
from html import escape

from PySide6.QtCore import QSizeF

from svmstudio.app.exports.mathml import mathml
from svmstudio.app.exports.rehearsal import Rehearsal, Shown, newly_pinned
from svmstudio.base import shortened
from svmstudio.base.assets import ASSETS
from svmstudio.base.typed_numbers import typed_value
from svmstudio.classroom.text.answers import (
    OWN_POINTS,
    goals_of,
    hints_of,
    letter,
    options_of,
    tries_before_answer,
    worked_answer,
)
from svmstudio.course.format.course import NamedLessons, numbered_title
from svmstudio.course.format.exercises import Exercise, ExerciseKind
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.pictures import StoredPicture
from svmstudio.course.format.stages import Stage
from svmstudio.course.rules.cues import changes_picture
from svmstudio.course.rules.marking import comment_on
from svmstudio.course.rules.markup import Token, TokenKind
from svmstudio.course.rules.notation import convention_of
from svmstudio.course.rules.privacy import without_private_notes
from svmstudio.workbench.drawing.export import ExportSize, pixels_of, raster
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.words.marked_text import marked_html

# A plot is laid out at this size, so that its text can be read on a phone. A still picture has
# twice the pixels, and a frame of a movement is coarser.
_WIDTH, _HEIGHT = 420, 370
_STILL_QUALITY, _MOVING_QUALITY = 62, 50
_MAX_DESCRIPTION_LENGTH = 700
_RIGHT = " data-right='true'"


def web_page(lessons: NamedLessons, with_answers: bool) -> Generator[float | None, None, bytes]:
    """Return the page of one lesson, and yield the share that is done after each step."""
    ((name, lesson),) = lessons
    rehearsal, sections = Rehearsal(lambda *_: QSizeF(_WIDTH, _HEIGHT), is_printed=False), []
    try:
        for index in range(len(lesson.steps)):
            writer = _StepWriter(rehearsal, lesson, index, with_answers or lesson.is_built_in)
            sections.append((yield from writer.section()))
            yield len(sections) / len(lesson.steps)
    finally:
        rehearsal.session.close()
    return _document(numbered_title(lesson, name), lesson, sections).encode("utf-8", "replace")


def _document(title: str, lesson: Lesson, sections: list[str]) -> str:
    style, script = (
        (ASSETS / "page" / f"lesson.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    # The browser itself then refuses the network, and any script but ours.
    policy = (
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src "
        f"'sha256-{digest}'"
    )
    contents = "".join(
        f"<li><a href='#step-{number}'>{escape(step.title) or f'Step {number}'}</a></li>"
        for number, step in enumerate(lesson.steps, 1)
    )
    credits = dict.fromkeys(without_private_notes(step.scene).notes for step in lesson.steps)
    lines = [
        "<!DOCTYPE html><html lang='en'><head><meta charset='utf-8'>",
        "<meta name='viewport' content='width=device-width, initial-scale=1'>",
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        f"<title>{escape(title)}</title><style>{style}</style></head><body>",
        f"<header><h1>{escape(title)}</h1><p>{escape(lesson.summary)}</p>",
        f"<p>{escape(convention_of(lesson))}</p></header>",
        f"<nav><details><summary>The steps</summary><ol>{contents}</ol></details></nav><main>",
        *sections,
        "</main><footer><p>SVM Studio's solver computed every plot on this page.</p>",
        *(f"<p>{escape(credit)}</p>" for credit in credits if credit),
        f"</footer><script>{script}</script></body></html>\n",
    ]
    return "\n".join(lines)


class _StepWriter:
    """The writer of one step's section."""

    def __init__(
        self, rehearsal: Rehearsal, lesson: Lesson, index: int, with_answers: bool
    ) -> None:
        self._rehearsal, self._lesson, self._index = rehearsal, lesson, index
        self._step, self._with_answers = lesson.steps[index], with_answers

    def section(self) -> Generator[None, None, str]:
        step, number, stages = self._step, self._index + 1, []
        for stage in range(len(step.snapshots)):
            stages.append(f"<div class='stage'>{(yield from self._stage(stage))}</div>")
        title = escape(f"{number}. {step.title}")
        return (
            f"<section class='step' id='step-{number}'><h2>{title}</h2>"
            f"<div class='words'>{''.join(stages)}</div></section>"
        )

    def _stage(self, index: int) -> Generator[None, None, str]:
        step, snapshot = self._step, self._step.snapshots[index]
        stage, is_last = snapshot.stage, index == len(step.stages)
        has_new_picture = index == 0 or changes_picture(snapshot)
        frames: list[list[str]] = []
        if index and has_new_picture and step.has_plot:
            yield from self._rehearsal.frames_to_next_stage(
                lambda plots: frames.append([_data_address(plot, is_still=False) for plot in plots])
            )
        texts = (
            step.texts
            if is_last
            else [stage.text, stage.predict, *stage.choices, snapshot.staging.pinned_text]
        )
        shown = yield from self._rehearsal.show(self._lesson, self._index, index, texts)
        parts = [_figure(shown, frames) if has_new_picture else ""]
        if step.picture and index == 0:
            parts.append(_picture_figure(step.picture))
        if pinned := newly_pinned(step, index):
            parts.append(f"<div class='pinned'>{_text(pinned, shown)}</div>")
        parts += [_text(stage.text, shown), self._prediction(stage, shown)]
        if is_last and step.task:
            parts.append(_card("task", "To try in the app", _text(step.task, shown)))
        if is_last and step.marked_exercise:
            parts.append((yield from self._exercise(step.marked_exercise, shown)))
        return "".join(parts)

    def _prediction(self, stage: Stage, shown: Shown) -> str:
        if not stage.predict:
            return ""
        html = _text(stage.predict, shown) + _choices(stage.offered_choices, shown, stage.outcome)
        if not stage.offered_choices and self._rehearsal.shows_main_plot:
            is_stuck = self._rehearsal.session.scene.guessing
            note = "The line with handles moves only in the app. " * is_stuck
            html += f"<p class='invitation' hidden>{note}Tap or draw your guess on the plot.</p>"
        return _card("predict", "Predict", html)

    def _exercise(self, exercise: Exercise, shown: Shown) -> Generator[None, None, str]:
        step, is_typed = self._step, exercise.kind in (ExerciseKind.CHOICE, ExerciseKind.NUMBER)
        is_typed = is_typed and not exercise.computed
        html = _text(exercise.question, shown) + _choices(options_of(exercise), shown)
        html += "".join(f"<p>• {escape(goal)}</p>" for goal in goals_of(step, exercise))
        has_answers = self._with_answers and not exercise.is_withheld
        if step.is_personal:
            html += f"<p>{OWN_POINTS}</p>"
        elif exercise.kind in (ExerciseKind.POINTS, ExerciseKind.GOAL):
            html += "<p>This exercise is done on the plot, in SVM Studio.</p>"
        elif not (has_answers and is_typed):
            html += "<p>To answer it, open this lesson in SVM Studio.</p>"
        if not has_answers:
            return _card("exercise", "Exercise", html)
        solved = yield from self._rehearsal.show(self._lesson, self._index, -1, step.texts, True)
        if is_typed:
            html += "".join(_replies(exercise, solved))
            html += "".join(
                f"<div class='hint' hidden><span class='lead'>Hint</span>{_text(hint, shown)}</div>"
                for hint in hints_of(step, exercise)
            )
        figure = _figure(solved, []) if exercise.answer_has_picture else ""
        answer = _text(worked_answer(step, exercise), solved)
        html += (
            "<details class='answer'><summary>The worked "
            f"answer</summary>{figure}{answer}</details>"
        )
        rules = (
            f" data-tries='{tries_before_answer(step, exercise)}' "
            f"data-tolerance='{exercise.tolerance!r}'"
        )
        return _card("exercise", "Exercise", html, rules)


def _replies(exercise: Exercise, shown: Shown) -> Iterator[str]:
    is_number, replies = exercise.kind == ExerciseKind.NUMBER, exercise.replies
    # As in the app, a number that is near both a right and a wrong answer is right.
    for reply in sorted(replies, key=lambda each: is_number and not each.is_right):
        value = f" data-value='{typed_value(reply.text)!r}'" if is_number else ""
        why = _text(comment_on(exercise, reply.is_right, reply.why), shown)
        yield (
            f"<div class='reply' data-right='{str(reply.is_right).lower()}'{value} "
            f"hidden>{why}</div>"
        )


def _card(kind: str, lead: str, html: str, attributes: str = "") -> str:
    return f"<div class='card {kind}'{attributes}><span class='lead'>{lead}</span>{html}</div>"


def _choices(choices: Mapping[int, str], shown: Shown, outcome: int | None = None) -> str:
    return "".join(
        f"<button class='choice' type='button' disabled{_RIGHT * (index == outcome)}>"
        f"<b>{letter(index)}</b><div>{_marked(text, shown)}</div></button>"
        for index, text in choices.items()
    )


def _text(text: str, shown: Shown) -> str:
    html = _marked(text, shown)
    return html and f"<div class='text'>{html}</div>"


def _marked(text: str, shown: Shown) -> str:
    def formula(token: Token) -> str:
        is_valid = shown.drawings.get(token.content)
        return mathml(token.content, token.kind == TokenKind.DISPLAYED) if is_valid else ""

    def number(name: str) -> str:
        return f"<b class='number'>{escape(shown.numbers[name])}</b>"

    return marked_html(text, formula, number, gap=10)


def _figure(shown: Shown, frames: list[list[str]]) -> str:
    images = []
    for index, (plot, description) in enumerate(zip(shown.plots, shown.descriptions, strict=True)):
        film = [frame[index] for frame in frames if len(frame) == len(shown.plots)]
        moving = f" data-frames='{' '.join(film)}'" if film else ""
        images.append(
            f"<div class='frame'><img width='{_WIDTH}' height='{_HEIGHT}' "
            f"alt='{escape(shortened(description, _MAX_DESCRIPTION_LENGTH))}' "
            f"src='{_data_address(plot, is_still=True)}'{moving}></div>"
        )
    return f"<figure>{''.join(images)}</figure>" if images else ""


def _picture_figure(picture: StoredPicture) -> str:
    address = f"data:{picture.media_type};base64,{base64.b64encode(picture.content).decode()}"
    description = escape(picture.description or "A picture that the author has not described.")
    return (
        f"<figure><div class='frame whole'><img alt='{description}' src='{address}'></div></figure>"
    )


def _data_address(plot: Plot, is_still: bool) -> str:
    zoom, quality = (2, _STILL_QUALITY) if is_still else (1, _MOVING_QUALITY)
    image = pixels_of(raster(plot, ExportSize(zoom * _WIDTH, zoom * _HEIGHT, zoom), LIGHT))
    image.save(buffer := io.BytesIO(), "WEBP", quality=quality)
    return f"data:image/webp;base64,{base64.b64encode(buffer.getvalue()).decode()}"
