"""Lays out the figures of a fit, for a person or for a program."""

import json
import math
from typing import Any

from svmstudio.cli.results import TrainedRun
from svmstudio.formats.phrases import listed
from svmstudio.machines.options import Task
from svmstudio.machines.scaling import Scaling
from svmstudio.machines.table import MACHINES
from svmstudio.wording import count, percent

Line = tuple[str, str]


def as_json(figures: dict[str, Any]) -> str:
    """In ASCII, so that no console's encoding can spoil it."""
    return json.dumps({name: _finite(value) for name, value in figures.items()}, allow_nan=False)


def _finite(value: Any) -> Any:
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_text(run: TrainedRun, figures: dict[str, Any]) -> str:
    lines = [*_data(run, figures), ("Model", _model(run)), *_scores(run, figures)]
    if run.fitted.options.task != Task.FEATURES:
        lines += _solution(run, figures)
    width = max(len(title) for title, _ in lines)
    return "\n".join(f"{title:<{width}}  {text}" for title, text in lines)


def _data(run: TrainedRun, figures: dict[str, Any]) -> list[Line]:
    skipped = f", {figures['skipped']:,} skipped" if figures["skipped"] else ""
    scaled = run.scaling != Scaling.identity(len(figures["features"]))
    lines = [
        ("Data", f"{run.name}: {count(figures['rows'], 'row')}{skipped}"),
        ("Features", listed(figures["features"], 8) + (" (standardised)" if scaled else "")),
    ]
    if figures["label"] is not None:
        lines.append(("Label", figures["label"]))
    if classes := figures["classes"]:
        lines.append(("Classes", listed([f"{name} ({size:,})" for name, size in classes.items()])))
    return lines


def _model(run: TrainedRun) -> str:
    options = run.fitted.options
    values = options.kernel.values
    values |= {p.name: options.value(p) for p in MACHINES[options.model].parameters}
    settings = [f"{name} = {value:g}" for name, value in values.items()]
    return ", ".join([options.model, f"{options.kernel.name} kernel", *settings])


def _scores(run: TrainedRun, figures: dict[str, Any]) -> list[Line]:
    if "variance_shares" in figures:
        return [("Variance", listed([percent(share) for share in figures["variance_shares"]]))]
    lines = []
    for title, prefix, dataset in (
        ("Training", "", run.dataset),
        ("Validation", "cv_", run.dataset),
        ("Test", "test_", run.test),
    ):
        rows = len(dataset.data) if dataset else 0
        if (accuracy := figures.get(f"{prefix}accuracy")) is not None:
            correct = f"{percent(accuracy)} ({round(accuracy * rows):,} of {rows:,})"
            lines.append((f"{title} accuracy", correct))
        if (rmse := figures.get(f"{prefix}rmse")) is not None:
            lines.append((f"{title} RMSE", f"{rmse:.6g}"))
        if (outliers := figures.get(f"{prefix}outliers")) is not None:
            lines.append((f"{title} outliers", f"{outliers:,} of {rows:,}"))
    return lines


def _solution(run: TrainedRun, figures: dict[str, Any]) -> list[Line]:
    offsets = figures["b"] if isinstance(figures["b"], list) else [figures["b"]]
    support = f"{figures['support_vectors']:,}, with {figures['bounded_support_vectors']:,} bounded"
    outcome = "converged" if figures["converged"] else "stopped before it converged"
    method = run.fitted.solutions[0].method or count(figures["iterations"], "iteration")
    return [
        ("Support vectors", support),
        ("Offset b", listed([f"{offset + 0.0:.6g}" for offset in offsets], 6)),
        ("Dual objective", f"{figures['dual_objective']:.8g}"),
        ("Solver", f"{outcome}; {method}"),
    ]
