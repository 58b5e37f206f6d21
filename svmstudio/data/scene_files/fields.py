"""Take values out of a JSON object, checking each and naming the one at fault."""

import difflib
import math
from collections.abc import Callable, Collection
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from svmstudio.base import InputError, count
from svmstudio.base.parameters import Parameter
from svmstudio.base.settings import Storage, stored_fields
from svmstudio.data.tables.phrases import quoted

T = TypeVar("T")
MAX_TEXT_LENGTH = 100_000
_MAX_KEYS_CHECKED = 100


class Codec(NamedTuple):
    """The rule of a stored field that is neither a flag, a number nor a name."""

    read: Callable[["Fields", str], Any]
    write: Callable[[Any], Any] = list


class Fields:
    """A JSON object that checks each value as it is read, and remembers which keys were read.

    A key that is absent or null takes its default.
    """

    def __init__(self, values: Any, prefix: str = "") -> None:
        if not isinstance(values, dict):
            raise InputError(
                f"{prefix.rstrip('.') or 'It'} must be a JSON object, written between {{ and }}."
            )
        self._values, self._prefix = values, prefix
        self._keys_read: set[str] = set()
        self._children: list[Fields] = []
        self._warnings: list[str] = []

    def __contains__(self, key: str) -> bool:
        self._keys_read.add(key)
        return self._values.get(key) is not None

    def has_key(self, key: str) -> bool:
        """Return whether the key is written, even if its value is null."""
        return key in self._values

    def warn(self, key: str, problem: str) -> None:
        self.add_warning(f"{self._prefix}{key} {problem}")

    def add_warning(self, sentence: str) -> None:
        self._warnings.append(sentence)

    def warnings(self) -> list[str]:
        """Return a sentence for everything that was not understood, here or in nested objects."""
        ignored = [
            f"{self._prefix}{quoted(key)} was not understood, and is ignored."
            + _suggestion(key, self._keys_read)
            for key, value in islice(self._values.items(), _MAX_KEYS_CHECKED)
            if key not in self._keys_read and value is not None
        ]
        inner = [warning for child in self._children for warning in child.warnings()]
        return [*self._warnings, *ignored, *inner]

    def raw(self, key: str, default: Any = None) -> Any:
        return self._values[key] if key in self else default

    def fault(self, key: str, expected: str) -> InputError:
        """Return an error that says what the value of the key must be."""
        return InputError(f"{self._prefix}{key} must be {expected}.")

    def within(self, key: str) -> "Fields":
        """Return the fields of the object that is stored under the key."""
        return self.adopt(self.raw(key, {}), key)

    def adopt(self, values: Any, key: str = "") -> "Fields":
        """Return the fields of other values, whose faults are reported as if they were here."""
        self._children.append(Fields(values, f"{self._prefix}{key}." if key else self._prefix))
        return self._children[-1]

    def each(self, key: str, maximum: int) -> list["Fields"]:
        """Return the fields of each object in the list that is stored under the key."""
        entries = enumerate(self.entries(key, maximum), 1)
        children = [
            Fields(entry, f"{self._prefix}{key}[{position}].") for position, entry in entries
        ]
        self._children += children
        return children

    def entries(self, key: str, maximum: int) -> list[Any]:
        values = self.raw(key, [])
        if not isinstance(values, list) or len(values) > maximum:
            raise self.fault(key, f"a list of at most {count(maximum, 'entry', 'entries')}")
        return values

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.raw(key, default)
        if not isinstance(value, bool):
            raise self.fault(key, "true or false")
        return value

    def text(self, key: str, default: str = "") -> str:
        value = self.raw(key, default)
        if not isinstance(value, str) or len(value) > MAX_TEXT_LENGTH:
            raise self.fault(key, f"text of at most {MAX_TEXT_LENGTH:,} characters")
        return value

    def text_or_number(self, key: str) -> str:
        """Return text, which may be written without quotation marks if it is a number."""
        value = self.raw(key)
        return repr(value) if type(value) in (int, float) else self.text(key)

    def texts(self, key: str, minimum: int, maximum: int) -> tuple[str, ...]:
        values = self.entries(key, maximum)
        if len(values) < minimum or not all(isinstance(value, str) for value in values):
            size = f"{minimum} to {maximum}" if maximum > minimum else f"{minimum}"
            raise self.fault(key, f"a list of {size} names")
        return tuple(values)

    def choice(self, key: str, allowed: Collection[str], default: T) -> str | T:
        if key not in self:
            return default
        value = self.raw(key)
        if not isinstance(value, str) or value not in allowed:
            raise self.fault(key, f"{'one of ' if len(allowed) > 1 else ''}{', '.join(allowed)}")
        return value

    def choices(self, key: str, allowed: Collection[str]) -> tuple[str, ...]:
        values = self.entries(key, len(allowed))
        if not all(isinstance(value, str) and value in allowed for value in values):
            raise self.fault(key, f"a list of some of {', '.join(allowed)}")
        return tuple(values)

    def indices(self, key: str, maximum: int) -> tuple[int, ...]:
        values = self.entries(key, maximum)
        if not all(type(value) is int and 0 <= value < 10**9 for value in values):
            raise self.fault(key, "a list of the scene's points, counted from 0")
        return tuple(values)

    def known_name(self, key: str, names: Collection[str]) -> str | None:
        """Return one of the names. Any other text is ignored, with a warning."""
        value = self.text(key)
        if value and value not in names:
            problem = f"is {quoted(value)}, which was not understood, and is ignored."
            self.warn(key, problem + _suggestion(value, names))
        return value if value in names else None

    def integer(self, key: str, maximum: int, default: T) -> int | T:
        if key not in self:
            return default
        value = self.raw(key)
        if type(value) is not int or not 0 <= value <= maximum:
            raise self.fault(key, f"a whole number from 0 to {maximum:,}")
        return value

    def parameter(self, parameter: Parameter, default: float | None, key: str = "") -> Any:
        key = key or parameter.name
        return parameter.check(self.raw(key), self._prefix + key) if key in self else default

    def number(self, key: str, default: float) -> float:
        value = self.raw(key, default)
        if not is_finite_number(value):
            raise self.fault(key, "a finite number")
        return float(value)

    def record(self, kind: Callable[..., T]) -> T:
        """Return a record whose fields are declared with `stored`."""
        return kind(**{each.name: self._stored(each) for each in stored_fields(kind)})

    def _stored(self, storage: Storage) -> Any:
        _, key, default, rule = storage
        match rule:
            case None:
                return self.flag(key, default)
            case Parameter():
                return self.parameter(rule, default, key)
            case int():
                return self.integer(key, rule, default)
            case Codec():
                return rule.read(self, key)
            case type() if rule is tuple:  # This stands for a pair of numbers.
                return self.numbers(key, 2) if key in self else default
        return self.choice(key, rule, default)

    def numbers(self, key: str, size: int, above: float = -math.inf) -> tuple[float, ...]:
        values = self.raw(key)
        if not (
            isinstance(values, list)
            and len(values) == size
            and all(is_finite_number(value) and value > above for value in values)
        ):
            bound = f" above {above:g}" if math.isfinite(above) else ""
            raise self.fault(key, f"a list of {size} finite numbers{bound}, smaller than 1e300")
        return tuple(map(float, values))


def record_json(record: object) -> dict[str, Any]:
    entries = {}
    for name, key, _, rule in stored_fields(record):
        value = getattr(record, name)
        entries[key] = rule.write(value) if isinstance(rule, Codec) and value is not None else value
    return entries


def is_finite_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _suggestion(word: str, known: Collection[str]) -> str:
    by_lower_case = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word[:40].lower(), by_lower_case, 1, 0.7)
    return f" Did you mean {by_lower_case[matches[0]]!r}?" if matches else ""
