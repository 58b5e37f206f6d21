"""This module declares the charts of the kernel and of feature space."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.base.errors import InputError
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.votes import votes_at
from svmstudio.svm.machines.options import Task
from svmstudio.views.kernel import gram
from svmstudio.views.kernel import lift_drawing as lifts
from svmstudio.views.kernel.maths.lift import lift
from svmstudio.views.kernel.similarity import similarity_chart
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import (
    Chart,
    ChartContext,
    Pointer,
    Question,
    draw_result,
    draw_solution,
)
from svmstudio.workbench.commands import editing
from svmstudio.workbench.plot import votes as network
from svmstudio.workbench.plot.shapes import Plot
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import Option, Segmented, button, shown_when
from svmstudio.workbench.widgets.layouts import STRETCH, fill, row

_RISE_MILLISECONDS = 1600


def _draw_lift(context: ChartContext, solved: SolutionContext) -> Plot:
    session, solution, camera = (
        context.session,
        solved.solution,
        context.session.state.charts.camera,
    )
    if session.scene.show.surface and not solved.scene.wide:
        scene, view = solved.scene, Rect.around(solved.scene.points, 0.1)
        corners = scene.to_kernel(view.corners)
        xs, ys = np.linspace(corners[0], corners[1], lifts.MESH + 1).T.copy()
        result = session.jobs.ask(
            Job("surface", solution, partial(solution.expansion.grid, xs, ys))
        )
        return draw_result(result, lambda field: lifts.surface_chart(solved, field, view, camera))
    if lifts.on_a_line(solved):
        return lifts.line_chart(solved, camera)
    result = session.jobs.ask(
        Job("lift", solution, partial(lift, solution, session.jobs.latest("lift")))
    )
    aspect = (context.size[1] - context.theme.px(70)) / context.size[0]
    return draw_result(result, lambda lifted: lifts.lift_chart(solved, lifted, camera, aspect))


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
        mode_buttons = Segmented(
            session,
            modes,
            lambda: session.scene.show.surface,
            partial(editing.set_shown, session, "surface"),
        )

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


def _draw_similarity(context: ChartContext) -> Plot:
    # The axes, the colour bar and the caption take about this much of the chart.
    width, height = (max(size - context.theme.px(120), 60) for size in context.size)
    is_large = context.size[1] > context.theme.px(380)
    kind = "large similarity" if is_large else "similarity"
    result = plot_jobs.similarity(context.session, kind, width / height)
    return draw_result(result, lambda similarity: similarity_chart(similarity, context.theme))


def _draw_gram(context: ChartContext) -> Plot:
    session, theme = context.session, context.theme
    side_pixels = min(context.size) - theme.px(115)
    return draw_result(
        plot_jobs.spectrum(session),
        lambda spectrum: gram.gram_chart(
            spectrum, session.scene, session.selection, side_pixels, theme
        ),
    )


def _matrix_selector(session: Session) -> QWidget:
    options = [
        Option(False, "K", "Show the kernel's value for every two points."),
        Option(True, "Q = yᵢyⱼK", "Show the matrix in the dual, which is negated between classes."),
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


def _draw_spectrum(context: ChartContext) -> Plot:
    result = plot_jobs.spectrum(context.session)
    plot = draw_result(
        result,
        lambda spectrum: gram.spectrum_chart(
            spectrum, context.session.scene.show.eigenfunction, context.theme
        ),
    )
    if result.value and context.size[1] > context.theme.px(330):
        plot.caption += f" {result.value.verdict()}"
    return plot


def _show_eigenfunction(session: Session, pointer: Pointer) -> None:
    if pointer.dragged or pointer.delta.isNull():
        already_shown = pointer.target == session.scene.show.eigenfunction and not pointer.dragged
        editing.set_shown(session, "eigenfunction", None if already_shown else pointer.target)


def _draw_network(context: ChartContext, solved: SolutionContext) -> Plot:
    scene = context.session.scene
    probe = np.array(scene.probe or solved.scene.points.mean(axis=0))
    try:
        votes = votes_at(solved.solution, scene.to_kernel(probe))
    except InputError as error:
        return Plot.from_message(str(error))
    plot = network.network_chart(solved, votes, probe, context.size[1])
    if scene.probe is None:
        plot.caption = f"The input is the middle of the points. {plot.caption}"
    return plot


def _liftable(scene: Scene) -> bool:
    return scene.task in (Task.CLASSIFY, Task.NOVELTY)


SIMILARITY = Chart(
    "similarity", "Similarity to one point",
    "The deeper the purple, the more similar a position is to the highlighted point.",
    _draw_similarity, lambda _: True,
    question=Question.KERNEL, hint="Click another point to compare with it.", height=140,
)  # fmt: skip
LIFT = Chart(
    "lift", "The lift into feature space", "",
    partial(draw_solution, draw=_draw_lift), _liftable,
    question=Question.KERNEL, hint="Drag to turn it.",
    press=_rotate, controls=_LiftControls, rotatable=True,
)  # fmt: skip
GRAM = Chart(
    "gram", "The Gram matrix",
    "Each cell shows how similar two points are.",
    _draw_gram, lambda _: True,
    question=Question.KERNEL, hint="Point at a cell to find its two points.",
    height=170, controls=_matrix_selector,
)  # fmt: skip
SPECTRUM = Chart(
    "spectrum",
    "The eigenvalues of K",
    "Each bar is one eigenvalue, and a valid kernel has no negative ones.",
    _draw_spectrum,
    lambda _: True,
    question=Question.KERNEL,
    hint="Click a bar to see its eigenfunction.",
    press=_show_eigenfunction,
)
NETWORK = Chart(
    "network", "The prediction as a network",
    "Each row multiplies one point's similarity to the input by its weight, and the votes add up "
    "to f.",
    partial(draw_solution, draw=_draw_network), lambda _: True,
    hint="Alt+click the main plot to move the input.",
)  # fmt: skip

KERNEL_CHARTS = (SIMILARITY, LIFT, GRAM, SPECTRUM, NETWORK)
