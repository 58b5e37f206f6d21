"""`svmstudio fit`: reads a file, trains on it and reports."""

import argparse
from dataclasses import replace
from typing import Any

from svmstudio.cli import console
from svmstudio.cli.arguments import model_keywords
from svmstudio.cli.figures import Run, figures_of
from svmstudio.cli.report import as_json, as_text
from svmstudio.cli.validating import tuned, validated, validation_for
from svmstudio.errors import InputError
from svmstudio.formats.choice import Choice, choose
from svmstudio.formats.dataset import Dataset, select, select_like
from svmstudio.formats.reading import read_table
from svmstudio.formats.table import Table
from svmstudio.machines.keywords import machine_named, options_from
from svmstudio.machines.options import Task
from svmstudio.machines.scaling import Scaling
from svmstudio.machines.training import train
from svmstudio.slices import complete
from svmstudio.tuning.splits import Study

_USUAL_MODEL = {Task.CLASSIFY: "svc", Task.REGRESS: "svr", Task.NOVELTY: "one-class"}


def run_fit(arguments: argparse.Namespace) -> int:
    run = trained(arguments)
    figures = figures_of(run)
    # Only now, so that a refusal is the one message on standard error.
    for note in run.notes:
        console.tell(note)
    console.show(as_json(figures) if arguments.json else as_text(run, figures))
    return 0


def trained(arguments: argparse.Namespace) -> Run:
    keywords = model_keywords(arguments)
    table = read_table(arguments.file, arguments.sheet)
    choice = _choice(table, arguments, keywords)
    dataset = select(table, choice)
    notes = list(dataset.notes)
    if "model" not in keywords:
        keywords["model"] = _USUAL_MODEL[choice.task]
        notes += _why_not_svc(dataset, choice.task)
    test = _test_set(arguments, table, choice, dataset)
    if test is not None:
        notes += [f"{arguments.test.name}: {note}" for note in test.notes]

    points = dataset.data.points
    width = points.shape[1]
    scaling = Scaling.standard(points) if arguments.scale == "standard" else Scaling.identity(width)
    defaults = {"gamma": 1 / width, "degree": 3, "coef0": 0.0}
    options = options_from(keywords, choice.task, dataset.data.classes, defaults)
    extra: dict[str, Any] = {}
    if arguments.cv is not None or arguments.tune:
        study = Study(
            dataset.data, validation_for(arguments.cv, options), arguments.scale == "standard"
        )
        if arguments.tune:
            options, extra["tuned"], note = tuned(study, options)
            notes.append(note)
        if arguments.cv is not None:
            extra |= validated(study, options)
    fitted = complete(train(replace(dataset.data, points=scaling(points)), options))
    if not fitted.converged:
        notes.append(fitted.why_unconverged())
    return Run(table.name, dataset, scaling, fitted, test, tuple(notes), extra)


def _choice(table: Table, arguments: argparse.Namespace, keywords: dict[str, Any]) -> Choice:
    tasks = machine_named(keywords["model"]).tasks if "model" in keywords else ()
    task = tasks[0] if len(tasks) == 1 else None
    choice = choose(table, arguments.features, arguments.label, task)
    if len(tasks) > 1:  # as in Python: it classifies text or two values, and otherwise regresses
        if choice.label is None:
            choice = choose(table, arguments.features, arguments.label, Task.REGRESS)
        assert choice.label is not None
        label = table.columns[choice.label]
        regresses = label.texts is None and label.distinct != 2
        choice = replace(choice, task=Task.REGRESS if regresses else choice.task)
    return replace(choice, fill_missing=arguments.fill_missing)


def _why_not_svc(dataset: Dataset, task: Task) -> list[str]:
    if task == Task.CLASSIFY:
        return []
    reason = f"{dataset.label} looks like a quantity" if dataset.label else "No label was found"
    return [
        f"{reason}, so the model is {_USUAL_MODEL[task]}. --model and --label choose otherwise."
    ]


def _test_set(
    arguments: argparse.Namespace, table: Table, choice: Choice, training: Dataset
) -> Dataset | None:
    if arguments.test is None:
        return None
    if choice.task == Task.FEATURES:
        raise InputError("The model kpca predicts nothing that could be tested. Leave out --test.")
    test = read_table(arguments.test)
    if table.sheet in test.sheets and table.sheet != test.sheet:
        test = read_table(arguments.test, table.sheet)
    return select_like(test, table, choice, training)
