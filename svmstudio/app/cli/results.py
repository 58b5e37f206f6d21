"""Collect what `svmstudio fit` measures, under the names that --json prints."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmstudio.base import Floats, InputError, Ints, run_to_end
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.scene.document.scene import Scene, mean_point
from svmstudio.scene.solved.classification import ClassScores, ThresholdCurve
from svmstudio.scene.solved.metrics import compute_metrics
from svmstudio.scene.solved.report import report_on
from svmstudio.scene.solved.scoring import confusion_of
from svmstudio.scene.validation.estimate import Estimate
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scores import prediction_error
from svmstudio.svm.machines.training import train
from svmstudio.svm.model import Model
from svmstudio.svm.solvers.optimisers import AUTO

# Refining a larger solution would add noticeably to the time that the command takes.
_MAX_REFINED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class TrainedRun:
    """A machine that was trained on a file."""

    name: str
    scene: Scene
    model: TrainedModel
    skipped: int
    estimate: Estimate | None = None
    tuned: dict[str, float] | None = None
    """The values that --tune chose."""

    @cached_property
    def test(self) -> Data | None:
        scene = self.scene
        if scene.tests is None or scene.task == Task.FEATURES:
            return None
        return scene.data_of(scene.tests.points, scene.tests.labels)

    @property
    def fitted(self) -> Fitted:
        return self.model.fitted

    @cached_property
    def refined(self) -> Fitted:
        """The solution to rounding error if that is quick, to show what lies on the margin."""
        fitted = self.fitted
        is_small = len(fitted.data) <= _MAX_REFINED_ROWS
        if not (is_small and self.scene.on_smo and fitted.converged):
            return fitted
        options = fitted.options.updated(solver=AUTO.name)
        if not options.kernel.is_psd:  # It would be solved again from the start.
            return fitted
        try:
            return run_to_end(train(fitted.data, options, fitted, exact=True))
        except InputError:  # The exact optimum may define no function, as with a very small ν.
            return fitted

    @property
    def label(self) -> str | None:
        return self.model.label if self.scene.tunable else None

    @cached_property
    def test_decisions(self) -> Floats:
        assert self.test is not None
        return self.model.decisions(self.test.points)

    @property
    def test_confusion(self) -> Ints:
        assert self.test is not None
        assert self.test.labels is not None
        predictions = self.model.predictions(self.test_decisions).astype(np.int64)
        return confusion_of(self.test.labels, predictions, len(self.test.classes))


def results_of(run: TrainedRun) -> dict[str, Any]:
    trained, fitted, data = run.model, run.fitted, run.fitted.data
    model = Model(fitted, np.array(data.classes))
    metrics = compute_metrics(report_on(fitted))
    score: dict[str, Any] = {"variance_shares": list(metrics.variance_shares)}
    if fitted.options.task != Task.FEATURES:
        score = _score(trained.predictions(fitted.training_decisions()), data)
    results = {
        "rows": len(data),
        "skipped": run.skipped,
        "features": list(trained.features),
        "label": run.label,
        "means": mean_point(trained.points).tolist(),
        "classes": {
            name: size
            for name, size in zip(data.classes, data.counts.tolist(), strict=True)
            if size
        },
        **score,
        "support_vectors": metrics.n_support,
        "bounded_support_vectors": metrics.n_bounded,
        "b": np.asarray(model.b).tolist(),
        **_weights(fitted, len(trained.features)),
        "alpha_sum": fitted.alpha_sum,
        "dual_objective": float(model.dual_objective),
        "iterations": int(model.iterations),
        "converged": bool(model.converged),
    }
    if run.test is not None:
        test_score = _score(trained.predictions(run.test_decisions), run.test)
        results |= {f"test_{name}": value for name, value in test_score.items()}
        results |= _class_scores(run, run.test)
    if run.tuned is not None:
        results["tuned"] = run.tuned
    if run.estimate is not None:
        error = run.estimate.error
        results |= {"cv_rmse": error} if data.values is not None else {"cv_accuracy": 1 - error}
    return results


def _weights(fitted: Fitted, n_features: int) -> dict[str, Any]:
    """Return w for the linear kernel. Like b, it is a list if there are several functions."""
    if not isinstance(fitted.options.kernel, Linear):
        return {}
    weights = [solution.expansion.w[:n_features].tolist() for solution in fitted.solutions]
    return {"w": weights[0] if len(weights) == 1 else weights}


def _class_scores(run: TrainedRun, test: Data) -> dict[str, float]:
    if test.labels is None:
        return {}
    scores = {"test_balanced_accuracy": 1 - ClassScores.of(run.test_confusion).balanced_error}
    if len(run.fitted.solutions) == 1:
        is_positive = test.labels == run.fitted.class_pairs[0][1]
        solution, f = run.fitted.solutions[0], run.test_decisions[0]
        scores["test_auc"] = ThresholdCurve.of_machine(solution, f, is_positive).area
    return scores


def _score(predictions: Ints | Floats, data: Data) -> dict[str, Any]:
    error = prediction_error(predictions, data)
    if data.values is not None:
        return {"rmse": error}
    n_wrong = round(error * len(data))
    if data.labels is None:
        return {"outliers": n_wrong}
    return {"accuracy": (len(data) - n_wrong) / len(data)}
