"""Turn rich text and its formulas into plain text that a screen reader can speak."""

import re
from html import unescape

_WORDS = {
    "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈", "pm": "±",
    "cdot": "·", "times": "×", "infty": "infinity", "to": "to", "Rightarrow": "so",
    "ldots": "…", "dots": "…", "cdots": "…", "sqrt": "root of", "varphi": "phi",
    "varepsilon": "epsilon", "|": "‖", "\\": ";", "%": "%", "{": "(", "}": ")",
}  # fmt: skip
_STYLES = {
    "text", "mathrm", "mathbf", "operatorname", "displaystyle", "left", "right", "quad", "qquad",
    "big", "Big", ",", ";", "!", " ",
}  # fmt: skip
_POWERS = {"2": "squared", "3": "cubed", "*": "star"}
_TWO_PARTS = {"frac": "over", "tfrac": "over", "dfrac": "over", "binom": "choose"}
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{\w+\*?\}")
_FORMULA = re.compile(r'<img [^>]*?alt="([^"]*)"[^>]*>|<tt>(\s*\$[^<]*)</tt>')
_MARKUP = (
    (re.compile(r"<style>.*?</style>"), ""),
    (re.compile(r"<sup>2</sup>"), " squared "),
    (re.compile(r"<sup>"), " to the power "),
    (re.compile(r"<sub>"), " sub "),
    (re.compile(r"</su[bp]>"), " "),
    (re.compile(r"</t[dh]>(?=<t[dh])"), ", "),
    (re.compile(r"<br\b[^>]*>|</?(?:p|div|tr|li|h\d)\b[^>]*>"), "\n"),
    (re.compile(r"<[^>]*>"), ""),
)
# Deeper groups are read without their structure, so that no formula can exhaust the stack.
_MAX_DEPTH = 20


def spoken_text(html: str) -> str:
    """Return the words of rich text, with a line for each paragraph or row of a table."""
    html = _FORMULA.sub(_formula_as_html, html)
    for pattern, replacement in _MARKUP:
        html = pattern.sub(replacement, html)
    return "\n".join(filter(None, map(_tidy, unescape(html).splitlines())))


def spoken_formula(latex: str) -> str:
    r"""Return LaTeX as it is read aloud: `\alpha_i^2` becomes "alpha sub i squared"."""
    tokens = _TOKEN.findall(_ENVIRONMENT.sub("", latex))[::-1]
    words = []
    while tokens:
        words.append(_read(tokens, 0))
    return _tidy("".join(words))


def _formula_as_html(match: re.Match[str]) -> str:
    """A picture's alternative text is either the formula as it was typed, or rich text."""
    source = unescape(match[1] or match[2] or "")
    if not source.lstrip().startswith("$"):
        return _FORMULA.sub(_formula_as_html, source)
    return spoken_formula(source.replace("$", "")).replace("&", "&amp;").replace("<", "&lt;")


def _read(tokens: list[str], depth: int) -> str:
    """Remove one symbol or group from the end of the reversed tokens, and return its words."""

    def argument() -> str:
        while tokens and tokens[-1].isspace():
            tokens.pop()
        words = _tidy(_read(tokens, depth + 1)) if tokens else ""
        return f"({words})" if re.search(r".[ +−/-]", words) else words

    token = tokens.pop()
    name = token.removeprefix("\\")
    if depth < _MAX_DEPTH:
        if token == "{":
            parts = []
            while tokens and tokens[-1] != "}":
                parts.append(_read(tokens, depth + 1))
            del tokens[-1:]
            return "".join(parts)
        if token == "_":
            return f" sub {argument()} "
        if token == "^":
            power = argument()
            return f" {_POWERS.get(power, f'to the power {power}')} "
        if name in _TWO_PARTS:
            return f" {argument()} {_TWO_PARTS[name]} {argument()} "
        if name == "sqrt":
            return f" {_WORDS[name]} {argument()} "
    if name != token:
        return " " if name in _STYLES else f" {_WORDS.get(name, name)} "
    return {"-": "−", "&": " ", "~": " ", "}": ""}.get(token, token)


def _tidy(text: str) -> str:
    return re.sub(r" (?=[,.;)](?!\d))|(?<=\() ", "", " ".join(text.split()))
