"""Test rows are chosen once, and nothing is fitted or chosen with them."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.data.columns import choice_edits
from svmstudio.data.columns.choice import Choice
from svmstudio.data.columns.loading import scene_of
from svmstudio.data.columns.reloading import (
    deleted_rows,
    hold_out,
    is_edited,
    with_source,
    without_tests,
)
from svmstudio.data.columns.source import source_of
from svmstudio.scene.document import edits
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from tests.support.tables import patients, scene_of_table, with_columns

MEASUREMENTS = ["age", "pressure", "pulse"]
CHOICES = {
    "the numeric features": {},
    "the best two": {"own": ()},
    "the best two and one more": {"own": (1,)},
    "all features": {"features": "all"},
    "filled gaps": {"features": "all", "fill_missing": True},
    "components": {"features": ",".join(MEASUREMENTS), "fill_missing": True, "components": True},
    "regression": {"features": "age,pulse,ward", "label": "pressure", "fill_missing": True},
}


def records():
    frame = patients(90)
    frame.loc[::11, "pulse"] = np.nan
    return frame


def held_out(frame, own=None, deletes=False, **choice):
    scene = scene_of_table(frame.to_csv(index=False), **choice)
    if own is not None:
        scene = with_columns(scene, choice_edits.with_best_features)
        for index in own:
            scene = with_columns(scene, choice_edits.with_feature_ticked, index, True)
    return hold_out(edits.delete_points(scene, [0]) if deletes else scene)


@pytest.mark.parametrize("deletes", [False, True])
@pytest.mark.parametrize("name", CHOICES)
def test_changing_the_test_rows_changes_nothing_that_is_trained(name, deletes):
    frame = records()
    before = held_out(frame, deletes=deletes, **CHOICES[name])
    rows = source_of(before).test_rows
    # Among the test rows, the pulse now gives the label away and everything is far off.
    frame.loc[rows, "pulse"] += np.where(frame.outcome[rows] == "ill", 9000.5, -9000.5)
    frame.loc[rows, "age"] *= -40
    frame.loc[rows, "pressure"] += 5000
    after = held_out(frame, deletes=deletes, **CHOICES[name])
    assert np.array_equal(source_of(after).test_rows, rows)
    assert (after.axes, after.scaling) == (before.axes, before.scaling)
    assert after.options == before.options
    assert np.array_equal(after.points, before.points)
    assert not np.array_equal(after.tests.points, before.tests.points)


def test_the_test_rows_survive_every_change_of_columns():
    frame = records()
    scene = held_out(frame)
    rows = source_of(scene).test_rows
    for edit in (
        choice_edits.with_all_features,
        lambda used: replace(used.choice, fill_missing=True),
        lambda used: choice_edits.with_feature_ticked(used, 4, False),
        lambda used: choice_edits.with_label(used, 3),
    ):
        scene = with_columns(scene, edit)
        usable = frame.pulse.notna() | scene.source.choice.fill_missing
        is_test, ages = frame.index.isin(rows), scene.axes.index("age")
        assert np.array_equal(scene.tests.points[:, ages], frame.age[usable & is_test])
        assert np.array_equal(scene.points[:, ages], frame.age[usable & ~is_test])


def test_held_out_rows_return_to_their_places():
    scene = scene_of_table(records().to_csv(index=False), "all")
    assert np.array_equal(without_tests(hold_out(scene)).points, scene.points)


def test_an_edited_scene_keeps_its_edits_and_then_its_test_rows():
    scene = scene_of_table(records().to_csv(index=False), "age,pressure")
    split = hold_out(edits.delete_points(scene, np.arange(10)))
    assert len(split.points) + len(split.tests.points) == 80
    wide = with_columns(split, choice_edits.with_feature_ticked, 5, True)
    assert np.array_equal(wide.tests.points[:, :2], split.tests.points)


def test_tuned_settings_and_the_new_case_outlast_a_small_change_of_features_but_not_a_large_one():
    scene = edits.set_options(held_out(records(), features="all"), kernel=Rbf(0.001), C=320.0)
    scene = replace(edits.set_probe(scene, scene.points[0]), threshold=-0.5)
    changed = with_columns(scene, choice_edits.with_feature_ticked, 2, False)
    assert (changed.options, changed.threshold) == (scene.options, -0.5)
    assert changed.probe == tuple(np.delete(scene.points[0], 1))
    changed = with_columns(scene, choice_edits.with_features, [2, 3])
    assert (changed.options.kernel, changed.options.C, changed.threshold) == (Rbf(0.5), 1, 0)


def test_a_removed_class_stays_out_when_the_features_change_but_a_renamed_one_stays_in():
    scene = scene_of_table(patients(90).to_csv(index=False), "age,pressure", "ward")
    source = source_of(scene)
    wider = source.with_choice(choice_edits.with_all_features(choice_edits.Columns.of(scene)))
    without_north = edits.remove_class(scene, scene.classes.index("north"))
    assert not is_edited(without_north)
    assert is_edited(edits.delete_points(without_north, [0]))

    changed = with_source(without_north, wider, scene.task)
    assert changed.classes == ("east", "west") and changed.n_features > 2
    assert changed.counts == without_north.counts
    renamed = replace(scene, classes=("east", "N", "west"))
    assert with_source(renamed, wider, scene.task).counts == scene.counts


def test_a_removed_class_plays_no_part_in_the_scaling_whatever_was_changed_last():
    scene = scene_of_table(patients(90).to_csv(index=False), "age,pressure", "ward")
    scene = edits.remove_class(edits.set_scale(scene, Scale.STANDARD), 1)

    def widened(scene):
        return with_columns(scene, choice_edits.with_all_features)

    first, second = hold_out(widened(scene)), widened(hold_out(scene))
    np.testing.assert_array_equal(first.data.points, second.data.points)
    np.testing.assert_allclose(first.data.points.mean(axis=0), 0, atol=1e-9)
    assert first.classes == second.classes == without_tests(first).classes == ("east", "west")
    assert not is_edited(first) and "north stay removed" in source_of(first).summary(first)


def test_points_that_have_no_label_stay_deleted_when_the_features_change():
    frame = patients(30)[["age", "pressure", "pulse"]]
    source = source_of(scene_of_table(frame.to_csv(index=False)))
    scene = scene_of(source.with_choice(Choice((0, 1), None, Task.NOVELTY)))
    scene = edits.delete_points(scene, [0, 4])
    assert deleted_rows(scene) == [0, 4]
    assert len(with_columns(scene, choice_edits.with_all_features).points) == 28
