"""Write the points and their results as CSV that a spreadsheet opens safely."""

import numpy as np

from svmstudio.base import Floats
from svmstudio.data.tables.limits import check_reopens
from svmstudio.data.tables.table import format_number
from svmstudio.data.writers.csv_cells import cell_text, csv_text, label_text
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.scene.solved.report import report_on
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import name_of


def points_csv(trained: TrainedModel) -> bytes:
    """Return the file. It holds only the points and their labels if the model is unfinished."""
    names = list(trained.features)
    columns = [_numbers(feature) for feature in trained.points.T]
    if (labels := _labels(trained)) is not None:
        names.append(trained.label or "label")
        columns.append(labels)
    for name, values in _results(trained) if trained.fitted.converged else []:
        while name in names:
            name += " (model)"
        names.append(name)
        columns.append(_numbers(values))
    rows = [map(cell_text, names), *zip(*columns, strict=True)]
    # Excel takes a file for UTF-8 only if it begins with the byte-order mark.
    content = csv_text(rows).encode("utf-8-sig", "replace")
    check_reopens(len(trained.points), content)
    return content


def _labels(trained: TrainedModel) -> list[str] | None:
    data = trained.fitted.data
    if data.values is not None and trained.fitted.options.task != Task.CLASSIFY:
        return _numbers(data.values)
    if data.labels is None:
        return None
    cells = [label_text(str(name)) for name in data.classes]
    return [cells[index] for index in data.labels.tolist()]


def _results(trained: TrainedModel) -> list[tuple[str, Floats]]:
    fitted = trained.fitted
    decisions = fitted.training_decisions()
    if fitted.options.task == Task.FEATURES:
        return [(f"component {number}", f) for number, f in enumerate(decisions, 1)]
    has_multipliers = MACHINES[fitted.options.model].formulation is not None
    results = []
    for solution, f in zip(fitted.solutions, decisions, strict=True):
        suffix = ""
        if len(decisions) > 1:
            suffix = f" ({name_of(solution.problem.class_pair, fitted.data.classes)})"
        weights = np.zeros(len(f))
        weights[solution.problem.rows] = (
            solution.alpha if has_multipliers else solution.coefficients
        )
        results += [(("alpha" if has_multipliers else "c") + suffix, weights), (f"f{suffix}", f)]
    if has_multipliers and len(decisions) == 1:
        results.append(("xi", report_on(fitted).slack))
    if trained.threshold:
        results.append(("f (minus threshold)", decisions[0] - trained.threshold))
    return results


def _numbers(values: Floats) -> list[str]:
    return [format_number(value) for value in values.tolist()]
