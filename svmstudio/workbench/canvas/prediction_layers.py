"""The canvas's layers about predictions: probabilities, the threshold and the new case."""

import numpy as np

from svmstudio.base import Floats, InputError, number, shortened
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.probability_field import probability_field
from svmstudio.scene.solved.votes import votes_at
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.probability import Calibration
from svmstudio.workbench.commands import predicting
from svmstudio.workbench.drawing import probabilities
from svmstudio.workbench.drawing.picture import Extras, shown_field
from svmstudio.workbench.drawing.positions import plotted_report, position_of_probe, positions_of
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.drawing.votes import probe_shapes, vote_shapes
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session

_PROBABILITIES = Job("probabilities", probability_field, reads=Part.SLICE)


def add_probabilities(session: Session, viewport: Viewport, extras: Extras, theme: Theme) -> None:
    scene, frame = session.scene, session.frame
    field, report = shown_field(scene, frame), frame and plotted_report(frame)
    is_wanted = scene.show.probability and scene.task == Task.CLASSIFY
    if not (is_wanted and field and report) or extras.shading is not None:
        return
    if scene.along_f and report.solution is None:  # One position stands for many probabilities.
        return
    result = plot_jobs.calibration(session)
    calibration: Calibration | None = result.value
    text = result.error or "The shading shows f until the probabilities are ready."
    if calibration and report.solution and field.values is not None:
        pair = report.solution.problem.class_pair
        sigmoid = calibration.sigmoids[calibration.class_pairs.index(pair)]
        extras.shading = probabilities.two_class_shading(scene, field, report, sigmoid, theme)
        level = report.solution.level
        extras.below += probabilities.probability_contours(field, level, sigmoid, theme)
        positive = shortened(scene.classes[pair[1] or 0], 30)
        text = f"Shading: the probability of class {positive}"
    elif calibration and report.solution is None:
        result = session.jobs.ask(_PROBABILITIES, scene, report.fitted, calibration, viewport)
        if shading := result.recent:
            extras.shading = probabilities.many_class_shading(shading, len(scene.present), theme)
            text = "Shading: the most probable class, deeper where it is surer"
    extras.above.append(Card((text,), "bottom"))


def add_threshold(session: Session, extras: Extras) -> None:
    frame = session.frame
    if shown_field(session.scene, frame) and frame and frame.report and frame.report.threshold:
        boundary = (
            f"Thick line: the boundary, at the threshold f = {number(frame.report.threshold)}"
        )
        extras.above.append(Card((boundary, "Thin line: f = 0"), "top right"))


def add_probe(session: Session, shows_votes: bool, extras: Extras, theme: Theme) -> None:
    """Mark the new case, with the votes behind its score or with the answer in the data's words."""
    scene, frame, state = session.scene, session.frame, session.state
    position = position_of_probe(scene, frame)
    if position is None:
        return
    wants_votes = not (scene.axes or scene.wide)
    if state.playback.lesson:
        wants_votes = state.staging.shows_number("equation")
    if (wants_votes or shows_votes) and frame and scene.show.answer:
        _add_votes(session, frame, position, extras, theme)
    elif prediction := predicting.prediction(session, np.array(scene.probe)):
        # A lesson's text gives the details that it has introduced.
        details = () if state.staging.limits_numbers else prediction.details
        lines = (f"New case: {prediction.answer}", *details)
        extras.above.append(Card(lines, "bottom left", titled=True))
    extras.above += probe_shapes(position, theme)


def _add_votes(
    session: Session, frame: Frame, position: Floats, extras: Extras, theme: Theme
) -> None:
    scene, report = session.scene, plotted_report(frame)
    if report is None:
        return
    if report.solution is None:
        text = "Choose a pair of classes in the left panel to see its votes."
        extras.above.append(Card((text,), "bottom left"))
        return
    try:
        votes = votes_at(report.solution, scene.to_kernel(np.array(scene.probe)))
    except InputError as error:  # The user's kernel formula may be undefined at the probe.
        extras.above.append(Card((str(error),), "bottom left", theme.warning))
        return
    points = positions_of(frame.scene, frame)
    extras.below += vote_shapes(frame.scene, report, votes, points, position, theme)
