"""Draws every view after every kind of edit, with its jobs run at once on this thread."""

import dataclasses
import math
from collections import defaultdict, deque
from dataclasses import replace
from functools import cache, partial, reduce

import numpy as np
import pandas as pd

from svmstudio.base import InputError
from svmstudio.classroom.text import live_numbers
from svmstudio.classroom.text.pages import drawings_of
from svmstudio.course.format.course import course_lesson
from svmstudio.course.format.staging import CURVES_OF_KERNEL
from svmstudio.course.rules.measures import MEASURES
from svmstudio.data.columns import reloading
from svmstudio.data.samples.samples import with_sample
from svmstudio.scene.document import edits, priors
from svmstudio.scene.document.experiment import Experiment, ExperimentTable, Varied
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.recipe import values_of
from svmstudio.scene.document.scene import Same, Tests
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.engine.jobs import Hint, JobRequest
from svmstudio.svm.kernels import Linear, Polynomial, Rbf
from svmstudio.svm.kernels.laplacian import Laplacian
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.views.evaluate import kernel_contest
from svmstudio.views.evaluate.error_curves import CURVES
from svmstudio.views.explain import explanations, worked
from svmstudio.views.kernel.features import FEATURES
from svmstudio.views.table import VIEWS
from svmstudio.workbench.canvas.layers import canvas_plot
from svmstudio.workbench.charts.view import ChartContext
from svmstudio.workbench.commands import guiding
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.state import ChartState, PointerState
from tests.support.scenes import sample, scene_of
from tests.support.tables import patients, scene_of_table
from tests.support.waiting import until


def _with_everything_shown(scene):
    show = replace(scene.show, bayes=True, ghost=True, bump=True, probability=True)
    probe = tuple(scene.points[2].tolist())
    experiment = Experiment((Varied("C", (0.5, 4.0)),), folds=2)
    return replace(
        scene, show=show, probe=probe, validation=Validation(folds=2), experiment=experiment
    )


def _pictures():
    """Three classes of pictures of 3 by 3 pixels."""
    rng = np.random.default_rng(0)
    labels = np.arange(24) % 3
    table = pd.DataFrame(rng.normal(labels[:, None] / 2, 1, (24, 9)).round(2)).add_prefix("pixel")
    return scene_of_table(
        table.assign(label=np.array(list("abc"))[labels]).to_csv(index=False), "all"
    )


def _small_integers():
    points = [
        [0, 0],
        [1, 0],
        [0, 1],
        [1, 2],
        [4, 4],
        [5, 3],
        [4, 6],
        [6, 5],
        [0, 7],
        [1, 8],
        [-1, 8],
        [0, 9],
    ]
    scene = scene_of(points, np.arange(12) // 4, kernel=Linear(), C=math.inf)
    return edits.set_focus(scene, (0, 1))


def _overlapping_hulls():
    scene = sample("clusters", 18, kernel=Linear(), C=math.inf)
    return edits.set_focus(replace(scene, labels=np.arange(18) // 6, sample_spec=None), (1, 2))


def _patients(**choice):
    table = patients(30).drop(columns=["id", "seen on"])
    table.loc[4, "pulse"] = np.nan
    return scene_of_table(table.to_csv(index=False), fill_missing=True, **choice)


def _tuned(scene, name="C"):
    tuned = {name: values_of(scene.options)[name]}
    return replace(scene, recipe=replace(scene.recipe, tuned=tuned))


def _rare_class():
    """Tuning by the balanced error chooses another setting here."""
    rng = np.random.default_rng(1)
    labels = np.arange(32) % 4 == 0
    table = pd.DataFrame(rng.normal(labels[:, None] * 0.8, 1, (32, 3)).round(2)).add_prefix("v")
    return scene_of_table(
        table.assign(label=np.where(labels, "yes", "no")).to_csv(index=False), "all"
    )


SCENES = {
    "a curved boundary": lambda: sample("imbalanced", 40, kernel=Rbf(0.8), C=3.0),
    "a drawn line": lambda: replace(
        sample("separable", 16, kernel=Linear()), guess=((0, -1), (0.5, 1))
    ),
    "one pair of classes": _small_integers,
    "no solution": _overlapping_hulls,
    "a tuned table": lambda: _tuned(_rare_class()),
    "a slice": lambda: edits.set_plane(
        _tuned(_patients(features="age,pressure,pulse"), "gamma"), along_f=False
    ),
    "pictures in a slice": lambda: edits.set_plane(_pictures(), along_f=False),
    "a regression": lambda: _patients(features="pressure,pulse", label="age"),
    "components": lambda: edits.set_plane(
        edits.set_task(_patients(features="age,pressure,pulse"), Task.FEATURES), along_f=False
    ),
    "novelty": lambda: sample("clusters", 18, model="one-class", kernel=Rbf(2.0), nu=0.2),
}


def _changed(**changes):
    return partial(replace, **changes)


def _flip_the_switches(scene):
    show = scene.show
    # The two that have an edit of their own would hide the others' effects.
    flags = {name: value for name, value in vars(show).items() if isinstance(value, bool)}
    switches = {name: not on for name, on in flags.items() if name not in ("answer", "clusters")}
    return replace(scene, snap=True, show=replace(show, notation="gamma", **switches))


def _describe(scene):
    """Change the names, and what else is only said about the data."""
    return replace(
        scene, title="Other", notes="A note.", label_name="kind", source=None, sample_spec=None,
        dataset_id=object(), classes=tuple(name * 2 for name in scene.classes),
        axes=tuple(f"{name}2" for name in scene.axis_names),
    )  # fmt: skip


def _focus(scene):
    pair = (0, 2) if scene.many_classes else None
    return replace(scene, focus=pair, component=1)


def _kernel_setting(scene):
    kernel = scene.options.kernel
    return edits.set_kernel(scene, Rbf(6 * kernel.gamma)) if isinstance(kernel, Rbf) else scene


def _penalty(scene):
    return edits.set_options(scene, C=0.05, nu=0.6)


def _other_kernels(scene):
    return edits.set_kernel(edits.set_kernel(scene, Polynomial(degree=4)), scene.options.kernel)


def _machine(scene):
    if scene.task == Task.CLASSIFY:
        return edits.set_options(scene, class_weight={0: 0.2, 1: 4.0})
    return edits.set_options(scene, epsilon=4.0, components=2, tol=0.4)


def _studies(scene):
    return edits.set_study(scene, neighbours=1, labelled_points=2, dimensions=1, trial_w=(1.0, 1.0))


def _show(name, value):
    return lambda scene: edits.set_shown(scene, name, value)


def _hold_out(scene):
    return reloading.hold_out(scene) if scene.tunable else scene


SCENE_EDITS = {
    "move a point": lambda s: edits.move_points(s, np.array([1]), s.points[[1]] * 0.5 + 0.25),
    "delete points": lambda s: edits.delete_points(s, np.array([3, 5])),
    "add copies": lambda s: priors.with_copies(s, np.arange(2), 0, False),
    "rename everything": _describe,
    "another sample": lambda s: (
        with_sample(s, replace(s.sample_spec, noise=1.0)) if s.sample_spec else s
    ),
    "standardise": lambda s: edits.set_scale(s, Scale.NONE if s.scaling else Scale.STANDARD),
    "weigh an axis": lambda s: priors.set_axis_weight(s, 0, 3.0),
    "another kernel": lambda s: edits.set_kernel(s, Laplacian()),
    "a polynomial kernel": lambda s: edits.set_kernel(s, Polynomial(degree=2)),
    "the kernel's setting": _kernel_setting,
    "an earlier kernel": _other_kernels,
    "the penalty": _penalty,
    "the machine's options": _machine,
    "tune": _tuned,
    "the focus": _focus,
    "hold out": _hold_out,
    "add test points": lambda s: replace(
        s, tests=Tests(s.points[::2] * 1.7, s.labels[::2], "a file")
    ),
    "the folds": _changed(validation=Validation(folds=3, seed=4)),
    "the balanced error": _changed(balanced=True),
    "the threshold": _changed(threshold=0.7),
    "move the new case": lambda s: replace(s, probe=tuple(s.points[-1].tolist())),
    "draw another line": lambda s: replace(s, guess=((-1, 0), (1, 0.3))) if s.guess else s,
    "pin": lambda s: replace(s, pinned=_penalty(replace(s, pinned=None))),
    "zoom": lambda s: replace(
        s, view=s.view.zoomed(1.5, s.view.centre), plane=replace(s.plane, zoom=Rect())
    ),
    "other axes": lambda s: edits.set_plane(s, columns=(2, 0)) if s.wide else s,
    "move the slice": lambda s: edits.set_plane(s, through=tuple(s.points[4].tolist())),
    "along f, or a slice": lambda s: edits.set_plane(s, along_f=not s.plane.along_f),
    "the studies": _studies,
    "the switches": _flip_the_switches,
    "clusters": _show("clusters", True),
    "hide the answer": _show("answer", False),
    "another eigenfunction": _show("eigenfunction", 2),
    "another fold": _show("fold", 1),
    "fewer rows": _show("size", 9),
    "given folds": lambda s: replace(
        s, given_folds=np.arange(len(s.points)) % 2, validation=Validation("given")
    ),
    "another experiment": lambda s: replace(s, experiment=replace(s.experiment, folds=3)),
    "keep a table": lambda s: replace(s, kept_tables=(ExperimentTable(s.experiment, {}),)),
}


def _together(*names):
    return lambda scene: reduce(lambda each, name: SCENE_EDITS[name](each), names, scene)


# Some parts matter only beside others, such as test points on a plot along f.
_MANY = ("add test points", "the folds", "the balanced error", "the threshold", "move the new case")
SCENE_EDITS |= {
    "many edits": _together(*_MANY),
    "many edits, in the other plane": _together(
        *_MANY, "along f, or a slice", "a polynomial kernel"
    ),
    "many edits, and the focus": _together(*_MANY, "the focus", "the machine's options"),
}


def _write_a_lesson(session, name):
    session.set_authoring(draft=course_lesson(name), step_index=0)


STATE_EDITS = {
    "select another point": lambda session: session.select([7]),
    "select two points": lambda session: session.select([2, 7]),
    "the views' settings": lambda session: session.set_charts(
        settings={CURVES_OF_KERNEL: True, worked._SHOWS_STEPS: True}
    ),
    "another lesson": partial(_write_a_lesson, name="dual"),
    "another size": lambda session: setattr(session, "chart_size", (900, 420)),
}
EDITS = [*SCENE_EDITS, *STATE_EDITS]


def first_scene(name):
    scene = _with_everything_shown(SCENES[name]())
    return replace(scene, pinned=scene)


def _chart(view, session):
    if not (view.applies(session.scene) and view.may_be_shown(session.scene)):
        return None
    context = ChartContext(session, session.theme, session.chart_size)
    return view.finding(session), view.plot(context) if view.draw else None


def _main_plot(session, view=None):
    return (
        None
        if view and not view.applies(session.scene)
        else canvas_plot(session, view, session.theme)
    )


def _showing(draw, state=None, **shown):
    """Return a drawing with other switches. Some exclude each other, so each needs a turn."""

    def draw_so(session):
        scene, usual = session.scene, session.state
        unset = {name: value for name, value in shown.items() if not getattr(scene.show, name)}
        session.history.scene = replace(scene, show=replace(scene.show, **unset))
        session.state = replace(usual, **(state or {}))
        try:
            return draw(session)
        finally:
            session.history.scene, session.state = scene, usual

    return draw_so


def _if_tunable(draw):
    return lambda session: draw(session) if session.scene.tunable else None


def _page(section, session):
    return section.result(session) if section.applies(session.scene) else None


def _numbers(session):
    slow = [name for name, measure in MEASURES.items() if measure.is_slow]
    return [live_numbers.live_number(session, name) for name in slow]


def _lesson_text(session):
    step = session.state.authoring.step
    return drawings_of(session), live_numbers.earlier_numbers(session, step)


SECTIONS = [section for view in VIEWS for section in view.sections]
DRAWINGS = {
    **{view.name: partial(_chart, view) for view in SECTIONS},
    **{
        f"the layer of {view.name}": partial(_main_plot, view=view)
        for view in SECTIONS
        if view.layer
    },
    "the curves of the kernel": _showing(
        partial(_chart, CURVES), {"charts": ChartState(settings={CURVES_OF_KERNEL: True})}
    ),
    "the main plot": _main_plot,
    "probabilities": _showing(_main_plot, {"pointer": PointerState()}),
    "an eigenfunction": _showing(_main_plot, eigenfunction=1),
    "a fold": _showing(_main_plot, fold=0),
    "a smaller training set": _showing(_main_plot, size=12),
    "the tuned kernels": _if_tunable(kernel_contest._request),
    "the worked page": partial(_page, worked.WORKED),
    "the features' page": partial(_page, FEATURES),
    "the last change": explanations.last_change,
    "the trouble": explanations.trouble,
    "the removal": explanations.removal,
    "a lesson's numbers": _numbers,
    "a lesson's text": _lesson_text,
}


def _settle(session):
    session.sync()
    until(lambda: session.settled)
    guiding.notice_changes(session)


def start(session, scene):
    """Bring the session to a scene, by way of an edit that the Summary can describe."""
    session.chart_size = 600, 500
    session.set_charts(settings={})
    _write_a_lesson(session, "margin")
    is_solved = session.scene.problem_key == scene.problem_key
    for each in (scene,) if is_solved else (edits.set_options(scene, C=0.5, nu=0.3), scene):
        session.history.scene = each
        session.set_pointer(selection=np.array([0]))
        _settle(session)


def apply(session, edit):
    """Make an edit, and return False if it means nothing for this scene."""
    scene = session.scene
    if edit in STATE_EDITS:
        STATE_EDITS[edit](session)
    else:
        session.history.scene = SCENE_EDITS[edit](scene)
    _settle(session)
    return edit in STATE_EDITS or session.scene is not scene


def _finished(request):
    work, value = request.start(), None
    try:
        while True:
            value = value if (part := next(work)) is None else part
    except StopIteration as stop:
        return JobResult(value if stop.value is None else stop.value, done=True)
    except InputError as error:
        return JobResult(done=True, error=str(error))


_RECENT = defaultdict(partial(deque, maxlen=4))
forget_results = _RECENT.clear


def _result_of(job, inputs):
    """Run a job, unless another drawing has just given it the same key and the very same hints."""
    request = JobRequest(job, inputs)
    key = request.key[1:], [Same(each.value) for each in inputs if isinstance(each, Hint)]
    recent = _RECENT[job.work, job.reads]
    if (result := next((r for other, r in recent if other == key), None)) is None:
        recent.appendleft((key, result := _finished(request)))
    return result


class Runner:
    """Stands in for the job manager, and keeps the results of the jobs that it has run."""

    def __init__(self, change=lambda job, inputs: (job, inputs), earlier=()):
        self._change, self.asked = change, list(earlier)
        """Each job that has been asked for, with its inputs and its result."""

    def draw(self, session, drawing):
        """The drawing is a name in `DRAWINGS`, or a function of the session."""
        session.jobs.ask = self._ask
        with np.errstate(all="ignore"):
            return flattened(DRAWINGS.get(drawing, drawing)(session))

    def _key(self, job, inputs):
        return JobRequest(*self._change(job, inputs)).key[1:]

    def _ask(self, job, *inputs):
        key = self._key(job, inputs)
        kept = (r for j, i, r in reversed(self.asked) if j is job and self._key(j, i) == key)
        result = next(kept, None) or _result_of(*self._change(job, inputs))
        self.asked.append((job, inputs, result))
        return result


def with_whole_scene(job, inputs):
    return replace(job, reads=None), inputs


@cache
def _fields_of(kind):
    return dataclasses.is_dataclass(kind) and [field.name for field in dataclasses.fields(kind)]


def flattened(value):
    """Return the plain values inside a drawing, in a fixed order."""
    values, waiting = [], [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list | tuple):
            waiting += value[::-1]
        elif isinstance(value, dict):
            waiting += reversed(value.items())
        elif names := _fields_of(type(value)):
            waiting += [getattr(value, name) for name in reversed(names)]
        elif not callable(value):
            values.append(value)
    return values


def differences(first, second):
    """Return the parts of two drawings that differ by more than rounding."""

    def is_same(a, b):
        if not isinstance(a, np.ndarray | float) or not isinstance(b, np.ndarray | float):
            return type(a) is type(b) and a == b
        if np.shape(a) != np.shape(b):
            return False
        is_equal = a == b if type(a) is type(b) is float else (a == b).all()
        return is_equal or np.allclose(a, b, 1e-4, 1e-4, equal_nan=True)

    if len(first) != len(second):
        return [(len(first), len(second))]
    return [(a, b) for a, b in zip(first, second, strict=True) if a is not b and not is_same(a, b)]
