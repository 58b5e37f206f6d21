"""Each machine against scikit-learn, a closed form or an independent optimiser."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn import svm
from sklearn.decomposition import KernelPCA
from sklearn.multiclass import OneVsRestClassifier

import svmstudio
from tests.support.oracles import CONVEX, SIGMOID, gram, seeds, two_classes, wave

kernels = st.sampled_from(CONVEX)
RBF = {"kernel": "rbf", "gamma": 0.5}


def blobs(seed, count=4):
    random = np.random.default_rng(seed)
    y = np.arange(20 * count) % count
    return random.normal(size=(count, 2))[y] * 2 + random.normal(size=(len(y), 2)), y


@given(
    seed=seeds, kernel=kernels, nu=st.sampled_from([0.75, 0.85]), size=st.sampled_from([40, 300])
)
def test_nu_svc(seed, kernel, nu, size):
    X, y = two_classes(seed, size, apart=2.5)
    ours = svmstudio.fit(X, y, model="nu-svc", nu=nu, tol=1e-7, **kernel)
    theirs = svm.NuSVC(nu=nu, tol=1e-8, **kernel).fit(X, y)
    f = ours.decision_function(X)
    assert np.mean(y * f < 1 - 1e-5) <= nu <= len(ours.support) / size
    if ((ours.alpha > 0) & (ours.alpha < ours.alpha.max())).sum() > 2:  # else ρ is not unique
        np.testing.assert_allclose(f, theirs.decision_function(X), 5e-3, 5e-3)


def test_an_infeasible_nu_is_answered_with_the_largest_that_works():
    X, y = blobs(0, 3)[0][:37], [0] * 10 + [1] * 24 + [2] * 3
    with pytest.raises(ValueError, match=r"at most 0\.2222"):
        svmstudio.fit(X, y, model="nu-svc", nu=0.9)
    assert svmstudio.fit(X, y, model="nu-svc", nu=2 * 3 / 27, gamma=5).converged


def test_a_nu_below_the_overlap_is_refused():
    with pytest.raises(ValueError, match="collapses"):
        svmstudio.fit(*two_classes(0, 80, apart=0.5), model="nu-svc", nu=0.05, kernel="linear")


@pytest.mark.parametrize(
    ("model", "peer", "extra"),
    [("svr", svm.SVR, {"epsilon": 0.2}), ("nu-svr", svm.NuSVR, {"nu": 0.37})],
)
@given(seed=seeds, kernel=kernels, size=st.sampled_from([31, 201]))
def test_regression(model, peer, extra, seed, kernel, size):
    X, y = wave(seed, size)
    options = {"C": 2, "tol": 1e-7, **extra, **kernel}
    ours, theirs = svmstudio.fit(X, y, model=model, **options), peer(**options).fit(X, y)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), atol=3e-3)


def test_a_tube_wider_than_the_data_predicts_its_middle():
    model = svmstudio.fit([[0], [1], [2]], [3, 3.1, 5], model="svr", epsilon=4)
    assert model.predict([[7]]).tolist() == [4]
    assert not len(model.support)


@given(seed=seeds, kernel=kernels, nu=st.sampled_from([0.001, 0.13, 0.61]))
def test_one_class(seed, kernel, nu):
    X = two_classes(seed, 70)[0] + 4  # with the origin among the points LIBSVM never stops
    ours = svmstudio.fit(X, model="one-class", nu=nu, tol=1e-7, **kernel)
    theirs = svm.OneClassSVM(nu=nu, tol=1e-9, **kernel).fit(X).decision_function(X)
    np.testing.assert_allclose(ours.decision_function(X), theirs, 1e-3, 1e-4 * nu * 70)
    assert np.mean(ours.predict(X) < 0) <= nu


@pytest.mark.parametrize("offset", ["free", "absorbed", "none"])
@pytest.mark.parametrize("model", ["squared-hinge", "logistic", "rls"])
@settings(max_examples=10)
@given(seed=seeds, kernel=kernels, C=st.sampled_from([0.1, 20.0]))
def test_networks_minimise_their_primal(model, offset, seed, kernel, C):
    X, y = two_classes(seed, 30)
    values, vectors = np.linalg.eigh(gram(X, X, **kernel) + (offset == "absorbed"))
    features = np.column_stack([vectors * np.sqrt(values.clip(0)), np.full(30, offset == "free")])
    costs = C * np.where(y > 0, 2, 1)

    def primal(w):
        m = y * (features @ w)
        loss, slope = {
            "squared-hinge": (np.maximum(0, 1 - m) ** 2, -2 * np.maximum(0, 1 - m)),
            "logistic": (np.logaddexp(0, -m), -np.exp(-np.logaddexp(0, m))),
            "rls": ((1 - m) ** 2 / 2, m - 1),
        }[model]
        gradient = np.append(w[:-1], 0) + features.T @ (costs * slope * y)
        return w[:-1] @ w[:-1] / 2 + costs @ loss, gradient

    best = minimize(primal, np.zeros(31), jac=True, method="BFGS", tol=1e-10)
    ours = svmstudio.fit(
        X, y, model=model, C=C, offset=offset, tol=1e-7, class_weight={1: 2}, **kernel
    )
    np.testing.assert_allclose(ours.decision_function(X), features @ best.x, 1e-4, 1e-4)
    assert ours.dual_objective == pytest.approx(best.fun, rel=1e-7)


@pytest.mark.parametrize("kernel", [*CONVEX, SIGMOID], ids=str)
@pytest.mark.parametrize("size", [25, 500])
@pytest.mark.parametrize("C", [1, 1e5])
def test_rls_regression_is_one_linear_system(kernel, size, C):
    X, z = two_classes(1, size)[0], np.random.default_rng(2).normal(size=size)
    K = gram(X, X, **kernel)
    model = svmstudio.fit(X, z, model="rls", C=C, **kernel)
    np.testing.assert_allclose(
        model.predict(X), K @ np.linalg.solve(K + np.eye(size) / C, z), atol=1e-4
    )


@pytest.mark.parametrize("kernel", [*CONVEX, SIGMOID], ids=str)
@pytest.mark.parametrize("size", [25, 450])
def test_fisher_is_mikas(kernel, size):
    X, y = two_classes(3, size)
    K = gram(X, X, **kernel)
    blocks = [K[:, y == label] for label in (1, -1)]
    N = sum(B @ (np.eye(B.shape[1]) - 1 / B.shape[1]) @ B.T for B in blocks)
    f = K @ np.linalg.solve(N + np.eye(size) / 3, blocks[0].mean(axis=1) - blocks[1].mean(axis=1))
    f -= (f[y > 0].mean() + f[y < 0].mean()) / 2
    model = svmstudio.fit(X, y, model="fisher", C=3, **kernel)
    np.testing.assert_allclose(model.decision_function(X), f, atol=1e-6 * np.abs(f).max())


@pytest.mark.parametrize("kernel", CONVEX, ids=str)
@pytest.mark.parametrize("size", [30, 500])
def test_kernel_pca(kernel, size):
    X, probes = two_classes(4, size)[0] + 1, two_classes(5, 20)[0]
    ours = svmstudio.fit(X, model="kpca", **kernel).transform(probes)
    real = 2 if kernel["kernel"] == "linear" else 8
    theirs = KernelPCA(real, eigen_solver="dense", **kernel).fit(X).transform(probes)
    assert ours.shape == (20, 8)
    np.testing.assert_allclose(
        ours[:, :real] * np.sign((ours[:, :real] * theirs).sum(0)), theirs, atol=1e-7
    )
    assert not ours[:, real:].any()


@given(seed=seeds, count=st.integers(3, 6))
def test_many_classes(seed, count):
    X, y = blobs(seed, count)
    probes = np.random.default_rng(seed).normal(size=(200, 2)) * 2
    options = {"C": 3, "tol": 1e-8, **RBF}
    pairs = svm.SVC(decision_function_shape="ovo", **options).fit(X, y)
    ours = svmstudio.fit(X, y, **options)
    np.testing.assert_allclose(
        ours.decision_function(probes), -pairs.decision_function(probes), atol=1e-4
    )
    assert (ours.predict(probes) == pairs.predict(probes)).all()
    assert ours.support.tolist() == sorted(pairs.support_)
    rest = OneVsRestClassifier(svm.SVC(**options)).fit(X, y)
    assert (
        svmstudio.fit(X, y, multiclass="ovr", **options).predict(probes) == rest.predict(probes)
    ).all()


def test_a_tied_vote_goes_to_the_first_label():
    turns = [np.exp(2j * np.pi * k / 3) * np.array([1 + 2j, 4 - 3j]) for k in range(3)]
    X = np.concatenate(turns).view(float).reshape(6, 2)
    model = svmstudio.fit(X, list("ccbbaa"), kernel="linear", C=100)
    ab, ac, bc = model.decision_function([[0, 0]])[0] > 0
    assert ab == bc != ac
    assert model.predict([[0, 0]]).tolist() == ["a"]
