"""Add features that are pure noise, and measure how three classifiers suffer."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.splits import nested_parts
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scaling import Scaling
from svmstudio.svm.machines.scores import prediction_error
from svmstudio.svm.machines.training import prepare, train
from svmstudio.views.evaluate.maths.new_points import TrainAndTest, Unseen, trials
from svmstudio.views.evaluate.maths.rivals import NEAREST_NEIGHBOURS

NOISE_COUNTS = (0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_N_REPEATS, _MAX_TRAINING, _MAX_TEST = 5, 300, 300


@dataclass(frozen=True, eq=False)
class NoiseCurves:
    """The mean errors for each of the first few `NOISE_COUNTS`."""

    progress: float
    n_training: int
    origin: Unseen
    linear_training: Floats
    linear: Floats
    rbf: Floats
    neighbours: Floats


def noise_curves(scene: Scene, n_neighbours: int) -> Generator[NoiseCurves | None, None, None]:
    prepare(scene.data, Options())
    runs, origin = trials(scene, _N_REPEATS, min(len(scene.points), _MAX_TRAINING))
    rng, noisy_runs, rows = np.random.default_rng(0), [], []
    for run in runs:
        noisy_runs.append(_with_noise(run, rng))
        yield None
    for n_noise in NOISE_COUNTS:
        n_features, errors = scene.n_features + n_noise, []
        for run in noisy_runs:
            training, test = (replace(d, points=d.points[:, :n_features].copy()) for d in run)
            errors.append((yield from _errors(TrainAndTest(training, test), n_neighbours)))
        rows.append(np.mean(errors, axis=0))
        size = len(noisy_runs[0].training)
        yield NoiseCurves(len(rows) / len(NOISE_COUNTS), size, origin, *np.transpose(rows))


def _with_noise(run: TrainAndTest, rng: np.random.Generator) -> TrainAndTest:
    """Standardise the real features, so that each noise feature is as spread out as they are."""
    parts = _part_of(run.training, _MAX_TRAINING, rng), _part_of(run.test, _MAX_TEST, rng)
    scaling, noisy = Scaling.standard(parts[0].points), []
    for part in parts:
        noise = rng.normal(size=(len(part), NOISE_COUNTS[-1]))
        noisy.append(replace(part, points=np.hstack([scaling(part.points), noise])))
    return TrainAndTest(*noisy)


def _errors(run: TrainAndTest, n_neighbours: int) -> Sliced[list[float]]:
    linear = yield from _errors_of(*run, Options(kernel=Linear()))
    _, rbf = yield from _errors_of(*run, Options(kernel=Rbf(1 / run.test.points.shape[1])))
    predict = yield from NEAREST_NEIGHBOURS.train(n_neighbours, run.training)
    return [*linear, rbf, prediction_error((yield from predict(run.test.points)), run.test)]


def _errors_of(training: Data, test: Data, options: Options) -> Sliced[tuple[float, float]]:
    """Return the training error and the test error, or NaNs if there is no solution."""
    with suppress(InputError):
        fitted = yield from train(training, options)
        return (
            prediction_error(fitted.predictions(fitted.training_decisions()), training),
            prediction_error(fitted.predictions(fitted.decisions(test.points)), test),
        )
    return np.nan, np.nan


def _part_of(data: Data, size: int, rng: np.random.Generator) -> Data:
    return data.take(nested_parts(data, rng)[:size])
