"""The four tasks, as the options of a control."""

from svmstudio.machines.options import Task
from svmstudio.ui.widgets.controls import Option

TASKS = [
    Option(Task.CLASSIFY, "Classify", "Separate classes."),
    Option(Task.REGRESS, "Regress", "Fit a curve: the height of a point is the value to predict."),
    Option(Task.NOVELTY, "Novelty", "Find the region where the points lie, and its outliers."),
    Option(
        Task.FEATURES,
        "Features",
        "Kernel PCA: find the directions of most variance in feature space.",
    ),
]
