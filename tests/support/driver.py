"""Works the real window with mouse and key events, finding controls as a screen reader would."""

import warnings

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QSize, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMessageBox,
    QScrollArea,
    QWidget,
)

from svmstudio.app.run.app import create_window
from svmstudio.app.saving.autosaver import Autosaver
from svmstudio.data.samples.samples import default_scene
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.shapes import Card, CurveLabel, Text
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.plot_view import PlotView
from svmstudio.workbench.words.troubles import Trouble
from tests.support.waiting import until

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
_MAX_NESTING = 50


class Driver:
    def __init__(self, qtbot, scene, state, size, store=None):
        """With a `store`, it resumes the work that is saved there, and saves its own."""
        resumed = store.resume() if store and scene is None else None
        scene = resumed[0] if resumed else scene or default_scene()
        self.qtbot, self.session = qtbot, Session(scene, state)
        self.autosaver = store and Autosaver(self.session, store)
        if resumed:
            self.autosaver.resume(resumed[1])
        self.window = create_window(self.session, QSize(*size), self.autosaver)
        self.canvas = self.window.canvas
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.session.sync()

    def close(self):
        if self.window is None:
            return
        if self.autosaver:
            self.autosaver.close()
        self.window.quit_guard.forced = True
        self.window.close()
        assert self.session.close(timeout=60)
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.window = self.canvas = self.session = self.autosaver = None

    @property
    def scene(self):
        return self.session.scene

    @property
    def frame(self):
        return self.session.frame

    @property
    def status(self):
        return self.window.status.text()

    @property
    def figures(self):
        return {each.caption: each.value for each in self.window.headline_bar.headlines}

    @property
    def chart(self):
        """The open view's chart."""
        QApplication.processEvents()
        (chart,) = (each for each in self.window.findChildren(ChartView) if each.isVisible())
        return chart

    @property
    def finding(self):
        """The open view's sentences, or its reason for having none."""
        self.until(lambda: self.session.resting and not self.session.jobs.busy)
        finding = self.window.pane.finding_box.finding
        return (
            finding.text
            if isinstance(finding, Trouble)
            else f"{finding.headline}. {finding.detail}".strip()
        )

    def show(self, name, drawer=None):
        editing.show_view(self.session, name)
        self.session.set_layout(drawer=drawer)
        self.settle()

    def search(self, words):
        """Open the best match."""
        self.key("Ctrl+K")
        QTest.keyClicks(self.window.search, words)
        QApplication.processEvents()
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def until(self, condition):
        until(condition, self._doing)

    def _doing(self):
        session = self.session
        running = [job.kind for job in session.jobs._running_jobs]
        return f"The status is {self.status!r}, settled is {session.settled}, and {running} run."

    def catch_up(self):
        self.until(lambda: self.session.caught_up)

    def settle(self):
        """Until the solve has ended and every open view has its answer and its place."""

        def is_idle():
            return self.session.settled and not self.session.jobs.busy

        def stays_idle_when_painted():
            self.finish_painting()
            return is_idle()

        self.until(lambda: is_idle() and stays_idle_when_painted())

    def finish_painting(self):
        """Paint only what has asked for it, so that a plot that forgets to ask stays stale."""
        self.finish_layout()
        for view in self.window.findChildren(PlotView):
            if view.awaits_painting:
                view.redraw()
        QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)

    def finish_layout(self):
        """A new text reaches the layouts around it one parent at a time, through posted events."""
        for _ in range(_MAX_NESTING):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def all(self, *names):
        widgets = self.window.findChildren(QWidget)
        return [w for w in widgets if w.accessibleName() in names and w.isVisible()]

    def find(self, name):
        QApplication.processEvents()
        widgets = self.all(name)
        assert widgets, f"no visible control is called {name}"
        for area in self.window.findChildren(QScrollArea):
            if area.isAncestorOf(widgets[0]):
                area.ensureWidgetVisible(widgets[0])
        return widgets[0]

    def press(self, name):
        widget = self.find(name)
        QTest.mouseClick(widget, LEFT, PLAIN, QPoint(7, widget.height() // 2))

    def choose(self, name, text):
        chooser = self.find(name)
        QTest.mouseClick(chooser, LEFT)
        chooser.view().setCurrentIndex(chooser.model().index(chooser.findText(text), 0))
        assert chooser.view().currentIndex().data() == text
        QTest.keyClick(chooser.view(), Qt.Key.Key_Return)
        self.until(lambda: not QApplication.activePopupWidget())
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def type(self, name, text):
        entry = self.find(name)
        entry.setFocus()
        entry.selectAll()
        entry.insert(text)
        QTest.keyClick(entry, Qt.Key.Key_Return)

    def key(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.canvas, QKeySequence(key))

    def menu(self, text):
        """Trigger the one entry that starts so."""
        (action,) = (a for a in self.window.actions() if a.iconText().startswith(text))
        action.trigger()

    def answer(self, path):
        """Type a name into the file dialog that is open."""
        (dialog,) = (d for d in self.window.findChildren(QFileDialog) if d.isVisible())
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)
        assert not dialog.isVisible()
        self.window.activateWindow()
        self.until(lambda: self.window.isActiveWindow() or self.question)

    @property
    def question(self):
        boxes = [box for box in self.window.findChildren(QMessageBox) if box.isVisible()]
        return boxes[0].text() if boxes else ""

    def reply(self, name):
        """Wait for a question, and press one of its buttons."""
        self.until(lambda: self.question)
        (box,) = (box for box in self.window.findChildren(QMessageBox) if box.isVisible())
        QTest.mouseClick(next(b for b in box.buttons() if b.accessibleName() == name), LEFT)
        self.window.activateWindow()

    def drop(self, path):
        data, action, at = QMimeData(), Qt.DropAction.CopyAction, QPoint(300, 200)
        data.setUrls([QUrl.fromLocalFile(str(path))])
        for kind in (QDragEnterEvent, QDropEvent):
            # An old Qt takes only whole pixels here, and a new one deprecates them.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                event = kind(at, action, data, LEFT, PLAIN)
            QApplication.sendEvent(self.window, event)

    def pixel(self, place, view=None):
        if view:
            QApplication.processEvents()
            view.viewport().repaint()
        layout = view.painted.layout if view else self.canvas.layout_for(self.scene)
        return QPoint(*np.rint(layout.to_pixels(np.array([place], float))[0]).astype(int).tolist())

    def click(self, place, button=LEFT, modifiers=PLAIN, view=None):
        QTest.mouseClick(
            (view or self.canvas).viewport(), button, modifiers, self.pixel(place, view)
        )

    def drag(self, start, end, button=LEFT, release=True, view=None):
        self.slide(
            view or self.canvas, self.pixel(start, view), self.pixel(end, view), button, release
        )

    def slide(self, widget, start, end, button=LEFT, release=True):
        widget = widget.viewport() if isinstance(widget, QGraphicsView) else widget
        QTest.mousePress(widget, button, PLAIN, start)
        for share in (0.25, 0.5, 0.75, 1.0):
            QTest.mouseMove(widget, start + (end - start) * share)
        if release:
            QTest.mouseRelease(widget, button, PLAIN, end)

    def hover(self, place, view=None):
        QTest.mouseMove((view or self.canvas).viewport(), self.pixel(place, view))

    def wheel(self, place, notches, view=None):
        at, turn = QPointF(self.pixel(place, view)), QPoint(0, 120 * notches)
        idle, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            (view or self.canvas).viewport(),
            QWheelEvent(at, at, QPoint(), turn, idle, PLAIN, phase, False),
        )

    def words(self, view=None):
        """All the text in a plot."""
        plot = (view or self.canvas).plot()
        cards = [line for shape in plot.shapes if isinstance(shape, Card) for line in shape.lines]
        texts = [shape.text for shape in plot.shapes if isinstance(shape, Text | CurveLabel)]
        return " ".join([*cards, *texts, plot.caption])
