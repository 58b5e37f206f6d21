"""Make a table from rows of cells, which come from text or from a worksheet."""

from collections import deque
from collections.abc import Container, Iterable, Iterator, Sequence
from heapq import merge
from itertools import dropwhile, islice, tee

from svmstudio.base import InputError, count
from svmstudio.data.tables.cells import pack, read_columns, tidy
from svmstudio.data.tables.dropped_rows import DroppedRows
from svmstudio.data.tables.header_layout import HeaderLayout, filled_width, find_layout
from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.numerals import is_number, lacks_number
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.splitting import Row, is_spaced
from svmstudio.data.tables.table import Table

_SAMPLE_ROWS, _SAMPLE_CELLS, _FOOTER_ROWS, _LAST_ROWS = 300, 20_000, 10, 100
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average", "summe", "gesamt", "合计"}


class NoRowsError(InputError):
    """A file or sheet has no rows of data."""

    def __init__(self) -> None:
        super().__init__(
            "It is empty: there are no rows of data. Use a table with one row for each point."
        )


def sample_rows(rows: Iterator[Row]) -> list[Row]:
    """Take enough of the first filled rows from the iterator to detect the layout."""
    sample, cells = [], 0
    for row in islice((row for row in rows if row[1]), _SAMPLE_ROWS):
        check_shape(1, len(row[1]))
        sample.append(row)
        cells += len(row[1])
        if cells > _SAMPLE_CELLS and len(sample) >= 12:
            break
    return sample


def table_from_rows(
    rows: Iterator[Row],
    every_row: bool,
    *,
    separator: str = "",
    comments: Sequence[Row] = (),
    commented_out: Sequence[int] = (),
) -> Table:
    """Build a table from rows of cells, finding its header and skipping titles and footers.

    If the rows have no header, the last of the `comments` above them may serve as one.
    """
    rows, ahead = tee(rows)
    sample = sample_rows(ahead)
    del ahead  # Otherwise every later row would be kept for it.
    if not sample:
        raise NoRowsError
    layout = find_layout(sample, separator)
    if layout.start == len(sample) or (len(sample) == 1 and not layout.numeric):
        raise NoRowsError
    names = layout.names or _commented_header(comments, sample[layout.start][0], layout.width)
    titles = [row for index, row in enumerate(sample[: layout.start]) if index != layout.header]
    notes = [_skipped_lines_note(titles, "above")] if titles else []
    if layout.names and any(map(is_number, layout.names)):
        notes.append(f"Line {sample[layout.header or 0][0]} was read as the names of the columns.")

    last_above = sample[layout.start - 1][0] if layout.start else 0
    if titles and layout.header is None:  # Empty rows set a title apart from the data.
        last_above = sample[layout.start][0] - 1
    footer: list[Row] = []
    body = _without_footer(
        dropwhile(lambda row: row[0] <= last_above, rows), sample, layout, footer
    )
    if commented_out:
        body = merge(body, ((line, []) for line in commented_out))
    header = [] if layout.header is None else sample[layout.header][1]
    dropped = DroppedRows(every_row)
    cases = _cases(body, layout.width, header, set(commented_out), dropped)
    spaced = is_spaced(separator)
    packed = pack(_fit_to_width(cases, layout.width, spaced, dropped, notes), layout.width)
    if not packed[0]:
        raise NoRowsError
    if footer:
        notes.append(_skipped_lines_note(footer, "below"))
    header_names = [" ".join(name.split()) for name in names or ()] + [""] * layout.width
    used = [
        i for i in range(layout.width) if header_names[i] or any(b.strip("\0 ") for b in packed[i])
    ]
    if not used:
        raise NoRowsError
    kept = slice(used[0], used[-1] + 1)
    column_names = [name or f"column {i}" for i, name in enumerate(header_names[kept], 1)]
    columns = read_columns(column_names, packed[kept], commas_usual=separator == ";")
    totals = sum(len(cells) >= layout.width and _has_numbers(cells, layout) for _, cells in footer)
    table = Table(
        "", tuple(columns), has_header=names is not None, notes=tuple(notes), dropped_rows=totals
    )
    return dropped.reported_in(table)


def _commented_header(comments: Sequence[Row], first_line: int, width: int) -> list[str] | None:
    above = [[tidy(cell) for cell in cells] for line, cells in comments if line < first_line]
    if above and len(above[-1]) == width and not any(map(is_number, above[-1])):
        return above[-1]
    return None


def _skipped_lines_note(rows: Sequence[Row], where: str) -> str:
    line, cells = rows[0]
    return (
        f"Skipped {count(len(rows), 'line')} {where} the data, starting at line {line:,}: "
        f"{quoted(' '.join(cells).strip())}."
    )


def _without_footer(
    rows: Iterable[Row], sample: Sequence[Row], layout: HeaderLayout, footer: list[Row]
) -> Iterable[Row]:
    """Yield the rows of data, and put the remarks and totals below them in `footer`."""
    last: deque[Row] = deque()
    for row in rows:
        last.append(row)
        while len(last) > _LAST_ROWS and row[1]:
            yield last.popleft()
    filled = [row for row in last if row[1]][-_FOOTER_ROWS:]
    while len(filled) > 1 and _is_footer(filled[-1], [*sample, *filled], layout):
        footer.insert(0, filled.pop())
    # A spreadsheet may save thousands of empty rows at its end, which were never cases.
    if footer or last[-1][0] - filled[-1][0] > _LAST_ROWS:
        yield from (row for row in last if row[0] <= filled[-1][0])
    else:
        yield from last


def _is_footer(row: Row, others: Sequence[Row], layout: HeaderLayout) -> bool:
    """Return whether the row is a remark or a row of totals.

    Such a row starts with words that are not one of the column's values.
    """
    line, cells = row
    column, first = next(((i, tidy(c)) for i, c in enumerate(cells) if tidy(c)), (0, ""))
    if lacks_number(first) or is_number(first):
        return False
    if any(
        other_line != line and other[column : column + 1] == [cells[column]]
        for other_line, other in others
    ):
        return False
    if first.lower().rstrip(":") in _SUMMARIES:
        return True
    if len(cells) != layout.width and column in layout.numeric:
        return True
    lone_cell = filled_width(cells) == 1 and layout.width > 1
    if lone_cell and len(cells) == layout.width and 0 not in layout.numeric:
        # A name as short as those just above it is a case whose values are all missing.
        longest = max(len(other[0].split()) for _, other in others[-6:-1])
        if others[-2][0] == line - 1 and len(first.split()) <= longest and ":" not in first:
            return False
    return not _has_numbers(cells, layout) and (len(cells) != layout.width or lone_cell)


def _has_numbers(cells: list[str], layout: HeaderLayout) -> bool:
    return any(is_number(tidy(cells[i])) for i in layout.numeric if i < len(cells))


def _cases(
    rows: Iterable[Row],
    width: int,
    header: list[str],
    commented_out: Container[int],
    dropped: DroppedRows,
) -> Iterator[Row]:
    """Yield the rows that are cases, and account for the empty and commented-out ones."""
    empty_lines: list[int] = []
    started = False

    def account_for_empty_rows(amid_data: bool) -> Iterator[Row]:
        for line in empty_lines if amid_data or dropped.every_row else ():
            yield from ((line, cells) for cells in dropped.drop("empty row", line, width))
        empty_lines.clear()

    for row in rows:
        line, cells = row
        if not cells and line not in commented_out:
            empty_lines.append(line)
        elif cells and cells == header and not any(map(is_number, header)):
            empty_lines.clear()  # Joined files repeat the header.
        else:
            if empty_lines:
                yield from account_for_empty_rows(started)
            started = True
            if cells:
                yield row
            else:
                yield from ((line, gap) for gap in dropped.drop("commented-out row", line, width))
    yield from account_for_empty_rows(False)


def _fit_to_width(
    rows: Iterable[Row], width: int, spaced: bool, dropped: DroppedRows, notes: list[str]
) -> Iterator[list[str]]:
    short_lines: list[int] = []
    for line, cells in rows:
        if len(cells) > width:
            if filled_width(cells) > width:
                error = InputError(
                    f"Line {line:,} has {filled_width(cells)} cells, but the table has "
                    f"{count(width, 'column')}. Correct that line, and put quotation marks around "
                    "any cell that contains the separator."
                )
                yield from dropped.refuse(error, line, width)
                continue
            cells = cells[:width]
        elif len(cells) < width:
            short_lines.append(line)
            # Between spaces, nothing shows which cell is the missing one.
            cells = [""] * width if spaced else cells + [""] * (width - len(cells))
        yield cells
    if short_lines:
        taken = "all the cells there" if spaced else "the last cells"
        notes.append(
            f"Found too few cells on {count(len(short_lines), 'line')}, starting at line "
            f"{short_lines[0]:,}, and treated {taken} as missing."
        )
