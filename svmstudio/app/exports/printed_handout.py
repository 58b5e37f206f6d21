"""Write lessons as a PDF, with a picture for each stage that changes the plot."""

from collections.abc import Generator, Mapping
from contextlib import closing

from PySide6.QtCore import QSizeF

from svmstudio.app.exports.pdf_pages import PAIRED, SINGLE, WIDE, PdfPages
from svmstudio.app.exports.rehearsal import Rehearsal, newly_pinned
from svmstudio.classroom.panels.step_picture import image_of
from svmstudio.classroom.text.answers import OWN_POINTS, goals_of, letter, options_of, worked_answer
from svmstudio.course.format.course import NamedLessons, numbered_title
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.rules.cues import changes_picture
from svmstudio.course.rules.notation import convention_of

Passages = list[tuple[str, str]]
"""Texts, each after a word in colour, such as "Predict."."""


def _size_for(has_plot: bool, has_chart: bool) -> QSizeF:
    return SINGLE if not has_chart else PAIRED if has_plot else WIDE


def printed_handout(
    lessons: NamedLessons, with_answers: bool
) -> Generator[float | None, None, bytes]:
    """Return the PDF, and yield the share that is done after each step."""
    title = lessons[0][1].title if len(lessons) == 1 else "Kernel machines"
    n_steps, n_done = sum(len(lesson.steps) for _, lesson in lessons), 0
    rehearsal = Rehearsal(_size_for, is_printed=True)
    with closing(rehearsal.session), PdfPages(title) as pages:
        for name, lesson in lessons:
            pages.start_part(numbered_title(lesson, name))
            pages.add_plain(lesson.summary)
            pages.add_plain(convention_of(lesson))
            for index in range(len(lesson.steps)):
                yield from _write_step(pages, rehearsal, lesson, index, with_answers)
                n_done += 1
                yield n_done / n_steps
    return pages.content


def _write_step(
    pages: PdfPages, rehearsal: Rehearsal, lesson: Lesson, index: int, with_answers: bool
) -> Generator[None, None, None]:
    step = lesson.steps[index]

    def write(
        stage: int, passages: Passages, has_picture: bool, is_revealed: bool = False
    ) -> Generator[None, None, None]:
        texts = [text for _, text in passages]
        shown = yield from rehearsal.show(lesson, index, stage, texts, is_revealed)
        if has_picture and shown.plots:
            pages.add_pictures(shown.plots, shown.size)
        for lead, text in passages:
            pages.add_text(text, shown.drawings, shown.numbers, lead)

    title = f"Step {index + 1}. {step.title}".strip()
    if step.has_plot or step.picture:
        pages.add_heading(title)
    else:
        pages.add_heading(title, room=120)
    if step.picture:
        pages.add_image(image_of(step.picture.content))
    for stage, snapshot in enumerate(step.snapshots):
        yield from write(stage, _passages(step, stage), stage == 0 or changes_picture(snapshot))
    if with_answers and (exercise := step.marked_exercise):
        answer = [("Answer.", worked_answer(step, exercise))]
        yield from write(-1, answer, exercise.answer_has_picture, is_revealed=True)


def _passages(step: Step, stage: int) -> Passages:
    snapshot, exercise = step.snapshots[stage], step.marked_exercise
    passages = [
        ("", newly_pinned(step, stage)),
        ("", snapshot.stage.text),
        ("Predict.", snapshot.stage.predict),
        *_lettered(snapshot.stage.offered_choices),
    ]
    if stage == len(step.stages):
        passages.append(("Try in the app.", step.task))
        if exercise:
            passages += [("Question.", exercise.question), *_lettered(options_of(exercise))]
            passages += [("•", goal) for goal in goals_of(step, exercise)]
            passages += [("", OWN_POINTS)] * step.is_personal
    return passages


def _lettered(choices: Mapping[int, str]) -> Passages:
    return [(f"{letter(index)}.", text) for index, text in choices.items()]
