"""The gestures that never change the data: the pointer, the pen and an author's labels."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF

from svmstudio.course.format.staging import Annotation
from svmstudio.workbench.canvas.gestures import Gesture
from svmstudio.workbench.drawing.annotations import annotation_shapes, ink_shapes
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.shapes import Shape
from svmstudio.workbench.session.session import Session


class NonEditingGesture(Gesture):
    """The base class of the gestures that leave the data as it is."""

    is_broken_by_edits = False


class PointAt(NonEditingGesture):
    """The pointer's gesture. If the lesson asks for an edit, a drag says how to make one."""

    def release(self) -> None:
        position = self.session.state.playback.lesson
        has_task = position and position.is_last_stage and (position.step.task or position.exercise)
        wants_edit = self.session.scene.guessing or has_task
        if self.dragged and wants_edit and self.session.state.layout.presenting:
            self.session.show_status("The pointer moves nothing. Choose Edit, or press P, first.")


class Ink(NonEditingGesture):
    """A gesture that draws a stroke with the pen."""

    def press(self) -> None:
        self._stroke = [self.layout.to_coords(self.start)]

    def drag(self) -> None:
        self._stroke.append(self.layout.to_coords(self.current))

    def release(self) -> None:
        self.session.set_pointer(ink=(*self.session.state.pointer.ink, np.array(self._stroke)))

    def shapes(self) -> list[Shape]:
        return ink_shapes([np.array(self._stroke)], self.session.theme)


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
