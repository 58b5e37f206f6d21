"""The buttons that choose the active class, rename it in place, or add another class."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QFontMetricsF, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from svmstudio.base import count, shortened
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import MAX_CLASSES
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, checked_when
from svmstudio.workbench.widgets.controls import icon_button
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import escape_mnemonics, set_accessible_text
from svmstudio.workbench.widgets.style import class_icon
from svmstudio.workbench.widgets.terms import defined


class _ClassButton(QPushButton):
    def __init__(self, session: Session, label: int, bar: "ClassBar") -> None:
        super().__init__(bar)
        self._session, self._label, self._bar = session, label, bar
        self.setProperty("role", "class")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(partial(editing.pick_class, session, label))
        checked_when(
            session, self, lambda: session.state.pointer.active_class == label, is_choice=True
        )
        bind(session, self, self._refresh)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._bar.rename()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        session, label = self._session, self._label
        editing.activate_class(session, label)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename", self._bar.rename)
        menu.addAction(
            "Select its points",
            lambda: session.select(np.flatnonzero(session.scene.labels == label)),
        )
        remove = menu.addAction("Remove", partial(editing.remove_class, session))
        remove.setEnabled(len(session.scene.classes) > 2)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        scene, theme = self._session.scene, self._session.theme
        if self._label >= len(scene.classes):
            return
        name = shortened(scene.classes[self._label], 200)
        n_points = scene.counts[self._label]
        # Widths in whole pixels can promise a fit that the eliding then refuses.
        metrics = QFontMetricsF(self.font())
        suffix, width = f" ({n_points:,})", self.width() - theme.px(28)
        if metrics.horizontalAdvance(name[:12]) > width - metrics.horizontalAdvance(suffix):
            suffix = ""
        name_width = width - metrics.horizontalAdvance(suffix)
        elided = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, name_width)
        text = escape_mnemonics(elided) + suffix
        if self.icon().cacheKey() != class_icon(self._label, theme).cacheKey():
            self.setIcon(class_icon(self._label, theme))
        self.setText(text)
        set_accessible_text(
            self,
            f"Class {self._label + 1}",
            f"Class {name} has {count(n_points, 'point')}. Press {(self._label + 1) % 10} to add "
            "points to it. Right-click to rename or remove it.",
        )
        defined(self._session, self, "class", self.accessibleDescription())


class _NameEditor(Entry):
    """A text field that lies over the class buttons until it loses the focus."""

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()


class ClassBar(QWidget):
    """A grid with one button for each class, and a button that adds a class."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._grid_shape = session, (0, 0)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._buttons = [_ClassButton(session, label, self) for label in range(MAX_CLASSES)]
        self._add_button = icon_button(
            session,
            "add",
            "Add a class",
            "Add another class. There can be up to ten.",
            partial(editing.add_class, session),
            size=16,
        )
        self._name_editor = _NameEditor(
            session,
            lambda: session.scene.classes[session.state.pointer.active_class],
            self._on_name_entered,
        )
        self._name_editor.setParent(self)
        self._name_editor.hide()
        set_accessible_text(self._name_editor, "Class name")
        bind(session, self, self._refresh)

    def rename(self) -> None:
        button_rect = self._buttons[self._session.state.pointer.active_class].geometry()
        self._name_editor.setGeometry(0, button_rect.top(), self.width(), button_rect.height())
        self._name_editor.show()
        self._name_editor.raise_()
        self._name_editor.setFocus()
        self._name_editor.selectAll()

    def _on_name_entered(self, name: str) -> None:
        label = self._session.state.pointer.active_class
        self._session.edit("Rename a class", lambda scene: edits.rename_class(scene, label, name))

    def _refresh(self) -> None:
        classes = self._session.scene.classes
        short_names = max(map(len, classes)) <= 2
        few_long_names = max(map(len, classes)) > 7 and len(classes) <= 4
        n_classes = len(classes)
        if few_long_names:
            n_columns = 1
        elif n_classes == 2 or not short_names:
            n_columns = 2
        else:
            n_columns = 3 if n_classes < 7 else 5
        if (n_classes, n_columns) == self._grid_shape:
            return
        self._grid_shape = n_classes, n_columns
        for index, button in enumerate(self._buttons):
            self._grid.removeWidget(button)
            button.setVisible(index < n_classes)
            if index < n_classes:
                self._grid.addWidget(button, *divmod(index, n_columns))
        for column in range(6):
            self._grid.setColumnStretch(column, 1 if column < n_columns else 0)
        self._grid.addWidget(self._add_button, 0, n_columns)
        self._add_button.setVisible(n_classes < MAX_CLASSES)
