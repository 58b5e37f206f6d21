"""The canvas, which paints the scene and turns mouse events into gestures."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent

from svmstudio.base import Floats
from svmstudio.course.format.staging import Annotation
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.canvas import gestures, overlays, pointing
from svmstudio.workbench.canvas.keyboard import press_key
from svmstudio.workbench.canvas.layers import canvas_plot
from svmstudio.workbench.canvas.legend_switches import switched_terms
from svmstudio.workbench.charts.view import Section
from svmstudio.workbench.commands import manual_smo_step
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.marks import crosshair
from svmstudio.workbench.drawing.picture import blank_picture
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.positions import position_of_probe
from svmstudio.workbench.drawing.shapes import Card, Image, Marker, Markers, Shape, Stroke
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode, Tool
from svmstudio.workbench.widgets.layouts import set_accessible_text
from svmstudio.workbench.widgets.plot_view import PlotView


class Canvas(PlotView):
    """The main plot, on which the user adds, moves and selects points."""

    annotation_placed = Signal(Annotation)

    def __init__(self, session: Session, open_view: Callable[[Session], Section | None]) -> None:
        super().__init__(session)
        self._open_view = open_view
        session.awaits_view = self._awaits_job
        self._gesture: gestures.Gesture | None = None
        self._pointer: QPointF | None = None
        self._hold_timer = QTimer(self, interval=45)
        self._hold_timer.timeout.connect(self._on_hold_timer)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(200, 160)
        set_accessible_text(self, "Main plot", "Use Shift+arrows to aim, and Enter to add a point.")
        self.setToolTip("")
        # Every view asks for the viewport, many times for each scene.
        remembered = lru_cache(1)(lambda scene, size, theme: self._viewport(scene))
        session.screen_viewport = lambda scene: remembered(scene, self.size().toTuple(), self.theme)

    def layout_for(self, scene: Scene) -> PlotLayout:
        session = self.session
        frame = (session.stand_in or plot_jobs.shown_frame(session)) if scene.along_f else None
        blank = self._without_switches(blank_picture(scene, self.theme, frame=frame))
        return self.plot_scene.arrange(blank, QRectF(self.rect()), self.theme)

    def _viewport(self, scene: Scene) -> Viewport:
        if scene.along_f:  # The frame decides the range.
            return Viewport(scene.view, self.width(), self.height())
        layout = self.layout_for(scene)
        return Viewport(layout.view, int(layout.area.width()), int(layout.area.height()))

    def _awaits_job(self) -> bool:
        session, view = self.session, self._open_view(self.session)
        if not (view and view.may_be_shown(session.scene) and view.follows_drag(session)):
            return False
        result = view.work(session)
        return isinstance(result, JobResult) and not result.done

    def plot(self) -> Plot:
        session, scene, theme = self.session, self.session.scene, self.theme
        plot, layout = canvas_plot(session, self._open_view(session), theme), self.layout_for(scene)
        if scene.snap and not scene.along_f:
            above_shading = 1 if plot.shapes and isinstance(plot.shapes[0], Image) else 0
            plot.shapes[above_shading:above_shading] = overlays.snap_grid(session, layout)
        if self._gesture:
            plot.shapes += self._gesture.shapes()
        plot.shapes += overlays.messages(session)
        if scene.image_side:
            plot.shapes += overlays.pictures_of_points(session, layout, self._pointed_rows(layout))
        if cursor := session.state.pointer.cursor:
            plot.shapes += crosshair(np.array(cursor), layout.view, theme)
            row = gestures.row_at(
                self.session, layout, QPointF(*layout.to_pixels(np.array([cursor]))[0])
            )
            plot.shapes.append(self._card(row, np.array(cursor)))
        if self._pointer is not None and not self._edits:
            plot.shapes += self._explanation(gestures.row_at(self.session, layout, self._pointer))
        elif self._pointer is not None and self._brushing:
            brush = Marker(
                "circle", 2 * gestures.BRUSH_RADIUS, None, Stroke(theme.muted, 1, (3, 3))
            )
            plot.shapes.append(Markers(layout.to_coords(self._pointer)[None], (brush,)))
        elif self._pointer is not None and self._gesture is None:
            row = gestures.row_at(self.session, layout, self._pointer)
            plot.shapes.append(self._card(row, layout.to_coords(self._pointer)))
        return self._without_switches(plot)

    def _without_switches(self, plot: Plot) -> Plot:
        """Leave out the keys that stand under the plot as switches. Half a slide has no room."""
        if self.session.state.shows_slide and self._open_view(self.session):
            return replace(plot, legend=[])
        switched = switched_terms(self.session)
        return replace(plot, legend=[key for key in plot.legend if key.term not in switched])

    @property
    def _edits(self) -> bool:
        is_editing = self.session.state.pointer.mode == Mode.EDIT
        return is_editing and not overlays.asks_for_points(self.session)

    def _explanation(self, row: int | None) -> list[Shape]:
        is_pointing = self.session.state.pointer.mode == Mode.POINTER and self._gesture is None
        if row is None or not is_pointing or overlays.asks_for_points(self.session):
            return []
        return [overlays.point_card(self.session, row)]

    def _pointed_rows(self, layout: PlotLayout) -> list[int]:
        pointer = self.session.state.pointer
        row = (
            None if self._pointer is None else gestures.row_at(self.session, layout, self._pointer)
        )
        rows = [
            *([] if row is None else [row]),
            *pointer.hovered,
            *pointer.selection[:100].tolist(),
        ]
        return [row for row in rows if row < len(self.session.scene.points)]

    def _card(self, row: int | None, position: Floats) -> Card:
        if row is None:
            return overlays.position_card(self.session, *position.tolist())
        return overlays.point_card(self.session, row)

    def zoom(self, factor: float, pixel: QPointF | None = None) -> None:
        if self._gesture is None:
            layout = self.layout_for(self.session.scene)
            anchor = layout.view.centre if pixel is None else layout.to_coords(pixel)
            self.session.set_view(layout.view.zoomed(factor, anchor))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.session.sync()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Start a gesture. The second press of a double click also arrives here."""
        if self._edits:
            self.session.take_over()
        layout, pixel = self.layout_for(self.session.scene), event.position()
        if self._gesture is None and layout.area.contains(pixel):
            if self.session.state.pointer.cursor:
                self.session.set_pointer(cursor=None)
            self._gesture = self._gesture_for(layout, event)
            self._gesture.press()
            self._hold_timer.start()
            self.redraw()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = pixel = event.position()
        if gesture := self._active_gesture():
            gesture.move(pixel)
            if self._brushing or gesture.shapes() or not self._edits:
                self.redraw()
            return
        layout = self.layout_for(self.session.scene)
        row = gestures.row_at(self.session, layout, pixel)
        if not self._edits:
            self._point_without_editing(pixel if layout.area.contains(pixel) else None, row)
            return
        shape = (
            Qt.CursorShape.CrossCursor
            if layout.area.contains(pixel)
            else Qt.CursorShape.ArrowCursor
        )
        if self.session.scene.along_f:
            shape = Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor
        elif (row is not None and not self._brushing) or self._on_probe(layout, pixel):
            shape = Qt.CursorShape.OpenHandCursor
        elif self.session.state.pointer.tool == Tool.POINT and self._tube_edge(layout, pixel):
            shape = Qt.CursorShape.SizeVerCursor
        self.setCursor(shape)
        self.define_term_at(pixel if row is None and not self._brushing else None)
        has_card = layout.area.contains(pixel) and self.session.state.guide.term is None
        self._pointer = pixel if has_card else None
        self.redraw()

    def _point_without_editing(self, pixel: QPointF | None, row: int | None) -> None:
        shapes, mode = Qt.CursorShape, self.session.state.pointer.mode
        is_drawing = mode == Mode.LABEL or self.session.state.asks_for_sketch
        shape = shapes.CrossCursor if is_drawing else shapes.ArrowCursor
        if overlays.asks_for_points(self.session):
            shape = shapes.ArrowCursor if row is None else shapes.PointingHandCursor
        self.setCursor(shapes.ArrowCursor if pixel is None else shape)
        self._pointer = pixel
        self.redraw()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.NoButton:
            if gesture := self._active_gesture():
                gesture.release()
                if self._edits and not self._brushing:
                    self._pointer = None  # The hover card would cover the result.
            self._end_gesture()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not press_key(self.session, self.layout_for(self.session.scene), event):
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self.define_term_at(None)
            self.redraw()
        elif event.type() == QEvent.Type.WindowDeactivate:
            self._end_gesture()  # The mouse release would never arrive.
        return super().viewportEvent(event)

    @property
    def _brushing(self) -> bool:
        return (
            self.session.state.pointer.tool in (Tool.SPRAY, Tool.ERASE)
            and self.session.state.solver.chosen_rows is None
            and not self.session.scene.along_f
        )

    def _on_probe(self, layout: PlotLayout, pixel: QPointF) -> bool:
        probe = position_of_probe(self.session.scene, self.session.frame)
        return probe is not None and layout.nearest(probe[None], pixel, self.theme.px(14)) == 0

    def _handle_at(self, layout: PlotLayout, pixel: QPointF) -> int | None:
        """Return which end of the user's own line is at a position, if either is."""
        return layout.nearest(np.array(self.session.scene.guess), pixel, self.theme.px(12))

    def _tube_edge(self, layout: PlotLayout, pixel: QPointF) -> int:
        """Return +1 or −1 on the upper or lower edge of an adjustable ε-tube, and otherwise 0."""
        frame, scene = self.session.frame, self.session.scene
        if scene.has_tube and scene.show.margins and frame and frame.field:
            for side, edge in ((1, frame.field.above), (-1, frame.field.below)):
                if edge and layout.nearest(edge[0], pixel, self.theme.px(6)) is not None:
                    return side
        return 0

    def _gesture_for(self, layout: PlotLayout, event: QMouseEvent) -> gestures.Gesture:
        session, state, pixel = self.session, self.session.state, event.position()
        args, row = (session, layout, pixel), gestures.row_at(self.session, layout, pixel)
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        right_button = event.button() == Qt.MouseButton.RightButton
        label = state.pointer.other_class if right_button or shift else state.pointer.active_class
        if overlays.asks_for_points(session):
            return gestures.PickPoints(*args, row)
        if not self._edits and state.solver.chosen_rows is None:
            if state.pointer.mode == Mode.LABEL:
                return pointing.PlaceAnnotation(*args, self.annotation_placed.emit)
            if state.asks_for_sketch:
                return pointing.Sketch(*args)
            if not session.scene.guessing:
                return pointing.PointAt(*args, row)
            return gestures.DrawLine(*args, self._handle_at(layout, pixel))
        if state.solver.chosen_rows is not None:
            if row is not None:
                manual_smo_step.choose(session, row)
            return gestures.Pan(*args)
        if session.scene.along_f and event.button() == Qt.MouseButton.LeftButton:
            if state.pointer.tool == Tool.SELECT and row is None:
                return gestures.RubberBandSelect(*args, shift)
            return gestures.SelectOrPan(*args, row, shift)
        if session.scene.along_f:
            return gestures.Pan(*args)
        if event.button() != Qt.MouseButton.LeftButton and not (
            right_button and state.pointer.tool in (Tool.POINT, Tool.SPRAY)
        ):
            return gestures.Pan(*args)
        if event.modifiers() & Qt.KeyboardModifier.AltModifier or self._on_probe(layout, pixel):
            return gestures.MoveProbe(*args)
        if state.pointer.tool == Tool.SPRAY:
            return gestures.Spray(*args, label)
        if state.pointer.tool == Tool.ERASE:
            return gestures.Erase(*args, row)
        if state.pointer.tool == Tool.SELECT:
            if row is None:
                return gestures.RubberBandSelect(*args, shift)
            return gestures.MovePoints(*args, row, shift)
        if session.scene.guessing and not (right_button or shift):
            handle = self._handle_at(layout, pixel)
            # In a lesson, a stray click must not change the problem that the line answers.
            if handle is None and row is None and not state.playback.lesson:
                return gestures.DrawLineOrAdd(*args, label)
            if handle is not None or row is None or not session.scene.show.answer:
                return gestures.DrawLine(*args, handle)
        if right_button or shift:
            return gestures.AddOrPan(*args, label)
        if row is not None:
            return gestures.MovePoints(*args, row, False)
        side = self._tube_edge(layout, pixel)
        return gestures.WidenTube(*args, side) if side else gestures.AddOrPan(*args, label)

    def _active_gesture(self) -> gestures.Gesture | None:
        """Return the gesture in progress, or end it and return None if it was interrupted."""
        if self._gesture and self._gesture.interrupted:
            self._end_gesture()
        return self._gesture

    def _on_hold_timer(self) -> None:
        if gesture := self._active_gesture():
            gesture.hold()

    def _end_gesture(self) -> None:
        if self._gesture is not None:
            self._gesture = None
            self._hold_timer.stop()
            if not self.session.animator.running:
                self.session.release()
            self.redraw()
