"""The switches for what is drawn on the canvas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, display_link, shown_when
from svmstudio.workbench.widgets.controls import switch
from svmstudio.workbench.widgets.layouts import column


def _has_bands(scene: Scene) -> bool:
    return scene.task != Task.REGRESS or scene.on_smo


def _has_margins(scene: Scene) -> bool:
    return scene.task != Task.NOVELTY and scene.one_function and _has_bands(scene)


def display_switches(session: Session) -> QWidget:
    def layer(
        name: str, text: str, tip: str, term: str, applies: Callable[[Scene], object]
    ) -> QCheckBox:
        check_box = switch(session, text, tip, *display_link(session, name), term)
        return shown_when(session, check_box, lambda: applies(session.scene))

    tip = "Shade the plot. A deeper colour means a larger score."
    shading = layer("shading", "Shading", tip, "f", _has_bands)
    tip = "Show the lines on each side of the boundary or the curve."
    margins = layer("margins", "Margins", tip, "margin", _has_margins)
    bind(session, margins, lambda: margins.setText(session.scene.machine.margin_lines[0]))
    tip = "Draw a ring around each support vector."
    support = layer("support", "Support vectors", tip, "support-vector", lambda scene: scene.on_smo)
    tip = "Join each badly fitted point to its own dashed line."
    slack = layer("slack", "Slack", tip, "slack", lambda scene: scene.has_steps and not scene.wide)
    tip = "Give each cluster its own colour."
    clusters = layer("clusters", "Clusters", tip, "cluster", lambda scene: scene.has_clusters)
    labels = switch(
        session, "Labels", "Name the boundary, the margin and a support vector on the plot.",
        lambda: session.state.layout.labels, lambda on: session.set_layout(labels=on),
    )  # fmt: skip
    shown_when(
        session, labels, lambda: session.scene.has_steps and not session.state.playback.lesson
    )
    tip = "Make new and moved points land on a grid. (G)"
    set_snap = partial(editing.set_snap, session)
    snap = switch(session, "Snap to grid", tip, lambda: session.scene.snap, set_snap)
    switches = shading, margins, support, slack, clusters, labels, snap
    return column(*switches, spacing=4, margins=(4, 0, 0, 0))
