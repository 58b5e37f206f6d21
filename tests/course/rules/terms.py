"""The terms of the course, and the stage at which each is introduced."""

import re
from functools import cache

from svmstudio.course.format.course import course, course_lesson

# Each term is used only from the stage that first writes it in bold.
TERMS = [
    "feature", "boundary", "score", "weight", "offset", "test point", "test error", "threshold",
    "margin", "constraint", "support vector", "sparse", "hard margin", "soft margin", "slack",
    "penalty", "objective", "regularisation", "primal", "multiplier", "lagrangian", "dual",
    "convex hull", "kkt", "lift", "feature space", "kernel", "gram matrix", "rbf", "overfit",
    "underfit", "eigenvalue", "solver", "violation", "tolerance", "duality gap", "working set",
    "validation error", "fold", "leave-one-out", "loss", "coefficient", "regression", "tube",
    "outlier", "component", "variance", "cluster", "standardised", "false negative",
    "false positive", "roc curve", "bias", "capacity", "vc dimension", "perceptron",
    "at its limit", "mercer", "recall", "precision", "shatter",
]  # fmt: skip


def pattern_of(term):
    return re.compile(rf"(?<![a-z-]){term}", re.IGNORECASE)


@cache
def terms_to_come():
    """Map each lesson's name, step and stage to the terms that have not been introduced yet."""
    waiting, to_come = set(TERMS), {}
    for name in course():
        for step in course_lesson(name).steps:
            for stage, snapshot in enumerate(step.snapshots):
                bold = " | ".join(snapshot.stage.text.split("**")[1::2])
                waiting = {term for term in waiting if not pattern_of(term).search(bold)}
                to_come[name, step.key, stage] = waiting
    return to_come
