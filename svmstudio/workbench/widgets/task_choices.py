"""The four tasks, as the options of a control."""

from svmstudio.svm.machines.options import Task
from svmstudio.workbench.widgets.controls import Option

TASKS = [
    Option(Task.CLASSIFY, "Classify", term="classify"),
    Option(Task.REGRESS, "Regress", term="regress"),
    Option(Task.NOVELTY, "Novelty", term="novelty"),
    Option(Task.FEATURES, "Kernel PCA", term="kernel-pca"),
]
