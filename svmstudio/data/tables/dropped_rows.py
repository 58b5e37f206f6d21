"""Count the rows of a file that give no case."""

from dataclasses import replace

from svmstudio.base import InputError, count
from svmstudio.data.tables.table import Table


class DroppedRows:
    """The rows that a reader drops. For predictions, they keep their places as empty rows."""

    def __init__(self, every_row: bool) -> None:
        self.every_row = every_row
        self._lines: dict[str, list[int]] = {}

    def drop(self, kind: str, line: int, width: int) -> list[list[str]]:
        """Record a row of a kind such as "empty row", and return the rows to put in its place."""
        self._lines.setdefault(kind, []).append(line)
        return [[""] * width] if self.every_row else []

    def refuse(self, error: InputError, line: int, width: int) -> list[list[str]]:
        """Raise the error of an unreadable row, unless the row only needs to keep its place."""
        if not self.every_row:
            raise error
        return self.drop("unreadable row", line, width)

    def reported_in(self, table: Table) -> Table:
        """Return the table with the count of dropped rows, and a note for each kind."""
        verb = "Found" if self.every_row else "Skipped"
        notes = (
            f"{verb} {count(len(lines), kind)}, starting at line {lines[0]:,}."
            for kind, lines in self._lines.items()
        )
        dropped = 0 if self.every_row else sum(map(len, self._lines.values()))
        return replace(
            table, notes=(*table.notes, *notes), dropped_rows=table.dropped_rows + dropped
        )
