"""Declare the numeric settings of kernels and machines."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmstudio.base.errors import InputError
from svmstudio.base.typed_numbers import typed_number, typed_value


@dataclass(frozen=True)
class Parameter:
    """A numeric setting, from which its keyword, flag, control and stored key all follow."""

    name: str
    title: str
    """The name that users see. Its last word is the symbol, as in "Penalty C"."""
    help: str
    slider: tuple[float, float]
    """The range that a slider covers. Typed values may lie outside it."""
    ends: tuple[str, str] = ("", "")
    """The labels of the slider's ends: one word each for what low and high values do."""
    logarithmic: bool = True
    """Whether its scale is logarithmic, in which case the value must be above zero."""
    integer: bool = False
    minimum: float = -math.inf
    maximum: float = math.inf
    may_be_infinite: bool = False
    default: float = 1.0
    """The default for a machine's parameter. A kernel's defaults are those of its fields."""
    search: tuple[float, float] | None = None
    """The range that tuning searches, from the simplest model onwards. None means the slider's."""
    search_scaling: float = 0.0
    """The searched range is multiplied by the spread of the data, raised to this power."""
    libsvm_flag: str = ""
    """The matching flag of LIBSVM's svm-train."""
    descends: bool = False
    """Whether the slider has its largest value on the left, so that like ends lie alike."""
    term: str = ""
    """The glossary's entry for it. Without one, `help` is shown as a tooltip."""
    effects: tuple[str, str] = ("", "")
    """What lowering and raising it do. {misfit} stands for a phrase like "inside the margin"."""

    @property
    def symbol(self) -> str:
        return self.title.split()[-1]

    def parse(self, text: str) -> Any:
        """Return the value that the user has typed, or raise an error that names this setting."""
        fraction = typed_value(text) if set(text) & set("/%") else None
        return self.check(typed_number(text) if fraction is None else fraction, self.title)

    def check(self, value: Any, display_name: str = "") -> float:
        """Return the value as a number, or raise an InputError that says what is allowed."""
        try:
            number = math.nan if isinstance(value, bool | np.bool_) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self._allows(number):
            shown = repr(value) if isinstance(value, str) else str(value).removesuffix(".0")
            raise InputError(
                f"{display_name or self.name} must be {self._describe_allowed()}, not {shown}."
            )
        return int(number) if self.integer else number

    def _allows(self, number: float) -> bool:
        if not math.isfinite(number):
            return self.may_be_infinite and number > 0
        if self.integer and not number.is_integer():
            return False
        return self.minimum <= number <= self.maximum and (number > 0 or not self.logarithmic)

    def _describe_allowed(self) -> str:
        noun = "a whole number" if self.integer else "a finite number"
        if self.may_be_infinite:
            return "a number above 0, or inf"
        if math.isfinite(self.maximum):
            return f"{noun} from {self.minimum:,.10g} to {self.maximum:,.10g}"
        if math.isfinite(self.minimum):
            return f"{noun} of at least {self.minimum:g}"
        return f"{noun} above 0" if self.logarithmic else noun
