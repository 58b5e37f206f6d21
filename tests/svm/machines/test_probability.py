import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import svmstudio
from svmstudio.svm.machines.probability import couple_pairs, fit_sigmoid
from tests.support.oracles import two_classes


def blobs(seed, size, n_classes):
    rng, y = np.random.default_rng(seed), np.arange(size) % n_classes
    return rng.normal(size=(size, 3)) + 1.8 * np.eye(4)[y, :3], y


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_sigmoid_minimises_platts_loss(seed, unit):
    points, y = two_classes(seed, apart=[1, 3, 9, 0][seed])
    f, sizes = points.sum(axis=1), {sign: (y == sign).sum() for sign in (-1, 1)}
    targets = np.where(y > 0, (sizes[1] + 1) / (sizes[1] + 2), 1 / (sizes[-1] + 2))

    def loss(ab):
        p = 1 / (1 + np.exp(ab[0] * f + ab[1]))
        return -(targets * np.log(p) + (1 - targets) * np.log1p(-p)).sum()

    best = minimize(loss, [0, 0], method="Nelder-Mead", options={"xatol": 1e-8, "fatol": 1e-12})
    sigmoid = fit_sigmoid(f * unit, y)
    np.testing.assert_allclose([sigmoid.A * unit, sigmoid.B], best.x, atol=1e-4)


def test_consistent_pairs_give_back_their_probabilities():
    truth = np.random.default_rng(0).dirichlet(np.ones(5), 30)
    first, second = np.triu_indices(5, 1)
    wins = truth[:, second] / (truth[:, first] + truth[:, second])
    np.testing.assert_allclose(couple_pairs(wins.T, 5), truth, atol=1e-7)


@pytest.mark.filterwarnings("ignore:.*probability.*:FutureWarning")
@pytest.mark.parametrize(
    "data",
    [
        load_breast_cancer(return_X_y=True),
        load_wine(return_X_y=True),
        blobs(0, 900, 2),
        blobs(1, 900, 4),
    ],
)
def test_they_are_as_well_calibrated_as_libsvms(data):
    X, y = scale(data[0]), data[1]
    train, test = (np.random.default_rng(0).permutation(len(y))[part::2] for part in (0, 1))
    ours = svmstudio.fit(X[train], y[train], probability=True).predict_proba(X[test])
    peer = SVC(gamma="auto", probability=True, random_state=0).fit(X[train], y[train])
    theirs = peer.predict_proba(X[test])
    assert log_loss(y[test], ours) < log_loss(y[test], theirs) + 0.015
    assert np.abs(ours - theirs).mean() < 0.02


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("model", ["svc", "nu-svc", "squared-hinge", "logistic", "rls", "fisher"])
def test_every_classifier_gives_the_same_probabilities_each_time(model, multiclass):
    X, y = blobs(2, 90, 3)
    names, options = np.array(["oak", "ash", "elm"])[y], {"model": model, "multiclass": multiclass}
    first, second = (svmstudio.fit(X, names, probability=True, **options) for _ in range(2))
    p = first.predict_proba(X)
    np.testing.assert_array_equal(p, second.predict_proba(X))
    np.testing.assert_allclose(p.sum(axis=1), 1)
    assert p.min() >= 0 and np.mean(first.classes[p.argmax(axis=1)] == first.predict(X)) > 0.85
    assert first.predict_proba(X[:0]).shape == (0, 3)


def test_the_logistic_loss_needs_no_fit():
    X, y = two_classes(0)
    model = svmstudio.fit(X, y, model="logistic", kernel="linear")
    expected = LogisticRegression(tol=1e-10).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected, atol=1e-4)


@pytest.mark.parametrize("y", [[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 1, 2]])
@pytest.mark.parametrize("options", [{}, {"model": "nu-svc", "nu": 0.3}, {"C": np.inf}])
def test_a_class_of_one_point_still_gets_probabilities(y, options):
    X = np.arange(6.0)[:, None]
    p = svmstudio.fit(X, y, probability=True, **options).predict_proba(X)
    np.testing.assert_allclose(p.sum(axis=1), 1)


def test_they_must_be_asked_for_and_need_classes():
    X, y = two_classes(0)
    with pytest.raises(svmstudio.InputError, match="probability=True"):
        svmstudio.fit(X, y).predict_proba(X)
    with pytest.raises(svmstudio.InputError, match="need classes"):
        svmstudio.fit(X, X[:, 0], model="svr", probability=True)


@pytest.mark.parametrize(
    "options",
    [{}, {"offset": "absorbed"}, {"multiclass": "ovr"}, {"model": "nu-svc"}, {"model": "fisher"},
     {"model": "svr"}, {"model": "rls"}, {"model": "one-class"}, {"model": "kpca"}],
)  # fmt: skip
@pytest.mark.parametrize("n_classes", [2, 4])
def test_w_gives_f_with_the_linear_kernel(options, n_classes):
    X, y = blobs(3, 60, n_classes)
    model = svmstudio.fit(X + 5, y, kernel="linear", nu=0.9, **options)
    np.testing.assert_allclose(X @ model.w + model.b, model.decision_function(X), atol=1e-8)


def test_another_kernel_has_no_w():
    with pytest.raises(svmstudio.InputError, match="linear"):
        _ = svmstudio.fit(*two_classes(0)).w


CENTRES = np.array([[0, 0], [6, 0], [0, 6], [6, 6]])


def clusters(n_classes):
    y = np.repeat(np.arange(n_classes), 10)
    return CENTRES[y] + np.random.default_rng(1).normal(size=(len(y), 2)) / 2, y


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("model", ["svc", "nu-svc", "squared-hinge", "fisher"])
def test_no_sigmoid_falls_on_noise(model, n_classes, multiclass):
    for seed in range(6):
        X, y = np.random.default_rng(seed).normal(size=(12, 2)), np.arange(12) % n_classes
        trained = svmstudio.fit(X, y, model=model, multiclass=multiclass, probability=True)
        assert max(sigmoid.A for sigmoid in trained._calibration.sigmoids) <= 0


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("sizes", [(2, 2), (2, 3), (2, 2, 3)])
def test_useless_folds_give_the_classes_shares(sizes, multiclass):
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = 100 * np.arange(len(y))[:, None]  # No point is similar to any other.
    p = svmstudio.fit(X, y, multiclass=multiclass, probability=True).predict_proba(X)
    np.testing.assert_allclose(p, np.tile(np.divide(sizes, len(y)), (len(y), 1)))


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
@pytest.mark.parametrize("weightless", [[0], [3], [1, 2]])
@pytest.mark.parametrize("model", ["svc", "squared-hinge", "logistic", "rls"])
def test_a_class_of_weight_zero_has_no_probability(model, weightless, multiclass):
    X, y = clusters(4)
    weights, others = dict.fromkeys(weightless, 0), np.delete(np.arange(4), weightless)
    trained = svmstudio.fit(
        X, y.astype(str), model=model, multiclass=multiclass, class_weight=weights, probability=True
    )
    p = trained.predict_proba(CENTRES)
    assert not p[:, weightless].any()
    assert p[others, others].min() > 0.6
    np.testing.assert_allclose(p.sum(axis=1), 1)


@pytest.mark.parametrize("weight", [1e-3, 1e-9])
def test_a_class_of_tiny_weight_is_improbable_inside_the_others(weight):
    trained = svmstudio.fit(*clusters(3), class_weight={0: weight}, probability=True)
    assert trained.predict_proba(CENTRES[1:3])[:, 0].max() < 0.15
