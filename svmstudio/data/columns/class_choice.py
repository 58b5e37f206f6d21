"""Keep some of a label's classes, or set one against the rest."""

from collections.abc import Sequence

import numpy as np

from svmstudio.base import InputError, Mask, shortened
from svmstudio.base.wording import listed
from svmstudio.data.columns.features import categories_of, sort_categories
from svmstudio.data.columns.names import class_named, plain_name, split_names
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import Column

REST = ""
"""The stand-in for all the other classes. No class has an empty name."""
REST_NAME = "rest"
_REST_NAMES = (REST_NAME, "the rest", "all", "others")


def classes_in(label: Column) -> list[str]:
    return sort_categories(categories_of(label)[0])


def typed_classes(label: Column, text: str) -> tuple[str, ...]:
    """Read a list such as A,B or A,rest. A class that is really named rest is meant first."""
    known, chosen = classes_in(label), []
    for typed in (name.strip() for name in split_names(known, text)):
        name = class_named(typed, known)
        if name is None and plain_name(typed) not in _REST_NAMES:
            raise InputError(
                f"{label.name} has no class {quoted(typed)}. Its classes are "
                f"{listed([shortened(each, 30) for each in known])}. If it is the wrong column, "
                "choose another label."
            )
        chosen.append(REST if name is None else name)
    if len(set(chosen)) < max(len(chosen), 2) or (REST in chosen and set(known) <= set(chosen)):
        raise InputError(
            f"Name at least two different classes, as in A,B or A,rest, and not {quoted(text)}."
        )
    return tuple(chosen)


def written(classes: Sequence[str]) -> tuple[str, ...]:
    """Return the chosen classes' names, with a name for the rest that none of them has."""
    rest = next((name for name in _REST_NAMES if name not in classes), "all the other classes")
    return tuple(rest if name == REST else name for name in classes)


def in_order(classes: Sequence[str]) -> tuple[str, ...]:
    """Return the names as a scene has them. Of two classes, the later is the positive one."""
    names = written(classes)
    return names[::-1] if len(names) == 2 else tuple(sort_categories(names))


def regrouped(label: Column, classes: Sequence[str]) -> tuple[Column, Mask]:
    """Return the label with the rest as one class, and which rows are of no other class."""
    names, codes = categories_of(label)
    by_class, named = dict(zip(classes, written(classes), strict=True)), [c for c in classes if c]
    # A test file may spell a class differently, but a class of its own is never merged with one.
    spelt = [name if name in named else class_named(name, named) for name in names]
    spelt = [None if s != n and s in names else s for n, s in zip(names, spelt, strict=True)]
    texts = np.array([*(by_class.get(name or REST, "") for name in spelt), ""], object)[codes]
    column = Column(label.name, np.full(len(codes), np.nan), texts.tolist(), notes=label.notes)
    return column, (texts != "") | (codes < 0)
