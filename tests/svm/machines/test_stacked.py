"""Problems that are solved together give what they give alone, and what LIBSVM gives."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.svm import SVC, NuSVC

import svmstudio
from svmstudio.base import InputError, run_to_end
from svmstudio.svm.kernels import Linear, Polynomial, Rbf
from svmstudio.svm.machines.data import Data, divide
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.stacked import solve_together
from svmstudio.svm.machines.training import train, train_each, train_problem


def clouds(seed, size=90, n_classes=5, features=3, spread=2.0):
    random = np.random.default_rng(seed)
    labels = random.permutation(size) % n_classes
    centres = spread * random.normal(size=(n_classes, features))
    points = centres[labels] + random.normal(size=(size, features))
    return Data(points, labels, tuple(range(n_classes)))


def test_each_pair_has_its_own_rows_in_order_when_some_classes_are_empty():
    labels = np.random.default_rng(0).choice([1, 2, 4, 7], 50)
    problems = divide(Data(np.arange(50.0)[:, None], labels, tuple(range(9))), Options())
    assert [problem.class_pair for problem in problems] == list(combinations([1, 2, 4, 7], 2))
    for problem in problems:
        rows = np.flatnonzero(np.isin(labels, problem.class_pair))
        assert problem.rows.tolist() == problem.points[:, 0].tolist() == rows.tolist()
        assert (problem.target > 0).tolist() == (labels[rows] == problem.class_pair[1]).tolist()


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2), Rbf(0.3)], ids=repr)
@pytest.mark.parametrize(
    "keywords",
    [
        {"C": 3.0},
        {"C": 0.01, "class_weight": {0: 4.0, 2: 0.5}},
        {"multiclass": "ovr"},
        {"model": "nu-svc", "nu": 0.63},
        {"model": "nu-svc", "nu": 1.0},
    ],
    ids=str,
)
def test_every_figure_of_a_solution_is_as_when_it_is_solved_alone(kernel, keywords):
    options = Options(kernel=kernel, tol=1e-7, **keywords)
    problems = divide(clouds(1), options)
    for problem, together in zip(
        problems, run_to_end(solve_together(problems, options)), strict=True
    ):
        (alone,) = run_to_end(train_problem(problem, options, None, exact=False))
        assert together.converged and together.violation < 1e-7
        for name in ("values", "limits", "objective", "norm_squared", "coefficients"):
            np.testing.assert_allclose(getattr(together, name), getattr(alone, name), 1e-4, 1e-5)
        assert together.at_limit.tolist() == alone.at_limit.tolist()
        np.testing.assert_allclose(together.expansion(problem.points), together.values, atol=1e-9)


@pytest.mark.parametrize("features", [2, 40, 300])
@pytest.mark.parametrize(("model", "peer"), [("svc", SVC), ("nu-svc", NuSVC)])
def test_twelve_classes_agree_with_libsvm(model, peer, features):
    data, probes = clouds(2, 150, 12, features), clouds(2, 200, 12, features).points
    ours = svmstudio.fit(data.points, data.labels, model=model, tol=1e-8)
    theirs = peer(gamma="auto", tol=1e-8, decision_function_shape="ovo")
    expected = -theirs.fit(data.points, data.labels).decision_function(probes)
    np.testing.assert_allclose(ours.decision_function(probes), expected, atol=1e-4)
    np.testing.assert_allclose(ours.decision_function(probes[:1]), expected[:1], atol=1e-4)
    assert ours.predict(probes).tolist() == theirs.predict(probes).tolist()


def test_a_pair_far_from_the_others_is_finished_in_its_own_coordinates():
    data = clouds(3, n_classes=3)
    points = data.points + 1e9 * (data.labels == 2)[:, None]
    options, near = Options(kernel=Linear(), tol=1e-6), data.labels < 2
    far_apart = Data(points, data.labels, data.classes)
    assert not run_to_end(solve_together(divide(far_apart, options), options))[0].converged
    peer = SVC(kernel="linear", tol=1e-8).fit(points[near], data.labels[near])
    first = run_to_end(train(far_apart, options)).solutions[0]
    np.testing.assert_allclose(first.values, peer.decision_function(points[near]), atol=1e-4)


def test_one_sample_without_a_solution_does_not_stop_the_others():
    samples = [clouds(seed, 30, 2) for seed in range(3)]
    options = Options(kernel=Rbf(0.3), tol=1e-8)
    one_class = samples[0].take(np.flatnonzero(samples[0].labels))
    for given in (samples, [*samples, one_class]):
        results = run_to_end(train_each(given, options))
        for sample, fitted in zip(samples, results[:3], strict=True):
            peer = SVC(gamma=0.3, tol=1e-8).fit(sample.points, sample.labels)
            expected = peer.decision_function(samples[0].points)
            np.testing.assert_allclose(fitted.decisions(samples[0].points)[0], expected, atol=1e-5)
    assert isinstance(results[-1], InputError)
