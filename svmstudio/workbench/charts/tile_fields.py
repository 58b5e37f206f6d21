"""Small pictures of several functions over the same points."""

from dataclasses import dataclass, replace

from svmstudio.base import Sliced
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Field, Viewport, field_of
from svmstudio.scene.solved.report import Report, report_on
from svmstudio.svm.machines.fitted import Fitted

MAX_MACHINE_TILES = 6


@dataclass(frozen=True, eq=False)
class Tile:
    """One small picture of a solution, or the error that prevented it."""

    scene: Scene
    report: Report | None
    field: Field | None
    error: str = ""


def tile_viewport(scene: Scene, pixels: int) -> Viewport:
    view = Rect.around(scene.coords, 0.08)
    return Viewport(
        view.filling(4, 3, scene.units) if scene.units else view, pixels, pixels * 3 // 4
    )


def _tile(scene: Scene, fitted: Fitted, index: int) -> Sliced[Tile]:
    solution = fitted.solutions[index]
    field = yield from field_of(scene, fitted, solution, tile_viewport(scene, 240))
    report = report_on(fitted, index).at_threshold(scene.active_threshold)
    return Tile(scene, report, field.at_threshold(report))


def component_tiles(scene: Scene, fitted: Fitted) -> Sliced[list[Tile]]:
    tiles = []
    for index in range(len(fitted.solutions)):
        tiles.append((yield from _tile(scene, fitted, index)))
    return tiles


def machine_tiles(scene: Scene, fitted: Fitted) -> Sliced[list[Tile]]:
    """Return a tile for each of the first two-class machines."""
    tiles = []
    for solution in fitted.solutions[:MAX_MACHINE_TILES]:
        tiles.append((yield from _tile(scene, replace(fitted, solutions=(solution,)), 0)))
    return tiles
