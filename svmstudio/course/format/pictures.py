"""Read a picture from a file, and store it in a lesson within a fixed size."""

import base64
import io
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from svmstudio.base import InputError
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.tables.reading import read_file_bytes

MAX_STORED_BYTES, MAX_SIDE = 1_000_000, 1920
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")
_READ_FORMATS, _STORED_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"), ("PNG", "JPEG")
_MAX_PIXELS_READ = 80_000_000
_LINE_LENGTH = 4000
# A file of deep greys does not say which value is white. These are the usual ones.
_WHITES = 1, 2**8 - 1, 2**12 - 1, 2**16 - 1
# Pillow has no error type of its own for a damaged file.
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError)


@dataclass(frozen=True)
class StoredPicture:
    """A PNG or JPEG picture, with words for those who cannot see it."""

    content: bytes
    description: str = ""

    @property
    def media_type(self) -> str:
        return "image/png" if self.content.startswith(b"\x89PNG") else "image/jpeg"


def read_picture(path: Path) -> StoredPicture:
    """Return the picture upright, on white, small enough to store, and without its metadata."""
    try:
        image = _flattened(_decoded(read_file_bytes(path), _READ_FORMATS, _MAX_PIXELS_READ))
    except InputError as error:
        raise InputError(f"Cannot use {path.name}. {error}") from None
    content, quality = _encoded(image, "PNG"), 90
    while len(content) > MAX_STORED_BYTES:
        content, quality = _encoded(image, "JPEG", quality=quality), quality - 15
    return StoredPicture(content)


def _decoded(content: bytes, formats: tuple[str, ...], max_pixels: int) -> Image.Image:
    too_large = InputError(f"It has more than {max_pixels:,} pixels. Save a smaller copy.")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=formats)
            if image.width * image.height <= max_pixels:
                return ImageOps.exif_transpose(image) or image
    except Image.DecompressionBombError:
        pass
    except _DAMAGE:
        raise InputError("It is not a picture that can be read. Save it as PNG or JPEG.") from None
    raise too_large


def _flattened(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Converting would clip the values, and not scale them.
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0).clip(0)
        white = next((top for top in _WHITES if values.max() <= top), values.max())
        image = Image.fromarray(np.rint(values * (255 / white)).astype(np.uint8))
    image = image.convert("RGBA")
    image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    return flat


def _encoded(image: Image.Image, kind: str, **options: Any) -> bytes:
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def picture_json(picture: StoredPicture) -> dict[str, Any]:
    text = base64.b64encode(picture.content).decode()
    lines = [text[start : start + _LINE_LENGTH] for start in range(0, len(text), _LINE_LENGTH)]
    return {"description": picture.description, "base64": lines}


def picture_from(fields: Fields) -> StoredPicture:
    lines = fields.texts("base64", 1, 100_000)
    try:
        content = base64.b64decode("".join(lines), validate=True)
    except ValueError:
        content = b""
    if not _is_storable(content):
        raise fields.fault(
            "base64",
            f"a PNG or JPEG picture of at most {MAX_STORED_BYTES:,} bytes and {MAX_SIDE:,} "
            "pixels a side",
        )
    return StoredPicture(content, fields.text("description"))


@lru_cache(32)  # Every automatic save reads its lesson back.
def _is_storable(content: bytes) -> bool:
    if len(content) > MAX_STORED_BYTES:
        return False
    try:
        return max(_decoded(content, _STORED_FORMATS, MAX_SIDE**2).size) <= MAX_SIDE
    except InputError:
        return False
