"""These functions format file content for use in messages."""

from collections.abc import Sequence


def quoted(text: str, max_length: int = 40) -> str:
    """Quote text from a file, shortening it and escaping its control characters."""
    return repr(text if len(text) <= max_length else text[: max_length - 1] + "…")


def listed(names: Sequence[str], max_names: int = 15) -> str:
    """Join the names with commas, and count those beyond `max_names` instead of showing them."""

    shown = ", ".join(names[:max_names])
    return shown if len(names) <= max_names else f"{shown} and {len(names) - max_names:,} more"
