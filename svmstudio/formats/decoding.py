"""From bytes to lines of text, whatever the encoding and the line ends."""

import codecs
import re
import unicodedata

from svmstudio.errors import InputError
from svmstudio.formats import limits

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"), (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"),
)  # fmt: skip
_LATIN = ("cp1252", "cp1250", "mac_roman", "cp850")
_OTHERS = (
    "gb18030", "cp932", "cp949", "big5", "euc_jp", "cp1251", "koi8_r", "cp1253", "cp1255", "cp1256",
)  # fmt: skip
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_FOREIGN_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][\x40-\x7e\x80-\xff]{0,60}")


def decode(content: bytes) -> tuple[str, tuple[str, ...]]:
    """The text, and a note if its encoding had to be guessed."""
    encoding = next((name for mark, name in _MARKS if content.startswith(mark)), None)
    head = content[:2000]
    if encoding is None and head.count(0) > len(head) / 5:
        encoding = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    try:
        return content.decode(encoding or "utf-8"), ()
    except UnicodeDecodeError:
        if encoding or _CONTROL.search(head.rstrip(b"\x1a").decode("latin-1")):
            raise _not_text() from None
    content = content.removeprefix(codecs.BOM_UTF8)
    for encoding in _likely_encodings(content):
        if (text := _attempt(content, encoding)) is not None:
            break
    return text or "", (
        f"The file is not in UTF-8, and was read as {encoding}. If names look wrong, save it as "
        "UTF-8.",
    )


def lines_of(text: str) -> list[str]:
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if len(_CONTROL.findall(text, 0, 2000)) > 3:
        raise _not_text()
    if (place := text.find("\0")) >= 0:
        line = text.count("\n", 0, place) + 1
        raise InputError(
            f"Line {line:,} holds a NUL character, as damaged files do. Remove it, or save or "
            "download the file again."
        )
    limits.check_shape(text.count("\n") // 3, 1)  # leaves room for blank and comment lines
    lines: list[str] = []
    start = 0
    while (end := text.find("\n", start + 2**20)) >= 0:  # in pieces, to let other threads run
        lines += text[start:end].split("\n")
        start = end + 1
    lines += text[start:].split("\n")
    return lines


def _not_text() -> InputError:
    return InputError(
        "It is damaged, or is not a kind of data file that can be read. Use a text table such as "
        "CSV, or a LIBSVM, .xlsx, ARFF, Orange, .mat, .npy or .npz file."
    )


def _attempt(content: bytes, encoding: str) -> str | None:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:
        return None


def _likely_encodings(content: bytes) -> list[str]:
    """The best first, and last one that cannot fail.

    A table has too few words for a statistical detector alone, so the plain cases come first.
    """
    words: dict[bytes, None] = {}
    for start in range(0, len(content), 2**16):
        piece = content[start : start + 2**16]
        if not piece.isascii() and len(words) < 50:
            words |= dict.fromkeys(_FOREIGN_WORD.findall(piece)[:500])
    sample = b" ".join(words)
    latin = sorted(_LATIN, key=lambda name: _oddness(_attempt(sample, name)))
    high = sum(byte > 127 for byte in sample)
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{2,}", sample)))
    among_letters = in_runs < 0.6 * high or len(re.findall(rb"[a-z]", sample)) > high
    if among_letters and _oddness(_attempt(sample, latin[0])) <= high / 4:
        return [*latin, "latin-1"]

    from charset_normalizer import from_bytes

    detected = [match.encoding for match in from_bytes(sample, cp_isolation=list(_OTHERS))]
    return [*_everyday_script(sample), *detected, *latin, "latin-1"]


def _oddness(text: str | None) -> float:
    """How many characters would be out of place in words of a Latin alphabet."""
    if text is None:
        return float("inf")
    odd = 0
    for before, letter, after in zip(" " + text, text, text[1:] + " ", strict=False):
        if not letter.isascii():
            kind = unicodedata.category(letter)
            inside = before.isalpha() and after.isalpha()
            odd += kind == "Lu" and before.islower()
            odd += kind not in ("Ll", "Lu") and (inside or letter not in "°²³€£µ±§–—‘’“”\xa0")
    return odd


def _everyday_script(sample: bytes) -> list[str]:
    """The encodings in which the sample has only the commonest characters of their script."""
    pairs = set(re.findall(rb"[\x80-\xff].?", sample, re.DOTALL))
    found = []
    if len(pairs) > 5 and all(re.fullmatch(rb"[\xb0-\xc8][\xa1-\xfe]", pair) for pair in pairs):
        found.append("cp949")
    if all(re.fullmatch(rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]", pair) for pair in pairs):
        found.append("gb18030")
    if all(re.fullmatch(rb"[\x81-\x83\x88-\x98][\x40-\xfc]", pair) for pair in pairs):
        found.append("cp932")
    return found
