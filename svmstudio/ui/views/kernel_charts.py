"""The charts of the kernel and of feature space."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.analysis.lift import lift
from svmstudio.analysis.votes import votes_at
from svmstudio.engine.jobs import Job
from svmstudio.errors import InputError
from svmstudio.machines.options import Task
from svmstudio.render.charts import gram, network
from svmstudio.render.charts import lift as lifts
from svmstudio.render.charts.subject import SolutionContext
from svmstudio.render.shapes import Plot
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import View
from svmstudio.session import queries
from svmstudio.session.commands import editing
from svmstudio.session.session import Session
from svmstudio.ui.views.chart_view import Chart, ChartContext, Pointer, of_answer, with_subject
from svmstudio.ui.widgets.controls import Option, Segmented, button, shown_when
from svmstudio.ui.widgets.layouts import STRETCH, fill, row

_RISE_MILLISECONDS = 1600


def _lift(stage: ChartContext, subject: SolutionContext) -> Plot:
    session, found, camera = stage.session, subject.solution, stage.session.state.charts.camera
    if session.scene.show.surface:
        scene, view = subject.scene, View.around(subject.scene.points, 0.1)
        corners = scene.to_kernel(np.array([[view.left, view.bottom], [view.right, view.top]]))
        xs, ys = np.linspace(corners[0], corners[1], lifts.MESH + 1).T.copy()
        answer = session.jobs.ask(Job("surface", found, partial(found.expansion.grid, xs, ys)))
        return of_answer(answer, lambda field: lifts.surface_chart(subject, field, view, camera))
    if lifts.on_a_line(subject):
        return lifts.line_chart(subject, camera)
    answer = session.jobs.ask(Job("lift", found, partial(lift, found, session.jobs.latest("lift"))))
    return of_answer(answer, lambda lifted: lifts.lift_chart(subject, lifted, camera))


def _turn(session: Session, pointer: Pointer) -> None:
    session.set_camera(session.state.charts.camera.turned(pointer.travel.x(), pointer.travel.y()))


class _LiftControls(QWidget):
    """The points rise whenever the view is opened."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._rise = QVariantAnimation(
            self, startValue=0.0, endValue=1.0, duration=_RISE_MILLISECONDS
        )
        self._rise.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._rise.valueChanged.connect(
            lambda rise: session.set_camera(replace(session.state.charts.camera, rise=rise))
        )
        modes = [
            Option(False, "Feature space", "Where the boundary is a flat plane."),
            Option(True, "f as a surface", "The value of f over the plane."),
        ]
        fill(
            QHBoxLayout(self),
            Segmented(
                session,
                modes,
                lambda: session.scene.show.surface,
                partial(editing.set_shown, session, "surface"),
            ),
            STRETCH,
            button("Rise again", "Play the lift from the plane again.", self._play),
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._play()

    def _play(self) -> None:
        self._rise.stop()
        self._rise.start()


def _gram(stage: ChartContext) -> Plot:
    session, scene = stage.session, stage.session.scene
    signed, side = (
        scene.show.signed and scene.task == Task.CLASSIFY,
        min(stage.size[0], stage.size[1] - stage.theme.px(40)),
    )
    return of_answer(
        queries.spectrum(session),
        lambda found: gram.gram_chart(
            found, signed, session.state.pointer.hovered, session.selection, side, stage.theme
        ),
    )


def _light_cell(session: Session, pointer: Pointer | None) -> None:
    found = queries.spectrum(session).value
    hovered = gram.cell_at(found, pointer.place) if pointer and found else ()
    if hovered != session.state.pointer.hovered:
        session.set_pointer(hovered=hovered)


def _pick_cell(session: Session, pointer: Pointer) -> None:
    _light_cell(session, pointer)
    session.select(
        sorted({row for row in session.state.pointer.hovered if row < len(session.scene.points)})
    )


def _k_or_q(session: Session) -> QWidget:
    options = [
        Option(False, "K", "The kernel between every two points."),
        Option(
            True, "Q = yᵢyⱼK", "The matrix in the dual: K with its sign flipped between classes."
        ),
    ]
    buttons = Segmented(
        session,
        options,
        lambda: session.scene.show.signed,
        partial(editing.set_shown, session, "signed"),
    )
    return shown_when(
        session, row(buttons, margins=(0, 0, 0, 3)), lambda: session.scene.task == Task.CLASSIFY
    )


def _spectrum(stage: ChartContext) -> Plot:
    answer = queries.spectrum(stage.session)
    plot = of_answer(
        answer,
        lambda found: gram.spectrum_chart(
            found, stage.session.scene.show.eigenfunction, stage.theme
        ),
    )
    if answer.value and stage.size[1] > stage.theme.px(250):
        plot.caption = f"{answer.value.verdict()} Click a bar to see its eigenfunction."
    return plot


def _show_eigenfunction(session: Session, pointer: Pointer) -> None:
    if pointer.dragged or pointer.travel.isNull():
        again = pointer.target == session.scene.show.eigenfunction and not pointer.dragged
        editing.set_shown(session, "eigenfunction", None if again else pointer.target)


def _network(stage: ChartContext, subject: SolutionContext) -> Plot:
    scene = stage.session.scene
    probe = np.array(scene.probe or subject.scene.points.mean(axis=0))
    try:
        votes = votes_at(subject.solution, scene.to_kernel(probe))
    except InputError as error:
        return Plot.saying(str(error))
    plot = network.network_chart(subject, votes, probe, stage.size[1])
    if scene.probe is None:
        plot.caption = (
            "For the middle of the points. Alt-click the canvas, or press ?, to put a probe "
            "elsewhere."
        )
    return plot


def _liftable(scene: Scene) -> bool:
    return scene.task in (Task.CLASSIFY, Task.NOVELTY)


LIFT = Chart(
    "lift",
    "The lift into feature space",
    "The points where the kernel puts them. Drag to turn the view.",
    partial(with_subject, draw=_lift),
    _liftable,
    press=_turn,
    controls=_LiftControls,
    turns=True,
)
GRAM = Chart(
    "gram",
    "The Gram matrix",
    "The kernel between every two points: all that the solver ever sees of them.",
    _gram,
    lambda _: True,
    170,
    _pick_cell,
    _light_cell,
    _k_or_q,
)
SPECTRUM = Chart(
    "spectrum",
    "The eigenvalues of K",
    "A true kernel has no negative one. Click a bar to see its eigenfunction on the canvas.",
    _spectrum,
    lambda _: True,
    90,
    _show_eigenfunction,
)
NETWORK = Chart(
    "network", "The prediction as a network", "One hidden unit for each support vector.",
    partial(with_subject, draw=_network), lambda _: True,
)  # fmt: skip
KERNEL_CHARTS = (LIFT, GRAM, SPECTRUM, NETWORK)
