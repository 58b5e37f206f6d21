"""Run `svmstudio worked`, which prints the exact solution of a small problem."""

import argparse
import json
from dataclasses import replace
from fractions import Fraction

from svmstudio.app.cli import console
from svmstudio.app.cli.inputs import inputs_from
from svmstudio.app.cli.outputs import check_outputs, check_pdf
from svmstudio.base import InputError, run_to_end
from svmstudio.base.typed_numbers import typed_fraction
from svmstudio.course.format.reading import Document, read_file
from svmstudio.data.tables.table import Column, Table
from svmstudio.svm.exact import page
from svmstudio.svm.exact.problem import MAX_POINTS, exact_problem
from svmstudio.svm.exact.solution_page import solution_page
from svmstudio.svm.exact.solving import ExactSolution, solve
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scaling import Scale


def run_worked(arguments: argparse.Namespace) -> int:
    check_pdf(arguments.report, "worked solution")
    content = read_file(arguments.file, arguments.sheet, arguments.encoding)
    flags = vars(arguments).copy()
    typed = [value for value in flags.values() if isinstance(value, Fraction)]
    flags["fill_missing"] = False
    if not isinstance(content, Document):  # A scene has a model of its own.
        content = _with_fractions(content, typed)
        flags |= {
            "kernel": arguments.kernel or Linear.name,
            "model": arguments.model or Options.model,
            "scale": Scale.NONE,
        }
    inputs = inputs_from(content, argparse.Namespace(**flags))
    scene, notes = inputs.scene, list(inputs.notes)
    if arguments.fill_missing and inputs.source and inputs.source.dataset.skipped:
        raise InputError(
            "A filled value would not be exact. Type the missing values into the file, or leave "
            "out --fill-missing to skip those rows."
        )
    if scene.rescaled or arguments.scale not in (None, Scale.NONE):
        notes.append("A worked solution never rescales the features, so they keep their units.")
    typed.append(Fraction(1, scene.n_real_features))  # This is the default γ.
    data = scene.data_of(scene.points, scene.labels)
    data = replace(data, points=data.points[:, : scene.n_real_features])
    solution = run_to_end(solve(exact_problem(data, scene.options, scene.active_pair, typed)))
    for note in filter(None, notes):
        console.print_message(note)
    if arguments.report is not None:
        from svmstudio.app.cli.pdfs import save_worked

        check_outputs({"--report": arguments.report}, arguments, scene)
        save_worked(arguments.report, scene, solution_page(solution))
        return 0
    write = page.latex_document if arguments.latex else page.plain_text
    console.show(_as_json(solution) if arguments.json else write(solution_page(solution)))
    return 0


def _with_fractions(table: Table, typed: list[Fraction]) -> Table:
    """Turn cells such as 1/3 into numbers, and add their exact values to `typed`."""
    if len(table) > 10 * MAX_POINTS:  # It will be refused anyway.
        return table
    if any(typed_fraction(column.name) for column in table.columns):
        raise InputError("A file with fractions needs a first row that names its columns. Add one.")
    columns = []
    for column in table.columns:
        cells = [typed_fraction(text) for text in column.texts or ()]
        numbers = column.numbers.copy()
        for row, fraction in enumerate(cells):
            if fraction is not None:
                numbers[row] = float(fraction)
                typed.append(fraction)
        has_fractions = any(fraction is not None for fraction in cells)
        columns.append(Column(column.name, numbers) if has_fractions else column)
    return replace(table, columns=tuple(columns))


def _as_json(solution: ExactSolution) -> str:
    answer: dict[str, object] = {
        "alpha": list(map(str, solution.alpha)),
        "b": str(solution.b),
        "dual_objective": str(solution.dual),
    }
    if solution.problem.degree is None:
        answer["w"] = list(map(str, solution.w))
    return json.dumps(answer, indent=2)
