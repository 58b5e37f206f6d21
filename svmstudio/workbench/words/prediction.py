"""Say what a solution predicts for one case, in the words of the data."""

from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, InputError, number, shortened
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.probability import Calibration

_MAX_NAME_LENGTH = 60
_MAX_NAMED_CLASSES = 2


class Prediction(NamedTuple):
    """An answer such as "Purchased = 0", and the sentences that say how sure it is."""

    answer: str
    details: tuple[str, ...] = ()


def predict_case(
    scene: Scene, report: Report, case: Floats, calibration: Calibration | None = None
) -> Prediction | None:
    """Return the prediction, or None where the machine has none."""
    fitted, solution = report.fitted, report.solution
    with np.errstate(all="ignore"):
        point = scene.features_at(case[None])
        try:
            decisions = solution.expansion(point)[None] if solution else fitted.decisions(point)
        except InputError:  # A typed kernel may have no value there.
            return None
    has_boundary = report.support.any() or scene.task == Task.REGRESS
    if not (has_boundary and np.isfinite(decisions).all()):
        return None
    if solution is None:
        label = int(fitted.predictions(decisions)[0])
        details = _probabilities(scene, label, calibration, decisions)
        return Prediction(_class_answer(scene, label), details)
    return predict_score(scene, report, float(decisions[0, 0]), calibration)


def predict_score(
    scene: Scene, report: Report, f: float, calibration: Calibration | None = None
) -> Prediction:
    """Return what one function's value predicts."""
    solution = report.solution
    assert solution is not None
    if scene.task == Task.REGRESS:
        return Prediction(f"{shortened(scene.axis_names[-1], _MAX_NAME_LENGTH)} = {number(f, 4)}")
    if scene.task == Task.FEATURES:
        return Prediction(f"a score of {number(f)}")
    score = f"The score is f = {number(f)}"
    if scene.task == Task.NOVELTY:
        return Prediction("a normal point" if f >= 0 else "an outlier", (f"{score}.",))
    label = solution.problem.class_pair[f >= report.threshold]
    if report.sparse and not report.threshold:
        score += f", {'inside' if abs(f) < solution.level else 'beyond'} the margin"
    details = [f"{score}."]
    if report.threshold:
        details.append(f"The threshold is {number(report.threshold)}.")
    if scene.many_classes:
        details.append("Only the machine that is shown was asked.")
    if calibration is not None:
        index = calibration.class_pairs.index(solution.problem.class_pair)
        positive = float(calibration.sigmoids[index](np.array([f]))[0])
        is_positive = label == solution.problem.class_pair[1]
        details.append(_probability(scene, label, positive if is_positive else 1 - positive))
    answer = _class_answer(scene, label)
    if scene.many_classes and label is not None:  # The whole model may choose a third class.
        rival = solution.problem.class_pair[f < report.threshold]
        answer += f" rather than {'the rest' if rival is None else _class_name(scene, rival)}"
    return Prediction(answer, tuple(details))


def colour_warnings(scene: Scene) -> tuple[str, ...]:
    """Say why a point on this plot may lie in the region of a class that it is not given."""
    warnings = [_pair_warning(scene)] if scene.active_pair else []
    if scene.wide and not scene.along_f and scene.task in (Task.CLASSIFY, Task.NOVELTY):
        warnings.append("The colour behind a point off this slice may not be its prediction.")
        has_case = scene.probe and not scene.show.shows_part  # A fold's plot leaves the case out.
        if has_case and scene.cut.squared_distances(np.array([scene.probe]))[0] > 0:
            warnings.append("The new case is off this slice. Slice through it to see its colour.")
    return tuple(warnings)


def _pair_warning(scene: Scene) -> str:
    assert scene.active_pair is not None
    if scene.active_pair[0] is None:
        return "Another class's machine may score higher."
    others = [_class_name(scene, k) for k in scene.present if k not in scene.active_pair]
    if len(others) > _MAX_NAMED_CLASSES:
        return f"This machine never answers the other {len(others)} classes."
    return f"This machine never answers {' or '.join(others)}."


def predict_lead(scene: Scene, label: int, lead: float) -> Prediction:
    detail = f"Its lead over the closest rival is {number(lead)}."
    return Prediction(_class_answer(scene, label), (detail,))


def _class_name(scene: Scene, label: int | None) -> str:
    return "another class" if label is None else shortened(scene.classes[label], _MAX_NAME_LENGTH)


def _class_answer(scene: Scene, label: int | None) -> str:
    name = _class_name(scene, label)
    if label is None or not scene.label_name:
        return name
    return f"{shortened(scene.label_name, _MAX_NAME_LENGTH)} = {name}"


def _probability(scene: Scene, label: int | None, probability: float) -> str:
    # A fitted probability is never certain, so it is not rounded to 0% or 100%.
    share = f"{probability:.0%}"
    share = {"100%": "over 99%", "0%": "under 1%"}.get(share, share)
    return f"The probability of {_class_answer(scene, label)} is {share}."


def _probabilities(
    scene: Scene, label: int, calibration: Calibration | None, decisions: Floats
) -> tuple[str, ...]:
    if calibration is None:
        return ()
    (probabilities,) = calibration.probabilities(decisions)
    sentences = [_probability(scene, label, probabilities[label])]
    if (likeliest := int(probabilities.argmax())) != label:
        name = _class_name(scene, likeliest)
        sentences.append(f"The answer comes from the machines' votes, but {name} is more probable.")
    return tuple(sentences)
