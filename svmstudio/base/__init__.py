"""Helpers that know nothing of kernel machines: errors, wording, slices of work and compiling.

A helper that needs a kernel, a scene or Qt belongs in the package that has those. The names
that most modules need are imported from here.
"""

from svmstudio.base.arrays import EPSILON, Floats, Ints, Mask
from svmstudio.base.errors import InputError
from svmstudio.base.slices import Sliced, in_thread, run_to_end
from svmstudio.base.wording import count, number, percent, rounded, shortened

__all__ = [
    "EPSILON", "Floats", "InputError", "Ints", "Mask", "Sliced", "count", "in_thread", "number",
    "percent", "rounded", "run_to_end", "shortened",
]  # fmt: skip
