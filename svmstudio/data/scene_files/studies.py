"""Converts the settings of the views that study a model to and from JSON."""

from typing import Any

from svmstudio.data.scene_files.fields import Fields
from svmstudio.scene.document import studies
from svmstudio.scene.document.studies import StudySettings

# This maps each key in a file, which never changes, to its parameter.
_PARAMETERS = {
    "neighbours": studies.NEIGHBOURS, "passes": studies.PASSES, "depth": studies.DEPTH,
    "logistic_penalty": studies.LOGISTIC_PENALTY, "hidden_units": studies.HIDDEN_UNITS,
    "labelled_points": studies.LABELLED_POINTS, "dimensions": studies.DIMENSIONS,
    "exercise": studies.EXERCISE,
}  # fmt: skip


def studies_json(settings: StudySettings) -> dict[str, Any]:
    numbers = {key: getattr(settings, parameter.name) for key, parameter in _PARAMETERS.items()}
    return numbers | {"trial_w": settings.trial_w}


def studies_from(fields: Fields) -> StudySettings:
    numbers = {
        parameter.name: fields.parameter(parameter, getattr(StudySettings, parameter.name), key)
        for key, parameter in _PARAMETERS.items()
    }
    trial_w = fields.numbers("trial_w", 2) if "trial_w" in fields else None
    return StudySettings(**numbers, trial_w=trial_w)
