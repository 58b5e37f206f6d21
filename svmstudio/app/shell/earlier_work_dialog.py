"""This dialog lists the automatic saves, and opens or deletes them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from svmstudio.app.saving.autosave_store import Save
from svmstudio.app.saving.autosaver import Autosaver
from svmstudio.base import InputError, count
from svmstudio.views.data.opening import open_path
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import STRETCH, fill, label, row
from svmstudio.workbench.widgets.question_dialog import confirm

_SAVE = Qt.ItemDataRole.UserRole
_WIDTH_IN_CHARACTERS, _HEIGHT_IN_LINES = 100, 26


class EarlierWorkDialog(QDialog):
    """A list of the automatic saves. The answers to exercises have a button of their own."""

    def __init__(self, window: QWidget, session: Session, autosaver: Autosaver) -> None:
        super().__init__(window)
        self.setWindowTitle("Earlier work")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._autosaver = session, autosaver
        self._summary, self._list = label(wrap=True), QListWidget()
        self._list.setAccessibleName("Automatic saves")
        self._list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._list.itemSelectionChanged.connect(self._enable_buttons)
        self._open = button("Open", "Open the selected save.", self._open_selected)
        self._delete = button(
            "Delete…", "Delete the selected saves.", lambda: self._ask_to_delete(self._selected())
        )
        self._delete_all = button(
            "Delete all…",
            "Delete every save in the list.",
            lambda: self._ask_to_delete(self._all()),
        )
        self._delete_answers = button(
            "Delete answers…", "Delete your work in every lesson.", self._ask_to_delete_answers
        )
        answers = label("Your answers and notes in lessons are kept apart from these.", wrap=True)
        close = button("Close", "Close this dialog.", self.reject)
        fill(
            QVBoxLayout(self),
            self._summary,
            (self._list, 1),
            row(self._open, self._delete, self._delete_all, STRETCH),
            row((answers, 1), self._delete_answers, close),
            spacing=10,
            margins=(12, 12, 12, 12),
        )
        self._open.setDefault(True)
        self._list.itemDoubleClicked.connect(lambda _: self._open.click())
        font = self.fontMetrics()
        width = _WIDTH_IN_CHARACTERS * font.averageCharWidth()
        self.resize(min(width, window.width()), _HEIGHT_IN_LINES * font.height())
        self._refresh()

    def _refresh(self, news: str = "") -> None:
        saves = self._autosaver.saves()
        self._list.clear()
        for save in saves:
            QListWidgetItem(save.label, self._list).setData(_SAVE, save)
        self._list.setCurrentRow(0)
        self._list.setFocus()
        usual = "These were saved automatically." if saves else "There are no automatic saves."
        self._summary.setText(news or usual)
        self._enable_buttons()
        self._delete_answers.setEnabled(self._autosaver.has_answers())

    def _enable_buttons(self) -> None:
        selected = self._selected()
        self._open.setEnabled(len(selected) == 1 and not selected[0].is_damaged)
        self._delete.setEnabled(bool(_deletable(selected)))
        self._delete_all.setEnabled(bool(_deletable(self._all())))

    def _all(self) -> list[Save]:
        return [self._list.item(index).data(_SAVE) for index in range(self._list.count())]

    def _selected(self) -> list[Save]:
        return [item.data(_SAVE) for item in self._list.selectedItems()]

    def _open_selected(self) -> None:
        open_path(self._session, self._selected()[0].path, own=False)
        self.accept()

    def _ask_to_delete(self, chosen: list[Save]) -> None:
        saves = _deletable(chosen)

        def delete() -> str:
            n_deleted = self._autosaver.delete([save.path for save in saves])
            kept = " Work that is open in another window was kept." * (n_deleted < len(chosen))
            return f"Deleted {count(n_deleted, 'save')}.{kept}"

        confirm(
            self,
            f"Delete {saves[0].label if len(saves) == 1 else count(len(saves), 'save')}?",
            "This cannot be undone. The work in this window stays open, and is saved again when "
            "you change it.",
            "Delete",
            partial(self._carry_out, delete),
        )

    def _ask_to_delete_answers(self) -> None:
        def delete() -> str:
            self._autosaver.delete_answers()
            return "Deleted your answers and notes in every lesson."

        confirm(
            self,
            "Delete your answers and notes in every lesson?",
            "This cannot be undone, and you will not be able to hand them in. Hand-in files that "
            "you have already saved are kept.",
            "Delete answers",
            partial(self._carry_out, delete),
        )

    def _carry_out(self, delete: Callable[[], str]) -> None:
        try:
            news = delete()
        except InputError as error:
            news = str(error)
        self._refresh(news)


def _deletable(saves: list[Save]) -> list[Save]:
    return [save for save in saves if not save.is_open_elsewhere]
