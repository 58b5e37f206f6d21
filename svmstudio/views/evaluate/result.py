"""Say how good the model is, on points that it was not trained on."""

import math
from functools import partial
from html import escape

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Ints, count, number, percent, shortened
from svmstudio.base.html_tables import html_table
from svmstudio.base.settings import Setting
from svmstudio.data.samples.bayes import has_bayes
from svmstudio.scene.document.recipe import unchanged
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.classification import ClassScores, accuracy_in_words
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.validation.varying import symbol_of
from svmstudio.svm.machines.options import Options, Task
from svmstudio.views import examples
from svmstudio.views.evaluate.estimates import PICKED_WITH_THESE, request_honest_estimate
from svmstudio.views.evaluate.maths.judgement import Judgement
from svmstudio.views.evaluate.result_drawing import Cell, result_chart
from svmstudio.views.evaluate.split_controls import choice_of_tests, held_out_share, seed_control
from svmstudio.workbench.charts.view import Finding, Pointer, Section, present_frame
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.positions import positions_of, positions_of_tests
from svmstudio.workbench.drawing.shapes import Card, Markers
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import display_link, shown_when
from svmstudio.workbench.widgets.controls import Option, Segmented, live_label, switch
from svmstudio.workbench.widgets.layouts import column
from svmstudio.workbench.words.phrases import joined
from svmstudio.workbench.words.prerequisites import ALL_CLASSES, needs_whole_model
from svmstudio.workbench.words.troubles import Trouble
from svmstudio.workbench.words.verdicts import used_tests_warning

_CELL: Setting[Cell | None] = Setting(None, ends_with_data=True)
"""The cell of the confusion matrix whose points are ringed on the plot."""
_OWN_SETTING: Setting[Options | None] = Setting(None, ends_with_data=True)
"""The setting whose own score was asked for. Any other begins with the fair estimate."""
_FLATTERED = (
    "Each point was judged by a model with this very setting. The setting was chosen for this "
    "score, so new cases may do worse."
)


def judged(session: Session) -> JobResult | Trouble:
    """Return the judgement by the test points or, if there are none, by validation."""
    scene, result = session.scene, present_frame(session)
    if isinstance(result, Trouble):
        return result
    if scene.tests is None:
        return _judged_by_folds(session)
    if scene.active_pair and scene.active_pair[0] is None and (trouble := needs_whole_model(scene)):
        return trouble
    frame: Frame | None = result.value
    scores = frame.test_scores if frame else None
    if scores and scores.failure:
        return Trouble(f"The test points cannot be scored. {scores.failure}")
    if (
        frame is None
        or scores is None
        or scores.predictions is None
        or scores.tests is not scene.tests
    ):
        return JobResult()
    judgement = Judgement.of_tests(frame.scene, scores)
    if not len(judgement.truth):
        return Trouble("No test point belongs to this pair of classes.", (ALL_CLASSES,))
    # The score of a half-trained model is drawn, but greyed out and not put into words.
    is_final = frame.timeline.finished or session.dragging
    return (
        JobResult(judgement, done=True) if is_final else JobResult(earlier=judgement, overdue=True)
    )


def _shows_own(session: Session) -> bool:
    return session.setting(_OWN_SETTING) == session.scene.options


def _judged_by_folds(session: Session) -> JobResult | Trouble:
    scene = session.scene
    if scene.recipe.has_lost_pool:
        return Trouble(f"{PICKED_WITH_THESE} Test the model on a file of other points.")
    result = request_honest_estimate(session)
    if result.done and not result.error:
        judgement = Judgement.of_folds(scene, result.value)
        return JobResult(
            judgement.of_own_setting() if _shows_own(session) else judgement, done=True
        )
    return result.without_value()


def finding_of(scene: Scene, judgement: Judgement) -> Finding:
    """Put a judgement into words. `scene` is the present one, which knows what was compared."""
    warning, scene = used_tests_warning(scene), judgement.scene
    size, (low, high) = len(judgement.truth), judgement.interval
    noun, method = "test point", "The model never saw these test points."
    if judgement.rows is not None:
        noun = "point"
        nested = judgement.nested
        made = "tuned and trained" if nested else "trained"
        method = f"Each point was judged by a model that was {made} without it."
        if sized := [symbol_of(name) for name in unchanged(scene.recipe.sized, scene.options)]:
            method += f" Each of those models set {joined(sized)} from its own points."
        if nested and nested.own and nested.own.error < nested.error:
            own = error_text(nested.own.error, scene.task)
            method += f" This setting's own validation error, {own}, is partly luck."
        if judgement.is_flattered:
            warning = _FLATTERED
    if scene.active_pair:
        method += (
            " They are those of this pair."
            if judgement.rows is None
            else " This counts all the classes."
        )
    if scene.task == Task.REGRESS:
        doubt = (
            " That may be no better than always answering the mean."
            if high >= judgement.baseline
            else ""
        )
        return Finding(
            f"On {count(size, noun)}, it is typically off by {number(judgement.score)}",
            warning
            or f"{method} On new cases like them, expect a typical error of {number(low, 2)} to "
            f"{number(high, 2)}.{doubt}",
        )
    expectation, baseline = accuracy_in_words(judgement.confusion, scene.counts, scene.classes)
    doubt = (
        f" {baseline} So the model may have learned nothing." if low <= judgement.baseline else ""
    )
    verb = "is" if judgement.n_right == 1 else "are"
    return Finding(
        f"{judgement.n_right:,} of {count(size, noun)} {verb} right",
        (warning or f"{method} {expectation}") + doubt,
    )


def _choose_cell(session: Session, pointer: Pointer) -> None:
    if (
        pointer.dragged
        or not pointer.delta.isNull()
        or (judgement := RESULT.value(session)) is None
    ):
        return
    cell = None if pointer.target == session.setting(_CELL) else pointer.target
    session.set_setting(_CELL, cell)
    if judgement.rows is not None:
        session.select(np.sort(judgement.rows[judgement.indices_in(cell)]) if cell else [])


def ring_judged(
    session: Session, judgement: Judgement, indices: Ints, extras: Extras, theme: Theme
) -> None:
    """Ring some of the judged points on the main plot."""
    scene, frame = session.scene, session.frame
    coords, rows = positions_of(scene, frame), judgement.rows
    if rows is None:
        coords, rows = positions_of_tests(scene, frame), judgement.test_rows
    if rows is not None and rows.max() < len(coords):
        ring = marks.working_ring(theme, 1.5 * marks.point_size(len(indices)) + 4)
        extras.above.append(Markers(coords[rows[indices]], (ring,)))


def _ring_cell(session: Session, extras: Extras, theme: Theme) -> None:
    cell, judgement = session.setting(_CELL), RESULT.value(session)
    if (
        cell
        and judgement
        and judgement.scene.task == Task.CLASSIFY
        and max(cell) < len(judgement.scene.classes)
    ):
        indices = judgement.indices_in(cell)
        ring_judged(session, judgement, indices, extras, theme)
        true, predicted = (shortened(judgement.scene.classes[label], 24) for label in cell)
        noun = "test point" if judgement.rows is None else "point"
        text = f"Thick rings: {count(len(indices), noun)}, really {true} and called {predicted}"
        extras.above.append(Card((text,), "top right", theme.accent))


def _scores_html(session: Session) -> str:
    scene, frame, judgement = session.scene, session.frame, RESULT.value(session)
    if judgement is None or frame is None or frame.metrics is None:
        return ""
    text = f"The training error is {error_text(frame.metrics.training_error, scene.task)}."
    if best := plot_jobs.bayes_optimal(session):
        text += f" On new points, the best possible error is {error_text(best.error, scene.task)}."
    if scene.task == Task.REGRESS:
        variance = float(judgement.truth.var())
        r_squared = 1 - judgement.score / variance * judgement.score if variance else math.nan
        return (
            f"{text} R² is {number(r_squared)}, where 1 is perfect and 0 is no better than the "
            "mean."
        )
    scores = ClassScores.of(judgement.confusion)
    rows = [
        [escape(shortened(name, 16)), percent(scores.precision[k]), percent(scores.recall[k])]
        for k, name in enumerate(judgement.scene.classes)
    ]
    table = html_table([["", "precision", "recall"], *rows], text_columns=1)
    return f"{table}<p>The balanced error is {percent(scores.balanced_error)}. {text}</p>"


def _more_scores(session: Session) -> QWidget:
    scores = live_label(session, partial(_scores_html, session), rich=True, lazy=True)
    scores.setAccessibleName("More scores")
    tip = "Draw the ideal boundary or curve of this sample."
    best = switch(session, "Show the best possible", tip, *display_link(session, "bayes"), "bayes")
    return column(
        scores,
        shown_when(session, best, lambda: has_bayes(session.scene)),
        held_out_share(session, seed_control(session)),
    )


def _controls(session: Session) -> QWidget:
    def may_be_nested() -> bool:
        return session.scene.tests is None and bool(tuned_names(session.scene))

    def show_own(is_own: bool) -> None:
        session.set_setting(_OWN_SETTING, session.scene.options if is_own else None)

    choices = [
        Option(False, "Fair estimate", "Allow for the luck in choosing a setting."),
        Option(True, "This setting", "Show the score for which this setting was chosen."),
    ]
    choice = Segmented(session, choices, partial(_shows_own, session), show_own)
    return column(shown_when(session, choice, may_be_nested), choice_of_tests(session))


RESULT: Section = Section(
    name="test",
    title="Result",
    question="How good is the model?",
    keywords=(
        "accuracy accurate test error confusion matrix baseline interval well perform score "
        "right trust reliable work new unseen data"
    ),
    hint="Click a cell or a dot to find its points on the plot.",
    lesson="validation",
    applies=lambda scene: scene.tunable,
    example=examples.MOONS,
    work=judged,
    find=lambda session, judgement: finding_of(session.scene, judgement),
    draw=lambda context, judgement: result_chart(
        context, judgement, context.session.setting(_CELL)
    ),
    tallness=0.85,
    press=_choose_cell,
    controls=_controls,
    mathematics=(
        r"With the share $p$ right out of $n$, the range is Wilson's 95% interval, which is "
        r"about $$p \pm 1.96 \sqrt{p(1 - p)/n}.$$ Validation gives a rougher range than test "
        r"points do, since its models share most of their points."
    ),
    options=_more_scores,
    options_title="Scores",
    options_keywords=(
        "Read the precision, the recall, the balanced error and R², or set the share of test "
        "points."
    ),
    layer=_ring_cell,
)
