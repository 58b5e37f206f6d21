"""Shares written as percentages."""

import pytest

from svmstudio.base.wording import distinct_percents, percent


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"), (1, "100%"), (0.3, "30%"), (0.1234, "12.3%"), (0.005, "0.5%"), (2, "200%"),
        (6 / 1561, "0.38%"), (7 / 1561, "0.45%"), (1 - 6 / 1561, "99.62%"), (-0.0002, "-0.02%"),
        (1e-5, "0.001%"), (1 - 1e-5, "99.999%"), (1e-9, "under 0.0001%"),
        (1 - 1e-9, "over 99.9999%"), (sum([0.7, 0.2, 0.1]), "100%"), (float("nan"), "–"),
    ],
)  # fmt: skip
def test_a_share_is_written_as_all_or_nothing_only_if_it_is(share, text):
    assert percent(share) == text


def test_shares_that_are_compared_get_the_decimals_that_tell_them_apart():
    assert distinct_percents(18 / 1561, 19 / 1561) == ("1.15%", "1.22%")


def test_equal_shares_get_no_extra_decimals():
    assert distinct_percents(1 / 3, 1 / 3, 0.5) == ("33.3%", "33.3%", "50%")
