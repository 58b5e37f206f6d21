"""The stored forms of a lesson's ids and of a student's work."""

import json

import pytest

from svmstudio.base import InputError
from svmstudio.course.format.hand_ins import StepAddress, hand_in_file
from svmstudio.course.format.lessons import lesson_file
from svmstudio.course.format.patches import Patch
from svmstudio.course.format.reading import open_document
from svmstudio.course.format.step_work import Headings, Response, Stamp, StepWork
from tests.support.frozen import FROZEN

ADDRESS = StepAddress("week-3", "pick")
WORK = StepWork(
    notes="Why?",
    draft=Response(points=(2,), patch=Patch({"threshold": 0.5}), places=((1.0, 0.0),)),
    submitted=Response(choice="c0ffee00", option_texts=("Green", "Red")),
    attempts=2,
    is_ticked=True,
    changed_at=1.8e9,
    checked_at=1.7e9,
    is_final=True,
    stamps={"notes": Stamp(1.6e9, 1.8e9), "answer": Stamp(1.5e9, 1.6e9)},
    headings=Headings("Week 3", "Colours", "Which?"),
)


def test_a_lesson_of_version_4_opens_whole_and_is_saved_whole(tmp_path):
    document = open_document(FROZEN / "lesson-4.json")
    assert not document.warnings
    (tmp_path / "a.json").write_bytes(lesson_file(document.content))
    for lesson in (document.content, open_document(tmp_path / "a.json").content):
        (step,) = lesson.steps
        assert [reply.key for reply in step.exercise.replies] == [0, "c0ffee00"]
        assert step.exercise.removed == (1,)
        assert step.snapshots[0].numbered.numbers.tolist() == [0, 2, 5]
        assert step.snapshots[0].selected_rows == [2]
        assert step.first_free_number == 8


def test_a_hand_in_of_version_2_opens_whole_and_is_saved_whole(tmp_path):
    document = open_document(FROZEN / "hand-in-2.json")
    assert not document.warnings
    (tmp_path / "a.json").write_bytes(hand_in_file(document.content))
    for hand_in in (document.content, open_document(tmp_path / "a.json").content):
        assert (hand_in.student, hand_in.steps) == ("Zoë", {ADDRESS: WORK})


@pytest.mark.parametrize("numbers", [[0, 2], [0, 5, 2], [0, 2, 2]])
def test_point_numbers_that_do_not_suit_the_points_are_refused(tmp_path, numbers):
    document = json.loads((FROZEN / "lesson-4.json").read_bytes())
    document["steps"][0]["point_numbers"] = numbers
    (tmp_path / "a.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="point_numbers must be a rising list"):
        open_document(tmp_path / "a.json")


def test_a_number_that_json_cannot_hold_does_not_stop_the_work_being_saved_again(tmp_path):
    content = (FROZEN / "hand-in-2.json").read_bytes().replace(b"0.5", b"NaN")
    (tmp_path / "a.json").write_bytes(content)
    document = open_document(tmp_path / "a.json")
    assert "work[1].draft.set must be" in document.warnings[0]
    assert b"c0ffee00" in hand_in_file(document.content)
