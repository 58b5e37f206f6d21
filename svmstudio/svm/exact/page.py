"""A page of mathematics, and its three forms: plain text, LaTeX and rich text."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape, unescape

from svmstudio.base.escaping import latex_text
from svmstudio.base.html_tables import html_table


@dataclass(frozen=True)
class Heading:
    """The title of one part of the page."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """Our own sentences, with mathematics between dollar signs. A user's text never goes here."""

    text: str


@dataclass(frozen=True)
class Equations:
    """Formulas that each stand on a line of their own."""

    lines: Sequence[str]


class Words(str):
    """A cell of a table that holds text, which may be a user's. Other cells are mathematics."""


@dataclass(frozen=True)
class Grid:
    """A table whose first row is its header."""

    rows: Sequence[Sequence[str]]


Page = list[Heading | Paragraph | Equations | Grid]

_LATEX_SYMBOLS = {
    "α": r"\alpha ", "ξ": r"\xi ", "Σ": r"\sum ", "−": "-", "·": r"\cdot ", "≤": r"\le ",
    "≥": r"\ge ", "≈": r"\approx ", "∞": r"\infty ", "‖": r"\|", "′": "'", "½": r"\frac{1}{2}",
    "→": r"\to ", "✓": r"\checkmark ", "min": r"\min", "φ": r"\varphi ", "…": r"\ldots ",
}  # fmt: skip
_MAX_LINE_LENGTH, _MAX_TABLE_LENGTH = 64, 70
_MAX_TYPESET_COLUMNS = 8
_PACKAGES = r"\usepackage{amsmath,amssymb,graphicx}"


def plain_text(page: Page) -> str:
    parts = []
    for block in page:
        match block:
            case Heading(text):
                parts.append(f"{text}\n{'-' * len(text)}")
            case Paragraph(text):
                parts.append(text.replace("$", ""))
            case Equations(lines):
                parts.append("\n".join(f"    {line}" for line in _wrapped(lines, "    ")))
            case Grid(rows):
                widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
                padded = ("   ".join(map(str.rjust, cells, widths)) for cells in rows)
                parts.append("\n".join(f"    {line}" for line in padded))
    return "\n\n".join(parts)


def latex_document(page: Page) -> str:
    preamble = [r"\documentclass{article}", _PACKAGES, r"\allowdisplaybreaks", r"\begin{document}"]
    return "\n".join([*preamble, _latex_body(page), r"\end{document}"])


def latex(page: Page) -> str:
    """Return the page as a part of a document."""
    return f"% This needs {_PACKAGES}.\n\n{_latex_body(page)}"


def _latex_body(page: Page) -> str:
    parts = []
    for block in page:
        match block:
            case Heading(text):
                parts.append(f"\\subsection*{{{text}}}")
            case Paragraph(text):
                parts.append(_with_inline(text, lambda formula: f"${_latex_math(formula)}$"))
            case Equations(lines):
                body = " \\\\\n".join(f"&{_latex_math(line)}" for line in _wrapped(lines, "\t"))
                parts.append(f"\\begin{{align*}}\n{body}\n\\end{{align*}}")
            case Grid(rows):
                parts.append(f"\\begin{{center}}{_latex_table(rows)}\\end{{center}}")
    return "\n\n".join(parts)


def rich_text(
    page: Page,
    muted: str,
    highlights: Mapping[str, str],
    typeset: Callable[[str, str], str],
    line_length: int,
    text_width: int,
) -> str:
    """Return HTML. `highlights` gives a colour to each table row that starts with its key.

    `typeset` is given each formula as LaTeX, and as the rich text that can stand in for it.
    Paragraphs keep to `text_width` pixels, even where a table makes the page wider.
    """

    def formula(text: str, style: str = "") -> str:
        # The typesetter would space a minus sign as if it subtracted.
        source = re.sub(r"(^|[(,=]\s*)-", r"\1{-}", _latex_math(text))
        return typeset(style + source, _html_math(escape(text)))

    def cell(text: str, is_typeset: bool) -> str:
        if isinstance(text, Words):
            return escape(text)
        return f"<nobr>{formula(text) if text and is_typeset else _html_math(escape(text))}</nobr>"

    parts = []
    for block in page:
        match block:
            case Heading(text):
                parts.append(f"<h4>{escape(text)}</h4>")
            case Paragraph(text):
                words = _with_inline(escape(text), lambda each: formula(unescape(each)))
                box = f"width={text_width} cellspacing=0 style='margin:6px 0'"
                parts.append(f"<table {box}><tr><td>{words}</td></tr></table>")
            case Equations(lines):
                for line in _wrapped(lines, "\t", line_length):
                    indent = 28 if line.startswith("\t") else 10
                    drawn = formula(line.strip(), r"\displaystyle ")
                    parts.append(f"<p style='margin:2px 0 2px {indent}px'>{drawn}</p>")
            case Grid(rows):
                styles = [f"color:{muted}"] + [
                    f"background-color:{highlights.get(row[0], 'transparent')}" for row in rows[1:]
                ]
                is_typeset = len(rows[0]) <= _MAX_TYPESET_COLUMNS
                cells = ([cell(text, is_typeset) for text in row] for row in rows)
                spacing = "cellspacing=0 cellpadding=2"
                padding = "valign=middle style='padding-left:10px'"
                parts.append(html_table(cells, spacing, row_styles=styles, cell_attributes=padding))
    return "".join(parts)


def _with_inline(text: str, convert: Callable[[str], str]) -> str:
    return re.sub(r"\$(.+?)\$", lambda match: convert(match[1]), text)


def _wrapped(lines: Sequence[str], indent: str, length: int = _MAX_LINE_LENGTH) -> Iterator[str]:
    """Break each long formula before a plus, minus or equals sign, but not in a short bracket."""
    for line in lines:
        current, *pieces = re.split(r" (?=[+−=] )(?!(?:[^()]|\([^()]*\)){0,30}\))", line)
        for piece in pieces:
            if len(current) + len(piece) > length:
                yield current
                current = indent + piece
            else:
                current += f" {piece}"
        yield current


def _with_scripts(formula: str, lower: str, upper: str) -> str:
    """Put each run of Unicode subscripts or superscripts into the given template."""
    for pattern, template in (("[₀-₉ᵢⱼ]+", lower), ("[⁰¹²³⁴-⁹]+", upper)):
        for run in sorted(set(re.findall(pattern, formula)), key=len, reverse=True):
            formula = formula.replace(run, template % unicodedata.normalize("NFKC", run))
    return formula


def _latex_math(formula: str) -> str:
    formula = re.sub(r"\((\d+/\d+)\)(?=[αx(])", r"\1", formula)
    formula = re.sub(r"\(([^()]*/[^()]*)\)", r"\\left(\1\\right)", formula)
    formula = re.sub(r"(?<![\d√])(\d*√\d+|\d+)/(\d+)", r"\\frac{\1}{\2}", formula)
    formula = _with_scripts(re.sub(r"√(\d+)", r"\\sqrt{\1}", formula), "_{%s}", "^{%s}")
    for symbol, command in _LATEX_SYMBOLS.items():
        formula = formula.replace(symbol, command)
    return formula.replace("\t", r"\qquad{}").strip()


def _latex_table(rows: Sequence[Sequence[str]]) -> str:
    header, first, *others = (" & ".join(map(_latex_cell, cells)) for cells in rows)
    body = " \\\\[2pt]\n".join([header, f"\\hline {first}", *others])
    table = f"\\begin{{tabular}}{{{'r' * len(rows[0])}}}\n{body}\n\\end{{tabular}}"
    length = sum(max(map(len, cells)) + 2 for cells in zip(*rows, strict=True))
    return f"\\resizebox{{\\linewidth}}{{!}}{{{table}}}" if length > _MAX_TABLE_LENGTH else table


def _latex_cell(cell: str) -> str:
    if not isinstance(cell, Words):
        return cell and f"${_latex_math(cell)}$"
    return latex_text(cell)


def _html_math(formula: str) -> str:
    formula = re.sub(r"√(\d+)", r"√<span style='text-decoration:overline'>\1</span>", formula)
    return _with_scripts(formula, "<sub>%s</sub>", "<sup>%s</sup>")
