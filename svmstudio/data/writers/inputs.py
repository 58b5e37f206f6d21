"""Keep a command from overwriting one of the files that it reads."""

import os
from collections.abc import Iterable
from pathlib import Path

from svmstudio.base import InputError


def is_same_file(first: Path, second: Path) -> bool:
    """Tell whether two names lead to one ordinary file, through links or otherwise."""
    return os.path.isfile(first) and os.path.isfile(second) and first.samefile(second)


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    for path in inputs:
        if is_same_file(output, path):
            raise InputError(
                f"Cannot write {output.name}. That would overwrite the input file {path.name}. "
                "Choose another name."
            )
