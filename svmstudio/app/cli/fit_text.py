"""Format the results of a fit, as text for a person or as JSON for a program."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from svmstudio.app.cli.results import TrainedRun
from svmstudio.base import Ints, count, percent
from svmstudio.base.wording import listed
from svmstudio.scene.solved.classification import accuracy_in_words
from svmstudio.scene.solved.metrics import margin_width
from svmstudio.scene.solved.report import report_on
from svmstudio.scene.solved.uniqueness import has_other_multipliers, touching
from svmstudio.scene.validation.nested import NestedEstimate
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.machines.table import MACHINES
from svmstudio.workbench.words.phrases import NOUNS

Line = tuple[str, str]
_MAX_WEIGHTS, _MAX_CLASSES_IN_MATRIX = 30, 6


def as_json(results: dict[str, Any] | list[dict[str, Any]]) -> str:
    """Return the results as JSON, in ASCII so that no console's encoding can corrupt it."""
    return json.dumps(_finite(results), allow_nan=False)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_text(run: TrainedRun, results: dict[str, Any]) -> str:
    lines = [*_data_lines(run, results), ("Model", _model_text(run)), *_score_lines(run, results)]
    if run.fitted.options.task != Task.FEATURES:
        lines += _solution_lines(run, results)
    width = max(len(title) for title, _ in lines)
    return "\n".join(f"{title:<{width}}  {text}" for title, text in lines)


def _data_lines(run: TrainedRun, results: dict[str, Any]) -> list[Line]:
    skipped = f", {results['skipped']:,} skipped" if results["skipped"] else ""
    scale = run.scene.scaling.kind if run.scene.scaling else Scale.STANDARD
    scaled = f" ({scale.participle})" if run.model.scaled else ""
    lines = [
        ("Data", f"{run.name}: {count(results['rows'], 'row')}{skipped}"),
        ("Features", listed(results["features"], 8) + scaled),
    ]
    if results["label"] is not None:
        lines.append(("Label", results["label"]))
    if classes := results["classes"]:
        lines.append(("Classes", listed([f"{name} ({size:,})" for name, size in classes.items()])))
    return lines


def _model_text(run: TrainedRun) -> str:
    options = run.fitted.options
    values = options.kernel.values
    values |= {p.name: options.value(p) for p in MACHINES[options.model].parameters}
    settings = [f"{name} = {value:g}" for name, value in values.items()]
    if run.model.threshold:
        settings.append(f"threshold = {run.model.threshold:g}")
    return ", ".join([options.model, f"{options.kernel.name} kernel", *settings])


def _score_lines(run: TrainedRun, results: dict[str, Any]) -> list[Line]:
    if "variance_shares" in results:
        return [("Variance", listed([percent(share) for share in results["variance_shares"]]))]
    lines = []
    is_nested = isinstance(run.estimate, NestedEstimate)
    for title, prefix, data in (
        ("Training", "", run.fitted.data),
        ("Nested validation" if is_nested else "Validation", "cv_", run.fitted.data),
        ("Test", "test_", run.test),
    ):
        rows = 0 if data is None else len(data)
        if (accuracy := results.get(f"{prefix}accuracy")) is not None:
            correct = f"{percent(accuracy)} ({round(accuracy * rows):,} of {rows:,})"
            lines.append((f"{title} accuracy", correct))
        if (rmse := results.get(f"{prefix}rmse")) is not None:
            lines.append((f"{title} RMSE", f"{rmse:.6g}"))
        if (outliers := results.get(f"{prefix}outliers")) is not None:
            lines.append((f"{title} outliers", f"{outliers:,} of {rows:,}"))
    if run.test is not None and run.test.labels is not None:
        words = accuracy_in_words(run.test_confusion, run.scene.counts, run.test.classes)
        lines += [("Expected accuracy", words[0])] * (not run.scene.recipe.compared_on_tests)
        lines += [("Baseline", words[1]), *_confusion_lines(run.test_confusion, run.test.classes)]
    if run.test is not None and run.test.values is not None:
        mean = run.scene.points[:, -1].mean()
        rmse = math.sqrt(((run.test.values - mean) ** 2).mean())
        lines.append(("Baseline", f"Always answering the mean has an RMSE of {rmse:.6g}."))
    if (balanced := results.get("test_balanced_accuracy")) is not None:
        lines.append(("Test balanced accuracy", percent(balanced)))
    if math.isfinite(area := results.get("test_auc", math.nan)):
        lines.append(("Test area under ROC", f"{area:.3f}"))
    return lines


def _confusion_lines(confusion: Ints, classes: Sequence[object]) -> list[Line]:
    if len(classes) > _MAX_CLASSES_IN_MATRIX:
        return []
    rows = (
        f"really {true}: "
        + ", ".join(f"{size:,} called {name}" for name, size in zip(classes, row, strict=True))
        for true, row in zip(classes, confusion.tolist(), strict=True)
    )
    return [("" if index else "Test confusion", row) for index, row in enumerate(rows)]


def _margin_lines(run: TrainedRun) -> list[Line]:
    solutions = run.fitted.solutions
    if run.fitted.options.task != Task.CLASSIFY or len(solutions) > 1:
        return []
    width = margin_width(solutions[0])
    return [] if width is None else [("Margin width", f"{width:.6g}")]


def _uniqueness_lines(run: TrainedRun) -> list[Line]:
    lines = []
    has_one_edge = len(run.fitted.solutions) == 1
    is_touching = has_one_edge and touching(report_on(run.refined)) & (run.fitted.alpha == 0)
    if size := int(np.sum(is_touching)):
        band = NOUNS[run.fitted.options.task].band
        rows = count(size, "more row touches", "more rows touch")
        text = f"{rows} the edge of the {band} with α = 0, as the others do all the pushing."
        lines.append(("On the edge", text))
    if has_other_multipliers(run.refined):
        text = (
            "They are not unique. Other α give the same model, so the window or another solver "
            "may count other support vectors."
        )
        lines.append(("Multipliers", text))
    return lines


def _weight_lines(results: dict[str, Any]) -> list[Line]:
    if "w" not in results or isinstance(results["b"], list):
        return []
    weights, names = np.array(results["w"]) + 0.0, results["features"]
    if len(weights) <= _MAX_WEIGHTS:
        return [("Weights w", listed([f"{weight:.6g}" for weight in weights], _MAX_WEIGHTS))]
    order, half = weights.argsort(kind="stable"), _MAX_WEIGHTS // 2
    ends = {"Highest weights": order[::-1][:half], "Lowest weights": order[:half]}
    lines = [
        (title, ", ".join(f"{names[index]} ({weights[index]:.3g})" for index in indices))
        for title, indices in ends.items()
    ]
    return [*lines, ("Weights w", f"--json lists all {len(weights):,}")]


def _solution_lines(run: TrainedRun, results: dict[str, Any]) -> list[Line]:
    offsets = results["b"] if isinstance(results["b"], list) else [results["b"]]
    support = f"{results['support_vectors']:,}, with {results['bounded_support_vectors']:,} bounded"
    outcome = "converged" if results["converged"] else "stopped before it converged"
    method = run.fitted.solutions[0].method or count(results["iterations"], "iteration")
    return [
        ("Support vectors", support),
        *_uniqueness_lines(run),
        *_weight_lines(results),
        ("Offset b", listed([f"{offset + 0.0:.6g}" for offset in offsets], 6)),
        *_margin_lines(run),
        ("Sum of α", f"{results['alpha_sum']:.8g}"),
        ("Dual objective", f"{results['dual_objective']:.8g}"),
        ("Solver", f"{outcome}; {method}"),
    ]
