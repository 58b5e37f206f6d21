"""Write the shell commands that train the same model with LIBSVM.

The commands contain none of the user's text.
"""

import sys

import numpy as np

from svmstudio.base import InputError
from svmstudio.data.tables.table import format_number
from svmstudio.data.writers.labels import libsvm_labels
from svmstudio.data.writers.libsvm_features import needs_range_file, range_lines, shift_of_feature_0
from svmstudio.data.writers.libsvm_text import kernel_settings, libsvm_kernel
from svmstudio.data.writers.retraining import (
    class_weights,
    comments,
    machine_settings,
    why_retraining_may_differ,
)
from svmstudio.data.writers.trained import TrainedModel, check_converged
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.options import TOLERANCE, Task
from svmstudio.svm.machines.table import MACHINES

_MAX_DEVIATIONS = 100


class PosixShell:
    """The commands of sh, bash and zsh."""

    name, comment = "a terminal", "#"

    def group_by_label(self, labels: list[int], source: str, target: str) -> list[str]:
        order = " ".join(map(str, labels))
        return [f'for label in {order}; do grep "^$label " {source}; done > {target}']

    def write(self, lines: list[str], target: str) -> list[str]:
        words = " ".join(f"'{line}'" for line in lines)
        return [f"printf '%s\\n' {words} > {target}"]


class CommandPrompt:
    """The commands of Windows's cmd.exe. They have no loops, which differ in a batch file."""

    name, comment = "Command Prompt, not PowerShell", "rem"

    def group_by_label(self, labels: list[int], source: str, target: str) -> list[str]:
        return self._collect([f'findstr /b /c:"{label} " {source}' for label in labels], target)

    def write(self, lines: list[str], target: str) -> list[str]:
        return self._collect([f"echo {line}" for line in lines], target)

    def _collect(self, commands: list[str], target: str) -> list[str]:
        # The redirection comes first, because a digit before ">" would name a stream.
        first, *others = commands
        return [f">{target} {first}", *(f">>{target} {command}" for command in others)]


SHELL = CommandPrompt() if sys.platform == "win32" else PosixShell()


def svm_train_command(trained: TrainedModel, shell: PosixShell | CommandPrompt = SHELL) -> str:
    """Return commands that train points.model from points.libsvm, as `libsvm_points` writes it."""
    check_converged(trained.fitted)
    options = trained.fitted.options
    machine, (kernel_number, _) = MACHINES[options.model], libsvm_kernel(options.kernel)
    _check_libsvm_can_train(trained)
    assert machine.libsvm is not None
    settings = kernel_settings(options.kernel) | machine_settings(trained)
    parameters = (*options.kernel.parameters, *machine.parameters, TOLERANCE)
    words = [f"svm-train -s {machine.libsvm[0]}", f"-t {kernel_number}"]
    words += [f"{parameter.libsvm_flag} {settings[parameter.name]}" for parameter in parameters]
    labels = libsvm_labels(trained)
    for index, weight in class_weights(trained, "LIBSVM").items():
        words.append(f"-w{labels[index]} {format_number(weight)}")
    _check_result_is_the_same(trained)

    lines = [f"{shell.comment} {comment}" for comment in comments(trained)]
    source = "points.libsvm"
    if _ties_would_differ(trained):
        lines += shell.group_by_label(list(labels.values()), source, "points.ordered")
        source = "points.ordered"
    if needs_range_file(trained):
        lines += shell.write(range_lines(trained), "points.model.range")
        lines.append(f"svm-scale -r points.model.range {source} > points.scaled")
        source = "points.scaled"
    return "\n".join([*lines, " ".join([*words, source, "points.model"])])


def _check_libsvm_can_train(trained: TrainedModel) -> None:
    options = trained.fitted.options
    alternative = "save the LIBSVM model file, which svm-predict can use"
    if options.task == Task.FEATURES:
        raise InputError("LIBSVM has no kernel PCA. Copy the scikit-learn script instead.")
    if MACHINES[options.model].libsvm is None:
        trainable = [name for name, machine in MACHINES.items() if machine.libsvm]
        raise InputError(
            f"svm-train cannot train the model {options.model}. Choose one of "
            f"{', '.join(trainable)}, or {alternative}."
        )
    if options.offset != "free":
        raise InputError(
            "svm-train always fits a free offset, but this model's offset is set to "
            f"{options.offset}. Set the offset to free, or {alternative}."
        )
    if options.task == Task.CLASSIFY and trained.fitted.class_pairs[0][0] is None:
        raise InputError(
            "svm-train trains on pairs of classes, and cannot train one against the rest. Choose "
            f"one against one (ovo), or {alternative}."
        )


def _check_result_is_the_same(trained: TrainedModel) -> None:
    remedy = "Save the LIBSVM model file, which holds this very model for svm-predict."
    if trained.threshold:
        raise InputError(f"svm-train cannot move the threshold away from 0. {remedy}")
    if reason := why_retraining_may_differ(trained):
        raise InputError(f"svm-train could end at a different model, because {reason}. {remedy}")
    points = trained.fitted.data.points
    if np.abs(points).max() > _MAX_DEVIATIONS * points.std(axis=0).max():
        raise InputError(
            "svm-train keeps only eight digits of each point, which is too few for points so far "
            "from 0. Standardise the features, or save the LIBSVM model file."
        )
    if shift_of_feature_0(trained) and not isinstance(trained.fitted.options.kernel, Linear | Rbf):
        raise InputError(
            f"svm-scale cannot standardise feature 0, which this kernel depends on. {remedy}"
        )


def _ties_would_differ(trained: TrainedModel) -> bool:
    """Return whether svm-train would break tied votes differently from us.

    It gives a tied vote to the class that comes first in the file.
    """
    labels = trained.fitted.data.labels
    if labels is None or trained.fitted.options.task != Task.CLASSIFY or len(trained.present) < 3:
        return False
    return list(dict.fromkeys(labels.tolist())) != trained.present
