"""Make a file's scene again after its columns or its test rows have changed."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.sparse_points import is_sparse, row_keys
from svmstudio.data.columns.case_fields import typical_case
from svmstudio.data.columns.loading import Wishes, scene_of, with_defaults
from svmstudio.data.columns.rows import rows_to_hold_out
from svmstudio.data.columns.source import Keeping, Source, origin_of, source_of
from svmstudio.scene.document import edits
from svmstudio.scene.document.experiment import Judge
from svmstudio.scene.document.importing import framed
from svmstudio.scene.document.recipe import unchanged, values_of
from svmstudio.scene.document.refitting import decides_scaling, inputs_of, refitted, untuned
from svmstudio.scene.document.scene import HELD_OUT, Scene
from svmstudio.scene.validation import held_out
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale

_MAX_VARIANCE_RATIO = 2.0
_UNAFFECTED_BY_COLUMNS = ("task", "model", "offset", "multiclass", "solver", "nu", "tol")


def with_source(scene: Scene, source: Source, task: Task) -> Scene:
    """Return the scene on other columns or rows of its table, with what the user has set."""
    old = source_of(scene) or source
    has_same_classes = _classes_of(old) == _classes_of(source)
    removed = old.removed_classes(scene) if has_same_classes else []
    # Other rows or classes of the same columns are to be compared under the same settings.
    is_same_model = _columns_of(old) == _columns_of(source) and task == scene.task
    scale = scene.scale if is_same_model and not decides_scaling(scene) else own_scaling(scene)
    loaded = scene_of(source, Wishes(scale=scale), removed, deleted_rows(scene) or ())
    options = scene.requested_options
    if task == scene.task:
        model = {name: getattr(options, name) for name in _UNAFFECTED_BY_COLUMNS}
        loaded = edits.set_options(loaded, **model)
    loaded = _with_kernel_of(scene, loaded)
    if loaded.classes == scene.classes:
        loaded = edits.set_options(loaded, class_weight=options.class_weight)
        loaded = replace(loaded, focus=scene.focus)
    elif is_same_model and options.class_weight == "balanced":
        loaded = edits.set_options(loaded, class_weight="balanced")
    if source.is_drawn and task == scene.task:
        loaded = edits.set_values(loaded, values_of(options))
        loaded = replace(
            loaded,
            other_kernels=scene.other_kernels,
            recipe=replace(loaded.recipe.tuned_like(scene.recipe), sized={}),
        )
    elif is_same_model or is_similar(scene, loaded):
        threshold = scene.threshold if loaded.classes == scene.classes else 0.0
        loaded = replace(_with_own_settings(scene, loaded), threshold=threshold)
    loaded = framed(_with_rest_of(scene, loaded))
    has_same_rows = (
        has_same_classes and old.conventions.shaping.where == source.conventions.shaping.where
    )
    has_other_rows = _label_of(old) == _label_of(source) and not has_same_rows
    if source.held_out is not None and has_other_rows and not is_edited(loaded):
        loaded = hold_out(loaded)  # The same share of each class, as --holdout would give.
    if scene.wide and loaded.wide and loaded.many_classes == scene.many_classes:
        loaded = edits.set_plane(loaded, along_f=scene.plane.along_f)
    if scene.probe and len(loaded.points):
        loaded = replace(loaded, probe=_carried_case(scene, loaded))
    return loaded


def _label_of(source: Source) -> str | None:
    label = source.conventions.label
    return label.name if label else None


def _classes_of(source: Source) -> object:
    return _label_of(source), source.choice.classes


def _columns_of(source: Source) -> object:
    choice = source.choice
    return _label_of(source), source.conventions.input_names, choice.ranks, choice.components


def _with_kernel_of(scene: Scene, loaded: Scene) -> Scene:
    """Keep the kind of kernel and any typed formula, with the settings that suit the new scene."""
    for kernel in (*reversed(scene.other_kernels), scene.requested_options.kernel):
        suited = edits.kernel_named(loaded, kernel.name) if kernel.parameters else kernel
        loaded = edits.set_kernel(loaded, suited)
    return loaded


def _with_rest_of(scene: Scene, loaded: Scene) -> Scene:
    loaded = edits.with_switches_of(loaded, scene)
    if _target_of(loaded) == _target_of(scene):  # Other features do not make it new data.
        show = replace(scene.show, fold=None, size=None, answer=loaded.show.answer)
        loaded = replace(loaded, show=show, balanced=scene.balanced)
    validation = edits.without_given_folds(scene.validation)
    if loaded.given_folds is not None and (scene.given_folds is None or scene.validation.is_given):
        validation = replace(validation, method=loaded.validation.method)
    by_tests = scene.recipe.compared_on_tests if loaded.tests else ()
    return replace(
        loaded,
        notes=scene.notes,
        validation=validation,
        recipe=replace(loaded.recipe, compared_on_tests=by_tests),
        experiment=scene.experiment,
        kept_tables=scene.kept_tables,
        pinned=scene.pinned,
        studies=replace(scene.studies, trial_w=None),
    )


def _target_of(scene: Scene) -> tuple[object, ...]:
    """Return a key that is equal for scenes that predict the same thing."""
    return scene.task, scene.classes, scene.label_name, scene.axis_names[scene.n_features :]


def own_scaling(scene: Scene) -> Scale | None:
    """Return the scaling that the user chose, or None if that is left to the data."""
    return None if scene.recipe.decides_scaling else scene.scale


def own_settings(scene: Scene) -> dict[str, float]:
    """Return the settings that the user, or tuning, has changed from those that suit the data."""
    options = scene.requested_options
    usual = with_defaults(
        scene, Wishes(scale=Scale.NONE, keywords={"kernel": options.kernel.keyword})
    )
    defaults, sized = values_of(usual.requested_options), unchanged(scene.recipe.sized, options)
    values = values_of(options).items()
    return {name: value for name, value in values if value != defaults[name] and name not in sized}


def _with_own_settings(scene: Scene, loaded: Scene) -> Scene:
    recipe = loaded.recipe.tuned_like(scene.recipe)
    return replace(edits.set_values(loaded, own_settings(scene)), recipe=recipe)


def is_similar(scene: Scene, other: Scene) -> bool:
    """Return whether settings that suit one scene are still sensible for the other.

    They are if both predict the same thing, and the kernel sees points that are about as spread.
    """
    if _target_of(scene) != _target_of(other) or not (len(scene.points) and len(other.points)):
        return False
    low, high = sorted(float(each.data.points.var(axis=0).sum()) for each in (scene, other))
    return high <= _MAX_VARIANCE_RATIO * low


def _carried_case(scene: Scene, loaded: Scene) -> tuple[float, ...]:
    """Return the new case in the other scene's columns. Those that it lacks get typical values."""
    typed = dict(zip(scene.axis_names, scene.probe or (), strict=True))
    pairs = zip(loaded.axis_names, typical_case(loaded).tolist(), strict=True)
    return tuple(typed.get(name, typical) for name, typical in pairs)


def is_edited(scene: Scene) -> bool:
    """Return whether points were added, moved, deleted or relabelled in the classes that remain."""
    return deleted_rows(scene) != []


def deleted_rows(scene: Scene) -> list[int] | None:
    """Return the table's rows whose points were deleted, or None if there are other edits too."""
    source = source_of(scene)
    if source is None or source.choice.task != scene.task:
        return None
    data, is_kept = source.dataset.data, ~source.is_held_out
    if data.labels is not None:
        is_kept &= ~np.isin(data.classes, source.removed_classes(scene))[data.labels]
    now, original = inputs_of(scene, scene), data.take(np.flatnonzero(is_kept))
    if len(now) >= len(original):
        is_same = _are_equal(now.points, original.points)
        return [] if is_same and _targets(now) == _targets(original) else None
    # Deleting keeps the order, so the points must be a subsequence of the rows.
    points = zip(map(np.ndarray.tobytes, now.points), _targets(now), strict=True)
    wanted, deleted = next(points, None), []
    cases = zip(map(np.ndarray.tobytes, original.points), _targets(original), strict=True)
    for row, case in zip(source.dataset.rows[is_kept].tolist(), cases, strict=True):
        if case == wanted:
            wanted = next(points, None)
        else:
            deleted.append(row)
    return deleted if wanted is None and len(now) else None


def _are_equal(points: Floats, others: Floats) -> bool:
    if is_sparse(points) and is_sparse(others):
        return row_keys(points) == row_keys(others)
    # Looking for gaps is several times slower, and there are seldom any.
    return np.array_equal(points, others) or np.array_equal(points, others, equal_nan=True)


def _targets(data: Data) -> list[object]:
    if data.labels is not None:
        return [data.classes[label] for label in data.labels.tolist()]
    return [None] * len(data) if data.values is None else list(data.values.tolist())


def hold_out(scene: Scene) -> Scene:
    """Hold out the scene's share of the rows, and fit or choose everything again without them.

    Tuning has seen those rows, so its settings return to their defaults.
    """
    if scene.tests is not None and scene.tests.origin != HELD_OUT:
        scene = without_tests(scene)
    source, validation = source_of(scene), scene.validation
    if source is not None and not is_edited(scene):
        held_out.check_can_hold_out(len(source.table))
        rows = rows_to_hold_out(source.table, source.choice, validation.share, validation.seed)
        return _split_again(untuned(scene), source.with_test_rows(rows))
    origin = origin_of(scene)
    # Hand-ins refer to the split of a lesson's points, so bundled and stored tables keep theirs.
    is_fixed = origin is None or (source and (source.bundled_name or source.keeping == Keeping.ALL))
    split = held_out.hold_out(scene, in_order=not is_fixed)
    if origin is None:
        return split
    test_rows = _table_rows(source, split) if source and source.describes(scene) else None
    return replace(split, source=replace(origin, test_rows=test_rows))


def without_tests(scene: Scene) -> Scene:
    """Return the scene without test points. Those that were held out rejoin the training set."""
    if scene.tests is None:
        return scene
    scene = _with_unused_tests(scene)
    source, origin = source_of(scene), origin_of(scene)
    assert scene.tests is not None
    were_held_out = scene.tests.origin == HELD_OUT
    if source is not None and were_held_out and not is_edited(scene):
        return _split_again(scene, source.with_test_rows(None))
    whole = held_out.without_tests(scene)
    whole = replace(whole, source=origin and replace(origin, test_rows=None, test_files=()))
    return refitted(whole) if were_held_out else whole


def _with_unused_tests(scene: Scene) -> Scene:
    """Forget what was compared on the test points, so that the next ones give an estimate."""
    experiment = scene.experiment
    if experiment and experiment.judge == Judge.TESTS:
        experiment = replace(experiment, judge=Judge.FOLDS)
    return replace(scene, experiment=experiment, recipe=replace(scene.recipe, compared_on_tests=()))


def _split_again(scene: Scene, source: Source) -> Scene:
    """Return the scene on another split of its table, with all of its settings."""
    loaded = scene_of(source, without=source.removed_classes(scene))
    if loaded.n_columns != scene.n_columns:  # A rare category has gone, or has come back.
        return with_source(scene, source, scene.task)
    changed = replace(
        scene,
        points=loaded.points,
        labels=loaded.labels,
        classes=loaded.classes,
        axes=loaded.axes,
        source=source,
        inputs=loaded.inputs,
        tests=loaded.tests,
        given_folds=loaded.given_folds,
        recipe=replace(scene.recipe, preparation=loaded.recipe.preparation),
    )
    if loaded.axes != scene.axes:
        plane = replace(scene.plane, through=None)
        changed = edits.fit_view(replace(changed, probe=None, plane=plane))
    return refitted(changed)


def _table_rows(source: Source, scene: Scene) -> Ints | None:
    """Return the rows of the table that the test points came from. Added points have none."""
    assert scene.tests is not None
    rows_by_values = defaultdict(list)
    for point, row in zip(source.dataset.data.points, source.dataset.rows.tolist(), strict=True):
        rows_by_values[point.tobytes()].append(row)
    matches = (rows_by_values[point.tobytes()] for point in inputs_of(scene, scene.tests).points)
    rows = [candidates.pop() for candidates in matches if candidates]
    return np.unique(rows) if rows else None
