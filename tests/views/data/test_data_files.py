"""Opening a data file in the window: the question about its label, and finding it again."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest

from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.drawing.positions import positions_of
from tests.support.driver import LEFT, PLAIN
from tests.support.frozen import FROZEN
from tests.support.tables import patients, patients_csv, scene_of_table

FRAME = patients(60).rename(columns={"outcome": "state"})
OLD = FROZEN / "scene-2-table.json"


@pytest.fixture
def app(launch):
    return launch(size=(1400, 900))


def opened(app, path, frame=FRAME):
    frame.to_csv(path, index=False)
    app.drop(path)
    app.until(lambda: app.scene.title == path.name)
    app.settle()


def test_the_guess_is_trained_while_the_window_asks_and_a_click_on_a_column_answers(app, tmp_path):
    opened(app, tmp_path / "a.csv")
    assert "a guess: state. Other likely columns: ward" in app.find("The guess at the label").text()
    assert app.frame.report.fitted.data.classes == ("ill", "well")
    table = app.find("The first rows of the file")
    column = [table.horizontalHeaderItem(k).text() for k in range(7)].index("age")
    QTest.mouseClick(
        table.viewport(), LEFT, PLAIN, table.visualItemRect(table.item(0, column)).center()
    )
    app.until(lambda: app.scene.task == Task.REGRESS)
    assert app.scene.axes == ("pressure", "pulse", "age")
    assert "guess" not in app.find("The guess at the label").text()


def test_the_window_asks_for_the_sheet(app, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as workbook:
        patients(40).to_excel(workbook, sheet_name="2025", index=False)
        patients(25).to_excel(workbook, sheet_name="2026", index=False)
    app.drop(path)
    app.until(lambda: app.scene.title == path.name)
    app.choose("Sheet", "2026")
    app.until(lambda: len(app.scene.points) == 25)


def test_a_file_owes_nothing_to_the_file_before_it(app, tmp_path):
    opened(app, tmp_path / "curve.csv", FRAME[["age", "pressure"]])
    app.press("Poly")
    opened(app, tmp_path / "flags.csv", FRAME[["age", "pressure"]].assign(k=np.arange(60) % 2))
    assert (app.scene.task, app.scene.options.kernel, app.scene.options.C) == (
        Task.CLASSIFY,
        Rbf(0.5),
        1,
    )


def test_the_first_picture_of_many_classes_shows_them_all(app, tmp_path):
    opened(app, tmp_path / "a.csv", FRAME.drop(columns="state"))
    assert np.isfinite(positions_of(app.scene, app.frame)).all()
    assert [name for _, name in app.canvas.plot().axes[1].ticks] == ["east", "north", "west"]
    app.hover((app.canvas.plot().view.right * 0.98, -1.47))
    assert "Predicts ward = north" in app.words()


def test_two_features_are_one_click_away_and_so_are_all_of_them(app, tmp_path):
    opened(app, tmp_path / "a.csv")
    app.press("Use only the best features")
    app.until(lambda: not app.scene.wide)
    app.press("Use more features")
    app.until(lambda: app.scene.axes == ("age", "pressure", "pulse"))
    app.press("Use more features")
    app.until(lambda: "ward=east" in app.scene.axes)


def test_one_feature_is_shown_on_a_line_that_added_points_stay_on(app, tmp_path):
    opened(app, tmp_path / "a.csv", FRAME[["age", "state"]])
    app.click((50, 0.4 * app.scene.view.top))
    assert app.scene.points[60] == pytest.approx([50, 0], abs=0.5)
    assert not app.scene.points[:, 1].any()


def test_deleting_a_typing_mistake_standardises_the_features_again(app, tmp_path):
    opened(app, tmp_path / "a.csv", FRAME.assign(age=[9999, *FRAME.age[1:]]))
    app.session.select([0])
    app.canvas.setFocus()
    app.key("Del")
    assert app.scene.data.points.std(axis=0) == pytest.approx([1, 1, 1])


def test_a_scene_opens_without_its_file_and_offers_to_locate_it(launch, tmp_path):
    app = launch(store=AutosaveStore(tmp_path / "work"))
    opened(app, tmp_path / "a.csv")
    app.choose("Test on", "20% set aside")
    app.settle()
    figures, tests = app.figures, app.scene.tests
    app.close()
    (tmp_path / "a.csv").rename(tmp_path / "moved.csv")
    FRAME[1:].to_csv(tmp_path / "other.csv", index=False)
    app = launch(store=AutosaveStore(tmp_path / "work"), view="columns")
    assert app.figures == figures
    app.press("Locate the data file…")
    app.answer(tmp_path / "other.csv")
    app.until(lambda: "The scene needs a.csv, exactly as it was" in app.status)
    app.press("Locate the data file…")
    app.answer(tmp_path / "moved.csv")
    app.until(lambda: app.all("Predict"))
    app.choose("Predict", "ward")
    app.until(lambda: app.scene.classes == ("east", "north", "west"))
    assert np.array_equal(app.scene.tests.points, tests.points)


def test_an_old_scene_s_table_is_stripped_on_request(app):
    app.drop(OLD)
    app.until(lambda: app.all("Remove the unused data"))
    assert b"north" in scene_file(app.scene)
    app.press("Remove the unused data")
    assert b"north" not in scene_file(app.scene)


@pytest.mark.parametrize("features", [None, "age,pulse"])
def test_a_change_of_task_and_back_returns_to_the_same_label_and_model(launch, features):
    app = launch(scene := scene_of_table(patients_csv(60), features, "ward"))
    for title, task in (("Regress", Task.REGRESS), ("Classify", Task.CLASSIFY)):
        app.press(title)
        app.until(lambda task=task: app.scene.task == task)
    assert (app.scene.label_name, app.scene.axes) == ("ward", scene.axes)
    assert (app.scene.options, app.scene.scaling) == (scene.options, scene.scaling)


def test_the_boundary_of_a_single_feature_is_a_cut_across_its_axis(launch):
    app = launch(scene_of_table(patients_csv(60), "age"))
    app.settle()
    assert app.frame.field.boundary
    assert all(np.ptp(line[:, 0]) < 1e-9 for line in app.frame.field.boundary)


def test_deleting_a_row_standardises_the_others_again_and_is_explained_as_one_change(launch):
    app = launch(scene_of_table(patients_csv(60), "age,pressure"))
    app.session.select([3])
    app.menu("Delete")
    assert np.allclose(app.scene.scaling.means, app.scene.points.mean(axis=0))
    app.press("Explain")
    app.until(lambda: "Point 4 was removed. The features" in app.find("What just happened").text())
