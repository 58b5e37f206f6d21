"""`svmstudio assign`, and `svmstudio grade` on a whole class."""

import csv
import zipfile
from dataclasses import replace

import pytest

from svmstudio.app.cli.main import main
from svmstudio.course.format.lessons import lesson_file
from svmstudio.course.format.reading import open_document
from svmstudio.course.rules.privacy import students_copy
from tests.support.exporting import text_of
from tests.support.frozen import FROZEN
from tests.support.school import canvas_zip, class_of, homework, moodle_zip, student, zipped

LESSON = homework()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.json").write_bytes(lesson_file(LESSON))
    return tmp_path


@pytest.fixture(scope="module")
def students():
    return class_of(LESSON)


def graded(folder, content, *flags):
    (folder / "all.zip").write_bytes(content)
    assert main(["grade", "own.json", "all.zip", "--output", "marks.csv", *flags]) == 0
    return list(csv.DictReader((folder / "marks.csv").read_text("utf-8-sig").splitlines()))


def marks_in(row):
    return [float(row[f"step {k}"]) if row[f"step {k}"] else None for k in range(1, 6)]


@pytest.mark.parametrize("pack", [moodle_zip, canvas_zip])
def test_a_class_of_120_gets_exactly_its_known_marks(folder, students, pack):
    rows = graded(folder, pack(students))
    assert {each.kind for each in students} == {"honest", "late", "copier", "copied", "damaged"}
    for each, row in zip(students, rows, strict=True):
        assert marks_in(row) == ([None] * 5 if each.kind == "damaged" else each.marks)
        assert row["mark"] == ("" if each.total is None else str(each.total))
        assert row["out of"] == "12"
        assert ("may be a copy" in row["problem"]) == (each.kind in ("copier", "copied"))
        assert ("cannot be read" in row["problem"]) == (each.kind == "damaged")


def test_a_homework_that_was_stored_earlier_keeps_its_marks(folder):
    """This fails if a student's points are ever drawn in another way."""
    names = (str(FROZEN / f"{name}-homework.json") for name in ("lesson-4", "hand-in-2"))
    assert main(["grade", *names, "--output", "marks.csv"]) == 0
    (row,) = csv.DictReader((folder / "marks.csv").read_text("utf-8-sig").splitlines())
    assert [row[key] for key in ("mark", "out of", "student ID")] == ["5", "5", "s0001"]


def test_assign_writes_the_students_copy(folder):
    assert main(["assign", "own.json", "out.json"]) == 0
    own = open_document(folder / "own.json").content
    assert (folder / "out.json").read_bytes() == lesson_file(students_copy(own))


def test_assign_can_write_a_practice_copy(folder):
    assert main(["assign", "own.json", "out.json", "--practice", "--tries", "3"]) == 0
    assert open_document(folder / "out.json").content.steps[0].exercise.tries == 3


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("assign own.json own.json", "own.json"),
        ("assign margin own.json", "would be lost"),
        ("assign own.json b.json --tries 2", "Add --practice"),
        ("assign own.json b.json --practice --tries 0", "from 1 to"),
        ("assign course b.json", "one lesson"),
        ("assign copy.json b.json", "holds no answers"),
        ("grade copy.json own.json", "holds no answers"),
        ("grade own.json copy.json --output a.csv --gradebook a.csv", "a.csv"),
    ],
)
def test_a_mistaken_command_says_why_and_writes_nothing(folder, capsys, command, words):
    (folder / "copy.json").write_bytes(lesson_file(students_copy(LESSON)))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(command.split()) == 2
    assert words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_each_student_s_feedback_has_their_own_marks_and_keeps_their_text_as_text(folder):
    friend = student(LESSON, 1, rights=(True, False, True))
    copier = replace(friend, name="Ann Lee", number=2)
    graded(folder, moodle_zip([friend, copier]), "--feedback", "back")
    assert sorted(path.name for path in (folder / "back").iterdir()) == [
        "Ann Lee_2_assignsubmission_file_feedback.pdf",
        "Student 1_1_assignsubmission_file_feedback.pdf",
    ]
    text = text_of(folder / "back/Student 1_1_assignsubmission_file_feedback.pdf")
    for words in ("8 of 12, with 1 answer not marked yet", "Margin: 0 of 2", "<b>s0001</b>"):
        assert words in text
    for secret in ("Only for me", "copy", "Ann Lee"):
        assert secret not in text


@pytest.mark.parametrize(
    "name",
    ["../../a.json", "/tmp/a.json", "C:\\a.json", "..\\a.json", "a\nb.json", "a" * 400, "a\u202e"],
    ids=range(7),
)
def test_an_oddly_named_member_is_reported_and_graded_and_written_nowhere(folder, name):
    odd = student(LESSON, 1)
    odd.hand_in = replace(odd.hand_in, student="../../CON")
    members = {name: odd.content, "z.json": student(LESSON, 2).content}
    rows = graded(folder, zipped(members), "--feedback", "a/back")
    assert [row["mark"] for row in rows] == ["10", "10"]
    assert ["safe name" in row["problem"] for row in rows] == [True, False]
    written = {path.parent for path in folder.rglob("*.pdf")}
    assert written == {folder / "a/back"}
    assert len(list((folder / "a/back").iterdir())) == 2


def test_students_with_one_name_each_get_their_feedback(folder):
    twins = [student(LESSON, number, n_answered=1) for number in (1, 2)]
    for each, name in zip(twins, ("Ann", "ANN"), strict=True):
        each.hand_in = replace(each.hand_in, student=name, student_id="")
    members = {f"{each.number}.json": each.content for each in twins}
    rows = graded(folder, zipped(members), "--feedback", "back")
    assert all("same name" in row["problem"] for row in rows)
    assert len({path.name.casefold() for path in (folder / "back").iterdir()}) == 2


def test_oversized_and_unusual_members_cost_only_themselves(folder):
    with zipfile.ZipFile(folder / "made.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for index in range(7):  # Together they are over the limit for any one file.
            archive.writestr(f"a{index}.json", bytes(33 * 2**20), compresslevel=1)
        archive.writestr("b.json", student(LESSON, 1).content, zipfile.ZIP_LZMA)
        archive.writestr("c.json", student(LESSON, 2).content)
    *large, unusual, good = graded(folder, (folder / "made.zip").read_bytes())
    assert all("the limit is 32 MB" in row["problem"] for row in large)
    assert "unusual way" in unusual["problem"]
    assert good["mark"] == "10"


def test_feedback_inside_the_graded_folder_is_not_graded_next_time(folder):
    (folder / "a.json").write_bytes(student(LESSON, 1, n_answered=1).content)
    for _ in range(2):
        assert main(["grade", "own.json", ".", "--output", "m.csv", "--feedback", "back"]) == 0
        assert len((folder / "m.csv").read_text("utf-8-sig").splitlines()) == 2
