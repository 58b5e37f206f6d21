"""Check the size limits of a scene or a lesson on its bytes, before the JSON is parsed."""

import re
from itertools import islice

from svmstudio.data.scene_files.fields import MAX_TEXT_LENGTH
from svmstudio.data.tables.limits import LimitError, check_bytes
from svmstudio.scene.document.importing import MAX_VALUES

MAX_POINTS = 2_000_000
MAX_STEPS, MAX_STAGES = 100, 40
# A lesson with every step and every key has a tenth of this many.
_MAX_STRINGS = 500_000
_BLOCK_BYTES = 2**20
_STEP_SCENE = re.compile(rb'"scene"\s*:')


def check_points(n_points: int, n_numbers: int) -> None:
    for count, limit, unit in (
        (n_points, MAX_POINTS, "points"),
        (n_numbers, MAX_VALUES, "numbers"),
    ):
        if count > limit:
            raise LimitError(f"It is too large: the limit is {limit:,} {unit}. Use fewer points.")


def check_document_size(content: bytes) -> None:
    """Reject a document that exceeds a limit, in a fraction of the time that parsing takes.

    A list of points has no quotation marks, so its length shows in the brackets and commas that
    lie between one quotation mark and the next.
    """
    check_bytes(len(content))
    brackets = commas = quotes = 0
    for start in range(0, len(content), _BLOCK_BYTES):
        block = content[start : start + _BLOCK_BYTES]
        before, quote, after = block.partition(b'"')
        brackets += before.count(b"[") + before.count(b"{")
        commas += before.count(b",")
        check_points(brackets - 1, commas)
        if quote:
            quotes += block.count(b'"') - block.count(b'\\"')
            last = after.rpartition(b'"')[2]
            brackets, commas = last.count(b"["), last.count(b",")
        elif len(block) == _BLOCK_BYTES and any(letter in block for letter in b"aioxyz"):
            raise LimitError(  # No list of numbers holds those letters.
                f"A piece of text is too long: the limit is {MAX_TEXT_LENGTH:,} characters. "
                "Shorten it."
            )
        if quotes > 2 * _MAX_STRINGS:
            raise LimitError(
                f"It is too large: the limit is {_MAX_STRINGS:,} keys and text values. If it is a "
                "table, save it as CSV."
            )
    if next(islice(_STEP_SCENE.finditer(content), MAX_STEPS, None), None):
        raise LimitError(
            f"It is too large: the limit is {MAX_STEPS} steps. Divide the lesson into shorter ones."
        )
