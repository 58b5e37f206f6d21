"""Keep a step's sealed test points, and whatever could draw them again, from students."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmstudio.base import Floats, InputError
from svmstudio.course.format.lessons import Step
from svmstudio.data.columns.source import origin_of, source_of
from svmstudio.data.samples.bayes import with_fresh_tests
from svmstudio.data.samples.draws import is_from_sample
from svmstudio.data.samples.samples import SIZE, generate_points
from svmstudio.scene.document.scene import FRESH, HELD_OUT, Scene, Tests

_SECRET_BITS, _N_TEST_POINTS = 128, 500


def _can_be_drawn_again(scene: Scene) -> bool:
    """Tell whether a student who recognised the sample could draw its test points in the app."""
    if scene.tests is None or not is_from_sample(scene):
        return False
    usual = with_fresh_tests(scene).tests
    assert usual is not None
    return scene.tests.origin == HELD_OUT or np.array_equal(scene.tests.points, usual.points)


def with_secret_tests(scene: Scene) -> Scene:
    """Give a sample test points from a seed that nobody knows, unless it has such points."""
    spec, tests = scene.sample_spec, scene.tests
    if spec is None or not (_can_be_drawn_again(scene) if tests else is_from_sample(scene)):
        return scene
    size = len(tests.points) if tests else _N_TEST_POINTS
    # Some samples change their shape with their size, so several of the same size are drawn.
    seeds = (secrets.randbits(_SECRET_BITS) for _ in range(size // spec.size + 1))
    draws = [generate_points(replace(spec, seed=seed)) for seed in seeds]
    points, labels = map(np.concatenate, zip(*draws, strict=True))
    rows = np.random.default_rng().permutation(np.flatnonzero(labels < len(scene.classes)))[:size]
    if scene.held_out:
        spec = replace(spec, size=max(spec.size - size, int(SIZE.minimum)))
    return replace(scene, sample_spec=spec, tests=Tests(points[rows], labels[rows], FRESH))


def seal_warning(step: Step) -> str:
    if not step.is_sealed or step.scene.tests is None:
        return ""
    if (source := source_of(step.scene)) and source.bundled_name:
        return (
            "The sealed points are from data that comes with the app, so a student could look "
            "them up. Use a sample, or data of your own."
        )
    if _can_be_drawn_again(step.scene):
        return (
            "A student who recognised the sample could draw its sealed points. To draw secret "
            "ones, turn Seal the test points off and on again in the editor."
        )
    return ""


def _rows(points: Floats) -> set[bytes]:
    return {row.tobytes() for row in points}


def _data_name(scene: Scene) -> str:
    origin = origin_of(scene)
    return (
        scene.sample_spec.name if scene.sample_spec else origin.conventions.name if origin else ""
    )


def without_sealed_points(steps: Sequence[Step]) -> list[Step]:
    """Remove each step's sealed points from all the steps, since several may share their data."""
    sealed = {number: step.scene for number, step in enumerate(steps, 1) if step.is_sealed}
    names = {_data_name(scene) for scene in sealed.values()} - {""}
    secret_rows = {
        number: _rows(scene.tests.points) - _rows(scene.points)
        for number, scene in sealed.items()
        if scene.tests
    }

    def cleaned(scene: Scene, step: Step, shown_in: int) -> Scene:
        is_secret = step.is_sealed
        for sealed_in, rows in secret_rows.items():
            if len(rows & _rows(scene.points)) > len(rows) / 2:
                raise InputError(
                    f"Step {shown_in} trains on the test points that step {sealed_in} seals, so "
                    "students would see them. Set the same points aside in both steps."
                )
            is_secret = is_secret or bool(scene.tests and rows & _rows(scene.tests.points))
        scene = replace(scene, pinned=scene.pinned and cleaned(scene.pinned, step, shown_in))
        scene = replace(scene, tests=None) if is_secret else scene
        has_name = step.is_sealed or _data_name(scene) in names
        return _without_name(scene) if has_name and not step.is_personal else scene

    return [replace(step, scene=cleaned(step.scene, step, k)) for k, step in enumerate(steps, 1)]


def _without_name(scene: Scene) -> Scene:
    if scene.is_padded:  # Only the source says that the second column is not a feature.
        scene = replace(scene, recipe=replace(scene.recipe, preparation=None), inputs=None)
    return replace(scene, sample_spec=None, source=None, title="", notes="")
