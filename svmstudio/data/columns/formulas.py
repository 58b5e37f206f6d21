"""Parse a formula over a table's columns. It adds conditions and statistics to the arithmetic.

A condition is 1 where it holds, and 0 elsewhere. A missing value gives a missing result.
"""

import difflib
import re
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np

from svmstudio.base import Floats, shortened
from svmstudio.base.expression import (
    FUNCTIONS,
    WORD,
    WORD_END,
    Expression,
    Parser,
    applied,
    constant,
)
from svmstudio.base.wording import listed
from svmstudio.data.columns.class_choice import classes_in
from svmstudio.data.columns.features import categories_of, years_of
from svmstudio.data.columns.names import class_named, plain_name
from svmstudio.data.tables.table import Column

ROW = "row"
"""The name of each row's number, counted from 1."""
STATISTICS: dict[str, Callable[[Floats], Any]] = {
    "mean": np.mean, "median": np.median, "std": np.std, "min": np.min, "max": np.max,
}  # fmt: skip
_COMPARISONS: dict[str, np.ufunc] = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal,
    "!=": np.not_equal,
}  # fmt: skip
_QUOTED = r""""[^"]*"|'[^']*'|[“„][^“”]*[“”]|‘[^’]*’"""
_BRACKETED = r"`[^`]*`|\[[^\]]*\]"
_SIGNS = r"=>|=<|<=|>=|==|!=|~=|<>|&&|\|\|"


@dataclass(frozen=True, eq=False)
class ParsedFormula:
    """A formula that is ready to be computed."""

    text: str
    """The formula, with each column's own name, and each category in quotation marks."""
    tree: Expression
    reads: frozenset[str]
    """The columns that each row's result needs. Those inside a statistic are not among them."""
    names: frozenset[str]
    """Every column that it names."""
    counts_rows: bool


def values_from(tree: Expression, columns: Mapping[str, Column], rows: Floats) -> Floats:
    """Return each row's result, or NaN where it has none. `rows` holds the rows' numbers."""
    scope = {f"column {name}": column for name, column in columns.items()}
    with np.errstate(all="ignore"):
        result = tree({**scope, ROW: rows}) + np.zeros(len(rows))
    return np.where(np.isfinite(result), result, np.nan)


def row_numbers(n_rows: int) -> Floats:
    return np.arange(1.0, n_rows + 1)


def are_truths(values: Floats) -> bool:
    return bool(np.isin(values[~np.isnan(values)], (0, 1)).all())


def _truth(function: Callable[..., Any], *arguments: Any) -> Any:
    is_missing = reduce(np.logical_or, map(np.isnan, arguments))
    return np.where(is_missing, np.nan, function(*arguments))


def _joined(deciding: bool, left: Any, right: Any) -> Any:
    """Join two conditions. If one side decides the result, the other may be missing."""
    decides = [~np.isnan(side) & ((side != 0) == deciding) for side in (left, right)]
    return np.where(decides[0] | decides[1], float(deciding), (left + right) * 0 + (not deciding))


def _opposite(holds: Any) -> Any:
    return 1 - holds


def _chosen(condition: Any, if_true: Any, if_false: Any) -> Any:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, if_true, if_false))


def _numbers(column: Column) -> Floats:
    return years_of(column, column.date_order) if column.date_order else column.numbers


def _is_among(categories: list[str], column: Column) -> Floats:
    names, codes = categories_of(column)
    wanted = {class_named(category, names) for category in categories}
    return np.array([*(name in wanted for name in names), np.nan])[codes]


def _unquoted(token: str) -> str | None:
    return token[1:-1] if re.fullmatch(_QUOTED, token) else None


class FormulaParser(Parser):
    """A parser of formulas over named columns.

    With the training file's `columns`, it checks the formula against their cells, and adds the
    value of each statistic to `statistics`. Without them, it repeats a formula that was checked.
    """

    max_length = 500
    functions = FUNCTIONS | {
        "ln": np.log, "log2": np.log2, "log10": np.log10, "sign": np.sign, "floor": np.floor,
        "round": np.rint,
    }  # fmt: skip
    products = ("*", "/", "%")
    spellings = dict(Parser.spellings) | {
        "=": "==", "=>": ">=", "=<": "<=", "≠": "!=", "<>": "!=", "~=": "!=", "≤": "<=", "≥": ">=",
        "&": "and", "&&": "and", "AND": "and", "|": "or", "||": "or", "OR": "or", "!": "not",
        "~": "not", "NOT": "not", "π": "pi", "ifelse": "if",
    }  # fmt: skip

    def __init__(
        self,
        text: str,
        subject: str,
        names: Sequence[str],
        statistics: MutableMapping[str, float],
        columns: Mapping[str, Column] | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        text = re.sub(r"\s", " ", text)
        phrases = _phrases_in(text[: self.max_length], names)
        super().__init__(text, subject, [*phrases, _QUOTED, _BRACKETED, _SIGNS])
        self._names, self._statistics, self._columns = names, statistics, columns
        self._aliases = aliases or {}
        self._reads: set[str] = set()
        self._named: set[str] = set()
        self._counts_rows = False
        self._respelt: dict[int, str] = {}

    def formula(self) -> ParsedFormula:
        tree = self.whole()
        text, reads = self._spelt(0), frozenset(self._reads)
        return ParsedFormula(text, tree, reads, frozenset(self._named), self._counts_rows)

    def _spelt(self, first: int) -> str:
        """Return the text from that token to the present one, as it is stored."""
        text, end = "", self.tokens[first].start()
        for index, token in enumerate(self.tokens[first : self.index], first):
            text += self.text[end : token.start()] + self._respelt.get(index, token[0])
            end = token.end()
        return text

    def _values(self, tree: Expression) -> Floats:
        assert self._columns is not None
        rows = row_numbers(next(iter(self._columns.values())).n_rows)
        return values_from(tree, {name: self._columns[name] for name in self._named}, rows)

    def _require_truth(self, tree: Expression, first: int) -> Expression:
        """Refuse a number beside and, or and not, as in x == 1 or 5."""
        if self._columns is not None and not are_truths(self._values(tree)):
            self.index = first
            self.fail("this must be a comparison, as in x == 1 or x == 5, or in x in (1, 5)")
        return tree

    def expression(self) -> Expression:
        return self._logical("or", partial(self._logical, "and", self._negation))

    def _logical(self, word: str, operand: Callable[[], Expression]) -> Expression:
        first, tree = self.index, operand()
        while self.next == word:
            self._require_truth(tree, first)
            self.take()
            first, right = self.index, operand()
            tree = applied(partial(_joined, word == "or"), tree, self._require_truth(right, first))
        return tree

    def _negation(self) -> Expression:
        n_negations = 0
        while self.next == "not":
            self.take()
            n_negations += 1
        first, tree = self.index, self._category_test() or self._comparison()
        if n_negations:
            self._require_truth(tree, first)
        return applied(_opposite, tree) if n_negations % 2 else tree

    def _comparison(self) -> Expression:
        """Parse a sum, or a chain of comparisons such as 1 < x < 5."""
        left, tests = self.sum(), []
        while self.next in _COMPARISONS:
            compare, right = _COMPARISONS[self.take()], self.sum()
            tests.append(applied(partial(_truth, compare), left, right))
            left = right
        return reduce(partial(applied, partial(_joined, False)), tests) if tests else left

    def _category_test(self) -> Expression | None:
        """Parse a test such as kind == "red", or kind in (red, blue), if one comes next."""
        name, sign = self._column_named(self.next), self.ahead(1)
        is_list = "in" in (sign, sign == "not" and self.ahead(2))
        if name is None or not (is_list or sign in ("==", "!=")):
            return None
        if not is_list and _unquoted(self.ahead(2)) is None and not self._holds_text(name):
            return None
        column = self._take_column(name)
        self.index += 2 if sign == "not" else 1
        categories = self._categories(name) if is_list else [self._category(name)]
        tree = applied(partial(_is_among, categories), column)
        return applied(_opposite, tree) if sign in ("!=", "not") else tree

    def _categories(self, name: str) -> list[str]:
        self.expect("(")
        categories = [self._category(name)]
        while self.next == ",":
            self.take()
            categories.append(self._category(name))
        self.expect(")")
        return categories

    def _category(self, name: str) -> str:
        if not self.next:
            self.fail(f"a value of {shortened(name, 40)} is needed here")
        n_tokens = 2 if self.next in ("-", "+") and self.ahead(1) else 1
        typed = "".join(token[0] for token in self.tokens[self.index : self.index + n_tokens])
        category = typed if (unquoted := _unquoted(typed)) is None else unquoted
        if self._columns is not None:
            known = classes_in(self._columns[name])
            if class_named(category, known) is None:
                self.fail(
                    f"{shortened(name, 40)} has no value {category}. Its values are "
                    f"{listed([shortened(each, 30) for each in known], 8)}. Put one in quotation "
                    "marks if it has spaces or signs"
                )
        if unquoted is None and self._holds_text(name):
            self._respelt |= dict.fromkeys(range(self.index, self.index + n_tokens), "")
            self._respelt[self.index] = f"'{category}'" if "'" not in category else typed
        self.index += n_tokens
        return category

    def _holds_text(self, name: str) -> bool:
        column = self._columns and self._columns[name]
        return bool(column and not (column.numeric or column.date_order))

    def _column_named(self, token: str) -> str | None:
        if re.fullmatch(_BRACKETED, token) and token not in self._names:
            token = token[1:-1]
        elif not token[:1].isidentifier():
            return None
        if token in self._names:
            return token
        alike = [name for name in self._names if plain_name(name) == plain_name(token)]
        is_reserved = token in ("e", "pi") or len(alike) > 1
        return None if is_reserved else alike[0] if alike else self._aliases.get(plain_name(token))

    def _take_column(self, name: str) -> Expression:
        if self._columns is not None and self._columns[name].ambiguity:
            self.fail(self._columns[name].ambiguity.rstrip("."))
        if plain_name(self.next) in self._aliases and plain_name(self.next) != plain_name(name):
            self._respelt[self.index] = name if name[0].isidentifier() else f"[{name}]"
        self.take()
        self._reads.add(name)
        self._named.add(name)
        return lambda values: values[f"column {name}"]

    def atom(self) -> Expression:
        token, is_call = self.next, self.ahead(1) == "("
        if is_call and token == "if":
            self.take()
            return applied(_chosen, *self.bracketed(3))
        if is_call and token in STATISTICS:
            return self._statistic()
        if not (is_call and token in self.functions) and (name := self._column_named(token)):
            if self._holds_text(name):
                assert self._columns is not None
                example = shortened(next(iter(categories_of(self._columns[name])[0]), "a"), 30)
                self.fail(
                    f'{name} holds text, so it can only be tested, as in {name} == "{example}"'
                )
            return applied(_numbers, self._take_column(name))
        if token == ROW:
            self.take()
            self._counts_rows = True
            return lambda values: values[ROW]
        if re.fullmatch(_BRACKETED, token):
            self.fail(self.about_unknown(token[1:-1]))
        if _unquoted(token) is not None:
            self.fail("text in quotation marks must follow a column and == or !=")
        return super().atom()

    def _statistic(self) -> Expression:
        """Parse a statistic, which the training file fixes. min(a, b) is not a statistic."""
        first, reads, counts_rows = self.index, set(self._reads), self._counts_rows
        name = self.take()
        self.take()
        argument = self.expression()
        if self.next == "," and name in self.functions:
            self.take()
            tree = applied(self.functions[name], argument, self.expression())
            self.expect(")")
            return tree
        self.expect(")")
        key = self._spelt(first)
        if self._columns is not None:
            values = self._values(argument)
            with np.errstate(all="ignore"):
                known = values[~np.isnan(values)]
                self._statistics[key] = float(STATISTICS[name](known)) if len(known) else np.nan
        if not abs(self._statistics.get(key, np.nan)) < 1e300:
            self.index = first
            self.fail("this statistic has no finite value")
        self._reads, self._counts_rows = reads, counts_rows
        return constant(np.float64(self._statistics[key]))

    def about_unknown(self, name: str) -> str:
        if name == "or":
            return "“or” or | cannot stand here. For an absolute value, write abs(x)"
        if self.ahead(1) == "(":
            known = ", ".join(dict.fromkeys([*self.functions, *STATISTICS, "if"]))
            return f"there is no function {name}. The functions are {known}"
        if name in STATISTICS or name in self.functions:
            return (
                f"{name} needs a column in brackets, as in {name}({shortened(self._names[0], 30)})"
            )
        close = difflib.get_close_matches(name, self._names[:1000], 1)
        advice = f"Did you mean {close[0]}? " if close else ""
        names = listed([shortened(each, 30) for each in self._names[:100]], 10)
        return f"there is no column {name}. {advice}The columns are {names}"


def _phrases_in(text: str, names: Sequence[str]) -> list[str]:
    """Return a pattern for each name of several words that is in the text, the longest first.

    A name such as a-b, beside a column a, could be a formula too, and so needs square brackets.
    """
    folded, plain = text.casefold(), {name.casefold() for name in names}
    phrases = [
        name
        for name in names
        if name[:1].isidentifier() and name.casefold() in folded and not re.fullmatch(WORD, name)
        if re.split(r"\s*[-+*/^<>=]", name.casefold())[0] not in plain - {name.casefold()}
    ]
    return [f"(?i:{re.escape(name)}){WORD_END}" for name in sorted(phrases, key=len, reverse=True)]
