"""Write an animated GIF that loops and pauses on its last frame."""

import io
from collections.abc import Sequence

from PIL import Image

_LAST_FRAME_MILLISECONDS = 2000


def to_palette_image(picture: Image.Image, kept: Sequence[str]) -> Image.Image:
    """Reduce a picture to 256 colours without dithering, so that flat areas do not flicker.

    The palette favours common colours, so a stripe of each colour that must be `kept` is added
    while the palette is chosen.
    """
    width, height = picture.size
    stripe = height // 40 + 1
    padded = picture.crop((0, 0, width, height + stripe * len(kept)))
    for index, colour in enumerate(kept):
        padded.paste(colour, (0, height + stripe * index, width, padded.height))
    quantised = padded.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    return quantised.crop((0, 0, width, height))


def gif(pictures: list[Image.Image], milliseconds: list[int]) -> bytes:
    buffer, durations = io.BytesIO(), [*milliseconds[:-1], _LAST_FRAME_MILLISECONDS]
    pictures[0].save(
        buffer, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
    )
    return buffer.getvalue()
