"""Work out what the window opens on. Bad arguments are rejected without needing a display."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from svmstudio.app.cli.given_flags import (
    COLUMN_FLAGS,
    SPLIT_FLAGS,
    flags_given,
    model_keywords,
    wishes_of,
)
from svmstudio.app.cli.inputs import shaped_table
from svmstudio.app.cli.scenes import adjusted, unused_settings
from svmstudio.app.cli.split_flags import (
    check_can_test,
    file_of_tests,
    with_test_share,
    with_validation,
)
from svmstudio.base import InputError
from svmstudio.course.format.course import course_lesson, find_lesson
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.format.reading import Document, open_document, read_file
from svmstudio.course.format.writing import kind_of
from svmstudio.data.columns.opening import needs_asking, open_table
from svmstudio.data.columns.opening_tests import with_test_file
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.columns.source import source_of
from svmstudio.data.samples.samples import default_scene
from svmstudio.data.samples.starting import opening_scene
from svmstudio.data.tables.table import Table
from svmstudio.data.writers.inputs import refuse_to_overwrite
from svmstudio.scene.document import edits
from svmstudio.scene.document.importing import check_can_show
from svmstudio.scene.document.keywords import with_keywords
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import FOLDS, SHARE
from svmstudio.svm.machines.keywords import machine_named
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.workbench.session.file_state import opened_scene_message
from svmstudio.workbench.session.state import Notice, Occasion


@dataclass(frozen=True)
class StartUp:
    """The scene that the window opens on, and what is shown with it."""

    scene: Scene
    notice: Notice | None = None
    occasion: Occasion | None = None
    may_resume: bool = False
    """Whether autosaved work may replace the scene, because no points or model were asked for."""
    lesson: tuple[str | None, Lesson] | None = None
    files: tuple[tuple[Path, Document | Table], ...] = ()
    """The path and the content of each file that was read."""


def starting_point(arguments: argparse.Namespace) -> StartUp:
    arguments = with_test_share(arguments)
    start = _with_splits(_scene(arguments), arguments)
    if start.scene.task == Task.FEATURES:
        start = replace(start, occasion=start.occasion or Occasion.COMPONENTS_CHOSEN)
    if arguments.lesson is not None:
        start = _with_lesson(start, find_lesson(arguments.lesson), arguments.encoding)
    if arguments.screenshot is not None:
        read = arguments.test, arguments.labels, arguments.test_labels
        refuse_to_overwrite(
            arguments.screenshot, filter(None, [*read, *(path for path, _ in start.files)])
        )
    return start


def _with_splits(start: StartUp, arguments: argparse.Namespace) -> StartUp:
    if not flags_given(arguments, SPLIT_FLAGS):
        return start
    check_can_test(arguments, start.scene.task)
    tests, scene = file_of_tests(arguments), with_validation(start.scene, arguments)
    FOLDS.check(scene.validation.folds, "In the window, --cv")
    SHARE.check(scene.validation.share, "In the window, --holdout")
    if tests is not None:
        scene = with_test_file(scene, tests, arguments.fill_missing)[0]
        check_can_show(scene)
    return replace(start, scene=scene if arguments.holdout is None else hold_out(scene))


def _with_lesson(start: StartUp, name_or_path: str | Path, encoding: str | None) -> StartUp:
    if isinstance(name_or_path, str):
        return replace(start, lesson=(name_or_path, course_lesson(name_or_path)))
    document = open_document(name_or_path, None if start.files else encoding)
    if not isinstance(document.content, Lesson):
        kind = kind_of(document.content)
        raise InputError(
            f"{name_or_path.name} is a {kind}, not a lesson. Open it without --lesson."
        )
    return replace(
        start, lesson=(None, document.content), files=(*start.files, (name_or_path, document))
    )


def _scene(arguments: argparse.Namespace) -> StartUp:
    keywords, path = model_keywords(arguments), arguments.file
    tasks = machine_named(keywords["model"]).tasks if "model" in keywords else ()
    if path is None:
        if flags := flags_given(arguments, (*COLUMN_FLAGS, "test_sheet")):
            raise InputError(f"{flags[0]} chooses from a file. Name the FILE too.")
        if not (keywords or flags_given(arguments, ("scale", *SPLIT_FLAGS))):
            return StartUp(opening_scene(), may_resume=True)
        # A flag such as --sigma means something only with the default kernel, which is RBF.
        scene = edits.set_scale(default_scene(*tasks[:1]), Scale(arguments.scale or Scale.NONE))
        return StartUp(with_keywords(scene, keywords))
    document = read_file(path, arguments.sheet, arguments.encoding)
    if isinstance(document, Table):
        return _from_table(document, arguments)
    stored, files = document.content, ((path, document),)
    if isinstance(stored, Lesson):
        return StartUp(opening_scene(), may_resume=True, lesson=(None, stored), files=files)
    if isinstance(stored, HandIn):
        raise InputError(
            f"{path.name} is a hand-in. Mark it with svmstudio grade, or use File ▸ Open to look "
            "at it."
        )
    if isinstance(stored, MarkBook):
        raise InputError(f"{path.name} holds marks. To add them to yours, use File ▸ Open.")
    scene = adjusted(stored, arguments)
    notice = Notice(
        " ".join([opened_scene_message(path.name, stored), *unused_settings(scene, arguments)])
    )
    return StartUp(scene, notice, files=files)


def _from_table(table: Table, arguments: argparse.Namespace) -> StartUp:
    scene, warning = open_table(*shaped_table(table, arguments), wishes_of(arguments))
    source = source_of(scene)
    assert source is not None
    notice = Notice(warning or source.summary(scene), warning=bool(warning))
    is_named = arguments.label or arguments.classes or (arguments.model and not scene.tunable)
    is_in_doubt = warning or (needs_asking(source) and not is_named)
    occasion = Occasion.LABEL_IN_DOUBT if is_in_doubt else None
    return StartUp(scene, notice, occasion, files=((arguments.file, table),))
