"""The canvas's plot, with the optional layers that the scene turns on. Exports use it too."""

from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.analysis.field import Field, Viewport, function_field
from svmstudio.analysis.guess import Score, verdict_on
from svmstudio.analysis.headlines import Headline
from svmstudio.analysis.votes import votes_at
from svmstudio.engine.final_frame import final_frame
from svmstudio.engine.frame import Frame
from svmstudio.engine.jobs import Job
from svmstudio.errors import InputError
from svmstudio.machines.expansion import Expansion
from svmstudio.machines.machine import Metric
from svmstudio.machines.options import Task
from svmstudio.render.charts.network import probe_shapes, vote_shapes
from svmstudio.render.guess import guess_shapes
from svmstudio.render.picture import (
    Extras,
    bayes_stroke,
    blank_picture,
    function_shapes,
    model_name,
    picture,
    pinned_stroke,
)
from svmstudio.render.shapes import Card, Lines, Plot, Stroke
from svmstudio.render.theme import Theme
from svmstudio.scene import edits
from svmstudio.session import job_requests
from svmstudio.session.session import Session
from svmstudio.tuning.scene_splits import fold_count
from svmstudio.wording import number

_GHOST_DASH = (2.0, 3.0)


def canvas_plot(session: Session, theme: Theme, for_export: bool = False) -> Plot:
    scene, frame, extras = session.scene, session.frame, Extras()
    viewport = session.viewport_for(scene)
    if scene.show.bayes and (best := job_requests.bayes_optimal(session).value):
        extras.below.append(Lines(best.boundary, bayes_stroke(theme)))
    _add_pinned_boundary(session, viewport, extras, theme)
    fold = job_requests.fold(session)
    if fold.value is not None:
        return _fold_plot(session, fold.value, extras, theme, for_export)
    if fold.error:
        extras.above.append(Card((fold.error,), "top", theme.warning))
    _add_function_shading(session, viewport, extras, theme)
    if frame and frame.report:
        _add_leave_one_out_boundary(session, frame, viewport, extras, theme)
    _add_probe(session, frame, extras, theme)
    if scene.guessing:
        _add_guess(session, viewport, extras, theme)
    highlighted = np.append(session.selection, np.array(session.state.pointer.hovered, np.int64))
    return picture(
        scene, frame, theme, highlighted[highlighted < len(scene.points)], for_export, extras
    )


def shown_headlines(session: Session) -> tuple[Headline, ...]:
    """Return the numbers that belong over the canvas."""
    fold: Frame | None = job_requests.fold(session).value
    if fold is not None:
        return fold.headlines(test_name="held-out")
    return session.frame.headlines() if session.frame else ()


def _fold_plot(
    session: Session, frame: Frame, extras: Extras, theme: Theme, for_export: bool
) -> Plot:
    scene, n_folds = session.scene, fold_count(session.scene)
    n_held_out = len(frame.scene.tests.points) if frame.scene.tests else 0
    title = (
        f"Fold {min((scene.show.fold or 0) + 1, n_folds)} of {n_folds}"
        if n_folds > 1
        else "Holdout"
    )
    exit_hint = "" if session.state.layout.presenting else " Esc shows all again."
    noun = "point" if n_held_out == 1 else "points"
    text = str(frame.error or f"Trained without the {n_held_out:,} hollow {noun}.{exit_hint}")
    extras.above.append(Card((title, text), "top right", titled=True))
    plot = picture(
        replace(frame.scene, view=scene.view, show=scene.show), frame, theme, extras=extras
    )
    blank = blank_picture(scene, theme, for_export)
    return replace(plot, units=blank.units, legend=blank.legend, spare_key=blank.spare_key)


def _add_pinned_boundary(
    session: Session, viewport: Viewport, extras: Extras, theme: Theme
) -> None:
    frame = (
        job_requests.pinned(session, viewport, "pinned")
        if session.state.layout.side_view != "pinned"
        else None
    )
    if frame and frame.field and frame.scene.task == session.scene.task:
        extras.below.append(Lines(frame.field.boundary, pinned_stroke(theme)))
        scores = frame.headlines((Metric.SUPPORT_VECTORS, Metric.TRAINING_ERROR, Metric.TEST_ERROR))
        summary = ", ".join(f"{caption} {value}" for value, caption in scores)
        extras.above.append(
            Card(
                (f"Grey dots: {model_name(frame.scene, session.scene.show.notation)}", summary),
                "top right",
                titled=True,
            )
        )


def _add_guess(session: Session, viewport: Viewport, extras: Extras, theme: Theme) -> None:
    result, frame = job_requests.guess(session), session.current_frame
    score: Score | None = result.value
    extras.below += guess_shapes(session.scene, score, viewport.view, theme)
    optimum = frame.report.solution if frame and frame.report and frame.timeline.finished else None
    if score and optimum and session.scene.show.answer:
        verdict = verdict_on(score, optimum.objective)
        extras.above.append(Card(verdict, "top right", theme.colour(2), titled=True))


def _selected_row(session: Session) -> int | None:
    """Return the row of the selected point, or None unless exactly one is selected."""
    return int(session.selection[0]) if len(session.selection) == 1 else None


def _add_function_shading(
    session: Session, viewport: Viewport, extras: Extras, theme: Theme
) -> None:
    """Replace the shading with an eigenfunction, or with the kernel around the selected point."""
    scene, row, index = session.scene, _selected_row(session), session.scene.show.eigenfunction
    function, key, caption = None, None, ""
    if index is not None and (spectrum := job_requests.spectrum(session).value):
        function, key = spectrum.eigenfunction(index), (spectrum, index)
        caption = (
            f"Eigenfunction {index + 1} of K, with λ = {number(spectrum.values[index])}"
            if function
            else ""
        )
    elif scene.show.bump and row is not None:
        centre = scene.data.points[[row]]
        function = Expansion(scene.options.kernel, centre, np.ones(1), 0.0, 0 * centre[0])
        key, caption = (scene.problem_key, row), f"K(point {row + 1}, ·): how like it each place is"
    if function is not None:
        job = Job("function", (key, viewport), partial(function_field, scene, function, viewport))
        field: Field | None = session.jobs.ask(job).value
        if field is not None:
            extras.shading = function_shapes(field, theme)
            extras.above.append(Card((caption,), "top right"))


def _add_leave_one_out_boundary(
    session: Session, frame: Frame, viewport: Viewport, extras: Extras, theme: Theme
) -> None:
    scene, row, report = frame.scene, _selected_row(session), frame.report
    if not session.scene.show.ghost or row is None or report is None or row >= len(scene.points):
        return
    reduced_scene = replace(edits.delete_points(scene, np.array([row])), pinned=None)
    result = session.jobs.ask(
        Job(
            "ghost",
            (scene.problem_key, row, viewport),
            partial(final_frame, reduced_scene, viewport, report.solution),
        )
    )
    if result.value is None or (result.stale and not session.dragging):
        return
    caption = f"Dotted: the boundary without point {row + 1}" + (
        "" if report.support[row] else ", which is no support vector"
    )
    if result.value.field is not None:
        extras.below.append(
            Lines(result.value.field.boundary, Stroke(theme.colour(3), 3, _GHOST_DASH))
        )
    extras.above.append(
        Card(
            (caption if result.value.field else f"Without point {row + 1} there is no solution.",),
            "top right",
        )
    )


def _add_probe(session: Session, frame: Frame | None, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if scene.probe is None:
        return
    probe = np.array(scene.probe)
    if frame and frame.report and frame.report.solution and scene.show.answer:
        try:
            votes = votes_at(frame.report.solution, scene.to_kernel(probe))
        except InputError as error:  # The user's kernel formula may be undefined at the probe.
            extras.above.append(Card((str(error),), "bottom left", theme.warning))
        else:
            if scene.task == Task.REGRESS:
                extras.below.append(
                    Lines(
                        [np.array([probe, [probe[0], votes.f]])], Stroke(theme.ink, 1, _GHOST_DASH)
                    )
                )
            extras.below += vote_shapes(frame.scene, frame.report, votes, probe, theme)
    elif frame and frame.report and scene.show.answer:
        extras.above.append(Card(("Pick a pair of classes to see its votes.",), "bottom left"))
    extras.above += probe_shapes(probe, theme)
