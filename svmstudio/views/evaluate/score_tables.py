"""Write the scores on the test points as sentences and tables."""

from html import escape

from svmstudio.base import Ints, count, number, percent, shortened
from svmstudio.base.html_tables import html_table
from svmstudio.scene.solved.classification import ClassScores, accuracy_in_words
from svmstudio.scene.solved.headlines import error_text
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session


def _confusion(session: Session) -> Ints | None:
    """Return the test points' counts by true class (rows) and predicted class, at the threshold."""
    frame = session.frame
    return frame.test_scores.confusion if frame and frame.test_scores else None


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
    if (best := plot_jobs.bayes_optimal(session)) and not scene.active_pair:
        text += f" On new points, the best possible is {error_text(best.error, scene.task)}."
    confusion = _confusion(session)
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
    return text + html_table([["", "precision", "recall"], *shares]) + _matrix(session, confusion)


def _matrix(session: Session, confusion: Ints) -> str:
    names = _class_names(session)
    corner = "true ↓ predicted →" if len(names) < 4 else ""
    rows = [[f"<span style='color:{session.theme.muted}'>{corner}</span>", *names]]
    for k, name in enumerate(names):
        counts = [f"{n:,}" if n or len(names) < 4 else "·" for n in confusion[k].tolist()]
        rows.append([name, *(f"<b>{n}</b>" if j == k else n for j, n in enumerate(counts))])
    key = "" if len(names) < 4 else "Each row is a true class, and each column a predicted one."
    if len(names) < 7:
        return key + html_table(rows)
    small = f"width=100% style='font-size:{session.theme.px(10)}px'"
    return key + html_table(rows, small, cell_attributes=f"width={100 // len(rows)}%")


def threshold_html(session: Session) -> str:
    """Say what the threshold does to the test points, beside the curve on which it is dragged."""
    scene, confusion = session.scene, _confusion(session)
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
