"""Show the manual, whose Markdown pages come with the program and need no network."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QTextBrowser, QVBoxLayout, QWidget

from svmstudio.base.assets import MANUAL
from svmstudio.base.version import VERSION
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import fill, row, set_accessible_text

_CONTENTS = QUrl.fromLocalFile(MANUAL / "README.md")
_MIN_WIDTH, _MARGIN, _GAP, _LEADING = 600, 20, 8, 4


def anchor_of(heading: str) -> str:
    """Return the name by which a link reaches a heading. The rule is GitHub's."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class _Page(QTextBrowser):
    """One page of the manual. Qt's Markdown has no anchors, and shows pictures at full size."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(openLinks=False)
        self._theme = theme
        self.setAccessibleName("Manual")
        self.anchorClicked.connect(self._follow)

    def _follow(self, link: QUrl) -> None:
        target = self.source().resolved(link)
        if not target.isLocalFile():
            QDesktopServices.openUrl(target)
        elif target.fileName().endswith(".md"):
            self.setSource(target)
        else:  # Few computers know what opens a notebook, so its folder is shown.
            QDesktopServices.openUrl(QUrl.fromLocalFile(Path(target.toLocalFile()).parent))

    def doSetSource(
        self,
        url: QUrl | str,
        _: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource,
    ) -> None:
        super().doSetSource(url, QTextDocument.ResourceType.MarkdownResource)
        self.restyle()
        self.scrollToAnchor(self.source().fragment())

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture = QImage(MANUAL / "pictures" / QUrl(name).fileName())
        ratio = self.devicePixelRatioF()
        width = min(picture.width(), self.width() - 3 * self._theme.px(_MARGIN))
        smooth = Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(round(ratio * width), smooth)
        picture.setDevicePixelRatio(ratio)
        return picture

    def restyle(self) -> None:
        self.document().setDocumentMargin(self._theme.px(_MARGIN))
        for block in self._blocks():
            self._style_block(block)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(QColor(self._theme.line))
                look.setCellPadding(self._theme.px(5))
                table.setFormat(look)

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _style_block(self, block: QTextBlock) -> None:
        cursor, look = QTextCursor(block), block.blockFormat()
        if look.headingLevel():
            look.setTopMargin(self._theme.px(_MARGIN))
        if look.hasProperty(QTextFormat.Property.BlockCodeFence):
            look.setBackground(QColor(self._theme.window))
        elif not cursor.currentTable():
            look.setTopMargin(max(look.topMargin(), self._theme.px(_GAP)))
            look.setBottomMargin(self._theme.px(_GAP))
            look.setLineHeight(
                self._theme.px(_LEADING), look.LineHeightTypes.LineDistanceHeight.value
            )
        look.setNonBreakableLines(False)
        cursor.setBlockFormat(look)
        for piece in block.textFormats():
            style = piece.format
            if look.headingLevel():
                style.setAnchor(True)
                style.setAnchorNames([anchor_of(block.text())])
            elif style.isAnchor():
                style.setForeground(QColor(self._theme.accent))
            if style.fontFixedPitch():  # Code would keep the system's size, and not follow ours.
                style.clearProperty(QTextFormat.Property.FontPointSize)
            cursor.setPosition(block.position() + piece.start)
            cursor.setPosition(cursor.position() + piece.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(style)

    def find_next(self, words: str) -> None:
        if not self.find(words):
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.find(words)


class ManualWindow(QDialog):
    """The manual, in a window of its own, so that it can be read beside the work."""

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Manual – SVM Studio {VERSION}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page = page = _Page(theme)
        back = button("Back", "Return to the previous page.", page.backward)
        page.backwardAvailable.connect(back.setEnabled)
        page.historyChanged.connect(page.restyle)
        contents = button("Contents", "List the pages.", lambda: page.setSource(_CONTENTS))
        words = QLineEdit(placeholderText="Find on this page")
        set_accessible_text(words, "Find on this page", "Press Enter for the next match.")
        words.returnPressed.connect(lambda: page.find_next(words.text()))
        close = button("Close", "Close the manual.", self.reject)
        for each in (back, contents, close):
            each.setAutoDefault(False)  # Enter belongs to the search.
        tools = row(back, contents, (words, 1), close)
        fill(QVBoxLayout(self), tools, (page, 1), margins=(8, 8, 8, 8))
        # It leaves the settings and most of the plot in view, for those who follow along.
        self.resize(
            max(window.width() // 2, min(theme.px(_MIN_WIDTH), window.width())), window.height()
        )
        self.move(window.x() + window.width() - self.width(), window.y())
        self.show()
        page.setSource(_CONTENTS)
        page.setFocus()


def show_manual(window: QWidget, theme: Theme) -> None:
    manual = window.findChild(ManualWindow) or ManualWindow(window, theme)
    manual.raise_()
    manual.activateWindow()
