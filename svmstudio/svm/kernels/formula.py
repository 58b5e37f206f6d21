"""A kernel defined by a formula that the user typed."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape

import numpy as np

from svmstudio.base import EPSILON, Floats, InputError, number, shortened
from svmstudio.svm.kernels.base import Kernel
from svmstudio.svm.kernels.expression import parse

_PROBE_SIZE = 48
_PROBE_SCALES = (0.03, 0.3, 1.0, 3.0, 30.0)
_MAX_CHECKED = 300


@dataclass(frozen=True)
class Formula(Kernel):
    """A kernel that evaluates a typed formula, which must be symmetric in x and z."""

    text: str = "exp(-dist)"

    name = "formula"
    title = "Your own"
    proven = False
    help = "Your own kernel measures similarity by the formula that you typed."

    def __post_init__(self) -> None:
        for points in _probe_points():
            self._check_symmetric(points)

    @property
    def keyword(self) -> str:
        return self.text

    @property
    def formula(self) -> str:  # type: ignore[override]
        html = escape(shortened(self.text, 60))
        # A zero-width space before each operator lets a long formula wrap.
        html = re.sub(r"(?<=[\w)])(?=[-+/]|\*(?!\*))(?<![0-9][eE])", "\u200b", html)
        return "<i>K</i> = " + re.sub(r"(?:\^|\*\*)([0-9.]+)(?![eE0-9.^])", r"<sup>\1</sup>", html)

    @cached_property
    def is_psd(self) -> bool:
        """Whether the Gram matrix is positive semi-definite on fixed sets of random points.

        A typed formula cannot be proved to be so, and is tested at several scales instead.
        """
        grams = [self._pairwise_values(points, points) for points in _probe_points()]
        spectra = [np.linalg.eigvalsh(gram) for gram in grams if np.isfinite(gram).all()]
        noise = 16 * _PROBE_SIZE * EPSILON
        return bool(spectra) and all(
            values[0] >= -noise * np.abs(values).max() for values in spectra
        )

    def check(self, points: Floats) -> None:
        sample = points[:: len(points) // _MAX_CHECKED + 1]
        self._check_finite(self._pairwise_values(sample, sample), sample, sample)
        self._check_symmetric(sample)

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        out[:] = self._check_finite(self._pairwise_values(points, columns.T), points, columns.T)

    def diagonal(self, points: Floats) -> Floats:
        points = np.asarray(points)
        values = np.array(self._values(points, points))
        bad = points[~np.isfinite(values)][:1]
        self._check_finite(self._pairwise_values(bad, bad), bad, bad)
        return values

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        total = super().weighted_sum(centres, weights, points)
        bad = points[~np.isfinite(total)]
        if len(bad) and np.isfinite(weights).all():
            raise InputError(
                f"The kernel formula's values are too large at {_format_point(bad[0])} for their "
                "sum to be finite. Standardise (scale) the data, or use a formula that grows more "
                "slowly."
            )
        return total

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """Return the sum on a grid, with NaN where it is undefined so that the rest is drawn."""
        mesh = np.stack(np.meshgrid(xs, ys), axis=-1)
        field = np.zeros((len(ys), len(xs)))
        for centre, weight in zip(centres, weights, strict=True):
            field += weight * self._values(centre, mesh)
        return field

    def _pairwise_values(self, left: Floats, right: Floats) -> Floats:
        return self._values(np.asarray(left)[:, None], np.asarray(right)[None])

    def _values(self, x: Floats, z: Floats) -> Floats:
        """Evaluate the formula. The last axis holds the coordinates, and the others broadcast."""
        (evaluate, used), axes = parse(self.text), range(x.shape[-1])
        if len(axes) < 2 and used & {"x2", "z2"}:
            raise InputError(
                "The kernel formula uses x2 or z2, but the data has only one feature. Remove x2 "
                "and z2 from the formula."
            )
        values = {
            f"{name}{k + 1}": side[..., k] for name, side in (("x", x), ("z", z)) for k in axes[:2]
        }
        with np.errstate(all="ignore"):
            if "dot" in used:
                values["dot"] = np.asarray(sum(x[..., k] * z[..., k] for k in axes))
            if "dist" in used:
                values["dist"] = np.sqrt(sum((x[..., k] - z[..., k]) ** 2 for k in axes))
            return np.broadcast_to(evaluate(values), np.broadcast_shapes(x.shape, z.shape)[:-1])

    @staticmethod
    def _check_finite(gram: Floats, left: Floats, right: Floats) -> Floats:
        if not np.isfinite(gram).all():
            i, j = np.argwhere(~np.isfinite(gram))[0]
            raise InputError(
                f"The kernel formula is not finite at x = {_format_point(left[i])}, z = "
                f"{_format_point(right[j])}. "
                "Look for a division by zero, an overflow, or a root or log of a negative number."
            )
        return gram

    def _check_symmetric(self, points: Floats) -> None:
        gram = self._pairwise_values(points, points)
        gram = np.where(np.isfinite(gram), gram, np.nan)
        asymmetric = np.abs(gram / 2 - gram.T / 2) > 1e-9 * np.nanmax(np.abs(gram), initial=0)
        if asymmetric.any():
            i, j = np.argwhere(asymmetric)[0]
            raise InputError(
                f"The kernel formula is not symmetric: for x = {_format_point(points[i])} and z = "
                f"{_format_point(points[j])} it gives {number(gram[i, j])}, but with x and z "
                f"swapped it gives {number(gram[j, i])}. Use x1 and x2 in the same way as z1 and "
                "z2."
            )


def _format_point(point: Floats) -> str:
    coordinates = [number(value) for value in point[:4]]
    if len(point) > 4:
        coordinates.append("…")
    return f"({', '.join(coordinates)})"


@lru_cache(1)
def _probe_points() -> list[Floats]:
    rng = np.random.default_rng(0)
    return [scale * rng.normal(size=(_PROBE_SIZE, 2)) for scale in _PROBE_SCALES]
