"""Show the pinned model beside the present one."""

from dataclasses import replace
from functools import partial
from itertools import product

from PySide6.QtWidgets import QWidget

from svmstudio.base import Sliced
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_texts, in_one_line
from svmstudio.views.evaluate import tuning
from svmstudio.views.evaluate.four_kernels import summary_text
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.plot_jobs import FRAME_PARTS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.words.troubles import Remedy, Trouble

_PIN = Remedy("Pin this model", tuning.with_pin)


def _frame(scene: Scene) -> Sliced[Frame]:
    return final_frame(scene, tile_viewport(scene, 330))


_PINNED = Job("pinned tile", _frame, reads=FRAME_PARTS | Part.TESTS | Part.CLUSTERS)
_PRESENT = replace(_PINNED, kind="present tile")


def _work(session: Session) -> JobResult | Trouble:
    scene = session.scene
    if scene.pinned is None:
        return Trouble(
            "Pin this model, and then change anything. The two are shown side by side.", (_PIN,)
        )
    results = session.jobs.ask(_PINNED, scene.pinned), session.jobs.ask(_PRESENT, scene)
    frames = [result.latest for result in results]
    if not all(frames):
        return JobResult(error=results[0].error or results[1].error)
    if all(result.done for result in results):
        return JobResult(frames, done=True)
    return JobResult(earlier=frames, overdue=any(result.overdue for result in results))


def _find(_: Session, frames: list[Frame]) -> Finding:
    pinned, present = frames
    if pinned.scene.problem_key == present.scene.problem_key:
        return Finding(
            "Nothing has changed since you pinned it",
            "Move a point or change a setting, and compare the two.",
        )
    changes = [
        f"{now.caption.capitalize()}: {now.value}, and {before.value} before."
        for now, before in product(present.headlines(), pinned.headlines())
        if now.measures_same(before) and now.value != before.value
    ]
    task, old, new = present.scene.task, pinned.metrics, present.metrics
    if not (old and new and present.scene.tunable and pinned.scene.task == task):
        return Finding("The model has changed since you pinned it", " ".join(changes))
    kind, errors = "training", (old.training_error, new.training_error)
    if old.test_error is not None and new.test_error is not None:
        kind, errors = "test", (old.test_error, new.test_error)
    first, last = error_texts(task, *errors)
    trend = f"has stayed at {last}" if first == last else f"has gone from {first} to {last}"
    return Finding(f"Since you pinned it, the {kind} error {trend}", " ".join(changes))


def _draw(context: ChartContext, frames: list[Frame]) -> Plot:
    show = context.session.scene.show
    tiles = [
        Tile(replace(each.scene, show=show), each.report, each.field, str(each.error or ""))
        for each in frames
    ]
    titles = [
        (
            name,
            model_name(each.scene, context.session.scene.show.notation),
            summary_text(each),
            in_one_line(each.headlines()),
        )
        for name, each in zip(("Pinned", "Now"), frames, strict=True)
    ]
    return tiles_chart(context, tiles, titles, 1, own_points=True, max_lines=3)


def _unpin_button(session: Session) -> QWidget:
    unpin = button(
        "Unpin",
        "Forget the pinned model.",
        partial(session.edit, "Unpin", lambda scene: replace(scene, pinned=None)),
    )
    return shown_when(session, unpin, lambda: session.scene.pinned)


PINNED_MODEL = Section(
    name="pinned",
    title="Pinned",
    question="How does this model differ from an earlier one?",
    keywords="pin keep before after compare two",
    caption="The pinned boundary is also dotted on the main plot.",
    work=_work,
    find=_find,
    draw=_draw,
    tallness=1.5,
    controls=_unpin_button,
)
