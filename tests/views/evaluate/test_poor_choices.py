"""A poor setting that counts as chosen must not be given the error that tuning would reach."""

import json
import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.app.cli.main import main
from svmstudio.base.slices import quietly, run_to_end
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.scene.document import edits
from svmstudio.scene.document.experiment import Quantity
from svmstudio.scene.validation.choosing import search_scene, with_chosen_cell
from svmstudio.scene.validation.nested import NestedEstimate, Tuning, honest_estimate_of
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.scene.validation.varying import with_row
from svmstudio.svm.kernels import Rbf
from svmstudio.views.evaluate.experiment_job import finished_table
from svmstudio.views.evaluate.maths.learning_curve import learning_curve
from svmstudio.views.evaluate.maths.rivals import judge_our_machine
from tests.support.exporting import text_of
from tests.support.scenes import sample
from tests.support.tables import noise_csv, scene_of_file, scene_of_table


def finished(work):
    return run_to_end(quietly(work))


def ring(n_inside, n_outside):
    rng = np.random.default_rng(0)
    radii, angles = np.repeat([0.5, 2], [n_inside, n_outside]), rng.uniform(0, 7, 200)
    rows = (
        f"{r * np.cos(a)},{r * np.sin(a)},{'in' if r < 1 else 'out'}"
        for r, a in zip(radii, angles, strict=False)
    )
    return scene_of_table("\n".join(["u,v,class", *rows]))


def as_chosen(scene, C, gamma):
    scene = edits.set_options(edits.set_kernel(scene, Rbf(gamma)), C=C)
    return replace(scene, recipe=replace(scene.recipe, tuned={"C": C, "gamma": gamma}))


def peer_errors(scene):
    setup, peer = cv_setup_of(scene), SVC(C=scene.options.C, gamma=scene.options.kernel.gamma)
    return sum(
        (peer.fit(training.points, training.labels).predict(test.points) != test.labels).sum()
        for training, test in map(setup.split, setup.folds())
    )


@pytest.fixture
def poor():
    return as_chosen(ring(20, 40), C=0.001, gamma=1.0)


def test_the_views_judge_a_poor_choice_by_its_own_folds(launch, poor):
    assert peer_errors(poor) == 20
    app = launch(poor, view="test", size=(1400, 900))
    assert app.finding.startswith("40 of 60 points are right.")
    assert "was trained without it" in app.finding
    app.press("Folds")
    app.settle()
    assert "error is 33" in app.finding
    assert "expect" not in app.finding


def test_a_clicked_row_is_never_judged_better_than_its_table_says(launch, tmp_path):
    (path := tmp_path / "noise.csv").write_text(noise_csv(60, 2, seed=0))
    app = launch(scene_of_file(path), view="experiments", size=(1440, 900))
    table, kinds = finished_table(app.session), set()
    for row, error in enumerate(table.columns[Quantity.VALIDATION]):
        app.session.edit("Choose", partial(with_row, table=table, row=row))
        app.show("test")
        n_wrong, is_nested = 60 - int(app.finding.split()[0]), "partly luck" in app.finding
        assert n_wrong > round(60 * error) if is_nested else n_wrong == round(60 * error)
        kinds.add(is_nested)
        if is_nested:
            app.press("This setting")
            assert 60 - int(app.finding.split()[0]) == round(60 * error)
            assert "new cases may do worse" in app.finding and "expect" not in app.finding
            assert "expect" not in app.words(app.chart)
            app.press("Fair estimate")
            assert 60 - int(app.finding.split()[0]) == n_wrong
            (path := tmp_path / "scene.json").write_bytes(scene_file(app.scene))
            assert main(["fit", str(path), "--cv", "5", "--report", str(tmp_path / "r.pdf")]) == 0
            own = text_of(tmp_path / "r.pdf").partition("own answers")[2]
            (_, alarms), (misses, _) = re.findall(r"really \S+ (\d+) (\d+)", own)
            assert int(alarms) + int(misses) == round(60 * error)
            app.press("This setting")  # The next row must not inherit this.
    assert kinds == {True, False}


def test_the_command_and_its_report_judge_a_poor_choice_by_its_own_folds(poor, tmp_path, capsys):
    (path := tmp_path / "scene.json").write_bytes(scene_file(poor))
    assert main(["fit", str(path), "--cv", "5", "--json", "--report", str(tmp_path / "r.pdf")]) == 0
    assert json.loads(capsys.readouterr().out)["cv_accuracy"] == pytest.approx(40 / 60)
    text = text_of(tmp_path / "r.pdf")
    assert "40 of 60 points are right" in text and "tunes again" not in text


def test_so_do_the_rivals_and_the_learning_curve(poor):
    assert finished(judge_our_machine(poor)).validation_error == pytest.approx(1 / 3)
    assert finished(learning_curve(poor)).test[-1].mean() == pytest.approx(1 / 3)


def test_a_good_choice_keeps_the_nested_estimate_until_an_edit_spoils_it():
    scene = edits.set_kernel(sample("moons", 60), Rbf(1.0))
    scene = with_chosen_cell(scene, finished(search_scene(scene)))
    assert isinstance(finished(honest_estimate_of(scene)), NestedEstimate)
    spoiled = replace(scene, points=scene.points * 1000)
    assert Tuning.of(spoiled)
    assert finished(honest_estimate_of(spoiled)).error * 60 == pytest.approx(peer_errors(spoiled))


def test_a_choice_that_misses_a_rare_class_is_poor_by_the_balanced_error():
    scene = replace(as_chosen(ring(5, 95), C=0.001, gamma=1.0), balanced=True)
    assert finished(honest_estimate_of(scene)).error == pytest.approx(0.05)
