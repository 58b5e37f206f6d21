"""The Evaluate tab's tables: the scores on the test points, and the comparison of kernels."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QWidget

from svmstudio.base.arrays import Ints
from svmstudio.base.wording import count, number, percent, shortened
from svmstudio.scene.solved.classification import ClassScores, accuracy_in_words
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.validation.choosing import tuned_to
from svmstudio.scene.validation.comparison import TunedKernel
from svmstudio.svm.kernels import KERNELS, featured_kernels
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate import judging
from svmstudio.workbench.plot.picture import model_name
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import (
    button,
    checked_when,
    enabled_when,
    live_label,
    shown_when,
)
from svmstudio.workbench.widgets.layouts import column, row, set_accessible_text
from svmstudio.workbench.widgets.terms import TermLabel


def _table(rows: list[list[str]], style: str = "", cell_attributes: str = "") -> str:
    lines = (
        "".join(f"<td align=right {cell_attributes}>{cell}</td>" for cell in cells)
        for cells in rows
    )
    return f"<table width=100% style='{style}'><tr>{'</tr><tr>'.join(lines)}</tr></table>"


def scores_html(session: Session) -> str:
    scene, frame = session.scene, session.frame
    if frame is None or frame.metrics is None:
        return "There is no solution to test."
    scores = frame.test_scores
    text = f"The training error is <b>{error_text(frame.metrics.training_error, scene.task)}</b>."
    if scores and scores.failure:
        return f"{text} The test points cannot be scored. {escape(scores.failure)}"
    if scores:
        scope = " of this pair" if scene.active_pair else ""
        tested = count(scores.counted, "point")
        text += (
            f" The test error is <b>{error_text(scores.error, scene.task)}</b>, on {tested}{scope}."
        )
    if scene.task == Task.REGRESS:
        text += " These are typical errors, in the units of what is predicted."
        if scores and (variance := float(scores.tests.points[:, -1].var())):
            r_squared = 1 - scores.error / variance * scores.error
            text += (
                f" On the test points, R² is <b>{number(r_squared)}</b>, where 1 is perfect and 0 "
                "is no better than their mean."
            )
    if (best := plot_jobs.bayes_optimal(session).value) and not scene.active_pair:
        text += f" On new points, the best possible is {error_text(best.error, scene.task)}."
    confusion = judging.confusion(session)
    if confusion is None or len(confusion) != len(scene.classes):
        return text
    return text + _class_tables(session, confusion)


def _class_names(session: Session) -> list[str]:
    theme, classes = session.theme, session.scene.classes
    length = max(24 // len(classes), 2)
    return [
        f"<span style='color:{theme.colour(k)}'>{escape(shortened(name, length))}</span>"
        for k, name in enumerate(classes)
    ]


def _class_tables(session: Session, confusion: Ints) -> str:
    scores = ClassScores.of(confusion)
    text = f" The balanced error is <b>{percent(scores.balanced_error)}</b>."
    sentences = accuracy_in_words(confusion, session.scene.counts, session.scene.classes)
    text += f" {escape(' '.join(sentences))}"
    shares = [
        [name, percent(scores.precision[k]), percent(scores.recall[k])]
        for k, name in enumerate(_class_names(session))
    ]
    return text + _table([["", "precision", "recall"], *shares]) + _matrix(session, confusion)


def _matrix(session: Session, confusion: Ints) -> str:
    names = _class_names(session)
    corner = "true ↓ predicted →" if len(names) < 4 else ""
    rows = [[f"<span style='color:{session.theme.muted}'>{corner}</span>", *names]]
    for k, name in enumerate(names):
        counts = [f"{n:,}" if n or len(names) < 4 else "·" for n in confusion[k].tolist()]
        rows.append([name, *(f"<b>{n}</b>" if j == k else n for j, n in enumerate(counts))])
    key = "" if len(names) < 4 else "Each row is a true class, and each column a predicted one."
    if len(names) < 7:
        return key + _table(rows)
    return key + _table(rows, f"font-size:{session.theme.px(10)}px", f"width={100 // len(rows)}%")


def threshold_html(session: Session) -> str:
    """Say what the threshold does to the test points, beside the curve on which it is dragged."""
    scene, confusion = session.scene, judging.confusion(session)
    if not scene.two_classes:
        return ""
    negative, positive = scene.present
    text = (
        f"The positive class is {escape(shortened(scene.classes[positive], 30))}. It is predicted "
        f"from the threshold f = {number(scene.active_threshold)} upwards. Drag the dot to move it."
    )
    if confusion is None or len(confusion) != len(scene.classes):
        return text
    false_positives = count(int(confusion[negative, positive]), "false positive")
    return (
        f"{text} Among the test points it finds <b>{confusion[positive, positive]:,} of "
        f"{confusion[positive].sum():,}</b>, with <b>{false_positives}</b>."
        f"{_matrix(session, confusion)}"
    )


def _tuned(session: Session, kernel_name: str) -> TunedKernel | None:
    if not session.state.evaluation.comparing or not session.scene.tunable:
        return None
    result = plot_jobs.kernel_comparison(session)
    tuned = result.value.results if result.value and not result.stale else ()
    return next((each for each in tuned if each.options.kernel.name == kernel_name), None)


def _kernel_row(session: Session, name: str) -> QWidget:
    def text() -> str:
        scene, tuned = session.scene, _tuned(session, name)
        if tuned is None:
            result = plot_jobs.kernel_comparison(session)
            state = (
                "no solution" if result.done and not result.error else result.error or "waiting…"
            )
            return f"{KERNELS[name].title}: {escape(state)}"
        error, spread = (
            error_text(each, scene.task) for each in (tuned.error, tuned.standard_error)
        )
        setting = model_name(tuned_to(scene, tuned.options, *tuned.axes), scene.show.notation)
        return f"<b>{error}</b> ± {spread}<br>{escape(setting)}"

    def use() -> None:
        if tuned := _tuned(session, name):
            # The winner of the table owes some of its score to the luck of that choice too.
            has_won = tuned is plot_jobs.kernel_comparison(session).value.best
            compared = tuple(featured_kernels()) if has_won else ()
            session.edit(
                "Use a tuned kernel",
                lambda scene: tuned_to(scene, tuned.options, *tuned.axes, compared=compared),
            )

    summary = live_label(session, text, rich=True, lazy=True)
    summary.setAccessibleName(f"{KERNELS[name].title}, tuned")
    use_button = button("Use", "", use)
    set_accessible_text(
        use_button, f"Use {KERNELS[name].title}", "Train with this kernel and setting."
    )
    enabled_when(session, use_button, lambda: use_button.isVisible() and _tuned(session, name))
    return row((summary, 1), use_button)


def kernel_table(session: Session) -> QWidget:
    """Return a button that tunes every kernel on the same folds, with the results below it."""

    def is_comparing() -> bool:
        return session.state.evaluation.comparing

    start = button(
        "Tune each kernel",
        "Tune the four kernels on the same folds, and list their validation errors.",
        lambda: session.set_evaluation(comparing=not is_comparing()),
    )
    heading = TermLabel(session, "Validation error ± its standard error", "hint")
    rows = column(heading, *map(partial(_kernel_row, session), featured_kernels()), spacing=4)
    return column(
        checked_when(session, start, is_comparing), shown_when(session, rows, is_comparing)
    )
