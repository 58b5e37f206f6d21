"""The chooser of the test rows: a share that is set aside, another sheet, or a file."""

from PySide6.QtWidgets import QWidget

from svmstudio.base import percent
from svmstudio.data.columns.opening_tests import FileOfTests
from svmstudio.data.columns.source import data_file_of, origin_of, source_of
from svmstudio.data.tables.table import Table
from svmstudio.scene.document.scene import HELD_OUT, Scene
from svmstudio.views.data.opening import ask_for_tests, open_tests
from svmstudio.views.evaluate import tuning
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option

_SHARES = (0.2, 0.25, 0.3, 0.5)
_A_FILE, _TWO_FILES = object(), object()


def _other_sheets(scene: Scene) -> list[FileOfTests]:
    """Return the other sheets of the data file, and those of the test file."""
    source = source_of(scene)
    if source is None or source.path is None:
        return []
    table, tests = source.table, source.test_rows
    found = [FileOfTests(source.path, name) for name in table.sheets if name != table.sheet]
    if isinstance(tests, Table) and source.test_files and (path := source.test_files[0].path):
        found += [FileOfTests(path, name) for name in tests.sheets if path != source.path]
    return found


def _sheet_option(scene: Scene, sheet: FileOfTests) -> Option:
    data_file = data_file_of(scene)
    file_name = "" if data_file and data_file.path == sheet.path else f"{sheet.path.name}, "
    return Option(sheet, f"{file_name}sheet {sheet.sheet}")


def _present_choice(scene: Scene) -> FileOfTests | float | str | None:
    """Return the sheet, the share that is set aside, or the name of the test points' source."""
    if scene.tests is None:
        return None
    origin = origin_of(scene)
    if origin and origin.test_files and (file := origin.test_files[0]).path:
        sheet = FileOfTests(file.path, file.sheet)
        if sheet in _other_sheets(scene):
            return sheet
    return scene.validation.share if scene.tests.origin == HELD_OUT else scene.tests.origin


def tests_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        scene, value = session.scene, _present_choice(session.scene)
        shares = sorted({*_SHARES, *([value] if isinstance(value, float) else [])})
        return [
            Option(None, "no rows"),
            *(Option(share, f"{percent(share)} set aside") for share in shares),
            *(_sheet_option(scene, sheet) for sheet in _other_sheets(scene)),
            *([Option(value, value)] if isinstance(value, str) else []),
            Option(_A_FILE, "a file…"),
            Option(_TWO_FILES, "a file, with labels in another…"),
        ]

    def choose(value: object) -> None:
        if value in (_A_FILE, _TWO_FILES):
            ask_for_tests(session, chooser, with_labels=value is _TWO_FILES)
        elif isinstance(value, FileOfTests):
            open_tests(session, value)
        elif isinstance(value, float):
            tuning.hold_out(session, value)
        elif value is None:
            tuning.set_tests(session, None)

    tip = "Choose rows that only judge the model, and play no part in making it."
    chooser = Chooser(
        session, "Test on", tip, options, lambda: _present_choice(session.scene), choose
    )
    return chooser
