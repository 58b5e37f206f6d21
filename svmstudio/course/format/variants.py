"""Draw a student's own points for a personal exercise, from a seed that their ID decides."""

import hashlib
import unicodedata
from dataclasses import replace
from functools import lru_cache

from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.data.samples.samples import SIZE, generate_points
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import FRESH, SampleSpec, Scene, Tests
from svmstudio.scene.document.settings import MAX_SEED

MAX_ID_LENGTH = 100
# Rounded points can be copied by hand, and hide the last digits, in which computers differ.
_DECIMALS = 2
_SEPARATOR = " on the points "


def normal_id(typed: str) -> str:
    """Return an ID without what students type in several ways: its case, width and spaces."""
    return "".join(unicodedata.normalize("NFKC", typed).casefold().split())


def variant_of(lesson: Lesson, step: Step, student_id: str) -> Step:
    """Return the step as the student with this ID sees it."""
    return variant_for(step, lesson.key, student_id) if step.is_personal else step


def variant_key(lesson: Lesson, step: Step, student_id: str) -> str:
    """Return the name under which work on a personal step is stored.

    It names the points themselves, so an answer is never marked against points that its student
    did not see.
    """
    scene = variant_of(lesson, step, student_id).scene
    digest = hashlib.sha256(repr((scene.points.tolist(), scene.labels.tolist())).encode())
    return f"{step.key}{_SEPARATOR}{digest.hexdigest()[:12]} {normal_id(student_id)}"


def step_key_of(stored_key: str) -> str:
    """Return the key of the step on which stored work was done, whatever its points were."""
    return stored_key.partition(_SEPARATOR)[0]


def student_id_of(stored_key: str) -> str:
    """Return the ID under which stored work was done, or "" if its points are everyone's."""
    return stored_key.partition(_SEPARATOR)[2].partition(" ")[2]


@lru_cache(256)
def variant_for(step: Step, lesson_key: str, student_id: str) -> Step:
    spec, tests = step.scene.sample_spec, step.scene.tests
    assert spec is not None
    if held_out := step.scene.held_out:
        spec = replace(spec, size=max(spec.size - len(held_out.points), int(SIZE.minimum)))
        tests = Tests(held_out.points, held_out.labels, FRESH)
    # The author's own seed has no part in this, because it could draw the sealed points again.
    words = lesson_key, step.key, normal_id(student_id)
    seed = int.from_bytes(hashlib.sha256(ascii(words).encode()).digest()) % MAX_SEED
    scene = _with_drawn_points(replace(step.scene, tests=tests), replace(spec, seed=seed))
    selection = tuple(row for row in step.staging.selection if row < len(scene.points))
    staging = replace(step.staging, selection=selection)
    return replace(step, scene=scene, staging=staging, point_numbers=(), numbers_used=0)


def _with_drawn_points(scene: Scene, spec: SampleSpec) -> Scene:
    points, labels = generate_points(spec)
    kept = labels < len(scene.classes)
    points = points[kept].round(_DECIMALS) + 0.0  # Adding 0 turns −0 into 0.
    return replace(
        scene,
        points=points,
        labels=labels[kept],
        sample_spec=spec,
        scaling=scene.scaling and scene.scaling.kind.fitted(points),
        view=Rect.around(points),
        recipe=replace(scene.recipe, preparation=None),
        source=None,
        inputs=None,
        originals=None,
        given_folds=None,
        pinned=None,
        dataset_id=object(),
    )
