"""Opens a scene or a lesson, whichever the file holds."""

from pathlib import Path

from svmstudio.documents.container import read_document
from svmstudio.documents.lessons import Lesson, lesson_from
from svmstudio.documents.scenes import scene_from
from svmstudio.errors import InputError
from svmstudio.scene.scene import Scene


def read_stored(path: Path) -> Scene | Lesson:
    try:
        kind, fields = read_document(path)
        if kind == "preferences":
            raise InputError("It holds preferences. Choose a scene, a lesson or a data file.")
        return scene_from(fields) if kind == "scene" else lesson_from(fields)
    except InputError as error:
        error.args = (f"Cannot open {path.name}. {error}",)
        raise
