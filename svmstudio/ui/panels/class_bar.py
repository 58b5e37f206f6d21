"""The classes as buttons: pick the active one, rename it in place, or add another."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from svmstudio.scene import edits
from svmstudio.scene.scene import MAX_CLASSES
from svmstudio.session.commands import editing
from svmstudio.session.session import Session
from svmstudio.ui.widgets.controls import bind, checked_when, icon_button
from svmstudio.ui.widgets.layouts import describe, literal
from svmstudio.ui.widgets.number_control import Entry
from svmstudio.ui.widgets.style import class_icon
from svmstudio.wording import shortened


class _ClassButton(QPushButton):
    def __init__(self, session: Session, label: int, bar: "ClassBar") -> None:
        super().__init__(bar)
        self._session, self._label, self._bar = session, label, bar
        self.setProperty("role", "class")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(partial(editing.pick_class, session, label))
        checked_when(session, self, lambda: session.state.pointer.active_class == label)
        bind(session, self._refresh)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._bar.rename()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        scene, theme = self._session.scene, self._session.theme
        if self._label >= len(scene.classes):
            return
        name, amount, measure = (
            shortened(scene.classes[self._label], 200),
            scene.counts[self._label],
            self.fontMetrics(),
        )
        tail, room = f" ({amount:,})", self.width() - theme.px(28)
        if measure.horizontalAdvance(name[:12] + tail) > room:
            tail = ""
        text = (
            literal(
                measure.elidedText(
                    name, Qt.TextElideMode.ElideMiddle, room - measure.horizontalAdvance(tail)
                )
            )
            + tail
        )
        if self.icon().cacheKey() != class_icon(self._label, theme).cacheKey():
            self.setIcon(class_icon(self._label, theme))
        self.setText(text)
        describe(
            self,
            f"Class {self._label + 1}",
            f"{name}: {amount:,} points. Key {(self._label + 1) % 10} picks it, and a double "
            "click renames it.",
        )


class ClassBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._laid_out = session, (0, 0)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._buttons = [_ClassButton(session, label, self) for label in range(MAX_CLASSES)]
        self._add = icon_button(
            session,
            "add",
            "Add a class",
            "Add a class, up to ten.",
            partial(editing.add_class, session),
            size=16,
        )
        self._name = Entry(
            session,
            lambda: session.scene.classes[session.state.pointer.active_class],
            self._renamed,
        )
        self._name.setParent(self)
        self._name.hide()
        self._name.editingFinished.connect(self._name.hide)
        describe(self._name, "Class name")
        bind(session, self._refresh)

    def rename(self) -> None:
        over = self._buttons[self._session.state.pointer.active_class].geometry()
        self._name.setGeometry(0, over.top(), self.width(), over.height())
        self._name.show()
        self._name.raise_()
        self._name.setFocus()
        self._name.selectAll()

    def _renamed(self, name: str) -> None:
        label = self._session.state.pointer.active_class
        self._session.edit("Rename a class", lambda scene: edits.rename_class(scene, label, name))

    def _refresh(self) -> None:
        classes = self._session.scene.classes
        short = max(map(len, classes)) <= 2
        lengthy = max(map(len, classes)) > 7 and len(classes) <= 4
        count, across = (
            len(classes),
            1 if lengthy else 2 if len(classes) == 2 or not short else 3 if len(classes) < 7 else 5,
        )
        if (count, across) == self._laid_out:
            return
        self._laid_out = count, across
        for place, made in enumerate(self._buttons):
            self._grid.removeWidget(made)
            made.setVisible(place < count)
            if place < count:
                self._grid.addWidget(made, *divmod(place, across))
        for place in range(6):
            self._grid.setColumnStretch(place, place < across)
        self._grid.addWidget(self._add, 0, across)
        self._add.setVisible(count < MAX_CLASSES)
