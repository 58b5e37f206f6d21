"""Runs `svmstudio grade`, which marks hand-ins and writes a table of the marks."""

import argparse
import glob
import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from svmstudio.app.cli import console
from svmstudio.app.cli.lessons import named_lessons
from svmstudio.base import InputError, run_to_end
from svmstudio.course.rules.grading import Grade, GradedExercise, grade, grades_csv, questions_of
from svmstudio.data.scene_files.container import is_document
from svmstudio.data.tables.archives import refuse_if_damaged, zip_members
from svmstudio.data.tables.limits import MAX_BYTES
from svmstudio.data.tables.reading import read_file_bytes
from svmstudio.data.writers.atomic import refuse_workbook_name, write_atomically
from svmstudio.data.writers.inputs import is_same_file, refuse_to_overwrite

# A course's download may hold each student's own zip.
_MAX_ZIP_DEPTH = 2
# An office document is a zip too, but its parts are not hand-ins.
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_ENCRYPTED = 0x1


def _is_hidden(path: Path) -> bool:
    return any(part == "__MACOSX" or (part[0] == "." and part != "..") for part in path.parts)


def _files(name: Path, output: Path | None) -> list[Path]:
    """Return the files that a name stands for. Windows' shells leave a pattern unexpanded."""
    if name.is_dir():
        # Only hidden files and an earlier table are passed over, so no student can be missed.
        visible = (path for path in name.rglob("*") if not _is_hidden(path.relative_to(name)))
        files = filter(Path.is_file, visible)
        return sorted(path for path in files if not (output and is_same_file(path, output))) or [
            name
        ]
    return [name] if name.exists() else sorted(map(Path, glob.glob(str(name)))) or [name]


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise InputError("The zip has a password. Unpack it, and grade the folder.")
    with refuse_if_damaged("part of the zip"), archive.open(member) as stream:
        return stream.read(MAX_BYTES)


def _grades(
    path: Path, read: Callable[[], bytes], questions: list[GradedExercise], depth: int = 0
) -> Iterator[Grade]:
    """Grade one hand-in, or each one in a zip. Nothing is unpacked to the disk."""
    try:
        content = read()
        names = set(zip_members(content, "zip"))
    except InputError as error:
        yield Grade.unreadable(path, error)
        return
    names = {name for name in names if not _is_hidden(Path(name))}
    if not zipfile.is_zipfile(io.BytesIO(content)) or names & _OFFICE_PARTS:
        yield run_to_end(grade(path, content, questions))
    elif not names:
        yield Grade(path, problem="It is a zip that holds no hand-in.")
    elif depth == _MAX_ZIP_DEPTH:
        yield Grade(path, problem="It is a zip inside other zips. Unpack it, and grade the folder.")
    else:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if member.filename in names]
            for member in sorted(members, key=lambda member: member.filename):
                name, read = Path(f"{path}/{member.filename}"), partial(_unpacked, archive, member)
                yield from _grades(name, read, questions, depth + 1)


def run_grade(arguments: argparse.Namespace) -> int:
    questions = questions_of([lesson for _, lesson in named_lessons(arguments.lesson)])
    lesson_path, output = Path(arguments.lesson), arguments.output
    paths = list(
        dict.fromkeys(path for name in arguments.hand_ins for path in _files(name, output))
    )
    paths = [path for path in paths if not is_same_file(path, lesson_path)]
    if output is not None:
        refuse_to_overwrite(output, [lesson_path, *paths])
        refuse_workbook_name(output)
        if is_document(output):
            raise InputError(
                f"Cannot write {output.name}. That would overwrite a hand-in or a lesson. Choose a "
                "name that ends in .csv."
            )
    grades = []
    for path in paths:
        for each in _grades(path, partial(read_file_bytes, path), questions):
            grades.append(each)
            if each.problem:
                console.print_message(f"{each.path}: {each.problem}")
    for name, uses in Counter(each.student for each in grades if each.student).items():
        if uses > 1:
            console.print_message(f"{uses} hand-ins have the name {name}.")
    table, n_graded = grades_csv(questions, grades), sum(each.total is not None for each in grades)
    if output is None:
        console.show("\n".join(table.splitlines()))
    else:
        # Excel takes a file for UTF-8 only if it begins with the byte-order mark.
        write_atomically(output, table.encode("utf-8-sig", "replace"))
        console.print_message(f"Graded {n_graded} of {len(grades)} files, and saved {output.name}.")
    if not n_graded:
        raise InputError(
            "Nothing could be graded. Check that the files are hand-ins, and that they answer this "
            "lesson."
        )
    return 0
