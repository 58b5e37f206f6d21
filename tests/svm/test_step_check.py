"""A student's SMO, right and with each usual mistake, is judged as it deserves."""

import itertools
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

import svmstudio
from svmstudio import InputError, check_steps
from tests.support.own_smo import overlapping_points, own_smo

X, Y = overlapping_points()
OPTIONS = {"kernel": "linear", "C": 1.0}


@cache
def _right_steps():
    return own_smo(X, Y)


def right_steps():
    return [alpha.copy() for alpha in _right_steps()]


def dual(alpha):
    w = (alpha * Y) @ X
    return alpha.sum() - w @ w / 2


def first_fault(alphas):
    for step, alpha in enumerate(alphas):
        if alpha.min() < -1e-7 or alpha.max() > 1 + 1e-7:
            return "box", step
        if abs(alpha @ Y) > 1e-7:
            return "balance", step
        if step and dual(alpha) < dual(alphas[step - 1]) - 1e-7:
            return "descent", step
    return None, None


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("mistake", "fault"),
    [(None, None), ("no clip", "box"), ("unclipped partner", None), ("stale", "descent"),
     ("partner's sign", None), ("sign of eta", "descent"), ("no partner", "balance")],
)  # fmt: skip
def test_the_first_fault_is_found(mistake, fault, seed):
    alphas = own_smo(X, Y, mistake, seed)
    report = check_steps(X, Y, alphas, **OPTIONS)
    assert (report.fault, report.fault_step) == first_fault(alphas)
    assert (report.fault is None) == (mistake is None)
    assert fault in (None, report.fault) or mistake == "sign of eta"
    assert report.converged == (mistake is None)
    assert str(report).startswith(f"Step {report.fault_step} " if mistake else "Every step stays")


def test_a_right_solver_ends_where_scikit_learn_does_and_an_early_end_is_told():
    alphas, peer = right_steps(), SVC(tol=1e-9, **OPTIONS).fit(X, Y)
    np.testing.assert_allclose((alphas[-1] * Y) @ X, peer.coef_[0], atol=0.01)
    report = check_steps(X, Y, alphas[:4], **OPTIONS)
    assert (report.fault, report.converged) == (None, False)
    assert "not optimal" in str(report)


def test_the_box_comes_before_the_balance_and_step_0_counts():
    start = np.zeros(len(X))
    start[3] = 2
    report = check_steps(X, Y, [start], **OPTIONS)
    assert (report.fault, report.fault_step) == ("box", 0)
    assert "alpha[3], of point 4, is 2, which is above its limit of 1" in str(report)


@pytest.mark.parametrize(
    "form",
    [np.array, pd.DataFrame, iter, lambda steps: [each.tolist() for each in steps],
     lambda steps: [each[:, None] for each in steps], lambda steps: np.array(steps, np.float32),
     lambda steps: [each + 1e-16 for each in steps]],
)  # fmt: skip
@pytest.mark.parametrize("labels", [Y, Y > 0, np.where(Y > 0, "cat", "dog")])
def test_steps_and_labels_may_come_in_any_usual_form(form, labels):
    report = check_steps(X, labels, form(right_steps()), **OPTIONS)
    assert (report.fault, report.converged) == (None, True)


@pytest.mark.parametrize(
    "options",
    [{"gamma": 0.7, "C": 30}, {"kernel": "rbf", "C": np.inf}, {"class_weight": {1: 3}},
     {"kernel": "poly", "offset": "none"}],
)  # fmt: skip
def test_the_options_are_those_of_fit(options):
    alpha = svmstudio.fit(X, Y, tol=1e-6, **options).alpha
    assert check_steps(X, Y, [0 * alpha, alpha], **options).converged
    assert check_steps(X, Y, [alpha, alpha / 2], **options).fault == "descent"


def test_a_fault_is_found_across_batches():
    alphas = right_steps()
    for length in (41_666, 41_667, 41_668):
        report = check_steps(X, Y, [alphas[5]] * length + [alphas[1]], **OPTIONS)
        assert (report.fault, report.fault_step) == ("descent", length)


def test_a_forgotten_copy_is_named():
    assert "alpha.copy()" in str(check_steps(X, Y, [right_steps()[-1]] * 9, **OPTIONS))
    assert "alpha.copy()" in str(check_steps(X, Y, [ZEROS, *[right_steps()[-1]] * 9], **OPTIONS))


ZEROS = np.zeros(len(X))


@pytest.mark.parametrize("call", [check_steps, lambda X, y, a: svmstudio.show(X, y, steps=a)])
@pytest.mark.parametrize(
    ("alphas", "words"),
    [
        ([], "There are no steps"),
        (3, "a single int"),
        (ZEROS, "Step 0 is a single value"),
        ([ZEROS, ZEROS[1:]], r"Step 1 has the shape \(23,\), but there are 24 points"),
        (np.zeros((len(X), 7)), r"the shape \(7,\)"),
        ([ZEROS.reshape(4, 6)], r"the shape \(4, 6\)"),
        ([ZEROS, ZEROS + np.nan], "Step 1 has a missing or infinite value"),
        ([[None] * len(X)], "missing or infinite"),
        ([["a"] * len(X)], "not an array of numbers"),
        (np.broadcast_to(ZEROS, (5_000_000, len(X))), "more than 100,000 steps"),
        (itertools.repeat(ZEROS), "more than 100,000 steps"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_steps_get_a_message(call, alphas, words):
    with pytest.raises(InputError, match=words):
        call(X, Y, alphas)


@pytest.mark.parametrize(("y", "model"), [(np.arange(len(X)) % 3, "svc"), (Y, "nu-svc")])
def test_only_the_two_class_machine_is_checked(y, model):
    with pytest.raises(InputError, match="only for the model svc, with exactly two classes"):
        check_steps(X, y, [ZEROS], model=model)


def test_huge_multipliers_are_a_fault_and_no_warning():
    assert check_steps(X, Y, [ZEROS, ZEROS + 1e300], **OPTIONS).fault == "box"


def test_the_notebook_fails_the_check_until_its_gaps_are_filled(monkeypatch):
    path = Path(__file__).parents[2] / "examples" / "write-your-own-smo.ipynb"
    cells = json.loads(path.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    monkeypatch.setattr(svmstudio, "show", lambda *_, **__: None)
    answers = {
        "best = alpha[j]  # 1": "best = alpha[j] + y[j] * (errors[i] - errors[j]) / eta  # 1",
        "new_j = best  # 2": "new_j = np.clip(best, low, high)  # 2",
        "new_i = alpha[i]  # 3": "new_i = alpha[i] + y[i] * y[j] * (alpha[j] - new_j)  # 3",
    }
    verdicts = []
    for gap, answer in [("import", "import"), *answers.items()]:
        assert gap in code
        exec(code := code.replace(gap, answer), names := {})
        verdicts.append((names["report"].fault, names["report"].converged))
    assert verdicts == [(None, False), ("balance", False), ("balance", False), (None, True)]


def test_round_numbers_in_the_last_step_do_not_loosen_the_check():
    alphas = right_steps()[:3]
    alphas[2] = alphas[2] * (1 + 2e-6 * (Y > 0))
    report = check_steps(X, Y, [*alphas, ZEROS], **OPTIONS)
    assert (report.fault, report.fault_step) == ("balance", 2)


@pytest.mark.parametrize("n_features", [2, 50])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_a_solver_that_never_moves_is_reported_with_any_number_of_features(n_features, kernel):
    points = np.random.default_rng(0).normal(size=(len(Y), n_features))
    report = check_steps(points, Y, [np.zeros(len(Y))], kernel=kernel)
    assert "If your solver never moves" in report.about_steps
    assert not report.converged
