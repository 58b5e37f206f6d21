"""Write a model's predictions as CSV, with one row for each row of the file that was predicted."""

from collections.abc import Sequence

from svmstudio.base import InputError
from svmstudio.data.columns.cases import Cases
from svmstudio.data.tables.table import Column, format_number
from svmstudio.data.writers.csv_cells import (
    cell_text,
    csv_text,
    label_text,
    without_needless_quotes,
)
from svmstudio.data.writers.trained import TrainedModel, check_converged
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.probability import Calibration


def check_predicts(task: Task) -> None:
    if task == Task.FEATURES:
        raise InputError(
            "Kernel PCA makes no predictions. Choose a model that has labels, or one-class."
        )


def predictions_csv(
    trained: TrainedModel,
    cases: Cases,
    calibration: Calibration | None = None,
    ids: Sequence[Column] = (),
) -> bytes:
    """Return the file, with the columns `ids` first. A row with no prediction has empty cells."""
    fitted = trained.fitted
    check_predicts(fitted.options.task)
    check_converged(fitted)
    decisions, classes = trained.decisions(cases.points), fitted.data.classes
    predictions = trained.predictions(decisions).tolist()
    header = ["prediction"]
    if fitted.options.task == Task.CLASSIFY:
        cells = [without_needless_quotes(label_text(str(name))) for name in classes]
        columns = [[cells[label] for label in predictions]]
    else:
        columns = [[format_number(value) for value in predictions]]
    if calibration is not None:
        header += [without_needless_quotes(cell_text(f"p({name})")) for name in classes]
        columns += [list(map(repr, p)) for p in calibration.probabilities(decisions).T.tolist()]
    # A lone empty cell is quoted, because readers skip a blank line.
    empty, filled = ['""', *[""] * (len(header) - 1)], zip(*columns, strict=True)
    rows = [header, *(next(filled) if is_complete else empty for is_complete in cases.is_complete)]
    for column in reversed(ids):
        texts = [column.name, *column.typed_cells()]
        rows = [
            [without_needless_quotes(cell_text(text)), *row]
            for text, row in zip(texts, rows, strict=True)
        ]
    text = csv_text(rows)
    # Excel needs the byte-order mark for other characters. Plain text is safer without it.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", "replace")
