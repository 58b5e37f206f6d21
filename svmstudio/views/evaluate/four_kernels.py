"""Show four kernels side by side, on the present points."""

from svmstudio.base import Sliced, count
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_text
from svmstudio.svm.kernels import featured_kernels
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.views.evaluate.kernel_table import kernel_table
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, on_scene
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.plot_jobs import FRAME_PARTS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.words.phrases import joined


def _four_frames(scene: Scene) -> Sliced[list[Frame]]:
    frames = []
    for name in featured_kernels():
        other = edits.set_kernel(scene, edits.kernel_named(scene, name))
        frames.append((yield from final_frame(other, tile_viewport(scene, 330))))
    return frames


_FRAMES = Job("kernels", _four_frames, reads=FRAME_PARTS | Part.TESTS | Part.CLUSTERS)


def _draw(context: ChartContext, frames: list[Frame]) -> Plot:
    scene, kernel = context.session.scene, context.session.scene.options.kernel
    tiles = [Tile(f.scene, f.report, f.field, str(f.error or "")) for f in frames]
    titles = [
        (model_name(f.scene, scene.show.notation, brief=True), summary_text(f)) for f in frames
    ]
    present = featured_kernels().index(kernel.name) if kernel.featured else None
    return tiles_chart(context, tiles, titles, present)


def summary_text(frame: Frame) -> str:
    metrics, task = frame.metrics, frame.scene.task
    if metrics is None:
        return ""
    if metrics.test_error is not None:
        return f"test error {error_text(metrics.test_error, task)}"
    if task == Task.REGRESS:
        return f"typical error {error_text(metrics.training_error, task)}"
    if task == Task.FEATURES:
        return ""
    return count(metrics.n_errors, "outlier" if task == Task.NOVELTY else "error")


def _use_kernel(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None:
        editing.set_kernel(session, featured_kernels()[pointer.target])


def _find(_: Session, frames: list[Frame]) -> Finding:
    scene, solved = (
        frames[0].scene,
        [(each.scene.options.kernel.title, each.metrics) for each in frames if each.metrics],
    )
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
    title="Kernels",
    question="Which kernel should I use?",
    keywords="compare best linear polynomial rbf sigmoid side by side",
    hint="Click one to use it.",
    lesson="kernels",
    example=examples.MOONS,
    work=on_scene(_FRAMES),
    find=_find,
    draw=_draw,
    tallness=0.9,
    press=_use_kernel,
    controls=lambda session: shown_when(
        session,
        kernel_table(session),
        lambda: session.scene.tunable and not session.state.staging.limits_controls,
    ),
)
