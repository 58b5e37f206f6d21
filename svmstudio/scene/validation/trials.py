"""Train and measure the models of one repeat of an experiment."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.scene.document.defaults import must_centre
from svmstudio.scene.document.experiment import Quantity
from svmstudio.scene.document.recipe import unchanged
from svmstudio.scene.document.refitting import decides_scaling
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.classification import ClassScores, ThresholdCurve
from svmstudio.scene.solved.metrics import margin_width
from svmstudio.scene.solved.report import at_any_limit
from svmstudio.scene.solved.scoring import confusion_of
from svmstudio.scene.validation.refits import decisions_at, shared_models, start_from
from svmstudio.scene.validation.splits import CvSetup, FittedRecipe
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.machines.training import train

Measured = dict[Quantity, float]


@dataclass(frozen=True)
class Variant:
    """One setting of an experiment: the model, its recipe, and how many rows it trains on."""

    options: Options
    rows: int | None = None
    scale: Scale = Scale.NONE
    decides_scaling: bool = False
    sized: tuple[str, ...] = ()
    threshold: float = 0.0
    is_exact: bool = False
    """Whether its first model is solved to rounding error, as the model on the plot is."""
    centres: bool = True

    @classmethod
    def of(cls, setup: CvSetup, options: Options, rows: int | None = None) -> "Variant":
        return cls(
            options,
            rows,
            setup.scale,
            setup.decides_scaling,
            setup.sized,
            setup.threshold,
            centres=setup.centres,
        )

    @classmethod
    def of_scene(cls, scene: Scene, rows: int | None = None) -> "Variant":
        return cls(
            scene.options,
            rows,
            scale=scene.scale,
            decides_scaling=decides_scaling(scene),
            sized=tuple(unchanged(scene.recipe.sized, scene.options)),
            threshold=scene.threshold and scene.active_threshold,
            centres=must_centre(scene.points, scene.options.kernel),
        )

    @property
    def recipe_key(self) -> tuple[object, ...]:
        """A key that is equal for variants that differ only in their options."""
        return self.rows, self.scale, self.decides_scaling, self.sized, self.threshold, self.centres

    def applied_to(self, setup: CvSetup) -> CvSetup:
        return replace(
            setup,
            scale=self.scale,
            decides_scaling=self.decides_scaling,
            sized=self.sized,
            threshold=self.threshold,
            centres=self.centres,
        )


@dataclass(frozen=True, eq=False)
class Draw:
    """The rows of one repeat, before anything has been fitted to them."""

    setup: CvSetup
    test: Data | None = None
    validates: bool = False
    """Whether the setup's folds are used."""
    options: Options | None = None
    """A model that was tuned on these rows alone, and takes the place of every variant's."""
    recipe: FittedRecipe | None = None
    """The recipe as the plot has it, which holds still under small edits."""
    scores_classes: bool = False
    """Whether the test rows' balanced error and area under the ROC curve are measured too."""

    @cached_property
    def folds(self) -> list[Ints]:
        return self.setup.folds() if self.validates else []

    @cached_property
    def fold_weights(self) -> list[Floats]:
        return self.setup.error_weights([self.setup.data.take(rows) for rows in self.folds])


Trained = tuple[Fitted, Measured] | InputError
"""A model with its measurements, or the reason why it has no solution."""


class Trial:
    """The rows of a draw, as the kernel sees them under some variants' common recipe."""

    def __init__(self, draw: Draw, variant: Variant) -> None:
        self._draw, self._size, self._threshold = draw, variant.rows, variant.threshold
        self._setup = variant.applied_to(draw.setup)

    def _split(self, setup: CvSetup, test: Data | None) -> tuple[Data, Data | None]:
        if self._size is not None:
            setup = setup.take(setup.part(self._size, setup.validation.seed))
        recipe = setup.fit()
        return recipe(setup.data), None if test is None else recipe(test)

    @cached_property
    def _whole(self) -> tuple[Data, Data | None]:
        recipe, test = self._draw.recipe, self._draw.test
        own, drawn = ((each.scale, each.centres) for each in (self._setup, self._draw.setup))
        if recipe is None or self._size is not None or own != drawn:
            return self._split(self._setup, test)
        return recipe(self._setup.data), None if test is None else recipe(test)

    def _options(self, variant: Variant, training: Data) -> Options:
        return self._draw.options or self._setup.resized(variant.options, training)

    def first_model(self, variant: Variant) -> Sliced[Trained]:
        """Train on all the training rows from α = 0, just as `fit` or the window would."""
        training, _ = self._whole
        try:
            options = self._options(variant, training)
            return self._measured((yield from train(training, options, exact=variant.is_exact)))
        except InputError as error:
            return error

    def whole_models(self, variants: Sequence[Variant]) -> Sliced[list[Trained]]:
        """Train each variant on all the training rows, starting from the one before it."""
        (training, test), outcomes, start = self._whole, list[Trained](), None
        points = training.points[:0] if test is None else test.points
        settings = [self._options(variant, training) for variant in variants]
        models = yield from shared_models(training, points, settings, self._threshold)
        for options, model in zip(settings, models, strict=True):
            try:
                start, decisions = model or ((yield from train(training, options, start)), None)
                outcomes.append(self._measured(start, decisions))
            except InputError as error:
                outcomes.append(error)
        return outcomes

    def _measured(self, fitted: Fitted, decisions: Floats | None = None) -> Trained:
        """Measure a model on the training rows and the test rows, where it has these decisions."""
        (training, test), solutions = self._whole, _converged(fitted).solutions
        measured = {
            Quantity.ROWS: float(len(training)),
            Quantity.SUPPORT: float(np.count_nonzero(fitted.alpha)),
            Quantity.BOUNDED: float(np.count_nonzero(at_any_limit(fitted))),
            Quantity.ALPHA_SUM: fitted.alpha_sum,
            Quantity.OBJECTIVE: sum(solution.objective for solution in solutions),
            **self._errors(fitted, fitted.training_decisions(), training, _TRAINING),
        }
        if len(solutions) == 1 and (margin := margin_width(solutions[0])) is not None:
            measured[Quantity.NORM] = 2 / margin
        if test is not None:
            decisions = fitted.decisions(test.points) if decisions is None else decisions
            measured |= self._errors(fitted, decisions, test, _TEST)
            if self._draw.scores_classes:
                measured |= _class_scores(self._setup, fitted, decisions, test)
        return fitted, measured

    def _errors(
        self, fitted: Fitted, decisions: Floats, data: Data, names: tuple[Quantity, ...]
    ) -> Measured:
        setup = self._setup
        weights = setup.error_weights([data])[0] if setup.class_weight else None
        return errors_of(setup.losses(fitted, decisions, data), weights, data, names)

    def fold_losses(
        self, fold: int, variants: Sequence[Variant], wholes: Sequence[Fitted]
    ) -> Sliced[list[Floats | InputError]]:
        """Return each variant's loss at each point of a fold, or the reason why it has none."""
        held_out = self._draw.folds[fold]
        kept = self._setup.kept_without(held_out)
        training, test = self._split(self._setup.take(kept), self._setup.data.take(held_out))
        assert test is not None
        settings = [self._options(variant, training) for variant in variants]
        models = yield from shared_models(training, test.points, settings, self._threshold)
        results: list[Floats | InputError] = []
        for options, whole, model in zip(settings, wholes, models, strict=True):
            try:
                if model is None:
                    start = start_from(whole, kept, training) if self._size is None else None
                    model = yield from decisions_at(
                        test.points, training, options, start, self._threshold
                    )
                results.append(self._setup.losses(_converged(model[0]), model[1], test))
            except InputError as error:
                results.append(error)
        return results


_TRAINING = Quantity.TRAINING, Quantity.TRAINING_COUNT, Quantity.WEIGHTED_TRAINING
_TEST = Quantity.TEST, Quantity.TEST_COUNT, Quantity.WEIGHTED_TEST


def _converged(fitted: Fitted) -> Fitted:
    if not fitted.converged:
        raise InputError(fitted.why_unconverged())
    return fitted


def errors_of(
    losses: Floats, weights: Floats | None, data: Data, names: tuple[Quantity, ...]
) -> Measured:
    """Return the error, and where they apply, the number of errors and the weighted error."""
    (error, n_errors, weighted), total = names, float(losses.sum())
    if data.values is not None:
        return {error: math.sqrt(total / len(losses))}
    measured = {error: total / len(losses), n_errors: total}
    if weights is not None:
        measured[weighted] = float(losses @ weights) / len(losses)
    return measured


def _class_scores(setup: CvSetup, fitted: Fitted, decisions: Floats, test: Data) -> Measured:
    if test.labels is None:
        return {}
    predictions = setup.predictions(fitted, decisions).astype(np.int64)
    confusion = confusion_of(test.labels, predictions, len(test.classes))
    scores = {Quantity.TEST_BALANCED: ClassScores.of(confusion).balanced_error}
    if len(fitted.solutions) == 1:
        is_positive = test.labels == fitted.class_pairs[0][1]
        curve = ThresholdCurve.of_machine(fitted.solutions[0], decisions[0], is_positive)
        scores[Quantity.TEST_AREA] = curve.area
    return scores
