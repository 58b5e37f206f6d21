"""Convert a scene's origin to and from JSON: its file, its chosen columns and how they were read.

A file that may be shared holds no cell of the table, unless the scene came with one inside it.
"""

from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from svmstudio.base import InputError, count
from svmstudio.data.columns.choice import Choice, numeric_features
from svmstudio.data.columns.conventions import Conventions
from svmstudio.data.columns.features import MAX_CATEGORIES, Encoding
from svmstudio.data.columns.shaping import MAX_DERIVED, Derived, Shaping, shaped, unshaped
from svmstudio.data.columns.source import DataFile, Keeping, Origin, Source, origin_of
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.data.scene_files import tables
from svmstudio.data.scene_files.container import Rows
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.scene_files.pins import PIN_LEFT_OUT, pin_reveals_more
from svmstudio.data.tables.limits import MAX_COLUMNS, MAX_ROWS
from svmstudio.data.tables.table import ColumnRole, Table
from svmstudio.scene.document.scene import MAX_CLASSES, Scene
from svmstudio.svm.machines.options import Task

_SWITCHES = ("fill_missing", "one_hot", "components")
_MAX_FILES, _MAX_STATISTICS = 100, 10_000


class Audience(Enum):
    """Who will read a stored scene, which decides how much it says about its data file."""

    OWNER = auto()
    ANYONE = auto()
    STUDENTS = auto()


def _stores_table(source: Source, audience: Audience) -> bool:
    keepings = {
        Audience.OWNER: (Keeping.AUTOMATIC, Keeping.ALL),
        Audience.ANYONE: (Keeping.ALL,),
        Audience.STUDENTS: (),
    }[audience]
    return source.keeping in keepings and tables.can_store(unshaped(source.table))


def what_is_stored(scene: Scene) -> str:
    """Say what a file that may be shared holds of the scene's table."""
    origin, steps = origin_of(scene), scene.recipe.preparation
    if origin is None or (isinstance(origin, Source) and (origin.bundled_name or origin.is_drawn)):
        return ""
    if isinstance(origin, Source) and _stores_table(origin, Audience.ANYONE):
        return "It still holds its whole table. To change that, press Remove the unused data."
    columns = count(len(origin.conventions.encodings), "feature")
    text = f"It holds the rows in use, with {columns}, and no other part of the table."
    if steps and steps.ranks:
        text = f"It holds the rows in use, with all {columns} among which the best were picked."
    return f"{text} {PIN_LEFT_OUT}" if pin_reveals_more(scene) else text


def source_json(origin: Origin, audience: Audience) -> dict[str, Any]:
    choice, held_out = origin.choice, origin.held_out
    data: dict[str, Any]
    if isinstance(origin, Source) and origin.bundled_name:
        data = {"data": origin.bundled_name}
    elif isinstance(origin, Source) and _stores_table(origin, audience):
        data = {
            "shared": origin.keeping == Keeping.ALL,
            "table": tables.table_json(unshaped(origin.table)),
            "drawn": origin.is_drawn,
        }
        if origin.is_drawn and isinstance(origin.test_rows, Table) and not origin.test_files:
            data["test_table"] = tables.table_json(origin.test_rows)
    else:
        files = () if audience == Audience.STUDENTS else origin.files
        data = {
            "files": [_file_json(file, audience) for file in files],
            "conventions": _conventions_json(origin.conventions),
        }
    if origin.test_files and audience != Audience.STUDENTS:
        data["test_files"] = [_file_json(file, audience) for file in origin.test_files]
    return {
        "features": choice.features,
        "pool": choice.pool,
        "ranks": choice.ranks,
        "label": choice.label,
        "task": choice.task.value,
        "classes": choice.classes,
        "shaping": _shaping_json(origin.conventions.shaping),
        **{key: getattr(choice, key) for key in _SWITCHES},
        "held_out": None if held_out is None else Rows([", ".join(map(str, held_out.tolist()))]),
        **data,
    }


def _shaping_json(shaping: Shaping) -> dict[str, Any]:
    columns = [derived._asdict() for derived in shaping.columns]
    return {"columns": columns, "where": shaping.where, "folds": shaping.folds}


def _shaping(fields: Fields) -> Shaping:
    entries = fields.each("columns", MAX_DERIVED)
    columns = tuple(Derived(each.text("name"), each.text("formula")) for each in entries)
    if not all(map(all, columns)):
        raise fields.fault("columns", "a list of columns that each have a name and a formula")
    return Shaping(columns, fields.text("where"), fields.text("folds"))


def _file_json(file: DataFile, audience: Audience) -> dict[str, Any]:
    path = {"path": str(file.path)} if file.path and audience == Audience.OWNER else {}
    described = {"name": file.name, "sha256": file.digest}
    return described | {"sheet": file.sheet, "encoding": file.encoding} | path


def _conventions_json(conventions: Conventions) -> dict[str, Any]:
    roles = {
        key: [index for index, each in enumerate(conventions.roles) if each == role]
        for key, role in tables.ROLES.items()
        if role != ColumnRole.PLAIN
    }
    return {
        "name": conventions.name,
        "header": conventions.has_header,
        "sparse": conventions.sparse,
        "columns": len(conventions.roles),
        "roles": roles,
        "features": [_encoding_json(encoding) for encoding in conventions.encodings],
        "label": conventions.label and _encoding_json(conventions.label),
        "ingredients": [_encoding_json(encoding) for encoding in conventions.ingredients],
        "statistics": [{"of": of, "value": value} for of, value in conventions.statistics.items()],
    }


def _encoding_json(encoding: Encoding) -> dict[str, Any]:
    optional = {
        "categories": encoding.categories,
        "one_hot": encoding.one_hot,
        "dates": encoding.date_order and tables.DATE_KEYS[encoding.date_order],
        "decimal_mark": encoding.decimal_mark,
        "clock": encoding.is_clock,
    }
    given = {key: value for key, value in optional.items() if value}
    return {"name": encoding.name, "column": encoding.position, **given}


def source_from(fields: Fields) -> Origin | None:
    """Return the origin. One that cannot be used gets a warning, as the points do not need it."""
    shaping = _shaping(fields.within("shaping"))
    test_files = tuple(map(_file, fields.each("test_files", _MAX_FILES)))
    if "conventions" in fields:
        conventions = _conventions(fields.within("conventions"), shaping)
        held_out = bounded_indices(fields, "held_out", MAX_ROWS)
        return Origin(
            conventions=conventions,
            choice=_choice(fields, len(conventions.roles) + len(shaping.columns)),
            test_files=test_files,
            files=tuple(map(_file, fields.each("files", _MAX_FILES))),
            test_rows=np.unique(held_out) if held_out else None,
        )
    name = fields.choice("data", BUNDLED, "")
    table = BUNDLED[name].source.table if name else tables.table_from(fields.within("table"))
    held_out = bounded_indices(fields, "held_out", len(table))
    keeping = Keeping.ALL if fields.flag("shared", True) else Keeping.AUTOMATIC
    choice = _choice(fields, len(table.columns) + len(shaping.columns))
    was_guessed, is_drawn = fields.flag("guessed"), fields.flag("drawn")
    tests = tables.table_from(fields.within("test_table")) if "test_table" in fields else None
    try:
        table = shaped(table, shaping)
        source = Source.of(table, choice, test_rows=np.unique(held_out) if held_out else tests)
        source = _with_pool(source) if was_guessed else source
    except InputError as error:
        fields.warn("features", f"cannot be chosen again. {error}")
        return None
    return replace(
        source,
        bundled_name=name,
        is_drawn=is_drawn,
        keeping=Keeping.NONE if name else keeping,
        test_files=test_files,
    )


def _with_pool(source: Source) -> Source:
    """Recover the columns among which a scene of version 2 had its features picked."""
    table, choice, rows = source.table, source.choice, source.dataset.rows
    pool = tuple(
        index
        for index in numeric_features(table, choice.label)
        if choice.fill_missing or np.isfinite(table.columns[index].numbers[rows]).all()
    )
    if choice.label is None or not set(choice.features) < set(pool):
        return source
    ranks = tuple(range(len(choice.features)))[:2]
    return source.with_choice(replace(choice, features=(), pool=pool, ranks=ranks))


def _choice(fields: Fields, n_columns: int) -> Choice:
    flags: dict[str, Any] = {key: fields.flag(key) for key in _SWITCHES}
    pool, ranks = bounded_indices(fields, "pool", n_columns), bounded_indices(fields, "ranks", 2)
    if ranks and len(set(pool)) < 2:
        raise fields.fault("pool", "a list of at least two columns")
    return Choice(
        tuple(bounded_indices(fields, "features", n_columns)),
        fields.integer("label", n_columns - 1, None),
        Task(fields.choice("task", [task.value for task in Task], Task.CLASSIFY.value)),
        pool=tuple(pool),
        ranks=tuple(ranks),
        classes=fields.texts("classes", 0, MAX_CLASSES),
        **flags,
    )


def _file(fields: Fields) -> DataFile:
    path = fields.text("path")
    return DataFile(
        fields.text("name"),
        fields.text("sha256"),
        fields.text("sheet") or None,
        fields.text("encoding") or None,
        Path(path) if path else None,
    )


def _conventions(fields: Fields, shaping: Shaping) -> Conventions:
    n_columns = fields.integer("columns", MAX_COLUMNS + _MAX_FILES, 0)
    by_role = fields.within("roles")
    roles = {
        index: role
        for key, role in tables.ROLES.items()
        for index in bounded_indices(by_role, key, n_columns)
    }
    n_shaped = n_columns + len(shaping.columns)
    statistics = fields.each("statistics", _MAX_STATISTICS)
    return Conventions(
        fields.text("name"),
        fields.flag("header", True),
        fields.flag("sparse"),
        tuple(roles.get(index, ColumnRole.PLAIN) for index in range(n_columns)),
        tuple(_encoding(each, n_shaped) for each in fields.each("features", n_shaped)),
        _encoding(fields.within("label"), n_shaped) if "label" in fields else None,
        shaping,
        tuple(_encoding(each, n_columns) for each in fields.each("ingredients", n_columns)),
        {each.text("of"): each.number("value", 0.0) for each in statistics},
    )


def _encoding(fields: Fields, n_columns: int) -> Encoding:
    categories = fields.texts("categories", 0, MAX_CATEGORIES)
    return Encoding(
        fields.text("name"),
        fields.integer("column", n_columns - 1, 0),
        categories,
        fields.flag("one_hot") and bool(categories),
        tables.DATE_ORDERS.get(fields.choice("dates", tables.DATE_ORDERS, "")),
        fields.choice("decimal_mark", (".", ","), ""),
        fields.flag("clock"),
    )


def bounded_indices(fields: Fields, key: str, size: int) -> list[int]:
    indices = fields.entries(key, size)
    if not all(type(index) is int and 0 <= index < size for index in indices):
        raise fields.fault(key, f"a list of whole numbers from 0 to {size - 1}")
    return indices
