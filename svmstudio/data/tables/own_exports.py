"""Recognise the model's results in a file of points that SVM Studio exported.

They are made from the labels, so as features they would give the labels away.
"""

import re
from dataclasses import replace

from svmstudio.data.tables.table import ColumnRole, Table

_SUFFIX = r"( \(.+ against .+\))?( \(model\))*\n"
_RESULTS = re.compile(
    rf"(?<=\n)((alpha{_SUFFIX}f{_SUFFIX})+(xi{_SUFFIX})?|(?P<plain>(c{_SUFFIX}f{_SUFFIX})+))"
    r"(f \(minus threshold\)\n)?\Z"
)
_MAX_RESULTS = 100


def mark_results(table: Table) -> Table:
    last = table.columns[-_MAX_RESULTS:]
    match = _RESULTS.search("".join(column.name.replace("\n", " ")[:200] + "\n" for column in last))
    # Anyone might call two columns c and f, but few files also have our byte-order mark.
    if match is None or (match["plain"] and table.encoding != "utf-8-sig"):
        return table
    first = len(table.columns) - match[0].count("\n")
    results = (replace(column, role=ColumnRole.IGNORED) for column in table.columns[first:])
    return replace(table, columns=(*table.columns[:first], *results))
