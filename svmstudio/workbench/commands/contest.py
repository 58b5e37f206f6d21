"""Hide the answer and run "Beat the solver", where the user draws the boundary."""

from dataclasses import replace

import numpy as np

from svmstudio.base import InputError
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode, Tool
from svmstudio.workbench.words.prerequisites import with_linear_svc


def toggle_answer(session: Session) -> None:
    shown = not session.scene.show.answer
    title = "Reveal the answer" if shown else "Hide the answer"
    session.edit(title, lambda scene: edits.set_shown(scene, "answer", shown))


def toggle_contest(session: Session) -> None:
    """Start or end "Beat the solver"."""
    if session.scene.guessing:
        session.edit("Remove your line", _without_line)
    elif session.edit("Beat the solver", _with_line):
        session.set_pointer(tool=Tool.POINT, mode=Mode.EDIT)


def _without_line(scene: Scene) -> Scene:
    return edits.set_shown(replace(scene, guess=None), "answer", True)


def _with_line(scene: Scene) -> Scene:
    if scene.wide:
        raise InputError("A line can compete only on two features. Choose two, or a sample.")
    if len(scene.present) != 2:
        raise InputError(
            "A line can compete only between two classes. Choose a sample that has two."
        )
    scene = with_linear_svc(edits.set_task(scene, Task.CLASSIFY))
    (x, y), half_length = scene.view.centre.tolist(), float(np.abs(scene.view.size[1])) / 3
    return edits.set_shown(
        replace(scene, guess=((x, y - half_length), (x, y + half_length))), "answer", False
    )
