"""After any edit, a view drawn from the results that it keeps equals one that is drawn afresh."""

import sys
from collections import defaultdict
from dataclasses import fields, replace
from functools import partial
from inspect import signature
from itertools import product

import pytest

from svmstudio.classroom.editor import variant_editor
from svmstudio.classroom.marking import answer_panel
from svmstudio.classroom.panels import course_browser
from svmstudio.classroom.text import answers
from svmstudio.scene.document.geometry import Plane
from svmstudio.scene.document.parts import Part, only
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import DisplayOptions
from svmstudio.scene.engine.frame import Frame, Watching
from svmstudio.scene.engine.jobs import Hint, Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.report import Report
from svmstudio.scene.validation import curves, importance, nested, path, search_axes
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.solution import Solution
from svmstudio.views.evaluate import rivals
from svmstudio.views.evaluate.maths import capacity, learning_curve, noise, other_samples
from svmstudio.views.solver import race as race_view
from svmstudio.views.solver.maths import race
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.changes import Change
from tests.support.states import state_with
from tests.views import freshness
from tests.views.freshness import DRAWINGS, EDITS, SCENE_EDITS, SCENES, Runner, differences

SOLVED = (Change, Fitted, Frame, Report, Solution)


@pytest.fixture
def session(qapp, monkeypatch):
    """A session with no window, whose experiments are as small as they can be."""
    first_rival = dict([next(iter(rivals._JOBS.items()))])
    for owner, name, value in (
        (search_axes.penalty_axis, "__defaults__", (3,)),
        (search_axes.kernel_axis, "__defaults__", (2,)),
        (curves, "_N_VALUES", 3),
        (curves, "_MAX_WORK", 1_000_000),
        (importance, "REPEATS", 1),
        (nested, "INNER_FOLDS", 2),
        (path, "_FIRST_PASS_SIZE", 3),
        (path, "_PASSES", 1),
        (race, "_RETIMINGS", 0),
        (race_view, "_numbers", lambda lane: (lane.outcome,)),  # No two timings agree.
        (capacity, "N_ROUNDS", 1),
        (learning_curve, "N_REPEATS", 2),
        (learning_curve, "_N_SIZES", 2),
        (learning_curve, "_FRESH_SIZES", (30, 30)),
        (noise, "_N_REPEATS", 1),
        (noise, "NOISE_COUNTS", (0, 1)),
        (other_samples, "N_SAMPLES", 2),
        (rivals, "_JOBS", first_rival),
        (rivals, "RIVALS", tuple(first_rival)),
    ):
        monkeypatch.setattr(owner, name, value)
    session = Session(Scene(), state_with(watching=Watching.INSTANT))
    session.screen_viewport = lambda scene: Viewport(scene.view, 120, 100)
    yield session
    session.close()


def edited(session, scene, is_wanted=lambda drawing, asked: True, edits=EDITS):
    """Make each edit in turn. Yield it with each drawing, and what that asked for before it."""
    first, before = freshness.first_scene(scene), dict.fromkeys(DRAWINGS)
    for edit in edits:
        freshness.start(session, first)
        for drawing, asked in before.items():
            if asked is not None and not is_wanted(drawing, asked):
                continue
            # The scene has been solved again, so what is made from its solution is new.
            if asked is None or any(
                isinstance(value, SOLVED) for _, inputs, _ in asked for value in inputs
            ):
                (runner := Runner(earlier=asked or ())).draw(session, drawing)
                before[drawing] = runner.asked[len(asked or ()) :]
        if freshness.apply(session, edit):
            yield from (
                (edit, drawing, asked)
                for drawing, asked in before.items()
                if is_wanted(drawing, asked)
            )


@pytest.mark.parametrize("scene", SCENES)
def test_no_edit_leaves_a_drawing_stale(session, scene):
    wrong = defaultdict(list)
    for edit, drawing, asked in edited(session, scene):
        kept = (runner := Runner(earlier=asked)).draw(session, drawing)
        if len(runner.asked) > len(asked):
            fresh = Runner(freshness.with_whole_scene).draw(session, drawing)
            if differences(kept, fresh):
                wrong[drawing, _missing_parts(session, drawing, fresh)].append(edit)
    assert not wrong, "\n".join(
        f"{drawing!r} is wrong after {edits[:3]}. Add to its job's `reads`: {parts}."
        for (drawing, parts), edits in wrong.items()
    )


def _missing_parts(session, drawing, fresh):
    """Name the fewest further parts with which the drawing's jobs give the fresh drawing."""

    def is_enough(parts):
        def widened(job, inputs):
            return replace(job, reads=None if job.reads is None else job.reads | parts), inputs

        return not differences(Runner(widened).draw(session, drawing), fresh)

    needed = ~Part.DATA
    if not is_enough(needed):
        return "nothing, since no part holds what it reads. Give that as an input"
    for part in Part:
        needed = needed & ~part if is_enough(needed & ~part) else needed
    return str(needed) if needed else "nothing, since a Hint changes its result"


def declared_jobs():
    """Return every job that a module declares, by itself or in a dictionary."""
    modules = [module for name, module in sys.modules.items() if name.startswith("svmstudio.")]
    values = [value for module in modules for value in vars(module).values()]
    values += [each for value in values if isinstance(value, dict) for each in value.values()]
    return {value for value in values if isinstance(value, Job)}


def _name(job):
    """Jobs that do the same work on the same parts, such as the rivals, stand for each other."""
    return f"{job.work.__module__.rpartition('.')[2]}.{job.work.__name__}", job.reads


def _removals(job, inputs):
    """Name each input that could be taken out of a job's key: a part, or a position."""
    positions = [k for k, value in enumerate(inputs) if not isinstance(value, Hint)]
    return {(_name(job), removed) for removed in (*(job.reads or ()), *positions)}


def _without(removal, job, inputs):
    name, removed = removal
    if _name(job) != name:
        return job, inputs
    if isinstance(removed, Part):
        return replace(job, reads=job.reads & ~removed), inputs
    value = inputs[removed]
    value = only(value, job.reads) if isinstance(value, Scene) and job.reads is not None else value
    return job, (*inputs[:removed], Hint(value), *inputs[removed + 1 :])


def _is_noticed(session, drawing, asked, removal, right):
    earlier = () if isinstance(removal[1], Part) else asked
    try:
        return differences(
            Runner(partial(_without, removal), earlier).draw(session, drawing), right
        )
    except Exception:
        return True


def _text(removal):
    (work, _), removed = removal
    return f"{work} {getattr(removed, 'name', removed)}"


# Each of these changes only when another input of its job does, so its removal changes nothing.
IMPLIED = {
    # Each choice of this input has a job of its own.
    "error_curves._curves 1", "live_numbers._slow_number 0", "rivals.judge_rival 1",
    # These come from one solve, and so are all new together.
    "effects.describe_removal 0", "effects.describe_removal 1", "effects.describe_removal 2",
    "explanations._trouble 0", "explanations._trouble 1", "live_numbers._slow_number 2",
    "lift._sheet 0", "features._write 0", "worked._work_out 1",
    "probability_field.probability_field 1", "probability_field.probability_field 2",
}  # fmt: skip
# One case is enough for each removal, and most have one among these, so they are tried first.
TELLING_EDITS = (
    "move a point", "select another point", "zoom", "along f, or a slice", "clusters", "many edits",
    "pin", "another sample",
)  # fmt: skip


def test_that_check_fails_if_any_input_is_removed_from_any_key(session):
    removals, noticed = set(), set()

    def waiting(drawing, asked):
        own = {each for job, inputs, _ in asked for each in _removals(job, inputs)}
        removals.update(own)
        return {each for each in own - noticed if _text(each) not in IMPLIED}

    for edits, scene in product((TELLING_EDITS, EDITS), SCENES):
        for _, drawing, asked in edited(session, scene, waiting, edits):
            right = (runner := Runner(earlier=asked)).draw(session, drawing)
            tried = waiting(drawing, runner.asked)
            noticed |= {r for r in tried if _is_noticed(session, drawing, asked, r, right)}
    assert {_text(each) for each in removals - noticed} == IMPLIED
    # These read files, steps and hand-ins, not the scene, and have tests of their own.
    of_lessons = course_browser._COVERS, answers._ANSWER_KEY, variant_editor._SURVEY
    of_scenes = declared_jobs() - {*of_lessons, answer_panel._SHEET}
    with_inputs = (job for job in of_scenes if signature(job.work).parameters)
    assert {name for name, _ in removals} == set(map(_name, with_inputs))


def test_jobs_that_share_a_kind_do_the_same_work():
    works = {(job.kind, job.work) for job in declared_jobs()}
    assert len(works) == len({kind for kind, _ in works})


def test_the_edits_change_every_field_of_a_scene():
    changed = set()
    for first in map(freshness.first_scene, SCENES):
        for scene in (edit(first) for edit in SCENE_EDITS.values()):
            for old, new in ((first, scene), (first.show, scene.show), (first.plane, scene.plane)):
                values = ((f.name, getattr(old, f.name), getattr(new, f.name)) for f in fields(old))
                changed |= {name for name, before, after in values if before is not after}
    assert changed == {f.name for record in (Scene, DisplayOptions, Plane) for f in fields(record)}
