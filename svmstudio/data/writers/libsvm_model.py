"""Write a model file that svm-predict can load.

svm-predict only evaluates Σ cᵢK(xᵢ, x) − rho, so it does not matter how the cᵢ were found. With
k classes the vectors come in k blocks, each with k − 1 coefficients. The pair of blocks (i, j),
i < j, reads column j − 1 of block i and column i of block j, and votes for i if its sum is
positive. A tie in votes goes to the first block.
"""

import shlex
import subprocess
import sys
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from svmstudio.base import EPSILON, Floats, InputError, Ints, number
from svmstudio.base.sparse_points import as_matrix, from_matrix, non_zeros
from svmstudio.data.tables.table import format_number
from svmstudio.data.writers.atomic import is_stream, write_atomically
from svmstudio.data.writers.labels import libsvm_key, libsvm_labels
from svmstudio.data.writers.libsvm_features import (
    feature_key,
    needs_range_file,
    shift_of_feature_0,
    vector_entries,
)
from svmstudio.data.writers.libsvm_text import encode_lines, kernel_settings, libsvm_kernel
from svmstudio.data.writers.range_file import range_file_for, update_range_file
from svmstudio.data.writers.trained import TrainedModel, check_converged
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.probability import Calibration
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.table import MACHINES

_MAX_RELATIVE_ERROR = 1e-7
"""The acceptable error in f, as a share of its largest value at a training point."""

# A machine that LIBSVM cannot train is still a sum of kernel terms, which these types evaluate.
_EVALUATED_AS = {Task.CLASSIFY: "c_svc", Task.REGRESS: "epsilon_svr", Task.NOVELTY: "one_class"}


@dataclass(frozen=True, eq=False)
class _Term:
    """A term is one cᵢK(xᵢ, x) of the decision function."""

    row: int
    vector: tuple[Ints, Floats]
    """The columns in which xᵢ is not zero, and its values there."""
    coefficient: float


class _Block:
    """A block holds one class's vectors. A point that several pairs use is written once."""

    def __init__(self, columns: int) -> None:
        self._columns = columns
        self._vectors: dict[tuple[int, bytes], tuple[tuple[Ints, Floats], list[float]]] = {}

    def add(self, term: _Term, column: int, sign: int = 1) -> None:
        key = term.row, b"".join(part.tobytes() for part in term.vector)
        blank = [0.0] * self._columns
        self._vectors.setdefault(key, (term.vector, blank))[1][column] = sign * term.coefficient

    def lines(self, trained: TrainedModel) -> list[str]:
        ordered = [self._vectors[key] for key in sorted(self._vectors)]
        vectors = vector_entries(trained, [vector for vector, _ in ordered])
        return [
            " ".join([*map(format_number, coefficients), vector])
            for (_, coefficients), vector in zip(ordered, vectors, strict=True)
        ]


def save_libsvm_model(
    trained: TrainedModel, path: Path, calibration: Calibration | None = None
) -> str:
    """Save the model, with a range file if it needs one, and return a message for the user."""
    check_converged(trained.fitted)
    in_pairs = calibration is not None and calibration.class_pairs[0][0] is not None
    content = encode_lines(_model_lines(trained, calibration if in_pairs else None))
    if needs_range_file(trained) and is_stream(path):
        raise InputError(
            f"This model needs a range file beside it, and {path} is a device or a pipe. "
            "Save it to an ordinary file."
        )
    write_atomically(path, content)
    sentences = [f"Saved {path.name} for svm-predict.", update_range_file(trained, path)]
    sentences += [_how_to_run(trained, path, in_pairs), feature_key(trained)]
    if trained.fitted.options.task == Task.CLASSIFY:
        sentences.append(libsvm_key(trained))
    if trained.threshold:
        sentences.append(f"The model includes your threshold f = {number(trained.threshold)}.")
        if in_pairs:
            sentences.append("Leave out -b 1 to predict by it, and not by the more probable class.")
    if calibration is not None and not in_pairs:
        sentences.append(
            "It has no probabilities, because LIBSVM can hold them only for one against one (ovo)."
        )
    return " ".join(filter(None, sentences))


def files_written(trained: TrainedModel, path: Path) -> list[Path]:
    """Return the files that `save_libsvm_model` would write."""
    return [path, range_file_for(path)] if needs_range_file(trained) else [path]


def _how_to_run(trained: TrainedModel, model: Path, with_probabilities: bool) -> str:
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    predict = "svm-predict -b 1" if with_probabilities else "svm-predict"
    if not needs_range_file(trained):
        return f"To predict FILE, run “{predict} FILE {quote([model.name])} predictions”."
    return (
        f"To predict FILE, run “svm-scale -r {quote([range_file_for(model).name])} FILE > scaled” "
        f"and then “{predict} scaled {quote([model.name])} predictions”."
    )


def _model_lines(trained: TrainedModel, calibration: Calibration | None) -> list[str]:
    """Return the lines of the file. The calibration must be of pairs of classes."""
    options = trained.fitted.options
    if options.task == Task.FEATURES:
        raise InputError(
            "LIBSVM has no kernel PCA, which finds components and predicts nothing. Export the "
            "points with their components as CSV, or copy the scikit-learn script."
        )
    _, kernel_type = libsvm_kernel(options.kernel)
    settings, libsvm_type = kernel_settings(options.kernel), MACHINES[options.model].libsvm
    classifies = options.task == Task.CLASSIFY
    if not classifies:
        order, blocks, rhos = _single_function_layout(trained)
    elif trained.fitted.class_pairs[0][0] is None:
        order, blocks, rhos = _one_vs_rest_layout(trained)
    else:
        order, blocks, rhos = _one_vs_one_layout(trained)
    vectors = [block.lines(trained) for block in blocks]
    lines = [
        f"svm_type {libsvm_type[1] if libsvm_type else _EVALUATED_AS[options.task]}",
        f"kernel_type {kernel_type}",
        *(f"{name} {value}" for name, value in settings.items()),
        f"nr_class {max(2, len(blocks))}",
        f"total_sv {sum(map(len, vectors))}",
        f"rho {' '.join(format_number(float(rho)) for rho in rhos)}",
    ]
    if classifies:
        labels = libsvm_labels(trained)
        lines.append(f"label {' '.join(str(labels[index]) for index in order)}")
        if calibration is not None:
            lines += _probability_lines(trained, calibration)
        lines.append(f"nr_sv {' '.join(str(len(block)) for block in vectors)}")
    return [*lines, "SV", *(line for block in vectors for line in block)]


def _probability_lines(trained: TrainedModel, calibration: Calibration) -> list[str]:
    """Rewrite each sigmoid for the first class of its pair, and for the sum threshold − f."""
    by_pair = dict(zip(calibration.class_pairs, calibration.sigmoids, strict=True))
    sigmoids = [by_pair[pair] for pair in combinations(trained.present, 2)]
    slopes = [sigmoid.A for sigmoid in sigmoids]
    offsets = [-(sigmoid.A * trained.threshold + sigmoid.B) for sigmoid in sigmoids]
    return [
        f"probA {' '.join(map(format_number, slopes))}",
        f"probB {' '.join(map(format_number, offsets))}",
    ]


_ModelLayout = tuple[list[int], list[_Block], list[float]]
"""The classes in the file's order, their blocks, and rho for each pair."""


def _single_function_layout(trained: TrainedModel) -> _ModelLayout:
    solution, block = trained.fitted.solutions[0], _Block(1)
    for term in _terms(solution):
        block.add(term, 0)
    b = solution.expansion.b
    if trained.fitted.options.task == Task.NOVELTY:
        b += trained.edge_allowance + _printing_error(trained)
    return [], [block], [-b]


def _printing_error(trained: TrainedModel) -> float:
    """Return how far svm-scale's six digits can move f at a point on a one-class model's edge."""
    if not needs_range_file(trained):
        return 0.0
    solution = trained.fitted.solutions[0]
    edge = solution.problem.points[~solution.at_limit]
    if not len(edge):
        return 0.0
    shifts = np.zeros(edge.shape[1])
    if shift := shift_of_feature_0(trained):
        shifts[trained.file_numbers.index(0)] = shift
    entries = as_matrix(edge + shifts).copy()
    entries.data = np.char.mod("%g", entries.data).astype(float)
    printed = from_matrix(entries) - shifts
    return 2 * float(np.abs(solution.expansion(printed) - solution.expansion(edge)).max())


def _one_vs_one_layout(trained: TrainedModel) -> _ModelLayout:
    """Lay out a one-against-one model.

    LIBSVM's sum is −f, which keeps our order of classes and so the winner of every tie.
    """
    order, labels = trained.present, trained.fitted.data.labels
    assert labels is not None
    blocks, rhos = [_Block(len(order) - 1) for _ in order], []
    solutions = {solution.problem.class_pair: solution for solution in trained.fitted.solutions}
    for i, j in combinations(range(len(order)), 2):
        solution = solutions[order[i], order[j]]
        for term in _terms(solution):
            block_index, column = (i, j - 1) if labels[term.row] == order[i] else (j, i)
            blocks[block_index].add(term, column, -1)
        rhos.append(solution.expansion.b - trained.threshold)
    return order, blocks, rhos


def _one_vs_rest_layout(trained: TrainedModel) -> _ModelLayout:
    """Lay out a one-against-the-rest model as the pairs that LIBSVM expects.

    Block i holds fᵢ and each pair votes by fᵢ − fⱼ, so the largest f wins all of its votes. A sum
    of zero votes for the later block, so the classes are written in reverse.
    """
    order = trained.present[::-1]
    solutions = {solution.problem.class_pair[1]: solution for solution in trained.fitted.solutions}
    blocks = [_Block(len(order) - 1) for _ in order]
    for block_index, index in enumerate(order):
        for term in _terms(solutions[index]):
            for column in range(len(order) - 1):
                blocks[block_index].add(term, column, 1 if column >= block_index else -1)
    offsets = [solutions[index].expansion.b for index in order]
    return order, blocks, [later - earlier for earlier, later in combinations(offsets, 2)]


def _terms(solution: Solution) -> list[_Term]:
    used = solution.coefficients != 0
    vectors = (
        solution.expansion.centres if _needs_centring(solution) else solution.problem.points[used]
    )
    rows, weights = solution.problem.rows[used].tolist(), solution.expansion.weights.tolist()
    return [_Term(*term) for term in zip(rows, non_zeros(vectors), weights, strict=True)]


def _needs_centring(solution: Solution) -> bool:
    """Return whether a linear model lies so far from 0 that f would lose precision.

    The centred points give the same w, because Σcᵢ = 0, and far smaller dot products.
    """
    if not solution.expansion.origin.any():
        return False
    weights = solution.expansion.weights
    drift = abs(weights.sum()) + EPSILON * np.abs(weights).sum()
    error = drift * np.square(solution.problem.points).sum(axis=1).max()
    return bool(error > _MAX_RELATIVE_ERROR * np.abs(solution.values).max())
