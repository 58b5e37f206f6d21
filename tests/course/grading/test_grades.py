"""Grading a class, with the teacher's own marks, and the tables that come of it."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from svmstudio.base import InputError, run_to_end
from svmstudio.base.slices import quietly
from svmstudio.course.format.hand_ins import HandIn, StepAddress, hand_in_file
from svmstudio.course.format.mark_book import Cell, Entry, MarkBook, mark_book_file
from svmstudio.course.format.reading import open_document
from svmstudio.course.format.step_work import Response, StepWork
from svmstudio.course.grading import submissions
from svmstudio.course.grading.answers import questions_of
from svmstudio.course.grading.class_summary import summaries
from svmstudio.course.grading.feedback import sheet_of
from svmstudio.course.grading.grades import graded_class
from svmstudio.course.grading.submissions import submissions_in
from svmstudio.course.grading.tables import flags_of, gradebook, grades_csv
from tests.support.frozen import FROZEN
from tests.support.school import canvas_zip, homework, moodle_zip, student, zipped

LESSON, NO_MARKS = homework(), MarkBook()


@pytest.fixture
def graded(tmp_path):
    def graded(*zips, lesson=LESSON):
        submissions = []
        for index, content in enumerate(zips):
            (path := tmp_path / f"{index}.zip").write_bytes(content)
            submissions += run_to_end(submissions_in(path))
        return run_to_end(quietly(graded_class(questions_of([lesson]), submissions)))

    return graded


def flags(result, book=NO_MARKS):
    return [flags_of(result, grade, book) for grade in result.students]


def with_essays_marked(result, share=0.75):
    return MarkBook({result.cell(grade, 4): Entry(share, "Good.") for grade in result.students})


def with_essay(each, text):
    (address,) = (address for address in each.hand_in.steps if address.step == "essay")
    work = each.hand_in.steps[address]
    steps = each.hand_in.steps | {address: work.edited("", Response(typed=text), 1.9e9 + 0.5)}
    return replace(each, hand_in=replace(each.hand_in, steps=steps))


def test_equal_answers_alone_are_not_a_copy(graded):
    twins = [with_essay(student(LESSON, number), "The same words.") for number in (1, 2)]
    twins[1] = with_essay(twins[1], "The same words!")
    twins[1] = with_essay(twins[1], "The same words.")
    result = graded(moodle_zip(twins))
    assert [grade.answers[4].text for grade in result.students] == ["The same words."] * 2
    assert flags(result) == [[], []]


def test_going_on_with_a_friend_s_work_is_pointed_out_and_costs_no_mark(graded):
    friend = student(LESSON, 1)
    copier = with_essay(replace(friend, name="B", number=2), "My own words.")
    result = graded(moodle_zip([friend, copier]))
    assert flags(result) == [["copy?", "same ID"]] * 2
    assert [result.total(grade, NO_MARKS) for grade in result.students] == [10, 10]


def test_a_repeated_id_is_found_however_it_is_typed(graded):
    other = student(LESSON, 2, n_answered=1)
    other.hand_in = replace(other.hand_in, student_id=" S 0001")
    assert flags(graded(moodle_zip([student(LESSON, 1), other]))) == [["same ID"]] * 2


def test_an_answer_for_another_id_s_points_is_left_to_the_teacher(graded):
    each = student(LESSON, 1)
    each.hand_in = replace(each.hand_in, student_id="s0002")
    result = graded(moodle_zip([each]))
    assert result.unmarked(result.students[0], NO_MARKS) == [1, 2, 4]
    assert (
        "another ID, s0001. For those points it would earn 100%"
        in result.students[0].answers[1].problem
    )


def test_answers_are_not_marked_against_a_sample_that_was_changed_later(graded):
    steps = list(LESSON.steps)
    scene = steps[1].scene
    steps[1] = replace(
        steps[1], scene=replace(scene, sample_spec=replace(scene.sample_spec, size=20))
    )
    result = graded(moodle_zip([student(LESSON, 1)]), lesson=replace(LESSON, steps=tuple(steps)))
    assert "other points" in result.students[0].answers[1].problem


def test_practice_never_counts_beside_work_for_marks(graded):
    each = student(LESSON, 1, rights=(False, True, True))
    practice = {StepAddress("week-2", "choice"): StepWork(submitted=Response("b"), is_ticked=True)}
    each.hand_in = replace(each.hand_in, steps=each.hand_in.steps | practice)
    assert graded(moodle_zip([each])).students[0].answers[0].share == 0


def test_a_later_file_of_practice_earns_nothing_and_does_not_replace_the_homework(graded):
    work = StepWork(submitted=Response("b"), changed_at=1.9e9)
    ann, bob = student(LESSON, 1), student(LESSON, 2)
    practice = [
        replace(each, hand_in=HandIn(each.name, {StepAddress("week-2", "choice"): work}))
        for each in (ann, bob)
    ]
    result = graded(moodle_zip([ann]), moodle_zip(practice))
    assert [result.total(grade, NO_MARKS) for grade in result.students] == [10, None]
    assert "holds practice" in result.students[1].problems[0]
    assert grades_csv(result, NO_MARKS).count("This file does not count") == 1


def test_no_picture_in_the_feedback_has_another_step_s_sealed_points(graded):
    steps = (*LESSON.steps[:4], replace(LESSON.steps[4], scene=LESSON.steps[3].scene))
    result = graded(moodle_zip([student(LESSON, 1)]), lesson=replace(LESSON, steps=steps))
    assert [run_to_end(sheet_of(each)).scene.tests for each in result.students[0].answers] == [
        None
    ] * 5


@pytest.mark.parametrize("pack", [moodle_zip, canvas_zip])
def test_the_teacher_s_marks_survive_late_hand_ins_and_a_new_download(graded, pack):
    early, late = [student(LESSON, 5), student(LESSON, 6)], student(LESSON, 1)
    book = with_essays_marked(graded(pack(early)))
    again = graded(pack(early), pack([late, *early]))
    assert [again.total(grade, book) for grade in again.students] == [10, 11.5, 11.5]
    assert flags(again, book) == [[], [], []]


def test_the_marks_of_plain_files_survive_a_change_of_their_names(graded):
    content = student(LESSON, 1).content
    book = with_essays_marked(graded(zipped({"a.json": content})))
    again = graded(zipped({"late/b.json": content}))
    assert again.total(again.students[0], book) == 11.5


@pytest.mark.parametrize("pack", [moodle_zip, canvas_zip])
def test_a_file_that_was_mailed_and_also_uploaded_is_one_student_s_and_keeps_its_marks(
    graded, pack
):
    each = student(LESSON, 1)
    mailed = zipped({"work.json": each.content})
    book = with_essays_marked(graded(mailed))
    for zips in ((mailed, pack([each])), (pack([each]), mailed), (pack([each]),)):
        again = graded(*zips)
        (grade,) = again.students
        moved = book.with_students_known_as(again.questions[0].lesson.key, again.site_keys)
        assert again.total(grade, moved) == 11.5
        assert flags(again, moved) == [[]]
        assert not gradebook(again, moved).left_out


def test_an_uploaded_file_that_comes_again_under_another_name_may_be_a_copy(graded):
    each = student(LESSON, 1)
    result = graded(moodle_zip([each]), zipped({"friend.json": each.content}))
    assert [grade.suspicions[0].name for grade in result.students] == ["copy?"] * 2


def test_a_mark_for_a_replaced_answer_is_kept_but_not_used(graded):
    first = student(LESSON, 1)
    book = with_essays_marked(graded(moodle_zip([first])))
    again = graded(moodle_zip([with_essay(first, "Better.")]), moodle_zip([first]))
    (grade,) = again.students
    assert grade.answers[4].text == "Better."
    assert again.unmarked(grade, book) == [4]
    assert book.for_other_answer(again.cell(grade, 4)).comment == "Good."
    assert flags(again, book) == [["step 5", "other files"]]


def rows_of(table):
    return list(csv.reader(table.content.decode().splitlines()))


def test_moodle_s_worksheet_has_its_identifiers_and_only_finished_totals(graded):
    damaged = replace(student(LESSON, 3), kind="damaged")
    result = graded(
        moodle_zip([replace(student(LESSON, 1), name="=Zoë"), student(LESSON, 2), damaged])
    )
    table = gradebook(result, MarkBook({result.cell(result.students[0], 4): Entry(0.25)}))
    assert rows_of(table) == [
        ["Identifier", "Full name", "Grade", "Last modified (grade)"],
        ["Participant 1", "'=Zoë", "10.5", "-"],
    ]
    assert "Student 2, Student 3" in table.left_out


def test_canvas_s_table_has_its_user_ids_and_names_a_file_that_came_another_way(graded):
    lesson = replace(LESSON, title="Homework (2)")
    emailed = zipped({"work.json": student(LESSON, 2).content})
    result = graded(canvas_zip([student(LESSON, 1)]), emailed, lesson=lesson)
    table = gradebook(result, with_essays_marked(result))
    assert rows_of(table) == [
        ["Student", "ID", "Section", "Homework 2"],
        ["Points Possible", "", "", "12"],
        ["student1", "1", "", "11.5"],
    ]
    assert "did not come from Canvas: Student 2" in table.left_out


def test_files_without_a_site_s_names_have_no_gradebook(graded):
    with pytest.raises(InputError, match="Use the site's own zip"):
        gradebook(graded(zipped({"a.json": student(LESSON, 1).content})), NO_MARKS)


def test_the_summary_counts_outcomes_and_the_commonest_wrong_answers(graded):
    students = [student(LESSON, k, (k < 3, k < 1, True), (0.3, 3.0)[k % 2]) for k in range(4)]
    choice, margin, _, goal, essay = summaries(graded(moodle_zip(students)), NO_MARKS)
    assert (choice.n_right, choice.n_wrong, choice.mistakes) == (3, 1, [("$1/\\|w\\|$", 1)])
    assert margin.mistakes == [("Half the right number", 3)]
    assert (goal.n_right, goal.n_partly_right, goal.mean_share) == (2, 2, 0.75)
    assert (essay.n_unmarked, essay.mean_share) == (4, None)


def test_a_released_hand_in_gets_no_partial_credit_from_a_released_lesson(graded, tmp_path):
    goals = [{"measure": "points", "at_least": 2}, {"measure": "points", "at_least": 9}]
    step = {
        "scene": {"points": [[0, 0, 0], [1, 1, 1]]},
        "exercise": {"kind": "goal", "goals": goals},
    }
    lesson = {"format": "svmstudio-lesson", "version": 3, "id": "old", "steps": [step]}
    (tmp_path / "old.json").write_text(json.dumps(lesson))
    work = [{"lesson": "old", "step": "1", "submitted": {"points": {"2": [3, 3, 1]}}}]
    hand_in = {"format": "svmstudio-hand-in", "version": 1, "student": "A", "work": work}
    result = graded(
        zipped({"a.json": json.dumps(hand_in)}), lesson=open_document(tmp_path / "old.json").content
    )
    assert result.students[0].answers[0].verdict.goals_met == (True, False)
    assert (result.total(result.students[0], NO_MARKS), result.out_of) == (0, 1)


def test_marks_of_version_1_open_whole_and_are_saved_whole(tmp_path):
    document = open_document(FROZEN / "marks-1.json")
    assert not document.warnings
    (tmp_path / "a.json").write_bytes(mark_book_file(document.content))
    book = open_document(tmp_path / "a.json").content
    assert book.sources == {"week-2": ((Path("all.zip"),), 1.6e9)}
    assert book.entries == {
        Cell("week-2", "Moodle 12", "essay", "0123456789ab"): Entry(0.75, "Say why.", 1.8e9),
        Cell("week-2", "s1 zoë", "goal", "ba9876543210"): Entry(None, "Good.", 1.7e9, 0.5),
    }


def test_the_later_entry_wins_a_merge_even_if_the_clock_was_put_back():
    cell = Cell("a", "b", "c", "d")
    first = NO_MARKS.with_entry(cell, Entry(0.5), now=100)
    second = first.with_entry(cell, Entry(None), now=50)
    assert first.updated_by(second).entry(cell).share is None
    assert second.updated_by(first).entry(cell).share is None


def test_a_file_with_no_work_is_listed_with_no_mark(graded):
    result = graded(zipped({"a.json": hand_in_file(HandIn("A"))}))
    assert flags(result) == [["no answers"]]


def test_the_zips_inside_a_zip_share_its_limit_and_crowd_out_no_hand_in(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "_MAX_LARGE_BYTES", 5 * 2**20)
    inner = zipped({f"{k}.json": bytes(2**19) for k in range(4)})
    work = student(homework(), 1).content
    members = {f"{k}.zip": inner for k in range(9)} | {"z.zip": zipped({"work.json": work})}
    (tmp_path / "all.zip").write_bytes(zipped(members))
    found = run_to_end(submissions_in(tmp_path / "all.zip"))
    assert len(found) == 2 * 4 + 7 + 1
    assert sum("holds too much" in "".join(each.problems) for each in found) == 7
    assert found[-1].is_readable
