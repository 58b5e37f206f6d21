"""The settings that are searched, each as a run of values from the simplest model upwards."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.sampling import sample_rows
from svmstudio.arrays import Floats
from svmstudio.kernels import Polynomial, Rbf, Sigmoid
from svmstudio.kernels.rbf import NOTATIONS, Notation
from svmstudio.machines.data import Data
from svmstudio.machines.options import Options
from svmstudio.scene.scene import Show
from svmstudio.wording import rounded

_MOST_DECADES = 95


@dataclass(frozen=True)
class Knob:
    name: str
    symbol: str
    values: tuple[float, ...]
    logarithmic: bool = True
    notation: Notation = NOTATIONS[Show.notation]
    """Of the RBF width."""

    def written(self, name: str) -> "Knob":
        """The same settings, with the RBF width in that notation."""
        if self.name != "sigma":
            return self
        notation = NOTATIONS[name]
        values = tuple(notation.value(self.notation.gamma(value)) for value in self.values)
        return replace(self, symbol=notation.symbol, values=values, notation=notation)

    def read(self, options: Options) -> float:
        if self.name == "sigma":
            kernel = options.kernel
            return self.notation.value(kernel.gamma) if isinstance(kernel, Rbf) else math.nan
        return float(
            getattr(options if self.name in ("C", "nu") else options.kernel, self.name, math.nan)
        )

    def turned(self, options: Options, value: float) -> Options:
        if self.name in ("C", "nu"):
            return (
                replace(options, C=value)
                if self.name == "C"
                else replace(options, nu=min(value, 1))
            )
        if self.name == "sigma":
            return replace(options, kernel=Rbf(self.notation.gamma(value)))
        change = {self.name: round(value) if self.name == "degree" else value}
        return replace(options, kernel=replace(options.kernel, **change))

    def place(self, value: Floats | float) -> Floats:
        """Along a chart's axis."""
        return np.asarray(np.log10(value) if self.logarithmic else value, np.float64)

    def value_at(self, place: float) -> float:
        ends = self.place(np.array(self.values))
        place = min(max(place, ends.min()), ends.max())
        return rounded(10**place) if self.logarithmic else round(place)


def _powers(first: float, last: float, count: int) -> tuple[float, ...]:
    return tuple(rounded(value) for value in np.logspace(first, last, count))


def mean_distance(points: Floats) -> float:
    """Between two different points; of a sample of 1,000 if there are more."""
    some = points[sample_rows(len(points), 1000)]
    total = sum(
        float(np.linalg.norm(some[:row] - some[row], axis=1).sum()) for row in range(len(some))
    )
    return total / max(math.comb(len(some), 2), 1)


def _decades(table: Floats) -> float:
    """log₁₀ of the rows' spread, held to where every setting that follows from it is finite."""
    size = float(np.abs(table).max(initial=0))
    spread = size and size * float(np.sqrt((table / size).var(axis=0).sum()))
    return min(max(math.log10(spread or 1.0), -_MOST_DECADES), _MOST_DECADES)


def penalty_knob(data: Data, options: Options, count: int = 15) -> Knob:
    if options.model == "nu-svc":
        return Knob("nu", "ν", _powers(-0.05, -1.75, count))
    shift = 0 if data.values is None else round(_decades(data.values)) - 1
    return Knob("C", "C", _powers(shift - 2, shift + 5, count))


def kernel_knob(data: Data, options: Options, count: int = 15) -> Knob | None:
    """σ and γ are in half decades about the data's spread, so the map holds still under edits."""
    spread = round(2 * _decades(data.points)) / 2
    if isinstance(options.kernel, Rbf):
        return Knob("sigma", "σ", _powers(spread + 1, spread - 1.33, count))
    if isinstance(options.kernel, Polynomial):
        return Knob("degree", "degree p", tuple(range(1, 9)), False)
    if isinstance(options.kernel, Sigmoid):
        return Knob("gamma", "β₀", _powers(-2 * spread - 2.5, -2 * spread + 1, count))
    return None
