"""What a chart of the present solution is drawn from."""

from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.report import Report
from svmstudio.arrays import Floats, Ints
from svmstudio.engine.frame import Frame
from svmstudio.machines.solution import Solution
from svmstudio.render import marks
from svmstudio.render.shapes import Markers, Plot
from svmstudio.render.theme import Theme
from svmstudio.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class SolutionContext:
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
        """The points of the step that is shown."""
        step = self.frame.step
        return (
            step.rows
            if step and step.slice and not self.frame.timeline.finished
            else self.selection[:0]
        )

    def add_points(self, plot: Plot, coords: Floats, rows: Ints, largest: float = 8) -> None:
        """Marked as on the canvas, with the selection and the working pair lit."""
        theme, size = self.theme, min(largest, marks.point_size(len(rows)))
        plot.shapes += marks.halos(coords[np.isin(rows, self.selection)], theme, size * 0.6)
        plot.shapes.append(
            Markers(coords, marks.class_markers(theme, size), marks.looks(self.scene)[rows])
        )
        plot.shapes.append(
            Markers(coords[np.isin(rows, self.working)], (marks.working_ring(theme, 18),))
        )
        plot.pickable = coords, rows
