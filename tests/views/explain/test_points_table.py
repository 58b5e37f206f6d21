import math

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.data.samples.starting import opening_scene
from svmstudio.svm.kernels import Linear
from svmstudio.views.explain import points_table
from svmstudio.views.explain.points import PointsView
from tests.support.scenes import scene_of


def test_a_point_that_only_touches_the_edge_is_said_to_lie_on_it(launch):
    scene = scene_of([[0, 0], [1, 0], [1, 1], [2, 2]], [0, 0, 1, 1], kernel=Linear(), C=math.inf)
    model = launch(scene, view="points").window.findChild(PointsView).model()
    places = [model.index(row, points_table.STATE).data().strip() for row in range(4)]
    assert places == ["on the edge"] * 3 + ["beyond"]


def test_a_typed_value_shows_while_the_next_one_is_typed(launch):
    app = launch(opening_scene(), view="points")
    table = app.window.findChild(PointsView)
    app.press("Add a row")
    QTest.keyClicks(QApplication.focusWidget(), "1.5")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    assert table.model().index(20, points_table.X).data() == "1.5"


def test_every_column_fits_on_a_laptop(launch):
    app = launch(opening_scene(), size=(1366, 740), view="points")
    table = app.window.findChild(PointsView)
    assert table.horizontalScrollBar().maximum() == 0
    for column in range(table.model().columnCount()):
        assert table.sizeHintForColumn(column) <= table.columnWidth(column)
