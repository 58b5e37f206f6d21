"""Choose among the several tables that one file may hold."""

from collections.abc import Sequence

from svmstudio.base import InputError
from svmstudio.base.wording import listed
from svmstudio.data.tables.phrases import quoted


def find_sheet(typed: str, sheets: Sequence[str]) -> str:
    """Return the sheet that the user typed, by name in any letter case or by number from 1."""
    matches = [name for name in sheets if name == typed]
    matches += [name for name in sheets if name.strip().casefold() == typed.strip().casefold()]
    matches += [name for number, name in enumerate(sheets, 1) if str(number) == typed]
    if not matches:
        raise InputError(f"It has no sheet {quoted(typed)}. Choose one of {listed(sheets)}.")
    return matches[0]
