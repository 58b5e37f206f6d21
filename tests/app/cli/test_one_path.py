"""The window and the command make the same model of a file, and read other files as it was read."""

import csv
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from sklearn import datasets

from svmstudio.app.cli.arguments import parse, window_parser
from svmstudio.app.cli.main import main
from svmstudio.app.cli.start_up import starting_point
from svmstudio.base import run_to_end
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples.samples import with_sample
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.data.writers.points_csv import points_csv
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.svm.machines.training import train
from svmstudio.workbench.session.state import Occasion
from tests.support.scenes import sample
from tests.support.tables import noise_csv, patients, scene_of_file

PATIENTS = patients(60)
FRAMES = {
    "wine": datasets.load_wine(as_frame=True).frame,
    "iris": datasets.load_iris(as_frame=True).frame,
    "diabetes": datasets.load_diabetes(as_frame=True).frame,
    "patients": PATIENTS,
    "one feature": PATIENTS[["age", "outcome"]],
    "two numbers": PATIENTS[["age", "pressure"]],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def fit(capsys):
    def fit(*words, status=0):
        assert main(["fit", *words, "--json"]) == status
        out, fit.notes = capsys.readouterr()
        return json.loads(out or "{}")

    return fit


def saved(frame, name="a.csv"):
    frame.to_csv(name, index=False)
    return name


def window_on(*words):
    return starting_point(parse(window_parser(), list(words)))


@pytest.mark.parametrize("name", FRAMES)
@pytest.mark.parametrize(
    "flags",
    ["", "--kernel poly", "--kernel linear -C 0.01", "--sigma 3", "--model rls", "--features all"],
)
def test_the_window_and_fit_train_the_same_model(fit, tmp_path, name, flags):
    file = saved(FRAMES[name])
    (tmp_path / "a.json").write_bytes(scene_file(window_on(file, *flags.split()).scene))
    in_window, by_fit = fit("a.json"), fit(file, *flags.split())
    for key in ("features", "label", "classes", "support_vectors", "dual_objective"):
        assert in_window[key] == by_fit[key]


def test_the_defaults_give_useful_models(fit):
    assert fit(saved(FRAMES["wine"]), "--holdout", "0.3")["test_accuracy"] > 0.95
    assert fit(saved(FRAMES["diabetes"]), "--cv", "5")["cv_rmse"] < 60


@pytest.mark.parametrize("flags", ["--scale none", "--gamma 0.1", "--sigma 2", "--kernel linear"])
def test_the_features_keep_their_units_if_the_flags_depend_on_them(flags):
    assert window_on(saved(FRAMES["wine"]), *flags.split()).scene.scaling is None


@pytest.mark.parametrize(("flags", "wanted"), [("-C 7", (7, 0.1)), ("--epsilon 2", (1, 2))])
def test_giving_c_or_epsilon_leaves_the_other_at_its_plain_default(flags, wanted):
    options = window_on(saved(FRAMES["diabetes"]), *flags.split()).scene.options
    assert (options.C, options.epsilon) == wanted


def test_the_window_asks_for_the_label_unless_it_is_named():
    assert window_on(saved(PATIENTS)).occasion is None
    file = saved(PATIENTS.rename(columns={"outcome": "state"}))
    assert window_on(file).occasion == Occasion.LABEL_IN_DOUBT
    assert window_on(file, "--label", "state").occasion is None


def test_the_command_names_the_other_likely_columns(fit):
    fit(saved(PATIENTS.rename(columns={"outcome": "state"})))
    assert "The label state is a guess. Other likely columns are ward" in fit.notes


def test_a_guess_that_the_window_cannot_show_is_named_and_is_no_dead_end():
    frame = PATIENTS[["ward", "age", "pulse"]].assign(mark=np.arange(60) % 12)
    start = window_on(saved(frame))
    assert start.notice.text.startswith("mark has 12 classes")
    assert (start.scene.label_name, start.occasion) == ("ward", Occasion.LABEL_IN_DOUBT)


def test_a_table_with_no_complete_row_opens_with_its_gaps_filled():
    frame = PATIENTS.copy()
    frame.loc[::2, "age"] = frame.loc[1::2, "pulse"] = np.nan
    start = window_on(saved(frame))
    assert len(start.scene.points) == 60
    assert "fills the gaps" in start.notice.text


def test_a_model_that_gives_one_answer_says_so(fit):
    frame = PATIENTS.assign(outcome=np.where(np.arange(60) % 20, "well", "ill"))
    fit(saved(frame))
    assert "gives every training row the class well. Try --class-weight" in fit.notes


def test_a_test_file_is_read_with_the_training_file_s_decimal_mark(fit, tmp_path):
    rows = [f"{1 + 5 * (k % 2)}.{100 + k};{k % 7},5;{'ab'[k % 2]}" for k in range(20)]
    (tmp_path / "a.csv").write_text("\n".join(["mass;width;class", *rows]))
    (tmp_path / "b.csv").write_text("mass;width;class\n1.300;2;a\n6.300;3;b\n")
    assert fit("a.csv", "--test", "b.csv")["test_accuracy"] == 1


def test_predictions_line_up_with_empty_and_unreadable_rows(fit, tmp_path):
    (tmp_path / "new.csv").write_text("age,pressure,pulse\n90,170,70\n,,\nold,1,1\n25,90,70\n")
    fit(saved(PATIENTS), "--kernel", "linear", "--predict", "new.csv", "--output", "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [row["prediction"] for row in rows] == ["ill", "", "", "well"]


def test_training_rows_are_never_reported_as_test_rows(fit):
    training, others = saved(PATIENTS[:40]), saved(PATIENTS[40:], "others.csv")
    fit(training, "--test", saved(PATIENTS[39::-1], "reversed.csv"), status=2)
    assert "only rows that the model was trained on" in fit.notes
    mixed = fit(training, "--test", saved(PATIENTS, "all.csv"))
    assert "Skipped 40 rows that the model was trained on" in fit.notes
    assert mixed["test_auc"] == fit(training, "--test", others)["test_auc"]


def test_rows_that_are_equal_by_chance_are_tested(fit):
    flags = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (300, 6))).add_prefix("q")
    frame = flags.assign(target=flags.q0 ^ flags.q1)
    fit(saved(frame[:150]), "--test", saved(frame[150:], "b.csv"))
    assert "Skipped" not in fit.notes


def test_a_file_of_two_matrices_is_tested_on_the_other_one(fit):
    X, y = PATIENTS[["age", "pressure"]].to_numpy(), (PATIENTS.outcome == "ill").to_numpy(int)
    savemat("a.mat", {"X": X[:40], "y": y[:40, None], "Xval": X[40:], "yval": y[40:, None]})
    savemat("b.mat", {"X": X[40:], "y": y[40:, None]})
    assert fit("a.mat", "--test", "a.mat") == fit("a.mat", "--test", "b.mat")


@pytest.mark.parametrize("options", [{}, {"model": "logistic"}])
@pytest.mark.parametrize("name", ["moons", "clusters"])
def test_exported_points_serve_as_a_training_file_and_as_a_test_file(fit, tmp_path, name, options):
    exported = sample(name, 31, **options)
    trained = TrainedModel.of(exported, run_to_end(train(exported.data, exported.options)))
    (tmp_path / "points.csv").write_bytes(points_csv(trained))
    assert fit("points.csv")["features"] == ["x₁", "x₂"]
    other_draw = replace(exported.sample_spec, size=90, seed=7)
    (tmp_path / "a.json").write_bytes(scene_file(with_sample(exported, other_draw)))
    assert fit("a.json", "--test", "points.csv")["test_accuracy"] > 0.7


def test_a_model_that_did_not_converge_writes_nothing(fit, tmp_path):
    (tmp_path / "a.csv").write_text(noise_csv(40, 2, seed=0))
    stuck = ["a.csv", "--tol", "1e-300"]
    assert not fit(*stuck)["converged"]
    fit(*stuck, "--save-model", "m", status=2)
    fit(*stuck, "--predict", "a.csv", "--output", "out.csv", status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_scene_is_scored_at_its_threshold(fit, tmp_path):
    scene = replace(scene_of_file(tmp_path / saved(PATIENTS[:40])), threshold=-50.0)
    (tmp_path / "a.json").write_bytes(scene_file(scene))
    figures = fit("a.json", "--cv", "4", "--test", saved(PATIENTS[40:], "b.csv"))
    is_well = PATIENTS.outcome == "well"
    assert figures["accuracy"] == figures["cv_accuracy"] == pytest.approx(is_well[:40].mean())
    assert figures["test_accuracy"] == is_well[40:].mean()


def test_a_scene_is_tested_on_the_rows_that_it_has_set_aside(fit, tmp_path):
    name = saved(PATIENTS)
    (tmp_path / "a.json").write_bytes(scene_file(hold_out(scene_of_file(tmp_path / name))))
    assert fit("a.json")["test_accuracy"] == fit(name, "--holdout", "0.3")["test_accuracy"]


def test_a_row_without_any_value_gets_no_prediction_even_if_gaps_are_filled(fit, tmp_path):
    (tmp_path / "new.csv").write_text("age,pressure,pulse\n90,,\n,,\n20,100,70\n")
    fit(saved(PATIENTS), "--fill-missing", "--predict", "new.csv", "--output", "out.csv")
    predictions = pd.read_csv("out.csv", skip_blank_lines=False).prediction
    assert predictions.isna().tolist() == [False, True, False]
    assert "no prediction for 1 row" in fit.notes


@pytest.mark.parametrize("name", ["MRN", "passport number"])
def test_a_record_number_is_no_feature(fit, name):
    numbers = np.random.default_rng(0).choice(900_000, len(PATIENTS), replace=False) + 100_001
    assert name not in fit(saved(PATIENTS.assign(**{name: numbers})))["features"]


def test_a_leave_one_out_error_far_beyond_chance_is_explained(fit, tmp_path):
    (tmp_path / "noise.csv").write_text(noise_csv(30, 400, 0))
    assert fit("noise.csv", "--cv", "loo")["cv_accuracy"] < 0.3
    assert "worse than guessing" in fit.notes
    fit(saved(PATIENTS), "--cv", "loo")
    assert "worse than guessing" not in fit.notes


def test_a_regression_is_compared_with_answering_the_mean(capsys):
    frame = FRAMES["two numbers"]
    assert main(["fit", saved(frame[:40]), "--test", saved(frame[40:], "b.csv")]) == 0
    rmse = np.sqrt(((frame.pressure[40:] - frame.pressure[:40].mean()) ** 2).mean())
    assert f"Always answering the mean has an RMSE of {rmse:.6g}." in capsys.readouterr().out
