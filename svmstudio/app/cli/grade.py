"""Run `svmstudio grade`, which marks hand-ins and writes a table of the marks."""

import argparse
import glob
from pathlib import Path

from svmstudio.app.cli import console
from svmstudio.app.cli.folders import work_folder
from svmstudio.app.cli.lessons import named_lessons
from svmstudio.app.cli.outputs import check_folder
from svmstudio.app.run.display_check import prepare_display
from svmstudio.base import InputError, count, run_to_end
from svmstudio.base.slices import quietly
from svmstudio.course.format.mark_book import MARKS_FILE, MarkBook
from svmstudio.course.format.reading import open_document
from svmstudio.course.grading.answers import questions_of
from svmstudio.course.grading.grades import GradedClass, graded_class
from svmstudio.course.grading.submissions import Submission, submissions_in
from svmstudio.course.grading.tables import gradebook, grades_csv, grades_file, problems_of
from svmstudio.data.scene_files.container import is_document
from svmstudio.data.writers.atomic import refuse_workbook_name, write_atomically
from svmstudio.data.writers.inputs import is_same_file, refuse_to_overwrite


def run_grade(arguments: argparse.Namespace) -> int:
    questions = questions_of([lesson for _, lesson in named_lessons(arguments.lesson)])
    graded = run_to_end(quietly(graded_class(questions, _submissions(arguments))))
    book = _teachers_marks(graded)
    for grade in graded.files:
        # A written answer that waits for its mark is no fault of the file.
        faults = (*grade.problems, *(each.problem for each in grade.answers), *grade.suspicions)
        if any(faults) and (problems := problems_of(graded, grade, book)):
            console.print_message(f"{grade.submission.path}: {' '.join(problems)}")
    n_graded = sum(
        graded.total(grade, book) is not None or any(each.verdict for each in grade.answers)
        for grade in graded.files
    )
    if (output := arguments.output) is None:
        console.show("\n".join(grades_csv(graded, book).splitlines()))
    else:
        write_atomically(output, grades_file(graded, book))
        n_files = len(graded.files)
        console.print_message(f"Graded {n_graded} of {n_files} files, and saved {output.name}.")
    if not n_graded:
        raise InputError(
            "Nothing could be graded. Check that the files are hand-ins, and that they answer this "
            "lesson."
        )
    if n_unmarked := sum(len(graded.unmarked(grade, book)) for grade in graded.students):
        console.print_message(
            f"Mark the remaining {count(n_unmarked, 'answer')} in the window, with Lessons ▸ Mark "
            "hand-ins."
        )
    if arguments.feedback is not None:
        prepare_display(offscreen=True)
        from svmstudio.app.cli.pdfs import save_feedback  # Qt needs the display to be prepared.

        save_feedback(arguments.feedback, graded, book)
    if arguments.gradebook is not None:
        table = gradebook(graded, book)
        write_atomically(arguments.gradebook, table.content)
        console.print_message(f"Saved {arguments.gradebook.name}. {table.advice} {table.left_out}")
    return 0


def _submissions(arguments: argparse.Namespace) -> list[Submission]:
    """Read every file that is named, once it is certain that no output would replace one."""
    lesson = Path(arguments.lesson)
    tables = [path for path in (arguments.output, arguments.gradebook) if path is not None]
    # Windows' shells leave a pattern unexpanded.
    sources = dict.fromkeys(
        path
        for name in arguments.hand_ins
        for path in ([] if name.exists() else sorted(map(Path, glob.glob(str(name))))) or [name]
    )
    if len({table.resolve() for table in tables}) < len(tables):
        raise InputError(f"--output and --gradebook both name {tables[0].name}. Rename one.")
    for table in tables:
        check_folder(table)
        refuse_to_overwrite(table, [lesson, *sources])
        refuse_workbook_name(table)
        if is_document(table):
            raise InputError(
                f"Cannot write {table.name}. That would overwrite a hand-in or a lesson. Choose a "
                "name that ends in .csv."
            )
    seen: set[Path] = set()

    def is_passed_over(path: Path) -> bool:
        """Skip only the lesson and this command's own files, so that no student can be missed."""
        is_feedback = path.suffix == ".pdf" and arguments.feedback is not None
        is_feedback = is_feedback and path.parent.resolve() == arguments.feedback.resolve()
        is_repeated = path in seen
        seen.add(path)
        is_own = any(is_same_file(path, each) for each in (lesson, *tables))
        return is_feedback or is_repeated or is_own

    return [each for path in sources for each in run_to_end(submissions_in(path, is_passed_over))]


def _teachers_marks(graded: GradedClass) -> MarkBook:
    """Return what the teacher has marked in the window, and say so if any of it applies."""
    path = work_folder() / MARKS_FILE
    book = open_document(path, is_automatic=True).content if path.is_file() else None
    if not isinstance(book, MarkBook):
        return MarkBook()
    columns = range(len(graded.questions))
    cells = {graded.cell(grade, column) for grade in graded.files for column in columns}
    if n_used := len(cells & book.entries.keys()):
        console.print_message(f"Using what you marked in the window, on {count(n_used, 'answer')}.")
    return book
