import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.scene.solved.votes import votes_at
from svmstudio.svm.kernels import Linear, Polynomial, Rbf, Sigmoid
from svmstudio.svm.machines.table import MACHINES
from tests.support.oracles import gram, two_classes
from tests.support.scenes import scene_of
from tests.support.solved import solution_of

X, Y = two_classes(1, 40)
X = X + np.array([2, -1])  # off centre, since the linear kernel is solved about the mean
PROBE = np.array([1.7, -0.4])
EVERY = [
    {"model": machine.name, "task": task, "offset": offset}
    for machine in MACHINES.values()
    for task in machine.tasks
    for offset in machine.offsets
]


def test_each_vote_is_libsvms_and_the_loudest_is_first():
    peer = SVC(C=2, gamma=0.5, tol=1e-9).fit(X, Y)
    wanted = peer.dual_coef_[0] * gram([PROBE], peer.support_vectors_, "rbf", 0.5)[0]
    result = votes_at(solution_of(scene_of(X, Y > 0, kernel=Rbf(0.5), C=2.0)), PROBE)
    order = np.argsort(-np.abs(wanted))
    assert result.rows.tolist() == peer.support_[order].tolist()
    np.testing.assert_allclose(result.votes, wanted[order], atol=1e-4)
    assert result.f == pytest.approx(peer.decision_function([PROBE])[0], abs=1e-4)


@pytest.mark.parametrize("options", EVERY, ids=lambda options: "-".join(options.values()))
def test_the_votes_and_b_sum_to_f(options):
    kernels = [Linear(), Polynomial(), Rbf(), *[Sigmoid()] * (options["model"] == "svc")]
    for kernel in kernels:
        scene = scene_of(X, Y > 0, kernel=kernel, nu=0.7, **options)
        solution = solution_of(scene)
        result = votes_at(solution, PROBE)
        assert result.votes.sum() + result.b == pytest.approx(result.f, abs=1e-8)
        at_a_point = votes_at(solution, X[3])
        assert at_a_point.votes.sum() + at_a_point.b == pytest.approx(solution.values[3], abs=1e-7)
