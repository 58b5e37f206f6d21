"""The bar above the canvas that chooses how data with many features is shown."""

from functools import lru_cache, partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented, live_label
from svmstudio.workbench.widgets.layouts import column, label, row

_VIEWS = [
    Option(True, "Along f", "Place each point at its exact score.", term="along-f"),
    Option(False, "Slice", "Vary two features, and hold the others still.", term="slice"),
]


@lru_cache(2)
def _column_options(names: tuple[str, ...]) -> list[Option]:
    return [Option(index, name) for index, name in enumerate(names)]


def _axis_chooser(session: Session, axis: int, name: str) -> Chooser:
    def choose(index: int) -> None:
        columns = list(session.scene.plotted)
        columns[1 - axis] = columns[axis] if columns[1 - axis] == index else columns[1 - axis]
        columns[axis] = index
        session.reframe(partial(edits.set_plane, columns=tuple(columns)))

    return Chooser(
        session, name, "Choose the feature on this axis of the slice.",
        lambda: _column_options(session.scene.axis_names[: session.scene.n_features]),
        lambda: session.scene.plotted[axis], choose,
    )  # fmt: skip


def _name_of_case(scene: Scene, case: tuple[float, ...]) -> str:
    """Name the point that a slice passes through. Dragging it in the slice does not change that."""
    distances = Cut(scene.plotted, np.array(case)).squared_distances(scene.points)
    rows = np.flatnonzero(distances == 0)
    return f"point {rows[0] + 1}" if len(rows) else "an earlier case"


def _case_chooser(session: Session) -> Chooser:
    def options() -> list[Option]:
        scene, selected = session.scene, plot_jobs.selected_row(session)
        names: dict[tuple[float, ...] | None, str] = {None: "the mean"}
        if selected is not None and selected < len(scene.points):
            names[tuple(scene.points[selected].tolist())] = f"point {selected + 1}"
        if scene.probe:
            names[scene.probe] = "the new case"
        if scene.wide and scene.plane.through and scene.plane.through not in names:
            names[scene.plane.through] = _name_of_case(scene, scene.plane.through)
        return [Option(case, name) for case, name in names.items()]

    return Chooser(
        session, "Slice through", "Choose the case whose values the other features keep. Click a "
        "point to slice through it.", options, lambda: session.scene.plane.through,
        lambda case: session.reframe(partial(edits.set_plane, through=case)),
    )  # fmt: skip


def plane_bar(session: Session) -> QWidget:
    def is_slice() -> bool:
        return not session.scene.along_f

    def has_two_axes() -> bool:
        return session.scene.task != Task.REGRESS

    def hint() -> str:
        scene = session.scene
        if scene.many_classes and scene.active_pair is None:
            return "Each point is in the row of the class that the model gives it."
        return "Each point is placed at its exact score f."

    views = Segmented(
        session, _VIEWS, lambda: session.scene.along_f,
        lambda along_f: session.reframe(partial(edits.set_plane, along_f=along_f)),
    )  # fmt: skip
    through = row(label("through", "hint"), (_case_chooser(session), 1))
    vertical = row(label("↕", "hint"), (_axis_chooser(session, 1, "Slice's vertical axis"), 1))
    axes = row(
        label("↔", "hint"),
        (_axis_chooser(session, 0, "Slice's horizontal axis"), 1),
        (shown_when(session, vertical, has_two_axes), 1),
    )
    return column(
        row(
            views,
            (shown_when(session, through, is_slice), 1),
            (shown_when(session, live_label(session, hint, "hint"), lambda: not is_slice()), 1),
        ),
        shown_when(session, axes, is_slice),
        spacing=3,
    )
