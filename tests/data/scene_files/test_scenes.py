import json
import math
from contextlib import suppress
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.app.saving.preferences import read_preferences, update_preferences
from svmstudio.base import InputError
from svmstudio.course.format.exercises import Bound, Exercise, ExerciseKind, PointGoal, Reply
from svmstudio.course.format.hand_ins import HandIn, StepAddress, hand_in_file
from svmstudio.course.format.lessons import Lesson, Step, lesson_file
from svmstudio.course.format.patches import Patch, patched
from svmstudio.course.format.reading import open_document
from svmstudio.course.format.stages import Stage
from svmstudio.course.format.staging import Annotation, Staging
from svmstudio.course.format.step_work import Response, StepWork
from svmstudio.data.columns.choice_edits import with_all_features
from svmstudio.data.scene_files.container import is_document
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.document import scene as scenes
from svmstudio.scene.document.experiment import Experiment, ExperimentTable, Judge, Quantity, Varied
from svmstudio.scene.document.geometry import Camera, Plane, Rect
from svmstudio.scene.document.preparation import Preparation
from svmstudio.scene.document.recipe import Recipe
from svmstudio.scene.document.scene import SampleSpec, Scene
from svmstudio.scene.document.settings import DisplayOptions, StudySettings, Validation
from svmstudio.svm.kernels import Formula, Linear, Polynomial, Rbf, Sigmoid
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.scaling import Scale, Scaling
from svmstudio.svm.machines.table import MACHINES
from tests.support.frozen import FROZEN
from tests.support.tables import with_columns

PLAIN = Scene(np.array([[0.5, 1], [2, -1]]), np.array([0, 1]))
FULL_1 = Scene(
    points=np.array([[0.1, 1 / 3], [1e9, -2.0], [5e-324, 7.0]]),
    labels=np.array([0, 2, 1]),
    classes=("Adélie", '=1 "b"', "<i>"),
    axes=("bill\tlength", "质量"),
    title="Everything",
    notes="Two\nlines",
    sample_spec=SampleSpec("spirals", 77, 0.25, 9),
    scaling=Scaling((1.5, -2.0), (0.5, 4.0)),
    axis_weights=(2.0, 0.25),
    requested_options=Options(
        Task.CLASSIFY, "svc", Polynomial(4, 0.5, -1.0), math.inf, 0.3, 0.7, 1e-5, {0: 2.0, 2: 0.0},
        "absorbed", "ovr", "chunking", 12, 5,
    ),
    other_kernels=(Rbf(0.125), Formula("dot^2 + 1"), Linear(), Sigmoid(0.25, 1.0)),
    focus=(None, 2),
    component=3,
    show=DisplayOptions(
        margins=False, support=False, shading=False, slack=True, clusters=True, answer=False,
        notation="gamma", surface=True, signed=True, eigenfunction=2, bump=True, bayes=True, fold=1,
        ghost=True,
    ),
    tests=scenes.Tests(np.array([[3.0, 4.0]]), np.array([1]), "held out", np.array([2])),
    validation=Validation("loo", 7, 0.4, 3),
    probe=(0.25, -0.5),
    guess=((0.0, 1.0), (2.0, 3.0)),
    pinned=PLAIN,
    snap=True,
    view=Rect(-1.0, 2.0, -3.0, 4.5),
)  # fmt: skip
FULL = replace(
    FULL_1,
    points=np.column_stack([FULL_1.points, [4.0, -5.5, 6.0]]),
    axes=(*FULL_1.axes, "third"),
    scaling=Scaling((1.5, -2.0, 0.0), (0.5, 4.0, 3.0)),
    show=replace(FULL_1.show, probability=True),
    tests=replace(FULL_1.tests, points=np.array([[3.0, 4.0, 5.0]])),
    probe=(0.25, -0.5, 8.0),
    balanced=True,
    threshold=-0.75,
    plane=Plane(False, (2, 0), (1.0, 2.0, 3.0), Rect(-2.0, 2.0, -1.0, 1.0)),
    studies=StudySettings(
        neighbours=3,
        passes=7,
        logistic_penalty=0.5,
        depth=2,
        hidden_units=12,
        labelled_points=5,
        dimensions=9,
        exercise=41,
        trial_w=(0.5, -1.5),
    ),
    label_name="kind",
    originals=np.array([-1, -1, 0]),
)
EXPERIMENT = Experiment(
    (Varied("sigma", (0.1, 1 / 3), "sigma2"), Varied("kernel", ("rbf", "max(dot, 0)"))),
    Judge.TESTS,
    3,
    7,
)
FULL_3 = replace(
    FULL,
    studies=replace(FULL.studies, tunes_kernels=True),
    recipe=Recipe(
        Preparation(
            ("bill\tlength", "spare", "质量", "third"), (3,), ((3,),), (0, 1, 2), (1, 0), False,
            (0.1, 2.5, 7.0, 1.0), (2, 0),
        ),
        True, {"epsilon": 0.7}, {"degree": 4}, ("poly", "rbf"), ("C",), True, True,
    ),
    show=replace(FULL.show, size=2),
    scaling=replace(FULL.scaling, kind=Scale.RANGE),
    given_folds=np.array([1, -1, 0]),
    experiment=EXPERIMENT,
    kept_tables=(
        ExperimentTable(
            EXPERIMENT, {Quantity.TEST: np.array([0.25, np.nan, 0, 1 / 3])}, True, 1.0, "By",
            "Why", "On <b>", "svmstudio \\\n sweep", scene_title="Earlier",
        ),
    ),
    inputs=np.array([[np.nan, 1, 1 / 3, 4], [1e9, 4, -2, -5.5], [5e-324, np.nan, np.nan, 6]]),
    tests=replace(FULL.tests, inputs=np.array([[3.0, 0.5, 4, 5]])),
)  # fmt: skip
STAGING = Staging("lift", "Kernel", (0, 2), 4, True, Camera(0.5, -0.25), (True, "margin"))
LESSON_1 = Lesson(
    "Mine",
    (
        Step(PLAIN, Staging(camera=Camera(-0.25, 0.2)), key="1"),
        Step(FULL_1, STAGING, "Two", "$w$ is {w}", "Drag", key="2"),
    ),
    1,
    key="Mine",
)
LESSON_2 = replace(LESSON_1, steps=(*LESSON_1.steps, Step(FULL, Staging("importance"), key="3")))
PATCH = Patch({"options": {"C": 0.25}, "snap": False}, {0: None, 7: (1.0, 2.5, 1)}, True)
STAGED = Step(
    FULL_1,
    replace(STAGING, annotations=(Annotation("here", (1.0, 2.0), (0.0, 0.5), False),),
            numbers=("margin",), controls=(), show_tests=False, show_plot=False),
    predict="Will it?",
    stages=(
        Stage("It does.", "Again?", (), None, True, PATCH, {"view": None, "show_tests": True}),
        Stage(),
    ),
    exercise=Exercise(
        ExerciseKind.NUMBER, "How many?", (Reply("1/8", True), Reply("8", False, "Invert it.")),
        0.05,
        (1, 7), (Bound("margin", "above", 0.5), PointGoal(7, "free")), Patch({"threshold": 2.0}),
        "Count.", "So.",
    ),
    locks=("points", "tests"),
    key="staged",
)  # fmt: skip
LESSON = Lesson("Mine", (*LESSON_2.steps, STAGED), 1, "In short.", 12, "First", "week-2")
RESPONSE = Response(2, "1/8", (1, 7), PATCH)
HAND_IN = HandIn(
    "Zoë", {StepAddress("week-2", "staged"): StepWork("Why?", Response(), RESPONSE, 3, True, 1.5e9)}
)
RECORDS = Scene | scenes.Tests | Recipe | Preparation | Lesson | Step | HandIn | ExperimentTable
UNSAVED = ("source", "dataset_id")


def assert_same(actual, wanted):
    if isinstance(wanted, RECORDS):
        for field in fields(wanted):
            if field.name not in UNSAVED:
                assert_same(getattr(actual, field.name), getattr(wanted, field.name))
    elif isinstance(wanted, np.ndarray):
        assert (actual.dtype, actual.shape, actual.tobytes()) == (
            wanted.dtype,
            wanted.shape,
            wanted.tobytes(),
        )
    elif isinstance(wanted, Scaling):
        assert (actual, actual.kind) == (wanted, wanted.kind)
    elif isinstance(wanted, dict) and Quantity.TEST in wanted:
        assert_same(tuple(actual.items()), tuple(wanted.items()))
    elif isinstance(wanted, tuple):
        for pair in zip(actual, wanted, strict=True):
            assert_same(*pair)
    else:
        assert actual == wanted


@pytest.fixture(scope="module")
def reopen(tmp_path_factory):
    path = tmp_path_factory.mktemp("scenes") / "scene.json"

    def reopen(content):
        path.write_bytes(content)
        return open_document(path).content

    return reopen


def test_the_full_scene_sets_every_field():
    for value in (FULL_3, FULL_3.recipe, FULL_3.show, FULL.validation, FULL_3.studies):
        usual = type(value)()
        names = [field.name for field in fields(value) if field.name not in UNSAVED]
        assert not [n for n in names if repr(getattr(value, n)) == repr(getattr(usual, n))]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("scene-1.json", FULL_1),
        ("lesson-1.json", LESSON_1),
        ("scene-2.json", FULL),
        ("scene-3.json", FULL_3),
        ("lesson-2.json", LESSON_2),
        ("lesson-3.json", LESSON),
        ("hand-in-1.json", HAND_IN),
    ],
)
def test_every_released_version_opens_whole(name, wanted):
    assert_same(open_document(FROZEN / name).content, wanted)


def test_a_version_1_scene_of_bundled_data_keeps_its_two_columns(reopen):
    scene = reopen(b'{"format": "svmstudio-scene", "version": 1, "data": "breast-cancer"}')
    assert scene.axes == ("worst area", "worst smoothness") and scene.points.shape == (569, 2)


def test_a_stored_table_offers_its_other_columns_and_keeps_its_test_rows(reopen):
    frozen = open_document(FROZEN / "scene-2-table.json").content
    for scene in (frozen, reopen(scene_file(frozen))):
        wide = with_columns(scene, with_all_features)
        assert wide.axes == (
            "seen on", "age", "pressure", "pulse", "ward=east", "ward=north", "ward=west",
        )  # fmt: skip
        columns = [wide.axes.index(name) for name in scene.axes]
        assert np.array_equal(wide.tests.points[:, columns], scene.tests.points)


def test_released_preferences_open():
    assert read_preferences(FROZEN / "preferences-1.json") == {
        "theme": "dark", "text_scale": 1.3, "watching": "instant", "view": "map",
        "recent": ["a.csv"], "labels": False,
    }  # fmt: skip


def test_scenes_and_lessons_reopen_exactly(reopen):
    assert_same(reopen(scene_file(FULL)), FULL)
    assert_same(reopen(scene_file(FULL_3)), FULL_3)
    assert_same(reopen(scene_file(Scene())), Scene())
    assert_same(reopen(lesson_file(LESSON)), LESSON)
    assert_same(reopen(hand_in_file(HAND_IN)), HAND_IN)


coordinates = st.floats(-1e150, 1e150)
words = st.text(st.characters(exclude_categories=["Cs"]), max_size=12)


@given(
    st.lists(st.tuples(coordinates, coordinates, st.integers(0, 2)), max_size=120),
    st.lists(words, min_size=3, max_size=10, unique=True),
    words,
    st.sampled_from(list(MACHINES.values())),
    st.floats(1e-300, 1e300),
)
def test_any_scene_reopens_exactly(reopen, rows, classes, notes, machine, penalty):
    table = np.array(rows, float).reshape(-1, 3)
    scene = replace(
        FULL_1,
        points=table[:, :2].copy(),
        labels=table[:, 2].astype(np.int64),
        classes=tuple(classes),
        notes=notes,
        requested_options=replace(
            FULL.requested_options, task=machine.tasks[-1], model=machine.name, C=penalty
        ),
        view=Rect.around(table[:, :2]),
    )
    assert_same(reopen(scene_file(scene)), scene)


def test_a_title_from_an_undecodable_file_name_is_kept(reopen):
    assert reopen(scene_file(replace(PLAIN, title="caf\udce9.csv"))).title == "caf\udce9.csv"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scene_saved_again_by_an_editor_is_still_one(tmp_path, encoding):
    text = json.dumps(json.loads(scene_file(FULL)), sort_keys=True, indent=8, ensure_ascii=False)
    (path := tmp_path / "scene.txt").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert is_document(path)
    assert_same(open_document(path).content, FULL)


def test_a_newer_version_is_refused_by_name(reopen):
    with pytest.raises(InputError, match=r"scene\.json.*version 7.*up to version 3.*Update"):
        reopen(scene_file(PLAIN).replace(b'"version": 3', b'"version": 7'))


def test_newer_preferences_are_left_alone(tmp_path):
    content = '{"format": "svmstudio-preferences", "version": 4, "theme": "sepia"}'
    (path := tmp_path / "preferences.json").write_text(content)
    update_preferences(path, {"theme": "dark"})
    assert path.read_text() == content and read_preferences(path) == {}


def test_a_fault_is_named_by_its_place(reopen):
    with pytest.raises(InputError, match=r"steps\[2\]\.scene\.points\[2\] must be \[x, y, class\]"):
        reopen(lesson_file(LESSON).replace(b"-2.0, 2]", b"-2.0, 3]"))


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words | st.just(10**400),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(words, inner, max_size=2),
    max_leaves=6,
)


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@given(st.lists(junk, min_size=5, max_size=5), st.randoms(use_true_random=False))
def test_garbage_in_any_place_only_raises_our_error(reopen, values, random):
    for value in values * 2:
        document = json.loads(lesson_file(LESSON))
        holder, key = random.choice(list(places_in(document)))
        holder[key] = value
        try:
            lesson = reopen(json.dumps(document).encode())
        except InputError as refusal:
            assert str(refusal).startswith("Cannot open scene.json. ")
        else:
            assert_same(reopen(lesson_file(lesson)), lesson)


@given(st.lists(junk, min_size=8, max_size=8), st.randoms(use_true_random=False))
def test_garbage_in_a_stage_an_exercise_or_a_hand_in_only_raises_our_error(reopen, values, random):
    for value in values:
        lesson = json.loads(lesson_file(replace(LESSON, steps=(STAGED,), cover=0)))
        hand_in, step = json.loads(hand_in_file(HAND_IN)), lesson["steps"][0]
        for part in (step[random.choice(["stages", "exercise", "annotations"])], hand_in):
            holder, key = random.choice(list(places_in(part)))
            holder[key] = value
        with suppress(InputError):
            opened = reopen(json.dumps(lesson).encode())
            assert_same(reopen(lesson_file(opened)), opened)
        with suppress(InputError):
            for work in reopen(json.dumps(hand_in).encode()).steps.values():
                patched(STAGED.snapshots[0].numbered, (work.submitted or work.draft).patch)


@given(junk, st.randoms(use_true_random=False))
def test_garbage_in_a_stored_table_only_raises_our_error(reopen, value, random):
    document = json.loads((FROZEN / "scene-2-table.json").read_bytes())
    places = [place for place in places_in(document["source"]) if place[1] not in range(1, 99)]
    holder, key = random.choice(places)
    holder[key] = value
    try:
        scene = reopen(json.dumps(document).encode())
    except InputError as refusal:
        assert str(refusal).startswith("Cannot open scene.json. ")
    else:
        assert_same(reopen(scene_file(scene)), scene)


@given(st.binary(max_size=30), st.integers(0, 1500))
def test_a_cut_or_damaged_file_only_raises_our_error(reopen, noise, length):
    with pytest.raises(InputError):
        reopen(scene_file(FULL)[:-3][:length] + b"\0" + noise)
