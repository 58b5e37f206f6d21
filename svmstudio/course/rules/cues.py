"""Say in a few words what a stage does, for the lecturer's cue and the editor's list."""

from svmstudio.base import count
from svmstudio.course.format.stages import Snapshot
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Rbf


def describe_stage(before: Snapshot, after: Snapshot) -> str:
    """Return a clause such as "C rises", about the most important change."""
    changes = (
        _points_change(before, after)
        or _model_change(before.scene, after.scene)
        or _picture_change(before, after)
    )
    return changes or ("a question" if after.stage.predict else "more text")


def _points_change(before: Snapshot, after: Snapshot) -> str:
    old, changed = set(before.numbered.numbers.tolist()), after.stage.patch.points
    n_removed = sum(row is None and number in old for number, row in changed.items())
    n_added = sum(row is not None and number not in old for number, row in changed.items())
    n_moved = sum(row is not None and number in old for number, row in changed.items())
    amounts = {"fade": n_removed, "appear": n_added, "move": n_moved}
    for verb, amount in amounts.items():
        if amount:
            return f"{count(amount, 'point')} {verb if amount > 1 else verb + 's'}"
    return ""


def _model_change(before: Scene, after: Scene) -> str:
    old, new = before.options, after.options
    if old.model != new.model:
        return "the machine changes"
    if old.kernel.name != new.kernel.name:
        return "the kernel changes"
    if isinstance(old.kernel, Rbf) and isinstance(new.kernel, Rbf) and old.kernel != new.kernel:
        return f"σ {'falls' if new.kernel.gamma > old.kernel.gamma else 'rises'}"
    for parameter in after.machine.parameters:
        first, last = old.value(parameter), new.value(parameter)
        if first != last:
            return f"{parameter.symbol} {'rises' if last > first else 'falls'}"
    return "" if before.problem_key == after.problem_key else "the model changes"


def _picture_change(before: Snapshot, after: Snapshot) -> str:
    old, new, first, last = before.staging, after.staging, before.scene, after.scene
    changes = {
        "the answer appears": last.show.answer and not first.show.answer,
        "the solver moves on": (old.pause_at, old.replay) != (new.pause_at, new.replay),
        "another fold": first.show.fold != last.show.fold,
        "the test points appear": new.show_tests and not old.show_tests,
        "another view": old.view != new.view and new.view,
        "the lift turns": old.camera != new.camera,
        "the new case moves": first.probe != last.probe,
        "the threshold moves": first.threshold != last.threshold,
        "the line moves": first.guess != last.guess,
        "a label appears": not set(new.annotations) <= set(old.annotations),
        "the picture changes": changes_picture(after),
    }
    return next((text for text, applies in changes.items() if applies), "")


def changes_picture(snapshot: Snapshot) -> bool:
    """Return whether the stage that leads to a snapshot changes anything that is drawn."""
    patch = snapshot.stage.patch
    restaged = snapshot.stage.restaging.keys() - {"numbers", "controls", "formula"}
    return bool(patch.settings or patch.points or patch.pin is not None or restaged)
