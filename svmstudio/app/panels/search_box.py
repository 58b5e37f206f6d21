"""One box that finds views, commands, samples, lessons and terms."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from svmstudio.app.panels.finding_box import show_example
from svmstudio.app.panels.sample_gallery import offered_samples
from svmstudio.base import shortened
from svmstudio.classroom.playing import playback
from svmstudio.course.format.course import built_in, course_lesson, numbered_title
from svmstudio.views import help_page
from svmstudio.views.table import VIEWS
from svmstudio.workbench.charts.view import Section
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.layout import font
from svmstudio.workbench.session.layout_state import Drawer
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import scaled
from svmstudio.workbench.widgets.key_names import ENTER
from svmstudio.workbench.widgets.layouts import set_accessible_text
from svmstudio.workbench.words.glossary import glossary
from svmstudio.workbench.words.search import Kind, Searchable, ranked

Index = QModelIndex | QPersistentModelIndex

_MAX_RESULTS, _WIDTH, _LIST_WIDTH = 9, 230, 540


def _views(session: Session) -> Iterator[Searchable]:
    def open_at(section: Section, drawer: Drawer | None) -> None:
        if not section.applies(session.scene):
            show_example(session, section)
        with session.batch():
            editing.show_view(session, section.name)
            session.set_layout(drawer=drawer)

    for view in VIEWS:
        offered = view.offered(session.scene)
        titles = [each.title for each in offered]
        for section in view.sections:
            if section not in offered and (section.title in titles or not section.example):
                continue
            title = (
                view.title
                if section.title == view.title or len(view.sections) == 1
                else f"{view.title}: {section.title}"
            )
            note = "" if section in offered else " (with an example)"
            yield Searchable(
                Kind.VIEW,
                title,
                partial(open_at, section, None),
                section.question + note,
                section.keywords,
                section in offered,
            )
            if section.options_keywords and section in offered:
                yield Searchable(
                    Kind.VIEW,
                    f"{view.title}: {section.options_title}",
                    partial(open_at, section, Drawer.OPTIONS),
                    section.options_keywords,
                )


def _samples(session: Session) -> Iterator[Searchable]:
    for name, title in offered_samples(session.scene.task).items():
        load = partial(editing.load_sample, session, name)
        yield Searchable(
            Kind.SAMPLE, title, load, "Replace the points with this sample.", "load", False
        )


def _lessons_and_terms(session: Session) -> Iterator[Searchable]:
    for name in built_in():
        lesson = course_lesson(name)
        begin = partial(playback.resume_course, session, name)
        yield Searchable(Kind.LESSON, numbered_title(lesson, name), begin, lesson.summary, "lesson")
    for term in glossary().values():
        define = partial(help_page.look_up, session, term.title)
        yield Searchable(Kind.TERM, term.title, define, term.text, " ".join(term.names))


class _ResultDelegate(QStyledItemDelegate):
    """Paints a result's title in bold, with its kind beside it and its description below."""

    def __init__(self, box: "SearchBox", session: Session) -> None:
        super().__init__(box)
        self._box, self._session = box, session

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._session.theme.px(46))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, flags, results = self._session.theme, Qt.AlignmentFlag, self._box.results
        is_marked = option.state & QStyle.StateFlag.State_Selected
        painter.fillRect(option.rect, QColor(theme.line if is_marked else theme.paper))
        box = option.rect.adjusted(theme.px(10), theme.px(4), -theme.px(10), -theme.px(4))
        result = results[index.row()] if index.row() < len(results) else None
        texts = (
            (result.title, result.kind, result.description) if result else (index.data(), "", "")
        )
        corners = (
            flags.AlignLeft | flags.AlignTop,
            flags.AlignRight | flags.AlignTop,
            flags.AlignLeft | flags.AlignBottom,
        )
        for text, corner, is_title in zip(texts, corners, (True, False, False), strict=True):
            painter.setFont(font(theme.px(14 if is_title else 13), "bold" if is_title else ""))
            painter.setPen(QColor(theme.ink if is_title else theme.muted))
            width = box.width() - theme.px(80 if is_title else 0)
            painter.drawText(
                box,
                corner,
                painter.fontMetrics().elidedText(
                    shortened(text, 200), Qt.TextElideMode.ElideRight, width
                ),
            )


class SearchBox(QLineEdit):
    """A text field with a list of the best matches. Enter opens the one that is marked."""

    def __init__(self, session: Session) -> None:
        super().__init__(placeholderText="Search or ask", maxLength=200)
        self._session, self.results = session, list[Searchable]()
        self.commands: Callable[[], Iterable[Searchable]] = tuple
        self._model, self._delegate = QStringListModel(self), _ResultDelegate(self, session)
        self._completer = QCompleter(self._model, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(_MAX_RESULTS)
        self._completer.setWidget(self)
        self._completer.activated[QModelIndex].connect(self._open)  # type: ignore[index]
        self.textEdited.connect(self._search)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        set_accessible_text(self, "Search", "Find a view, a command, a lesson or a term. (Ctrl+K)")
        scaled(session, self, self.setMaximumWidth, _WIDTH)

    def _search(self, query: str) -> None:
        session, popup = self._session, self._completer.popup()
        assert popup is not None
        candidates = [
            *_views(session),
            *self.commands(),
            *_samples(session),
            *_lessons_and_terms(session),
        ]
        self.results = ranked(query, candidates)[:_MAX_RESULTS]
        lines = [
            f"{each.title}, {each.kind}. {shortened(each.description, 200)}"
            for each in self.results
        ]
        self._model.setStringList(lines or ["Nothing matches. Try a shorter word."])
        if not query.strip():
            popup.hide()
            return
        popup.setItemDelegate(self._delegate)
        popup.setAccessibleName("Results")
        width = min(session.theme.px(_LIST_WIDTH), self.window().width() - 20)
        self._completer.complete(QRect(self.width() - width, 0, width, self.height() + 2))
        popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _open(self, index: QModelIndex) -> None:
        if chosen := self.results[index.row() : index.row() + 1]:
            self._leave()
            chosen[0].open()

    def _leave(self) -> None:
        self.clear()
        self.results = []
        self.window().setFocus()

    def event(self, event: QEvent) -> bool:
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._completer.popup()
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
            event.ignore()  # The completer then closes its list.
        elif event.key() in ENTER and popup and not popup.isVisible():
            self._search(self.text())
        else:
            super().keyPressEvent(event)
