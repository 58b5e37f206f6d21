"""Read a test file, or a file to predict, in the way that a scene's training points were read."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Mask, count
from svmstudio.base.wording import listed
from svmstudio.data.columns.choice import LABELLED, choose
from svmstudio.data.columns.conventions import Conventions
from svmstudio.data.columns.dataset import Dataset
from svmstudio.data.columns.features import Encoding
from svmstudio.data.columns.names import plain_name
from svmstudio.data.columns.overlap import training_rows_among
from svmstudio.data.columns.selecting import select_like
from svmstudio.data.columns.source import origin_of, source_of
from svmstudio.data.tables.table import ColumnRole, Table
from svmstudio.scene.document import edits
from svmstudio.scene.document.importing import columns_of
from svmstudio.scene.document.preparation import Preparation
from svmstudio.scene.document.scene import Scene, Tests
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True, eq=False)
class Cases:
    """The rows of a file that can be predicted, as the scene's features."""

    points: Floats
    is_complete: Mask
    """For each row of the file, whether it is among the points."""
    notes: tuple[str, ...]


def cases_for_scene(table: Table, scene: Scene, fill_missing: bool = False) -> Cases:
    """Return the cases in a file, which needs no label column."""
    dataset, features = _read(table, scene, fill_missing, None)
    return Cases(features, np.isin(np.arange(len(table)), dataset.rows), dataset.notes)


def with_test_table(
    scene: Scene, table: Table, fill_missing: bool = False
) -> tuple[Scene, tuple[str, ...]]:
    """Return the scene with a table's rows as its test points, and notes for the user.

    A class that only the table has is added to the scene, so that its rows count as errors.
    """
    dataset, features = _read(table, scene, fill_missing, scene.task)
    data, notes = replace(dataset.data, points=features), list(dataset.notes)
    is_kept = _of_trained_classes(data, scene, table.name, notes)
    if (is_seen := training_rows_among(data, scene) & is_kept).any():
        if not (is_kept := is_kept & ~is_seen).any():
            raise InputError(
                f"{table.name} holds only rows that the model was trained on, so it cannot test "
                "it. Choose a file of other rows, or set some rows aside (--holdout 0.3)."
            )
        notes.append(f"Skipped {count(int(is_seen.sum()), 'row')} that the model was trained on.")
    data, labels = data.take(np.flatnonzero(is_kept)), np.zeros(int(is_kept.sum()), np.int64)
    if data.labels is not None:
        present = np.isin(np.arange(len(data.classes)), data.labels)
        present[: len(scene.classes)] = True
        labels = present.cumsum()[data.labels] - 1
        scene = replace(scene, classes=tuple(np.compress(present, data.classes).tolist()))
    origin, steps = origin_of(scene), scene.preparation
    has_inputs = steps is not None and dataset.conventions.input_names == steps.names
    inputs = dataset.data.points[is_kept] if has_inputs else None
    tests = Tests(columns_of(data), labels, table.name, inputs=inputs)
    edits.check_coordinates(tests.points)
    source = origin and replace(origin, test_rows=table)
    return replace(scene, tests=tests, source=source), tuple(notes)


def _of_trained_classes(data: Data, scene: Scene, name: str, notes: list[str]) -> Mask:
    """Return which rows to keep. Those of a class that the user has removed are skipped."""
    if data.labels is None:
        return np.ones(len(data), bool)
    if (data.labels >= len(scene.classes)).all():
        raise InputError(
            f"{name} has the classes {listed(data.classes[len(scene.classes) :], 5)}, but those of "
            f"the training points are {listed(scene.classes)}. Rename the classes to match, or "
            "choose another file."
        )
    removed = source.removed_classes(scene) if (source := source_of(scene)) else []
    is_removed = np.isin(data.classes, removed)[data.labels]
    if is_removed.any():
        notes.append(f"Skipped {count(int(is_removed.sum()), 'row')} of {listed(removed)}.")
    return ~is_removed


def _read(
    table: Table, scene: Scene, fill_missing: bool, task: Task | None
) -> tuple[Dataset, Floats]:
    """Return the table's inputs, and the features that the scene's recipe makes of them."""
    origin, steps = origin_of(scene), scene.preparation
    names = scene.axis_names[: scene.n_real_features]
    has_features = set(map(plain_name, names)) <= {plain_name(c.name) for c in table.columns}
    fill_missing = fill_missing or bool(origin and origin.choice.fill_missing)
    # Our own exports hold the features themselves, such as components or a text column's flags.
    is_made = origin and not set(names) <= {each.name for each in origin.conventions.encodings}
    if origin and origin.describes(scene) and not (has_features and is_made):
        conventions = origin.conventions
    else:
        conventions, steps = _conventions_of_points(scene, table, has_features), None
    if task in LABELLED and conventions.label is None:
        raise InputError(f"{table.name} has no label to test with. Add the column to predict.")
    classes = scene.classes if task == Task.CLASSIFY else ()
    chosen = origin.choice.classes if origin and conventions is origin.conventions else ()
    needed = set(steps.used) if steps else range(len(names))
    keeps_sparse = bool(origin and origin.choice.keeps_sparse and not steps)
    dataset = select_like(
        table, conventions, needed, fill_missing, task, classes, chosen, keeps_sparse
    )
    points = dataset.data.points
    if steps is None:
        inputs = conventions.inputs
        categories = tuple(tuple(own) for encoding, own in inputs.items() if encoding.categories)
        plain = Preparation(names, tuple(needed), categories)
        if points.shape[1] == len(names) and not plain.changes(points):
            return dataset, points
        steps = plain.fitted(Data(scene.points[:, : len(names)]))
    return dataset, steps(points)


def _conventions_of_points(scene: Scene, table: Table, by_name: bool) -> Conventions:
    """Return conventions for points that came from no file, whose label may have any name."""
    names, regresses = scene.axis_names[: scene.n_real_features], scene.task == Task.REGRESS
    if by_name:
        found = {plain_name(column.name): index for index, column in enumerate(table.columns)}
        features = [found[plain_name(name)] for name in names]
        label = found.get(plain_name(scene.axis_names[-1] if regresses else scene.label_name))
    elif scene.axes and table.has_header and not table.sparse:
        raise InputError(
            f"{table.name} lacks some of the model's columns. Give it the columns {listed(names)}."
        )
    else:
        features, label = _features_by_position(scene, table), None
    if (label is None or label in features) and scene.task in LABELLED:
        others = [
            index
            for index, column in enumerate(table.columns)
            if index not in features and column.role in (ColumnRole.PLAIN, ColumnRole.LABEL)
        ]
        label = max(
            others, key=lambda k: (table.columns[k].role == ColumnRole.LABEL, k), default=None
        )
    encodings = tuple(Encoding(name, k) for name, k in zip(names, features, strict=True))
    roles = tuple(column.role for column in table.columns)
    label_encoding = None if label is None else Encoding(table.columns[label].name, label)
    return Conventions(scene.title or "the scene", False, False, roles, encodings, label_encoding)


def _features_by_position(scene: Scene, table: Table) -> list[int]:
    n_features = scene.n_real_features
    numeric = [k for k, c in enumerate(table.columns) if c.numeric and c.role == ColumnRole.PLAIN]
    if len(numeric) > n_features:
        numeric = list(choose(table, task=scene.task).features)
    if len(numeric) != n_features:
        raise InputError(
            f"{table.name} has {count(len(numeric), 'feature')}, but the model has "
            f"{n_features:,}. Give it the columns {listed(scene.axis_names[:n_features])}."
        )
    return numeric
