"""Check that a command's output files can be written, before it begins its work."""

import argparse
import os
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path

from svmstudio.app.run.display_check import prepare_display
from svmstudio.base import InputError
from svmstudio.data.columns.source import origin_of
from svmstudio.data.writers.inputs import refuse_to_overwrite
from svmstudio.scene.document.scene import Scene


def check_outputs(
    outputs: Mapping[str, Path | None], arguments: argparse.Namespace, scene: Scene
) -> None:
    """Reject an output that has no folder, or is an input or another output. Keys are flags."""
    named = {flag: path for flag, path in outputs.items() if path is not None}
    for (flag, path), (other_flag, other_path) in combinations(named.items(), 2):
        if os.path.realpath(path) == os.path.realpath(other_path):
            raise InputError(
                f"{flag} and {other_flag} name the same file. Give them different names."
            )
    origin, flags = origin_of(scene), ("file", "test", "predict", "labels", "test_labels")
    read = [
        *map(vars(arguments).get, flags),
        *(file.path for file in (origin.files if origin else ())),
    ]
    for output in named.values():
        check_folder(output)
        refuse_to_overwrite(output, filter(None, read))


def check_pdf(path: Path | None, kind: str) -> None:
    """Check a PDF's name and folder first, since the work that it holds may take minutes."""
    if path is not None and path.suffix.lower() != ".pdf":
        raise InputError(f"A {kind} is a PDF. End {path.name} in .pdf.")
    check_folder(path)
    if path is not None:
        prepare_display(offscreen=True)  # It is safe to load Qt only after this.


def check_folder(path: Path | None) -> None:
    if path is not None and not path.parent.is_dir():
        raise InputError(f"Cannot write {path.name}. Its folder does not exist.")
