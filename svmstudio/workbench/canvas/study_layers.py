"""What the canvas adds while a side view studies why the machine works."""

from collections import defaultdict

import numpy as np

from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.svm.exact.problem import MAX_POINTS
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.generalisation import fan_shapes, sample_stroke
from svmstudio.views.explain.forces import force_shapes
from svmstudio.views.explain.hulls import hull_shapes, segment_shapes
from svmstudio.views.explain.maths.forces import forces_of
from svmstudio.views.explain.maths.hulls import Hulls
from svmstudio.views.explain.primal import trial_shapes
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.plot import marks
from svmstudio.workbench.plot.picture import Extras
from svmstudio.workbench.plot.point_names import point_names
from svmstudio.workbench.plot.positions import positions_of
from svmstudio.workbench.plot.shapes import Markers, Segments, Stroke, Text
from svmstudio.workbench.plot.theme import Theme, faded
from svmstudio.workbench.session import study_requests
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.prerequisites import needs_linear_svc, needs_one_pair


def classifies_in_plane(scene: Scene) -> bool:
    return scene.task == Task.CLASSIFY and not scene.wide


def linear_solution(session: Session, frame: Frame | None, theme: Theme) -> SolutionContext | None:
    """Return a frame's solution, if it is of the linear machine that forces and hulls describe."""
    if frame is None or frame.report is None or frame.report.solution is None:
        return None
    if any(needs_linear_svc(s) or not classifies_in_plane(s) for s in (frame.scene, session.scene)):
        return None
    return SolutionContext(frame, frame.report, frame.report.solution, theme, session.selection)


def solution_with_hulls(session: Session, theme: Theme) -> tuple[SolutionContext, Hulls] | None:
    solved = linear_solution(session, session.frame, theme)
    if solved is None or (value := study_requests.hulls(session, solved.frame).value) is None:
        return None
    frame, hulls = value
    solved = linear_solution(session, frame, theme)
    return (solved, hulls) if solved else None


def _add_forces(session: Session, extras: Extras, theme: Theme) -> None:
    solved = linear_solution(session, session.frame, theme)
    if solved and (forces := forces_of(solved.solution)):
        extras.above += force_shapes(solved, forces, session.viewport_for(session.scene).view)


def _add_hulls(session: Session, extras: Extras, theme: Theme) -> None:
    if result := solution_with_hulls(session, theme):
        extras.below += hull_shapes(*result, opacity=0.12)
        extras.above += segment_shapes(*result)


def _has_two_classes_in_plane(scene: Scene) -> bool:
    return classifies_in_plane(scene) and not needs_one_pair(scene)


def _add_trial(session: Session, extras: Extras, theme: Theme) -> None:
    scene, trial = session.scene, np.array(session.scene.studies.trial_w or (0.0, 0.0))
    if not (_has_two_classes_in_plane(scene) and trial.any()):
        return
    if primal := study_requests.primal(session).value:
        *shapes, card = trial_shapes(primal, trial, session.viewport_for(scene).view, theme)
        extras.below += shapes
        extras.above.append(card)


def _add_fan(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if _has_two_classes_in_plane(scene) and (lines := study_requests.lines(session).value):
        extras.below[:0] = fan_shapes(lines, session.viewport_for(scene).view, theme)


def starts_quick_job(session: Session) -> bool:
    """Start on the thirty models before the next painting, and say if they are on their way."""
    scene = session.scene
    is_shown = session.state.layout.side_view == "samples" and scene.tunable and scene.show.answer
    follows = is_shown and study_requests.samples_follow_drag(session)
    return follows and not study_requests.samples(session).done


def _add_samples(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if not scene.tunable or scene.along_f:
        return
    result = study_requests.samples(session)
    if result.value and result.value.boundaries and result.value.scene.plotted == scene.plotted:
        is_late = result.stale and len(scene.points) > study_requests.MAX_POINTS_TO_FOLLOW
        stroke = Stroke(faded(theme.muted, 0.2)) if is_late else sample_stroke(theme)
        # Loose segments are much quicker to paint than hundreds of small loops.
        starts = np.concatenate([line[:-1] for line in result.value.boundaries])
        ends = np.concatenate([line[1:] for line in result.value.boundaries])
        extras.below.insert(0, Segments(starts, ends, stroke))


def _name_labelled_points(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if classifies_in_plane(scene) and len(scene.points) > 1:
        coords, rows = positions_of(scene, session.frame), study_requests.labelled_rows(session)
        extras.above.append(Markers(coords[rows], (marks.working_ring(theme, 30),)))
        extras.above += point_names(
            coords, rows, session.viewport_for(scene), theme.accent, 17, theme
        )


def _number_points(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if scene.task == Task.CLASSIFY and len(scene.points) <= MAX_POINTS:
        numbers = defaultdict(list)  # Points at the same place share one label.
        for row, (x, y) in enumerate(positions_of(scene, session.frame).tolist()):
            numbers[x, y].append(str(row + 1))
        extras.above += [
            Text(place, ", ".join(names), theme.ink, (0, 0), (11, 5), 13, "bold")
            for place, names in numbers.items()
        ]


_LAYERS = {
    "forces": _add_forces,
    "hulls": _add_hulls,
    "primal": _add_trial,
    "lines": _add_fan,
    "samples": _add_samples,
    "labellings": _name_labelled_points,
    "worked": _number_points,
}


def add_study(session: Session, extras: Extras, theme: Theme) -> None:
    add_layer = _LAYERS.get(session.state.layout.side_view or "")
    if add_layer and (session.scene.show.answer or add_layer is _number_points):
        extras.labels = extras.formulas = False
        add_layer(session, extras, theme)
