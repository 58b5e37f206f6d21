"""Convert a scene's recipe to and from JSON, with the inputs that each fold prepares again."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.base import Floats, InputError
from svmstudio.base.arrays import matching_rows
from svmstudio.data.columns.loading import preparation_for
from svmstudio.data.columns.source import Source
from svmstudio.data.scene_files.container import Rows
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.scene_files.sources import bounded_indices
from svmstudio.scene.document.preparation import Preparation
from svmstudio.scene.document.projection import Projection
from svmstudio.scene.document.recipe import Recipe, unchanged, values_of
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import KERNELS
from svmstudio.svm.machines.scaling import Scaling

_MAX_INPUTS, _MAX_NAMES = 100_000, 20


def choices_json(scene: Scene) -> dict[str, Any]:
    """Return which of the settings the app chose. Their values are among the options."""
    recipe, options = scene.recipe, scene.requested_options
    return {
        "scaling": recipe.decides_scaling,
        "sized": sorted(unchanged(recipe.sized, options)),
        "tuned": sorted(unchanged(recipe.tuned, options)),
        "compared": recipe.compared,
        "by_tests": recipe.compared_on_tests,
        "features": recipe.has_lost_pool,
        "by_hand": recipe.is_chosen_by_hand,
    }


def with_choices(scene: Scene, fields: Fields) -> Scene:
    values = values_of(scene.requested_options)
    sized, tuned = (
        {name: values[name] for name in fields.texts(key, 0, _MAX_NAMES) if name in values}
        for key in ("sized", "tuned")
    )
    compared = fields.choices("compared", KERNELS)
    steps, has_lost_pool = scene.recipe.preparation, fields.flag("features")
    by_tests = fields.texts("by_tests", 0, _MAX_NAMES)
    scaling, by_hand = fields.flag("scaling"), fields.flag("by_hand")
    recipe = Recipe(steps, scaling, sized, tuned, compared, by_tests, has_lost_pool, by_hand)
    return replace(scene, recipe=recipe)


def preparation_json(scene: Scene) -> dict[str, Any] | None:
    steps, tests = scene.recipe.preparation, scene.tests
    if steps is None:
        return None
    projection = steps.projection
    return {
        "names": steps.names,
        "kept": steps.kept,
        "categories": [{"inputs": group} for group in steps.categories],
        "pool": steps.pool,
        "ranks": steps.ranks,
        "picked": steps.picked,
        "fills": steps.fills,
        "components": projection
        and {
            "means": projection.scaling.means,
            "deviations": projection.scaling.deviations,
            "first": projection.directions[:, 0].tolist(),
            "second": projection.directions[:, 1].tolist(),
            "shares": projection.shares,
        },
        "inputs": _inputs_json(steps, scene.inputs, scene.points),
        "test_inputs": tests and _inputs_json(steps, tests.inputs, tests.points),
    }


def _only_fills(steps: Preparation, points: Floats) -> bool:
    is_plain = not steps.projects and steps.used == list(range(len(steps.names)))
    return is_plain and len(steps.names) <= points.shape[1]


def _inputs_json(steps: Preparation, inputs: Floats | None, points: Floats) -> Rows | None:
    """Return a list for each point. It is empty where it would only repeat the point."""
    if inputs is None:
        return None
    repeats = np.zeros(len(inputs), bool)
    if _only_fills(steps, points):
        repeats = (inputs == points[:, : inputs.shape[1]]).all(axis=1)
    rows = zip(inputs.tolist(), repeats.tolist(), strict=True)
    return Rows(["[]" if same else json.dumps(row).replace("NaN", "null") for row, same in rows])


def with_preparation(scene: Scene, fields: Fields) -> Scene:
    steps, tests = _preparation(fields), scene.tests
    if tests is not None:
        tests = replace(tests, inputs=_inputs(fields, "test_inputs", steps, tests.points))
    return replace(
        scene,
        recipe=replace(scene.recipe, preparation=steps),
        inputs=_inputs(fields, "inputs", steps, scene.points),
        tests=tests,
    )


def _preparation(fields: Fields) -> Preparation:
    names = fields.texts("names", 1, _MAX_INPUTS)
    kept, pool, picked = (
        tuple(bounded_indices(fields, key, len(names))) for key in ("kept", "pool", "picked")
    )
    ranks = tuple(bounded_indices(fields, "ranks", 2))
    can_pick = len(set(pool)) >= 2 and set(picked) <= set(pool) - set(kept)
    if len(set(picked)) != len(ranks) or len(picked) != len(ranks) or (ranks and not can_pick):
        raise fields.fault("picked", "a list with one input from the pool for each rank")
    groups = (
        bounded_indices(e, "inputs", len(names)) for e in fields.each("categories", len(names))
    )
    steps = Preparation(
        names=names,
        kept=kept,
        categories=tuple(tuple(group) for group in groups if group),
        pool=pool,
        ranks=ranks,
        projects="components" in fields,
        fills=fields.numbers("fills", len(names)),
        picked=picked,
    )
    if not steps.projects:
        return steps
    stored, size = fields.within("components"), len(steps.used)
    projection = Projection(
        Scaling(stored.numbers("means", size), stored.numbers("deviations", size, above=0)),
        np.column_stack([stored.numbers("first", size), stored.numbers("second", size)]),
        stored.numbers("shares", 2),
    )
    return replace(steps, projection=projection)


def _inputs(fields: Fields, key: str, steps: Preparation, points: Floats) -> Floats | None:
    if key not in fields:
        return None
    rows, size = fields.entries(key, len(points)), len(steps.names)
    lengths = (0, size) if _only_fills(steps, points) else (size,)
    if len(rows) < len(points) or not all(
        type(row) is list
        and len(row) in lengths
        and all(cell is None or (type(cell) in (int, float) and abs(cell) < 1e300) for cell in row)
        for row in rows
    ):
        raise fields.fault(key, f"a list of {size:,} numbers or nulls for each point")
    full = [row or point[:size] for row, point in zip(rows, points, strict=True)]
    return np.array(full, np.float64).reshape(-1, size)


def with_recovered_preparation(scene: Scene, source: Source) -> Scene:
    """Give a scene of version 2, which stored only its table, the recipe that made its points."""
    steps, data = preparation_for(source), source.dataset.data
    if not steps.changes(data.points) or not source.describes(scene):
        return scene
    try:
        steps = steps.fitted(data.take(np.flatnonzero(~source.is_held_out)))
    except InputError:
        return scene
    names = scene.axis_names[: scene.n_features]
    if steps.ranks and set(names) <= set(steps.names):
        steps = replace(steps, picked=tuple(map(steps.names.index, names)))
    # Single precision lets components match that another computer has rounded differently.
    prepared = steps(data.points).astype(np.float32)
    known = np.vstack([data.points, np.full(len(steps.names), np.nan)])

    tests, n_points = scene.tests, len(scene.points)
    points = np.vstack([scene.points, tests.points]) if tests else scene.points
    found = known[matching_rows(prepared, points[:, : len(names)].astype(np.float32))]
    inputs, tests = found[:n_points], tests and replace(tests, inputs=found[n_points:])
    if not steps.projects:  # The stored means may differ from ours in their last digit.
        fills, stored = np.array(steps.fills), scene.points[:, : len(names)]
        rows, columns = np.nonzero(
            np.isnan(inputs[:, steps.used]) & np.isclose(stored, steps(inputs))
        )
        fills[np.take(steps.used, columns)] = stored[rows, columns]
        steps = replace(steps, fills=tuple(fills.tolist()))
    recipe = replace(scene.recipe, preparation=steps)
    return replace(scene, recipe=recipe, inputs=inputs, tests=tests)
