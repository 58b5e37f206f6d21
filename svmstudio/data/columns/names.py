"""Find the columns and the classes that typed names mean."""

import difflib
import unicodedata
from collections.abc import Collection, Sequence

from svmstudio.base import InputError
from svmstudio.base.typed_numbers import typed_number
from svmstudio.base.wording import listed
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import ColumnRole, Table


def plain_name(name: str) -> str:
    """Normalise a name, so that case, spacing and the form of accents do not matter."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_column(table: Table, typed: str) -> int | None:
    names = [column.name for column in table.columns]
    if typed in names:
        return names.index(typed)
    alike = [index for index, name in enumerate(names) if plain_name(name) == plain_name(typed)]
    return alike[0] if len(alike) == 1 else None


def split_names(known: Collection[str], typed: str) -> list[str]:
    """Split the typed names at commas, except those inside a name that is known."""
    pieces, names = typed.split(","), []
    with_commas = {plain_name(name) for name in known if "," in name}
    max_pieces = 1 + max((name.count(",") for name in with_commas), default=0)
    while pieces:
        lengths = range(min(max_pieces, len(pieces)), 1, -1)
        length = next((n for n in lengths if plain_name(",".join(pieces[:n])) in with_commas), 1)
        names.append(",".join(pieces[:length]))
        del pieces[:length]
    return names


def indices_of(table: Table, typed: list[str]) -> list[int]:
    named = [find_column(table, name) for name in typed]
    # Column names may be numbers too, so numbers are read as names only if every name matches.
    by_name = all(index is not None for index in named)
    counted_columns = sum(not _is_unnumbered(table, i) for i in range(len(table.columns)))
    indices = []
    for name, index in zip(typed, named, strict=True):
        number = int(name) if name.strip().isdecimal() and len(name) < 10 else 0
        if 1 <= number <= counted_columns and not by_name:
            index = number - 1
        if index is None:
            close = difflib.get_close_matches(name, [column.name for column in table.columns], 1)
            advice = f"Did you mean {close[0]}? " if close and not number else ""
            raise InputError(
                f"{table.name} has no column {quoted(name)}. {advice}Give a name, or a number from "
                f"1 to {counted_columns}. {describe_columns(table)}"
            )
        indices.append(index)
    return indices


def _is_unnumbered(table: Table, index: int) -> bool:
    """Return whether the column has no column number, like the labels of a LIBSVM file.

    In LIBSVM and MATLAB files, the labels are stored apart and listed after the features.
    """
    labels_apart = table.sparse or not table.has_header
    return labels_apart and table.columns[index].role in (ColumnRole.LABEL, ColumnRole.IGNORED)


def describe_columns(table: Table) -> str:
    return f"Its columns are {listed([column.name for column in table.columns])}."


def matching_class(name: str, classes: Sequence[str]) -> str:
    """Return the training class that a test file's label means, or else the label itself.

    Some test files end each label with a full stop, and our exports put an apostrophe before one
    that a spreadsheet would take for a formula.
    """
    if name in classes:
        return name
    bare = plain_name(name).strip(".' ")
    alike = [other for other in classes if plain_name(other).strip(".' ") == bare]
    return alike[0] if len(alike) == 1 else name


def class_named(typed: str, classes: Sequence[str]) -> str | None:
    """Return the class that a typed name means. The numbers 1, +1 and 1.0 are the same class."""
    if typed not in classes and isinstance(number := typed_number(typed, False), float):
        same = (name for name in classes if typed_number(name, False) == number)
        return next(same, None)
    match = matching_class(typed, classes)
    return match if match in classes else None
