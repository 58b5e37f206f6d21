"""Show the points rising into feature space, or f as a surface."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.base import Floats, Sliced
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Hint, Job
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.views.kernel.lift_drawing import (
    MESH,
    lift_chart,
    line_chart,
    on_a_line,
    surface_chart,
)
from svmstudio.views.kernel.maths.lift import lift
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, Pointer, View, draw_result
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.bindings import display_link, shown_when
from svmstudio.workbench.widgets.controls import Option, Segmented, button
from svmstudio.workbench.widgets.layouts import STRETCH, fill

_RISE_MILLISECONDS = 1600


def _surface(scene: Scene, solution: Solution) -> Sliced[tuple[Floats, Rect]]:
    view = Rect.around(scene.points, 0.1)
    corners = scene.to_kernel(view.corners)
    xs, ys = np.linspace(corners[0], corners[1], MESH + 1).T.copy()
    return (yield from solution.expansion.grid(xs, ys)), view


_SURFACE = Job("surface", _surface, reads=Part.DATA)
_LIFT: Job[...] = Job("lift", lift)


def _draw(context: ChartContext, solved: SolutionContext) -> Plot:
    jobs, camera = context.session.jobs, context.session.state.charts.camera
    if context.session.scene.show.surface and not solved.scene.wide:
        result = jobs.ask(_SURFACE, solved.scene, solved.solution)
        return draw_result(result, lambda value: surface_chart(solved, value[0], value[1], camera))
    if on_a_line(solved):
        return line_chart(solved, camera)
    result = jobs.ask(_LIFT, solved.solution, Hint(jobs.latest(_LIFT.kind)))
    aspect = (context.size[1] - context.theme.px(70)) / context.size[0]
    return draw_result(result, lambda lifted: lift_chart(solved, lifted, camera, aspect))


def _rotate(session: Session, pointer: Pointer) -> None:
    session.set_camera(session.state.charts.camera.turned(pointer.delta.x(), pointer.delta.y()))


class _LiftControls(QWidget):
    """The controls of the lift chart, which animate the points' rise whenever they are shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._animation = QVariantAnimation(
            self, startValue=0.0, endValue=1.0, duration=_RISE_MILLISECONDS
        )
        self._animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._animation.valueChanged.connect(
            lambda rise: session.set_camera(replace(session.state.charts.camera, rise=rise))
        )
        modes = [
            Option(False, "Feature space", "Show the space in which the boundary is flat."),
            Option(True, "f as a surface", "Show the value of f as a height."),
        ]
        mode_buttons = Segmented(session, modes, *display_link(session, "surface"))

        def is_staged() -> bool:
            return session.state.staging.limits_controls

        fill(
            QHBoxLayout(self),
            shown_when(session, mode_buttons, lambda: not (session.scene.wide or is_staged())),
            STRETCH,
            button("Rise again", "Play the lift again.", self._play),
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._play()

    def _play(self) -> None:
        self._animation.stop()
        self._animation.start()


LIFT = View(
    name="lift",
    tab=Tab.KERNEL,
    title="The lift into feature space",
    hint="Drag to turn it.",
    applies=lambda scene: scene.task in (Task.CLASSIFY, Task.NOVELTY),
    draw=_draw,
    press=_rotate,
    controls=_LiftControls,
    rotatable=True,
)
