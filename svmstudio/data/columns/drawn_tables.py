"""Make a table of clicked points, so that formulas can add columns to them too."""

from dataclasses import replace

import numpy as np

from svmstudio.base import InputError, Ints
from svmstudio.data.columns.choice import Choice
from svmstudio.data.columns.class_choice import REST
from svmstudio.data.columns.features import sort_categories
from svmstudio.data.columns.reloading import with_source
from svmstudio.data.columns.shaping import Shaping
from svmstudio.data.columns.source import Keeping, Source, origin_of, source_of
from svmstudio.data.tables.table import Column, ColumnRole, Table
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene, Tests
from svmstudio.scene.validation import held_out
from svmstudio.svm.machines.options import Task

_CLASS = "class"

NEEDS_DATA_FILE = "This needs the scene's data file. Press Locate the data file."


def as_table(scene: Scene) -> Scene:
    """Return the same scene, with a source that holds its points. Saved scenes keep that table."""
    if not len(scene.points):
        raise InputError("There are no points for a formula to work on. Add some first.")
    tests = scene.tests
    is_split = scene.held_out is not None
    whole = held_out.without_tests(scene) if is_split else scene
    table = _table(scene, whole, scene.title or "Clicked points")
    classes = [scene.classes[label] for label in whole.present]
    is_reversed = scene.two_classes and classes != sort_categories(classes)
    choice = Choice(
        tuple(range(scene.n_features)),
        scene.n_features if scene.tunable else None,
        scene.task,
        classes=tuple(classes[::-1]) if is_reversed else (),
    )
    test_rows: Ints | Table | None = None
    if tests is not None:
        test_rows = tests.rows if is_split else _table(scene, tests, tests.origin)
    source = replace(Source.of(table, choice, (), test_rows), keeping=Keeping.ALL, is_drawn=True)
    label_name = table.columns[-1].name if scene.task == Task.CLASSIFY else ""
    return replace(scene, source=source, axes=scene.axis_names, label_name=label_name)


def _table(scene: Scene, points: Scene | Tests, name: str) -> Table:
    pairs = zip(scene.axis_names, points.points.T, strict=True)
    columns = [Column(axis, np.ascontiguousarray(values)) for axis, values in pairs]
    if scene.task == Task.CLASSIFY:
        texts = [scene.classes[label] for label in points.labels.tolist()]
        unknown = np.full(len(texts), np.nan)
        columns.append(Column(scene.label_name or _CLASS, unknown, texts, nominal=True))
    if scene.tunable:
        columns[-1] = replace(columns[-1], role=ColumnRole.LABEL)
    return Table(name, tuple(columns))


def without_needless_table(scene: Scene) -> Scene:
    """Return to plain clicked points, once nothing shapes their table any more."""
    source = source_of(scene)
    if source is None or not source.is_drawn or source.conventions.shaping != Shaping():
        return scene
    if scene.n_columns < len(source.table.columns) - (scene.task == Task.CLASSIFY):
        return scene
    plain = replace(scene, source=None, axes=None, label_name="")
    return plain if plain.axis_names == scene.axis_names and not source.choice.classes else scene


def with_only_shown_pair(scene: Scene) -> Scene:
    """Return the problem of the pair of classes that is shown, as a problem of its own."""
    pair, scene = scene.active_pair, scene if origin_of(scene) else as_table(scene)
    source = source_of(scene)
    if pair is None or source is None:
        raise InputError(NEEDS_DATA_FILE)
    negative, positive = (REST if label is None else scene.classes[label] for label in pair)
    source = source.with_choice(replace(source.choice, classes=(positive, negative)))
    return with_source(edits.set_focus(scene, None), source, scene.task)
