"""Pieces of the sentences that the readers write."""

from collections.abc import Sequence


def quoted(text: str, most: int = 40) -> str:
    """Short, and with control characters escaped, since it comes from a file."""
    return repr(text if len(text) <= most else text[: most - 1] + "…")


def listed(names: Sequence[str], most: int = 15) -> str:
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
