"""Write the training points in LIBSVM's format, in the user's own units."""

from svmstudio.base import count
from svmstudio.data.tables.limits import check_reopens
from svmstudio.data.tables.table import format_number
from svmstudio.data.writers.labels import libsvm_key, libsvm_labels
from svmstudio.data.writers.libsvm_features import feature_key, point_entries
from svmstudio.data.writers.libsvm_text import encode_lines
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.svm.machines.options import Task


def libsvm_points(trained: TrainedModel) -> tuple[bytes, str]:
    """Return the file's content and a message about it for the user."""
    targets, remark = _targets(trained)
    entries = point_entries(trained, trained.points)
    lines = [f"{target} {point}" for target, point in zip(targets, entries, strict=True)]
    units = ", in their own units and not standardised" if trained.scaled else ""
    content = encode_lines(lines)
    check_reopens(len(lines), content)
    summary = f"The file holds {count(len(lines), 'point')}{units}."
    return content, f"{summary} {feature_key(trained)} {remark}".strip()


def _targets(trained: TrainedModel) -> tuple[list[str], str]:
    data, task = trained.fitted.data, trained.fitted.options.task
    if task == Task.CLASSIFY and data.labels is not None:
        numbers = libsvm_labels(trained)
        return [str(numbers[index]) for index in data.labels.tolist()], libsvm_key(trained)
    if task == Task.REGRESS and data.values is not None:
        return [format_number(value) for value in data.values.tolist()], ""
    return ["1"] * len(data), "This model uses no labels, so every point has the label 1."
