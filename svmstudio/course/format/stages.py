"""Define a stage, which is what one click plays, apply it, and convert it to and from JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from svmstudio.course.format.exercises import MAX_OPTIONS
from svmstudio.course.format.patches import (
    NumberedScene,
    Patch,
    checked_patch_from,
    difference,
    patch_json,
    patched,
)
from svmstudio.course.format.staging import Staging, staging_json
from svmstudio.data.scene_files.fields import Fields
from svmstudio.scene.document.scene import Scene


@dataclass(frozen=True)
class Stage:
    """The words that one click reveals, and the changes that it makes."""

    text: str = ""
    predict: str = ""
    """A question for the class, which the next stage answers."""
    choices: tuple[str, ...] = ()
    """The guesses on offer for that question. With none, a guess is drawn on the main plot."""
    outcome: int | None = None
    """The index of the guess that comes true, unless the question is a matter of opinion."""
    new_page: bool = False
    """Whether the text replaces that of the earlier stages."""
    patch: Patch = field(default_factory=Patch)
    restaging: Mapping[str, Any] = field(default_factory=dict)
    """The parts of the staging that change, under their keys in a file."""

    @property
    def offered_choices(self) -> dict[int, str]:
        """The choices by their indices, without the empty lines that an author has left."""
        listed = enumerate(self.choices[:MAX_OPTIONS] if self.predict else ())
        return {index: text for index, text in listed if text.strip()}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The state of a step after one of its stages."""

    stage: Stage
    """The stage that led to it. For the opening of a step, this holds only the words."""
    numbered: NumberedScene
    """The scene with its test points, whether or not they are shown."""
    staging: Staging

    @cached_property
    def scene(self) -> Scene:
        scene = self.numbered.scene
        if self.staging.show_tests:
            return scene
        return replace(scene, tests=None, pinned=scene.pinned and replace(scene.pinned, tests=None))

    @property
    def selected_rows(self) -> list[int]:
        rows: list[int] = self.numbered.rows_of(self.staging.selection).tolist()
        return rows

    @property
    def numbers_key(self) -> tuple[object, ...]:
        """A key that is equal for snapshots in which a text's numbers have the same values."""
        scene, staging = self.numbered.scene, self.staging
        judged = scene.probe, scene.guess, scene.threshold, scene.validation, scene.component
        shown = scene.show.notation, scene.show.clusters
        return scene.problem_key, judged, shown, staging.pause_at, staging.selection

    def after(self, stage: Stage) -> "Snapshot":
        staging = Fields({**staging_json(self.staging), **stage.restaging}).record(Staging)
        return Snapshot(stage, patched(self.numbered, stage.patch), staging)


def restaging_between(before: Staging, after: Staging) -> dict[str, Any]:
    return difference(staging_json(before), staging_json(after))


def stage_json(stage: Stage) -> dict[str, Any]:
    return {**words_json(stage), **stage.restaging, **patch_json(stage.patch)}


def words_json(stage: Stage) -> dict[str, Any]:
    words = {
        "text": stage.text,
        "predict": stage.predict,
        "choices": stage.choices,
        "new_page": stage.new_page,
    }
    used: dict[str, Any] = {key: value for key, value in words.items() if value}
    return used if stage.outcome is None else used | {"outcome": stage.outcome}


def words_from(fields: Fields) -> Stage:
    """Read what a stage shares with the opening of a step."""
    choices = fields.texts("choices", 0, MAX_OPTIONS)
    return Stage(
        fields.text("text"),
        fields.text("predict"),
        choices,
        fields.integer("outcome", max(len(choices) - 1, 0), None),
    )


def stage_from(fields: Fields, before: Snapshot) -> Stage:
    keys = staging_json(before.staging)
    # A stage closes a view or ends a pause with null, so null differs from no key here.
    given = {key: fields.raw(key) for key in keys if fields.has_key(key)}
    staging = fields.adopt(keys | given).record(Staging)
    return replace(
        words_from(fields),
        new_page=fields.flag("new_page"),
        patch=checked_patch_from(fields, before.numbered),
        restaging=restaging_between(before.staging, staging),
    )
