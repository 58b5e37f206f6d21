"""What `svmstudio fit` measures, under the names that --json prints."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.formats.dataset import Dataset
from svmstudio.formats.features import mean_of
from svmstudio.machines.data import Data
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.options import Task
from svmstudio.machines.scaling import Scaling
from svmstudio.model import Model


@dataclass(frozen=True, eq=False)
class Run:
    """A machine that was trained on a file."""

    name: str
    dataset: Dataset
    scaling: Scaling
    fitted: Fitted
    """In scaled coordinates."""
    test: Dataset | None
    notes: tuple[str, ...]
    validation: dict[str, Any]
    """What --cv and --tune found."""


def figures_of(run: Run) -> dict[str, Any]:
    dataset, fitted, data = run.dataset, run.fitted, run.dataset.data
    model = Model(fitted, np.array(data.classes))
    bounded = np.zeros(len(data), np.bool_)
    for solution in fitted.solutions:
        bounded[solution.part.rows] |= solution.at_limit
    figures = {
        "rows": len(data),
        "skipped": dataset.skipped,
        "features": list(dataset.features),
        "label": dataset.label,
        "means": [mean_of(feature) for feature in data.points.T],
        "classes": dict(zip(data.classes, data.counts.tolist(), strict=True)),
        **_score(fitted, fitted.training_decisions(), data),
        "support_vectors": len(model.support),
        "bounded_support_vectors": int(bounded.sum()),
        "b": np.asarray(model.b).tolist(),
        "dual_objective": float(model.dual_objective),
        "iterations": int(model.iterations),
        "converged": bool(model.converged),
    }
    if run.test is not None:
        decisions = fitted.decisions(run.scaling(run.test.data.points))
        tested = _score(fitted, decisions, run.test.data)
        figures |= {f"test_{name}": value for name, value in tested.items()}
    return figures | run.validation


def _score(fitted: Fitted, decisions: Floats, data: Data) -> dict[str, Any]:
    if fitted.options.task == Task.FEATURES:
        return {"variance_shares": [float(solution.share) for solution in fitted.solutions]}
    predictions = fitted.predictions(decisions)
    if data.labels is not None:
        return {"accuracy": float(np.mean(predictions == data.labels))}
    if data.values is not None:
        return {"rmse": math.hypot(*(predictions - data.values)) / math.sqrt(len(data))}
    return {"outliers": int((predictions < 0).sum())}
