"""Curves are thinned and dashed without a visible change."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from svmstudio.workbench.drawing.polylines import dashes, needed_vertices


@given(st.lists(st.integers(2, 200), min_size=1, max_size=5), st.floats(0, 200))
def test_thinning_keeps_each_lines_ends_and_moves_it_by_less_than_half_a_pixel(lengths, height):
    starts = np.cumsum([0, *lengths])
    xs = 3.0 * np.arange(starts[-1])
    pixels = np.column_stack([xs, height * np.sin(xs / 90)])
    kept = needed_vertices(pixels, starts)
    assert {*starts[:-1], *(starts[1:] - 1)} <= set(kept)
    slopes = height / 90 * np.cos(xs / 90)
    distances = np.abs(np.interp(xs, *pixels[kept].T) - pixels[:, 1]) / np.hypot(1, slopes)
    assert distances.max() < 0.5


def test_a_straight_line_loses_nearly_all_of_its_vertices():
    pixels = np.linspace((0, 0), (900, 500), 321)
    assert len(needed_vertices(pixels, np.array([0, 321]))) == 11


def test_dashes_follow_their_pattern_around_a_corner():
    starts, ends = dashes(np.array([(0, 0), (10, 0), (10, 10.0)]), [4, 2, 1, 3])
    assert starts.tolist() == [[0, 0], [6, 0], [10, 0], [10, 6]]
    assert ends.tolist() == [[4, 0], [7, 0], [10, 4], [10, 7]]
