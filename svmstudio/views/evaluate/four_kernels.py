"""Show four kernels side by side, on the present points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from svmstudio.base import Sliced, count
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.validation.comparison import TunedKernel
from svmstudio.scene.validation.varying import marked_as_compared_on_tests
from svmstudio.svm.kernels import featured_kernels
from svmstudio.svm.machines.options import Options, Task
from svmstudio.views import examples
from svmstudio.views.evaluate.kernel_contest import (
    comparison_of,
    tuned_kernels,
    tuning_button,
    use_tuned,
)
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, on_scene
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.plot_jobs import FRAME_PARTS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.words.phrases import joined
from svmstudio.workbench.words.troubles import Trouble


def _four_frames(scene: Scene, tuned: Sequence[Options] = ()) -> Sliced[list[Frame]]:
    frames, settings = [], {options.kernel.name: options for options in tuned}
    for name in featured_kernels():
        other = edits.set_kernel(replace(scene, threshold=0.0), edits.kernel_named(scene, name))
        other = replace(other, requested_options=settings.get(name, other.requested_options))
        frames.append((yield from final_frame(other, tile_viewport(scene, 330))))
    return frames


# A threshold suits only the kernel for which it was chosen, so all are compared without one.
_READS = (FRAME_PARTS | Part.TESTS | Part.CLUSTERS) & ~Part.THRESHOLD
_FRAMES = Job("kernels", _four_frames, reads=_READS)
_TUNED_FRAMES = replace(_FRAMES, kind="tuned kernels")


def _work(session: Session) -> JobResult | Trouble:
    if tuned := tuned_kernels(session):
        settings = [each.options for each in tuned.values()]
        return session.jobs.ask(_TUNED_FRAMES, session.scene, settings)
    return on_scene(_FRAMES)(session)


def _title(frame: Frame, tuned: TunedKernel | None, notation: str) -> tuple[str, ...]:
    name = model_name(frame.scene, notation, brief=True)
    if tuned is None:
        return name, summary_text(frame)
    error, spread = (error_text(x, frame.scene.task) for x in (tuned.error, tuned.standard_error))
    return name, f"{error} ± {spread}", model_name(frame.scene, notation)


def _draw(context: ChartContext, frames: list[Frame]) -> Plot:
    scene, kernel = context.session.scene, context.session.scene.options.kernel
    tiles = [Tile(f.scene, f.report, f.field, str(f.error or "")) for f in frames]
    tuned = tuned_kernels(context.session)
    titles = [
        _title(f, tuned.get(f.scene.options.kernel.name), scene.show.notation) for f in frames
    ]
    present = featured_kernels().index(kernel.name) if kernel.featured else None
    return tiles_chart(context, tiles, titles, present, max_lines=2)


def _is_solved(frame: Frame) -> bool:
    return frame.report is not None and frame.report.fitted.converged


def summary_text(frame: Frame) -> str:
    metrics, task = frame.metrics, frame.scene.task
    if metrics is None:
        return ""
    if not _is_solved(frame):
        return "did not converge"
    if metrics.test_error is not None:
        return f"test error {error_text(metrics.test_error, task)}"
    if task == Task.REGRESS:
        return f"typical error {error_text(metrics.training_error, task)}"
    if task == Task.FEATURES:
        return ""
    return count(metrics.n_errors, "outlier" if task == Task.NOVELTY else "error")


def _use_kernel(session: Session, pointer: Pointer) -> None:
    if pointer.target is None:
        return
    name = featured_kernels()[pointer.target]
    if tuned := tuned_kernels(session).get(name):
        use_tuned(session, tuned)
    elif _is_best_by_tests(session, pointer.target):
        session.edit("Choose a kernel", partial(_chosen_by_tests, name=name))
    else:
        editing.set_kernel(session, name)


def _is_best_by_tests(session: Session, index: int) -> bool:
    frames = session.jobs.ask(_FRAMES, session.scene).value or []
    errors = [each.metrics and each.metrics.test_error for each in frames]
    known = {error for error in errors if error is not None}
    return len(known) > 1 and errors[index] == min(known)


def _chosen_by_tests(scene: Scene, name: str) -> Scene:
    chosen = edits.set_kernel(scene, edits.kernel_named(scene, name))
    return marked_as_compared_on_tests(chosen, "kernel")


def _contest_finding(result: JobResult, task: Task) -> Finding:
    if result.error:
        return Finding("The kernels were not tuned", result.error, is_stopped=result.is_stopped)
    if not result.done:
        return Finding("Tuning each kernel…")
    if (best := result.value.best) is None:
        return Finding("No kernel has a solution at any setting that was tried")
    winners = [
        each.options.kernel.title for each in result.value.results if each.error == best.error
    ]
    return Finding(
        f"Once tuned, {joined(winners)} {'has' if len(winners) == 1 else 'share'} the lowest "
        f"validation error, {error_text(best.error, task)}",
        "Each picture gives its validation error ± the standard error. A smaller lead than that "
        "may be luck.",
    )


def _find(session: Session, frames: list[Frame]) -> Finding:
    if comparison := comparison_of(session):
        return _contest_finding(comparison, session.scene.task)
    scene = frames[0].scene
    solved = [
        (each.scene.options.kernel.title, each.metrics)
        for each in filter(_is_solved, frames)
        if each.metrics
    ]
    if not (scene.tunable and solved):
        return Finding(
            f"{len(solved)} of the {len(frames)} kernels have a solution",
            "Each uses its own last settings.",
        )
    has_tests = all(metrics.test_error is not None for _, metrics in solved)
    errors = {
        name: metrics.test_error
        if metrics.test_error is not None and has_tests
        else metrics.training_error
        for name, metrics in solved
    }
    best = [name for name, error in errors.items() if error == min(errors.values())]
    kind = "test" if has_tests else "training"
    caution = "" if has_tests else "That need not carry over to new points. "
    return Finding(
        f"{joined(best)} {'has' if len(best) == 1 else 'share'} the lowest {kind} error",
        f"{caution}For a fair contest, tune each kernel first.",
    )


FOUR_KERNELS = Section(
    name="kernels",
    lock="tuning",
    title="Kernels",
    question="Which kernel should I use?",
    keywords=(
        "compare best better different another other linear polynomial rbf sigmoid side by side"
    ),
    hint="Click one to use it.",
    lesson="kernels",
    example=examples.MOONS,
    work=_work,
    find=_find,
    draw=_draw,
    tallness=0.9,
    press=_use_kernel,
    controls=lambda session: shown_when(
        session,
        tuning_button(session),
        lambda: session.scene.tunable and not session.state.staging.limits_controls,
    ),
)
