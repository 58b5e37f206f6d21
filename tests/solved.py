"""A scene's exact solution, with no window and no worker."""

from svmstudio.machines.training import train
from svmstudio.slices import complete


def solution_of(scene):
    return complete(train(scene.data, scene.options, exact=True)).solutions[0]
