"""--holdout, --predict and the advice on useless models."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import svmstudio
from svmstudio.app.cli.main import main
from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.rows import rows_to_hold_out
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.data.tables.reading import read_table
from svmstudio.scene.validation.held_out import hold_out
from tests.support.scenes import sample
from tests.support.solved import solution_of
from tests.support.tables import scene_of_table

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(120, 3)).round(3)
Y = np.where(X[:, 0] + RANDOM.normal(size=120) > 0.7, "ill", "well")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.csv", ["u", "v", "w", "class"], np.column_stack([X, Y]))


def write(name, header, rows):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows] if header else rows)


def read(name="out.csv"):
    with open(name, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


@pytest.fixture
def fit(capsys):
    def fit(words, status=0):
        assert main(["fit", *words.split(), "--json"]) == status
        output, notes = capsys.readouterr()
        return json.loads(output or "{}") | {"notes": notes}

    return fit


def held_out(tmp_path, features=None):
    table = read_table(tmp_path / "a.csv")
    return rows_to_hold_out(table, choose(table, features, "class"), 0.25)


def test_a_holdout_is_stratified_and_scored_as_scikit_learn_does(fit, tmp_path):
    result, test = fit("a.csv --holdout 0.25 --scale standard --tol 1e-8"), held_out(tmp_path)
    assert all(abs((Y[test] == k).sum() - (k == Y).sum() / 4) <= 0.5 for k in ("ill", "well"))
    np.testing.assert_array_equal(test, held_out(tmp_path, "w"))
    peer = make_pipeline(StandardScaler(), SVC(gamma="auto", tol=1e-8))
    predicted = peer.fit(np.delete(X, test, 0), np.delete(Y, test)).predict(X[test])
    assert result["rows"] == 120 - len(test) and result["test_accuracy"] == np.mean(
        predicted == Y[test]
    )
    assert result["test_balanced_accuracy"] == pytest.approx(
        metrics.balanced_accuracy_score(Y[test], predicted)
    )
    assert result["test_auc"] == pytest.approx(
        metrics.roc_auc_score(Y[test], peer.decision_function(X[test]))
    )


def test_the_test_rows_cannot_influence_the_model(fit, tmp_path):
    test, results = held_out(tmp_path), []
    for shift in (0, 1000):
        rows = np.column_stack([X, Y]).astype(object)
        rows[test, :3] = X[test] * (1 + shift) + shift
        rows[::7, 1] = ""
        write("a.csv", ["u", "v", "w", "class"], rows)
        results.append(fit("a.csv --holdout 0.25 --scale standard --fill-missing --tune"))
    for key in ("means", "b", "dual_objective", "tuned"):
        assert results[0][key] == results[1][key]
    assert results[0]["test_auc"] != results[1]["test_auc"]


def test_regression_and_scenes_can_hold_rows_out(fit, tmp_path):
    assert fit("a.csv --features u,v --label w --holdout 0.5")["test_rmse"] > 0.5
    (tmp_path / "s.json").write_bytes(scene_file(sample("moons", 40)))
    assert fit("s.json --holdout 0.25")["rows"] == 30


def test_each_new_row_gets_its_prediction_in_order(fit):
    new = X[:6].astype(object)
    new[2, 1] = ""
    write("new.csv", ["w", "note", "v", "u"], [[w, "x", v, u] for u, v, w in new])
    assert (
        "no prediction for 1 row"
        in fit("a.csv --predict new.csv --output out.csv --probability")["notes"]
    )
    header, *rows = read()
    model, kept = svmstudio.fit(X, Y, probability=True), [0, 1, 3, 4, 5]
    assert header == ["prediction", "p(ill)", "p(well)"] and rows.pop(2) == [""] * 3
    assert [row[0] for row in rows] == model.predict(X[kept]).tolist()
    np.testing.assert_allclose(np.array(rows)[:, 1:].astype(float), model.predict_proba(X[kept]))
    fit("a.csv --predict new.csv --output out.csv")
    assert len(read()) == 7 and read()[3] == [""]
    fit("a.csv --predict new.csv --output out.csv --fill-missing")
    assert read()[3][0] in ("ill", "well")


@pytest.mark.parametrize("has_label", [False, True])
def test_files_without_a_header_are_matched_by_position(fit, has_label):
    write("a.csv", None, np.column_stack([X, Y]))
    write("new.csv", None, np.column_stack([X, Y])[:40, : 3 + has_label])
    fit("a.csv --predict new.csv --output out.csv")
    assert [row[0] for row in read()[1:]] == svmstudio.fit(X, Y).predict(X[:40]).tolist()


def test_a_scene_predicts_a_file(fit, tmp_path):
    (tmp_path / "s.json").write_bytes(scene_file(scene := sample("sinc", model="svr", tol=1e-8)))
    write("new.csv", ["x"], [[0.5], [-1.25], [2.5]])
    fit("s.json --predict new.csv --output out.csv")
    expected = solution_of(scene).expansion(np.array([[0.5], [-1.25], [2.5]]))
    np.testing.assert_allclose(np.array(read()[1:], float)[:, 0], expected, atol=1e-6)


def test_a_label_cannot_become_a_formula(fit):
    write(
        "a.csv", ["u", "v", "w", "class"], np.column_stack([X, np.where(Y == "ill", "=A1", "b,c")])
    )
    fit("a.csv --predict a.csv --output out.csv --probability")
    assert {row[0] for row in read()} == {"prediction", "'=A1", "b,c"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--holdout 0.3 --test a.csv", "only one"),
        ("--holdout 30", "between 0 and 1"),
        ("--holdout 0.3 --model kpca", "Leave out --holdout"),
        ("--predict a.csv", "--output"),
        ("--probability", "only with --predict"),
        ("--predict new.csv --output new.csv", "new.csv"),
        ("--predict new.csv --output ./a.csv", "a.csv"),
        ("--predict new.csv --output m --save-model m", "same file"),
        ("--predict new.csv --output o --model one-class --probability", "need classes"),
        ("--predict short.csv --output o", "no column w"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(fit, tmp_path, words, message):
    write("new.csv", ["u", "v", "w"], X)
    write("short.csv", ["u", "v"], X[:, :2])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert message in fit(f"a.csv {words}", status=2)["notes"]
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize("units", [(900, 700, 800), (1, 40, 1)])
def test_a_gamma_that_does_not_suit_the_units_is_pointed_out_until_a_scaling_is_chosen(fit, units):
    assert "--scale" not in fit("a.csv --gamma 0.3")["notes"]
    write("a.csv", ["u", "v", "w", "class"], np.column_stack([X * units, Y]))
    assert "--scale standard" in fit("a.csv --gamma 0.3")["notes"]
    for how in ("none", "standard"):
        assert "--scale" not in fit(f"a.csv --gamma 0.3 --scale {how}")["notes"]


@pytest.mark.parametrize("unit", [1e-3, 1e4])
def test_a_flat_regression_names_flags_that_cure_it(fit, unit):
    write("a.csv", ["dose", "response"], np.column_stack([X[:, 0], unit * np.sin(X[:, 0])]))
    command = "a.csv --features dose --label response"
    flags = fit(f"{command} -C 1")["notes"].rpartition("try ")[2].strip().removesuffix(".")
    cured = fit(f"{command} {flags}")
    assert "--epsilon" in flags and cured["rmse"] < 0.1 * unit and "flat" not in cured["notes"]


def test_tuning_copes_with_a_rare_class(fit):
    write("a.csv", ["u", "v", "w", "class"], np.column_stack([X, ["moth", "moth", "wasp", *Y[3:]]]))
    assert "C" in fit("a.csv --tune")["tuned"]


def test_a_scene_predicts_with_its_threshold_and_fills_gaps(fit, tmp_path):
    scene = scene_of_table((tmp_path / "a.csv").read_text(), "all", "class")
    (tmp_path / "s.json").write_bytes(scene_file(replace(scene, threshold=-50.0)))
    write("new.csv", ["u", "v", "w", "class"], [[3, 0, 0, "ill"], [3, "", 0, "ill"]])
    fit("s.json --predict new.csv --output out.csv --fill-missing")
    assert read() == [["prediction"], [scene.classes[1]], [scene.classes[1]]]
    assert scene.classes[1] == "well"
    write("new.csv", ["u", "v", "w", "class"], [[3, 0, 0, "ill"], [3, "", 0, "well"]])
    assert fit("s.json --test new.csv --fill-missing")["test_accuracy"] == 0.5


def test_a_scene_is_split_with_its_own_seed(fit, tmp_path):
    scene = sample("moons", 60)
    scene = replace(scene, validation=replace(scene.validation, seed=7, share=0.4))
    (tmp_path / "s.json").write_bytes(scene_file(scene))
    expected = solution_of(hold_out(scene)).objective
    assert fit("s.json --holdout 0.4")["dual_objective"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("typed", ["WELL", "well.", "ｗｅｌｌ"])
def test_a_label_that_was_typed_in_another_way_is_pointed_out(fit, typed):
    write("b.csv", ["u", "class"], [[0, "ill"], [1, "well"], [2, typed], [3, "ill"]])
    assert "were kept as separate classes" in fit("b.csv")["notes"]


@pytest.mark.parametrize("tol", ["1e-3", "1e-9"])
def test_a_constant_f_ranks_no_point_by_the_solver_s_own_error(tmp_path, capsys, tol):
    """A ring around a smaller class has no better line than none, so the best w is 0."""
    points = np.random.default_rng(0).normal(size=(300, 2))
    labels = np.hypot(*points.T) < 0.8
    np.savetxt(path := tmp_path / "ring.csv", np.column_stack([points, labels]), "%g", ",")
    flags = "--kernel", "linear", "--holdout", "0.5", "--tol", tol, "--json"
    assert main(["fit", str(path), *flags]) == 0
    result = json.loads(capsys.readouterr().out)
    assert np.abs(result["w"]).max() < 1e-2
    assert result["test_auc"] == 0.5
