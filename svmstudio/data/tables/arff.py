"""Read Weka's ARFF, dense or sparse, and KEEL's dialect of it.

SciPy's reader takes neither KEEL, nor sparse rows, nor text attributes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from svmstudio.base import InputError, count
from svmstudio.data.tables.cells import pack, read_categories, read_columns
from svmstudio.data.tables.dropped_rows import DroppedRows
from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.numerals import is_number
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import ColumnRole, Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_PIECE = re.compile(rf"""{_QUOTED}|%.*|,|[^,%\s][^,%]*""")
_WORD = re.compile(rf"{_QUOTED}|%.*|[^\s,%]+")
# A pair ends at a comma, or at a space that another pair follows.
_SPARSE_PAIR = re.compile(
    rf"\s*(\d{{1,9}})\s+({_QUOTED}|[^,\s]+(?:\s+[^,\s]+)*?)(?:\s*(?:,|$)|(?=\s+\d+\s+[^\s,]))"
)
_SPACE_BEFORE_QUOTE = re.compile(r"""\s(?<=[^,\s]\s)\s*['"]""")
_ROW_WEIGHT = re.compile(r"\s\{[\d.]+\}$")
_ABSENT = frozenset({"", "?", "<null>"})


@dataclass(frozen=True)
class _Attribute:
    name: str
    nominal: bool
    zero: str
    """The value that a sparse row leaves out."""
    is_string: bool = False


def is_arff(lines: list[str]) -> bool:
    return any(
        line.lstrip()[:11].lower() in ("@attribute ", "@attribute\t") for line in lines[:5000]
    )


def read_arff(lines: list[str], every_row: bool) -> Table:
    attributes: list[_Attribute] = []
    inputs: list[str] = []
    outputs: list[str] = []
    remaining = enumerate((line.strip() for line in lines), 1)
    for number, line in remaining:
        keyword, rest = [*line.split(None, 1), "", ""][:2]
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            attributes.append(_attribute(line, number))
        elif keyword.lower() in ("@input", "@inputs"):
            inputs = _values(rest)
        elif keyword.lower() in ("@output", "@outputs"):
            outputs = _values(rest)
    data_lines = [(n, line) for n, line in remaining if _is_row(line, len(attributes))]
    check_shape(len(data_lines), len(attributes))
    dropped = DroppedRows(every_row)
    packed = pack(_rows(data_lines, attributes, dropped), len(attributes))
    if not attributes or not packed[0]:
        raise InputError(
            "It has no rows of data. An ARFF file needs @attribute lines, then a @data line, then "
            "the rows. Use a complete copy of the file."
        )
    columns = []
    for attribute, cells in zip(attributes, packed, strict=True):
        name = attribute.name
        if attribute.nominal:
            column = read_categories(name, cells, _ABSENT.__contains__)
        else:
            column = read_columns([name], [cells])[0]
        if name in outputs[:1]:
            column = replace(column, role=ColumnRole.LABEL)
        elif name in outputs or (inputs and outputs and name not in inputs):
            column = replace(column, role=ColumnRole.IGNORED)
        elif attribute.is_string and column.numeric and 2 * column.distinct > column.n_rows:
            column = replace(column, role=ColumnRole.ID)
        columns.append(column)
    return dropped.reported_in(Table("", tuple(columns), label_last=True))


def _is_row(line: str, width: int) -> bool:
    """Return whether the line is a row of data, even one that was made into a comment."""
    if line.startswith("%"):
        values = line.lstrip("%").split(",")
        return len(values) == width and any(is_number(value.strip()) for value in values)
    return bool(line)


def _attribute(line: str, number: int) -> _Attribute:
    match = _ATTRIBUTE.match(line)
    if not match or match[2].lower().startswith("relational"):
        raise InputError(
            f"Line {number:,} does not declare a numeric, nominal, string or date attribute. "
            "Correct it, or save the table as CSV."
        )
    name, kind = _unquoted(match[1]), match[2]
    if kind.startswith("{"):
        return _Attribute(name, True, _values(kind[1:].partition("}")[0])[0])
    return _Attribute(name, False, "0", is_string=kind.lower().startswith("string"))


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value


def _values(text: str) -> list[str]:
    if not ("'" in text or '"' in text or "%" in text):
        return [value.strip() for value in text.split(",")]
    values = [""]
    for piece in _PIECE.findall(text):
        if piece == ",":
            values.append("")
        elif not piece.startswith("%"):
            values[-1] += piece
    return [_unquoted(value) for value in values]


def _rows(
    lines: list[tuple[int, str]], attributes: list[_Attribute], dropped: DroppedRows
) -> Iterator[list[str]]:
    for number, line in lines:
        try:
            if line.startswith("%"):
                yield from dropped.drop("commented-out row", number, len(attributes))
            elif line.startswith("{"):
                yield _sparse_row(line, number, attributes)
            else:
                yield _dense_row(line, number, len(attributes))
        except InputError as error:
            yield from dropped.refuse(error, number, len(attributes))


def _dense_row(line: str, number: int, width: int) -> list[str]:
    values = _values(_ROW_WEIGHT.sub(r",\g<0>", line) if line.endswith("}") else line)
    is_short = len(values) < width or (len(values) == width and not values[-1])
    if is_short or _SPACE_BEFORE_QUOTE.search(line):
        # Weka also accepts tabs and spaces as separators, even mixed with commas.
        words = [word for word in _WORD.findall(line) if not word.startswith("%")]
        if len(values) == 1 or len(words) == width:
            values = [_unquoted(word) for word in words]
    if len(values) == width + 1 and not values[-1]:
        values.pop()
    if len(values) != width:
        raise InputError(
            f"Line {number:,} has {count(len(values), 'value')}, but the file declares "
            f"{count(width, 'attribute')}. Correct that line: write ? for a missing value, and "
            "leave out any row weight."
        )
    return values


def _sparse_row(line: str, number: int, attributes: list[_Attribute]) -> list[str]:
    values = [attribute.zero for attribute in attributes]
    inside, position = line[1:-1].strip(), 0
    while position < len(inside) or not line.endswith("}"):
        pair = _SPARSE_PAIR.match(inside, position)
        if not pair or int(pair[1]) >= len(values):
            raise InputError(
                f"Line {number:,}, {quoted(line)}, is not a sparse row of the declared attributes, "
                "such as {0 1.5, 2 yes}. Correct that line."
            )
        values[int(pair[1])], position = _unquoted(pair[2]), pair.end()
    return values
