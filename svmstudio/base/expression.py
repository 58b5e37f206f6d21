"""Parse a typed formula into a tree of NumPy operations. Nothing in it is ever run as Python."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from typing import Any, NoReturn

import numpy as np

from svmstudio.base.errors import InputError

FUNCTIONS: dict[str, np.ufunc] = {
    "exp": np.exp, "log": np.log, "sqrt": np.sqrt, "abs": np.abs, "tanh": np.tanh, "sin": np.sin,
    "cos": np.cos, "min": np.minimum, "max": np.maximum,
}  # fmt: skip
CONSTANTS = {"pi": np.pi, "e": np.e}
_RAISED = "⁰¹²³⁴-⁹"
WORD_END = rf"(?![^\W{_RAISED}])"
WORD = rf"[^\W\d{_RAISED}][^\W{_RAISED}]*"
_NUMBER, _EXPONENT = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?", f"⁻?[{_RAISED}]+"
_OPERATORS: dict[str, np.ufunc] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "%": np.mod,
}  # fmt: skip
_MAX_DEPTH = 40

Expression = Callable[[Mapping[str, Any]], Any]


def applied(function: Callable[..., Any], *arguments: Expression) -> Expression:
    return lambda values: function(*(argument(values) for argument in arguments))


def constant(value: Any) -> Expression:
    return lambda _: value


class Parser:
    """A recursive-descent parser of arithmetic. A subclass adds its names, in `atom`."""

    max_length = 200
    functions: Mapping[str, np.ufunc] = FUNCTIONS
    products: Collection[str] = ("*", "/")
    spellings: Mapping[str, str] = {"**": "^", "−": "-", "·": "*", "×": "*", "–": "-", "÷": "/"}

    def __init__(self, text: str, subject: str, own_tokens: Collection[str] = ()) -> None:
        """`subject` names the formula in messages. `own_tokens` are patterns that go first."""
        if len(text) > self.max_length:
            raise InputError(
                f"{subject} is too long: it has {len(text):,} characters, and the limit is "
                f"{self.max_length}. Shorten it."
            )
        pattern = "|".join([*own_tokens, _NUMBER, _EXPONENT, WORD, r"\*\*", r"\S"])
        self.text, self.tokens = text, list(re.finditer(pattern, text))
        self.index = self._depth = 0
        self._subject = subject

    def whole(self) -> Expression:
        tree = self.expression()
        if self.next == ")":
            self.fail("this closing bracket has no opening bracket")
        if self.next == ",":
            self.fail("a comma cannot stand here; write a number as 2.5 or 1000")
        if self.next:
            self.fail("an operator such as * or + is needed here")
        return tree

    def ahead(self, steps: int) -> str:
        index = self.index + steps
        token = self.tokens[index][0] if index < len(self.tokens) else ""
        return self.spellings.get(token, token)

    @property
    def next(self) -> str:
        return self.ahead(0)

    def take(self) -> str:
        token = self.next
        self.index += 1
        return token

    def expect(self, token: str) -> None:
        if self.next != token:
            self.fail(f"“{token}” is needed here")
        self.take()

    def fail(self, problem: str) -> NoReturn:
        position = self.tokens[self.index].start() if self.next else len(self.text)
        before = self.text[max(position - 20, 0) : position]
        marked = f"{before}▶{self.text[position : position + 20]}"
        raise InputError(
            f"{self._subject} has an error at character {position + 1}, “{marked}”: {problem}."
        )

    def expression(self) -> Expression:
        """Parse whatever may stand between brackets."""
        return self.sum()

    def sum(self) -> Expression:
        return self._chain(("+", "-"), lambda: self._chain(self.products, self._signed))

    def _chain(self, operators: Collection[str], operand: Callable[[], Expression]) -> Expression:
        tree = operand()
        while self.next in operators:
            tree = applied(_OPERATORS[self.take()], tree, operand())
        return tree

    def _signed(self) -> Expression:
        """Parse a signed power. A power binds tighter than a sign, and groups to the right."""
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            self.fail("it is nested too deeply; use fewer brackets")
        if self.next in ("+", "-"):
            tree = applied(np.negative if self.take() == "-" else np.positive, self._signed())
        else:
            tree = self.atom()
            if self.next == "^":
                self.take()
                tree = applied(np.power, tree, self._signed())
            elif re.fullmatch(_EXPONENT, self.next):
                exponent = unicodedata.normalize("NFKC", self.take()).replace("−", "-")
                tree = applied(np.power, tree, constant(np.float64(exponent)))
        self._depth -= 1
        return tree

    def atom(self) -> Expression:
        token = self.next
        if token in CONSTANTS or re.fullmatch(_NUMBER, token):
            return constant(np.float64(CONSTANTS.get(self.take(), token)))
        if token in self.functions:
            function = self.functions[self.take()]
            return applied(function, *self.bracketed(function.nin))
        if token == "(":
            return self.bracketed(1)[0]
        if re.fullmatch(WORD, token):
            self.fail(self.about_unknown(token))
        self.fail("a number, a name or a bracket is needed here")

    def about_unknown(self, name: str) -> str:
        return f"{name} is not a number"

    def bracketed(self, count: int) -> list[Expression]:
        arguments = []
        for opener in "(,,"[:count]:
            self.expect(opener)
            arguments.append(self.expression())
        self.expect(")")
        return arguments
