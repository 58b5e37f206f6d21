"""Controls that read their value from the session whenever it changes, and never keep it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)  # fmt: skip

from svmstudio.session.session import Session
from svmstudio.ui.widgets.layouts import describe, fill, label
from svmstudio.ui.widgets.style import icon
from svmstudio.wording import shortened

W = TypeVar("W", bound=QWidget)
B = TypeVar("B", bound=QAbstractButton)
_LONGEST_LABEL, _LONGEST_OPTION = 1000, 120


@dataclass(frozen=True)
class Option:
    value: Any
    text: str
    tip: str = ""
    icon: str = ""


def bind(session: Session, refresh: Callable[[], object], results: bool = False) -> None:
    """Call it now and after every change; with `results`, also for each frame and answer."""
    session.changed.connect(refresh)
    if results:
        session.frame_changed.connect(refresh)
        session.jobs.answered.connect(refresh)
    refresh()


class _OnShow(QObject):
    def __init__(self, widget: QWidget, call: Callable[[], object]) -> None:
        super().__init__(widget)
        self._call = call
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            QTimer.singleShot(0, self, self._call)
        return False


def bind_while_visible(session: Session, widget: QWidget, refresh: Callable[[], object]) -> None:
    """As `bind`, for results too, but only while the widget can be seen."""

    def if_visible() -> None:
        if widget.isVisible():
            refresh()

    _OnShow(widget, if_visible)
    bind(session, if_visible, results=True)


def shown_when(
    session: Session, widget: W, wanted: Callable[[], object], results: bool = False
) -> W:
    def refresh() -> None:
        if not wanted():
            widget.hide()
        elif widget.isHidden() and widget.parentWidget():  # with no parent it would be a window
            widget.show()

    bind(session, refresh, results)
    return widget


def made_when(
    session: Session,
    make: Callable[[], QWidget],
    wanted: Callable[[], object],
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
) -> QWidget:
    """As `shown_when`, for a part that costs nothing until it is first wanted.

    When it goes, the keys go back to the canvas.
    """
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(*margins)

    def refresh() -> None:
        if wanted() and not layout.count():
            layout.addWidget(make())
        elif not wanted() and holder.isVisible():
            QTimer.singleShot(0, holder, holder.window().setFocus)

    bind(session, refresh)
    return shown_when(session, holder, wanted)


def enabled_when(session: Session, widget: W, wanted: Callable[[], object]) -> W:
    bind(session, lambda: widget.setEnabled(bool(wanted())), results=True)
    return widget


def live_label(
    session: Session,
    text: Callable[[], str],
    role: str = "",
    wrap: bool = True,
    rich: bool = False,
    lazy: bool = False,
) -> QLabel:
    """A `lazy` one's text is costly, or asks for work, so it is made only while it can be seen."""

    def refresh() -> None:
        made.setText(text() if rich else shortened(text(), _LONGEST_LABEL))

    made = label("", role, wrap, rich)
    if lazy:
        bind_while_visible(session, made, refresh)
    else:
        bind(session, refresh, results=True)
    return made


def _pressable(made: B, name: str, tip: str, press: Callable[[], object], role: str) -> B:
    made.setFocusPolicy(
        Qt.FocusPolicy.TabFocus
    )  # a click leaves Space and the arrows with the canvas
    made.setProperty("role", role)
    made.clicked.connect(lambda: press())
    describe(made, name, tip)
    return made


def button(text: str, tip: str, press: Callable[[], object], role: str = "") -> QPushButton:
    return _pressable(QPushButton(text), text, tip, press, role)


def icon_button(
    session: Session, picture: str | Callable[[], str], name: str, tip: str,
    press: Callable[[], object], role: str = "", size: int = 18,
) -> QToolButton:  # fmt: skip
    made = _pressable(QToolButton(), name, tip, press, role)

    def refresh() -> None:
        wanted = icon(
            picture if isinstance(picture, str) else picture(), session.theme, made.isChecked()
        )
        if wanted.cacheKey() != made.icon().cacheKey():
            made.setIcon(wanted)
            made.setIconSize(QSize(session.theme.px(size), session.theme.px(size)))

    made.toggled.connect(lambda _: refresh())
    bind(session, refresh, results=not isinstance(picture, str))
    return made


def checked_when(session: Session, made: B, wanted: Callable[[], object]) -> B:
    def refresh() -> None:
        made.setChecked(bool(wanted()))

    made.setCheckable(True)
    made.clicked.connect(refresh)  # a click that changed nothing must not leave its mark
    bind(session, refresh)
    return made


def switch(
    session: Session, text: str, tip: str, read: Callable[[], bool], write: Callable[[bool], object]
) -> QCheckBox:
    return checked_when(
        session, _pressable(QCheckBox(text), text, tip, lambda: write(not read()), ""), read
    )


class Segmented(QWidget):
    """A row of buttons of which one is down."""

    def __init__(
        self, session: Session, options: Sequence[Option], read: Callable[[], Any],
        write: Callable[[Any], object], role: str = "",
    ) -> None:  # fmt: skip
        super().__init__()
        self.buttons = buttons = [
            self._button(session, option, read, write, role) for option in options
        ]
        fill(QHBoxLayout(self), *buttons, spacing=0 if role == "tab" else 4)

    @staticmethod
    def _button(
        session: Session,
        option: Option,
        read: Callable[[], Any],
        write: Callable[[Any], object],
        role: str,
    ) -> QAbstractButton:
        made: QAbstractButton
        if option.icon:
            made = icon_button(
                session, option.icon, option.text, option.tip, lambda: write(option.value)
            )
            made.setText(option.text)
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        else:
            made = button(option.text, option.tip, lambda: write(option.value), role)
        return checked_when(session, made, lambda: read() == option.value)


class Chooser(QComboBox):
    def __init__(
        self, session: Session, name: str, tip: str, options: Callable[[], Sequence[Option]],
        read: Callable[[], Any], write: Callable[[Any], object],
    ) -> None:  # fmt: skip
        super().__init__()
        self._options, self._read, self._write = options, read, write
        self._listed: list[Option] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        describe(self, name, tip)
        self.activated.connect(self._choose)
        bind(session, self._refresh)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the panel

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def _choose(self, index: int) -> None:
        self._write(self._listed[index].value)
        self._refresh()

    def _refresh(self) -> None:
        options = list(self._options())
        if options != self._listed:
            self._listed = options
            self.clear()
            for index, option in enumerate(options):
                self.addItem(shortened(option.text, _LONGEST_OPTION))
                if option.tip:
                    self.setItemData(index, option.tip, Qt.ItemDataRole.ToolTipRole)
        value = self._read()
        self.setCurrentIndex(next((k for k, o in enumerate(options) if o.value == value), -1))
