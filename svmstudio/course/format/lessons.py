"""Define a lesson, and convert it to and from JSON.

A lesson holds only scenes, plain text, pictures and goals from a fixed list, so it cannot run code
or load other files.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from svmstudio.base import InputError
from svmstudio.course.format.exercises import (
    LOCKS,
    Exercise,
    ExerciseKind,
    exercise_from,
    exercise_json,
    new_key,
)
from svmstudio.course.format.patches import NumberedScene
from svmstudio.course.format.pictures import StoredPicture, picture_from, picture_json
from svmstudio.course.format.stages import (
    Snapshot,
    Stage,
    stage_from,
    stage_json,
    words_from,
    words_json,
)
from svmstudio.course.format.staging import Staging, staging_json
from svmstudio.data.samples.draws import is_from_sample
from svmstudio.data.scene_files.container import encoded
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.scene_files.limits import MAX_POINTS, MAX_STAGES, MAX_STEPS
from svmstudio.data.scene_files.scenes import scene_from, scene_json
from svmstudio.data.tables.limits import check_bytes
from svmstudio.scene.document.scene import Scene

# This ends the id of a homework, so that it shares neither answers nor points with any practice.
FOR_MARKS = " for marks"


def shown_title(title: str, is_homework: bool) -> str:
    return f"{title} (for marks)" if is_homework else title


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a lesson: an opening scene with its text, its stages and perhaps an exercise."""

    scene: Scene
    staging: Staging = field(default_factory=Staging)
    title: str = ""
    text: str = ""
    task: str = ""
    """Something for the student to try, which is not marked. It follows the last stage."""
    predict: str = ""
    stages: tuple[Stage, ...] = ()
    exercise: Exercise | None = None
    locks: tuple[str, ...] = ()
    key: str = field(default_factory=new_key)
    """The name under which students' answers are stored, which survives a change of order."""
    point_numbers: tuple[int, ...] = ()
    """The permanent numbers of the opening's points, unless they are simply its rows."""
    numbers_used: int = 0
    """A number above that of any point that has been removed, so that none is used again."""
    choices: tuple[str, ...] = ()
    outcome: int | None = None
    private_notes: str = ""
    """The lecturer's own notes, which nothing that goes to students holds."""
    picture: StoredPicture | None = None
    has_plot: bool = True
    """Whether it shows its scene. If not, it shows its picture, or else its text alone."""

    @property
    def opening(self) -> Stage:
        return Stage(self.text, self.predict, self.choices, self.outcome)

    @cached_property
    def snapshots(self) -> tuple[Snapshot, ...]:
        """The opening, and then the state after each stage. Nothing else decides what is shown."""
        numbered = NumberedScene.of(self.scene)
        if self.point_numbers:
            numbered = NumberedScene(self.scene, np.array(self.point_numbers, np.int64))
        opening = Snapshot(self.opening, numbered, self.staging)
        return tuple(accumulate(self.stages, Snapshot.after, initial=opening))

    @property
    def first_free_number(self) -> int:
        """A number above that of any point in any stage or solution, now or earlier."""
        patches = [*(stage.patch for stage in self.stages), self.exercise and self.exercise.example]
        used = (number + 1 for patch in patches if patch for number in patch.points)
        in_opening = self.point_numbers[-1] + 1 if self.point_numbers else len(self.scene.points)
        return max([in_opening, self.numbers_used, *used])

    @property
    def marked_exercise(self) -> Exercise | None:
        """The exercise, unless its author has not finished it."""
        return None if self.exercise is None or self.exercise.missing_part else self.exercise

    def solution_of(self, exercise: Exercise | None) -> Snapshot | None:
        """Return the step as the author's way to reach the goals leaves it, if there is one."""
        if exercise is None or exercise.example is None:
            return None
        try:
            return self.snapshots[-1].after(Stage(patch=exercise.example))
        except InputError:  # The author has since changed the scene.
            return None

    @property
    def is_sealed(self) -> bool:
        """Whether the test points are kept from a student who is answering."""
        return "tests" in self.locks and self.marked_exercise is not None

    @property
    def is_personal(self) -> bool:
        exercise = self.marked_exercise
        return exercise is not None and exercise.is_personal and is_from_sample(self.scene)

    def shows_main_plot(self, stage: int) -> bool:
        return self.has_plot and not self.snapshots[stage].staging.hides_plot

    def page(self, stage: int) -> range:
        """Return the stages whose text can be read after this one."""
        starts = (index for index in range(stage, 0, -1) if self.snapshots[index].stage.new_page)
        return range(next(starts, 0), stage + 1)

    @property
    def texts(self) -> list[str]:
        """Every text that may hold formulas and numbers, in the order in which it is read."""
        stages = [snapshot.stage for snapshot in self.snapshots]
        texts = [text for stage in stages for text in (stage.text, stage.predict, *stage.choices)]
        texts += [*(snapshot.staging.pinned_text for snapshot in self.snapshots), self.task]
        if exercise := self.exercise:
            texts += [exercise.question, exercise.hint, exercise.explanation]
            texts += [text for reply in exercise.replies for text in (reply.text, reply.why)]
            if exercise.kind == ExerciseKind.NUMBER and exercise.computed:
                texts.append(f"{{{exercise.computed}}}")
        return texts


@dataclass(frozen=True, eq=False)
class Lesson:
    """A titled sequence of steps."""

    title: str = "My lesson"
    steps: tuple[Step, ...] = ()
    cover: int = 0
    """The index of the step that its thumbnail shows."""
    summary: str = ""
    minutes: int | None = None
    part: str = ""
    """The heading under which the gallery lists it."""
    key: str = field(default_factory=new_key)
    """The name under which students' answers are stored, which survives a change of title."""
    dataset_id: object = field(default_factory=object)
    """An identity that all the drafts of one lesson share."""
    is_built_in: bool = False

    @property
    def teachers_key(self) -> str:
        """The key of the lesson that marks this one."""
        return self.key.removesuffix(FOR_MARKS)

    @property
    def for_marks(self) -> "Lesson":
        """The same lesson under the key of its homework."""
        return replace(self, key=self.teachers_key + FOR_MARKS)

    @property
    def is_students_copy(self) -> bool:
        return any(step.exercise and step.exercise.is_withheld for step in self.steps)

    @property
    def has_exercises(self) -> bool:
        return any(step.marked_exercise for step in self.steps)

    @property
    def has_private_notes(self) -> bool:
        return any(step.private_notes.strip() for step in self.steps)


def lesson_file(lesson: Lesson) -> bytes:
    """Return the bytes of the lesson's JSON file."""
    steps, size = [], 0
    for step in lesson.steps:
        scene = scene_json(step.scene)
        size += sum(map(len, scene["points"].lines))
        check_bytes(size)  # There is no need to spend memory on the remaining steps.
        steps.append({**_step_json(step), "scene": scene})
    about = {"summary": lesson.summary, "minutes": lesson.minutes, "part": lesson.part}
    body = {"title": lesson.title, "id": lesson.key, **about, "cover": lesson.cover, "steps": steps}
    return encoded("lesson", body)


def _step_json(step: Step) -> dict[str, Any]:
    return {
        "id": step.key,
        "title": step.title,
        **words_json(step.opening),
        **staging_json(step.staging),
        "stages": list(map(stage_json, step.stages)),
        "try": step.task,
        "exercise": step.exercise and exercise_json(step.exercise),
        "locks": step.locks,
        "point_numbers": step.point_numbers or None,
        "numbers_used": step.numbers_used or None,
        "private_notes": step.private_notes or None,
        "has_plot": step.has_plot,
        "picture": step.picture and picture_json(step.picture),
    }


def lesson_from(fields: Fields) -> Lesson:
    steps = tuple(_step(each, k) for k, each in enumerate(fields.each("steps", MAX_STEPS), 1))
    if not steps:
        raise fields.fault("steps", "a list of at least one step")
    if len({step.key for step in steps}) < len(steps):
        raise fields.fault("steps", "a list in which no two steps have the same id")
    cover = fields.integer("cover", MAX_STEPS, 0)
    if cover >= len(steps):
        fields.warn("cover", "is past the last step, so the last step is used.")
        cover = len(steps) - 1
    title = fields.text("title", Lesson.title)
    return Lesson(
        title,
        steps,
        cover,
        fields.text("summary"),
        fields.integer("minutes", 10_000, None),
        fields.text("part"),
        fields.text("id", title),
    )


def _step(fields: Fields, position: int) -> Step:
    picture = picture_from(fields.within("picture")) if "picture" in fields else None
    has_plot = fields.flag("has_plot", True) and picture is None
    scene = scene_from(fields.within("scene")) if has_plot or "scene" in fields else Scene()
    staging, opening = fields.record(Staging), words_from(fields)
    numbers = fields.indices("point_numbers", MAX_POINTS)
    if numbers and (len(numbers) != len(scene.points) or any(a >= b for a, b in pairwise(numbers))):
        raise fields.fault("point_numbers", "a rising list with one number for each point")
    if not set(staging.selection).issubset(numbers or range(len(scene.points))):
        raise fields.fault("selection", "a list of the scene's points, counted from 0")
    step = Step(
        scene,
        staging,
        fields.text("title"),
        opening.text,
        fields.text("try"),
        opening.predict,
        locks=fields.choices("locks", LOCKS),
        key=fields.text("id", str(position)),
        point_numbers=numbers,
        numbers_used=fields.integer("numbers_used", 10**9, 0),
        choices=opening.choices,
        outcome=opening.outcome,
        private_notes=fields.text("private_notes"),
        picture=picture,
        has_plot=has_plot,
    )
    snapshot, stages = step.snapshots[0], []
    for each in fields.each("stages", MAX_STAGES):
        stages.append(stage_from(each, snapshot))
        snapshot = snapshot.after(stages[-1])
    has_exercise = "exercise" in fields
    exercise = exercise_from(fields.within("exercise"), snapshot.numbered) if has_exercise else None
    if exercise and exercise.is_personal and not is_from_sample(scene):
        fields.warn("exercise", "is personal, but the scene names no sample to draw points from.")
    return replace(step, stages=tuple(stages), exercise=exercise)
