"""Draw what the charts of the experiments on generalisation share."""

from svmstudio.base import Floats
from svmstudio.scene.document.geometry import Rect
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.maths.new_points import Unseen
from svmstudio.workbench.drawing.plots import Axis, Plot, named_curve
from svmstudio.workbench.drawing.shapes import Marker, Markers, Shape, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session

EASY_ERROR = 0.01


def error_axis(title: str, task: Task) -> Axis:
    is_share = task == Task.CLASSIFY
    return Axis(title if is_share else f"typical {title}", percent=is_share, term="test-error")


def curves_plot(
    axes: tuple[Axis, Axis], view: Rect, curves: dict[str, tuple[Floats, Stroke]]
) -> Plot:
    plot = Plot(view, axes=axes)
    for name, (vertices, stroke) in curves.items():
        plot.shapes += [
            *named_curve(vertices, name, stroke),
            Markers(vertices, (Marker("circle", 5, stroke.colour),)),
        ]
    return plot


def best_possible(session: Session, origin: Unseen) -> float | None:
    """Return the sample's Bayes error, if the experiment is tested on that same distribution."""
    best = plot_jobs.bayes_optimal(session)
    return float(best.error) if best and origin != Unseen.LEFT_OUT else None


def best_possible_line(left: float, right: float, error: float, theme: Theme) -> list[Shape]:
    return named_curve(xy([left, right], error), "best possible", Stroke(theme.muted, 1.5, (2, 3)))
