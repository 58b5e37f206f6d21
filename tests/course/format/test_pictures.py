"""Pictures as people save them, and their place in a lesson file."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import ExifTags, Image

from svmstudio.base import InputError
from svmstudio.course.format.lessons import lesson_file
from svmstudio.course.format.pictures import MAX_STORED_BYTES, read_picture
from svmstudio.course.format.reading import open_document
from tests.support.frozen import FROZEN


def stored(tmp_path, image, name="a.png", **options):
    image.save(tmp_path / name, **options)
    content = read_picture(tmp_path / name).content
    return content, Image.open(io.BytesIO(content))


@pytest.mark.parametrize(
    ("mode", "colour", "name", "wanted"),
    [
        ("RGBA", (0, 0, 0, 0), "a.png", (255, 255, 255)),
        ("LA", (0, 255), "a.png", (0, 0, 0)),
        ("F", 0.502, "a.tif", (128, 128, 128)),
        ("I", 128, "a.tif", (128, 128, 128)),
        ("I;16", 2056, "a.tif", (128, 128, 128)),
        ("I;16", 128 * 256, "a.png", (128, 128, 128)),
        ("I;16", 128 * 256, "a.tif", (128, 128, 128)),
        ("CMYK", (0, 255, 255, 0), "a.jpg", (255, 0, 0)),
        ("RGB", (0, 0, 255), "a.gif", (0, 0, 255)),
        ("RGB", (0, 0, 255), "a.webp", (0, 0, 255)),
        ("1", 1, "a.bmp", (255, 255, 255)),
    ],
)
def test_a_picture_keeps_its_colours_on_white(tmp_path, mode, colour, name, wanted):
    _, image = stored(tmp_path, Image.new(mode, (8, 8), colour), name)
    assert image.getpixel((4, 4)) == pytest.approx(wanted, abs=3)


def test_a_phone_s_photograph_is_turned_upright_reduced_and_loses_its_metadata(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (2000, 2600, 3), np.uint8)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "My own name"
    content, image = stored(tmp_path, Image.fromarray(noise), "a.jpg", exif=exif)
    assert image.size == (1477, 1920)
    assert len(content) <= MAX_STORED_BYTES
    assert b"My own name" not in content


def test_a_huge_or_cut_picture_is_refused_with_the_remedy(tmp_path):
    Image.new("1", (10_000, 9_000)).save(tmp_path / "huge.png")
    with pytest.raises(InputError, match=r"huge\.png.*Save a smaller copy"):
        read_picture(tmp_path / "huge.png")
    Image.effect_noise((200, 200), 50).save(path := tmp_path / "cut.png")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match="Save it as PNG or JPEG"):
        read_picture(path)


@pytest.mark.parametrize("content", [b"", b"<svg onload='x'/>", b"\x89PNG\r\n\x1a\n"])
def test_a_lesson_whose_picture_is_something_else_is_refused(tmp_path, content):
    document = json.loads((FROZEN / "lesson-4-slides.json").read_bytes())
    document["steps"][1]["picture"]["base64"] = [base64.b64encode(content).decode()]
    (tmp_path / "a.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"steps\[2\]\.picture\.base64 must be a PNG or JPEG"):
        open_document(tmp_path / "a.json")


def test_the_slides_of_version_4_open_whole_and_are_saved_whole(tmp_path):
    document = open_document(FROZEN / "lesson-4-slides.json")
    assert not document.warnings
    (tmp_path / "a.json").write_bytes(lesson_file(document.content))
    for lesson in (document.content, open_document(tmp_path / "a.json").content):
        text, picture = lesson.steps
        assert not (text.has_plot or text.picture)
        assert (text.choices, text.outcome, text.private_notes) == (("Yes", "No"), 1, "Slowly.")
        assert [snapshot.staging.formula for snapshot in text.snapshots] == ["x^2", ""]
        assert picture.picture.description == "A red dot"
        assert Image.open(io.BytesIO(picture.picture.content)).getpixel((0, 0)) == (255, 0, 0)
