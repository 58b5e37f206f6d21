"""DataFrames, dates and other kinds of column are read as they are meant, or refused."""

import datetime

import numpy as np
import pandas as pd
import pytest

import svmstudio

TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2)), columns=["age", "dose"])
Y = TABLE["age"] > 0
DAYS = pd.date_range("2021-01-01", periods=4, freq="D")
TIMES = {
    "seconds": DAYS.as_unit("s"),
    "nanoseconds": DAYS.as_unit("ns"),
    "a time zone": DAYS.tz_localize("UTC"),
    "durations": DAYS - DAYS[0],
    "categories of dates": pd.Categorical(DAYS),
    "Python dates": [datetime.date(2021, 1, day) for day in range(1, 5)],
    "NumPy scalars": pd.Series(list(DAYS.as_unit("ns").to_numpy()), dtype=object),
}


@pytest.fixture(scope="module")
def model():
    return svmstudio.fit(TABLE, Y)


@pytest.mark.parametrize("others", [{}, {"dose": [1.0, 2, 3, 4]}])
@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_a_column_of_times_is_refused_by_name(times, others):
    with pytest.raises(svmstudio.InputError, match="'when' of X holds dates or durations"):
        svmstudio.fit(pd.DataFrame({**others, "when": times}), [0, 0, 1, 1])


@pytest.mark.parametrize("unit", ["datetime64[D]", "datetime64[ns]", "timedelta64[h]"])
def test_an_array_of_times_is_refused_wherever_numbers_are_needed(model, unit):
    times = np.arange(8).astype(unit)
    with pytest.raises(svmstudio.InputError, match="X holds dates"):
        svmstudio.fit(times.reshape(4, 2), [0, 0, 1, 1])
    with pytest.raises(svmstudio.InputError, match="P holds dates"):
        model.predict(times.reshape(4, 2))
    with pytest.raises(svmstudio.InputError, match="xs holds dates"):
        model.decision_grid(times, [0, 1])


@pytest.mark.parametrize("machine", ["svr", "rls"])
@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_times_are_not_regressed(times, machine):
    with pytest.raises(svmstudio.InputError, match="y holds dates or durations"):
        svmstudio.fit(TABLE[:4], times, model=machine)


@pytest.mark.parametrize("times", TIMES.values(), ids=TIMES)
def test_times_can_be_classes(times):
    predicted = svmstudio.fit(TABLE[:4], times, C=1e4).predict(TABLE[:4])
    assert list(predicted) == list(np.asarray(times))


def test_categories_and_booleans_count_by_value():
    plain = pd.DataFrame({"size": [10, 30, 20, 30], "smokes": [1, 0, 0, 1]})
    typed = plain.astype({"size": pd.CategoricalDtype([30, 10, 20]), "smokes": "boolean"})
    trained = svmstudio.fit(typed, [0, 1, 0, 1], kernel="linear")
    np.testing.assert_array_equal(trained.w, svmstudio.fit(plain, [0, 1, 0, 1], kernel="linear").w)


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        (TABLE.rename(columns={"dose": "Dose"}), "lacks 'dose' and also has 'Dose'"),
        (TABLE.assign(town="Leeds"), "also has 'town'"),
        (TABLE[["age"]], "lacks 'dose'"),
        (TABLE[["age", "age"]], "lacks 'dose' and also has 'age'"),
        (pd.DataFrame(TABLE.to_numpy()), "lacks 'age', 'dose' and also has 0, 1"),
        (pd.Series({"age": 1, "Dose": 2}), "lacks 'dose'"),
    ],
)
def test_other_column_names_are_refused_with_the_remedy(model, table, fault):
    with pytest.raises(svmstudio.InputError, match=rf"{fault}.*P\.to_numpy\(\)"):
        model.predict(table)


def test_repeated_names_are_accepted_only_in_the_training_order():
    table = pd.DataFrame(np.eye(3), columns=["a", "a", "b"])
    trained = svmstudio.fit(table, [0, 1, 1], C=100)
    assert trained.predict(table).tolist() == [0, 1, 1]
    with pytest.raises(svmstudio.InputError, match="share a name"):
        trained.predict(table.iloc[:, ::-1])


def test_a_row_of_a_dataframe_is_matched_by_name(model):
    backwards, wanted = TABLE[["dose", "age"]], model.decision_function(TABLE[:2])
    np.testing.assert_allclose(model.decision_function(backwards.iloc[0]), wanted[:1])
    np.testing.assert_allclose(model.decision_function([backwards.iloc[0], TABLE.iloc[1]]), wanted)


@pytest.mark.parametrize("y", [Y[::-1], Y[::-1].to_frame()])
def test_labels_in_another_order_are_refused(y):
    with pytest.raises(svmstudio.InputError, match=r"y\.loc\[X\.index\].*y\.to_numpy"):
        svmstudio.fit(TABLE, y)


def test_labels_with_an_unrelated_index_go_by_position(model):
    trained = svmstudio.fit(TABLE, Y.set_axis(range(10, 30)))
    np.testing.assert_array_equal(trained.alpha, model.alpha)
