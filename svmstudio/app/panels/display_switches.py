"""The switches for what is drawn on the canvas."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import bind, shown_when, switch
from svmstudio.workbench.widgets.layouts import column


def _has_bands(scene: Scene) -> bool:
    return scene.task != Task.REGRESS or scene.on_smo


def display_switches(session: Session) -> QWidget:
    def layer(
        name: str, text: str, tip: str, term: str, applies: Callable[[Scene], object]
    ) -> QCheckBox:
        check_box = switch(
            session, text, tip, lambda: getattr(session.scene.show, name),
            partial(editing.set_shown, session, name), term,
        )  # fmt: skip
        return shown_when(session, check_box, lambda: applies(session.scene))

    margins = layer(
        "margins", "Margins", "Show the lines on each side of the boundary or the curve.", "margin",
        lambda scene: scene.task != Task.NOVELTY and scene.one_function and _has_bands(scene),
    )  # fmt: skip
    bind(session, margins, lambda: margins.setText(session.scene.machine.margin_lines[0]))
    labels = switch(
        session, "Labels", "Name the boundary, the margin and a support vector on the plot.",
        lambda: session.state.layout.labels, lambda on: session.set_layout(labels=on),
    )  # fmt: skip
    return column(
        layer(
            "shading",
            "Shading",
            "Shade the plot. A deeper colour means a larger score.",
            "f",
            _has_bands,
        ),
        margins,
        layer(
            "support",
            "Support vectors",
            "Draw a ring around each support vector.",
            "support-vector",
            lambda scene: scene.on_smo,
        ),
        layer(
            "slack",
            "Slack",
            "Join each badly fitted point to its own dashed line.",
            "slack",
            lambda scene: scene.has_steps and not scene.wide,
        ),
        layer(
            "clusters",
            "Clusters",
            "Give each cluster its own colour.",
            "cluster",
            lambda scene: scene.has_clusters,
        ),
        shown_when(
            session, labels, lambda: session.scene.has_steps and not session.state.playback.lesson
        ),
        switch(
            session,
            "Snap to grid",
            "Make new and moved points land on a grid. (G)",
            lambda: session.scene.snap,
            partial(editing.set_snap, session),
        ),
        spacing=4,
        margins=(4, 0, 0, 0),
    )
