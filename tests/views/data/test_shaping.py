"""Shaping a problem in the Table view: classes, a condition, formulas and splits."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from scipy.io import savemat

from svmstudio.course.format.reading import open_document
from svmstudio.data.columns.cases import cases_for_scene
from svmstudio.data.columns.source import source_of
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.scaling import Scale
from svmstudio.workbench.session.one_off_jobs import READING
from tests.support.driver import LEFT, PLAIN
from tests.support.scenes import sample
from tests.support.tables import measurements, scene_of_file, table_of

TRAIN, TEST = measurements(80), measurements(40, seed=1)


@pytest.fixture
def app(launch, tmp_path):
    TRAIN.to_csv(tmp_path / "train.csv", index=False)
    TEST.to_csv(tmp_path / "test.csv", index=False)
    return launch(
        scene_of_file(tmp_path / "train.csv", label="kind"), size=(1440, 900), view="rows"
    )


def changing(app, action, *arguments):
    before = app.scene
    action(*arguments)
    app.until(lambda: not app.session.jobs.running(READING))
    assert app.scene is not before, app.status
    app.settle()


def tick(app, name, text):
    ticks = app.find(name)
    (item,) = (item for item in map(ticks.item, range(ticks.count())) if item.text() == text)
    changing(
        app, QTest.mouseClick, ticks.viewport(), LEFT, PLAIN, ticks.visualItemRect(item).center()
    )


def add_column(app, text, button="Add as a feature"):
    app.show("formulas")
    QTest.keyClicks(app.find("A new column"), text)
    changing(app, app.press, button)


def open_test_file(app, path):
    app.choose("Test on", "a file…")
    changing(app, app.answer, path)


def test_other_classes_keep_the_model_and_the_test_file_and_can_be_undone(app, tmp_path):
    open_test_file(app, tmp_path / "test.csv")
    app.choose("Scaling", "Keep the units")
    app.type("Penalty C, typed", "7")
    options = app.scene.options
    changing(app, app.choose, "Positive class", "5")
    assert app.scene.classes == ("rest", "5")
    assert app.scene.tests.labels.tolist() == (TEST.kind == 5).tolist()
    changing(app, app.choose, "Negative class", "7")
    changing(app, app.choose, "Positive class", "7")
    assert app.scene.classes == ("5", "7")
    assert len(app.scene.tests.points) == (TEST.kind != 1).sum()
    assert (app.scene.options, app.scene.scale) == (options, Scale.NONE)
    tick(app, "Classes", "1")
    assert app.scene.classes == ("1", "5", "7")
    app.key("Ctrl+Z")
    assert app.scene.classes == ("5", "7")


def test_a_wrong_condition_is_kept_beside_its_error_until_it_is_mended(app):
    QTest.keyClicks(field := app.find("Condition"), "u > 0 and grup < 3\r")
    app.until(lambda: app.all("The formula's error"))
    assert (
        "▶grup < 3”: there is no column grup. Did you mean group?"
        in app.find("The formula's error").text()
    )
    assert (field.text(), len(app.scene.points)) == ("u > 0 and grup < 3", 80)
    assert "grup" not in app.status
    assert "grup" not in app.words()
    field.selectAll()
    changing(app, QTest.keyClicks, field, "u > 0 and group < 3\r")
    assert app.scene.points[:, 0].tolist() == TRAIN.query("u > 0 and group < 3").u.tolist()
    assert not app.all("The formula's error")


def test_a_column_of_folds_stops_being_a_feature_and_follows_the_points(app):
    changing(app, app.choose, "Folds", "given by group")
    assert "group" not in app.scene.axes
    app.session.select([0, 1])
    app.menu("Delete the selection")
    assert app.scene.given_folds.tolist() == (TRAIN.group[2:] - 1).tolist()
    app.show("folds")
    assert "The 4 folds" in app.finding


def test_reshuffling_sets_other_rows_aside(app):
    app.choose("Test on", "25% set aside")
    first = source_of(app.scene).held_out
    app.press("Reshuffle")
    assert len(first) == len(source_of(app.scene).held_out)
    assert not np.array_equal(first, source_of(app.scene).held_out)
    app.type("Seed", "0")
    assert np.array_equal(first, source_of(app.scene).held_out)
    for size in (50, 61, 17):
        app.type("Rows to train on", str(size))
        assert len(app.scene.points) == size


def test_a_separate_test_file_is_named_with_its_sheet_only_if_it_has_several(app, tmp_path):
    def arrays(split, frame):
        return {f"X{split}": frame[["u", "v"]].to_numpy(), f"y{split}": frame[["kind"]].to_numpy()}

    savemat(tmp_path / "train.mat", arrays("", TRAIN))
    savemat(tmp_path / "one.mat", arrays("test", TEST))
    savemat(tmp_path / "two.mat", arrays("test", TEST[:25]) | arrays("val", TEST[25:]))
    changing(app, app.drop, tmp_path / "train.mat")
    app.show("rows")
    open_test_file(app, tmp_path / "one.mat")
    assert {each.currentText() for each in app.all("Test on")} == {"one.mat"}
    open_test_file(app, tmp_path / "two.mat")
    changing(app, app.choose, "Test on", "two.mat, sheet Xval")
    assert {each.currentText() for each in app.all("Test on")} == {"two.mat, sheet Xval"}
    assert len(app.scene.tests.points) == 15


def test_labels_and_test_rows_come_from_other_sheets_and_files(app, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        TRAIN[["u", "v", "w"]].to_excel(book, sheet_name="data", index=False)
        TRAIN[["kind"]].to_excel(book, sheet_name="answers", index=False)
        TEST.to_excel(book, sheet_name="held", index=False)
    changing(app, app.drop, path)
    app.show("columns")
    if source_of(app.scene).table.sheet != "data":
        changing(app, app.choose, "Sheet", "data")
    changing(app, app.choose, "Take the labels from", "the sheet answers")
    assert (app.scene.axes, app.scene.classes) == (("u", "v", "w"), ("1", "5", "7"))
    changing(app, app.choose, "Test on", "sheet held")
    labels = app.scene.tests.labels
    assert labels.tolist() == TEST.kind.rank(method="dense").sub(1).tolist()
    TEST[["u", "v", "w"]][::-1].to_csv(tmp_path / "x.csv", index=False)
    TEST[["kind"]][::-1].to_csv(tmp_path / "y.txt", index=False, header=False)
    app.choose("Test on", "a file, with labels in another…")
    app.answer(tmp_path / "x.csv")
    changing(app, app.answer, tmp_path / "y.txt")
    assert app.scene.tests.labels.tolist() == labels[::-1].tolist()


def test_formulas_reach_the_test_file_a_saved_scene_and_a_new_case(app, tmp_path):
    open_test_file(app, tmp_path / "test.csv")
    add_column(app, "high = amount > median(amount)", "Add as the label")
    add_column(app, "z = u * v - mean(u)")
    assert app.scene.axes == ("u", "v", "w", "group", "kind", "z")
    assert app.scene.tests.labels.tolist() == (TEST.amount > TRAIN.amount.median()).tolist()
    for folder, has_table in ((tmp_path, True), (tmp_path / "elsewhere", False)):
        folder.mkdir(exist_ok=True)
        (path := folder / "scene.json").write_bytes(scene_file(app.scene))
        scene = open_document(path).content
        assert (source_of(scene) is not None) == has_table
        cases = cases_for_scene(table_of(TEST.drop(columns="amount").to_csv(index=False)), scene)
        np.testing.assert_allclose(cases.points[:, -1], TEST.u * TEST.v - TRAIN.u.mean())
    app.show("case")
    assert not app.all("z")
    app.type("u", "2")
    app.type("v", "5")
    assert app.scene.probe[-1] == pytest.approx(10 - TRAIN.u.mean())
    app.show("formulas")
    tick(app, "Features", "v")
    app.show("case")
    app.type("v", "-3")
    assert app.scene.probe[-1] == pytest.approx(-6 - TRAIN.u.mean())
    app.show("formulas")
    changing(app, app.press, "Remove z")
    assert (app.scene.axes, app.scene.label_name) == (("u", "w", "group", "kind"), "high")


def test_on_clicked_points_a_circle_becomes_a_line_and_comes_back(launch, tmp_path):
    app = launch(plain := sample("circles", kernel=Linear(), C=20.0), size=(1440, 900))
    app.menu("Add a column")
    app.until(app.find("A new column").hasFocus)
    add_column(app, "x1^2")
    add_column(app, "x2^2")
    tick(app, "Features", "x₁")
    tick(app, "Features", "x₂")
    np.testing.assert_array_equal(app.scene.points, plain.points**2)
    assert (app.scene.options, app.scene.scaling) == (plain.options, None)
    assert app.frame.metrics.n_errors == 0
    assert re.search(r"f = \S+ x1\^2 . \S+ x2\^2", app.words())
    (path := tmp_path / "scene.json").write_bytes(scene_file(app.scene))
    changing(app, app.drop, path)
    app.show("formulas")
    changing(app, app.press, "Remove x1^2")
    changing(app, app.press, "Remove x2^2")
    np.testing.assert_array_equal(app.scene.points, plain.points)
    np.testing.assert_array_equal(app.scene.labels, plain.labels)
    assert (app.scene.source, app.scene.axes) == (None, None)
