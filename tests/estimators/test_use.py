"""The estimators work wherever scikit-learn's own do."""

import pickle
import tracemalloc
import warnings

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn import svm
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import svmstudio
from svmstudio import estimators
from svmstudio.estimators import SVC, SVR, OneClassSVM
from tests.support.processes import python

X, Y = load_iris(return_X_y=True)
WEIGHTS = 1.0 + 4 * (Y == 1) + np.arange(150) % 2
# scikit-learn's own SVMs fail these too, because gamma="scale" takes no account of the weights.
EQUIVALENCE = {f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "may_fail"),
    [
        *((getattr(estimators, name)(), EQUIVALENCE) for name in ("SVC", "SVR", "NuSVR")),
        (OneClassSVM(), EQUIVALENCE),
        (estimators.NuSVC(), EQUIVALENCE | {"check_class_weight_classifiers"}),
        (estimators.NuSVC(kernel="linear"), EQUIVALENCE | {"check_class_weight_classifiers"}),
        (SVC(kernel="precomputed"), set()),
        (SVR(gamma=0.1, tol=1e-10), set()),
    ],
    ids=lambda value: "" if isinstance(value, set) else repr(value),
)
def test_scikit_learns_checks_pass(estimator, may_fail):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    failures = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40
    assert {name: error for name, error in failures.items() if name not in may_fail} == {}


def test_importing_the_package_loads_neither_library_and_the_estimators_load_no_svm(environment):
    program = (
        "import sys, svmstudio; print({'sklearn', 'PySide6'} & set(sys.modules))\n"
        "import svmstudio.estimators; print({'sklearn.svm', 'PySide6'} & set(sys.modules))"
    )
    assert python(environment, "-c", program).stdout.split() == ["set()", "set()"]


def test_a_search_over_a_pipeline_routes_the_weights():
    def scores(kind):
        with sklearn.config_context(enable_metadata_routing=True):
            scaler = StandardScaler().set_fit_request(sample_weight=False)
            machine = kind(tol=1e-8).set_fit_request(sample_weight=True)
            pipeline = make_pipeline(scaler, machine.set_score_request(sample_weight=True))
            search = GridSearchCV(pipeline, {"svc__C": [0.02, 1], "svc__kernel": ["rbf", "poly"]})
            return search.fit(X, Y, sample_weight=WEIGHTS).cv_results_["mean_test_score"]

    assert scores(SVC) == pytest.approx(scores(svm.SVC))


@pytest.mark.parametrize(
    ("points", "kernel"),
    [(X @ X.T, "precomputed"), (sparse.coo_array(X), "rbf"), (pd.DataFrame(X), "poly")],
    ids=["precomputed", "sparse", "DataFrame"],
)
def test_cross_validation_on_several_threads_gives_the_same_scores(points, kernel):
    with joblib.parallel_config("threading"):
        ours = cross_val_score(SVC(kernel=kernel, tol=1e-8), points, Y, n_jobs=2)
    assert ours == pytest.approx(cross_val_score(svm.SVC(kernel=kernel, tol=1e-8), points, Y))


def test_the_names_and_labels_of_a_data_frame_are_kept():
    table = pd.DataFrame(X, columns=list("abcd"))
    labels = pd.Series(np.array(["oak", "elm", "ash"])[Y], dtype="category")
    ours, theirs = SVC().fit(table, labels), svm.SVC().fit(table, labels)
    assert ours.feature_names_in_.tolist() == list("abcd")
    assert ours.predict(table).tolist() == theirs.predict(table).tolist()
    assert ours.predict(table).dtype == theirs.predict(table).dtype
    with pytest.raises(ValueError, match="same order"):
        ours.predict(table[list("dcba")])
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        ours.predict(X)
    assert not hasattr(ours.fit(X, labels), "feature_names_in_")


def test_a_kernel_function_gets_items_that_are_not_numbers_as_they_are():
    def shared_letters(left, right):
        return [[len(set(a) & set(b)) for b in right] for a in left]

    words, new = ["oak", "oat", "elm", "elk", "boa"], ["oaf", "eel"]
    ours, theirs = (
        kind(kernel=shared_letters, tol=1e-8).fit(words, [0, 0, 1, 1, 0]) for kind in (SVC, svm.SVC)
    )
    assert ours.decision_function(new) == pytest.approx(theirs.decision_function(new), abs=1e-6)
    assert ours.shape_fit_ == theirs.shape_fit_


def test_a_pickle_predicts_alike_and_leaves_out_what_can_be_derived():
    model = SVC(kernel="linear", probability=True).fit(X, Y)
    size = len(pickle.dumps(model._trained))
    vectors = model.support_vectors_
    assert len(pickle.dumps(model._trained)) == size
    copy = pickle.loads(pickle.dumps(model))
    assert copy.predict_proba(X).tolist() == model.predict_proba(X).tolist()
    assert copy.support_vectors_.tolist() == vectors.tolist()
    assert not hasattr(clone(model), "support_")


def test_wide_sparse_points_stay_sparse():
    random = np.random.default_rng(0)
    points = sparse.random(200, 100_000, 0.0005, "csr", random_state=random)
    y = np.arange(200) % 2
    tracemalloc.start()
    model = SVC().fit(points, y, sample_weight=np.arange(200) % 5)
    accuracy, vectors = model.score(points[1::5], y[1::5]), model.support_vectors_
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert accuracy == 1
    assert (vectors != points[model.support_]).nnz == 0
    assert peak < 8 * 200 * 100_000 / 4


@pytest.mark.parametrize("category", [ConvergenceWarning, svmstudio.ConvergenceWarning])
def test_stopping_early_gives_a_warning_that_either_library_can_filter(category):
    model = SVC(tol=1e-300)
    with pytest.warns(category, match="stopped before it converged"):
        assert model.fit(X, Y).fit_status_ == 1
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", category)
        model.fit(X, Y)


def test_a_pair_with_no_margin_gives_a_warning_and_leaves_the_other_pairs_useful():
    labels = np.where(Y == 0, 0, 1 + (np.arange(150) % 3 == 0))  # Classes 1 and 2 are mixed.
    with pytest.warns(ConvergenceWarning, match="collapses to zero"):
        model = estimators.NuSVC(nu=0.2, kernel="linear", probability=True).fit(X, labels)
    assert model.predict(X).tolist() == np.minimum(labels, 1).tolist()
    assert not model.coef_[2].any()
    assert model.predict_proba(X)[Y > 0, 1].mean() == pytest.approx(2 / 3, abs=0.05)


def test_a_failed_fit_leaves_no_earlier_model_behind():
    model = SVC().fit(X, Y)
    with pytest.raises(svmstudio.InputError, match="C must be"):
        model.set_params(C=-1).fit(X[:, :2], Y)
    with pytest.raises(NotFittedError):
        model.predict(X[:, :2])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"decision_function_shape": None}, "Choose ovr"),
        ({"gamma": "wide"}, "gamma must be"),
        ({"kernel": "gauss"}, "no kernel 'gauss'"),
        ({"probability": "yes"}, "True or False"),
        ({"class_weight": {0: -1}}, "class weight must be"),
        ({"decision_function_shape": "ovo", "break_ties": True}, "Change one of the two"),
    ],
)
def test_a_bad_parameter_is_refused(parameters, message):
    with pytest.raises(svmstudio.InputError, match=message):
        SVC(**parameters).fit(X, Y).predict(X)


def test_probabilities_need_a_fit_that_prepared_them():
    model = SVC().fit(X, Y)
    assert not hasattr(model, "predict_proba")
    with pytest.raises(NotFittedError, match="Call fit again"):
        model.set_params(probability=True).predict_proba(X)


@pytest.mark.parametrize("nu", [0.01, 0.02, 0.05, 0.1])
def test_at_most_nu_of_the_training_rows_are_outliers(nu):
    X = np.random.default_rng(0).standard_t(3, size=(570, 30))
    estimator = OneClassSVM(nu=nu).fit(X)
    assert np.mean(estimator.predict(X) < 0) <= nu
    model = svmstudio.fit(X, model="one-class", nu=nu, gamma="scale")
    assert estimator.predict(X).tolist() == model.predict(X).tolist()


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (SVC(gamma="Scale"), '"scale".*"auto"'),
        (SVR(), "use a classifier"),
        (SVC(kernel=np.eye(2)), 'kernel="precomputed"'),
    ],
)
def test_a_common_slip_gets_its_remedy(estimator, words):
    with pytest.raises(ValueError, match=words):
        estimator.fit(np.eye(2), ["cat", "dog"])
    with pytest.raises(ValueError, match=words):
        estimator.fit([[1, 0], [0, 1]], ["cat", "dog"])
