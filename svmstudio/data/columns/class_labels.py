"""Number the classes of a label column, and point out any that look like mistakes."""

import unicodedata

import numpy as np

from svmstudio.base import Floats, InputError, Mask
from svmstudio.base.wording import listed
from svmstudio.data.columns.features import categories_of, recode, sort_categories
from svmstudio.data.columns.names import matching_class
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import Column
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.inputs import MAX_TRAINED_CLASSES

# In an example this small, a class of one row is no sign of a mistake.
_MAX_TEXTBOOK_ROWS = 5


def classification_data(points: Floats, label: Column, rows: Mask, known: tuple[str, ...]) -> Data:
    names, codes = categories_of(label)
    if known:
        names = [matching_class(name, known) for name in names]
    present = [names[code] for code in np.unique(codes[rows]).tolist()]
    if len(present) > MAX_TRAINED_CLASSES or (
        len(present) > 10 and label.numeric and not label.is_integer
    ):
        remedy = ", or a regression model such as svr" if label.numeric else ""
        raise InputError(
            f"{label.name} has {len(present):,} different values, which is too many to be classes. "
            f"Choose another label{remedy}."
        )
    classes = (*known, *sort_categories(set(present) - set(known)))
    return Data(points, recode(names, codes[rows], classes), classes)


def with_class_order(data: Data, classes: tuple[str, ...]) -> Data:
    assert data.labels is not None
    if absent := [name for name in classes if name not in data.classes]:
        raise InputError(
            f"No row of the class {listed(absent)} is left. Choose other classes, or keep more "
            "rows."
        )
    return Data(data.points, recode(list(data.classes), data.labels, classes), classes)


def class_notes(data: Data, label: Column, known: tuple[str, ...]) -> list[str]:
    notes: list[str] = []
    if known:
        for name in categories_of(label)[0]:
            if not notes and (match := matching_class(name, known)) != name:
                notes.append(f"Labels such as {quoted(name)} were matched to the class {match}.")
        if unseen := data.classes[len(known) :]:
            notes.append(f"No training row has the class {listed(unseen, 5)}.")
        return notes
    singletons = [name for name, size in zip(data.classes, data.counts, strict=True) if size == 1]
    if singletons and len(data) > _MAX_TEXTBOOK_ROWS:
        subject = (
            f"Class {singletons[0]} has"
            if len(singletons) == 1
            else f"Classes {listed(singletons, 5)} have"
        )
        notes.append(f"{subject} only one row. Check for a mistyped label.")
    keys = [unicodedata.normalize("NFKC", name).casefold().rstrip(".,;") for name in data.classes]
    if alike := [name for name, key in zip(data.classes, keys, strict=True) if keys.count(key) > 1]:
        notes.append(
            f"The classes {listed(alike, 6)} differ only in upper and lower case, or in how they "
            "were typed. They were kept as separate classes."
        )
    return notes
