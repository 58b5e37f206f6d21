"""Turn bytes into text, in an encoding that is either named or detected."""

import codecs
from dataclasses import dataclass

from svmstudio.base import InputError, count

# The encodings that the window offers. `--encoding` takes any that Python knows.
ENCODINGS = {
    "utf-8": "Unicode", "utf-16-le": "Unicode", "utf-16-be": "Unicode",
    "cp1252": "Western European", "mac-roman": "Western European, Mac",
    "cp850": "Western European, DOS", "cp1250": "Central European",
    "iso8859-2": "Central European", "cp1257": "Baltic", "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic", "cp1253": "Greek", "cp1254": "Turkish", "cp1255": "Hebrew",
    "cp1256": "Arabic", "cp874": "Thai", "cp1258": "Vietnamese", "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese", "cp932": "Japanese", "euc_jp": "Japanese", "cp949": "Korean",
}  # fmt: skip
# Unicode and the Windows code pages. Rarer encodings would often win on a table with few words.
_DETECTED = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le",
    "utf-32-be", "cp874", "cp932", "gb18030", "cp949", "cp950", "cp1250", "cp1251", "cp1252",
    "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258",
)  # fmt: skip


@dataclass(frozen=True)
class Decoded:
    """A text, and the encoding that it was read in."""

    text: str
    encoding: str
    note: str
    """The message for the user. It is empty for a valid UTF-8 file."""


def decode(content: bytes, encoding: str | None = None) -> Decoded:
    """Decode the content, and detect its encoding unless one is given."""
    if encoding:
        check_encoding(encoding)  # A stored scene may name any encoding.
    name = encoding or detect_encoding(content)
    text = content.decode(name, "replace")
    lost = len(text) - len(content.decode(name, "ignore")) if "\ufffd" in text else 0
    notes = []
    plain_ascii = content.isascii() and len(text) == len(content)
    if name not in ("utf-8", "utf-8-sig") and not plain_ascii:
        reason = "" if encoding else "is not in UTF-8, and "
        notes.append(f"The file {reason}was read as {describe_encoding(name)}.")
    if lost:
        notes.append(
            f"It has {count(lost, 'character')} that could not be read as {name}, shown as \ufffd."
        )
    return Decoded(text, name, " ".join(notes))


def detect_encoding(content: bytes) -> str:
    import chardet  # It is slow to import, and the first picture does not need it.

    detection = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_DETECTED)
    return codecs.lookup(detection["encoding"] or "utf-8").name


def check_encoding(name: str) -> str:
    """Return Python's own name for a text encoding, or refuse the name."""
    try:
        b"\xff text".decode(name, "replace")
    except (LookupError, ValueError):
        raise InputError(
            f"There is no text encoding {name!r}. Use a name such as utf-8, cp1252 or gb18030."
        ) from None
    return codecs.lookup(name).name


def describe_encoding(name: str) -> str:
    return f"{name} ({ENCODINGS[name]})" if name in ENCODINGS else name
