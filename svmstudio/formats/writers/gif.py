"""An animated GIF that loops, and rests on its last picture."""

import io
from collections.abc import Sequence

from PIL import Image

_REST_MILLISECONDS = 2000


def indexed(picture: Image.Image, kept: Sequence[str]) -> Image.Image:
    """Undithered, so that flat colour stays flat and still.

    The palette favours common colours, so a stripe of each that must be `kept` is added meanwhile.
    """
    width, height = picture.size
    stripe = height // 40 + 1
    padded = picture.crop((0, 0, width, height + stripe * len(kept)))
    for place, colour in enumerate(kept):
        padded.paste(colour, (0, height + stripe * place, width, padded.height))
    found = padded.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    return found.crop((0, 0, width, height))


def gif(pictures: list[Image.Image], milliseconds: list[int]) -> bytes:
    buffer, durations = io.BytesIO(), [*milliseconds[:-1], _REST_MILLISECONDS]
    pictures[0].save(
        buffer, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
    )
    return buffer.getvalue()
