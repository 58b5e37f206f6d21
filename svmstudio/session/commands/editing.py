"""What the user can ask for, wherever the control for it is: a button, a menu or a key."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmstudio.analysis.report import support_vectors_suffice
from svmstudio.datasets.bundled import BUNDLED
from svmstudio.datasets.samples import SAMPLES, with_sample
from svmstudio.engine.player import Player
from svmstudio.kernels import Formula, featured_kernels
from svmstudio.machines.machine import MOST_DENSE_POINTS, TooManyPointsError
from svmstudio.machines.options import Task
from svmstudio.scene import edits, priors
from svmstudio.scene.importing import suited
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import View
from svmstudio.session.session import Studio
from svmstudio.session.state import TEXT_SCALES, Tool
from svmstudio.wording import count


def set_task(studio: Studio, task: Task) -> None:
    def edit(scene: Scene) -> Scene:
        changed = edits.set_task(scene, task)
        in_own_units = scene.axes is not None and changed is not scene
        return suited(changed) if in_own_units and Task.REGRESS in (task, scene.task) else changed

    studio.edit("Change the task", edit)
    studio.arrange(browsing=False)
    if task == Task.FEATURES:
        studio.arrange(second="components")


def toggle_browser(studio: Studio) -> None:
    studio.arrange(browsing=not studio.desk.browsing)


def resize_text(studio: Studio, by: int) -> None:
    """By 0, back to the usual size."""
    place = min(max(TEXT_SCALES.index(studio.desk.text_scale) + by, 0), len(TEXT_SCALES) - 1)
    studio.arrange(text_scale=TEXT_SCALES[place] if by else 1.0)


def set_kernel(studio: Studio, name: str) -> None:
    studio.edit(
        "Change the kernel", lambda scene: edits.set_kernel(scene, edits.kernel_named(scene, name))
    )


def next_kernel(studio: Studio) -> None:
    names, now = featured_kernels(), studio.scene.options.kernel.name
    set_kernel(studio, names[(names.index(now) + 1) % len(names)] if now in names else names[0])


def set_formula(studio: Studio, text: str) -> bool:
    """It is tried on the points first, so that the last good model stays if it fails."""

    def edit(scene: Scene) -> Scene:
        kernel = Formula(text.strip())
        kernel.check(scene.data.points)
        return edits.set_kernel(scene, kernel)

    return not text.strip() or studio.edit("Use your own kernel", edit)


def set_shown(studio: Studio, name: str, value: object) -> None:
    studio.edit("Change what is shown", lambda scene: edits.set_shown(scene, name, value))


def toggle_probe(studio: Studio) -> None:
    x, y = studio.desk.cursor or studio.scene.view.centre.tolist()
    studio.edit("Probe", lambda scene: replace(scene, probe=None if scene.probe else (x, y)))


def add_artificial(studio: Studio, axis: int, mirror: bool) -> None:
    if (frame := studio.current) and frame.report:
        rows, before = np.flatnonzero(frame.report.support), len(studio.scene.points)
        studio.edit(
            "Add artificial examples", lambda scene: priors.with_copies(scene, rows, axis, mirror)
        )
        studio.select(np.arange(before, len(studio.scene.points)))
        studio.tell(
            f"Added {count(len(studio.selection), 'copy', 'copies')}, which are lit. "
            "Cross-validation will take them for real points, so judge the result on test points."
        )


def set_watch(studio: Studio, watch: bool) -> None:
    studio.arrange(watch=watch)
    if not watch:
        studio.command(Player.finish)


def load_sample(studio: Studio, name: str) -> None:
    if data := BUNDLED.get(name):
        studio.edit(f"Load {data.title}", data.scene)
        studio.tell(f"{data.credit} Data ▸ Columns chooses other features.")
        return
    sample, notes = SAMPLES[name], studio.scene.notes
    studio.edit(
        f"Load {sample.title}", lambda scene: with_sample(replace(scene, draw=None), sample.draw)
    )
    if notes and notes not in (data.credit for data in BUNDLED.values()):
        studio.tell("Your notes stay with the earlier points. Undo brings both back.")


def redraw_sample(studio: Studio) -> None:
    if draw := studio.scene.draw:
        studio.edit(
            "Draw again", lambda scene: with_sample(scene, replace(draw, seed=draw.seed + 1))
        )


def clear(studio: Studio) -> None:
    studio.edit("Clear", edits.clear)
    studio.arrange(tool=studio.desk.tool if studio.desk.tool == Tool.SPRAY else Tool.POINT)


def pick_class(studio: Studio, label: int) -> None:
    """With the Select tool, it also relabels the selection."""
    desk = studio.desk
    if label >= len(studio.scene.classes):
        studio.tell(f"There is no class {label + 1} yet. The + beside the classes adds one.")
        return
    if label != desk.active_class:
        studio.arrange(active_class=label, other_class=desk.active_class)
    if desk.tool == Tool.SELECT:
        relabel_selection(studio)


def add_class(studio: Studio) -> None:
    if studio.edit("Add a class", edits.add_class):
        pick_class(studio, len(studio.scene.classes) - 1)


def remove_class(studio: Studio) -> None:
    label = studio.desk.active_class
    studio.edit("Remove a class", lambda scene: edits.remove_class(scene, label))


def relabel_selection(studio: Studio) -> None:
    rows, label = studio.selection, studio.desk.active_class
    studio.edit(
        f"Relabel {count(len(rows), 'point')}", lambda scene: edits.relabel(scene, rows, label)
    )


def delete_selection(studio: Studio) -> None:
    rows = studio.selection
    studio.edit(
        f"Delete {count(len(rows), 'point')}", lambda scene: edits.delete_points(scene, rows)
    )


def select_all(studio: Studio) -> None:
    studio.select(np.arange(len(studio.scene.points)))


def can_keep_support_vectors(studio: Studio) -> bool:
    frame = studio.current
    return bool(
        frame and frame.report and frame.timeline.finished and support_vectors_suffice(frame.report)
    )


def keep_support_vectors(studio: Studio) -> None:
    frame = studio.current
    if frame and frame.report and can_keep_support_vectors(studio):
        idle = np.flatnonzero(~frame.report.support)
        studio.edit("Keep only support vectors", lambda scene: edits.delete_points(scene, idle))


def too_many_points(studio: Studio) -> bool:
    return studio.frame is not None and isinstance(studio.frame.refusal, TooManyPointsError)


def keep_random_sample(studio: Studio) -> None:
    size = len(studio.scene.points)
    dropped = np.random.default_rng(0).permutation(size)[MOST_DENSE_POINTS:]
    if studio.edit("Keep a random sample", lambda scene: edits.delete_points(scene, dropped)):
        studio.tell(
            f"Kept a random {MOST_DENSE_POINTS:,} of the {size:,} points. Undo brings the "
            "rest back."
        )


def set_standardised(studio: Studio, on: bool) -> None:
    studio.edit("Standardise", lambda scene: edits.set_standardised(scene, on))


def set_snap(studio: Studio, on: bool) -> None:
    studio.edit("Snap to grid", lambda scene: replace(scene, snap=on))


def fit_view(studio: Studio) -> None:
    studio.set_view(View.around(studio.scene.points))


def show_second(studio: Studio, name: str | None) -> None:
    """Asking for the view that is open closes it."""
    studio.arrange(second=None if name == studio.desk.second else name, browsing=False)


def back_out(studio: Studio, stop_presenting: Callable[[], object]) -> None:
    """Esc undoes one thing at a time, the most fleeting first."""
    desk = studio.desk
    if desk.browsing or desk.cursor or desk.choosing is not None:
        studio.arrange(browsing=False, cursor=None, notice=None, choosing=None)
    elif desk.presenting:
        stop_presenting()
    elif desk.notice and desk.notice.warning:
        studio.arrange(notice=None)
    elif studio.scene.show.fold is not None or studio.scene.show.eigenfunction is not None:
        studio.edit(
            "Show f again",
            lambda s: replace(s, show=replace(s.show, fold=None, eigenfunction=None)),
        )
    elif len(desk.selection):
        studio.select([])
    else:
        studio.arrange(second=None, notice=None)
