"""Set the new case to predict. In the code and in files it is called the probe."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.settings import Setting
from svmstudio.data.columns.case_fields import (
    CaseField,
    typical_case,
    with_formulas,
    with_real_categories,
)
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.prediction import Prediction, predict_case

_INGREDIENTS: Setting[tuple[object, Mapping[str, str]]] = Setting((None, {}), ends_with_data=True)
"""A case, and the values from which its derived features were computed."""


def toggle_probe(session: Session) -> None:
    """Remove the case, or start one from the crosshair, the selected point or the middle."""
    cursor, row = session.state.pointer.cursor, plot_jobs.selected_row(session)

    def edit(scene: Scene) -> Scene:
        if scene.probe:
            return edits.set_probe(scene, None)
        if cursor and not scene.along_f:
            return moved_probe(scene, np.array(cursor))
        if not (scene.axes or scene.wide) or not len(scene.points):
            return edits.move_probe(scene, scene.view.centre)
        return edits.set_probe(scene, typical_case(scene) if row is None else scene.points[row])

    session.edit("Predict a new case", edit)


@lru_cache(1)
def present_case(scene: Scene) -> Floats:
    """Return the new case or, while there is none, a typical one."""
    if scene.probe:
        return np.array(scene.probe)
    return typical_case(scene) if len(scene.points) else np.zeros(scene.n_columns)


def moved_probe(scene: Scene, position: Floats) -> Scene:
    """Put the case at a position on the plot, or at the nearest one that can be a real case."""
    moved = edits.move_probe(scene, position)
    case = with_real_categories(scene, np.array(moved.probe))
    return edits.set_probe(moved, with_formulas(scene, case, {}))


def field_text(session: Session, field: CaseField) -> str:
    if field.columns:
        return field.text(present_case(session.scene))
    return _ingredients(session).get(field.name, "")


def _ingredients(session: Session) -> Mapping[str, str]:
    """Return the typed values that only formulas read, while the case is still made from them."""
    case, typed = session.setting(_INGREDIENTS)
    return typed if case == session.scene.probe else {}


def type_value(session: Session, field: CaseField, text: str) -> bool:
    others = {} if field.is_derived else dict(_ingredients(session))
    if not field.columns:
        others[field.name] = text

    def edit(scene: Scene) -> Scene:
        case = field.with_text(present_case(scene), text) if field.columns else present_case(scene)
        return edits.set_probe(scene, with_formulas(scene, case, others))

    with session.batch():
        if is_done := session.edit("Change the new case", edit):
            session.set_setting(_INGREDIENTS, (session.scene.probe, others))
    return is_done


def prediction(session: Session, case: Floats) -> Prediction | None:
    """Return what the model on the canvas predicts for a case."""
    frame = plot_jobs.shown_frame(session)
    if frame is None or frame.report is None or not session.scene.show.answer:
        return None
    calibration = plot_jobs.calibration(session).value if frame is session.frame else None
    return predict_case(frame.scene, frame.report, case, calibration)
