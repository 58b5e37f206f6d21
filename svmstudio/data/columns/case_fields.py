"""The fields in which a new case is typed: one for each column of the file that the model uses."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmstudio.base import Floats, InputError, rounded
from svmstudio.base.typed_numbers import typed_number
from svmstudio.data.columns.source import Origin, origin_of
from svmstudio.data.tables.dates import fractional_years
from svmstudio.data.tables.table import Column, DateOrder
from svmstudio.scene.document.scene import Scene, mean_point
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True)
class CaseField:
    """One value of a case. A text column may take up several of the scene's columns.

    One that only formulas read takes up none.
    """

    name: str
    columns: tuple[int, ...]
    categories: tuple[str, ...] = ()
    date_order: DateOrder | None = None
    is_clock: bool = False
    is_derived: bool = False

    def text(self, case: Floats) -> str:
        values = case[list(self.columns)]
        if not self.categories:
            return f"{values[0]:.7g}"
        index = values.argmax() if len(values) > 1 else round(values[0])
        return self.categories[min(max(int(index), 0), len(self.categories) - 1)]

    def with_text(self, case: Floats, text: str) -> Floats:
        """Return the case with this field set to a category, or to what the user typed."""
        changed = case.copy()
        if len(self.columns) > 1:
            changed[list(self.columns)] = np.array(self.categories) == text
        else:
            changed[self.columns[0]] = self._value_of(text)
        return changed

    def _value_of(self, text: str) -> float:
        if self.categories:
            return self.categories.index(text)
        value = typed_number(text)
        if isinstance(value, str) and self.date_order:
            value = float(fractional_years([text.strip()], self.date_order)[0])
        if isinstance(value, str) or not math.isfinite(value):
            example = "a date such as 2021-05-31" if self.date_order else "a number such as 1.5"
            example = "a time such as 14:30" if self.is_clock else example
            raise InputError(f"“{text}” cannot be a value of {self.name}. Type {example}.")
        return value


@lru_cache(2)  # Every field of the form asks for them.
def case_fields(scene: Scene) -> list[CaseField]:
    origin, steps = origin_of(scene), scene.preparation
    if origin is None or (steps and steps.projects) or not origin.describes(scene):
        names = scene.axis_names[: scene.n_real_features]
        return [CaseField(name, (column,)) for column, name in enumerate(names)]
    used = steps.used if steps else range(scene.n_real_features)
    columns = {index: column for column, index in enumerate(used)}
    return [
        CaseField(
            each.name,
            tuple(columns[k] for k in own),
            each.categories,
            each.date_order,
            each.is_clock,
            origin.conventions.is_derived(each),
        )
        for each, own in origin.conventions.inputs.items()
        if own[0] in columns
    ]


def with_real_categories(scene: Scene, case: Floats) -> Floats:
    """Return the nearest case in which each text column has one of its categories."""
    for field in case_fields(scene):
        if field.categories:
            case = field.with_text(case, field.text(case))
    return case


def other_ingredients(scene: Scene) -> list[str]:
    """Return the file's columns that are no features, but from which features are computed."""
    origin, fields = origin_of(scene), case_fields(scene)
    if origin is None:
        return []
    needed = origin.conventions.ingredients_of(f.name for f in fields if f.is_derived)
    return [each.name for each in needed if each.name not in {field.name for field in fields}]


def with_formulas(scene: Scene, case: Floats, others: Mapping[str, str]) -> Floats:
    """Compute each derived feature whose columns are features, or are typed among the `others`."""
    origin, fields, case = origin_of(scene), case_fields(scene), case.copy()
    if origin is None or not any(field.is_derived for field in fields):
        return case
    known = {name: _typed_column(name, text, origin) for name, text in others.items() if text}
    for field in fields:
        if field.categories:
            known[field.name] = _typed_column(field.name, field.text(case), origin)
        elif not field.is_derived:
            known[field.name] = Column(field.name, case[list(field.columns)])
    for field in (each for each in fields if each.is_derived):
        if {each.name for each in origin.conventions.ingredients_of([field.name])} <= known.keys():
            computed = origin.conventions.computed(known, [field.name], np.ones(1))
            (value,) = computed[field.name].numbers
            if math.isnan(value):
                raise InputError(f"With that, {field.name} has no value. Type another number.")
            case[field.columns[0]] = value
    return case


def _typed_column(name: str, text: str, origin: Origin) -> Column:
    value = typed_number(text)
    orders = {each.name: each.date_order for each in origin.conventions.ingredients}
    if isinstance(value, str):
        return Column(name, np.array([np.nan]), [text.strip()], date_order=orders.get(name))
    return Column(name, np.array([value]))


@lru_cache(2)
def typed_fields(scene: Scene) -> list[CaseField]:
    """Return the form's fields. A feature that follows from the other features has none."""
    origin, others, fields = origin_of(scene), other_ingredients(scene), case_fields(scene)

    def is_typed(field: CaseField) -> bool:
        if origin is None or not field.is_derived:
            return True
        return any(each.name in others for each in origin.conventions.ingredients_of([field.name]))

    return [*(CaseField(name, ()) for name in others), *filter(is_typed, fields)]


def typical_case(scene: Scene) -> Floats:
    """Return the mean of the largest class, rounded as a person would type it.

    The mean of all the points would often lie between the classes, where no real case does.
    """
    members = scene.points
    if scene.task == Task.CLASSIFY:
        members = members[scene.labels == np.bincount(scene.labels).argmax()]
    mean, spreads = mean_point(members), scene.points.std(axis=0)
    are_whole = (scene.points == np.rint(scene.points)).all(axis=0)
    values = []
    for value, spread, is_whole in zip(mean.tolist(), spreads.tolist(), are_whole, strict=True):
        digits = 3 + max(0, math.ceil(math.log10(abs(value) / spread))) if value and spread else 15
        values.append(float(round(value)) if is_whole else rounded(value, min(digits, 15)))
    case = np.array(values)
    for field in case_fields(scene):
        if len(field.columns) > 1:
            case = field.with_text(case, field.text(mean))
    with suppress(InputError):
        return with_formulas(scene, case, {})
    return case


def unusual_fields(scene: Scene, case: Floats) -> list[str]:
    """Return the fields whose values lie outside the range of the training points."""
    if not len(scene.points):
        return []
    outside = (case < scene.points.min(axis=0)) | (case > scene.points.max(axis=0))
    return [field.name for field in case_fields(scene) if outside[list(field.columns)].any()]
