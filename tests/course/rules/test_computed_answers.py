"""Answers that the app computes agree with scikit-learn, and doubtful ones are never wrong."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.base import run_to_end
from svmstudio.course.format.exercises import COMPUTED_NUMBERS, Bound, Exercise, ExerciseKind
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import Patch
from svmstudio.course.format.step_work import Response
from svmstudio.course.format.variants import variant_of
from svmstudio.course.rules.computed_answers import answer_key
from svmstudio.course.rules.marking import mark
from svmstudio.course.rules.measures import MEASURES
from svmstudio.course.rules.variant_survey import survey_warning, surveyed
from svmstudio.svm.kernels import Linear
from tests.support.scenes import sample, scene_of
from tests.support.school import homework, oracle

LESSON = homework()
SQUARE = [[0, 0], [0, 1], [2, 0], [2, 1]], [0, 0, 1, 1]


def asking(scene, name, kind=ExerciseKind.NUMBER, is_personal=False):
    return Step(scene, exercise=Exercise(kind, computed=name, is_personal=is_personal), key="a")


def verdict(step, **response):
    return run_to_end(mark(step, Response(**response)))


@given(st.text(min_size=1, max_size=12), st.sampled_from(["margin", "b", "norm_squared", "slack"]))
def test_a_computed_number_is_scikit_learn_s_for_that_student(student_id, name):
    step = asking(sample("overlapping", 30, kernel=Linear(), C=1.0), name, is_personal=True)
    step = variant_of(LESSON, step, student_id)
    model, signs = oracle(step.scene), 2 * step.scene.labels - 1
    norm, f = np.linalg.norm(model.coef_), model.decision_function(step.scene.points)
    slack = np.maximum(1 - signs * f, 0).sum()
    expected = {
        "margin": 2 / norm,
        "b": model.intercept_[0],
        "norm_squared": norm**2,
        "slack": slack,
    }
    key = run_to_end(answer_key(step))
    if not key.doubt:
        assert float(key.exercise.replies[0].text) == pytest.approx(expected[name], 1e-3, 1e-4)


def test_every_number_on_offer_is_a_measure():
    assert set(COMPUTED_NUMBERS) <= set(MEASURES)


def test_a_count_must_be_exact_although_the_tolerance_would_allow_one_more():
    scene = sample("overlapping", 600, kernel=Linear(), C=0.001)
    n_support = len(oracle(scene).support_)
    step = asking(scene, "support_vectors")
    assert verdict(step, typed=str(n_support)).is_right
    assert not verdict(step, typed=str(n_support + 1)).is_right


def test_changing_the_scene_does_not_change_the_answer():
    step = asking(scene_of([[0, 0], [2, 0]], [0, 1], kernel=Linear(), C=100.0), "margin")
    moved = Patch(points={1: (7.0, 0.0, 1)})
    assert verdict(step, typed="2", patch=moved).is_right
    assert not verdict(step, typed="7", patch=moved).is_right


@pytest.mark.parametrize("clicked", [(0, 2), (1, 3), (0, 1, 2, 3)])
def test_one_of_several_right_sets_of_support_vectors_is_never_called_wrong(clicked):
    step = asking(scene_of(*SQUARE, kernel=Linear(), C=100.0), "support", ExerciseKind.POINTS)
    result = verdict(step, points=clicked)
    assert result.is_right or result.is_unmarked


def test_an_offset_is_in_doubt_only_when_every_support_vector_is_at_its_limit():
    steps = (asking(scene_of(*SQUARE, kernel=Linear(), C=C), "b") for C in (0.01, 100.0))
    assert [bool(run_to_end(answer_key(step)).doubt) for step in steps] == [True, False]


@pytest.mark.parametrize(
    ("name", "kind", "penalty", "words"),
    [
        ("error", ExerciseKind.POINTS, 100.0, "100 of 100 students have no known answer"),
        ("probe", ExerciseKind.NUMBER, 100.0, "100 of 100 students have no known answer"),
        ("b", ExerciseKind.NUMBER, 0.001, "100 of 100 students have no unique answer"),
        ("support_vectors", ExerciseKind.NUMBER, 100.0, "so a guess will do"),
    ],
)
def test_the_author_is_told_what_is_wrong_with_the_variants(name, kind, penalty, words):
    step = asking(sample("separable", 16, kernel=Linear(), C=penalty), name, kind, True)
    assert words in survey_warning(run_to_end(surveyed(step, "key")))


def test_good_variants_bring_no_warning():
    assert not survey_warning(run_to_end(surveyed(LESSON.steps[1], LESSON.key)))


def test_the_author_s_solution_to_a_goal_is_tried_on_each_variant():
    step = LESSON.steps[3]
    exercise = replace(step.exercise, is_personal=True, example=Patch({"options": {"C": 0.02}}))
    trials = run_to_end(surveyed(replace(step, exercise=exercise), "key"))
    assert not any(trial.has_answer for trial in trials)


@pytest.mark.parametrize(("has_partial_credit", "share"), [(True, 0.5), (False, 0.0)])
def test_one_of_two_goals_earns_half_only_with_partial_credit(has_partial_credit, share):
    step = LESSON.steps[3]
    exercise = replace(step.exercise, has_partial_credit=has_partial_credit)
    result = verdict(replace(step, exercise=exercise), patch=Patch({"options": {"C": 0.3}}))
    assert result.share(exercise) == share


@pytest.mark.parametrize(("C", "share"), [(500.0, 0.0), (0.5, 0.5), (4.4, 1.0)])
def test_a_goal_that_was_met_at_the_start_earns_nothing_by_itself(C, share):
    goals = Bound("errors", "at_most", 0), Bound("margin", "at_least", 0.9)
    exercise = Exercise(ExerciseKind.GOAL, goals=goals, has_partial_credit=True)
    # The hard margin is 0.5 wide. Below C = 8 it is 4/C wide, and at C = 4 the lone point is lost.
    scene = scene_of([[0, 0], [0, 1], [0, -1], [0.5, 0]], [0, 0, 0, 1], kernel=Linear(), C=1e3)
    result = verdict(Step(scene, exercise=exercise), patch=Patch({"options": {"C": C}}))
    assert result.share(exercise) == share
