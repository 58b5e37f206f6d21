"""The canvas's picture with whatever else the scene asks to see on it. Exports show this too."""

from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.analysis.field import Field, Viewport, function_field
from svmstudio.analysis.guess import Score, verdict_on
from svmstudio.analysis.headlines import Headline
from svmstudio.analysis.votes import votes_at
from svmstudio.engine.final_frame import still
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
from svmstudio.session import queries
from svmstudio.session.session import Studio
from svmstudio.tuning.scene_splits import fold_count
from svmstudio.wording import number

_GHOST_DASH = (2.0, 3.0)


def canvas_plot(studio: Studio, theme: Theme, for_export: bool = False) -> Plot:
    scene, frame, extras = studio.scene, studio.frame, Extras()
    viewport = studio.viewport_for(scene)
    if scene.show.bayes and (best := queries.best_possible(studio).value):
        extras.below.append(Lines(best.boundary, bayes_stroke(theme)))
    _pinned(studio, viewport, extras, theme)
    fold = queries.fold(studio)
    if fold.value is not None:
        return _fold(studio, fold.value, extras, theme, for_export)
    if fold.refusal:
        extras.above.append(Card((fold.refusal,), "top", theme.warning))
    _function(studio, viewport, extras, theme)
    if frame and frame.report:
        _ghost(studio, frame, viewport, extras, theme)
    _probe(studio, frame, extras, theme)
    if scene.guessing:
        _guess(studio, viewport, extras, theme)
    lit = np.append(studio.selection, np.array(studio.desk.hovered, np.int64))
    return picture(scene, frame, theme, lit[lit < len(scene.points)], for_export, extras)


def shown_headlines(studio: Studio) -> tuple[Headline, ...]:
    """Return the numbers that belong over the canvas."""
    fold: Frame | None = queries.fold(studio).value
    if fold is not None:
        return fold.headlines(test_name="held-out")
    return studio.frame.headlines() if studio.frame else ()


def _fold(studio: Studio, frame: Frame, extras: Extras, theme: Theme, for_export: bool) -> Plot:
    scene, total = studio.scene, fold_count(studio.scene)
    held = len(frame.scene.tests.points) if frame.scene.tests else 0
    title = f"Fold {min((scene.show.fold or 0) + 1, total)} of {total}" if total > 1 else "Holdout"
    way_out = "" if studio.desk.presenting else " Esc shows all again."
    words = str(
        frame.refusal
        or f"Trained without the {held:,} hollow {'point' if held == 1 else 'points'}.{way_out}"
    )
    extras.above.append(Card((title, words), "top right", titled=True))
    plot = picture(
        replace(frame.scene, view=scene.view, show=scene.show), frame, theme, extras=extras
    )
    blank = blank_picture(scene, theme, for_export)
    return replace(plot, units=blank.units, legend=blank.legend, spare_key=blank.spare_key)


def _pinned(studio: Studio, viewport: Viewport, extras: Extras, theme: Theme) -> None:
    frame = queries.pinned(studio, viewport, "pinned") if studio.desk.second != "pinned" else None
    if frame and frame.field and frame.scene.task == studio.scene.task:
        extras.below.append(Lines(frame.field.boundary, pinned_stroke(theme)))
        scores = frame.headlines((Metric.SUPPORT_VECTORS, Metric.TRAINING_ERROR, Metric.TEST_ERROR))
        figures = ", ".join(f"{caption} {value}" for value, caption in scores)
        extras.above.append(
            Card(
                (f"Grey dots: {model_name(frame.scene, studio.scene.show.notation)}", figures),
                "top right",
                titled=True,
            )
        )


def _guess(studio: Studio, viewport: Viewport, extras: Extras, theme: Theme) -> None:
    answer, frame = queries.guess(studio), studio.current
    found: Score | None = answer.value
    extras.below += guess_shapes(studio.scene, found, viewport.view, theme)
    best = frame.report.solution if frame and frame.report and frame.timeline.finished else None
    if found and best and studio.scene.show.answer:
        verdict = verdict_on(found, best.objective)
        extras.above.append(Card(verdict, "top right", theme.colour(2), titled=True))


def _picked(studio: Studio) -> int | None:
    return int(studio.selection[0]) if len(studio.selection) == 1 else None


def _function(studio: Studio, viewport: Viewport, extras: Extras, theme: Theme) -> None:
    """An eigenfunction, or the kernel around one point, in place of the shading."""
    scene, row, index = studio.scene, _picked(studio), studio.scene.show.eigenfunction
    function, key, words = None, None, ""
    if index is not None and (spectrum := queries.spectrum(studio).value):
        function, key = spectrum.eigenfunction(index), (spectrum, index)
        words = (
            f"Eigenfunction {index + 1} of K, with λ = {number(spectrum.values[index])}"
            if function
            else ""
        )
    elif scene.show.bump and row is not None:
        centre = scene.data.points[[row]]
        function = Expansion(scene.options.kernel, centre, np.ones(1), 0.0, 0 * centre[0])
        key, words = (scene.problem, row), f"K(point {row + 1}, ·): how like it each place is"
    if function is not None:
        job = Job("function", (key, viewport), partial(function_field, scene, function, viewport))
        field: Field | None = studio.background.ask(job).value
        if field is not None:
            extras.shading = function_shapes(field, theme)
            extras.above.append(Card((words,), "top right"))


def _ghost(studio: Studio, frame: Frame, viewport: Viewport, extras: Extras, theme: Theme) -> None:
    scene, row, report = frame.scene, _picked(studio), frame.report
    if not studio.scene.show.ghost or row is None or report is None or row >= len(scene.points):
        return
    without = replace(edits.delete_points(scene, np.array([row])), pinned=None)
    answer = studio.background.ask(
        Job(
            "ghost",
            (scene.problem, row, viewport),
            partial(still, without, viewport, report.solution),
        )
    )
    if answer.value is None or (answer.stale and not studio.dragging):
        return
    words = f"Dotted: the boundary without point {row + 1}" + (
        "" if report.support[row] else ", which is no support vector"
    )
    if answer.value.field is not None:
        extras.below.append(
            Lines(answer.value.field.boundary, Stroke(theme.colour(3), 3, _GHOST_DASH))
        )
    extras.above.append(
        Card(
            (words if answer.value.field else f"Without point {row + 1} there is no solution.",),
            "top right",
        )
    )


def _probe(studio: Studio, frame: Frame | None, extras: Extras, theme: Theme) -> None:
    scene = studio.scene
    if scene.probe is None:
        return
    probe = np.array(scene.probe)
    if frame and frame.report and frame.report.solution and scene.show.answer:
        try:
            votes = votes_at(frame.report.solution, scene.to_kernel(probe))
        except InputError as refusal:  # a typed formula may have no value there
            extras.above.append(Card((str(refusal),), "bottom left", theme.warning))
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
