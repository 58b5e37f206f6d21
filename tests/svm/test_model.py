import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import svmstudio
from tests.support.oracles import SIGMOID, two_classes

X, Y = two_classes(0, 12)


def test_importing_loads_no_qt():
    code = "import sys, svmstudio; print([m for m in sys.modules if 'Side' in m or 'qtgraph' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("labels", [(9, 10), ("no", "yes"), (False, True), (-0.5, 2.5)])
def test_f_is_positive_for_the_label_that_sorts_last(labels):
    model = svmstudio.fit([[1], [-1]], labels[::-1], kernel="linear")
    assert model.decision_function([[1]]) == pytest.approx(1)
    assert model.predict([[-3], [3]]).tolist() == list(labels)
    assert isinstance(model.b, float)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"C": 0}, "C must be a number above 0"),
        ({"C": "many"}, "C must be"),
        ({"C": math.nan}, "C must be"),
        ({"gamma": -1}, "gamma must be"),
        ({"gamma": math.inf}, "gamma must be"),
        ({"tol": 0}, "tol must be"),
        ({"kernel": "poly", "degree": 2.5}, "whole number"),
        ({"model": "forest"}, "no model 'forest'"),
        ({"model": Y}, "no model"),
        ({"kernel": X @ X.T}, 'kernel="precomputed"'),
        ({"kernel": X @ X.T, "gamma": "scale"}, 'kernel="precomputed"'),
        ({"gama": 1}, "Did you mean gamma"),
        ({"class_weight": {7: 1}}, "not a class"),
        ({"class_weight": {1: -1}}, "at least 0"),
        ({"class_weight": [1, 2]}, "balanced"),
        ({"start": 3}, "start must be"),
        ({"model": "nu-svc", "nu": 1.5}, "nu must be"),
        ({"model": "nu-svc", "offset": "none"}, "nu-svc cannot have offset=none"),
        ({"model": "rls", "solver": "platt"}, "rls cannot use solver=platt"),
        ({"solver": "qp", **SIGMOID}, "solver=qp with the sigmoid"),
        ({"model": "svr", "class_weight": "balanced"}, "svr does not accept class_weight"),
        ({"model": "svr", "multiclass": "ovr"}, "svr has no classes"),
        ({"model": "logistic", "C": math.inf}, "logistic needs a finite C"),
        ({"model": "logistic", **SIGMOID}, "logistic has no minimum"),
    ],
)
def test_a_bad_option_is_named(options, words):
    with pytest.raises(svmstudio.InputError, match=words):
        svmstudio.fit(X, Y, **options)


@pytest.mark.parametrize(
    ("points", "labels", "words"),
    [
        (X, Y[1:], "each row of X, but X has 12 rows"),
        (X[:, 0], Y, "2-dimensional"),
        ([[1, 2], [3]], [0, 1], "same length"),
        ([["a", "b"]], [0], "real numbers"),
        (X * 1j, Y, "real numbers"),
        (X, None, "needs y"),
        (X, np.ones(12), "two classes"),
        (X, X[:, 0], "look like a quantity"),
        (X[:3], [0, 1, math.nan], r"y\[2\]"),
        (X[:3], ["a", "b", math.nan], r"y\[2\]"),
        (X[:3], ["a", None, "b"], r"y\[1\]"),
    ],
)
def test_bad_data_is_named(points, labels, words):
    with pytest.raises(svmstudio.InputError, match=words):
        svmstudio.fit(points, labels)


def test_unused_numeric_options_are_ignored():
    plain = svmstudio.fit(X, Y, kernel="linear")
    other = svmstudio.fit(X, Y, kernel="linear", gamma=-1, degree=0.5, nu=7, epsilon=-2)
    assert (plain.alpha == other.alpha).all()


def test_probes_are_checked():
    model = svmstudio.fit(X, Y)
    with pytest.raises(svmstudio.InputError, match="3 features, but the model was trained on 2"):
        model.predict([[1, 2, 3]])
    assert model.predict([]).shape == (0,)


def test_rls_classifies_text_and_two_values_and_otherwise_regresses():
    assert set(svmstudio.fit(X, list("abc") * 4, model="rls").predict(X)) <= set("abc")
    assert set(svmstudio.fit(X, Y * 5, model="rls").predict(X)) <= {-5, 5}
    assert len(set(svmstudio.fit(X, [1, 2, 3] * 4, model="rls").predict(X))) == 12


def test_dense_machines_state_their_limit():
    with pytest.raises(svmstudio.InputError, match=r"at most 6,000.*sample"):
        svmstudio.fit(*two_classes(0, 6001), model="fisher")


@pytest.mark.parametrize("model", ["svc", "kpca"])
def test_a_dataframe_s_columns_are_matched_by_name(model):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["a", "b", "c"])
    trained = svmstudio.fit(table, table["a"] > 0, model=model)
    for method in ("decision_function", "transform" if model == "kpca" else "predict"):
        answer = getattr(trained, method)
        wanted = answer(table.to_numpy())
        np.testing.assert_array_equal(answer(table[["c", "a", "b"]]), wanted)
        with pytest.raises(svmstudio.InputError, match="to_numpy"):
            answer(table.rename(columns={"a": "z"}))


def test_labels_from_pd_cut_are_classes():
    labels = pd.cut(pd.Series(X[:, 0]), 2)
    model = svmstudio.fit(X, labels, kernel="linear", C=1e4)
    assert model.predict(X).tolist() == labels.tolist()
    assert model.classes.tolist() == labels.cat.categories.tolist()


GAPS = {
    "NA among integers": pd.Series([0, 1, None, 1], dtype="Int64"),
    "NA among booleans": pd.Series([True, False, None, True], dtype="boolean"),
    "NA among objects": pd.Series([0, 1, pd.NA, 1], dtype=object),
    "None": [0, 1, None, 1],
    "masked": np.ma.array([0, 1, 0, 1], mask=[0, 0, 1, 0]),
    "NaT": pd.Series(pd.to_datetime(["2020-01-01", "2021-01-01", None, "2021-01-01"])),
    "NaT with a zone": pd.Series(pd.to_datetime(["2020", "2021", None, "2021"], utc=True)),
    "NaT among durations": np.array([1, 2, "NaT", 2], "timedelta64[D]"),
}
LABEL_GAPS = {
    "NA among text": pd.Series(["a", "b", None, "b"], dtype="string"),
    "outside the bins": pd.cut(pd.Series([1, 2, 9, 2]), [0, 1, 2]),
    "masked text": np.ma.array(list("abab"), mask=[0, 0, 1, 0]),
}


@pytest.mark.parametrize("model", ["svc", "svr"])
@pytest.mark.parametrize("column", (GAPS | LABEL_GAPS).values(), ids=GAPS | LABEL_GAPS)
def test_a_missing_label_is_refused_with_its_row(column, model):
    with pytest.raises(svmstudio.InputError, match=r"y\[2\].*missing"):
        svmstudio.fit(X[:4], column, model=model)


@pytest.mark.parametrize("name", [name for name in GAPS if name != "NaT with a zone"])
def test_a_missing_feature_is_refused_with_its_row(name):
    column = GAPS[name]
    table = column[:, None] if name == "masked" else pd.DataFrame({"a": column})
    with pytest.raises(svmstudio.InputError, match=r"X\[2\].*missing"):
        svmstudio.fit(table, [0, 1, 0, 1])


@pytest.mark.parametrize("cells", [["a", "b"], [1.0, None]])
def test_a_dataframe_s_bad_column_is_named(cells):
    with pytest.raises(svmstudio.InputError, match="column 'town'"):
        svmstudio.fit(pd.DataFrame({"age": [1, 2], "town": cells}), [0, 1])
