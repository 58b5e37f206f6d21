"""Show the pictures that the model gets wrong, if the features are pixels."""

from svmstudio.base import shortened
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.scoring import HoldoutScores
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.maths.mistakes import Mistake, find_mistakes
from svmstudio.workbench.charts.view import ChartContext, View
from svmstudio.workbench.drawing.pixel_pictures import GalleryItem, gallery_chart
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.state import Tab


def _mistake_item(scene: Scene, mistake: Mistake) -> GalleryItem:
    true = scene.classes[mistake.label]
    predicted = "other" if mistake.predicted is None else scene.classes[mistake.predicted]
    name = "A test point" if mistake.row is None else f"Point {mistake.row + 1}"
    error = f"It is {shortened(true, 40)}, and was taken for {shortened(predicted, 40)}."
    caption = f"{shortened(true, 3)} → {shortened(predicted, 3)}"
    return GalleryItem(mistake.point, mistake.label, caption, (name, error), mistake.row)


def _gallery(
    scene: Scene, report: Report, scores: HoldoutScores | None
) -> tuple[Scene, list[GalleryItem], int]:
    items = [_mistake_item(scene, mistake) for mistake in find_mistakes(scene, report, scores)]
    return scene, items, int(report.wrong.sum()) + (int(scores.wrong.sum()) if scores else 0)


_GALLERY = Job("mistakes", _gallery, reads=Part.DATA)


def _work(context: ChartContext) -> JobResult | str:
    frame = context.session.frame
    if frame is None or frame.report is None:
        return "There is no solution to show."
    scores = frame.test_scores
    if not (frame.report.wrong.any() or (scores and scores.wrong.any())):
        advice = "" if scores else " Set some points aside to test it."
        return f"The model makes no mistake on these points.{advice}"
    return context.session.jobs.ask(_GALLERY, frame.scene, frame.report, scores)


def _draw(context: ChartContext, gallery: tuple[Scene, list[GalleryItem], int]) -> Plot:
    order, selection = "Test points come first", context.session.selection
    return gallery_chart(*gallery, order, selection, context.size, context.theme)


MISTAKES = View(
    name="mistakes",
    tab=Tab.EVALUATE,
    title="The mistakes, as pictures",
    caption="Under each picture is its true class, and then the predicted one.",
    applies=lambda scene: scene.image_side and scene.task == Task.CLASSIFY,
    work=_work,
    draw=_draw,
    height=120,
)
