"""A dialog that asks the user before an action that cannot be undone."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QMessageBox, QWidget


def confirm(
    parent: QWidget, text: str, detail: str, name: str, action: Callable[[], object]
) -> None:
    """Offer one action that destroys something, and Cancel, which is the default."""
    box = ask_question(parent, text, detail, {name: action})
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    box.button(QMessageBox.StandardButton.Cancel).setFocus()


def ask_question(
    parent: QWidget, text: str, detail: str, answers: Mapping[str, Callable[[], object]]
) -> QMessageBox:
    """Offer the answers and Cancel. The first answer is the default, so it must be a safe one."""
    box = QMessageBox(QMessageBox.Icon.Warning, "SVM Studio", "", parent=parent.window())
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{text}\n\n{detail}")
    actions: dict[QAbstractButton, Callable[[], object]] = {}
    for index, (name, action) in enumerate(answers.items()):
        role = box.ButtonRole.DestructiveRole if index else box.ButtonRole.AcceptRole
        button = box.addButton(name, role)
        button.setAccessibleName(name)
        actions[button] = action
        if index == 0:
            box.setDefaultButton(button)
    box.addButton(QMessageBox.StandardButton.Cancel).setAccessibleName("Cancel")

    def act(_: int) -> None:
        if action := actions.get(box.clickedButton()):
            action()

    box.finished.connect(act)
    box.open()
    return box
