"""An animated GIF that loops, and rests on its last picture."""

import io

from PIL import Image

_REST_MILLISECONDS = 2000


def indexed(picture: Image.Image) -> Image.Image:
    """Undithered, so that flat colour stays flat and still."""
    return picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)


def gif(pictures: list[Image.Image], milliseconds: list[int]) -> bytes:
    buffer, durations = io.BytesIO(), [*milliseconds[:-1], _REST_MILLISECONDS]
    pictures[0].save(
        buffer, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
    )
    return buffer.getvalue()
