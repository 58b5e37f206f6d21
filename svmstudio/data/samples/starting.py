"""Choose the points and the kernel on which a beginner starts each task."""

from collections.abc import Iterable

import numpy as np

from svmstudio.data.samples.samples import SAMPLES, default_scene, generate_points, with_sample
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.options import Task


def opening_scene(task: Task = Task.CLASSIFY) -> Scene:
    """Return the simplest scene for a task. For classification, it has a straight boundary."""
    scene = default_scene(task)
    if task != Task.CLASSIFY:
        return scene
    return with_sample(edits.set_kernel(scene, Linear()), SAMPLES["groups"].sample_spec)


def with_opening_sample(scene: Scene) -> Scene:
    """Return the opening scene of this scene's task, keeping the choices of what is drawn."""
    return edits.with_switches_of(opening_scene(scene.task), scene)


def start_task(scene: Scene, task: Task, earlier: Iterable[Scene] = ()) -> Scene:
    """Change the task, and load points that suit it unless the user has chosen or drawn these.

    The points that it loads are those of the first of the `earlier` scenes that had this task.
    """
    changed = edits.set_task(scene, task)
    if changed is scene:
        return scene
    if has_own_work(scene):
        # A straight edge cannot surround the points.
        needs_curve = task == Task.NOVELTY and isinstance(scene.options.kernel, Linear)
        if needs_curve:
            return edits.set_kernel(changed, edits.kernel_named(scene, Rbf.name))
        return changed
    opening_spec = opening_scene(scene.task).sample_spec
    was_chosen = scene.sample_spec != opening_spec and suits(changed)
    # Only the opening sample of novelty detection has outliers to find.
    if was_chosen and task != Task.NOVELTY:
        return changed
    return next((each for each in earlier if each.task == task), None) or with_opening_sample(
        changed
    )


def suits(scene: Scene) -> bool:
    """Return whether the points began as a sample that was made for the scene's task."""
    return scene.sample_spec is not None and scene.task in SAMPLES[scene.sample_spec.name].tasks


def has_own_work(scene: Scene) -> bool:
    """Return whether the scene holds anything but a sample, exactly as it was generated."""
    if scene.notes or scene.axes or scene.guess:
        return True
    if scene.sample_spec is None:
        return bool(len(scene.points))
    points, labels = generate_points(scene.sample_spec)
    if scene.held_out and scene.held_out.rows is not None:
        training = ~np.isin(np.arange(len(points)), scene.held_out.rows)
        points, labels = points[training], labels[training]
    return not (np.array_equal(points, scene.points) and np.array_equal(labels, scene.labels))
