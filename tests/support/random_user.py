"""A seeded user who works every control of the real window, in any order and with no patience."""

import random
import re
from collections import Counter, deque
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QTableView,
)
from shiboken6 import isValid

from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.app.shell.earlier_work_dialog import EarlierWorkDialog
from svmstudio.app.shell.manual_window import ManualWindow
from svmstudio.base import run_to_end
from svmstudio.data.columns.choice_edits import (
    with_all_features,
    with_best_features,
    with_components,
)
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.player import Player
from svmstudio.views.table import VIEWS, open_section
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.commands import columns, editing
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.session.animator import FractionAnimation
from svmstudio.workbench.session.one_off_jobs import READING
from svmstudio.workbench.words.troubles import Trouble
from tests.support.driver import LEFT, PLAIN, RIGHT, SHIFT
from tests.support.tables import patients_csv
from tests.views.freshness import Runner, differences, flattened, forget_results, with_whole_scene

TYPED = (
    *("0", "1", "2", "5", "0.3", "0.01", "40", "1e5", "1e-9", "-1", "inf", "nan", "1,5", ""),
    *("<b>x", "=1+1", "é ü", "exp(-dist)", "dot^2 + 1", "log(dot)", "x1", "$\\frac{1}{$ {margin}"),
    *("x1^2", "z = age / pay", "age > median(age)", "kind != a", "row % 2", "0.1..10", "rbf, poly"),
)
_CANVAS_KEYS = ("Shift+Left", "Shift+Up", "Return", "Shift+Return", "J", "Alt+Right", "Ctrl+Down")
_SIZES = ((1280, 720), (1920, 1080), (900, 600), (480, 360), (1440, 860))
_MAX_POINTS, _MAX_COMPARED = 600, 200
_KEEP = "Keep this table for the report"
_FILES = {
    "people.csv": "id,age,pay,height,kind\n"
    + "".join(
        f"{k},{k * 7 % 31},{k * 9173 % 41000},{k * 3 % 7 / 9},{'abc'[k % 3]}\n" for k in range(40)
    ),
    "patients.csv": patients_csv(50),
    "curve.txt": "t y\n" + "".join(f"{k / 7} {np.sin(k / 5) * 90:.2f}\n" for k in range(50)),
    "far.libsvm": "".join(f"{k % 2} 1:{1e9 + k} 2:{k * k % 11}e-9\n" for k in range(20)),
    "broken.json": '{"format": "svmstudio-scene", "version": 1, "points": [[1, 2',
    "empty.csv": "",
}


class RandomUser:
    def __init__(self, launch, folder, seed):
        self._launch, self._folder, self._random = launch, folder, random.Random(seed)
        self.done, self.checked, self.views_checked = deque(maxlen=12), 0, Counter()
        for name, content in _FILES.items():
            (folder / name).write_text(content)
        self._start()
        self.app.autosaver.save_now()

    def _start(self):
        store = AutosaveStore(self._folder / "work")
        saved = {"work": store.answers(), "book": store.marks()}
        self.app = self._launch(store=store, watching=Watching.SETTLE, **saved)

    def finish(self):
        self.app.close()

    def actions(self):
        """Return each action with its weight."""
        return {
            self.use_menu: 24,
            self.press_button: 22,
            self.use_canvas: 18,
            self.choose: 12,
            self.open_view: 8,
            self.slide: 6,
            self.type: 5,
            self.use_chart: 6,
            self.use_keys: 4,
            self.use_table: 1,
            self.drop_file: 1.5,
            self.resize: 1,
            self.check: 4,
            self.quit_and_return: 0.2,
            self.use_all_features: 0.7,
            self.predict: 1,
            self.shape: 2,
            self.check_view: 3,
            self.experiment: 0.7,
            self.read_manual: 0.3,
        }

    def act(self):
        actions = self.actions()
        (action,) = self._random.choices(list(actions), list(actions.values()))
        self.done.append(action.__name__)
        action()
        for _ in range(self._random.choice((1, 1, 3))):
            QApplication.processEvents()
        self._answer_dialogs()
        if len(self.app.scene.points) > _MAX_POINTS:  # the run's length must not depend on luck
            self.app.session.undo()

    def _note(self, detail):
        self.done[-1] += f" {detail}"

    def _pick(self, kind):
        within = QApplication.activePopupWidget() or self.app.window
        widgets = [w for w in within.findChildren(kind) if w.isVisible() and w.isEnabled()]
        widget = self._random.choice(widgets) if widgets else None
        self._note(widget and widget.accessibleName())
        return widget

    def _spot(self, widget):
        return QPoint(*(self._random.randrange(max(n, 1)) for n in widget.size().toTuple()))

    def use_menu(self):
        """The whole course's handout is left out, as it would take most of the run's time."""
        action = self._random.choice(
            [a for a in self.app.window.actions() if not re.search("Quit|whole course", a.text())]
        )
        self._note(action.text())
        action.trigger()

    def _press_if_there(self, *names):
        """No event comes between the look and the click, since a job's end may change the page."""
        buttons = self.app.all(*names)
        for button in buttons[:1]:
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(7, button.height() // 2))
        return bool(buttons)

    def press_button(self):
        if button := self._pick(QAbstractButton):
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(7, button.height() // 2))

    def choose(self):
        if (chooser := self._pick(QComboBox)) and chooser.count():
            self._take(chooser, self._random.randrange(chooser.count()))

    def _take(self, chooser, index):
        chooser.showPopup()
        chooser.view().setCurrentIndex(chooser.model().index(index, 0))
        self._note(chooser.view().currentIndex().data())
        QTest.keyClick(chooser.view(), Qt.Key.Key_Return)
        chooser.hidePopup()

    def open_view(self):
        """A section takes up to three buttons, so `press_button` would seldom reach each one."""
        names = [name for view in VIEWS for each in view.sections for name in each.stored_names]
        self._note(name := self._random.choice(names))
        editing.show_view(self.app.session, name)

    def slide(self):
        if slider := self._pick(QSlider):
            self.app.slide(slider, self._spot(slider), self._spot(slider))

    def type(self):
        text = self._random.choice(TYPED)
        if box := self._pick(self._random.choice((QLineEdit,) * 4 + (QPlainTextEdit,))):
            self._note(repr(text))
            box.selectAll()
            (box.insert if isinstance(box, QLineEdit) else box.insertPlainText)(text)
            QTest.keyClick(box, Qt.Key.Key_Return)
            if box is self.app.window.search and (results := QApplication.activePopupWidget()):
                QTest.keyClick(results, Qt.Key.Key_Return)

    def use_canvas(self):
        app, pick = self.app, self._random.choice
        if not app.canvas.isVisible():
            return
        start, button = self._spot(app.canvas), pick((LEFT, LEFT, RIGHT))
        if len(app.scene.points) and pick((True, False)):
            layout = app.canvas.layout_for(app.scene)
            position = np.nan_to_num(pick(positions_of(app.scene, app.frame)))
            pixel = layout.to_pixels(position[None])[0].clip(0, 3000)
            start = QPoint(*pixel.astype(int).tolist())
        self._note(how := pick(("click", "click", "drag", "drag", "interrupted", "wheel", "hover")))
        if how == "click":
            QTest.mouseClick(app.canvas.viewport(), button, pick((PLAIN, PLAIN, SHIFT)), start)
        elif how == "wheel":
            app.wheel(app.canvas.layout_for(app.scene).view.centre, pick((-30, -2, 2, 30)))
        elif how == "hover":
            QTest.mouseMove(app.canvas.viewport(), start)
        else:
            app.slide(app.canvas, start, end := self._spot(app.canvas), button, release=False)
            QApplication.processEvents()
            if how == "interrupted":
                self.use_menu()
            QTest.mouseRelease(app.canvas.viewport(), button, PLAIN, end)

    def use_chart(self):
        if chart := self._pick(ChartView):
            start, end = self._spot(chart), self._spot(chart)
            QTest.mouseMove(chart.viewport(), start)
            # Data that was being read may have arrived meanwhile, and replaced the view.
            if isValid(chart):
                self.app.slide(chart, start, self._random.choice((start, end)))
            if isValid(chart):
                QTest.keyClick(chart, self._random.choice((Qt.Key.Key_Up, Qt.Key.Key_Return)))

    def use_keys(self):
        self.app.canvas.setFocus()
        self.app.key(*self._random.choices(_CANVAS_KEYS, k=3))

    def use_table(self):
        if table := self._pick(QTableView):
            for part in (table.horizontalHeader().viewport(), table.viewport()):
                QTest.mouseClick(part, LEFT, PLAIN, self._spot(part))
            QTest.keyClick(table, Qt.Key.Key_F2)

    def _some_file(self):
        return self._random.choice(
            sorted(p for p in self._folder.iterdir() if p.suffix and p.name[0] != ".")
        )

    def drop_file(self):
        self._note((path := self._some_file()).name)
        if path.name in _FILES and self._random.random() < 0.3:
            QGuiApplication.clipboard().setText(path.read_text())
            self.app.key("Ctrl+V")
        else:
            self.app.drop(path)

    def use_all_features(self):
        self.app.drop(self._folder / self._random.choice(("patients.csv", "people.csv")))
        self.app.until(lambda: not self.app.session.jobs.running(READING))
        if self.app.scene.source:
            edits = with_all_features, with_best_features, partial(with_components, on=True)
            columns.change_features(self.app.session, self._random.choice(edits))

    def predict(self):
        self.app.menu("Predict a new case")
        self.type()

    def shape(self):
        """The lab's fields are several actions deep, so they get an action of their own."""
        editing.show_view(
            self.app.session, self._random.choice(("formulas", "rows", "experiments"))
        )
        QApplication.processEvents()
        if fields := self.app.all("A new column", "Condition", "Values of the setting"):
            self._note(text := self._random.choice(TYPED[-7:]))
            fields[0].selectAll()
            fields[0].insert(text)
            QTest.keyClick(fields[0], Qt.Key.Key_Return)

    def experiment(self):
        """Run one, take a row's setting, and keep the table for the report."""
        editing.show_view(self.app.session, "experiments")
        self._rest()
        self.use_table()
        for chooser in self.app.window.pane.findChildren(QComboBox):
            if chooser.isVisible() and chooser.isEnabled() and chooser.findText(_KEEP) >= 0:
                self._take(chooser, chooser.findText(_KEEP))

    def read_manual(self):
        self.app.menu("Manual")
        page = self.app.window.findChild(ManualWindow).page
        for key in self._random.choices((Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Return), k=8):
            QTest.keyClick(page, key)

    def resize(self):
        self.app.window.resize(*self._random.choice(_SIZES))

    def _answer_dialogs(self):
        while dialog := next(
            (d for d in self.app.window.findChildren(QDialog) if d.isVisible()), None
        ):
            if isinstance(dialog, QFileDialog):
                saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
                name = f"saved{self._random.randrange(2)}.{dialog.defaultSuffix()}"
                wants_folder = dialog.fileMode() == QFileDialog.FileMode.Directory
                opened = self._folder if wants_folder else self._some_file()
                self.app.answer(self._folder / name if saving else opened)
                continue
            for chooser in dialog.findChildren(QComboBox):
                chooser.setCurrentIndex(self._random.randrange(chooser.count()))
            for side in dialog.findChildren(QSpinBox):
                side.setValue(self._random.choice((200, 300, 500)))
            self._random.choice(dialog.findChildren(QAbstractButton)).click()
            if self.app.window.findChildren(EarlierWorkDialog):
                self.app.autosaver.save_now()  # Its save may have been deleted.

    def quit_and_return(self):
        """The work comes back exactly, even from the middle of a solve."""
        before = self.app.session.own_scene
        self.app.close()
        self._start()
        assert scene_file(self.app.scene) == scene_file(before)

    def _rest(self):
        session = self.app.session

        def settled():
            if session.dragging:  # the path is playing
                session.set_layout(view="summary")
            elif session.caught_up and not session.settled:
                session.command(Player.finish)
            return session.settled and not (
                session.jobs.unwritten or session.viewport_override or session.jobs.running(READING)
            )

        self.app.until(settled)

    def check_view(self):
        """What the open view has painted and said is what it gives with no result kept."""
        app, session = self.app, self.app.session
        if self._random.random() < 0.6:
            self.open_view()
        self._rest()
        section, pane = open_section(session), app.window.pane
        self._note(section.name)
        # No two races have the same timings.
        if not pane.isVisible() or section.name == "race" or len(app.scene.points) > _MAX_COMPARED:
            return
        session.jobs.restart()
        charts = []

        def is_complete():
            QApplication.processEvents()
            app.finish_painting()
            built = pane.picture.findChildren(ChartView)
            charts[:] = [each for each in built if not each.viewport().visibleRegion().isEmpty()]
            is_playing = any(each.running for each in app.window.findChildren(FractionAnimation))
            return not (is_playing or session.dragging or session.jobs.busy) and session.resting

        # A finished job's signal may still be on its way to the widgets.
        app.until(lambda: is_complete() and is_complete())

        def drawing(finding, plots):
            words = finding.text if isinstance(finding, Trouble) else finding
            return words, [(plot.shapes, plot.caption, plot.stale) for plot in plots]

        def afresh(_):
            return drawing(section.finding(session), [each.plot() for each in charts])

        shown = drawing(pane.finding_box.finding, [each.painted.plot for each in charts])
        try:
            fresh = Runner(with_whole_scene).draw(session, afresh)
        finally:
            del session.jobs.ask
            forget_results()  # They would count as the product's memory.
        wrong = differences(flattened(shown), fresh)
        assert not wrong, (shown[0], wrong[:3])
        self.views_checked[section.name] += 1

    def check(self):
        """Once it has settled, the picture is that of a fresh solve of what the controls show."""
        self._rest()
        session = self.app.session
        scene, frame = session.scene, session.frame
        assert frame.scene.problem_key == scene.problem_key
        fresh = run_to_end(final_frame(replace(scene), session.viewport_for(scene)))
        sound = [f.report is not None and f.report.fitted.converged for f in (frame, fresh)]
        if not all(sound) or scene.options.tol > 1e-3:
            # At the limits of float64, one route may give up where another just arrives.
            assert not (any(sound) and (frame.error or fresh.error)) or scene.options.C >= 1e5
            return
        assert scene.along_f or frame.field.viewport == fresh.field.viewport
        for shown, wanted in zip(
            frame.report.fitted.solutions, fresh.report.fitted.solutions, strict=True
        ):
            slack = 0.02 * max(1.0, np.abs(wanted.values).max()) + 100 * wanted.rounding
            np.testing.assert_allclose(shown.values, wanted.values, atol=slack)
        self.checked += 1
