"""Load the bundled real data. assets/data/README.md has the full credits."""

from dataclasses import dataclass, replace
from functools import cache

from svmstudio.base.assets import ASSETS
from svmstudio.data.columns.choice import choose
from svmstudio.data.columns.loading import scene_of
from svmstudio.data.columns.source import Keeping, Source
from svmstudio.data.tables.reading import read_table
from svmstudio.scene.document import edits
from svmstudio.scene.document.importing import framed
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True)
class Bundled:
    """A real data set that comes with the application."""

    name: str
    title: str
    features: str
    credit: str

    @property
    def source(self) -> Source:
        return _source(self)

    def scene(self, model: Scene, features: str = "") -> Scene:
        """Return the data's scene, with the task and the switches of the scene that it replaces."""
        source = self.source
        if features:
            source = source.with_choice(choose(source.table, features))
        task = Task.CLASSIFY if model.task == Task.REGRESS else model.task
        scene = framed(edits.set_task(scene_of(source), task))
        scene = edits.with_switches_of(scene, model)
        own_notes = scene.notes.replace(self.credit, "").strip()
        return replace(scene, notes=f"{own_notes}\n\n{self.credit}".strip())


@cache
def _source(data: Bundled) -> Source:
    table = replace(
        read_table(ASSETS / "data" / f"{data.name}.csv", encoding="utf-8"), name=data.title
    )
    source = Source.of(table, replace(choose(table, data.features), other_labels=None))
    return replace(source, bundled_name=data.name, keeping=Keeping.NONE)


BUNDLED = {
    data.name: data
    for data in (
        Bundled(
            "penguins",
            "Penguins",
            "bill length (mm),flipper length (mm)",
            "Palmer penguins: Gorman and Palmer Station LTER, published by Horst, Hill and Gorman "
            "(CC0).",
        ),
        Bundled(
            "iris",
            "Iris",
            "petal length (cm),petal width (cm)",
            "Iris: R. A. Fisher, 1936, from the UCI repository (CC BY 4.0).",
        ),
        Bundled(
            "breast-cancer",
            "Breast cancer",
            "worst area,worst smoothness",
            "Breast Cancer Wisconsin: Wolberg, Street and Mangasarian, 1995, from the UCI "
            "repository (CC BY 4.0).",
        ),
        Bundled(
            "digits",
            "Digits",
            "all",
            "Optical Recognition of Handwritten Digits: Alpaydin and Kaynak, 1998, from the UCI "
            "repository (CC BY 4.0).",
        ),
    )
}
