"""Run an experiment on a scene, and make its table. The window and `svmstudio sweep` share this."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial

from svmstudio.base import InputError, count, number, percent
from svmstudio.base.cores import cores
from svmstudio.base.slices import mapped
from svmstudio.data.samples.draws import Draws, repeats_differ
from svmstudio.scene.document.experiment import ROWS, Experiment, ExperimentTable, Judge, Quantity
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.experimenting import run_experiment
from svmstudio.scene.validation.measurements import Results
from svmstudio.scene.validation.trials import Variant
from svmstudio.scene.validation.varying import check_affects, keywords_of, with_setting
from svmstudio.svm.machines.options import ClassWeight, Task

_SPREADS = (
    (Quantity.VALIDATION, Quantity.WEIGHTED_VALIDATION, Quantity.VALIDATION_SPREAD),
    (Quantity.TEST, Quantity.WEIGHTED_TEST, Quantity.TEST_SPREAD),
)


def variants_of(scenes: Sequence[Scene], experiment: Experiment) -> tuple[Variant, ...]:
    """Return the variants, given the scene of each of the experiment's settings."""
    check_affects(experiment, scenes)
    sizes = (keywords_of(experiment, setting).get(ROWS) for setting in experiment.settings)
    return tuple(map(Variant.of_scene, scenes, sizes))


def variants_in_window(scene: Scene, experiment: Experiment) -> tuple[Variant, ...]:
    """Return the variants of the scene's model. What is not varied stays as it is shown."""
    fixed = replace(scene, recipe=replace(scene.recipe, decides_scaling=False, sized={}))
    scenes = [with_setting(fixed, experiment, setting) for setting in experiment.settings]
    return tuple(replace(each, is_exact=True) for each in variants_of(scenes, experiment))


def judging_weight(scene: Scene, experiment: Experiment) -> ClassWeight:
    """Return how much each class's errors count. That must be the same for every setting."""
    if "class_weight" in experiment.names:
        return "balanced" if scene.balanced else None
    return scene.error_weight


def tabulated(
    scene: Scene,
    experiment: Experiment,
    variants: Sequence[Variant],
    class_weight: ClassWeight,
    scores_classes: bool = False,
) -> Generator[ExperimentTable | None, None, tuple[ExperimentTable, Results]]:
    """Yield the table as it fills in. Return it with the measurements behind it."""
    draws = Draws(scene, experiment, class_weight, scores_classes)
    method = _method(scene, experiment, draws.is_fresh)
    if threshold := variants[0].threshold:
        method += f" Every model has the threshold {number(threshold)}."
    table = ExperimentTable(experiment, {}, scene.task == Task.REGRESS, method=method)
    work = run_experiment(draws, variants, experiment.repeats, cores())
    results = yield from mapped(work, partial(_filled, table))
    if results.failure and not results.values:
        raise InputError(f"None of these settings has a solution. {results.failure}")
    return _filled(table, results), results


def _filled(table: ExperimentTable, results: Results) -> ExperimentTable:
    experiment = table.experiment
    columns = {quantity: results.mean(quantity) for quantity in results.values}
    if experiment.judge in (Judge.LEAVE_ONE_OUT, Judge.SPLIT):
        columns.pop(Quantity.VALIDATION_SPREAD, None)
    judged = replace(table, columns=columns).judged
    if experiment.repeats > 1:
        for error, weighted, spread in _SPREADS:
            if error in columns:
                columns[spread] = results.spread(weighted if weighted in columns else error)
        if judged in columns:
            columns[Quantity.WINS] = results.wins(judged)
    return replace(
        table,
        columns={quantity: columns[quantity] for quantity in Quantity if quantity in columns},
        progress=results.progress,
        failure=results.failure,
    )


def _method(scene: Scene, experiment: Experiment, is_fresh: bool) -> str:
    n_tests = len(scene.tests.points) if scene.tests else 0
    judge = {
        Judge.FOLDS: f"{experiment.folds}-fold cross-validation",
        Judge.LEAVE_ONE_OUT: "leaving out each point in turn",
        Judge.GIVEN_FOLDS: "the given folds",
        Judge.SPLIT: f"a split that leaves out {percent(scene.validation.share)} of the points",
        Judge.TESTS: count(n_tests, "test point"),
    }.get(experiment.judge)
    sentence = (
        f"Each setting is judged by {judge}"
        if judge
        else "Each model is tried only on its own training points"
    )
    is_cut = ROWS in experiment.names and experiment.judge in (Judge.FOLDS, Judge.SPLIT)
    remark = " A validation model has fewer rows if too few are left." * is_cut
    if experiment.repeats == 1:
        return f"{sentence}.{remark}"
    repeats = "reshuffles" if repeats_differ(scene, experiment) else "equal runs"
    repeats = "fresh samples" if is_fresh else repeats
    return f"{sentence}, as the mean of {experiment.repeats:,} {repeats}.{remark}"
