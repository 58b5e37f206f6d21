"""Guess which column is the label, and whether it holds classes or a quantity."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from svmstudio.data.tables.table import Column, ColumnRole, Table
from svmstudio.svm.machines.inputs import MAX_TRAINED_CLASSES
from svmstudio.svm.machines.options import Task

# Names are compared in lower case and without accents. This pattern matches a whole name.
_LABEL_NAME = re.compile(
    r"(class|label|target|species|category|outcome|diagnosis|response|klasse|klasa|classe|clase"
    r"|categori[ae]|kategori[ae]|especie|espece|etiqueta|etiquette|класс|метка|类别|标签)"
    r"(e?s| ?(id|name|label|code))?"
)
# These patterns match one word of a name, which hints at what the column is for.
_CLASS_WORD = re.compile(
    r"class(es?)?|label|category|species|diagnosis|type|kind|group|variety|cultivar|klass?[ae]"
    r"|clase|[ck]ategori[ae]|especie|espece|gruppe|groupe|grupo|typ|tipo|класс|类别"
)
_EVENT_WORD = re.compile(
    r"survived|died|churn(ed)?|exited|attrition|purchased|bought|clicked|passed|admit(ted)?"
    r"|approved|default(ed)?|fraud|spam|malignant|uberlebt|bestanden|sobrevivio|aprobado"
)
_MONEY_WORD = re.compile(
    r"\w*(price|preis|prijs|miete|价格?|価格)|prix|precio|preco|prezzo|pris|cena|fiyat|harga|цена"
    r"|rent|loyer|alquiler|charges|sales|revenue|profit|salary|wage|gehalt|salaire|salario"
)
_RESULT_WORD = re.compile(
    r"cost|value|amount|total|demand|sold|yield|output|score|strength|consumption|mpg|medv"
    r"|kosten|wert|ertrag|valor|valeur|rendement"
)
_BACKGROUND_WORD = re.compile(
    r"district|zone|ward|borough|neighbou?rhood|region|city|zip|site|batch|shift|month|weekday"
    r"|season|fold|split|(bed|bath)?rooms|floors|bezirk|stadtteil|zimmer|quartier|barrio|distrito"
    r"|zona|dzielnica|раион|sex|gender"
)
_MAX_OTHERS, _MAX_FAMILY = 5, 8


@dataclass(frozen=True)
class Candidate:
    """A column that could be the label, with the facts that the rules ask about."""

    index: int
    column: Column
    is_first: bool
    is_last: bool
    """IDs, dates and free text are not counted when deciding which column is first or last."""
    has_label_name: bool
    has_classes: bool
    """Whether it has a few different values, and at least two."""
    is_quantity: bool
    has_only_classes: bool = False
    """Whether it has classes, and no other column has."""

    @property
    def has_likely_classes(self) -> bool:
        """Whether its classes are more than background, such as a district or a year."""
        return self.has_classes and not _is_background(self.column)

    @property
    def is_event(self) -> bool:
        """Whether it says if something happened. A third value may be a typing mistake."""
        return self.has_classes and self.column.distinct <= 3 and self.mentions(_EVENT_WORD)

    def mentions(self, word: re.Pattern[str]) -> bool:
        return _mentions(self.column, word)


# The label is the column that fits the earliest rule. Among equals, the last column wins.
RULES: dict[str, Callable[[Candidate], bool]] = {
    "The first or last column, with a name such as class, target or survived": lambda c: (
        (c.is_first or c.is_last) and (c.has_label_name or c.is_event)
    ),
    "Any column with a name such as class or target": lambda c: c.has_label_name,
    "The last column, if it holds classes": lambda c: c.is_last and c.has_likely_classes,
    "Any column named after an event, such as survived": lambda c: c.is_event,
    "The last column, with a name such as price or yield": lambda c: (
        c.is_quantity and c.is_last and (c.mentions(_MONEY_WORD) or c.mentions(_RESULT_WORD))
    ),
    "The first column, if it holds classes": lambda c: c.is_first and c.has_likely_classes,
    "Any amount of money, or the first column with a name such as yield": lambda c: (
        c.is_quantity and (c.mentions(_MONEY_WORD) or (c.is_first and c.mentions(_RESULT_WORD)))
    ),
    "The only column of classes, if they are words": lambda c: (
        c.has_only_classes and not c.column.numeric
    ),
    "The last column, if it is a quantity": lambda c: c.is_last and c.is_quantity,
}


class LabelGuess(NamedTuple):
    """The likeliest label, and the other likely ones. Those are None if the label is certain."""

    label: int | None
    others: tuple[int, ...] | None = None


def guess_label(table: Table, features: Collection[int], task: Task | None) -> LabelGuess:
    """Find the label among the columns that are not features.

    It is certain if the file declares it, or if exactly one column has a name such as class.
    """
    usable = usable_columns(table)
    declared = [
        i for i in usable if i not in features and table.columns[i].role == ColumnRole.LABEL
    ]
    if declared or table.sparse or table.features_only or len(usable) < 2:
        return LabelGuess(next(iter(declared), None))
    candidates = [c for c in reversed(_candidates(table, task)) if c.index not in features]
    matches = [c for fits in RULES.values() for c in candidates if fits(c)]
    if table.label_last:
        matches.sort(key=lambda candidate: not candidate.is_last)
    with_classes = sorted(
        (c for c in candidates if c.has_classes),
        key=lambda c: (not c.has_likely_classes, c.column.numeric),
    )
    last_numeric = [c for c in candidates if c.column.numeric and not c.has_classes][:1]
    if matches and matches[0].is_last and matches[0].has_only_classes:
        last_numeric = []
    ranked = list(dict.fromkeys([*matches, *with_classes, *last_numeric]))
    if task == Task.CLASSIFY:  # Even a column called target is no use if it is a quantity.
        ranked.sort(key=lambda candidate: not candidate.has_classes)
    if not ranked:
        return LabelGuess(None)
    best, *others = ranked
    if best.has_label_name and not any(c.has_label_name or c.is_event for c in others):
        return LabelGuess(best.index)
    return LabelGuess(best.index, _likely_others(best, others, candidates))


def _likely_others(
    best: Candidate, others: list[Candidate], candidates: list[Candidate]
) -> tuple[int, ...]:
    """Put first the columns that are named like the label, as Y1 is like Y2.

    The members of a large numbered family, such as pixels, are features.
    """
    stems = {c: frozenset(filterfalse(str.isdecimal, _words(c.column.name))) for c in candidates}
    sizes = Counter(stems.values())
    alike = [c for c in candidates if c is not best and stems[c] & stems[best]]
    alike = alike if 2 * len(alike) < len(candidates) else []
    # Without a header, every column belongs to the label's own family.
    sizes[stems[best]] = 0
    likely = [c for c in (*alike, *others) if sizes[stems[c]] <= _MAX_FAMILY]
    return tuple(dict.fromkeys(c.index for c in likely if c.column.distinct > 1))[:_MAX_OTHERS]


def _candidates(table: Table, task: Task | None) -> list[Candidate]:
    columns = {
        index: column
        for index in usable_columns(table)
        if not (column := table.columns[index]).date_order
        if column.numeric or has_label_name(column) or not _is_free_text(column)
    }
    first, last = min(columns, default=None), max(columns, default=None)
    has_x = any(column.name.lower() == "x" for column in table.columns)
    # A price before a rating, such as 1 to 5, is one of the features that predict the rating.
    ends_in_rating = last is not None and task == Task.REGRESS and _is_rating(columns[last])
    may_be_early = len(columns) > 2 and not ends_in_rating
    candidates = []
    for index, column in columns.items():
        if task == Task.REGRESS and not column.numeric:
            continue
        is_discrete = holds_classes(column)
        is_lone_y = column.name.lower() == "y" and not has_x  # Beside x, y may be a coordinate.
        candidate = Candidate(
            index,
            column,
            is_first=index == first,
            is_last=index == last,
            has_label_name=has_label_name(column) or is_lone_y,
            has_classes=is_discrete and column.distinct > 1 and task != Task.REGRESS,
            is_quantity=column.numeric and not is_discrete and (index == last or may_be_early),
        )
        candidates.append(candidate)
    is_alone = sum(candidate.has_classes for candidate in candidates) == 1
    return [replace(c, has_only_classes=is_alone and c.has_classes) for c in candidates]


def usable_columns(table: Table) -> list[int]:
    """Return the indices of the columns that may be chosen automatically."""
    return [
        index
        for index, column in enumerate(table.columns)
        if column.role in (ColumnRole.PLAIN, ColumnRole.LABEL) and not column.is_empty
    ]


def task_for(label: Column | None) -> Task:
    if label is None:
        return Task.NOVELTY
    return Task.REGRESS if label.numeric and not holds_classes(label) else Task.CLASSIFY


def holds_classes(column: Column) -> bool:
    """Return whether the column holds classes: words, or a few numbers that each recur.

    The more the numbers look like codes, the fewer rows each of them needs.
    """
    count, rows = column.distinct, column.n_rows
    if column.nominal or not column.numeric:
        return 0 < count <= MAX_TRAINED_CLASSES
    if count <= 2:
        return True
    if not column.is_integer:
        return count <= 5 and rows >= 5 * count
    if count > MAX_TRAINED_CLASSES:
        return False
    # A LIBSVM file's label is always called "label", so there the name proves nothing.
    is_stand_in = column.role == ColumnRole.LABEL and column.name == "label"
    if rows >= 2 * count and _mentions(column, _CLASS_WORD) and not is_stand_in:
        return True
    values = np.unique(column.finite_numbers())
    if values[0] in (0, 1) and values[-1] == values[0] + count - 1:  # They count from 0 or 1.
        return rows >= (1.5 if count <= 10 else 5) * count
    if count <= 10 and _are_round_codes(column):
        return rows >= (2 if count <= 5 else 4) * count
    return count <= 20 and rows >= (2 if count <= 5 else 10) * count


def has_label_name(column: Column) -> bool:
    return bool(_LABEL_NAME.fullmatch(" ".join(_words(column.name))))


def _is_free_text(column: Column) -> bool:
    """Return whether a column of text is too varied to be classes, or holds only a few remarks."""
    filled = sum(map(bool, column.texts or ()))
    return not holds_classes(column) or filled < column.n_rows / 4


def _is_rating(column: Column) -> bool:
    return column.numeric and holds_classes(column) and not _is_background(column)


def _are_round_codes(column: Column) -> bool:
    """Return whether the values count in tens or hundreds, as in 10, 20, 30."""
    values = np.unique(column.finite_numbers())
    if len(values) < 2 or values[0] not in (10, 100, 1000):
        return False
    return np.array_equal(values, values[0] * np.arange(1, len(values) + 1))


def _is_background(column: Column) -> bool:
    """Return whether the column, like a district or a year, is rarely the label."""
    is_large = bool((np.abs(column.finite_numbers()) > 100).any())
    is_code = _mentions(column, _CLASS_WORD) or _are_round_codes(column)
    return _mentions(column, _BACKGROUND_WORD) or (is_large and not is_code)


def _mentions(column: Column, word: re.Pattern[str]) -> bool:
    return any(map(word.fullmatch, _words(column.name)))


def _words(name: str) -> list[str]:
    """Split a name such as SalePrice or preço_2 into lower-case words without accents."""
    letters = unicodedata.normalize("NFKD", name)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare)
    return re.findall(r"\d+|[^\W\d_]+", spaced.casefold())
