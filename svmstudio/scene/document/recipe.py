"""Record what the app has fitted or chosen from the data, so that each fold can do it again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from svmstudio.scene.document.preparation import Preparation
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.table import machine_parameters


@dataclass(frozen=True)
class Recipe:
    """The part of training that comes before the solver.

    Its settings are stored with the values that the app gave them. One that no longer has that
    value has been changed by the user, and is then the user's own.
    """

    preparation: Preparation | None = None
    decides_scaling: bool = False
    """Whether the data decides if the features are standardised, because the user has not."""
    sized: Mapping[str, float] = field(default_factory=dict)
    """The settings that were sized to the label."""
    tuned: Mapping[str, float] = field(default_factory=dict)
    """The settings that were chosen by their validation error."""
    compared: tuple[str, ...] = ()
    """The kernels among which tuning chose, if there were several."""
    compared_on_tests: tuple[str, ...] = ()
    """The settings that were compared by their test error, which is then no longer an estimate."""
    has_lost_pool: bool = False
    """Whether the features were picked from columns that are gone, so no fold can pick again."""
    is_chosen_by_hand: bool = False
    """Whether the user took the tuned settings from a table or a chart of validation errors."""

    def tuned_like(self, other: "Recipe") -> "Recipe":
        """Return this recipe with the other's record of how its settings were tuned."""
        by_hand = other.is_chosen_by_hand
        return replace(self, tuned=other.tuned, compared=other.compared, is_chosen_by_hand=by_hand)


def values_of(options: Options) -> dict[str, float]:
    """Return every numeric setting of the machines and of the kernel, by its name."""
    return {p.name: options.value(p) for p in machine_parameters()} | options.kernel.values


def with_values(options: Options, values: Mapping[str, float]) -> Options:
    of_kernel = {name: values[name] for name in values.keys() & options.kernel.values}
    others = {p.name: values[p.name] for p in machine_parameters() if p.name in values}
    kernel = options.kernel.updated(**of_kernel) if of_kernel else options.kernel
    return options.updated(kernel=kernel, **others)


def unchanged(chosen: Mapping[str, float], options: Options) -> list[str]:
    """Return the names of the chosen settings that the options still have."""
    values = values_of(options)
    return [name for name, value in chosen.items() if values.get(name) == value]
