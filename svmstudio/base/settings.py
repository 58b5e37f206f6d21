"""Declare a setting once: with its default, and with how a file stores it."""

from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """A choice that belongs to one view. It is outside the scene, so undo leaves it alone."""

    default: T
    _: KW_ONLY
    changes_axes: bool = False
    """Whether a change resets the view's zoom."""
    ends_with_data: bool = False
    """Whether new data resets it."""
