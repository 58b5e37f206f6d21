"""Find where points lie on the canvas: at their own values, or where a frame has placed them."""

from contextlib import suppress

import numpy as np

from svmstudio.base import Floats, InputError
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.along_f import Placement
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.options import Task


def placement_of(scene: Scene, frame: Frame | None) -> Placement | None:
    """Return the frame's placement along f, if the scene is shown that way and it is ready."""
    return frame.field.placement if scene.along_f and frame and frame.field else None


def plotted_report(frame: Frame) -> Report | None:
    """Return the report on the function that the plot shows, which along f is the placement's."""
    return frame.field.placement.report if frame.field and frame.field.placement else frame.report


def positions_of(scene: Scene, frame: Frame | None) -> Floats:
    """Return each training point's position, which is NaN while it has none."""
    if not scene.along_f:
        return scene.coords
    placement = placement_of(scene, frame)
    if placement is None or len(placement.points) != len(scene.points):
        return np.full((len(scene.points), 2), np.nan)
    return np.where(placement.in_pair(scene.labels)[:, None], placement.points, np.nan)


def positions_of_tests(scene: Scene, frame: Frame | None) -> Floats:
    if scene.tests is None:
        return np.empty((0, 2))
    if not scene.along_f:
        return scene.cut.varying(scene.tests.points)
    placement = placement_of(scene, frame)
    if placement is None or placement.scene.tests is not scene.tests or not scene.tunable:
        return np.full((len(scene.tests.points), 2), np.nan)
    return np.where(placement.in_pair(scene.tests.labels)[:, None], placement.tests, np.nan)


def position_of_probe(scene: Scene, frame: Frame | None) -> Floats | None:
    if scene.probe is None:
        return None
    case = np.array(scene.probe)
    if not scene.along_f:
        return scene.cut.varying(_with_predicted_value(case, scene, frame))
    if (placement := placement_of(scene, frame)) is None:
        return None
    position: Floats = placement.place(case[None])[0]
    if scene.task == Task.REGRESS:  # A new case has no true value, so it lies on the diagonal.
        position[1] = position[0]
    return position if np.isfinite(position).all() else None


def _with_predicted_value(case: Floats, scene: Scene, frame: Frame | None) -> Floats:
    """In regression, give a new case the value that is predicted, so that it lies on the curve."""
    solution = frame.report.solution if frame and frame.report else None
    if scene.task == Task.REGRESS and scene.show.answer and solution is not None:
        # A typed kernel may have no value there.
        with np.errstate(all="ignore"), suppress(InputError):
            value = solution.expansion(scene.features_at(case[None]))[0]
            case = np.append(case[:-1], value) if np.isfinite(value) else case
    return case
