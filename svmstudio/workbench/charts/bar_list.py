"""Draw a short list of named amounts as bars."""

from collections.abc import Sequence

from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.drawing.shapes import Boxes, Shape, Text, xy
from svmstudio.workbench.drawing.theme import Theme


def bar_list(
    bars: Sequence[tuple[str, float, str]], largest: float, room: Rect, theme: Theme
) -> list[Shape]:
    """Return a row for each name, length and value's text, with the name above its bar."""
    shapes: list[Shape] = []
    pitch = room.size[1] / len(bars)
    for index, (name, length, text) in enumerate(bars):
        middle, end = (
            room.top - (index + 0.6) * pitch,
            room.left + room.size[0] * length / (largest or 1),
        )
        shapes += [
            Text((room.left, middle), name, theme.ink, (0, 1), (0, -2), 13),
            Text((room.right, middle), text, theme.ink, (1, 1), (0, -2), 13, "bold"),
            Boxes(xy(room.left, middle - 0.24 * pitch), xy(room.right, middle), theme.hover, 3),
        ]
        if length:
            shapes.append(
                Boxes(xy(room.left, middle - 0.24 * pitch), xy(end, middle), theme.muted, 3)
            )
    return shapes
