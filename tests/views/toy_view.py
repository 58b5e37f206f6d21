"""Show the points that lie farthest from the mean. This is a whole view, in one file."""

import numpy as np

from svmstudio.base.settings import Setting
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.charts.view import View
from svmstudio.workbench.plot.plots import Axis, Plot
from svmstudio.workbench.plot.shapes import Marker, Markers, Text, xy
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.bindings import setting_link
from svmstudio.workbench.widgets.controls import Option, Segmented

COUNT = Setting(1)


def farthest_rows(scene, count):
    distances = np.linalg.norm(scene.data.points - scene.data.points.mean(axis=0), axis=1)
    rows = np.argsort(-distances)[:count]
    return rows, scene.points[rows], distances[rows]


FARTHEST = Job("farthest", farthest_rows, reads=Part.DATA)


def request(session):
    return session.jobs.ask(FARTHEST, session.scene, session.setting(COUNT))


def draw(context, result):
    rows, _, distances = result
    dots = Markers(xy(np.arange(len(rows)), distances), (Marker("circle", 9, context.theme.ink),))
    caption = f"The farthest points are {(rows + 1).tolist()}."
    axes = Axis("rank", integer=True), Axis("distance")
    return Plot(Rect(-1, len(rows), 0, 1.1 * distances[0]), [dots], axes, caption=caption)


def add_labels(session, extras, theme):
    if result := request(session).recent:
        extras.above += [Text((x, y), "far", theme.ink) for x, y in result[1].tolist()]


def count_buttons(session):
    options = [Option(1, "One point"), Option(3, "Three points")]
    return Segmented(session, options, *setting_link(session, COUNT))


TOY = View(
    name="farthest",
    other_names=("outlying",),
    tab=Tab.EXPLAIN,
    title="The farthest points",
    caption="Each dot is one point's distance from the mean.",
    applies=lambda scene: len(scene.points) and not scene.wide,
    work=lambda context: request(context.session),
    draw=draw,
    controls=count_buttons,
    layer=add_labels,
)
