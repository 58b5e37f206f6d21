"""Stacks of pictures, labels and objects in MATLAB and NumPy files."""

import struct

import numpy as np
import pytest

from svmstudio.base import InputError
from svmstudio.data.tables.table import ColumnRole
from tests.support.saving import matlab, names, npy, npz

PICTURES = np.arange(54).reshape(6, 3, 3)
LAST = np.moveaxis(PICTURES, 0, -1)
X, Y = np.arange(12.0).reshape(6, 2), np.array([0, 1, 2, 0, 1, 2])
PIXELS = [f"pixel {number}" for number in range(1, 10)]


def matrix(table):
    return np.column_stack([column.numbers for column in table.columns]).tolist()


@pytest.mark.parametrize(
    "content",
    [
        npz(x_train=PICTURES, y_train=Y, x_test=PICTURES[:2], y_test=Y[:2]),
        npz(val_images=PICTURES + 1, val_labels=Y + 1, train_images=PICTURES, train_labels=Y),
        npz(PICTURES, Y),
        npz(X=PICTURES[..., None], y=Y),
        npz(X=PICTURES[:, None], y=Y[:, None]),
        matlab({"images": PICTURES, "labels": Y}),
        matlab({"X": LAST, "y": Y}),
        matlab({"X": LAST[:, :, None], "y": Y}),
    ],
    ids=range(8),
)
def test_each_picture_of_a_stack_is_a_row_of_pixels(read, content):
    table = read(content)
    assert names(table)[:-1] == PIXELS
    assert matrix(table) == np.column_stack([PICTURES.reshape(6, 9), Y]).tolist()


@pytest.mark.parametrize("content", [npy(PICTURES), matlab({"faces": LAST})], ids=["npy", "mat"])
def test_a_stack_needs_no_labels(read, content):
    table = read(content)
    assert (names(table), matrix(table)) == (PIXELS, PICTURES.reshape(6, 9).tolist())
    assert table.features_only


@pytest.mark.parametrize("shape", [(6, 2, 8), (6, 2, 2, 4)], ids=["oblong", "colour"])
def test_only_the_values_of_a_plain_square_are_called_pixels(read, shape):
    assert names(read(npz(X=np.ones(shape), y=Y)))[-2:] == ["feature 16", "y"]


@pytest.mark.parametrize(
    ("content", "features_only"),
    [
        (matlab({"X": X}), True),
        (matlab({"X": X, "Xval": X, "yval": Y}), True),
        (npz(train_features=X), True),
        (npz(X=X, y=Y), False),
        (matlab({"data": X}), False),
        (matlab({"Xy": X}), False),
        (npy(X), False),
    ],
    ids=range(7),
)
def test_a_matrix_that_is_named_as_features_holds_no_label(read, content, features_only):
    assert read(content).features_only == features_only


@pytest.mark.parametrize("off", [0, -1])
@pytest.mark.parametrize(
    ("features", "labels"),
    [
        ("train_x", "train_y"),
        ("trainX", "trainY"),
        ("trX", "trY"),
        ("train_data", "train_labels"),
        ("X", "y_onehot"),
        ("X", "one_hot"),
    ],
)
def test_one_hot_labels_are_found_by_any_usual_name(read, features, labels, off):
    table = read(matlab({labels: np.where(np.eye(3)[Y], 1, off), features: X}))
    assert table.columns[-1].role == ColumnRole.LABEL
    assert matrix(table) == np.column_stack([X, Y + 1]).tolist()


def test_training_and_test_rows_keep_their_own_one_hot_labels(read):
    one_hot = np.eye(3)[Y]
    content = matlab({"test_x": X, "test_y": one_hot[::-1], "train_x": X, "train_y": one_hot})
    assert read(content).sheets == ("train_x", "test_x")
    assert read(content).columns[-1].name == "train_y"
    assert read(content, "test_x").columns[-1].name == "test_y"


def element(kind, body):
    return struct.pack("=II", kind, len(body)) + body + bytes(-len(body) % 8)


def matlab_object(name, class_name):
    """Lay out a variable as MATLAB does an object: flags, three names and a matrix."""
    texts = b"".join(element(1, text.encode()) for text in (name, "MCOS", class_name))
    reference = matlab({"r": np.ones((6, 1), np.uint32)})[128:]
    return element(14, element(6, struct.pack("=II", 17, 0)) + texts + reference)


def test_a_file_of_objects_is_refused_with_their_names(read):
    content = matlab({}) + matlab_object("trees", "table") + matlab_object("site", "string")
    with pytest.raises(InputError, match=r"trees \(table\), site \(string\).*writetable"):
        read(content)


def test_labels_that_are_an_object_are_not_silently_lost(read):
    with pytest.raises(InputError, match=r"y \(categorical\).*cellstr"):
        read(matlab({"X": X}) + matlab_object("y", "categorical"))


def test_any_other_object_is_named_in_a_note(read):
    table = read(matlab({"X": X, "y": Y}) + matlab_object("site", "string"))
    assert names(table) == ["feature 1", "feature 2", "y"]
    assert "site (string)" in table.notes[0]
