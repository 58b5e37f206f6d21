"""Train the same model on thirty other samples, to show its bias and its variance."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.data.samples.draws import can_draw_again
from svmstudio.scene.document.parts import Part, key_of, only
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Curves, Viewport, boundaries_of
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.scores import error_of, point_losses, prediction_error
from svmstudio.svm.machines.training import prepare, train_each
from svmstudio.views.evaluate.maths.new_points import Unseen, fresh_draw, real_points, unseen_points

N_SAMPLES = 30


@dataclass(frozen=True, eq=False)
class Draws:
    """The samples, which stay the same while only the model changes."""

    key: object
    samples: list[Data]
    are_fresh: bool
    test: Data
    test_rows: list[Ints]
    """The rows of `test` that each sample does not contain."""
    origin: Unseen


@dataclass(frozen=True, eq=False)
class OtherSamples:
    """The lines and the errors that the samples gave. A sample that has no solution is left out."""

    scene: Scene
    draws: Draws
    boundaries: Curves
    training_errors: Floats
    test_errors: Floats
    disagreement: float
    """How far the models' predictions stray from their majority or their mean, as an error."""


def draws_key(scene: Scene) -> object:
    return key_of(only(scene, Part.TESTS))


def has_seen_every_label(scene: Scene) -> bool:
    """Return whether the labels of all the points helped to choose the features or the settings."""
    was_picked = scene.recipe.has_lost_pool or (scene.preparation and scene.preparation.ranks)
    return bool(was_picked or tuned_names(scene))


def draws_of(scene: Scene) -> Draws:
    own, rng = real_points(scene), np.random.default_rng(0)
    (test, origin), are_fresh = unseen_points(scene), can_draw_again(scene)
    resampled = [_bootstrap_rows(own, rng) for _ in range(N_SAMPLES)]
    samples = [
        fresh_draw(scene, len(own), k) if are_fresh else own.take(rows)
        for k, rows in enumerate(resampled)
    ]
    if test is None:
        test, test_rows = own, [np.setdiff1d(np.arange(len(own)), rows) for rows in resampled]
    else:
        test_rows = [np.arange(len(test))] * N_SAMPLES
    return Draws(draws_key(scene), samples, are_fresh, test, test_rows, origin)


def _bootstrap_rows(data: Data, rng: np.random.Generator) -> Ints:
    """Draw rows with replacement within each class, so that no class is lost."""
    labels = np.zeros(len(data)) if data.labels is None else data.labels
    groups = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return np.concatenate([rng.choice(rows, len(rows)) for rows in groups])


def other_samples(
    scene: Scene, viewport: Viewport, previous: OtherSamples | None = None
) -> Sliced[OtherSamples]:
    """Train on each sample. Those of `previous` are used again if the points are the same."""
    options = replace(scene.options, solver="auto")
    prepare(scene.data, options)
    draws = (
        previous.draws if previous and previous.draws.key == draws_key(scene) else draws_of(scene)
    )
    results = yield from train_each(draws.samples, options)
    is_fair = draws.origin != Unseen.LEFT_OUT or not has_seen_every_label(scene)
    models, predictions, training_errors, test_errors = [], [], [], []
    for fitted, rows in zip(results, draws.test_rows, strict=True):
        if isinstance(fitted, InputError):
            continue
        models.append(fitted)
        predictions.append(fitted.predictions(fitted.decisions(draws.test.points)))
        own_predictions = fitted.predictions(fitted.training_decisions())
        training_errors.append(prediction_error(own_predictions, fitted.data))
        losses = point_losses(predictions[-1], draws.test)[rows]
        test_errors.append(
            error_of(losses.mean(), fitted.data) if len(rows) and is_fair else np.nan
        )
        yield
    if not models:
        raise InputError(f"None of the samples has a solution. {results[-1]}")
    # Along f, each model would need a plot of its own.
    drawn = [] if scene.along_f else models
    boundaries = yield from boundaries_of(scene, drawn, viewport)
    errors = np.array(training_errors), np.array(test_errors)
    spread = _disagreement(np.array(predictions), draws.test)
    return OtherSamples(scene, draws, boundaries, *errors, spread)


def _disagreement(predictions: Floats, test: Data) -> float:
    if test.values is not None:
        return float(np.sqrt(predictions.var(axis=0).mean()))
    shares = [(predictions == label).mean(axis=0) for label in range(len(test.classes))]
    return float(1 - np.max(shares, axis=0).mean())
