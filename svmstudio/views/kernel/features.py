"""Write out the explicit features of the present kernel."""

from functools import partial
from html import escape

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.base import InputError
from svmstudio.scene.solved.feature_text import features_page
from svmstudio.workbench.charts.view import PICK_A_PAIR, View
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.controls import live_label
from svmstudio.workbench.widgets.layouts import STRETCH, column, scrolling


def _page_html(session: Session) -> str:
    frame = session.frame
    if frame is None or frame.report is None:
        return "There is no solution to show."
    if frame.report.solution is None:
        return PICK_A_PAIR
    points = frame.scene.data.points
    rows = np.resize([*dict.fromkeys([*session.selection[:2].tolist(), 0, 1])], 2) % len(points)
    note = "Coordinates are as the kernel sees them, after scaling." if frame.scene.rescaled else ""
    try:
        with np.errstate(all="ignore"):
            return note + features_page(
                frame.report.solution, points[rows], (rows + 1).tolist(), session.theme.muted
            )
    except InputError as error:
        return escape(str(error))


def features_pane(session: Session) -> QWidget:
    page = live_label(session, partial(_page_html, session), rich=True, lazy=True)
    page.setAccessibleName("Explicit features")
    page.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return scrolling(column(page, STRETCH, margins=(10, 0, 10, 6)), "sheet")


FEATURES = View(
    name="features",
    tab=Tab.KERNEL,
    title="The features, written out",
    caption="See the features φ, w and f as formulas.",
    pane=features_pane,
)
