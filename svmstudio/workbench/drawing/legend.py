"""Build the canvas's legend, and the keys of the classes that the charts share."""

from collections.abc import Sequence

import numpy as np

from svmstudio.base import shortened
from svmstudio.data.samples.bayes import has_bayes
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.drawing import marks, pushes
from svmstudio.workbench.drawing.plots import Key
from svmstudio.workbench.drawing.shapes import Marker, Stroke
from svmstudio.workbench.drawing.theme import Theme

_BOUNDED, _ERROR, _OUTLIER, _WORKING = "at its limit", "error", "outlier", "this step"
_BEFORE, _PUSH = "before", "push"
_LINES = {
    Task.CLASSIFY: ("boundary", "boundary"),
    Task.REGRESS: ("fitted curve", "curve"),
    Task.NOVELTY: ("edge of the region", "region"),
    Task.FEATURES: ("score 0", "component"),
}

_TERMS_OF_THE_ANSWER = {term for _, term in _LINES.values()} | {
    "margin",
    "tube",
    "f",
    "support-vector",
}


def class_keys(scene: Scene, theme: Theme, labels: Sequence[int] = ()) -> list[Key]:
    """Return a key for each of these classes, or for all, or one key if the task has none."""
    markers = marks.class_markers(theme, 10)
    if scene.task not in (Task.CLASSIFY, Task.FEATURES):
        return [Key(markers[0], "point")]
    return [Key(markers[k], shortened(scene.classes[k], 24)) for k in labels or scene.present]


def _plotted_classes(scene: Scene) -> list[int]:
    pair = scene.active_pair
    if not scene.along_f or pair is None or None in pair:
        return scene.present
    return [label for label in pair if label is not None]


def legend(scene: Scene, theme: Theme, for_export: bool) -> list[Key]:
    """Return every key that the scene may need. `unused_keys` names those to hide at present."""
    task, show, machine, sparse = scene.task, scene.show, scene.machine, scene.on_smo
    name_classes = for_export or scene.label_name or any(len(name) > 1 for name in scene.classes)
    has_classes = task in (Task.CLASSIFY, Task.FEATURES)
    keys = class_keys(scene, theme, _plotted_classes(scene)) if name_classes and has_classes else []
    is_diagonal = scene.along_f and task == Task.REGRESS
    line_name, line_term = ("exact prediction", "curve") if is_diagonal else _LINES[task]
    line = marks.threshold_stroke(theme) if scene.active_threshold else Stroke(theme.ink, 2.5)
    keys.append(Key(line, line_name, line_term))
    if task == Task.FEATURES:
        return [
            *keys,
            Key(Stroke(theme.accent, 2), "positive score", "component"),
            Key(Stroke(theme.muted, 2, (3, 3)), "negative score", "component"),
        ]
    has_band = task == Task.CLASSIFY or (task == Task.REGRESS and sparse)
    if show.margins and scene.one_function and has_band:
        name = machine.margin_lines[1] or ("margin" if sparse else "f = ±1")
        term = "f" if not sparse else "tube" if task == Task.REGRESS else "margin"
        keys.append(Key(Stroke(theme.muted, 1.5, (4, 3)), name, term))
    if show.support and sparse:
        keys.append(Key(marks.free_ring(theme, 13), "support vector", "support-vector"))
        if machine.boxed and np.isfinite(scene.options.C):
            keys.append(Key(marks.bounded_ring(theme, 13), _BOUNDED, "bounded"))
    if task == Task.CLASSIFY:
        keys.append(Key(marks.error_cross(theme, 10), _ERROR, "training-error"))
    elif task == Task.NOVELTY:
        keys.append(Key(marks.error_cross(theme, 10), _OUTLIER, "outlier"))
    if scene.tunable and (scene.tests or show.shows_part):
        name, term = "test point", "test-error"
        if show.shows_part:
            name, term = "validation point", "cross-validation"
        keys.append(Key(marks.test_markers(theme, 9)[-1], name, term))
    if scene.probe and (scene.axes or scene.wide):
        keys.append(
            Key(Marker("diamond", 12, theme.paper, Stroke(theme.ink, 1.5)), "new case", "probe")
        )
    if show.bayes and has_bayes(scene):
        keys.append(Key(marks.bayes_stroke(theme), "best possible", "bayes"))
    if scene.on_smo and not for_export:
        keys += step_keys(scene, theme)
    return keys


def step_keys(scene: Scene, theme: Theme) -> list[Key]:
    """Return the keys for the marks that appear only while the solver is on its way."""
    return [
        Key(pushes.push_symbol(scene, theme), _PUSH, "push"),
        Key(marks.working_ring(theme, 13), _WORKING, "step"),
        Key(marks.before_stroke(theme), _BEFORE, "before"),
    ]


def has_working_set(frame: Frame) -> bool:
    """Tell whether the points of the solver's step are ringed."""
    return frame.step is not None and not (frame.timeline.finished or frame.timeline.is_fast)


def unused_keys(scene: Scene, frame: Frame | None, keys: list[Key]) -> frozenset[Key]:
    """Return the keys whose marks are not in the picture."""
    absent, withheld = _absent_marks(frame), () if scene.show.answer else _TERMS_OF_THE_ANSWER
    marks = (key for key in keys if key.label not in scene.classes)  # One may be called "outlier".
    return frozenset(key for key in marks if key.label in absent or key.term in withheld)


def _absent_marks(frame: Frame | None) -> frozenset[str]:
    if frame is None or frame.report is None:
        return frozenset((_BOUNDED, _ERROR, _OUTLIER, _WORKING, _BEFORE, _PUSH))
    report = frame.report
    has_errors = report.wrong.any() or (frame.test_scores and frame.test_scores.wrong.any())
    is_used = {
        _BOUNDED: report.bounded.any(),
        _ERROR: has_errors,
        _OUTLIER: has_errors,
        _WORKING: has_working_set(frame),
        _PUSH: pushes.opacity_while_solving(frame) and report.support.any(),
        _BEFORE: frame.trail or (frame.before and frame.before.field.boundary),
    }
    return frozenset(label for label, used in is_used.items() if not used)
