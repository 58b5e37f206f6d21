"""Lay out a table in the rich text that Qt shows."""

from collections.abc import Iterable
from itertools import chain, repeat


def html_table(
    rows: Iterable[Iterable[str]],
    attributes: str = "width=100%",
    *,
    text_columns: int = 0,
    row_styles: Iterable[str] = (),
    cell_attributes: str = "",
) -> str:
    """Return a table of cells that are already rich text.

    The first `text_columns` are aligned to the left, and the others, which hold numbers, to the
    right. `row_styles` gives CSS for the first rows.
    """
    lines = []
    for cells, style in zip(rows, chain(row_styles, repeat("")), strict=False):
        aligns = chain(repeat("left", text_columns), repeat("right"))
        line = "".join(
            f"<td align={align} {cell_attributes}>{cell}</td>"
            for cell, align in zip(cells, aligns, strict=False)
        )
        lines.append(f"<tr style='{style}'>{line}</tr>")
    return f"<table {attributes}>{''.join(lines)}</table>"
