"""The requests of the views that study why the machine works. Equal requests share one result."""

from functools import partial

import numpy as np

from svmstudio.base.arrays import Floats, Ints
from svmstudio.base.slices import Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.studies import LABELLED_POINTS
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.validation.nested import Tuning
from svmstudio.svm.exact.page import Page
from svmstudio.svm.exact.problem import exact_problem
from svmstudio.svm.exact.solution_page import problem_page, solution_page
from svmstudio.svm.exact.solving import solve
from svmstudio.svm.exact.steps_page import steps_page
from svmstudio.views.evaluate.maths import capacity, rivals
from svmstudio.views.evaluate.maths.learning_curve import learning_curve
from svmstudio.views.evaluate.maths.noise import noise_curves
from svmstudio.views.evaluate.maths.other_samples import draws_key, other_samples
from svmstudio.views.evaluate.maths.separating_lines import separating_lines
from svmstudio.views.explain.maths.hulls import Hulls, hulls_of, outline
from svmstudio.views.explain.maths.primal import primal_of
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session

MAX_POINTS_TO_FOLLOW = 300


def hulls(session: Session, frame: Frame) -> JobResult:
    """Request the hulls of a frame's solution. The result is that frame with its hulls."""

    def work() -> Sliced[tuple[Frame, Hulls]]:
        assert frame.report is not None and frame.report.solution is not None
        return frame, (yield from hulls_of(frame.report.solution))

    return session.jobs.ask(Job("hulls", (frame.report, frame.timeline.finished), work))


def class_outlines(session: Session) -> JobResult:
    """Request the hull of each class that is shown. The result is the scene with those hulls."""
    scene, pair = session.scene, session.scene.active_pair

    def work() -> Sliced[tuple[Scene, dict[int, Floats]]]:
        outlines = {}
        for label in scene.present:
            if pair is None or None in pair or label in pair:
                outlines[label] = yield from outline(scene.data.points[scene.labels == label])
        return scene, outlines

    return session.jobs.ask(Job("outlines", (scene.points_key, pair), work))


def primal(session: Session) -> JobResult:
    scene = session.scene
    key = scene.points_key, scene.active_pair
    return session.jobs.ask(Job("primal", key, partial(primal_of, scene)))


def lines(session: Session) -> JobResult:
    scene = session.scene
    key = draws_key(scene), scene.active_pair
    return session.jobs.ask(Job("lines", key, partial(separating_lines, scene)))


def samples_follow_drag(session: Session) -> bool:
    """Return whether thirty models can be trained quickly enough to keep up with this drag."""
    return session.dragging and len(session.scene.points) <= MAX_POINTS_TO_FOLLOW


def samples(session: Session) -> JobResult:
    """Request the models of other samples. During a drag, their lines are traced more coarsely."""
    scene, full = session.scene, session.viewport_for(session.scene)
    scale = (150 if session.dragging else 480) / max(full.width, full.height, 1)
    viewport = Viewport(full.view, round(full.width * scale), round(full.height * scale))
    key = draws_key(scene), scene.problem_key, scene.plane_key, viewport, Tuning.of(scene)
    work = partial(other_samples, scene, viewport, session.jobs.latest("samples"))
    return session.jobs.ask(Job("samples", key, work))


def _trials_key(scene: Scene) -> object:
    return draws_key(scene), scene.validation


def learning(session: Session) -> JobResult:
    scene = session.scene
    key, work = (
        (_trials_key(scene), scene.options, Tuning.of(scene)),
        partial(learning_curve, scene),
    )
    return session.jobs.ask(
        Job("learning", key, work, long=True, title="Training on more and more points")
    )


def noise(session: Session) -> JobResult:
    scene = session.scene
    key, work = (_trials_key(scene), scene.studies.neighbours), partial(noise_curves, scene)
    return session.jobs.ask(Job("noise", key, work, long=True, title="Adding noise features"))


def _labels_the_selection(session: Session) -> bool:
    return LABELLED_POINTS.minimum <= len(session.selection) <= LABELLED_POINTS.maximum


def labelled_rows(session: Session) -> Ints:
    """Return the points whose labellings are tried: those selected, or else some far apart."""
    scene, selection = session.scene, session.selection
    if _labels_the_selection(session):
        return np.sort(selection)
    return capacity.spread_out_rows(scene, scene.studies.labelled_points)


def n_labelled(session: Session) -> int:
    """Return the length of `labelled_rows`, without the work of choosing them."""
    if _labels_the_selection(session):
        return len(session.selection)
    return min(session.scene.studies.labelled_points, len(session.scene.points))


def labellings(session: Session) -> JobResult:
    """Request every labelling of a few points. The result is the labellings with those rows."""
    scene, rows = session.scene, labelled_rows(session)

    def work() -> Sliced[tuple[list[capacity.Labelling], Ints]]:
        return (yield from capacity.labellings(scene, rows)), rows

    key = rows.tolist(), scene.points[rows].tolist(), scene.to_kernel, scene.options.kernel
    return session.jobs.ask(Job("labellings", key, work))


def cover(session: Session) -> JobResult:
    dimensions = session.scene.studies.dimensions
    work = partial(capacity.cover_experiment, dimensions)
    return session.jobs.ask(Job("cover", dimensions, work, long=True, title="Trying random labels"))


def contestants(session: Session) -> list[JobResult]:
    """Request our machine's result, and then each rival's. The rivals wait for a drag to end."""
    scene = session.scene
    key = _trials_key(scene), scene.plotted, scene.plane.through
    tuning, work = Tuning.of(scene), partial(rivals.judge_our_machine, scene)
    own_key = key, scene.options, scene.active_threshold, tuning
    results = [session.jobs.ask(Job("our machine", own_key, work, long=tuning is not None))]
    for rival in rivals.RIVALS:
        setting = rival.setting(scene)
        work = partial(rivals.judge, scene, partial(rival.train, setting))
        results.append(session.jobs.ask(Job(rival.title, (key, setting), work, long=True)))
    return results


def worked_page(session: Session) -> JobResult:
    """Request the worked solution or its steps, or only the problem while the answer is hidden."""
    scene, wants_steps = session.scene, session.state.charts.worked_steps

    def work() -> Sliced[Page]:
        problem = exact_problem(scene.data, scene.options, scene.active_pair)
        if not scene.show.answer:
            return problem_page(problem)
        return steps_page(problem) if wants_steps else solution_page((yield from solve(problem)))

    return session.jobs.ask(
        Job("worked", (scene.problem_key, scene.show.answer, wants_steps), work)
    )
