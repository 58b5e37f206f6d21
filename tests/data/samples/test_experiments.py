"""Every column of an experiment's table equals scikit-learn's, on the same splits."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR, NuSVC

from svmstudio.base import InputError, run_to_end
from svmstudio.base.slices import mapped, quietly
from svmstudio.data.columns.reloading import hold_out
from svmstudio.data.samples import experiments
from svmstudio.data.samples.draws import Draws
from svmstudio.data.samples.experiments import judging_weight, tabulated, variants_in_window
from svmstudio.scene.document import edits, priors
from svmstudio.scene.document.experiment import Experiment, Judge, Quantity, Varied
from svmstudio.scene.document.keywords import with_keywords
from svmstudio.scene.document.scene import Tests as PointsToTest
from svmstudio.scene.validation import experimenting
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines import penalties
from svmstudio.svm.machines.scaling import Scale
from tests.support.oracles import gram
from tests.support.scenes import sample
from tests.support.tables import measurements, scene_of_table

PENALTIES, WIDTHS = Varied("C", (10.0, 0.3, 1.0)), Varied("gamma", (0.1, 1.0))
Q = Quantity


def table_scene(label="kind", classes=("7", ""), **keywords):
    text = measurements(70).to_csv(index=False)
    scene = scene_of_table(text, "u,v,w", label, classes=classes if label == "kind" else ())
    scene = with_keywords(
        edits.set_scale(scene, Scale.STANDARD), {"gamma": 0.4, "tol": 1e-7, **keywords}
    )
    return replace(scene, recipe=replace(scene.recipe, sized={}))


def with_test_points(scene):
    other = scene_of_table(
        measurements(40, 1).to_csv(index=False), "u,v,w", "kind", classes=("7", "")
    )
    return replace(scene, tests=PointsToTest(other.points, other.labels, "a file"))


def table_of(scene, experiment):
    work = tabulated(
        scene,
        experiment,
        variants_in_window(scene, experiment),
        judging_weight(scene, experiment),
        True,
    )
    return run_to_end(quietly(work))[0]


def peer_columns(draw, model, size):
    """One repeat of one setting."""

    def fitted(setup):
        data = (setup if size is None else setup.take(setup.part(size, setup.validation.seed))).data
        return data, make_pipeline(StandardScaler(), clone(model)).fit(data.points, truth(data))

    def truth(data):
        return data.values if data.labels is None else data.labels

    def losses(pipeline, data):
        predicted = pipeline.predict(data.points)
        return (predicted - data.values) ** 2 if data.labels is None else predicted != data.labels

    def error(each):
        return each.mean() if each.dtype == bool else np.sqrt(each.mean())

    training, pipeline = fitted(draw.setup)
    machine, own = pipeline[-1], losses(pipeline, training)
    columns = {Q.ROWS: len(training), Q.SUPPORT: len(machine.support_), Q.TRAINING: error(own)}
    columns |= {Q.TRAINING_COUNT: own.sum(), Q.ALPHA_SUM: np.abs(machine.dual_coef_).sum()}
    if len(machine.dual_coef_) == 1:
        c, vectors = machine.dual_coef_[0], machine.support_vectors_
        squared = c @ gram(vectors, vectors, machine.kernel, machine.gamma) @ c
        gain = np.abs(c).sum()
        if training.labels is None:
            gain = c @ training.values[machine.support_] - machine.epsilon * gain
        columns[Q.NORM] = np.sqrt(squared)
        if not isinstance(machine, NuSVC):
            columns[Q.OBJECTIVE] = gain - squared / 2
            columns[Q.BOUNDED] = np.isclose(np.abs(c), machine.C).sum()
    if draw.folds:
        parts = [
            losses(fitted(draw.setup.without(rows))[1], draw.setup.data.take(rows))
            for rows in draw.folds
        ]
        pooled = np.concatenate(parts)
        columns |= {Q.VALIDATION: error(pooled), Q.VALIDATION_COUNT: pooled.sum()}
        columns[Q.VALIDATION_SPREAD] = np.std([error(part) for part in parts])
    if (test := draw.test) is not None:
        own = losses(pipeline, test)
        columns |= {Q.TEST: error(own), Q.TEST_COUNT: own.sum()}
        if test.labels is not None:
            columns[Q.TEST_BALANCED] = 1 - balanced_accuracy_score(
                test.labels, pipeline.predict(test.points)
            )
            columns[Q.TEST_AREA] = roc_auc_score(
                test.labels, pipeline.decision_function(test.points)
            )
    return columns


def peer_table(scene, experiment, model):
    draws, runs = Draws(scene, experiment, None), []
    for draw in map(draws, range(experiment.repeats)):
        settings = [dict(zip(experiment.names, each, strict=True)) for each in experiment.settings]
        sizes = [setting.pop("rows", None) for setting in settings]
        models = [clone(model).set_params(**setting) for setting in settings]
        runs.append(list(map(peer_columns, [draw] * len(sizes), models, sizes)))
    values = {name: np.array([[each[name] for each in run] for run in runs]) for name in runs[0][0]}
    columns = {name: each.mean(axis=0) for name, each in values.items()}
    if experiment.repeats > 1:
        for error, spread in ((Q.VALIDATION, Q.VALIDATION_SPREAD), (Q.TEST, Q.TEST_SPREAD)):
            columns |= {spread: values[error].std(axis=0)} if error in values else {}
        judged = values[Q.TEST if experiment.judge == Judge.TESTS else Q.VALIDATION]
        columns[Q.WINS] = np.bincount(judged.argmin(axis=1), minlength=judged.shape[1])
    return columns


RBF = SVC(gamma=0.4, tol=1e-8)
CASES = {
    "folds": (table_scene, Experiment((PENALTIES, WIDTHS)), RBF),
    "repeated folds, with a test file": (
        lambda: with_test_points(table_scene()),
        Experiment((WIDTHS, PENALTIES), Judge.FOLDS, 4, 5),
        RBF,
    ),
    "repeated splits": (
        lambda: hold_out(table_scene(kernel="linear")),
        Experiment((PENALTIES,), Judge.TESTS, repeats=6),
        SVC(kernel="linear", tol=1e-8),
    ),
    "a split beside a test file": (
        lambda: with_test_points(table_scene()),
        Experiment((WIDTHS,), Judge.SPLIT, repeats=4),
        RBF,
    ),
    "leave-one-out": (table_scene, Experiment((WIDTHS,), Judge.LEAVE_ONE_OUT), RBF),
    "given folds": (
        lambda: replace(table_scene(), given_folds=np.arange(70) % 4 - 1),
        Experiment((PENALTIES,), Judge.GIVEN_FOLDS),
        RBF,
    ),
    "rows": (table_scene, Experiment((Varied("rows", (12, 40, 70)), WIDTHS), repeats=3), RBF),
    "three classes": (lambda: table_scene(classes=()), Experiment((PENALTIES,), repeats=2), RBF),
    "ν": (
        lambda: table_scene(model="nu-svc"),
        Experiment((Varied("nu", (0.3, 0.5)),), repeats=2),
        NuSVC(gamma=0.4, tol=1e-8),
    ),
    "regression": (
        lambda: hold_out(table_scene("amount", epsilon=0.2)),
        Experiment((PENALTIES,), Judge.FOLDS, 3, 2),
        SVR(gamma=0.4, epsilon=0.2, tol=1e-8),
    ),
}


@pytest.mark.parametrize("shares_rows", [True, False])
@pytest.mark.parametrize("name", CASES)
def test_every_column_equals_scikit_learn_s(monkeypatch, name, shares_rows):
    if not shares_rows:  # This is the way in which large data goes.
        monkeypatch.setattr(penalties, "_MAX_POINTS", 0)
    make_scene, experiment, model = CASES[name]
    scene = make_scene()
    table, wanted = table_of(scene, experiment), peer_table(scene, experiment, model)
    unchecked = {Q.BOUNDED, Q.OBJECTIVE} if name in ("three classes", "ν") else set()
    assert table.columns.keys() - wanted.keys() == unchecked
    assert table.judged in table.columns
    for quantity in table.columns.keys() - unchecked:
        np.testing.assert_allclose(
            table.columns[quantity], wanted[quantity], rtol=2e-4, atol=1e-9, err_msg=quantity
        )


def test_a_repeat_sets_aside_the_rows_that_its_seed_would():
    for scene in (table_scene(), edits.delete_points(sample("moons"), np.array([0]))):
        draws = Draws(hold_out(scene), Experiment((PENALTIES,), Judge.TESTS, repeats=3), None)
        other = hold_out(replace(scene, validation=replace(scene.validation, seed=2)))
        np.testing.assert_array_equal(draws(2).test.points, other.tests.points)
        np.testing.assert_array_equal(draws(2).setup.data.points, other.points)
        assert not np.array_equal(draws(1).test.points, other.tests.points)


def test_a_generated_sample_is_drawn_afresh_unless_it_was_edited():
    scene, experiment = hold_out(sample("moons")), Experiment((PENALTIES,), Judge.TESTS, repeats=3)
    draws = list(map(Draws(scene, experiment, None), range(3)))
    np.testing.assert_array_equal(draws[0].setup.data.points, scene.points)
    xs = np.concatenate([data.points[:, 0] for d in draws for data in (d.setup.data, d.test)])
    assert len(np.unique(xs)) == len(xs) == 3 * 90
    larger = Experiment((Varied("rows", (20, 300)),), Judge.TESTS)
    assert table_of(scene, larger).columns[Q.ROWS].tolist() == [20, 300]
    with pytest.raises(InputError, match="only 61 training rows"):
        table_of(edits.delete_points(scene, np.array([0])), larger)


def test_with_class_weights_the_weighted_error_decides():
    scene = with_test_points(table_scene(class_weight="balanced"))
    table = table_of(scene, Experiment((Varied("C", (0.01, 1.0)),), Judge.TESTS))
    assert table.judged == Q.WEIGHTED_TEST
    np.testing.assert_allclose(table.columns[Q.WEIGHTED_TEST], table.columns[Q.TEST_BALANCED])


def test_artificial_copies_never_give_their_originals_away():
    noise = replace(sample("overlapping", 60), labels=np.random.default_rng(0).integers(0, 2, 60))
    scene = with_keywords(
        priors.with_copies(noise, np.arange(60), 0, False), {"gamma": 500, "C": 100}
    )
    table = table_of(scene, Experiment((Varied("C", (100.0,)),)))
    assert table.columns[Q.VALIDATION][0] > 0.3


def test_a_setting_without_a_solution_leaves_the_others():
    scene = sample("overlapping", kernel=Linear())
    table = table_of(scene, Experiment((Varied("C", (np.inf, 1.0)),), repeats=2))
    assert np.isnan(table.columns[Q.VALIDATION]).tolist() == [True, False]
    assert table.columns[Q.WINS].tolist() == [0, 2]
    assert "not separable by a straight line" in table.failure
    with pytest.raises(InputError, match="None of these settings has a solution"):
        table_of(scene, Experiment((Varied("C", (np.inf,)),)))


def test_the_table_fills_in_and_ends_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(experimenting, "_SECONDS_BETWEEN_RESULTS", 0)
    monkeypatch.setattr(experimenting, "_MIN_WORK_FOR_THREADS", 0)
    scene, experiment = table_scene("amount"), Experiment((PENALTIES,), repeats=8)
    finals, partial = [], []
    for threads in (1, 5):
        monkeypatch.setattr(experiments, "cores", lambda threads=threads: threads)
        work = tabulated(scene, experiment, variants_in_window(scene, experiment), None)
        finals.append(run_to_end(mapped(work, partial.append))[0])
    assert any(0 < table.progress < 1 for table in partial)
    assert finals[0].repeats(finals[1])
