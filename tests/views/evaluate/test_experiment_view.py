import csv
import re
import shlex
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from sklearn.svm import SVC, SVR

from svmstudio.app.cli.main import main
from svmstudio.app.exports.report import for_report
from svmstudio.base import number, percent
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.starting import opening_scene
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.document import edits
from svmstudio.scene.document.experiment import Experiment, ExperimentTable, Judge, Quantity, Varied
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.svm.kernels import Linear, Rbf, featured_kernels
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.experiment_charts import experiment_chart
from svmstudio.views.evaluate.experiment_job import finished_table, present_table
from svmstudio.views.evaluate.four_kernels import FOUR_KERNELS
from svmstudio.views.evaluate.kernel_contest import tuned_kernels
from svmstudio.workbench.drawing.positions import position_of_probe
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.layout_state import Drawer
from tests.support.driver import LEFT, PLAIN
from tests.support.exporting import text_of
from tests.support.scenes import sample
from tests.support.tables import patients_csv

TABLE = "The experiment's table"


@pytest.fixture
def app(launch):
    app = launch(sample("moons"), size=(1440, 900), view="experiments")
    app.settle()
    return app


def cells(app):
    app.settle()
    model = app.find(TABLE).model()
    return [
        [model.index(r, c).data() for c in range(model.columnCount())]
        for r in range(model.rowCount())
    ]


def click_row(app, row):
    table = app.find(TABLE)
    table.scrollTo(index := table.model().index(row, 0))
    QTest.mouseClick(table.viewport(), LEFT, PLAIN, table.visualRect(index).center())


def test_typed_values_fill_the_table_and_a_row_goes_on_the_plot_without_running_it_again(app):
    app.type("Values of the setting", "10^-6, 1, 10^6")
    rows, table = cells(app), present_table(app.session)
    assert [row[0] for row in rows] == ["1e-6", "1", "1000000"]
    peer = SVC(C=1, gamma=app.scene.options.kernel.gamma).fit(app.scene.points, app.scene.labels)
    assert rows[1][1] == str(len(peer.support_))
    click_row(app, 1)
    app.settle()
    assert (app.scene.options.C, tuned_names(app.scene)) == (1, ["C"])
    assert app.figures["support vectors"] == rows[1][1]
    assert present_table(app.session) is table
    app.key("Down")
    assert app.scene.options.C == 1e6


def test_a_wrong_list_stays_in_its_field(app):
    app.type("Values of the setting", "1, 2, three")
    assert "“three” is not a number" in app.status
    assert app.find("Values of the setting").text() == "1, 2, three"


def test_two_settings_make_a_grid_that_can_be_clicked_and_copied(app):
    app.type("Values of the setting", "1, 10")
    app.press("Vary a second setting")
    app.choose("The second setting to vary", "σ")
    app.type("Values of the second setting", "0.5, 1, 2")
    app.choose("Repeats", "5 samples")
    assert len(cells(app)) == 6
    app.click((1, 2), view=app.chart)
    assert (app.scene.options.C, app.scene.options.kernel.gamma) == (10, 1 / 8)
    app.choose("Copy or report", "Copy as CSV")
    rows = list(csv.DictReader(QGuiApplication.clipboard().text().splitlines()))
    assert [(row["C"], row["sigma"]) for row in rows][2:4] == [("1", "2"), ("10", "0.5")]
    assert sum(int(row["wins"]) for row in rows) == 5
    n_columns = len(cells(app)[0])
    app.press("More columns")
    assert len(cells(app)[0]) == n_columns + 6


def test_a_row_of_sizes_shows_the_model_that_was_trained_on_that_many(app):
    app.choose("The setting to vary", "rows")
    app.type("Values of the setting", "20, 90")
    rows = cells(app)
    click_row(app, 0)
    app.settle()
    assert len(plot_jobs.shown_frame(app.session).scene.points) == 20
    assert app.figures["support vectors"] == rows[0][1]
    click_row(app, 1)
    app.settle()
    assert plot_jobs.shown_frame(app.session) is app.frame


def test_test_points_that_compared_settings_give_no_estimate_until_there_are_others(app):
    app.choose("Judge by", "a split of 30%")
    assert app.scene.experiment.judge == Judge.TESTS
    app.show("test")
    assert "no longer an estimate" in app.finding
    assert "expect" not in app.finding
    app.press("Draw new")
    app.settle()
    assert "expect" in app.finding
    assert app.scene.experiment.judge == Judge.FOLDS


def test_a_stopped_experiment_keeps_its_rows_and_says_so(launch):
    app = launch(sample("overlapping", 600), size=(1440, 900), view="experiments")
    app.choose("Repeats", "1,000 samples")
    app.until(lambda: (table := present_table(app.session)) and table.progress > 0.002)
    app.press("Stop")
    assert len(cells(app)) == 6
    assert "unfinished" in app.finding
    app.choose("Copy or report", "Copy as Markdown")
    assert "It is unfinished" in app.status
    app.press("Run it again")
    app.until(lambda: app.session.jobs.running("experiment"))
    assert not app.all("Run it again")


def test_a_grid_does_not_star_the_lowest_training_error_while_it_waits_for_the_folds():
    varied = Varied("C", (1.0, 2.0)), Varied("gamma", (1.0, 2.0))
    columns = {Quantity.TRAINING: np.arange(4) / 10}
    waiting = ExperimentTable(Experiment(varied, Judge.FOLDS), columns)
    assert not experiment_chart(waiting, None, LIGHT, (400, 300)).shapes
    unjudged = ExperimentTable(Experiment(varied, Judge.NOTHING), columns)
    assert "training error" in experiment_chart(unjudged, None, LIGHT, (400, 300)).caption


def test_a_pair_on_the_plot_is_not_taken_for_the_model_and_can_become_it(launch):
    scene = edits.set_focus(sample("clusters"), (0, 2))
    app = launch(scene, size=(1440, 900), view="experiments")
    app.settle()
    support = app.figures["support vectors"]
    assert "still trains on all the classes" in app.finding
    app.press("Train on just this pair")
    app.type("Values of the setting", str(scene.options.C))
    assert (app.scene.classes, cells(app)[0][1]) == (("A", "C"), support)


def test_a_setting_that_the_kernel_lacks_is_named_and_can_be_replaced(app):
    app.choose("The setting to vary", "σ")
    app.press("Linear")
    app.settle()
    assert "linear kernel has no σ" in app.finding
    app.choose("The setting to vary", "C")
    assert len(cells(app)) == 6


def test_the_report_holds_the_kept_tables_the_present_one_and_the_notes(launch, tmp_path):
    scene = replace(hold_out(sample("moons")), notes="<b>C</b> & $x$\n\n  {margin}")
    app = launch(scene, size=(1440, 900), view="experiments")
    first = cells(app)
    app.choose("Copy or report", "Keep this table for the report")
    app.choose("Copy or report", "Keep this table for the report")
    app.press("Linear")
    app.type("Values of the setting", "0.125, 8")
    app.show("summary")
    app.menu("Save a report")
    app.answer(path := tmp_path / "lab.pdf")
    app.until(lambda: app.status.startswith("Saved lab.pdf."))
    assert "also save that beside it as scene.json" in app.status
    text = text_of(path)
    assert " ".join(first[3][:3]) in text
    assert [f"Experiment {k}: C" in text for k in (1, 2, 3)] == [True, True, False]
    for part in ("<b>C</b> & $x$ {margin}", "Confusion matrix", "ROC curve", "--vary C=0.125,8"):
        assert part in text


def report_text(app, path, reply=None):
    app.show("summary")
    app.menu("Save a report")
    if reply:
        app.reply(reply)
    app.answer(path)
    app.until(lambda: app.status.startswith(f"Saved {path.name}."))
    return text_of(path)


def test_a_kept_table_outlasts_its_data_but_a_command_that_reads_the_scene_does_not(app, tmp_path):
    app.choose("Copy or report", "Keep this table for the report")
    app.session.edit("Notes", lambda scene: replace(scene, notes="On the moons."))
    app.type("Penalty C, typed", "7")
    app.press("Linear")
    text = report_text(app, tmp_path / "same.pdf")
    assert "svmstudio sweep scene.json" in text
    assert "Experiment 2" not in text
    (data := tmp_path / "Two").write_text(patients_csv(40))  # The earlier title starts so.
    app.drop(data)
    app.until(lambda: app.scene.title == "Two")
    assert "Two moons" not in report_text(app, tmp_path / "own.pdf", "Only this data")
    text = report_text(app, tmp_path / "other.pdf", "Every table")
    assert "It includes 1 table that you kept." in app.status
    assert "Two moons, " in text
    assert "On the moons." in text
    assert "No command repeats it" in text
    assert "scene.json" not in text


def test_notes_that_stay_with_the_earlier_data_are_said_to(launch, tmp_path):
    app = launch(replace(sample("moons", 20), notes="On the moons."))
    (data := tmp_path / "patients.csv").write_text(patients_csv(40))
    app.drop(data)
    app.until(lambda: "The notes stayed with the earlier data" in app.status)
    app.menu("Undo")
    assert app.scene.notes == "On the moons."


def test_kernels_whose_settings_disagree_are_each_repeated_from_the_data(launch, tmp_path, capsys):
    (data := tmp_path / "patients.csv").write_text(patients_csv(40))
    app = launch(size=(1440, 900), view="experiments")
    app.drop(data)
    app.until(lambda: app.scene.title == "patients.csv")
    kernels = Experiment((Varied("kernel", ("poly", "rbf")),))
    app.session.edit("Vary", lambda s: replace(edits.set_kernel(s, Rbf(3.0)), experiment=kernels))
    app.show("experiments")
    app.choose("Copy or report", "Keep this table for the report")
    (table,) = app.scene.kept_tables
    commands = table.command.replace("\\\n", "").replace("^\n", "").splitlines()
    for command, error in zip(commands, table.columns[Quantity.VALIDATION], strict=True):
        _, verb, name, *flags = shlex.split(command)
        assert main([verb, str(tmp_path / name), *flags]) == 0
        assert percent(error, 2) in capsys.readouterr().out.splitlines()[2]


def test_the_report_says_how_the_model_was_tuned_and_gives_the_new_case(launch, tmp_path):
    scene = edits.set_probe(hold_out(sample("moons", 40)), np.array([0.5, -0.25]))
    app = launch(scene, view="curves")
    app.press("Tune by cross-validation")
    app.until(lambda: tuned_names(app.scene))
    text = report_text(app, tmp_path / "tuned.pdf")
    assert "C and γ, by cross-validation on the training rows" in text
    assert "x₁ = 0.5, x₂ = −0.25" in text
    app.show("map")
    (error,) = re.findall(r"Its validation error is ([\d.]+)%", app.finding)
    (reported,) = re.findall(r"Its validation error ([\d.]+)%, by 5 folds", text)
    assert float(reported) == pytest.approx(float(error), abs=0.05)


def test_the_report_lists_the_kernels_that_were_tuned(launch, tmp_path):
    app = launch(sample("moons", 30), view="kernels")
    app.press("Tune each kernel")
    app.until(lambda: tuned_kernels(app.session))
    rbf = tuned_kernels(app.session)["rbf"]
    row = f"C = {number(rbf.options.C)} {percent(rbf.error)} "
    assert row in report_text(app, tmp_path / "kernels.pdf")
    (saved := tmp_path / "scene.json").write_bytes(scene_file(app.scene))
    assert main(["fit", str(saved), "--report", str(tmp_path / "later.pdf")]) == 0
    assert row in text_of(tmp_path / "later.pdf")


def test_a_report_shows_every_point_of_a_plot_that_was_moved():
    scene = sample("moons")
    moved = for_report(replace(scene, view=scene.view.moved(np.array([3.0, 0]))))
    low, high = moved.view.corners
    assert ((low < scene.points) & (scene.points < high)).all()
    assert for_report(scene).view == scene.view


def test_the_kernel_with_the_lowest_test_error_is_known_to_be_chosen_by_it(launch):
    app = launch(hold_out(sample("circles", kernel=Linear())), view="kernels")
    assert "RBF" in app.finding
    FOUR_KERNELS.press(app.session, SimpleNamespace(target=featured_kernels().index("rbf")))
    app.show("test")
    assert "used to compare values of kernel" in app.finding


def test_no_report_gives_a_hidden_answer_away(app):
    app.canvas.setFocus()
    app.key("H")
    app.menu("Save a report")
    assert "answer is hidden" in app.status


def test_w_b_and_the_sum_of_alpha_are_copied_in_full(launch):
    app = launch(scene := sample("overlapping", kernel=Linear()))
    app.show("summary", Drawer.OPTIONS)
    app.press("Copy the numbers")
    copied = dict(line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    peer = SVC(kernel="linear", C=scene.options.C, tol=1e-9).fit(scene.points, scene.labels)
    found = [*map(float, copied["w"].split(",")), float(copied["b"]), float(copied["Σα"])]
    wanted = [*peer.coef_[0], peer.intercept_[0], np.abs(peer.dual_coef_).sum()]
    np.testing.assert_allclose(found, wanted, rtol=1e-4)


def test_a_worked_solution_is_saved_as_a_pdf(launch, tmp_path):
    app = launch(sample("xor", kernel=Linear()), size=(1440, 900))
    app.show("worked", Drawer.OPTIONS)
    app.press("Save as a PDF…")
    app.answer(path := tmp_path / "worked.pdf")
    app.until(lambda: app.status == "Saved worked.pdf.")
    assert "Gram matrix" in text_of(path)


def test_kernels_are_compared_without_the_threshold_of_one_of_them(launch):
    kernels = Experiment((Varied("kernel", ("linear", "rbf")),))
    app = launch(replace(sample("moons"), experiment=kernels), size=(1440, 900), view="experiments")
    before = cells(app)
    app.session.edit("Move the threshold", lambda scene: replace(scene, threshold=-0.9))
    assert cells(app) == before
    assert "Here rbf has γ = " in app.finding
    app.choose("The setting to vary", "C")
    assert "Every model has the threshold −0.9." in app.finding


def test_a_kernel_that_did_not_converge_wins_no_comparison(launch):
    scene = sample("overlapping", 40, kernel=Linear())
    app = launch(replace(scene, points=scene.points * (30, 1e5)), view="kernels")
    assert "Poly" not in app.finding
    assert "did not converge" in app.words(app.chart)


def test_a_new_case_in_regression_lies_on_the_curve(launch):
    scene = edits.set_probe(opening_scene(Task.REGRESS), np.array([0.3, -5.0]))
    app = launch(scene, view="case")
    options = scene.options
    peer = SVR(C=options.C, epsilon=options.epsilon, gamma=options.kernel.gamma, tol=1e-6)
    wanted = peer.fit(scene.points[:, :1], scene.points[:, 1]).predict([[0.3]])[0]
    assert position_of_probe(app.scene, app.frame) == pytest.approx([0.3, wanted], abs=1e-3)


def test_a_click_on_a_chart_that_awaits_painting_chooses_a_row_of_the_new_table(app):
    chart = app.chart
    spot = app.pixel((chart.painted.plot.view.right - 0.01, 0.01), chart)
    shorter = Experiment((Varied("C", (2.0, 3.0)),))
    app.session.edit("Vary", lambda scene: replace(scene, experiment=shorter))
    chart.rebuild()
    assert chart.painted.plot.stale
    chart.setUpdatesEnabled(False)
    app.until(lambda: finished_table(app.session))
    QTest.mouseClick(chart.viewport(), LEFT, PLAIN, spot)
    assert app.scene.options.C == 3.0
