"""The students' copy is the same whatever the lesson's secrets are."""

import json
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.base import InputError
from svmstudio.course.format.course import course, course_lesson
from svmstudio.course.format.exercises import Exercise, ExerciseKind, Reply
from svmstudio.course.format.lessons import Lesson, Step, lesson_file
from svmstudio.course.format.patches import Patch
from svmstudio.course.format.reading import document_from
from svmstudio.course.format.stages import Stage
from svmstudio.course.format.variants import variant_of
from svmstudio.course.rules.advice import giving_warnings
from svmstudio.course.rules.privacy import practice_copy, students_copy
from svmstudio.course.rules.seals import seal_warning, with_secret_tests
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.bayes import with_fresh_tests
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.samples.samples import SAMPLES, with_sample
from svmstudio.data.scene_files.container import parse_document
from svmstudio.scene.document.scene import FRESH, Scene
from svmstudio.scene.document.scene import Tests as SealedPoints
from tests.support.scenes import sample
from tests.support.school import homework

GOAL = homework().steps[3].exercise


def with_secrets(seed):
    """Return one lesson, with every secret drawn from the seed."""
    random = np.random.default_rng(seed)

    def word():
        return f"secret{random.integers(10**9)}"

    choice, margin, support, goal, essay = homework().steps
    right = int(random.integers(2))
    options = tuple(
        replace(reply, is_right=index == right, why=word())
        for index, reply in enumerate(choice.exercise.replies)
    )
    tests = SealedPoints(
        random.normal(size=(seed % 7 + 3, 2)), np.zeros(seed % 7 + 3, np.int64), FRESH
    )
    moons = replace(goal.scene, tests=tests, sample_spec=replace(goal.scene.sample_spec, seed=seed))
    moons = replace(moons, pinned=moons)
    redrawn = with_sample(margin.scene, replace(margin.scene.sample_spec, seed=seed))
    example = Patch({"options": {"C": random.random()}}, {100 + seed % 50: (0.0, 0.0, 1)})
    numbers = tuple(Reply(str(random.random()), not k, word()) for k in range(1 + seed % 3))
    steps = (
        replace(choice, exercise=replace(choice.exercise, replies=options, removed=(seed % 5,))),
        replace(
            margin,
            scene=redrawn,
            exercise=replace(margin.exercise, computed=("b", "margin")[right]),
        ),
        replace(support, key="typed", exercise=Exercise(ExerciseKind.NUMBER, "How many?", numbers)),
        replace(support, exercise=Exercise(ExerciseKind.POINTS, "Which?", points=(seed % 9, 12))),
        Step(moons, key="look", predict="Will it?", choices=("Yes", "No"), outcome=right),
        replace(
            goal,
            scene=moons,
            stages=(Stage(predict="Now?", choices=("Yes", "No"), outcome=right),),
            exercise=replace(goal.exercise, example=example),
            numbers_used=seed % 90,
        ),
        essay,
        Step(Scene(), key="unfinished", exercise=Exercise(replies=(Reply(word(), True, key="a"),))),
    )

    def with_words(step):
        exercise = step.exercise and replace(step.exercise, hint=word(), explanation=word())
        scene = replace(step.scene, notes=word())
        return replace(step, private_notes=word(), exercise=exercise, scene=scene)

    return Lesson("Week 2", tuple(map(with_words, steps)), key="week-2")


def reopened(lesson):
    document = document_from(parse_document(lesson_file(lesson)))
    assert not document.warnings
    return document.content


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_lessons_that_differ_only_in_their_secrets_give_identical_copies(first, second):
    lessons = with_secrets(first), with_secrets(second)
    assert (lesson_file(lessons[0]) == lesson_file(lessons[1])) == (first == second)
    assert lesson_file(students_copy(lessons[0])) == lesson_file(students_copy(lessons[1]))


def test_the_copy_keeps_every_question_and_no_secret_word():
    lesson = with_secrets(1)
    copy = reopened(students_copy(lesson))
    assert b"secret" not in lesson_file(copy)
    for own, given_out in zip(lesson.steps, copy.steps, strict=True):
        parts = [
            each and (each.kind, each.question, each.goals, each.weight)
            for each in (own.marked_exercise, given_out.marked_exercise)
        ]
        assert parts[0] == parts[1]


@pytest.mark.parametrize("name", course())
def test_each_of_the_course_s_lessons_can_be_given_without_its_answers(name):
    lesson = course_lesson(name)
    copy = reopened(students_copy(lesson))
    secret = {"points", "example", "hint", "explanation", "computed"}
    for own, step in zip(lesson.steps, copy.steps, strict=True):
        assert bool(step.marked_exercise) == bool(own.marked_exercise)
        assert not (step.is_sealed and step.scene.tests)
        if step.exercise:
            assert not any(
                getattr(step.exercise, f.name) for f in fields(Exercise) if f.name in secret
            )
            assert not any(reply.is_right or reply.why for reply in step.exercise.replies)


def test_a_student_gets_the_same_points_from_the_copy_as_the_grader_from_the_lesson():
    held_out = replace(homework().steps[1], scene=hold_out(sample("moons")), key="held")
    lesson = reopened(replace(homework(), steps=(*homework().steps, held_out)))
    copy = reopened(students_copy(lesson))
    for index in (1, 2, 5):
        own = variant_of(lesson.for_marks, lesson.steps[index], "S 42").scene
        given_out = variant_of(copy, copy.steps[index], "ｓ42").scene
        other = variant_of(lesson.for_marks, lesson.steps[index], "s43").scene
        assert np.array_equal(own.points, given_out.points)
        practice = variant_of(practice_copy(lesson), lesson.steps[index], "s42").scene
        assert not np.array_equal(own.points, other.points)
        assert not np.array_equal(own.points, practice.points)


def test_two_steps_on_one_sample_give_a_student_different_points():
    lesson = homework()
    first, second = (variant_of(lesson, step, "s1").scene.points for step in lesson.steps[1:3])
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("name", BUNDLED)
def test_sealed_rows_of_bundled_data_leave_with_the_data_s_name(name):
    scene = hold_out(BUNDLED[name].scene(Scene(), ""))
    sealed = Step(scene, exercise=GOAL, locks=("tests",))
    copy = reopened(students_copy(Lesson(steps=(Step(scene), sealed))))
    for step in json.loads(lesson_file(copy))["steps"]:
        assert [step["scene"][key] for key in ("tests", "source", "title")] == [None, None, ""]
        assert (
            "test_inputs" not in (step["scene"]["preparation"] or {})
            or not step["scene"]["preparation"]["test_inputs"]
        )
    assert np.array_equal(copy.steps[1].scene.points, scene.points)
    assert "look them up" in seal_warning(sealed)


def test_a_step_that_trains_on_another_step_s_sealed_points_is_refused():
    whole = sample("moons")
    steps = Step(whole), Step(hold_out(whole), exercise=GOAL, locks=("tests",))
    with pytest.raises(InputError, match="Step 1 trains on the test points that step 2 seals"):
        students_copy(Lesson(steps=steps))


@pytest.mark.parametrize("add_tests", [with_fresh_tests, hold_out])
def test_secret_test_points_cannot_be_drawn_from_the_sample_s_seed(add_tests):
    scene = add_tests(sample("moons"))
    first, second = with_secret_tests(scene), with_secret_tests(scene)
    assert len(first.tests.points) == len(scene.tests.points)
    assert not np.isin(first.tests.points, [scene.tests.points, second.tests.points]).any()
    assert with_secret_tests(first) is first
    assert "recognised the sample" in seal_warning(Step(scene, exercise=GOAL, locks=("tests",)))
    assert not seal_warning(Step(first, exercise=GOAL, locks=("tests",)))


@pytest.mark.parametrize("name", [name for name, each in SAMPLES.items() if not each.fixed])
def test_secret_test_points_are_spread_as_the_sample_s_own_points_are(name):
    scene = sample(name)
    spread = with_secret_tests(scene).tests.points.std(axis=0)
    assert spread == pytest.approx(scene.points.std(axis=0), rel=0.5, abs=0.01)


@pytest.mark.parametrize("is_personal", [False, True])
def test_the_author_is_warned_of_a_step_that_shows_another_step_s_hidden_model(is_personal):
    shown, hidden = homework().steps[:2]
    hidden = replace(hidden, exercise=replace(hidden.exercise, is_personal=is_personal))
    warnings = giving_warnings(Lesson(steps=(shown, hidden)))
    assert ["hidden answer in step 1" in each for each in warnings] == [True] * (not is_personal)


@pytest.mark.parametrize("penalty", [3.0, 4.0])
def test_the_author_is_warned_of_a_step_that_opens_on_a_goal_s_solution(penalty):
    goal = Exercise(
        ExerciseKind.GOAL, "Choose C.", goals=GOAL.goals[:1], example=Patch({"options": {"C": 3.0}})
    )
    steps = Step(sample("moons", C=1.0), exercise=goal), Step(sample("moons", C=penalty))
    warnings = giving_warnings(Lesson(steps=steps))
    assert ["your solution in step 2" in each for each in warnings] == [True] * (penalty == 3)


def test_a_practice_copy_has_the_answers_and_the_limit_but_no_notes():
    copy = reopened(practice_copy(homework(), tries=2))
    assert [step.exercise for step in copy.steps] == [
        replace(step.exercise, tries=2) for step in homework().steps
    ]
    assert not copy.has_private_notes


def test_the_students_copy_cannot_be_given_out_again():
    with pytest.raises(InputError, match="holds no answers"):
        practice_copy(students_copy(homework()))
