"""A table with its chosen columns, and the scene that they make."""

from dataclasses import dataclass, replace
from pathlib import Path

from svmstudio.formats.choice import Choice, choose
from svmstudio.formats.dataset import Dataset, select
from svmstudio.formats.table import Table
from svmstudio.machines.options import Task
from svmstudio.scene.importing import suited, with_data
from svmstudio.scene.scene import Scene
from svmstudio.wording import count


@dataclass(frozen=True, eq=False)
class Source:
    """Where a scene's points came from."""

    path: Path | None
    table: Table
    choice: Choice
    dataset: Dataset

    @classmethod
    def of(cls, path: Path | None, table: Table, choice: Choice | None = None) -> "Source":
        choice = choice or choose(table, plane=True)
        return cls(path, table, choice, select(table, choice))

    def scene(self, model: Scene, standardise: bool | None = None) -> Scene:
        """These points under that scene's model."""
        names = (*self.dataset.features, self.dataset.label or "")
        scene = with_data(
            model,
            self.dataset.data,
            self.choice.task,
            self.table.name,
            (names[0], names[1]),
            standardise,
        )
        return suited(replace(scene, source=self))

    def summary(self, scene: Scene) -> str:
        label = f", to predict {self.dataset.label}" if self.choice.task == Task.CLASSIFY else ""
        scaled = " The axes are standardised for the kernel." if scene.scaling else ""
        opened = f"Opened {count(len(scene.points), 'row')} of {self.table.name}{label}.{scaled}"
        return " ".join([opened, *self.dataset.notes])


def source_of(scene: Scene) -> Source | None:
    return scene.source if isinstance(scene.source, Source) else None
