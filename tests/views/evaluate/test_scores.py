"""The Evaluate tab's class scores, threshold and comparison, and predicting a file."""

import csv
import re

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from svmstudio.base import percent
from svmstudio.data.samples.bayes import with_fresh_tests
from svmstudio.data.samples.samples import with_sample
from svmstudio.scene.document.scene import SampleSpec, Scene
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.nested import Tuning
from svmstudio.scene.validation.splits import folds_of
from svmstudio.svm.kernels import Rbf
from svmstudio.workbench.drawing.shapes import Lines
from tests.scene.validation import brute
from tests.support.scenes import options_for, sample


@pytest.fixture
def app(launch):
    scene = with_fresh_tests(sample("overlapping", 100, kernel=Rbf(0.5), tol=1e-8))
    return launch(scene, view="roc", size=(1400, 900))


def card(app, name):
    widget = app.find(name)
    app.settle()
    return " ".join(re.sub("<[^>]*>", " ", widget.text()).split())


def validated_values(scene, peer):
    splits = brute.splits_of(scene.data, folds_of(scene.data, Validation()))
    return cross_val_predict(
        peer, scene.points, scene.labels, cv=splits, method="decision_function"
    )


def test_the_threshold_is_chosen_on_validation_folds_and_judged_on_test_points(app):
    scene, peer = app.scene, SVC(gamma=0.5, tol=1e-8)
    view, f = app.chart, validated_values(scene, peer)
    app.settle()
    folds = folds_of(scene.data, Validation())
    area = np.mean([metrics.roc_auc_score(scene.labels[rows], f[rows]) for rows in folds])
    assert f"curve is {area:.3f}" in app.finding
    app.drag((0, 0.3), (0.2, 0.95), view=view)
    threshold = app.scene.threshold
    assert threshold < 0 and np.mean(f[scene.labels == 1] >= threshold) >= 0.8
    truth, test_f = (
        scene.tests.labels,
        peer.fit(scene.points, scene.labels).decision_function(scene.tests.points),
    )
    predicted = test_f >= threshold
    found, positives = (predicted & (truth == 1)).sum(), (truth == 1).sum()
    assert f"it finds {found} of {positives}" in app.finding
    app.press("Result")
    app.press("Scores")
    words = card(app, "More scores")
    cells = [word for word in app.words(app.chart).split() if word.isdigit()]
    assert list(map(int, cells)) == metrics.confusion_matrix(truth, predicted).ravel().tolist()
    assert (
        f"balanced error is {percent(1 - metrics.balanced_accuracy_score(truth, predicted))}"
        in words
    )
    assert (
        f"B {percent(metrics.precision_score(truth, predicted))} "
        f"{percent(metrics.recall_score(truth, predicted))}" in words
    )
    accent = app.session.theme.accent
    (line,) = (
        s for s in app.canvas.plot().shapes if isinstance(s, Lines) and s.stroke.colour == accent
    )
    np.testing.assert_allclose(peer.decision_function(np.vstack(line.paths)), threshold, atol=0.01)
    assert app.scene.problem_key == scene.problem_key


def test_tuning_by_balanced_error_takes_the_cell_that_the_map_marks(app):
    app.press("Tune view")
    app.press("Options")
    app.press("Tune by balanced error")
    app.settle()
    error_map = app.session.jobs.latest("map")
    app.press("Tune by cross-validation")
    app.until(lambda: "balanced error in cross-validation" in app.status)
    scene, cell = app.scene, error_map.chosen
    assert scene.options == error_map.setting(scene.options, *cell)
    f = validated_values(scene, SVC(C=scene.options.C, gamma=scene.options.kernel.gamma, tol=1e-8))
    assert error_map.errors[cell] == pytest.approx(
        1 - metrics.balanced_accuracy_score(scene.labels, f >= 0)
    )


def test_the_kernels_are_compared_on_the_same_folds_and_one_is_used(launch):
    app = launch(sample("circles", 40), view="kernels")
    app.press("Tune each kernel")
    app.until(lambda: "Once tuned" in app.finding)
    app.settle()
    assert app.words(app.chart).count("±") == 4
    comparison = app.session.jobs.latest("comparison")
    errors = {tuned.options.kernel.name: tuned.error for tuned in comparison.results}
    assert errors["poly"] <= 0.05 and errors["linear"] > 0.25
    app.click(app.chart.painted.plot.targets[1][0].centre, view=app.chart)
    app.settle()
    assert app.scene.options.kernel.name == "poly"
    assert Tuning.of(app.scene).names == ("C", "degree")
    assert app.session.jobs.latest("comparison") is comparison


def test_a_file_is_predicted_from_the_window(app, tmp_path):
    (tmp_path / "new.csv").write_text("u,v\n-1,0.5\n,1\n1.5,-1\n0.25,2\n")
    app.menu("Predict a file")
    app.answer(tmp_path / "new.csv")
    app.answer(tmp_path / "out.csv")
    app.until(lambda: "Saved 3 predictions" in app.status)
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    peer = SVC(gamma=0.5).fit(app.scene.points, np.array(app.scene.classes)[app.scene.labels])
    first, *others = peer.predict([[-1, 0.5], [1.5, -1], [0.25, 2]])
    assert [row["prediction"] for row in rows] == [first, "", *others]
    assert float(rows[0][f"p({first})"]) > 0.5


def test_the_test_view_leads_to_a_prediction(launch):
    app = launch(sample("moons", 30), view="test")
    app.press("Predict a new case")
    assert "the model predicts" in app.finding


@pytest.mark.parametrize(
    ("C", "gamma", "verdict"),
    [(0.01, 0.1, "underfits"), (1.0, 2.0, "does about as well"), (1e5, 2.0, "overfits")],
)
def test_the_curves_judge_the_present_setting(launch, C, gamma, verdict):
    scene = Scene(requested_options=options_for(kernel=Rbf(gamma), C=C))
    app = launch(with_sample(scene, SampleSpec("moons", 300, 0.5)), view="curves")
    assert f"Your C {verdict}" in app.finding


def test_a_larger_c_than_the_best_is_never_said_to_underfit(launch):
    assert "at C = 1.8. Your C does worse in validation." in launch(view="curves").finding


def test_the_curves_say_that_a_narrow_kernel_overfits_whatever_c_is(launch):
    app = launch(sample("moons", 80, kernel=Rbf(200.0), C=1000.0), view="curves")
    assert "Your C does about as well. But the model overfits" in app.finding
    assert "A smoother kernel may help" in app.finding
