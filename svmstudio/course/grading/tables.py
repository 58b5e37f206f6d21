"""Write a class's marks as a table for a spreadsheet, or as one that a gradebook imports."""

import re
from collections import Counter
from typing import NamedTuple

from svmstudio.base import InputError, count
from svmstudio.base.wording import listed, short_line
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.grading.course_sites import Site
from svmstudio.course.grading.grades import Grade, GradedClass
from svmstudio.data.writers.csv_cells import cell_text, csv_text
from svmstudio.data.writers.labels import plain_number


class Gradebook(NamedTuple):
    """The file for a site, and what the teacher must know before importing it."""

    content: bytes
    advice: str
    left_out: str


def marks_text(marks: float | None) -> str:
    return "" if marks is None else f"{marks:.2f}".rstrip("0").rstrip(".")


def problems_of(graded: GradedClass, grade: Grade, book: MarkBook) -> list[str]:
    """Return all that the teacher should look at, except in answers that they have marked."""
    problems = [*grade.problems]
    for column, answer in enumerate(grade.answers):
        if graded.is_overtaken(grade, column, book):
            heading = graded.questions[column].heading
            problems.append(f"Your mark or comment on {heading} is older than its correction.")
        if book.entry(graded.cell(grade, column)).share is not None:
            continue
        if answer.problem:
            problems.append(answer.problem)
        elif answer.awaits_teacher:
            heading = graded.questions[column].heading
            problems.append(f"The written answer to {heading} is not marked yet.")
    return [*problems, *(suspicion.sentence for suspicion in grade.suspicions)]


def flags_of(graded: GradedClass, grade: Grade, book: MarkBook) -> list[str]:
    """Name each reason to look at a student's work, in a word or two."""
    sender, is_readable = grade.submission.sender, grade.submission.is_readable
    flags = [suspicion.name for suspicion in grade.suspicions]
    if grade.problems:
        flags.append("file" if grade.has_answers else "no answers" if is_readable else "unreadable")
    flags += [graded.questions[column].heading for column in graded.doubtful(grade, book)]
    if sender and sender.is_late:
        flags.append("late")
    if grade.other_files:
        flags.append("other files")
    return list(dict.fromkeys(flags))


def _name_cell(name: str) -> str:
    """Quote a name. A student number such as 007 is kept from being read as a number too."""
    survives = plain_number(name.strip()) is None or re.fullmatch(r"[1-9]\d{0,10}", name)
    return cell_text(name if survives else f"'{name}")


def grades_csv(graded: GradedClass, book: MarkBook) -> str:
    """Return a table with a row for each file. A spreadsheet reads no name as a formula."""
    headings = [question.heading for question in graded.questions]
    has_ids = any(grade.submission.hand_in.student_id for grade in graded.files)
    header = ["student", "file", "mark", "out of", *headings, "problem", *["student ID"] * has_ids]
    rows = [list(map(cell_text, header))]
    counted = {grade.submission for grade in graded.students}
    for grade in graded.files:
        hand_in, sender = grade.submission.hand_in, grade.submission.sender
        problems = problems_of(graded, grade, book)
        if grade.submission not in counted:
            problems.insert(0, "This file does not count, because another of this student's does.")
        marks = [graded.marks(grade, column, book) for column in range(len(headings))]
        rows.append([
            _name_cell(hand_in.student or (sender.name if sender else "")),
            cell_text(grade.submission.path),
            *map(marks_text, [graded.total(grade, book), graded.out_of, *marks]),
            cell_text(" ".join(problems)),
            *[_name_cell(hand_in.student_id)] * has_ids,
        ])  # fmt: skip
    return csv_text(rows)


def grades_file(graded: GradedClass, book: MarkBook) -> bytes:
    # Excel takes a file for UTF-8 only if it begins with the byte-order mark.
    return grades_csv(graded, book).encode("utf-8-sig", "replace")


def site_of(graded: GradedClass) -> Site | None:
    senders = (grade.submission.sender for grade in graded.students)
    sites = Counter(sender.site for sender in senders if sender).most_common(1)
    return sites[0][0] if sites else None


def gradebook(graded: GradedClass, book: MarkBook) -> Gradebook:
    """Return the finished totals. An empty cell would erase a grade, so the others have no row."""
    site, out_of = site_of(graded), marks_text(graded.out_of)
    if site is None:
        raise InputError(
            "These files do not have the names that Moodle or Canvas gives them, so no gradebook "
            "could match them. Use the site's own zip, or save the table of marks instead."
        )
    rows, unfinished, strangers = _header(site, graded), [], []
    for grade in graded.students:
        sender, total = grade.submission.sender, graded.total(grade, book)
        if sender is None or sender.site != site:
            if total is not None:
                strangers.append(grade.name)
        elif total is None or graded.unmarked(grade, book):
            unfinished.append(grade.name)
        elif site == Site.MOODLE:
            names = f"Participant {sender.identifier}", cell_text(sender.name)
            rows.append([*names, marks_text(total), "-"])
        else:
            rows.append([cell_text(sender.name), sender.identifier, "", marks_text(total)])
    left_out = [
        f"It leaves out {count(len(names), 'student')} {reason}: {listed(names, 5)}."
        for names, reason in (
            (unfinished, "whose work still needs your mark"),
            (strangers, f"whose file did not come from {site}"),
        )
        if names
    ]
    advice = {
        Site.MOODLE: f"Set the assignment's maximum grade to {out_of}, and upload it as the "
        "grading worksheet.",
        Site.CANVAS: f"Set the assignment's points to {out_of}, and import it under Grades.",
    }[site]
    return Gradebook(csv_text(rows).encode("utf-8", "replace"), advice, " ".join(left_out))


def _header(site: Site, graded: GradedClass) -> list[list[str]]:
    if site == Site.MOODLE:
        return [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
    # Canvas would take a number in brackets for the id of an assignment.
    title = short_line(re.sub(r"[()]", " ", graded.questions[0].lesson.title), 200) or "Homework"
    return [
        ["Student", "ID", "Section", cell_text(title)],
        ["Points Possible", "", "", marks_text(graded.out_of)],
    ]
