"""Grade a class's files, and add the teacher's own marks to the app's."""

from collections import defaultdict
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from svmstudio.base import Sliced
from svmstudio.base.wording import short_line
from svmstudio.course.format.mark_book import Cell, Entry, MarkBook
from svmstudio.course.format.variants import normal_id
from svmstudio.course.grading.answers import Answer, Question, marked_answer
from svmstudio.course.grading.copies import Suspicion, suspicions
from svmstudio.course.grading.course_sites import Site
from svmstudio.course.grading.submissions import Submission

_MAX_FAULTS_NAMED, _DECIMALS = 5, 2


@dataclass(frozen=True, eq=False)
class Grade:
    """One file, with an answer for each question."""

    submission: Submission
    answers: tuple[Answer, ...]
    problems: tuple[str, ...]
    """What is wrong with the file as a whole."""
    suspicions: tuple[Suspicion, ...] = ()
    """What suggests that it is not one student's own work. This never changes a mark."""
    student_key: str = ""
    """The name under which the teacher's marks are kept, which the same student has next time."""
    other_files: tuple[str, ...] = ()
    """The names of the student's other files, which do not count."""

    @property
    def name(self) -> str:
        """The student's name, or else whatever tells the teacher whose file it is."""
        submission = self.submission
        sender, hand_in = submission.sender, submission.hand_in
        names = [hand_in.student, sender and sender.name, hand_in.student_id, submission.parts[-1]]
        if sender and sender.site == Site.MOODLE:  # Canvas runs a name's words together.
            is_anonymous = sender.name == "Participant"
            names.insert(0, f"{sender.name} {sender.identifier}" if is_anonymous else sender.name)
        return short_line(next((name for name in names if name and name.strip()), ""), 80)

    @property
    def has_answers(self) -> bool:
        return any(answer.text for answer in self.answers)


@dataclass(frozen=True, eq=False)
class GradedClass:
    """The grade of every file that was handed in for some questions."""

    questions: tuple[Question, ...]
    files: tuple[Grade, ...]

    @cached_property
    def students(self) -> tuple[Grade, ...]:
        """One grade for each student. Of several files from one student, the latest work counts."""
        groups = defaultdict(list)
        for grade in self.files:
            groups[grade.student_key].append(grade)
        chosen = [_latest(group) for group in groups.values()]
        return tuple(sorted(chosen, key=lambda grade: grade.name.casefold()))

    @property
    def site_keys(self) -> dict[str, str]:
        """Each student's key on the site, by the key that their file has when it comes alone."""
        holders = defaultdict(set)
        for grade in self.files:
            if grade.submission.sender and (typed := _typed_key(grade.submission)):
                holders[typed].add(grade.student_key)
        in_use = {grade.student_key for grade in self.files}
        return {
            typed: keys.pop()
            for typed, keys in holders.items()
            if len(keys) == 1 and typed not in in_use
        }

    @property
    def out_of(self) -> float:
        return round(sum(question.exercise.weight for question in self.questions), _DECIMALS)

    def cell(self, grade: Grade, column: int) -> Cell:
        question, answer = self.questions[column], grade.answers[column]
        return Cell(question.lesson.key, grade.student_key, question.step.key, answer.digest)

    def share(self, grade: Grade, column: int, book: MarkBook) -> float | None:
        """Return the share that the teacher gave, or else the app, or None if neither has."""
        share = book.entry(self.cell(grade, column)).share
        return grade.answers[column].share if share is None else share

    def marks(self, grade: Grade, column: int, book: MarkBook) -> float | None:
        share, weight = self.share(grade, column, book), self.questions[column].exercise.weight
        return None if share is None else round(share * weight, _DECIMALS)

    def total(self, grade: Grade, book: MarkBook) -> float | None:
        marks = [self.marks(grade, column, book) for column in range(len(self.questions))]
        given = [each for each in marks if each is not None]
        return round(sum(given), _DECIMALS) if given else None

    def unmarked(self, grade: Grade, book: MarkBook) -> list[int]:
        """Return the columns of the answers that still need the teacher's mark."""
        columns = (k for k, answer in enumerate(grade.answers) if answer.awaits_teacher)
        return [column for column in columns if self.marks(grade, column, book) is None]

    def replaced_entry(self, grade: Grade, column: int, book: MarkBook) -> Entry | None:
        """Return what the teacher made of an earlier answer, until they have marked this one."""
        cell = self.cell(grade, column)
        old, new = book.for_other_answer(cell), book.entry(cell)
        is_settled = new.share is not None or (old and old.share is None and new.changed_at)
        return None if is_settled else old

    def is_overtaken(self, grade: Grade, column: int, book: MarkBook) -> bool:
        """Tell whether the app's mark has changed since the teacher marked or commented."""
        entry = book.entry(self.cell(grade, column))
        is_used = entry.share is not None or bool(entry.comment)
        return is_used and entry.app_share not in (None, grade.answers[column].share)

    def doubtful(self, grade: Grade, book: MarkBook) -> list[int]:
        """Return the columns of the answers that the teacher should look at."""
        return [
            column
            for column, answer in enumerate(grade.answers)
            if (answer.problem and book.entry(self.cell(grade, column)).share is None)
            or self.replaced_entry(grade, column, book)
            or self.is_overtaken(grade, column, book)
        ]


def graded_class(
    questions: Sequence[Question], submissions: Sequence[Submission]
) -> Generator[float | None, None, GradedClass]:
    """Grade each file, and yield the share that is done."""
    grades, keys, questions = [], _student_keys(submissions), _as_assigned(questions, submissions)
    findings = suspicions(submissions, keys, {question.lesson.key for question in questions})
    for submission, key, found in zip(submissions, keys, findings, strict=True):
        grade = yield from _graded(submission, questions)
        grades.append(replace(grade, student_key=key, suspicions=found))
        yield len(grades) / len(submissions)
    return GradedClass(tuple(questions), tuple(grades))


def _as_assigned(
    questions: Sequence[Question], submissions: Sequence[Submission]
) -> list[Question]:
    """Ask for a lesson's homework if anyone has done it, since practice shows the answers."""
    answered = {address.lesson for each in submissions for address in each.hand_in.steps}
    return [
        replace(question, lesson=homework) if homework.key in answered else question
        for question in questions
        for homework in [question.lesson.for_marks]
    ]


def _graded(submission: Submission, questions: Sequence[Question]) -> Sliced[Grade]:
    if not submission.is_readable:
        return Grade(
            submission, tuple(Answer(each.step) for each in questions), submission.problems
        )
    answers = []
    for question in questions:
        answers.append((yield from marked_answer(question, submission.hand_in)))
    problems = [*submission.problems]
    relevant = {None, *(question.lesson.key for question in questions)}
    if not any(answer.text for answer in answers):
        practised = {question.lesson.teachers_key for question in questions} - relevant
        problems.append(
            "It holds practice on this lesson, and not the homework. Ask for the homework."
            if any(map(submission.hand_in.has_answers_to, practised))
            else "It holds no answer to these exercises."
        )
    faults = [fault.message for fault in submission.hand_in.faults if fault.lesson in relevant]
    if len(faults) > _MAX_FAULTS_NAMED:
        faults[_MAX_FAULTS_NAMED:] = ["There are more faults, which are not shown."]
    return Grade(submission, tuple(answers), (*problems, *faults))


def _student_keys(submissions: Sequence[Submission]) -> list[str]:
    """Name each file's student. Only the site can say that two different files are one person's."""
    keys: list[str] = []
    known: dict[tuple[str, bytes | str], str] = {}
    taken, from_site = {""}, defaultdict(list)
    for each in submissions:
        if each.sender and each.digest:
            from_site[each.digest].append(each)
    for each in submissions:
        # A student may both upload a file and send it by mail. A site may add to its name.
        uploads = (k for k in from_site[each.digest] if k.parts[-1].endswith(each.parts[-1]))
        if sender := each.sender or next(uploads, each).sender:
            keys.append(f"{sender.site} {sender.identifier}")
            continue
        file = each.parts[-1], each.digest or each.path  # A file may be downloaded twice.
        if file not in known:
            key = _typed_key(each)
            while key in taken:
                key += f" in {each.parts[-1]}"
            known[file] = key
            taken.add(key)
        keys.append(known[file])
    return keys


def _typed_key(submission: Submission) -> str:
    hand_in = submission.hand_in
    return f"{normal_id(hand_in.student_id)} {normal_id(hand_in.student)}".strip()[:200]


def _latest(grades: Sequence[Grade]) -> Grade:
    def merit(grade: Grade) -> tuple[bool, bool, float, bool]:
        file = grade.submission
        latest = max((work.changed_at for work in file.hand_in.steps.values()), default=0.0)
        return grade.has_answers, file.is_readable, latest, file.sender is not None

    best = max(reversed(grades), key=merit)
    digest, name = best.submission.digest, best.submission.parts[-1]
    others = (
        f"{'another ' * (each.submission.parts[-1] == name)}{each.submission.parts[-1]}"
        for each in grades
        if each is not best and not (digest and each.submission.digest == digest)
    )
    return replace(best, other_files=tuple(dict.fromkeys(others)))
