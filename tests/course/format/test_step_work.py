"""Merging two copies of a student's work on a step."""

from dataclasses import replace
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.course.format.patches import Patch
from svmstudio.course.format.step_work import Response, StepWork

RIGHT, WRONG, NOTHING = Response(typed="1"), Response(typed="2"), Response()
MOVED = Response(patch=Patch(points={0: (1.0, 2.0, 0)}))
ZOOMED = Response(patch=Patch({"view": [0, 1, 0, 1]}))
times = st.sampled_from([0.0, 5.0, 1.7e9, 9e9])
responses = st.sampled_from([RIGHT, WRONG, NOTHING, MOVED, ZOOMED, Response(typed="3")])


@st.composite
def works(draw, is_final=False):
    """Work that has been edited and checked on a computer whose clock jumps about."""
    work = StepWork()
    for response, now in draw(st.lists(st.tuples(responses, times), max_size=4)):
        work = work.edited(draw(st.sampled_from(["", "a", "b"])), response, now)
        if response.typed and draw(st.booleans()):
            work = work.checked(response, response.typed != "2", is_final, now)
    return work


def merged(*copies):
    return reduce(StepWork.updated_by, copies)


def both_ways(first, second):
    return merged(first, second), merged(second, first)


def answer(work):
    return work.submitted, work.is_ticked, work.attempts


@given(
    st.booleans().flatmap(lambda final: st.lists(works(final), min_size=3, max_size=3)), st.data()
)
def test_the_checked_answer_depends_on_neither_the_order_nor_the_grouping(copies, data):
    first, second, third = data.draw(st.permutations(copies))
    assert answer(merged(first, merged(second, third), first)) == answer(merged(*copies))


@given(works(), works())
def test_a_checked_answer_beats_none_and_a_right_one_beats_a_wrong_one(first, second):
    work = merged(first, second)
    assert bool(work.submitted) == bool(first.submitted or second.submitted)
    assert work.is_ticked == (first.is_ticked or second.is_ticked)


@given(works(), works())
def test_merging_the_same_copy_again_changes_nothing_that_was_written(first, second):
    once = merged(first, second)
    twice = merged(once, second)
    assert (twice.notes, twice.draft, answer(twice)) == (once.notes, once.draft, answer(once))


@given(works(), st.sampled_from(["", "a", "c"]), responses, times)
def test_an_edit_replaces_the_copy_that_it_was_made_from_whatever_the_clock_says(
    saved, notes, draft, now
):
    for work in both_ways(saved, saved.edited(notes, draft, now)):
        assert (work.notes, work.draft.typed) == (notes, draft.typed)
        assert work.draft.patch.points == draft.patch.points


@pytest.mark.parametrize("now", [1.0, 9e9])
@pytest.mark.parametrize(
    "elsewhere",
    [
        lambda now: StepWork(changed_at=now),
        lambda now: StepWork(draft=ZOOMED, changed_at=now),
        lambda now: StepWork().edited("x", WRONG, now).edited("", NOTHING, now + 1),
    ],
    ids=["visited", "zoomed", "typed and deleted"],
)
def test_nothing_is_lost_to_a_copy_that_is_empty(elsewhere, now):
    draft = replace(MOVED, typed="1")
    for work in both_ways(StepWork().edited("Why?", draft, 100.0), elsewhere(now)):
        assert (work.notes, work.draft) == ("Why?", draft)


def test_a_stray_edit_of_the_scene_leaves_an_answer_that_was_typed_elsewhere():
    start = StepWork().edited("", WRONG, 1.0)
    typed, clicked = start.edited("", RIGHT, 2.0), start.edited("", replace(MOVED, typed="2"), 3.0)
    for work in both_ways(typed, clicked):
        assert work.draft == replace(MOVED, typed="1")


def test_deleting_notes_leaves_what_was_added_to_them_elsewhere():
    start = StepWork().edited("One.", NOTHING, 1.0)
    for work in both_ways(start.edited("One. Two.", NOTHING, 2.0), start.edited("", NOTHING, 3.0)):
        assert work.notes == "One. Two."


def test_notes_that_were_written_apart_are_both_kept():
    home, lab = StepWork().edited("Home", NOTHING, 1.0), StepWork().edited("Lab", NOTHING, 2.0)
    for work in both_ways(home, lab):
        assert merged(work, lab, home).notes == "Home\n\nLab"


def test_the_first_of_two_submissions_stands_where_there_is_one_try():
    first = StepWork().checked(WRONG, False, True, 1.0).edited("A later note", NOTHING, 3.0)
    for work in both_ways(first, StepWork().checked(RIGHT, True, True, 2.0)):
        assert (work.submitted, work.is_ticked) == (WRONG, False)


@pytest.mark.parametrize(("is_final", "kept"), [(False, RIGHT), (True, WRONG)])
def test_a_clock_that_is_put_back_does_not_reorder_checks(is_final, kept):
    work = StepWork().checked(WRONG, False, is_final, 9e9).checked(RIGHT, False, is_final, 1.0)
    assert work.submitted == kept
