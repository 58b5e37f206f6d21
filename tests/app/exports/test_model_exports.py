"""The window exports the model that it shows, and never one that did not converge."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.data.writers.trained import TrainedModel
from svmstudio.scene.document.settings import DisplayOptions
from svmstudio.svm.kernels import Polynomial
from tests.data.writers.cases import needs_libsvm, run
from tests.support.scenes import sample, scene_of


def save_model(app, path):
    app.menu("The model, for svm-predict")
    app.answer(path)


@needs_libsvm
def test_a_model_works_on_a_file_whose_indices_start_at_0_and_have_gaps(app, tmp_path):
    random = np.random.default_rng(0)
    labels = np.resize([-1, 1], 40)
    points = (random.normal(size=(40, 2)) + labels[:, None]).round(1) * [100, 1] + [300, 0]
    lines = (f"{y} 0:{a:g} 3:{b:g}\n" for y, (a, b) in zip(labels, points, strict=True))
    (tmp_path / "train.libsvm").write_text("".join(lines))
    app.drop(tmp_path / "train.libsvm")
    app.until(lambda: len(app.scene.points) == 40 and app.scene.title == "train.libsvm")
    app.settle()
    save_model(app, tmp_path / "m.model")
    app.until(lambda: "svm-scale -r m.model.range" in app.status)
    scaled = run(tmp_path, "svm-scale", "-r", "m.model.range", "train.libsvm")
    (tmp_path / "scaled").write_bytes(scaled)
    run(tmp_path, "svm-predict", "scaled", "m.model", "out")
    assert np.array_equal(np.loadtxt(tmp_path / "out") != labels, app.frame.report.wrong)
    without_file = TrainedModel.of(replace(app.scene, source=None), app.frame.report.fitted)
    assert without_file.file_numbers == TrainedModel.of(app.scene, without_file.fitted).file_numbers


@pytest.mark.parametrize("probability", [False, True])
def test_the_model_has_probabilities_if_they_are_shown(launch, tmp_path, probability):
    app = launch(replace(sample("overlapping"), show=DisplayOptions(probability=probability)))
    save_model(app, tmp_path / "m.model")
    app.until(lambda: "Saved m.model" in app.status)
    assert ("probA" in (tmp_path / "m.model").read_text()) == probability


@pytest.fixture
def unconverged(launch):
    points = np.random.default_rng(0).normal(size=(20, 2)) * 1e3
    app = launch(scene_of(points, np.arange(20) % 2, kernel=Polynomial(degree=5), C=1e4))
    app.settle()
    assert not app.frame.report.fitted.converged
    return app


def test_an_unconverged_model_is_not_saved(unconverged, tmp_path):
    save_model(unconverged, tmp_path / "m.model")
    unconverged.until(lambda: "before it converged" in unconverged.status)
    assert not (tmp_path / "m.model").exists()


def test_an_unconverged_model_predicts_no_file(unconverged, tmp_path):
    (tmp_path / "new.csv").write_text("u,v\n1,2\n3,4\n")
    unconverged.menu("Predict a file")
    unconverged.answer(tmp_path / "new.csv")
    unconverged.answer(tmp_path / "out.csv")
    unconverged.until(lambda: "before it converged" in unconverged.status)
    assert not (tmp_path / "out.csv").exists()


def test_a_blank_row_keeps_its_place_among_the_predictions(app, tmp_path):
    (tmp_path / "new.csv").write_text("u,v\n1,2\n,\n3,4\n")
    app.menu("Predict a file")
    app.answer(tmp_path / "new.csv")
    app.answer(tmp_path / "out.csv")
    app.until(lambda: "Saved 2 predictions" in app.status)
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [bool(row["prediction"]) for row in rows] == [True, False, True]


@pytest.mark.parametrize(
    "ids",
    [["007", "008", "010"], [str(10**18 + k) for k in range(3)], ["007", "A-1", "B-2"]],
    ids=["zeros", "long", "mixed"],
)
def test_predictions_give_the_ids_as_they_were_typed(app, tmp_path, ids):
    lines = [f"{each},{k}.5,{k}.25\n" for k, each in enumerate(ids)]
    (tmp_path / "new.csv").write_text("id,u,v\n" + "".join(lines))
    app.menu("Predict a file")
    app.answer(tmp_path / "new.csv")
    app.answer(tmp_path / "out.csv")
    app.until(lambda: "Saved 3 predictions" in app.status)
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [row["id"] for row in rows] == ids
