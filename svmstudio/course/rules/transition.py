"""Compute the scenes between two snapshots of a lesson, each of which the real solver solves."""

import math
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.parameters import Parameter
from svmstudio.course.format.patches import NumberedScene
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Formula, Kernel
from svmstudio.svm.machines.options import Options

# A glide to or from a hard margin starts this many times above its finite end.
_STAND_IN_FOR_INFINITY = 1000


class Fading(NamedTuple):
    """The points that are fading out and in."""

    fraction: float
    leaving_rows: Ints
    arriving_coords: Floats
    arriving_labels: Ints


@dataclass(frozen=True)
class Transition:
    """A gradual change of scene. What cannot change gradually, such as the kernel, goes first.

    A point that fades is added to the problem, or removed from it, only at the end.
    """

    start: NumberedScene
    end: NumberedScene

    @cached_property
    def is_gradual(self) -> bool:
        """Whether anything glides or fades."""
        first, last = self.scene_at(0), self.scene_at(1)
        keys = [
            (s.options, s.view, s.probe, s.guess, s.threshold, s.axis_weights, s.studies)
            for s in (first, last)
        ]
        has_same_points = np.array_equal(self.start.numbers, self.end.numbers)
        has_same_points = has_same_points and np.array_equal(first.points, last.points)
        return keys[0] != keys[1] or not has_same_points

    def scene_at(self, fraction: float) -> Scene:
        start, end = self.start.scene, self.end.scene
        scene = replace(
            end,
            points=self._points_at(fraction),
            labels=start.labels,
            inputs=start.inputs,
            originals=start.originals,
            given_folds=start.given_folds,
            requested_options=_options_between(start, end, fraction),
            threshold=_linear(start.threshold, end.threshold, fraction),
            probe=_tuple_between(start.probe, end.probe, fraction),
            axis_weights=_tuple_between(start.axis_weights, end.axis_weights, fraction) or (),
        )
        if start.guess and end.guess:
            (x1, y1), (x2, y2) = _array_between(start.guess, end.guess, fraction).tolist()
            scene = replace(scene, guess=((x1, y1), (x2, y2)))
        if start.plotted == end.plotted and start.view != end.view:
            edges = _array_between(astuple(start.view), astuple(end.view), fraction)
            scene = replace(scene, view=Rect(*edges.tolist()))
        trial_w = _tuple_between(start.studies.trial_w, end.studies.trial_w, fraction)
        return edits.set_study(scene, trial_w=trial_w)

    def fading_at(self, fraction: float) -> Fading | None:
        return self._fading and self._fading._replace(fraction=fraction)

    @cached_property
    def _fading(self) -> Fading | None:
        leaving = np.flatnonzero(~np.isin(self.start.numbers, self.end.numbers))
        arriving, end = ~np.isin(self.end.numbers, self.start.numbers), self.end.scene
        if not (len(leaving) or arriving.any()):
            return None
        return Fading(0, leaving, end.coords[arriving], end.labels[arriving])

    @cached_property
    def _shifts(self) -> Floats:
        """How far each of the starting points moves."""
        start, end = self.start, self.end
        rows, shifts = start.rows_of(end.numbers), np.zeros_like(start.scene.points)
        shifts[rows] = end.scene.points[end.rows_of(start.numbers)] - start.scene.points[rows]
        return shifts

    def _points_at(self, fraction: float) -> Floats:
        points = self.start.scene.points
        return points + fraction * self._shifts if self._shifts.any() else points


def _linear(start: float, end: float, fraction: float) -> float:
    return start + fraction * (end - start)


def _array_between(start: object, end: object, fraction: float) -> Floats:
    first, last = np.array(start, float), np.array(end, float)
    values: Floats = first + fraction * (last - first)
    return values


def _tuple_between(
    start: tuple[float, ...] | None, end: tuple[float, ...] | None, fraction: float
) -> tuple[float, ...] | None:
    if start is None or end is None or len(start) != len(end):
        return end
    return tuple(_array_between(start, end, fraction).tolist())


def _value_between(parameter: Parameter, start: float, end: float, fraction: float) -> float:
    if start == end or parameter.integer:
        return end
    if not parameter.logarithmic:
        return _linear(start, end, fraction)
    ceiling = _STAND_IN_FOR_INFINITY * min(start, end)
    first, last = (math.log(ceiling if math.isinf(value) else value) for value in (start, end))
    return math.exp(_linear(first, last, fraction))


def _kernel_between(start: Kernel, end: Kernel, fraction: float) -> Kernel:
    if start.name != end.name or isinstance(end, Formula):
        return end
    values = {
        p.name: _value_between(p, start.values[p.name], end.values[p.name], fraction)
        for p in end.parameters
    }
    return replace(end, **values)


def _options_between(start: Scene, end: Scene, fraction: float) -> Options:
    first, last = start.requested_options, end.requested_options
    if (first.model, first.kernel.name) != (last.model, last.kernel.name):
        return last
    values = {
        p.name: _value_between(p, first.value(p), last.value(p), fraction)
        for p in end.machine.parameters
    }
    return last.updated(kernel=_kernel_between(first.kernel, last.kernel, fraction), **values)
