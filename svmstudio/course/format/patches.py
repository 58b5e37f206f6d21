"""A patch is the difference between two scenes. Stages and students' work are stored as patches.

A patch names points by numbers that never change, so it still makes sense after an earlier patch
has been moved or deleted.
"""

import difflib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from svmstudio.base import InputError, Ints
from svmstudio.data.scene_files.fields import Fields, is_finite_number
from svmstudio.data.scene_files.settings import settings_json, with_settings
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene

MAX_PATCHED_POINTS = 20_000
Row = tuple[float, ...]
"""A point's value in each column, followed by its class."""
_VIEW_SETTINGS = ("view", "plane", "show", "snap")


@dataclass(frozen=True, eq=False)
class NumberedScene:
    """A scene with the permanent number of each of its points, in ascending order."""

    scene: Scene
    numbers: Ints

    @classmethod
    def of(cls, scene: Scene) -> "NumberedScene":
        return cls(scene, np.arange(len(scene.points)))

    def rows_of(self, numbers: tuple[int, ...] | Ints) -> Ints:
        """Return the rows of those of the numbered points that are in the scene."""
        return np.flatnonzero(np.isin(self.numbers, numbers))


@dataclass(frozen=True)
class Patch:
    """The changes that turn one scene into another."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    """The settings that change, under the keys of a scene file."""
    points: Mapping[int, Row | None] = field(default_factory=dict)
    """The new row of each numbered point that is moved or added, and None for one that goes."""
    pin: bool | None = None
    """Whether to pin the model as it was before the patch, or to unpin. None does neither."""

    @property
    def without_view(self) -> "Patch":
        """The changes that are more than a way of looking at the scene."""
        settings = {key: value for key, value in self.settings.items() if key not in _VIEW_SETTINGS}
        return replace(self, settings=settings)


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return a JSON object with changes. An inner object with a name, a kernel, goes whole."""
    result = dict(base)
    for key, value in changes.items():
        is_partial = _is_mergeable(base.get(key)) and _is_mergeable(value)
        result[key] = merged(base[key], value) if is_partial else value
    return result


def difference(before: Mapping[str, Any], after: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes with which `merged` turns one JSON object into another."""
    changes = {}
    for key, value in after.items():
        if value != before.get(key):
            is_partial = _is_mergeable(before.get(key)) and _is_mergeable(value)
            changes[key] = difference(before[key], value) if is_partial else value
    return changes


def _is_mergeable(value: Any) -> bool:
    return isinstance(value, dict) and "name" not in value


def patched(
    start: NumberedScene, patch: Patch, to_fields: Callable[[Any], Fields] = Fields
) -> NumberedScene:
    """Apply a patch, or raise `InputError` if it does not suit the scene."""
    result = _with_points(start, patch.points) if patch.points else start
    scene = result.scene
    if patch.settings:
        scene = with_settings(scene, to_fields(merged(settings_json(scene), patch.settings)))
    if patch.pin is not None:
        pinned = replace(start.scene, pinned=None, probe=None) if patch.pin else None
        scene = replace(scene, pinned=pinned)
    return NumberedScene(scene, result.numbers)


def _rows(scene: Scene) -> list[Row]:
    if len(scene.points) > MAX_PATCHED_POINTS:
        raise InputError(
            f"A stage or an exercise can edit a scene of at most {MAX_PATCHED_POINTS:,} points. "
            "Use fewer points."
        )
    pairs = zip(scene.points.tolist(), scene.labels.tolist(), strict=True)
    return [(*point, label) for point, label in pairs]


def _with_points(start: NumberedScene, changes: Mapping[int, Row | None]) -> NumberedScene:
    scene = start.scene
    for number, row in changes.items():
        if row and (len(row) != scene.n_columns + 1 or row[-1] not in range(len(scene.classes))):
            raise InputError(
                f"Point {number} must have {scene.n_columns} numbers, and then a class from 0 to "
                f"{len(scene.classes) - 1}."
            )
    rows = {**dict(zip(start.numbers.tolist(), _rows(scene), strict=True)), **changes}
    numbers = np.array(sorted(number for number, row in rows.items() if row), np.int64)
    table = np.array([rows[n] for n in numbers.tolist()], float).reshape(-1, scene.n_columns + 1)
    edits.check_coordinates(table[:, :-1])
    points, labels = table[:, :-1].copy(), table[:, -1].astype(np.int64)
    is_old = np.isin(numbers, start.numbers)
    old_rows = np.where(is_old, start.numbers.searchsorted(numbers), edits.NEW_ROW)
    return NumberedScene(edits.with_rows(scene, old_rows, points, labels), numbers)


def has_same_problem(first: Scene, second: Scene) -> bool:
    return first.options == second.options and np.array_equal(first.points, second.points)


def has_same_data(first: Scene, second: Scene) -> bool:
    """Return whether two scenes share what no patch can change: columns, classes and tests."""
    keys = [(each.n_columns, each.axes, each.classes, each.tests) for each in (first, second)]
    return keys[0] == keys[1]


def patch_between(start: NumberedScene, end: Scene, free_numbers: Iterator[int]) -> Patch:
    """Return the patch that leads to a scene. New points take the free numbers in turn."""
    before = start.scene
    return Patch(
        difference(settings_json(before), settings_json(end)),
        _changed_points(start, end, free_numbers),
        None if end.pinned is before.pinned else end.pinned is not None,
    )


def _shares_points(first: Scene, second: Scene) -> bool:
    return first.points is second.points and first.labels is second.labels


def _numbered_rows(
    start: NumberedScene, end: Scene, free_numbers: Iterator[int]
) -> tuple[dict[int, Row], dict[int, Row]]:
    """Return the rows of both scenes, in their own order, under the numbers of their points."""
    old, new, old_numbers = _rows(start.scene), _rows(end), start.numbers.tolist()
    numbers: list[int] = []
    for _, i1, i2, j1, j2 in difflib.SequenceMatcher(None, old, new).get_opcodes():
        # A row that takes another's place has moved. The rest were added or removed.
        numbers += islice(chain(old_numbers[i1:i2], free_numbers), j2 - j1)
    return dict(zip(old_numbers, old, strict=True)), dict(zip(numbers, new, strict=True))


def _changed_points(
    start: NumberedScene, end: Scene, free_numbers: Iterator[int]
) -> dict[int, Row | None]:
    if _shares_points(start.scene, end):
        return {}
    old, new = _numbered_rows(start, end, free_numbers)
    return {n: new.get(n) for n in old | new if old.get(n) != new.get(n)}


def numbered_after(start: NumberedScene, end: Scene, free_numbers: Iterator[int]) -> NumberedScene:
    """Number the points of an edited scene, and put them in the order of their numbers."""
    if _shares_points(start.scene, end):
        return NumberedScene(end, start.numbers)
    numbers = np.array(list(_numbered_rows(start, end, free_numbers)[1]), np.int64)
    rows = numbers.argsort()
    ordered = edits.with_rows(end, rows, end.points[rows], end.labels[rows])
    return NumberedScene(ordered, numbers[rows])


def patch_json(patch: Patch) -> dict[str, Any]:
    points = {str(number): row for number, row in patch.points.items()}
    entries = {"set": dict(patch.settings) or None, "points": points or None, "pin": patch.pin}
    return {key: value for key, value in entries.items() if value is not None}


def patch_from(fields: Fields) -> Patch:
    """Read a patch. Whether it suits a scene is not known until it is applied."""
    settings, points = fields.raw("set", {}), fields.raw("points", {})
    if not isinstance(settings, dict):
        raise fields.fault("set", "an object with some of the keys of a scene")
    is_valid = isinstance(points, dict) and len(points) <= 2 * MAX_PATCHED_POINTS
    if not (is_valid and all(map(_is_point_entry, points.items()))):
        raise fields.fault("points", 'an object such as {"3": [x, y, class], "4": null}')
    rows = {int(number): row and tuple(row) for number, row in points.items()}
    return Patch(settings, rows, fields.flag("pin") if "pin" in fields else None)


def _is_point_entry(entry: tuple[str, Any]) -> bool:
    number, row = entry
    is_row = isinstance(row, list) and len(row) > 2
    is_row = is_row and all(map(is_finite_number, row))
    return number.isdecimal() and len(number) < 10 and (row is None or is_row)


def checked_patch_from(fields: Fields, start: NumberedScene) -> Patch:
    """Read a patch for a known scene, with a warning for each key that a scene does not have."""
    patch = patch_from(fields)
    end = patched(start, patch, lambda values: fields.adopt(values, "set")).scene
    return replace(patch, settings=difference(settings_json(start.scene), settings_json(end)))
