"""Patches, and the scenes that lie between two stages."""

import math
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.course.format.exercises import Exercise, ExerciseKind, PointGoal
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import NumberedScene, Patch, patch_between, patched
from svmstudio.course.format.stages import Snapshot, Stage
from svmstudio.course.format.staging import Staging
from svmstudio.course.rules.advice import exercise_warning
from svmstudio.course.rules.renumbering import with_opening
from svmstudio.course.rules.transition import Transition
from svmstudio.data.scene_files.settings import settings_json
from svmstudio.scene.document import edits
from svmstudio.scene.document.priors import with_copies
from svmstudio.scene.document.scene import NO_FOLD, REAL
from svmstudio.scene.validation.held_out import hold_out, without_tests
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.scaling import Scale
from tests.support.scenes import sample

SCENE = sample("moons", 12, kernel=Rbf(0.5), C=10.0)
START = NumberedScene.of(SCENE)


def rows_in(scene):
    return sorted(np.column_stack([scene.points, scene.labels]).tolist())


def edited(scene, action, rng):
    row = rng.integers(len(scene.points), size=1)
    return [
        lambda: edits.add_points(scene, rng.normal(size=(2, 2)), 1),
        lambda: edits.add_points(scene, scene.points[row], scene.labels[row]),
        lambda: edits.delete_points(scene, row),
        lambda: edits.move_points(scene, row, rng.normal(size=(1, 2))),
        lambda: edits.relabel(scene, row, 0),
        lambda: edits.set_options(scene, C=rng.choice([0.1, math.inf]).item()),
        lambda: edits.set_kernel(scene, [Linear(), Rbf(2.0)][rng.integers(2)]),
        lambda: edits.set_scale(scene, Scale.NONE if scene.scaling else Scale.STANDARD),
        lambda: edits.set_probe(scene, None if scene.probe else rng.normal(size=2)),
        lambda: edits.set_weight(scene, 1, 3.0),
        lambda: edits.set_model(scene, "rls"),
    ][action]()


@given(st.lists(st.integers(0, 10), max_size=8), st.integers(0, 99))
def test_a_recorded_patch_repeats_any_edits(actions, seed):
    scene, rng = SCENE, np.random.default_rng(seed)
    for action in actions:
        scene = edited(scene, action, rng)
    replayed = patched(START, patch_between(START, scene, count(12))).scene
    assert rows_in(replayed) == rows_in(scene)
    assert settings_json(replayed) == settings_json(scene)


def test_a_stage_does_the_same_after_another_has_gone_or_moved():
    remove, lower = Stage(patch=Patch(points={0: None})), Stage(patch=Patch({"options": {"C": 1}}))
    after_removal = Step(SCENE, stages=(remove,)).snapshots[-1].numbered
    moved = edits.move_points(after_removal.scene, np.array([4]), np.array([[9.0, 9.0]]))
    move = Stage(patch=patch_between(after_removal, moved, count(12)))
    alone = Step(SCENE, stages=(move,)).snapshots[-1].scene
    assert alone.points[5].tolist() == [9, 9] and alone.options.C == 10
    orders = [(remove, lower, move), (move, lower, remove), (lower, move, remove)]
    ends = [Step(SCENE, stages=order).snapshots[-1].scene for order in orders]
    assert all(rows_in(end) == rows_in(moved) and end.options.C == 1 for end in ends)


def test_numbers_glide_on_their_own_scales_and_points_in_straight_lines():
    settings = {"options": {"C": 1000, "kernel": {"name": "rbf", "gamma": 8}}, "threshold": 1}
    transition = Transition(START, patched(START, Patch(settings, {3: (4, 6, 1)})))
    middle = transition.scene_at(0.5)
    assert (middle.options.C, middle.options.kernel.gamma) == pytest.approx((100, 2))
    assert middle.threshold == 0.5
    assert middle.points[3] == pytest.approx((SCENE.points[3] + (4, 6)) / 2)


def test_a_glide_to_a_hard_margin_stays_finite_until_it_ends():
    transition = Transition(START, patched(START, Patch({"options": {"C": "inf"}})))
    assert 10 < transition.scene_at(0.5).options.C < transition.scene_at(0.99).options.C < math.inf


def test_a_point_counts_until_it_has_faded_away():
    transition = Transition(START, patched(START, Patch(points={2: None, 20: (1, 1, 0)})))
    fading = transition.fading_at(0.5)
    assert transition.is_gradual and transition.scene_at(0.5).points is SCENE.points
    assert fading.leaving_rows.tolist() == [2] and fading.arriving_coords.tolist() == [[1, 1]]


def test_what_cannot_glide_changes_at_once():
    other = replace(START, scene=edits.set_shown(edits.set_kernel(SCENE, Linear()), "slack", True))
    assert not Transition(START, other).is_gradual


@given(st.lists(st.integers(0, 4), max_size=5), st.integers(0, 99))
def test_stages_and_answers_keep_to_their_points_when_the_opening_is_retaken(actions, seed):
    stage = Stage(patch=Patch(points={10: (9.0, 9.0, 1), 11: None, 12: (7.0, 7.0, 0)}))
    step = Step(SCENE, stages=(stage,), exercise=Exercise(ExerciseKind.POINTS, points=(9, 10, 12)))
    head, rng = edits.delete_points(SCENE, np.arange(8, 12)), np.random.default_rng(seed)
    for action in actions:
        head = edited(head, action, rng)
    scene = edits.add_points(head, SCENE.points[8:], SCENE.labels[8:])
    retaken = with_opening(step, scene)
    end = retaken.snapshots[-1].numbered
    assert rows_in(retaken.scene) == rows_in(scene) and len(end.scene.points) == len(scene.points)
    assert SCENE.points[11].tolist() not in end.scene.points.tolist()
    answer = end.scene.points[end.rows_of(retaken.exercise.points)]
    assert answer.tolist() == [SCENE.points[9].tolist(), [9, 9], [7, 7]]


def test_other_data_drops_what_named_the_old_points():
    exercise = Exercise(ExerciseKind.GOAL, goals=(PointGoal(3, "support"),))
    step = Step(SCENE, stages=(Stage(patch=Patch(points={2: None})),), exercise=exercise)
    retaken = with_opening(step, sample("circles", 12))
    assert len(retaken.snapshots[-1].scene.points) == 12 and "needs a goal" in exercise_warning(
        retaken
    )


def test_an_author_is_warned_of_a_number_that_the_hidden_model_withholds():
    exercise = Exercise(ExerciseKind.WRITTEN, question="At C = {C}, it is {margin} wide. Why?")
    step = Step(SCENE, exercise=exercise)
    assert exercise_warning(step) == ""
    assert "in place of {margin}" in exercise_warning(replace(step, locks=("answer",)))


def test_an_author_is_warned_of_a_goal_that_cannot_work():
    step = Step(SCENE, exercise=Exercise(ExerciseKind.GOAL, goals=(PointGoal(3, "support"),)))
    assert exercise_warning(step) == ""
    assert "no test points" in exercise_warning(replace(step, locks=("tests",)))
    removal = Stage(patch=Patch(points={3: None}))
    assert "no longer" in exercise_warning(replace(step, stages=(removal,)))


@pytest.mark.parametrize(("option", "value"), [("notation", "gamma"), ("clusters", True)])
def test_a_stage_that_changes_how_a_number_is_shown_freezes_the_earlier_ones(option, value):
    before = Snapshot(Stage(), START, Staging())
    after = replace(before, numbered=NumberedScene.of(edits.set_shown(SCENE, option, value)))
    assert before.numbers_key != after.numbers_key
    assert before.numbers_key == replace(before, stage=Stage("More words.")).numbers_key


@pytest.mark.parametrize("points", [{2: None}, {20: (1, 1, 0)}])
def test_points_keep_their_folds_while_others_fade(points):
    start = NumberedScene.of(replace(SCENE, given_folds=np.arange(12) % 3))
    middle = Transition(start, patched(start, Patch(points=points))).scene_at(0.5)
    assert middle.given_folds.tolist() == start.scene.given_folds.tolist()


def test_artificial_examples_stay_artificial_when_a_patch_adds_and_removes_points():
    start = NumberedScene.of(with_copies(SCENE, np.array([0, 5]), 0, mirror=True))
    scene = edits.add_points(edits.delete_points(start.scene, np.array([0])), np.ones((1, 2)), 1)
    replayed = patched(start, patch_between(start, scene, count(14))).scene
    assert scene.originals.tolist() == [REAL] * 11 + [11, 4, REAL]
    assert np.array_equal(replayed.originals, scene.originals)


def test_points_keep_their_folds_and_copies_when_the_opening_takes_its_test_points_back():
    split = hold_out(SCENE)
    split = with_copies(split, np.array([len(split.points) - 1]), 0, mirror=True)
    split = replace(split, given_folds=np.arange(len(split.points)) % 3)
    retaken = with_opening(Step(split, stages=(Stage("Words."),)), without_tests(split)).scene
    n_old, n_new = len(split.points), len(split.tests.points)
    assert retaken.points[:n_old].tolist() == split.points.tolist()
    assert retaken.given_folds.tolist() == split.given_folds.tolist() + [NO_FOLD] * n_new
    assert retaken.originals.tolist() == split.originals.tolist() + [REAL] * n_new
