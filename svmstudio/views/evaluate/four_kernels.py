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
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Pointer, Question, View, on_scene
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.plot_jobs import FRAME_PARTS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab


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
        (model_name(f.scene, scene.show.notation, brief=True), _summary_text(f)) for f in frames
    ]
    present = featured_kernels().index(kernel.name) if kernel.featured else None
    return tiles_chart(context, tiles, titles, present)


def _summary_text(frame: Frame) -> str:
    metrics, task = frame.metrics, frame.scene.task
    if metrics is None:
        return ""
    if metrics.test_error is not None:
        return f"test error {error_text(metrics.test_error, task)}"
    if task == Task.REGRESS:
        return f"typical error {error_text(metrics.training_error, task)}"
    if task == Task.FEATURES:
        return ""
    return count(metrics.n_errors, "outlier" if task == Task.NOVELTY else "training error")


def _use_kernel(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None:
        editing.set_kernel(session, featured_kernels()[pointer.target])


FOUR_KERNELS = View(
    name="kernels",
    tab=Tab.EVALUATE,
    title="Four kernels, side by side",
    caption="Each picture shows one kernel with the present C and its own last settings. For a "
    "fair contest, use “Tune each kernel” in the Evaluate tab.",
    hint="Click one to use it.",
    question=Question.KERNEL,
    work=on_scene(_FRAMES),
    draw=_draw,
    press=_use_kernel,
)
