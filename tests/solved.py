"""A scene's exact solution, with no window and no worker."""

from svmstudio.machines.training import train
from svmstudio.slices import run_to_end


def solution_of(scene):
    return run_to_end(train(scene.data, scene.options, exact=True)).solutions[0]
