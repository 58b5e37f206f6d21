"""The gestures that never change the data: pointing, sketching a guess, and placing a label."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF

from svmstudio.course.format.staging import Annotation
from svmstudio.workbench.canvas.gestures import Gesture
from svmstudio.workbench.commands import class_guesses
from svmstudio.workbench.drawing.annotations import annotation_shapes
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.shapes import Lines, Shape, Stroke
from svmstudio.workbench.session.session import Session

ONLY_POINTING = "The pointer moves nothing. Choose Edit, or press P, first."


class NonEditingGesture(Gesture):
    """The base class of the gestures that leave the data as it is."""

    is_broken_by_edits = False


class PointAt(NonEditingGesture):
    """The pointer's gesture. A drag that starts on a point says how to move it."""

    def __init__(
        self, session: Session, layout: PlotLayout, pixel: QPointF, row: int | None
    ) -> None:
        super().__init__(session, layout, pixel)
        self._row = row

    def release(self) -> None:
        if self.dragged and self._row is not None:
            self.session.show_status(ONLY_POINTING)


class Sketch(NonEditingGesture):
    """A gesture that answers a prediction with a click or a stroke."""

    def press(self) -> None:
        self._stroke = [self.layout.to_coords(self.start)]

    def drag(self) -> None:
        self._stroke.append(self.layout.to_coords(self.current))

    def release(self) -> None:
        class_guesses.add_stroke(self.session, np.array(self._stroke))

    def shapes(self) -> list[Shape]:
        return [Lines([np.array(self._stroke)], Stroke(self.session.theme.warning, 3))]


class PlaceAnnotation(NonEditingGesture):
    """A gesture that places an author's label on a click, and adds an arrow on a drag."""

    def __init__(
        self,
        session: Session,
        layout: PlotLayout,
        pixel: QPointF,
        on_placed: Callable[[Annotation], object],
    ) -> None:
        super().__init__(session, layout, pixel)
        self._on_placed = on_placed

    @property
    def _annotation(self) -> Annotation:
        start, end = (
            tuple(self.layout.to_coords(at).tolist()) for at in (self.start, self.current)
        )
        return Annotation(self.session.state.authoring.label, start, end if self.dragged else None)

    def release(self) -> None:
        self._on_placed(self._annotation)

    def shapes(self) -> list[Shape]:
        return annotation_shapes([self._annotation], self.session.theme)
