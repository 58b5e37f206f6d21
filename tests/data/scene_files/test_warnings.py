"""A file that is not wholly understood still opens, and says what was ignored."""

import json
from dataclasses import replace

import pytest

from svmstudio.course.format.course import course
from svmstudio.course.format.reading import open_document
from svmstudio.course.format.writing import UnsavableError, save_document
from tests.support.frozen import FROZEN
from tests.support.scenes import sample


@pytest.mark.parametrize(
    ("kind", "body", "words"),
    [
        (
            "scene",
            {"titel": "x"},
            "'titel' was not understood, and is ignored. Did you mean 'title'?",
        ),
        ("scene", {"options": {"c": 5}}, "Did you mean 'C'?"),
        ("scene", {"options": {"kernel": {"name": "rbf", "sigma": 2}}}, "options.kernel.'sigma'"),
        ("scene", {"show": {"margin": False}}, "Did you mean 'margins'?"),
        ("scene", {"points": [], "data": "iris"}, "'data'"),
        ("scene", {"pinned": {"pinned": {}}}, "pinned.'pinned'"),
        ("lesson", {"steps": [{}, {"view": "gramm"}]}, "steps[2].view is 'gramm'"),
        ("lesson", {"steps": [{"tab": "Tuning"}]}, "steps[1].tab is 'Tuning'"),
        ("lesson", {"steps": [{"pause-at": 3}]}, "Did you mean 'pause_at'?"),
        ("lesson", {"steps": [{}], "cover": 4}, "cover is past the last step"),
    ],
)
def test_what_is_not_understood_is_named(tmp_path, kind, body, words):
    (path := tmp_path / "a.json").write_text(
        json.dumps({"format": f"svmstudio-{kind}", "version": 1, **body})
    )
    (warning,) = open_document(path).warnings
    assert words in warning


def test_a_key_that_is_given_twice_is_named(tmp_path):
    (path := tmp_path / "a.json").write_text(
        '{"format": "svmstudio-scene", "version": 1, "title": "a", "title": "b"}'
    )
    assert "'title' is given twice" in open_document(path).warnings[0]


@pytest.mark.parametrize(
    "path",
    [FROZEN / "scene-1.json", FROZEN / "lesson-1.json", *course().values()],
    ids=lambda path: path.stem,
)
def test_our_own_files_are_wholly_understood(path):
    document = open_document(path)
    assert (document.warnings, document.encoding_note) == ((), "")


@pytest.mark.parametrize(
    "change", [{"notes": "x" * 100_001}, {"probe": (1e301, 0.0)}, {"probe": (float("nan"), 0.0)}]
)
def test_a_scene_that_would_not_open_again_is_not_written(tmp_path, change):
    with pytest.raises(UnsavableError, match="impossible to open it again"):
        save_document(tmp_path / "a.json", replace(sample("xor"), **change))
    assert not list(tmp_path.iterdir())
