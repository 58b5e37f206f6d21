"""What `svmstudio fit` says when its count of support vectors is not the only right one."""

import numpy as np
import pytest

from svmstudio.app.cli.main import main

SQUARE = np.array([[0, 0], [0, 1], [2, 0], [2, 1]])


@pytest.fixture
def report(tmp_path, capsys):
    def report(points, labels, *flags):
        rows = [f"{u},{v},{'ab'[int(k)]}" for (u, v), k in zip(points, labels, strict=True)]
        (path := tmp_path / "points.csv").write_text("\n".join(["u,v,class", *rows]))
        assert main(["fit", str(path), "--features", "u,v", "--label", "class", *flags]) == 0
        return capsys.readouterr().out

    return report


def test_four_points_on_the_margin_are_reported(report):
    assert "not unique" in report(SQUARE, [0, 0, 1, 1], "--kernel", "linear", "-C", "100")


def test_a_point_that_only_touches_the_margin_is_reported(report):
    text = report(SQUARE[:3], [0, 0, 1], "--kernel", "linear", "-C", "100")
    assert "1 more row touches the edge of the margin" in text
    assert "not unique" not in text


@pytest.mark.parametrize("size", [40, 1100])
def test_repeated_rows_are_reported(report, size):
    points = np.tile(np.random.default_rng(0).normal(size=(size, 2)), (2, 1))
    assert "not unique" in report(points, points[:, 0] > 0)


@pytest.mark.parametrize("size", [40, 2200])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_scattered_points_need_no_remark(report, size, kernel):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(size, 2))
    text = report(points, points[:, 0] + rng.normal(0, 0.3, size) > 0, "--kernel", kernel)
    assert "not unique" not in text
    assert "On the edge" not in text
