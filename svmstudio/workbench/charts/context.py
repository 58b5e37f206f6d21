"""Define the inputs that the charts of the current solution share."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Axis, Plot
from svmstudio.workbench.drawing.shapes import Markers
from svmstudio.workbench.drawing.theme import Theme


@dataclass(frozen=True, eq=False)
class SolutionContext:
    """The frame, report, solution, theme and selection from which a chart is drawn."""

    frame: Frame
    report: Report
    solution: Solution
    theme: Theme
    selection: Ints

    @property
    def scene(self) -> Scene:
        return self.frame.scene

    @property
    def working(self) -> Ints:
        """The rows of the one or two points that the current step moves, if there are any."""
        step = self.frame.step
        if step and step.slice and not self.frame.timeline.finished:
            return step.rows
        return self.selection[:0]

    def add_points(self, plot: Plot, coords: Floats, rows: Ints, max_size: float = 8) -> None:
        """Add points marked as on the canvas, and highlight the selection and the working pair."""
        theme, size = self.theme, min(max_size, marks.point_size(len(rows)))
        plot.shapes += marks.halos(coords[np.isin(rows, self.selection)], theme, size * 0.6)
        plot.shapes.append(
            Markers(
                coords, marks.class_markers(theme, size), marks.marker_indices(self.scene)[rows]
            )
        )
        plot.shapes.append(
            Markers(coords[np.isin(rows, self.working)], (marks.working_ring(theme, 18),))
        )
        plot.pickable = coords, rows
        plot.legend += class_keys(self.scene, theme)


def margin_axis(task: Task) -> Axis:
    """Return the axis that measures how well each point is fitted."""
    if task == Task.CLASSIFY:
        return Axis("y·f (1 is the margin's edge)", term="yf")
    return Axis("error y − f" if task == Task.REGRESS else "score f", term="f")
