"""Build the canvas's plot from a scene's points and the newest frame."""

from dataclasses import dataclass, field, replace

import numpy as np

from svmstudio.base import Floats, Ints, number
from svmstudio.base.wording import distinct_numbers
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.field import Field
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.steps import StepDetail
from svmstudio.svm.kernels.rbf import NOTATIONS, Rbf
from svmstudio.svm.machines.options import COMPONENTS, Task
from svmstudio.svm.machines.table import default_machine
from svmstudio.svm.solvers.trace import StepKind
from svmstudio.workbench.drawing import marks, pushes, wide
from svmstudio.workbench.drawing.arrows import positions_along_arrows, slack_shapes, weight_shapes
from svmstudio.workbench.drawing.field_shapes import field_shapes
from svmstudio.workbench.drawing.legend import has_working_set, legend, unused_keys
from svmstudio.workbench.drawing.part_labels import part_labels
from svmstudio.workbench.drawing.plots import Axis, Plot
from svmstudio.workbench.drawing.point_names import point_names
from svmstudio.workbench.drawing.positions import placement_of, positions_of, positions_of_tests
from svmstudio.workbench.drawing.shapes import (
    Area,
    Card,
    Image,
    Lines,
    Markers,
    Segments,
    Shape,
    Stroke,
)
from svmstudio.workbench.drawing.theme import Theme

_EMPTY_SELECTION: Ints = np.empty(0, np.int64)


@dataclass
class Extras:
    """Shapes added to the picture: in place of its shading, under its points, and over them."""

    shading: list[Shape] | None = None
    below: list[Shape] = field(default_factory=list)
    above: list[Shape] = field(default_factory=list)
    formulas: bool = True
    """Whether a linear model's equation and its vector w are drawn."""
    labels: bool = False
    """Whether the boundary, the margin and one support vector are named on the plot."""
    working_set: bool = True
    """Whether the points of the solver's step are ringed and named."""
    trail: bool = True
    pushes: bool = False
    """Whether the pushes are drawn even when the solver has finished."""
    fading: tuple[Ints, float] | None = None
    """The rows of the points that are fading away, and their opacity."""


def blank_picture(
    scene: Scene, theme: Theme, for_export: bool = False, frame: Frame | None = None
) -> Plot:
    """Return a plot with only the axes and the legend, which fix the layout before any solve.

    Along f, the range of the axes comes from the frame.
    """
    keys = legend(scene, theme, for_export)
    if scene.along_f:
        placement, view = placement_of(scene, frame), Rect()
        if placement and frame and frame.field:
            view = frame.field.viewport.view
        return Plot(scene.plane.zoom or view, [], wide.axes_along_f(scene, placement), None, keys)
    note = f" ({scene.scale.participle} for the kernel)" if scene.scaling else ""
    note = " (weighted for the kernel)" if set(scene.axis_weights) != {1} else note
    x_name, y_name = scene.plotted_names
    widest_label = "000,000" if scene.axes else "−0.00"
    axes = (
        Axis(x_name + note, term="standardise" if scene.scaling else "feature"),
        Axis(ticks=()) if scene.is_padded else Axis(y_name, widest_label=widest_label),
    )
    return Plot(scene.view, [], axes, scene.units, keys)


def picture(
    scene: Scene, frame: Frame | None, theme: Theme,
    selection: Ints = _EMPTY_SELECTION, for_export: bool = False, extras: Extras | None = None,
) -> Plot:  # fmt: skip
    """Return the canvas's plot for a scene and a frame.

    The frame may lag briefly behind the scene, but the points are always drawn from the scene.
    """
    plot, extras = blank_picture(scene, theme, for_export, frame), extras or Extras()
    points, size = positions_of(scene, frame), marks.point_size(len(scene.points))
    shapes, report = plot.shapes, frame.report if frame and scene.show.answer else None
    if placement := placement_of(scene, frame):
        report = placement.report
    shapes += extras.shading or []
    backdrop = _test_points(scene, frame if report else None, theme)
    solved_points, style_indices = points, marks.marker_indices(scene)
    if frame and report:
        if len(frame.scene.points) != len(points):
            solved_points = positions_of(replace(frame.scene, plane=scene.plane), frame)
        elif frame.clusters:
            clusters, n_colours = frame.clusters.labels, len(theme.classes)
            style_indices = np.where(clusters < 0, n_colours, clusters % n_colours)
        shapes += _solution_shapes(scene, frame, report, extras, theme)
        if extras.trail and shown_field(scene, frame):
            backdrop += [
                Lines(curves, marks.trail_stroke(theme, is_first=not index))
                for index, curves in enumerate(frame.trail)
            ]
        opacity = 1.0 if extras.pushes else pushes.opacity_while_solving(frame)
        if opacity and report.sparse and frame.field:
            drawn = pushes.push_shapes(
                frame, report, solved_points, frame.field.viewport, opacity, theme
            )
            (shapes if pushes.are_arrows(scene) else backdrop).extend(drawn)
        if scene.show.support and report.sparse:
            shapes.append(marks.rings(solved_points, report, theme, size))
    above_shading = sum(isinstance(shape, Image | Area) for shape in shapes[:1])
    if placement and placement.solution and scene.task != Task.REGRESS:
        backdrop[:0] = wide.histogram_shapes(placement, plot.view, theme)
    shapes[above_shading:above_shading] = backdrop
    shapes += extras.below
    shapes += marks.halos(points[selection], theme, size)
    if report:  # A cross behind its point leaves the point's own shape intact.
        shapes.append(Markers(solved_points[report.wrong], (marks.error_cross(theme, size * 1.5),)))
    shapes += _training_points(scene, points, style_indices, extras, theme)
    if frame and report:
        if extras.labels and frame.timeline.finished and not scene.wide:
            shapes += part_labels(scene, frame, theme, [*shapes, *extras.above])
        if extras.working_set and has_working_set(frame):
            shapes += _working_set(solved_points, frame, theme, size, shapes)
        if frame.timeline.is_settling:
            shapes += pushes.settling_labels(frame, report, solved_points, theme)
        if frame.field and frame.field.caveat:
            shapes.append(Card((frame.field.caveat,), "bottom", theme.warning))
    shapes += extras.above
    plot.hidden_keys = unused_keys(scene, frame if report else None, plot.legend)
    return plot


def shown_field(scene: Scene, frame: Frame | None) -> Field | None:
    """Return the frame's field, unless it is of other axes or of a very different view."""
    if frame is None or frame.field is None or not scene.show.answer:
        return None
    if (frame.scene.along_f, frame.scene.plotted) != (scene.along_f, scene.plotted):
        return None
    is_usable = scene.along_f or _can_reuse_field(frame.field.viewport.view, scene.view)
    return frame.field if is_usable else None


def _solution_shapes(
    scene: Scene, frame: Frame, report: Report, extras: Extras, theme: Theme
) -> list[Shape]:
    field, solution = shown_field(scene, frame), report.solution
    if field is None:
        return []
    shapes = field_shapes(scene, field, report, theme, shaded=extras.shading is None)
    if frame.before:
        shapes.append(Lines(frame.before.field.boundary, marks.before_stroke(theme)))
    if scene.wide:  # Neither the slacks nor w lie in the plane of the plot.
        return shapes
    if scene.show.slack and report.sparse:
        shapes += slack_shapes(frame.scene, report, field, theme)
    # While the pushes are drawn, w would look like one of them.
    is_resting = not pushes.opacity_while_solving(frame)
    if extras.formulas and is_resting and solution and not solution.constant and not scene.guessing:
        shapes += weight_shapes(frame.scene, report, field, theme)
    return shapes


def _training_points(
    scene: Scene, points: Floats, styles: Ints, extras: Extras, theme: Theme
) -> list[Shape]:
    """Return the markers. They fade outside the pair that is shown, and away from a slice."""
    size, opacities = marks.point_size(len(points)), [*wide.SLICE_OPACITIES, 0.25]
    levels = wide.fading_levels(scene, scene.points)
    if scene.active_pair and scene.active_pair[0] is not None:
        levels[~np.isin(scene.labels, np.array(scene.active_pair))] = len(opacities) - 1
    if extras.fading:
        leaving, opacity = extras.fading
        levels[leaving] = len(opacities)
        opacities.append(opacity)
    if not levels.any():
        return [Markers(points, marks.class_markers(theme, size), styles)]
    return [
        Markers(points[rows], marks.class_markers(theme, size, opacity), styles[rows])
        for level, opacity in reversed(list(enumerate(opacities)))
        if (rows := levels == level).any()
    ]


def _test_points(scene: Scene, frame: Frame | None, theme: Theme) -> list[Shape]:
    tests, coords = scene.tests, positions_of_tests(scene, frame)
    if tests is None or not scene.tunable:
        return []
    # They are smaller and fainter than the training points, so that they never swamp those.
    size = 0.8 * marks.point_size(len(tests.points) + len(scene.points))
    is_sliced = scene.wide and not scene.along_f
    are_few = len(tests.points) <= max(len(scene.points), 100)
    opacity = 0.75 if are_few and not is_sliced else 0.4
    style_indices = tests.labels * (scene.task == Task.CLASSIFY)
    shapes: list[Shape] = [Markers(coords, marks.test_markers(theme, size, opacity), style_indices)]
    if frame and frame.test_scores and frame.test_scores.tests is tests:
        wrong = frame.test_scores.wrong
        shapes.insert(0, Markers(coords[wrong], (marks.error_cross(theme, size * 1.3, opacity),)))
    return shapes


def model_name(scene: Scene, notation: str, brief: bool = False, with_machine: bool = True) -> str:
    """Return a short description of the model, such as "RBF, σ = 1, C = 5"."""
    options, kernel = scene.options, scene.options.kernel
    kernel_settings = [f"{p.symbol} = {number(kernel.values[p.name])}" for p in kernel.parameters]
    if isinstance(kernel, Rbf):
        width_notation = NOTATIONS[notation]
        kernel_settings = [
            f"{width_notation.symbol} = {number(width_notation.value(kernel.gamma))}"
        ]
    if brief:
        return ", ".join([kernel.title, *kernel_settings[:1]])
    machine_settings = [
        f"{p.symbol} = {number(options.value(p))}"
        for p in scene.machine.parameters
        if p is not COMPONENTS
    ]
    is_named = with_machine and scene.machine is not default_machine(Task.CLASSIFY)
    machine = [scene.machine.title] if is_named else []
    return ", ".join([*machine, kernel.title, *kernel_settings, *machine_settings])


def _can_reuse_field(field_view: Rect, current_view: Rect) -> bool:
    """Return whether a field made for one view can stand in while the next is computed."""
    similar_size = (field_view.size < 20 * current_view.size).any()
    return bool(
        similar_size
        and (np.abs(field_view.centre - current_view.centre) < 20 * field_view.size).all()
    )


def _working_set(
    coords: Floats, frame: Frame, theme: Theme, size: float, drawn: list[Shape]
) -> list[Shape]:
    step = frame.step
    assert step is not None
    working_points = coords[step.rows]
    if step.kind == StepKind.POLISH:
        return []
    if step.slice is None:
        return [Markers(working_points, (marks.working_ring(theme, 2.1 * size + 4),))]
    ring_size = max(size, 8) * 2.1 + 12
    shapes: list[Shape] = [
        Segments(working_points[:1], working_points[-1:], Stroke(theme.accent, 1.5, (3, 3))),
        Markers(working_points, (marks.working_ring(theme, ring_size),)),
    ]
    # Numbers would flash past unread while the solver plays.
    notes = None if frame.timeline.playing else _push_changes(step)
    viewport = frame.field.viewport if frame.field else None
    gap, avoided = (
        0.58 * ring_size,
        coords if frame.timeline.moving else np.vstack([coords, positions_along_arrows(drawn)]),
    )
    paths = [path for shape in drawn if isinstance(shape, Lines) for path in shape.paths]
    curves = None if frame.timeline.moving else paths
    names = point_names(avoided, step.rows, viewport, theme.accent, gap, theme, notes, curves)
    return shapes + names


def _push_changes(step: StepDetail) -> dict[int, str]:
    """Return how each point's push changed. A point whose α and α* both changed is left out."""
    rows = step.rows.tolist()
    return {
        row: "push {} → {}".format(*distinct_numbers(before, after))
        for row, before, after in zip(rows, step.before, step.after, strict=True)
        if rows.count(row) == 1
    }
