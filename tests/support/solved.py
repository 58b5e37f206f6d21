"""A scene's exact solution, with no window and no worker."""

from svmstudio.base import run_to_end
from svmstudio.svm.machines.training import train


def solution_of(scene):
    return run_to_end(train(scene.data, scene.options, exact=True)).solutions[0]
