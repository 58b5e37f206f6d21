"""The canvas's plot, with the optional layers that the scene turns on. Exports use it too."""

from dataclasses import replace

import numpy as np

from svmstudio.base import Ints, Sliced, count, number
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import Field, Viewport, function_field
from svmstudio.scene.solved.guess import verdict_on
from svmstudio.scene.solved.headlines import Headline, in_one_line
from svmstudio.scene.solved.spectrum import Spectrum
from svmstudio.scene.validation.held_out import fold_count
from svmstudio.svm.machines.expansion import Expansion
from svmstudio.workbench.canvas import lesson_layers, prediction_layers
from svmstudio.workbench.charts.view import Section
from svmstudio.workbench.commands.guiding import solved_frame
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.field_shapes import function_shapes
from svmstudio.workbench.drawing.guess import guess_shapes
from svmstudio.workbench.drawing.highlights import highlight_shapes
from svmstudio.workbench.drawing.picture import Extras, blank_picture, model_name, picture
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.point_names import point_names
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.drawing.shapes import Card, Lines, Marker, Markers, Shape, Stroke
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import empty_selection
from svmstudio.workbench.words.changes import EditKind
from svmstudio.workbench.words.glossary import glossary
from svmstudio.workbench.words.happening import happening
from svmstudio.workbench.words.phrases import NOUNS

_GHOST_DASH = (2.0, 3.0)


def canvas_plot(
    session: Session, view: Section | None, theme: Theme, for_export: bool = False
) -> Plot:
    """Return the main plot, as it is beside the open view."""
    scene, frame, state = session.scene, session.frame, session.state
    if session.stand_in and not for_export:
        return replace(picture(scene, session.stand_in, theme), stale=True)
    if frame and frame.trail and state.playback.lesson and not session.differs_from_lesson:
        frame = replace(frame, trail=())  # The earlier boundary may belong to another step.
    # A lesson names things in its own time, and the probe's lines would run through the labels.
    labels = state.layout.labels and not (
        state.playback.lesson or state.authoring.step or scene.probe
    )
    formulas = not state.is_simplified and state.staging.shows_number("equation")
    extras = Extras(formulas=formulas, labels=labels, pushes=state.layout.pushes)
    extras.trail = not (for_export and frame and frame.timeline.finished)
    extras.working_set = not state.solver.chosen_rows  # The user's own choice has the same rings.
    viewport = session.viewport_for(scene)
    if scene.show.bayes and (best := plot_jobs.bayes_optimal(session)):
        extras.below.append(Lines(best.boundary, marks.bayes_stroke(theme)))
    _add_pinned_boundary(session, viewport, extras, theme)
    if not for_export:
        _add_highlight(session, extras, theme)
    lesson_layers.add_lesson(session, extras, theme)
    fold = plot_jobs.fold(session)
    if fold.latest is not None:
        plot = _fold_plot(session, fold.latest, extras, theme, for_export)
        plot.stale = plot.stale or fold.overdue
        return plot
    if fold.error:
        extras.above.append(Card((fold.error,), "top", theme.warning))
    if view and view.layer and view.may_be_shown(scene):
        extras.labels = extras.formulas = False
        view.layer(session, extras, theme)
    _add_function_shading(session, viewport, extras, theme)
    _add_leave_one_out_boundary(session, extras, theme)
    prediction_layers.add_probabilities(session, viewport, extras, theme)
    prediction_layers.add_threshold(session, extras)
    prediction_layers.add_probe(session, bool(view and view.shows_votes), extras, theme)
    # A lesson that has paused the solver says in its own words what has happened.
    if frame and scene.show.answer and (frame.timeline.playing or not state.playback.lesson):
        extras.above += happening_card(frame, viewport)
    if scene.guessing:
        _add_guess(session, viewport, extras, theme)
    highlighted = np.append(session.selection, np.array(session.state.pointer.hovered, np.int64))
    highlighted = np.unique(highlighted[highlighted < len(scene.points)])
    named = highlighted if len(highlighted) or for_export else _last_edited(session)
    # The probe writes each point's vote where its name would be.
    if len(named) <= 2 and not (session.dragging or scene.probe):
        points = positions_of(scene, frame)
        extras.above += point_names(points, named, viewport, theme.ink, 15, theme)
        if not len(highlighted):
            glow = Marker("circle", 24, faded(theme.accent, 0.3))
            extras.below.append(Markers(points[named], (glow,)))
    return picture(scene, frame, theme, highlighted, for_export, extras)


def happening_card(frame: Frame, viewport: Viewport) -> list[Shape]:
    """Say what the solver is doing, at the edge of the plot where that hides the fewest points."""
    if not (sentence := happening(frame)):
        return []
    heights = (frame.scene.coords[:, 1] - viewport.view.bottom) / viewport.view.size[1]
    n_at_top, n_at_bottom = (np.count_nonzero(np.abs(heights - y) < 0.07) for y in (0.93, 0.07))
    # While the steps are paused, their own points and those points' names matter most.
    if frame.step and not frame.timeline.playing:
        n_at_top += len(heights) * np.count_nonzero(heights[frame.step.rows] > 0.8)
        n_at_bottom += len(heights) * np.count_nonzero(heights[frame.step.rows] < 0.2)
    return [
        Card((sentence,), "top" if frame.scene.along_f or n_at_top <= n_at_bottom else "bottom")
    ]


def shown_headlines(session: Session, details: bool) -> tuple[Headline, ...]:
    """Return the numbers that belong over the canvas, with the solver's own if `details`."""
    frame = plot_jobs.shown_frame(session)
    if frame is None:
        return ()
    headlines = frame.headlines(details, "test" if frame is session.frame else "validation")
    return lesson_layers.introduced(headlines, session.state.staging)


def _last_edited(session: Session) -> Ints:
    """Return the points of which the Summary is speaking."""
    change = session.state.guide.change
    if change is None or change.kind == EditKind.REMOVED or not session.state.is_simplified:
        return empty_selection()
    is_solved = solved_frame(session) and session.frame and session.frame.timeline.finished
    return np.array(change.rows if is_solved else (), np.int64)


def _add_highlight(session: Session, extras: Extras, theme: Theme) -> None:
    """Highlight the thing whose definition is being shown."""
    pointed, frame = session.state.guide.term, plot_jobs.shown_frame(session)
    if pointed and frame and session.scene.show.answer:
        extras.below += highlight_shapes(glossary()[pointed.key].shows, frame, theme)


def _fold_plot(
    session: Session, frame: Frame, extras: Extras, theme: Theme, for_export: bool
) -> Plot:
    scene, n_folds = session.scene, fold_count(session.scene)
    n_held_out = len(frame.scene.tests.points) if frame.scene.tests else 0
    title = (
        f"Fold {min((scene.show.fold or 0) + 1, n_folds)} of {n_folds}"
        if n_folds > 1
        else "Single split"
    )
    if scene.show.fold is None:
        title = f"Trained on {len(frame.scene.points):,} points"
    exit_hint = "" if session.state.has_control_bar else " Press Esc to show them all again."
    noun = "point" if n_held_out == 1 else "points"
    text = str(
        frame.error
        or f"This model was trained without the {n_held_out:,} hollow {noun}.{exit_hint}"
    )
    # A lesson says the rest in its own words, and the card would hide points.
    is_brief = session.state.playback.lesson and not frame.error
    extras.above.append(Card((title,) if is_brief else (title, text), "top right", titled=True))
    plot = picture(
        replace(frame.scene, view=scene.view, plane=scene.plane, show=scene.show),
        frame,
        theme,
        extras=extras,
    )
    blank = blank_picture(scene, theme, for_export, frame)
    return replace(plot, units=blank.units, legend=blank.legend)


def _add_pinned_boundary(
    session: Session, viewport: Viewport, extras: Extras, theme: Theme
) -> None:
    frame = plot_jobs.pinned(session, viewport)
    if frame and frame.field and frame.scene.task == session.scene.task:
        scene, pinned = session.scene, frame.scene
        name = model_name(pinned, scene.show.notation)
        title = f"Pinned: {name}, on {count(pinned.n_features, 'feature')}"
        if not (scene.wide or pinned.wide) and pinned.axes == scene.axes:
            extras.below.append(Lines(frame.field.boundary, marks.pinned_stroke(theme)))
            is_staged = session.state.staging.limits_numbers
            title = f"Dotted line: {'the model before' if is_staged else name}"
        numbers = in_one_line(lesson_layers.introduced(frame.headlines(), session.state.staging))
        extras.above.append(Card(tuple(filter(None, (title, numbers))), "top right", titled=True))


def _add_guess(session: Session, viewport: Viewport, extras: Extras, theme: Theme) -> None:
    score, frame = plot_jobs.guess(session), session.current_frame
    extras.below += guess_shapes(session.scene, score, viewport.view, theme)
    optimum = frame.report.solution if frame and frame.report and frame.timeline.finished else None
    has_objective = session.state.staging.shows_number("optimality")
    if score and optimum and session.scene.show.answer and has_objective:
        verdict = verdict_on(score, optimum.objective)
        extras.above.append(Card(verdict, "top right", theme.accent, titled=True))


def _eigenfunction_field(
    scene: Scene, spectrum: Spectrum, index: int, viewport: Viewport
) -> Sliced[tuple[Field, str] | None]:
    if (function := spectrum.eigenfunction(index)) is None:
        return None
    caption = f"Eigenfunction {index + 1} of K, with λ = {number(spectrum.values[index])}"
    return (yield from function_field(scene, function, viewport)), caption


def _similarity_field(scene: Scene, row: int, viewport: Viewport) -> Sliced[tuple[Field, str]]:
    centre = scene.data.points[[row]]
    function = Expansion(scene.options.kernel, centre, np.ones(1), 0.0, 0 * centre[0])
    caption = f"The shading shows the similarity to point {row + 1}."
    return (yield from function_field(scene, function, viewport)), caption


_EIGENFUNCTION = Job("eigenfunction", _eigenfunction_field, reads=Part.KERNEL_KIND | Part.SLICE)
_SIMILARITY = Job("similarity shading", _similarity_field, reads=Part.KERNEL | Part.SLICE)


def _add_function_shading(
    session: Session, viewport: Viewport, extras: Extras, theme: Theme
) -> None:
    """Replace the shading with an eigenfunction, or with the kernel around the selected point."""
    scene, ask, shading = session.scene, session.jobs.ask, None
    index, row = scene.show.eigenfunction, plot_jobs.selected_row(session)
    if scene.along_f:  # There, one position on the plot stands for many points.
        if index is not None or (scene.show.bump and row is not None):
            extras.above.append(Card(("Choose Slice to see the shading.",), "top right"))
    elif index is not None and (spectrum := ask(plot_jobs.SPECTRUM, scene).recent):
        shading = ask(_EIGENFUNCTION, scene, spectrum, index, viewport).recent
    elif scene.show.bump and row is not None:
        shading = ask(_SIMILARITY, scene, row, viewport).recent
    if shading:
        field, caption = shading
        extras.shading = function_shapes(field, theme)
        extras.above.append(Card((caption,), "top right"))


def _add_leave_one_out_boundary(session: Session, extras: Extras, theme: Theme) -> None:
    scene, without = session.scene, plot_jobs.without_selected_point(session).recent
    # Another model has another f, so it has no line on a plot along f.
    if without is None or scene.along_f or not scene.show.answer:
        return
    row, frame = without
    caption = f"Without point {row + 1}, there is no solution."
    if frame.field is not None:
        caption = f"Dotted: the {NOUNS[scene.task].line} without point {row + 1}"
        # It is drawn on top, so that it can be seen where it equals the present boundary.
        extras.above.append(Lines(frame.field.boundary, Stroke(theme.accent, 4.5, _GHOST_DASH)))
    extras.above.append(Card((caption,), "top right"))
