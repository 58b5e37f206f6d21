"""The parameters that are searched, each with its values from the simplest model upwards."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, rounded
from svmstudio.base.parameters import Parameter
from svmstudio.scene.document.recipe import with_values
from svmstudio.scene.document.settings import DisplayOptions
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.kernels.rbf import NOTATIONS, SIGMA, Notation
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.table import MACHINES

_MAX_DECADES = 95


@dataclass(frozen=True)
class SearchAxis:
    """The values of one parameter that a search tries, from the simplest model onwards."""

    parameter: Parameter
    of_kernel: bool
    values: tuple[float, ...]
    notation: Notation = NOTATIONS[DisplayOptions.notation]
    """How the RBF width is written, if that is the parameter."""

    @property
    def name(self) -> str:
        return self.parameter.name

    @property
    def option(self) -> str:
        """The name under which the options hold it."""
        return "gamma" if self.parameter is SIGMA else self.name

    @property
    def logarithmic(self) -> bool:
        return self.parameter.logarithmic

    @property
    def symbol(self) -> str:
        if self.parameter is SIGMA:
            return self.notation.symbol
        return self.parameter.title.lower() if self.parameter.integer else self.parameter.symbol

    def in_notation(self, name: str) -> "SearchAxis":
        """Return the same settings, with the RBF width in that notation."""
        if self.parameter is not SIGMA:
            return self
        notation = NOTATIONS[name]
        values = tuple(notation.value(self.notation.gamma(value)) for value in self.values)
        return replace(self, values=values, notation=notation)

    def read(self, options: Options) -> float:
        """Return this parameter's value in the options, or NaN if their kernel lacks it."""
        kernel = options.kernel
        if self.parameter is SIGMA:
            return self.notation.value(kernel.gamma) if isinstance(kernel, Rbf) else math.nan
        if self.of_kernel:
            return float(kernel.values.get(self.name, math.nan))
        return float(options.value(self.parameter))

    def with_value(self, options: Options, value: float) -> Options:
        """Return the options with this parameter set to the value."""
        if self.parameter is SIGMA:
            return replace(options, kernel=Rbf(self.notation.gamma(value)))
        value = round(value) if self.parameter.integer else min(value, self.parameter.maximum)
        change = {self.name: value}
        if self.of_kernel:
            return replace(options, kernel=options.kernel.updated(**change))
        return options.updated(**change)

    def distances(self, options: Options, defaults: Mapping[str, float]) -> Floats:
        """Return how far each value is from the default, in decades if the axis is logarithmic."""
        default = self.read(with_values(options, defaults))
        values = np.array(self.values)
        if self.parameter is SIGMA:  # The distance is that of γ, in any notation.
            values, default = np.vectorize(self.notation.gamma)(values), defaults["gamma"]
        return np.abs(self.coordinate_of(values) - self.coordinate_of(default))

    def coordinate_of(self, value: Floats | float) -> Floats:
        """Return the coordinate of a value along a chart's axis."""
        return np.asarray(np.log10(value) if self.logarithmic else value, np.float64)

    def nearest(self, coordinate: float) -> int:
        """Return the index of the searched value that is nearest to a chart coordinate."""
        return int(np.abs(self.coordinate_of(np.array(self.values)) - coordinate).argmin())

    def value_at(self, coordinate: float) -> float:
        """Return the rounded value at a chart coordinate, clipped to the searched range."""
        ends = self.coordinate_of(np.array(self.values))
        coordinate = min(max(coordinate, ends.min()), ends.max())
        if self.logarithmic:
            return rounded(10**coordinate)
        return round(coordinate) if self.parameter.integer else rounded(coordinate, 3)


def _values(parameter: Parameter, decades: float, count: int) -> tuple[float, ...]:
    """Return the values to search, for data whose spread is 10 to the power of `decades`."""
    first, last = parameter.search or parameter.slider
    if parameter.integer:
        return tuple(dict.fromkeys(np.linspace(first, last, count).round().astype(int).tolist()))
    if not parameter.logarithmic:
        return tuple(rounded(value, 3) for value in np.linspace(first, last, count))
    ends = np.log10([first, last]).round(12) + parameter.search_scaling * decades
    return tuple(rounded(value) for value in np.logspace(ends[0], ends[1], count))


def mean_distance(points: Floats) -> float:
    """Return the mean distance between two different points, sampling at most 1,000 points."""
    from scipy.spatial.distance import pdist  # It is slow to import.

    sample = points[sample_rows(len(points), 1000)]
    return float(pdist(sample).mean()) if len(sample) > 1 else 0.0


def _decades(table: Floats) -> float:
    """Return log₁₀ of the rows' spread, clipped so that every setting based on it is finite."""
    size = float(np.abs(table).max(initial=0))
    spread = size and size * float(np.sqrt((table / size).var(axis=0).sum()))
    return min(max(math.log10(spread or 1.0), -_MAX_DECADES), _MAX_DECADES)


def penalty_axis(data: Data, options: Options, count: int = 15) -> SearchAxis:
    """Return the machine's axis. In regression it follows the spread of the values."""
    machine = MACHINES[options.model]
    if not machine.parameters:
        raise InputError(f"The model {machine.name} has no parameter to tune.")
    decades = 0 if data.values is None else round(_decades(data.values)) - 1
    return SearchAxis(machine.parameters[0], False, _values(machine.parameters[0], decades, count))


def kernel_axis(data: Data, options: Options, count: int = 15) -> SearchAxis | None:
    """Return the kernel's axis. It moves in half decades, so the map holds still under edits."""
    parameter, decades = options.kernel.searched, round(2 * _decades(data.points)) / 2
    return SearchAxis(parameter, True, _values(parameter, decades, count)) if parameter else None
