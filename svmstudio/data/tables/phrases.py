"""Format file content for use in messages."""

from svmstudio.base import shortened


def quoted(text: str) -> str:
    """Quote text from a file, shortening it and escaping its control characters."""
    return repr(shortened(text, 40))
