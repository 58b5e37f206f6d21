"""Format file content for use in messages."""

from collections.abc import Sequence

from svmstudio.base import shortened


def quoted(text: str) -> str:
    """Quote text from a file, shortening it and escaping its control characters."""
    return repr(shortened(text, 40))


def listed(names: Sequence[str], max_names: int = 15) -> str:
    """Join the names with commas, and count those beyond `max_names` instead of showing them."""
    shown = ", ".join(names[:max_names])
    return shown if len(names) <= max_names else f"{shown} and {len(names) - max_names:,} more"
