"""Show the points that lie farthest from the mean. This is a whole view, in one file."""

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, Ints
from svmstudio.base.settings import Setting
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.charts.view import ChartContext, Finding, Section, Tab, View
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Key, Plot
from svmstudio.workbench.drawing.shapes import Marker, Markers, Text, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import setting_link
from svmstudio.workbench.widgets.controls import Option, Segmented

COUNT = Setting(1)


def farthest_rows(scene: Scene, count: int) -> tuple[Ints, Floats, Floats]:
    distances = np.linalg.norm(scene.data.points - scene.data.points.mean(axis=0), axis=1)
    rows = np.argsort(-distances)[:count]
    return rows, scene.points[rows], distances[rows]


FARTHEST = Job("farthest", farthest_rows, reads=Part.DATA)


def request(session: Session) -> JobResult:
    return session.jobs.ask(FARTHEST, session.scene, session.setting(COUNT))


def draw(context: ChartContext, result: tuple[Ints, Floats, Floats]) -> Plot:
    (rows, _, distances), dot = result, Marker("circle", 9, context.theme.ink)
    return Plot(
        Rect(-1, len(rows), 0, 1.1 * distances[0]),
        [Markers(xy(np.arange(len(rows), dtype=float), distances), (dot,))],
        (Axis("rank", integer=True), Axis("distance")),
        legend=[Key(dot, "one point")],
    )


def add_labels(session: Session, extras: Extras, theme: Theme) -> None:
    if result := request(session).recent:
        extras.above += [Text((x, y), "far", theme.ink) for x, y in result[1].tolist()]


def count_buttons(session: Session) -> QWidget:
    options = [Option(1, "One point"), Option(3, "Three points")]
    return Segmented(session, options, *setting_link(session, COUNT))


def find(_: Session, result: tuple[Ints, Floats, Floats]) -> Finding:
    return Finding(f"The farthest points are {(result[0] + 1).tolist()}")


FARTHEST_POINTS = Section(
    name="farthest",
    other_names=("outlying",),
    title="Farthest",
    question="Which points lie farthest out?",
    caption="Each dot is one point's distance from the mean.",
    applies=lambda scene: len(scene.points) and not scene.wide,
    work=request,
    find=find,
    draw=draw,
    controls=count_buttons,
    layer=add_labels,
)
TOY = View("Farthest", Tab.SOLVER, (FARTHEST_POINTS,), "race")
