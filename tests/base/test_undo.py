from itertools import pairwise

from svmstudio.base.undo import UndoList, UndoStep


def typed(*texts, gesture=None, limit=9):
    steps = UndoList()
    for before, after in pairwise(("", *texts)):
        steps = steps.with_edit(UndoStep(before, after, gesture=gesture), limit)
    return steps


def test_the_changes_of_one_gesture_are_one_step():
    assert typed("a", "ab", "abc", gesture="box").done == (UndoStep("", "abc", gesture="box"),)


def test_an_edit_after_an_undo_is_a_step_of_its_own_and_ends_redo():
    steps = typed("a", gesture="box").with_edit(UndoStep("a", "b"), 9).after_undo()
    steps = steps.with_edit(UndoStep("a", "ac", gesture="box"), 9)
    assert [step.after for step in steps.done] == ["a", "ac"]
    assert not steps.undone


def test_only_the_latest_steps_are_kept_and_redo_restores_them():
    steps = typed("a", "b", "c", limit=2)
    assert [step.before for step in steps.done] == ["a", "b"]
    assert steps.after_undo().after_undo().after_redo().after_redo() == steps
