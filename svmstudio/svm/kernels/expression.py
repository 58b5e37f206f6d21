"""Parse a typed formula into a tree of NumPy operations. Nothing in it is ever run as Python."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from svmstudio.base import InputError

MAX_LENGTH = 200
VARIABLES = ("dot", "dist", "x1", "x2", "z1", "z2")
FUNCTIONS: dict[str, np.ufunc] = {
    "exp": np.exp, "log": np.log, "sqrt": np.sqrt, "abs": np.abs, "tanh": np.tanh, "sin": np.sin,
    "cos": np.cos, "min": np.minimum, "max": np.maximum,
}  # fmt: skip
_CONSTANTS = {"pi": np.pi, "e": np.e}
_OPERATORS: dict[str, np.ufunc] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[A-Za-z_]\w*|\*\*|\S")
_SPELLINGS = {"**": "^", "−": "-", "·": "*", "×": "*"}
_MAX_DEPTH = 40

Expression = Callable[[Mapping[str, Any]], Any]


@lru_cache(64)  # A kernel keeps only its text, because pickle cannot store these functions.
def parse(text: str) -> tuple[Expression, frozenset[str]]:
    """Return the formula as a function of its variables' values, and the variables it uses."""
    if len(text) > MAX_LENGTH:
        raise InputError(
            f"The kernel formula is too long: it has {len(text):,} characters, and the limit is "
            f"{MAX_LENGTH}. Shorten it."
        )
    parser = _Parser(text)
    tree = parser.sum()
    if parser.next == ")":
        parser.fail("this closing bracket has no opening bracket")
    if parser.next:
        parser.fail("an operator such as * or + is needed here")
    return tree, frozenset(parser.used)


def _apply(function: np.ufunc, *arguments: Expression) -> Expression:
    return lambda values: function(*(argument(values) for argument in arguments))


class _Parser:
    """A recursive-descent parser for kernel formulas."""

    def __init__(self, text: str) -> None:
        self._text, self._tokens = text, list(_TOKEN.finditer(text))
        self._index = self._depth = 0
        self.used: set[str] = set()

    @property
    def next(self) -> str:
        token = self._tokens[self._index][0] if self._index < len(self._tokens) else ""
        return _SPELLINGS.get(token, token)

    def fail(self, problem: str) -> NoReturn:
        position = self._tokens[self._index].start() if self.next else len(self._text)
        before = self._text[max(position - 20, 0) : position]
        after = self._text[position : position + 20]
        marked = f"{before}▶{after}"
        raise InputError(
            f"The kernel formula has an error at character {position + 1}, “{marked}”: {problem}."
        )

    def sum(self) -> Expression:
        return self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._signed))

    def _take(self) -> str:
        token = self.next
        self._index += 1
        return token

    def _expect(self, token: str) -> None:
        if self.next != token:
            self.fail(f"“{token}” is needed here")
        self._take()

    def _chain(self, operators: tuple[str, str], operand: Callable[[], Expression]) -> Expression:
        tree = operand()
        while self.next in operators:
            tree = _apply(_OPERATORS[self._take()], tree, operand())
        return tree

    def _signed(self) -> Expression:
        """Parse a signed power. A power binds tighter than a sign, and groups to the right."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            self.fail("it is nested too deeply; use fewer brackets")
        if self.next in ("+", "-"):
            tree = _apply(np.negative if self._take() == "-" else np.positive, self._signed())
        else:
            tree = self._atom()
            if self.next == "^":
                self._take()
                tree = _apply(np.power, tree, self._signed())
        self._depth -= 1
        return tree

    def _atom(self) -> Expression:
        token = self.next
        if token in VARIABLES:
            self.used.add(self._take())
            return lambda values: values[token]
        if token in _CONSTANTS or re.match(r"\.?[0-9]", token):
            value = np.float64(_CONSTANTS.get(self._take(), token))
            return lambda _: value
        if token in FUNCTIONS:
            self._take()
            return _apply(FUNCTIONS[token], *self._bracketed(FUNCTIONS[token].nin))
        if token == "(":
            return self._bracketed(1)[0]
        if token.isidentifier():
            self.fail(
                f"there is no name {token}. Use {', '.join(VARIABLES)}, numbers, and the functions "
                f"{', '.join(FUNCTIONS)}"
            )
        self.fail("a number, a name or a bracket is needed here")

    def _bracketed(self, count: int) -> list[Expression]:
        arguments = []
        for opener in "(,"[:count]:
            self._expect(opener)
            arguments.append(self.sum())
        self._expect(")")
        return arguments
