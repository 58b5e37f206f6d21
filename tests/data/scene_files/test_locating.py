"""A reopened scene finds its test rows again, so that reshaping applies to them too."""

import json
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.course.format.reading import open_document
from svmstudio.data.columns import reshaping
from svmstudio.data.columns.drawn_tables import as_table
from svmstudio.data.columns.opening_tests import FileOfTests, with_test_file
from svmstudio.data.columns.reloading import with_source
from svmstudio.data.columns.source import origin_of, source_of
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.document import scene as document
from tests.support.scenes import reopened, sample
from tests.support.tables import patients, scene_of_file, scene_of_table

TRAINING, TESTS = patients(40), patients(25, seed=1)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "clinic").mkdir()
    TRAINING.to_csv(folder / "train.csv", index=False)
    TESTS.to_csv(folder / "test.csv", index=False)
    return folder


def scene_with_tests(folder, file=None):
    scene = scene_of_file(folder / "train.csv")
    return with_test_file(scene, file or FileOfTests(folder / "test.csv"))[0]


def with_column(scene, typed="z=age*pressure"):
    return with_source(scene, reshaping.with_column(source_of(scene), typed), scene.task)


def assert_reshaped_alike(found, scene, typed="z=age*pressure"):
    tests, wanted = with_column(found, typed).tests, with_column(scene, typed).tests
    assert tests is not None
    assert np.array_equal(tests.points, wanted.points)
    assert np.array_equal(tests.labels, wanted.labels)


def test_a_test_file_is_found_beside_the_scene(folder):
    scene = scene_with_tests(folder)
    assert_reshaped_alike(reopened(scene, folder / "a.json"), scene)


def test_a_test_file_is_found_with_its_file_of_labels(folder):
    TESTS.drop(columns="outcome").to_csv(folder / "x.csv", index=False)
    TESTS.outcome.to_csv(folder / "y.csv", index=False)
    scene = scene_with_tests(folder, FileOfTests(folder / "x.csv", labels=folder / "y.csv"))
    assert_reshaped_alike(reopened(scene, folder / "a.json"), scene)


@pytest.mark.parametrize("is_pasted", [False, True])
def test_an_automatic_save_knows_where_the_test_file_is(folder, is_pasted):
    scene = scene_with_tests(folder)
    if is_pasted:
        pasted = scene_of_table(TRAINING.to_csv(index=False))
        scene = with_test_file(pasted, FileOfTests(folder / "test.csv"))[0]
    assert_reshaped_alike(reopened(scene, folder.parent / "a.json", for_owner=True), scene)


def test_no_other_scene_names_or_follows_the_path_of_a_test_file(folder):
    scene, path = scene_with_tests(folder), folder.parent / "a.json"
    assert b"clinic" not in scene_file(scene)
    (folder / "train.csv").rename(folder.parent / "train.csv")
    reopened(scene, path, for_owner=True)
    origin = origin_of(open_document(path).content)
    assert origin.test_rows is None
    assert [file.path for file in origin.test_files] == [None]


def test_a_changed_test_file_is_not_used(folder):
    scene = scene_with_tests(folder)
    TESTS[1:].to_csv(folder / "test.csv", index=False)
    found = reopened(scene, folder / "a.json")
    assert source_of(found).test_rows is None
    assert np.array_equal(found.tests.points, scene.tests.points)


def test_the_test_points_of_a_sample_follow_a_second_formula(tmp_path):
    other = sample("circles", 30)
    tests = document.Tests(other.points, other.labels, "fresh points")
    scene = with_column(as_table(replace(sample("circles", 40), tests=tests)), "a=x1^2")
    assert_reshaped_alike(reopened(scene, tmp_path / "a.json"), scene, "b=x2^2")


@pytest.mark.parametrize("encoding", ["no-such-encoding", "hex"])
@pytest.mark.parametrize("key", ["files", "test_files"])
def test_a_scene_opens_without_a_file_whose_encoding_is_unknown(folder, key, encoding):
    scene = scene_with_tests(folder)
    stored = json.loads(scene_file(scene))
    stored["source"][key][0]["encoding"] = encoding
    (folder / "a.json").write_text(json.dumps(stored))
    found = open_document(folder / "a.json").content
    assert np.array_equal(found.points, scene.points)
    assert origin_of(found).test_rows is None
