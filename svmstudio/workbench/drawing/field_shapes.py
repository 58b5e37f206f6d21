"""Turn the field of a function into shading and curves."""

import numpy as np

from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Field
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.drawing import marks, palettes
from svmstudio.workbench.drawing.shapes import Area, Card, Image, Lines, Shape, Stroke
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.words.prediction import colour_warnings

DASH = (6.0, 4.0)


def field_shapes(
    scene: Scene, field: Field, report: Report | None, theme: Theme, shaded: bool = True
) -> list[Shape]:
    """Return the shading, the margins and the boundary of the decision function."""
    shapes: list[Shape] = []
    negative, positive = marks.side_colours(scene, report, theme)
    if scene.task == Task.REGRESS:
        negative = positive = theme.colour(0)
        if scene.show.shading and field.below:
            shapes.append(
                Area(np.vstack([field.below[0], field.above[0][::-1]]), faded(positive, 0.14))
            )
    elif scene.show.shading and shaded:
        shapes += _shading(scene, field, negative, positive, theme)
    contour_map = scene.task == Task.FEATURES
    if scene.show.margins:
        width, dash = (1.0, ()) if contour_map else (1.5, DASH)
        shapes.append(
            Lines(field.below, Stroke(negative, width, (3.0, 3.0) if contour_map else dash))
        )
        shapes.append(Lines(field.above, Stroke(positive, width, dash)))
    stroke = Stroke(theme.ink, 1.6 if contour_map else 2.5)
    if field.threshold:
        shapes.append(Lines(field.zero, Stroke(theme.ink, 1)))
        stroke = marks.threshold_stroke(theme)
    shapes.append(Lines(field.boundary, stroke))
    if warnings := colour_warnings(scene):
        shapes.append(Card(warnings, "top right"))
    return shapes


def function_shapes(field: Field, theme: Theme) -> list[Shape]:
    """Return the shapes of a function other than f, in colours that set it apart from f."""
    shapes: list[Shape] = []
    if field.values is not None:
        palette = palettes.diverging(theme.paper, theme.muted, theme.accent, 0.55)
        shapes.append(Image(palettes.diverging_cells(field.values), palette, field.viewport.view))
    width = 1.0 if shapes else 2.5
    return [
        *shapes,
        Lines(field.below, Stroke(theme.muted, width, (3.0, 3.0))),
        Lines(field.above, Stroke(theme.accent, width)),
    ]


def image_over(view: Rect, cells: palettes.Cells, palette: tuple[int, ...]) -> Image:
    """Return the image of a grid. Its outer samples lie on the view's edges, so it is larger."""
    half_size = view.size / 2 * (1 + 1 / (np.array(cells.shape[::-1]) - 1))
    return Image(cells, palette, Rect.centred(view.centre, half_size))


def _shading(scene: Scene, field: Field, negative: str, positive: str, theme: Theme) -> list[Shape]:
    values, view, max_level = field.values, field.viewport.view, palettes.LEVELS - 1
    if values is None:
        if field.regions is None:
            return []
        depths = max_level if field.tied is None else np.where(field.tied, 0, max_level)
        cells = (field.regions * palettes.LEVELS + depths).astype(np.uint8)
        return [image_over(view, cells, palettes.by_class(theme, 0.17))]
    if scene.task == Task.NOVELTY:
        levels = np.where(values >= 0, 0.55 + 0.45 * np.tanh(4 * values), 0) * max_level
        clusters = 0 if field.regions is None else field.regions % len(theme.classes)
        cells = (clusters * palettes.LEVELS + levels).astype(np.uint8)
        return [image_over(view, cells, palettes.by_class(theme, 0.3))]
    values = values - field.threshold
    cells = palettes.diverging_cells(values / (0.9 + np.abs(values)))
    return [image_over(view, cells, palettes.diverging(theme.paper, negative, positive, 0.4))]
