"""Any table survives any way of saving it, and no content raises anything but InputError."""

import bz2
import contextlib
import csv
import gzip
import lzma

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.base import InputError
from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.selecting import select, select_like
from svmstudio.data.tables.numerals import POINT, cell_values, is_number
from tests.support.saving import delimited, matlab, npy, npz, workbook

NUMBERS = st.one_of(
    st.integers(-2000, 2000).map(float),
    st.integers(-(10**6), 10**6).map(lambda n: n / 100),
    st.floats(-1e30, 1e30).map(lambda x: float(f"{x:.12g}")),
)
WORDS = ["oak", "red elm", "Größe", "是", "class 1", "a, b", "it's", "x;y", "+"]


@st.composite
def tables(draw, labels):
    width = draw(st.integers(2, 4))
    row = st.lists(NUMBERS, min_size=width, max_size=width)
    points = draw(st.lists(row, min_size=4, max_size=12))
    points[-1][0] = 0.5  # shows which mark is the decimal one
    classes = draw(st.lists(st.sampled_from(labels), min_size=2, max_size=2, unique=True))
    return points, [classes[index % 2] for index in range(len(points))]


def check(table, points, labels, features=None, label=None):
    width = len(points[0])
    features = features or ",".join(str(number + 1) for number in range(width))
    data = select(table, choose(table, features, label)).data
    assert data.points.tolist() == points
    assert [data.classes[index] for index in data.labels] == [str(name) for name in labels]


@given(
    table=tables([*WORDS, 0, 1, -1]),
    separator=st.sampled_from([",", ";", "\t", "|", " "]),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    header=st.booleans(),
    label_first=st.booleans(),
    top=st.sampled_from(["", "Measurements\n\n", "# from a survey, in May; see notes\n#\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_text_round_trip(
    read, table, separator, decimal, quoting, header, label_first, top, ending, encoding
):
    points, labels = table
    width = len(points[0])
    rows = [[repr(x).replace(".", decimal) for x in point] for point in points]
    rows = [[*row, label] for row, label in zip(rows, labels, strict=True)]
    rows = [[*"uvwz"[:width], "kind"]] * header + rows
    if label_first:
        rows = [row[-1:] + row[:-1] for row in rows]
    text = (top + delimited(rows, separator, quoting)).replace("\n", ending)
    features = ",".join(str(number + 1 + label_first) for number in range(width))
    label = "1" if label_first else str(width + 1)
    named = encoding if encoding.endswith("e") else None  # It has no byte order mark.
    check(read(text.encode(encoding), encoding=named), points, labels, features, label)


def joined(points, labels):
    return [[*point, label] for point, label in zip(points, labels, strict=True)]


def header_of(points):
    return [*"uvwz"[: len(points[0])], "class"]


def as_libsvm(points, labels):
    last = len(points[0])
    return "".join(
        f"{label:+d} " + " ".join(f"{i}:{x}" for i, x in enumerate(p, 1) if x or i == last) + "\n"
        for p, label in zip(points, labels, strict=True)
    ).encode()


def as_arff(points, labels):
    top = "".join(f"@attribute {name} numeric\n" for name in header_of(points)[:-1])
    top += "@attribute class {-1,0,1,7}\n@data\n"
    return ("@relation r\n" + top + delimited(joined(points, labels))).encode()


def as_orange(points, labels):
    width = len(points[0])
    top = [header_of(points), ["c"] * width + ["d"], [""] * width + ["class"]]
    return delimited(top + joined(points, labels), "\t").encode()


def as_aligned(points, labels):
    rows = [header_of(points), *joined(points, labels)]
    return "\n".join("".join(f"{cell:>24}" for cell in row) for row in rows).encode()


SAVERS = {
    "csv": lambda X, y: delimited([header_of(X), *joined(X, y)]).encode(),
    "aligned": as_aligned,
    "libsvm": as_libsvm,
    "arff": as_arff,
    "orange": as_orange,
    "xlsx": lambda X, y: workbook(Data=[header_of(X), *joined(X, y)]),
    "mat": lambda X, y: matlab({"X": X, "y": y}),
    "mat4": lambda X, y: matlab({"X": X, "y": np.array(y, float)}, format="4"),
    "mat7": lambda X, y: matlab({"X": X, "y": y}, do_compression=True),
    "npy": lambda X, y: npy(joined(X, y)),
    "npz": lambda X, y: npz(X=X, y=y),
    "gzip": lambda X, y: gzip.compress(as_libsvm(X, y)),
    "bzip2": lambda X, y: bz2.compress(as_libsvm(X, y)),
    "xz": lambda X, y: lzma.compress(as_libsvm(X, y), preset=0),
}


@pytest.mark.parametrize("kind", SAVERS)
@given(table=tables([-1, 0, 1, 7]))
def test_round_trip(read, kind, table):
    check(read(SAVERS[kind](*table)), *table)


def use(read, content):
    with contextlib.suppress(InputError):
        table = read(content)
        table.cell(len(table) - 1, len(table.columns) - 1)
        choice = choose(table)
        dataset = select(table, choice)
        assert np.isfinite(dataset.data.points).all()
        assert len(dataset.data) + dataset.skipped == len(table) + table.dropped_rows
        every = range(dataset.data.points.shape[1])
        again = select_like(
            table, dataset.conventions, every, False, choice.task, dataset.data.classes
        )
        assert len(again.data) == len(dataset.data)


PIECES = [*"\n\n\n,,;\t  \"'#%:.-{}?|10", "2.5", "1e999", "a", "é", "NA", "c\t", "@data\n", "1:1 "]


@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_garbage_only_raises_input_error(read, content):
    use(read, content)


@pytest.mark.parametrize("kind", SAVERS)
@given(data=st.data())
def test_damage_only_raises_input_error(read, kind, data):
    content = bytearray(SAVERS[kind]([[1.5, 2.0], [3.0, 4.0], [5.0, 0.5]], [0, 1, 0]))
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, 9999)) % (len(content) + 1)
        new = data.draw(st.binary(min_size=1, max_size=4) | st.sampled_from(PIECES).map(str.encode))
        content[start : start + data.draw(st.sampled_from([len(new), len(new), 0, 999]))] = new
    use(read, bytes(content))


@given(st.from_regex(r"[-+]?[0-9]{0,22}[.,]?[0-9]{0,22}([eE][-+]?[0-9]{0,4})?", fullmatch=True))
def test_a_cell_is_a_number_exactly_if_it_has_a_value(cell):
    assert is_number(cell) == np.isfinite(cell_values(cell).under(POINT))
