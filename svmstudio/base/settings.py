"""Declare a setting once: with its default, and with how a file stores it."""

from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any, Generic, NamedTuple, TypeVar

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


class Storage(NamedTuple):
    """How a file stores one field of a record."""

    name: str
    key: str
    default: Any
    rule: Any
    """A `Parameter`, the allowed names, the largest whole number, a type, a `Codec`, or None
    for a flag."""


def stored(default: Any, rule: object = None, key: str = "") -> Any:
    """Declare a field that files store, under its own name unless it is given a key."""
    return field(default=default, metadata={"rule": rule, "key": key})


def stored_fields(record: Any) -> list[Storage]:
    return [
        Storage(each.name, each.metadata["key"] or each.name, each.default, each.metadata["rule"])
        for each in fields(record)
        if each.metadata
    ]
