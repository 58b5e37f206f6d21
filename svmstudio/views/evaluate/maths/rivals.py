"""Train scikit-learn's other classifiers, and our own machine, on the same points and folds."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced, in_thread
from svmstudio.base.parameters import Parameter
from svmstudio.base.slices import quietly
from svmstudio.scene.document import edits, settings
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Field, contours
from svmstudio.scene.validation.nested import NestedEstimate, Tuning, honest_estimate
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings
from svmstudio.svm.kernels.base import mesh_of
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scores import prediction_error
from svmstudio.svm.machines.training import prepare, train
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport

T = TypeVar("T")
Predictor = Callable[[Floats], Sliced[Ints]]
Trainer = Callable[[Data], Sliced[Predictor]]

_CHUNK = 2000
_MAX_GRID_VALUES = 300_000


@dataclass(frozen=True, eq=False)
class Rival:
    """One of scikit-learn's classifiers, with its main setting."""

    title: str
    parameter: Parameter
    setting_text: str
    estimator: str
    """The class's path within scikit-learn, which is slow to import and so is loaded late."""
    keywords: Callable[[Any, int], dict[str, Any]]
    """A function from the setting and the number of points to the class's arguments."""

    def setting(self, scene: Scene) -> float:
        return float(getattr(scene.studies, self.parameter.name))

    def train(self, setting: float, data: Data) -> Sliced[Predictor]:
        def fit() -> Any:
            module, name = self.estimator.split(".")
            estimator = getattr(import_module(f"sklearn.{module}"), name)
            keywords = self.keywords(self.parameter.check(setting), len(data))
            return estimator(**keywords).fit(data.points, data.labels)

        model = yield from in_thread(partial(_quietly, fit))
        return lambda points: in_thread(partial(_quietly, partial(model.predict, points)))


def logistic_penalty(C: float) -> dict[str, float]:
    """Return C as the installed scikit-learn takes it. Version 1.10 replaced it by alpha = 1/C."""
    from sklearn.linear_model import LogisticRegression

    return {"alpha": 1 / C} if hasattr(LogisticRegression(), "alpha") else {"C": C}


def _quietly(call: Callable[[], T]) -> T:
    """Call scikit-learn, which warns whenever a deliberately short training stops early."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return call()
        except ValueError:
            raise InputError(
                "This classifier cannot use numbers of this size. Standardise the features."
            ) from None


# fmt: off
NEAREST_NEIGHBOURS = Rival(
    "Nearest neighbours", settings.NEIGHBOURS, "k = {}", "neighbors.KNeighborsClassifier",
    lambda k, n_points: {"n_neighbors": min(k, n_points)},
)
RIVALS = (
    NEAREST_NEIGHBOURS,
    Rival(
        "Perceptron", settings.PASSES, "passes = {}", "linear_model.Perceptron",
        lambda passes, _: {"max_iter": passes, "tol": None, "random_state": 0},
    ),
    Rival(
        "Logistic regression", settings.LOGISTIC_PENALTY, "C = {}",
        "linear_model.LogisticRegression", lambda C, _: logistic_penalty(C) | {"max_iter": 500},
    ),
    Rival(
        "Decision tree", settings.DEPTH, "depth = {}", "tree.DecisionTreeClassifier",
        lambda depth, _: {"max_depth": depth, "random_state": 0},
    ),
    Rival(
        "Neural network", settings.HIDDEN_UNITS, "units = {}", "neural_network.MLPClassifier",
        lambda units, _: {
            "hidden_layer_sizes": (units,), "activation": "tanh", "solver": "lbfgs", "alpha": 0.05,
            "max_iter": 200, "random_state": 0,
        },
    ),
)
# fmt: on


def train_our_machine(scene: Scene, data: Data) -> Sliced[Predictor]:
    fitted = yield from train(data, replace(scene.options, solver="auto"))

    def predict(points: Floats) -> Sliced[Ints]:
        parts = []
        for start in range(0, len(points), _CHUNK):
            decisions = fitted.decisions(points[start : start + _CHUNK])
            parts.append(fitted.predictions(decisions - scene.active_threshold))
            yield
        return np.concatenate(parts).astype(np.int64)

    return predict


@dataclass(frozen=True, eq=False)
class Result:
    """One classifier's picture and errors. An error that could not be measured is NaN."""

    tile: Tile
    training_error: float = np.nan
    validation_error: float = np.nan
    test_error: float = np.nan
    is_tuned: bool = False


def judge_our_machine(scene: Scene) -> Sliced[Result]:
    """Judge the scene's machine. If it was tuned, its validation error comes from nested folds."""
    result, tuning = (yield from judge(scene, partial(train_our_machine, scene))), Tuning.of(scene)
    if tuning is None or np.isnan(result.validation_error):
        return result
    setup, options = for_many_settings(cv_setup_of(scene)), replace(scene.options, solver="auto")
    estimate = yield from quietly(honest_estimate(setup, options, tuning))
    if not isinstance(estimate, NestedEstimate):
        return result
    return replace(result, validation_error=estimate.error, is_tuned=True)


def judge_rival(scene: Scene, rival: Rival, setting: float) -> Sliced[Result]:
    return judge(scene, partial(rival.train, setting))


def judge(scene: Scene, trainer: Trainer) -> Sliced[Result]:
    prepare(scene.data, Options())
    scene = edits.set_plane(scene, along_f=False) if scene.wide else scene
    viewport = tile_viewport(scene, 300)
    xs, ys = viewport.lines(max(1.25, 260 * np.sqrt(scene.n_features / _MAX_GRID_VALUES)))
    training, mesh = scene.data, scene.features_at(scene.cut.embed(mesh_of(xs, ys)))
    try:
        predict = yield from trainer(training)
        regions = (yield from predict(mesh)).reshape(len(ys), len(xs))
    except InputError as error:
        return Result(Tile(scene, None, None, str(error)))
    borders = [
        line
        for label in scene.present[1:]
        for line in contours(xs, ys, 1.0 * (regions == label), [0.5])[0]
    ]
    result = Result(
        Tile(scene, None, Field(viewport, regions=regions, boundary=borders)),
        prediction_error((yield from predict(training.points)), training),
        (yield from _validation_error(scene, trainer)),
    )
    if scene.tests is None:
        return result
    test = scene.data_of(scene.to_kernel(scene.tests.points), scene.tests.labels)
    return replace(result, test_error=prediction_error((yield from predict(test.points)), test))


def _validation_error(scene: Scene, trainer: Trainer) -> Sliced[float]:
    setup, mistakes = for_many_settings(cv_setup_of(scene)), []
    try:
        for training, test in map(setup.split, setup.folds()):
            predict = yield from trainer(training)
            mistakes.append((yield from predict(test.points)) != test.labels)
    except InputError:  # There are too few points for the folds, or one has no solution.
        return np.nan
    return float(np.concatenate(mistakes).mean())
