"""Choosing among the several tables that one file may hold."""

from collections.abc import Sequence

from svmstudio.errors import InputError
from svmstudio.formats.phrases import listed, quoted


def sheet_named(typed: str, sheets: Sequence[str]) -> str:
    """By name, in any case, or by number from 1."""
    found = [name for name in sheets if name == typed]
    found += [name for name in sheets if name.strip().casefold() == typed.strip().casefold()]
    found += [name for number, name in enumerate(sheets, 1) if str(number) == typed]
    if not found:
        raise InputError(f"It has no sheet {quoted(typed)}. Choose one of {listed(sheets)}.")
    return found[0]
