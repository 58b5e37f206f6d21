"""Show every multiplier as C grows, and play that path on the main plot."""

from collections.abc import Generator

import numpy as np
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.base import Floats, InputError, count, number, percent
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.scene.validation.path import Path, path
from svmstudio.scene.validation.search_axes import penalty_axis
from svmstudio.svm.machines.training import prepare
from svmstudio.views import examples
from svmstudio.views.evaluate.setting_axes import set_from_pointer
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, on_scene
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.marks import now_line
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Stroke, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.glide import Glide
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import fill
from svmstudio.workbench.words.prerequisites import ONE_PAIR, only_one_pair

_MAX_PATHS = 150

_PLAY_MILLISECONDS = 9000


def _path(scene: Scene) -> Generator[Path | None, None, None]:
    problems = prepare(scene.data, scene.options, scene.active_pair)
    if len(problems) > 1:
        raise InputError(ONE_PAIR.text)
    values = penalty_axis(scene.data, scene.options).values
    yield from path(problems[0], scene.options, values[0], values[-1])


_PATH = Job(
    "path",
    _path,
    reads=Part.KERNEL | Part.MACHINE_KIND | Part.FOCUS,
    long=True,
    title="Following the path",
)


def path_chart(context: ChartContext, path: Path) -> Plot:
    scene, selection, theme = context.session.scene, context.session.selection, context.theme
    if not len(scene.points):  # The path is an earlier scene's.
        return Plot()
    xs, (penalties, columns, bounds) = np.log10(path.penalties), path.events
    style_indices = marks.marker_indices(scene).take(path.rows, mode="clip")
    pushing = np.flatnonzero(path.shares.any(axis=0))
    drawn = pushing[sample_rows(len(pushing), _MAX_PATHS)]
    axes = Axis("penalty C", log=True, term="C"), Axis("α / C", term="multiplier")
    plot = Plot(Rect(*span(xs, 0.02), -0.06, 1.14), axes=axes)
    for style_index in np.unique(style_indices[drawn]).tolist():
        paths = [
            xy(xs, path.shares[:, column]) for column in drawn[style_indices[drawn] == style_index]
        ]
        dash = (5, 2) if style_index % 2 else ()
        plot.shapes.append(Lines(paths, Stroke(faded(theme.colour(style_index), 0.65), 1, dash)))
    highlighted = [
        xy(xs, path.shares[:, column])
        for column in np.flatnonzero(np.isin(path.rows, selection))[:20]
    ]
    events, dot = xy(np.log10(penalties), bounds), Marker("circle", 5, theme.ink)
    now = np.clip(np.log10(scene.options.C), plot.view.left, plot.view.right)
    plot.shapes += [
        Lines(highlighted, Stroke(theme.selection, 6)),
        Lines(highlighted, Stroke(theme.ink, 1.5)),
        Markers(events, (dot,)),
        *now_line(float(now), plot.view, theme),
    ]
    plot.pickable = events, path.rows[columns]
    plot.legend = [*class_keys(scene, theme), Key(dot, "joins or leaves the edge")]

    def readout(position: Floats) -> Readout | None:
        if not len(drawn):
            return None
        index = int(np.abs(xs - position[0]).argmin())
        column = drawn[np.abs(path.shares[index, drawn] - position[1]).argmin()]
        row, share = int(path.rows[column]), float(path.shares[index, column])
        value = f"At C = {number(path.penalties[index])}, its α is {percent(share)} of the limit."
        return Readout((point_name(scene, row), value), (xs[index], share), (row,))

    plot.readout = readout
    plot.caption = f"The dots are accurate to {percent(path.resolution)} of C."
    if len(drawn) < len(pushing):
        plot.caption += f" A random {len(drawn)} of the {len(pushing):,} lines are drawn."
    return plot


def _drag_path(session: Session, pointer: Pointer) -> None:
    if len(session.scene.points):
        axis = penalty_axis(session.scene.data, session.scene.options)
        set_from_pointer(session, pointer, axis, by_validation=False)


class _PathPlayer(QWidget):
    """A button that sweeps C as a drag would, so that the whole sweep is one undo step."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._glide = Glide(session, self, _PLAY_MILLISECONDS, always_moves=True)
        play = button(
            "Play the path", "Raise C through its whole range, and watch the plot.", self._toggle
        )
        self._glide.stateChanged.connect(
            lambda *_: play.setText("Stop" if self._glide.running else "Play the path")
        )
        fill(QHBoxLayout(self), play)

    def hideEvent(self, event: QHideEvent) -> None:
        self._glide.stop()

    def _toggle(self) -> None:
        scene = self._session.scene
        if self._glide.running:
            self._glide.stop()
        elif len(scene.points):
            axis = penalty_axis(scene.data, scene.options)
            low, high = axis.coordinate_of(axis.values[0]), axis.coordinate_of(axis.values[-1])

            def edit(current: Scene, fraction: float) -> Scene:
                return edits.set_options(
                    current, C=axis.value_at(float(low + fraction * (high - low)))
                )

            self._glide.play("Play the path", edit)


def _find(_: Session, path: Path) -> Finding:
    first, last = (int(np.count_nonzero(path.shares[k])) for k in (0, -1))
    return Finding(
        f"As C grows, the support vectors go from {first:,} to {last:,}",
        f"That is from C = {number(path.penalties[0])} to {number(path.penalties[-1])}. On the "
        f"way, a point joins or leaves the margin's edge {count(len(path.events[0]), 'time')}.",
    )


PATH = Section(
    name="path",
    lock="tuning",
    title="Path",
    question="What happens as C grows?",
    keywords="regularisation path change increase penalty effect does c do",
    caption="Each line is one point's push as a share of its limit.",
    hint="Drag to set C.",
    lesson="path",
    applies=lambda scene: scene.machine.has_path and scene.options.kernel.is_psd,
    obstacle=only_one_pair,
    example=examples.OVERLAPPING,
    work=on_scene(_PATH),
    find=_find,
    draw=path_chart,
    tallness=0.8,
    press=_drag_path,
    controls=_PathPlayer,
    mathematics=(
        r"At $\alpha_i / C = 1$, a point is inside the margin. Between 0 and 1 it is on the "
        r"edge, and at 0 it is beyond."
    ),
)
