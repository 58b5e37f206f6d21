"""Convert a scene to and from JSON."""

import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import Floats, Ints
from svmstudio.base.arrays import spans
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.columns.selecting import MAX_GIVEN_FOLDS
from svmstudio.data.columns.source import origin_of, source_of
from svmstudio.data.samples.bayes import has_bayes, with_fresh_tests
from svmstudio.data.samples.bundled import BUNDLED, Bundled
from svmstudio.data.samples.samples import NOISE, SAMPLES, SIZE, with_sample
from svmstudio.data.scene_files.container import Rows, encoded
from svmstudio.data.scene_files.experiments import kept_table_from, kept_table_json
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.scene_files.limits import MAX_POINTS, check_points
from svmstudio.data.scene_files.pins import with_shareable_pin
from svmstudio.data.scene_files.recipes import (
    preparation_json,
    with_preparation,
    with_recovered_preparation,
)
from svmstudio.data.scene_files.settings import settings_json, with_settings
from svmstudio.data.scene_files.sources import Audience, source_from, source_json
from svmstudio.scene.document.edits import check_coordinates, delete_points
from svmstudio.scene.document.experiment import MAX_KEPT_TABLES
from svmstudio.scene.document.recipe import Recipe
from svmstudio.scene.document.scene import (
    FRESH,
    MAX_CLASSES,
    NO_FOLD,
    REAL,
    Same,
    SampleSpec,
    Scene,
    Tests,
)
from svmstudio.scene.document.settings import MAX_SEED, SHARE, Validation

_MAX_COLUMNS = 100_000
_BLOCK_VALUES, _MAX_QUICK_VALUES = 20_000, 100_000


def scene_file(scene: Scene, for_owner: bool = False) -> bytes:
    """Return the bytes of the scene's JSON file. An automatic save is only `for_owner`."""
    return encoded("scene", scene_json(scene, Audience.OWNER if for_owner else Audience.ANYONE))


def scene_json(scene: Scene, audience: Audience = Audience.STUDENTS) -> dict[str, Any]:
    scene = scene if audience == Audience.OWNER else with_shareable_pin(scene)
    scene = _without_pool(scene) if audience == Audience.STUDENTS else scene
    is_own = audience != Audience.STUDENTS
    source, tests, sample_spec = origin_of(scene), scene.tests, scene.sample_spec
    return {
        "title": scene.title,
        "notes": scene.notes,
        "axes": scene.axes,
        "columns": scene.n_columns,
        "label": scene.label_name,
        "classes": scene.classes,
        "sample": sample_spec and asdict(sample_spec),
        **settings_json(scene),
        "points": _rows(scene.points, scene.labels),
        "originals": None if scene.originals is None else _integers(scene.originals),
        "folds": None if scene.given_folds is None else _integers(scene.given_folds),
        "kept_tables": [kept_table_json(each) for each in scene.kept_tables if is_own],
        "tests": tests and _tests_json(tests),
        "preparation": preparation_json(scene),
        "source": source and source_json(source, audience),
        "pinned": scene.pinned and scene_json(_only_model(scene.pinned)),
    }


def abridged(scene: Scene) -> Scene:
    """Return a large scene with only its first few points, whose file is quick to read back."""
    if scene.points.size <= _MAX_QUICK_VALUES:
        return scene
    tests, few = scene.tests, slice(2)
    if tests is not None:
        inputs = None if tests.inputs is None else tests.inputs[few]
        tests = Tests(tests.points[few], tests.labels[few], tests.origin, inputs=inputs)
    scene = delete_points(scene, np.arange(2, len(scene.points)))
    return replace(scene, tests=tests, pinned=scene.pinned and abridged(scene.pinned))


def _without_pool(scene: Scene) -> Scene:
    """Leave out the columns that were not picked, which a lesson's author does not see."""
    steps, source = scene.recipe.preparation, source_of(scene)
    if steps is None or not steps.ranks or (source and source.bundled_name):
        return scene
    recipe = replace(scene.recipe, preparation=None, has_lost_pool=True)
    pinned = scene.pinned if scene.pinned and scene.pinned.axes == scene.axes else None
    return replace(scene, recipe=recipe, inputs=None, source=None, pinned=pinned)


def _only_model(scene: Scene) -> Scene:
    """Return a pinned scene without what its picture does not need."""
    source = scene.source if scene.is_padded else None
    return replace(scene, pinned=None, notes="", source=source, recipe=Recipe(), inputs=None)


def _integers(values: Ints) -> Rows:
    return Rows(list(map(str, values.tolist())))


def _tests_json(tests: Tests) -> dict[str, Any]:
    rows = None if tests.rows is None else _integers(tests.rows)
    return {"origin": tests.origin, "points": _rows(tests.points, tests.labels), "rows": rows}


def _rows(points: Floats, labels: Ints) -> Rows:
    """Format each point as [x, y, …, class]."""
    check_points(len(points), points.size + len(points))
    if points.size > _MAX_QUICK_VALUES:
        return _remembered_rows(Same(points), Same(labels))
    return _formatted(points, labels)


@lru_cache(3)  # Autosave writes the same points, tests and pinned points again after every edit.
def _remembered_rows(points: Same, labels: Same) -> Rows:
    return _formatted(cast(Floats, points.thing), cast(Ints, labels.thing))


def _formatted(points: Floats, labels: Ints) -> Rows:
    check_coordinates(points)
    rows = zip(exact_texts(points), labels.tolist(), strict=True)
    return Rows([f"[{', '.join(row)}, {label}]" for row, label in rows])


def exact_texts(points: Floats) -> Iterator[list[str]]:
    """Yield each point's numbers, as the shortest texts that read back exactly."""
    for span in _blocks(*points.shape):
        yield from _texts(points[span]).tolist()


def _blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Return small blocks, which take little memory and let the window run between them."""
    return spans(n_rows, max(_BLOCK_VALUES // n_columns, 1))


def _texts(numbers: Floats) -> NDArray[np.object_]:
    texts = np.empty(numbers.shape, object)
    is_written = (numbers != 0) | np.signbit(numbers)  # Wide data is often nearly all zeros.
    texts.fill("0.0")
    texts[is_written] = np.array(list(map(repr, numbers[is_written].tolist())), object)
    return texts


def scene_from(fields: Fields, nested: bool = False) -> Scene:
    scene = _with_points(fields)
    n_columns = scene.n_columns
    scene = replace(
        scene,
        title=fields.text("title", scene.title),
        notes=fields.text("notes", scene.notes),
        axes=fields.texts("axes", n_columns, n_columns) if "axes" in fields else scene.axes,
        label_name=fields.text("label", scene.label_name),
        originals=_originals(fields, len(scene.points)),
        given_folds=_given_folds(fields, len(scene.points)),
        kept_tables=tuple(map(kept_table_from, fields.each("kept_tables", MAX_KEPT_TABLES))),
        source=source_from(fields.within("source")) if "source" in fields else scene.source,
    )
    scene = with_settings(scene, fields)
    if not nested and "pinned" in fields:
        scene = replace(scene, pinned=scene_from(fields.within("pinned"), nested=True))
    if "tests" in fields:
        scene = _with_tests(scene, fields.within("tests"))
    if "preparation" in fields:
        scene = with_preparation(scene, fields.within("preparation"))
    elif "source" in fields and (source := source_of(scene)):
        scene = with_recovered_preparation(scene, source)
    return _with_checked_source(scene, fields)


def _with_checked_source(scene: Scene, fields: Fields) -> Scene:
    """Drop a source that cannot have made these points, as it would misread other files."""
    origin, steps = origin_of(scene), scene.preparation
    if origin is None or not origin.describes(scene):
        return scene
    n_inputs = len(steps.names) if steps else scene.n_real_features
    if len(origin.conventions.input_names) == n_inputs:
        return scene
    fields.warn("source", "does not describe these points, and is ignored.")
    return replace(scene, source=None)


def _with_points(fields: Fields) -> Scene:
    """Return a scene with the file's points and classes.

    A file that is written by hand may name a data set or a sample instead of listing points.
    """
    sample_spec = _sample_spec(fields.within("sample")) if "sample" in fields else None
    scene = Scene(sample_spec=sample_spec)
    if "points" not in fields:
        if name := fields.choice("data", BUNDLED, None):
            scene = _bundled(BUNDLED[name], fields, scene)
        elif sample_spec:
            scene = with_sample(Scene(), sample_spec)
    if "classes" in fields:
        min_classes = max(2, scene.labels.max(initial=0) + 1)
        scene = replace(scene, classes=fields.texts("classes", min_classes, MAX_CLASSES))
        if len(set(scene.classes)) < len(scene.classes):
            raise fields.fault("classes", "names that differ from each other")
    if "points" in fields:
        points, labels = _points(fields, len(scene.classes), _column_count(fields))
        scene = replace(scene, points=points, labels=labels)
    return scene


def _bundled(data: Bundled, fields: Fields, model: Scene) -> Scene:
    """Return bundled data, perhaps with other features and with a share set aside for testing."""
    scene = data.scene(model, fields.text("features"))
    if "set_aside" not in fields:
        return scene
    share = fields.parameter(SHARE, None, "set_aside")
    return hold_out(replace(scene, validation=Validation(share=share)))


def _column_count(fields: Fields) -> int:
    n_names = len(fields.entries("axes", _MAX_COLUMNS))
    return max(fields.integer("columns", _MAX_COLUMNS, n_names), 2)


def _sample_spec(fields: Fields) -> SampleSpec:
    sample = SAMPLES[fields.choice("name", SAMPLES, "moons")]
    return SampleSpec(
        sample.name,
        fields.parameter(SIZE, sample.size),
        fields.parameter(NOISE, sample.noise),
        fields.integer("seed", MAX_SEED, 1),
    )


def _points(fields: Fields, n_classes: int, n_columns: int) -> tuple[Floats, Ints]:
    rows = fields.entries("points", MAX_POINTS)
    for position, row in enumerate(rows, 1):
        if not (
            type(row) is list
            and len(row) == n_columns + 1
            and {*map(type, row)} <= {int, float}
            and _are_finite(row)
            and row[-1] in range(n_classes)
        ):
            shape = "[x, y, class], with finite x and y"
            if n_columns > 2:
                shape = f"a list of {n_columns:,} finite numbers"
            expected = f"{shape} and a class from 0 to {n_classes - 1}"
            raise fields.fault(f"points[{position}]", expected)
    table = np.empty((len(rows), n_columns + 1))
    for span in _blocks(len(rows), n_columns):
        table[span] = rows[span]
    check_coordinates(table[:, :-1])
    return table[:, :-1].copy(), table[:, -1].astype(np.int64)


def _are_finite(numbers: list[float]) -> bool:
    try:
        return math.hypot(*numbers) < 1e300
    except OverflowError:  # A whole number can be too large for a float.
        return False


def _originals(fields: Fields, n_points: int) -> Ints | None:
    meaning = "a list with a row number, or -1, for each point"
    return _for_each_point(fields, "originals", n_points, range(REAL, n_points), meaning)


def _given_folds(fields: Fields, n_points: int) -> Ints | None:
    meaning = "a list with a fold's number, or -1, for each point"
    return _for_each_point(fields, "folds", n_points, range(NO_FOLD, MAX_GIVEN_FOLDS), meaning)


def _for_each_point(
    fields: Fields, key: str, n_points: int, allowed: range, meaning: str
) -> Ints | None:
    """Read a whole number for each point, or None if the list is empty."""
    values = fields.entries(key, n_points)
    is_valid = all(type(value) is int and value in allowed for value in values)
    if values and (len(values) < n_points or not is_valid):
        raise fields.fault(key, meaning)
    return np.array(values, np.int64) if values else None


def _with_tests(scene: Scene, fields: Fields) -> Scene:
    origin = fields.text("origin", FRESH)
    if "points" not in fields and origin == FRESH and has_bayes(scene):
        return with_fresh_tests(scene)
    points, labels = _points(fields, len(scene.classes), scene.n_columns)
    meaning = "one whole number for each test point"
    rows = _for_each_point(fields, "rows", len(points), range(-(10**9), 10**9 + 1), meaning)
    tests = Tests(points, labels, origin, rows)
    return replace(scene, tests=tests if len(points) else None)
