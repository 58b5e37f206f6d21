"""Convert an experiment's plan, and a table that is kept for the report, to and from JSON."""

from typing import Any

import numpy as np

from svmstudio.data.scene_files.fields import Fields, is_finite_number
from svmstudio.scene.document.experiment import (
    MAX_SETTINGS,
    Experiment,
    ExperimentTable,
    Judge,
    Quantity,
    Varied,
)
from svmstudio.scene.document.settings import FOLDS
from svmstudio.scene.validation.varying import REPEATS, checked, value_of, variable_names
from svmstudio.svm.kernels.rbf import NOTATIONS

_TEXTS = ("method", "failure", "subject", "scene_title", "command", "scene_digest")


def experiment_json(experiment: Experiment) -> dict[str, Any]:
    varied = [
        {"setting": each.name, "values": list(map(str, each.values)), "notation": each.notation}
        for each in experiment.varied
    ]
    counts = {"folds": experiment.folds, "repeats": experiment.repeats}
    return {"vary": varied, "judge": experiment.judge.value, **counts}


def experiment_from(fields: Fields) -> Experiment:
    varied = tuple(map(_varied, fields.each("vary", 2)))
    if not varied:
        raise fields.fault("vary", "a list of one or two settings")
    return checked(
        Experiment(
            varied,
            Judge(fields.choice("judge", [judge.value for judge in Judge], Judge.FOLDS)),
            fields.parameter(FOLDS, Experiment.folds),
            fields.parameter(REPEATS, Experiment.repeats),
        )
    )


def _varied(fields: Fields) -> Varied:
    name = fields.choice("setting", variable_names(), "C")
    values = tuple(value_of(name, str(each)) for each in fields.entries("values", MAX_SETTINGS))
    if not values:
        raise fields.fault("values", "a list of at least one value")
    return Varied(name, values, fields.choice("notation", NOTATIONS, Varied.notation))


def kept_table_json(table: ExperimentTable) -> dict[str, Any]:
    columns = {
        quantity.value: [value if is_finite_number(value) else None for value in values.tolist()]
        for quantity, values in table.columns.items()
    }
    return {
        "experiment": experiment_json(table.experiment),
        "regression": table.is_regression,
        **{name: getattr(table, name) for name in _TEXTS},
        "columns": columns,
    }


def kept_table_from(fields: Fields) -> ExperimentTable:
    experiment, stored = experiment_from(fields.within("experiment")), fields.within("columns")
    size, columns = len(experiment.settings), {}
    for quantity in Quantity:
        if cells := stored.entries(quantity.value, size):
            if len(cells) < size or not all(c is None or is_finite_number(c) for c in cells):
                raise stored.fault(quantity.value, "a number, or null, for each setting")
            columns[quantity] = np.array(cells, np.float64)
    texts: dict[str, Any] = {name: fields.text(name) for name in _TEXTS}
    return ExperimentTable(experiment, columns, fields.flag("regression"), **texts)
