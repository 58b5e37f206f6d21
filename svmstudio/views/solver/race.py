"""Race every optimiser on the present problem."""

from collections.abc import Generator

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, InputError, count, number
from svmstudio.base.settings import Setting
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.training import prepare
from svmstudio.views import examples
from svmstudio.views.solver.maths.race import MAX_SECONDS, Lane, Race
from svmstudio.views.solver.maths.race import race as run_race
from svmstudio.workbench.charts.view import ChartContext, Finding, Section, on_scene
from svmstudio.workbench.drawing.plots import Axis, Plot, Readout
from svmstudio.workbench.drawing.shapes import Area, Lines, Marker, Markers, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import setting_link
from svmstudio.workbench.widgets.controls import Option, Segmented
from svmstudio.workbench.words.prerequisites import ONE_PAIR, only_one_pair

_STEPS, _EVALUATIONS = range(2)
_MEASURE = Setting(_STEPS, changes_axes=True)
"""The column of a lane's samples that the horizontal axis shows."""
# A curve reaches the floor of its row when it is this many powers of ten from the optimum.
_DECADES = 8


def _run_race(scene: Scene) -> Generator[Race | None, None, None]:
    problems = prepare(scene.data, scene.options, scene.active_pair)
    if len(problems) > 1:
        raise InputError(ONE_PAIR.text)
    yield from run_race(problems[0], scene.options)


_RACE = Job("race", _run_race, reads=Part.MODEL | Part.FOCUS, long=True, title="Racing")


def _numbers(lane: Lane) -> tuple[str, ...]:
    steps, evaluations, _ = lane.samples[-1]
    return (
        count(int(steps), "step"),
        count(int(evaluations), "kernel value"),
        f"at most {count(lane.largest, 'multiplier')} in a step",
        lane.outcome or f"{number(1000 * lane.seconds, 2)} ms",
    )


def race_chart(context: ChartContext, race: Race) -> Plot:
    """Return a row for each optimiser, in which its distance from the optimum falls."""
    theme, column = context.theme, context.session.setting(_MEASURE)
    scale = max(abs(race.optimum), max(float(lane.samples[0, 2]) for lane in race.lanes), 1e-300)
    logs = [
        np.log10(np.maximum(lane.samples[:, [column, 2]] / (1, scale), (1, 10.0**-_DECADES)))
        for lane in race.lanes
    ]
    right = 1.02 * max(float(curve[-1, 0]) for curve in logs) or 1.0
    axes = Axis(("steps", "kernel values computed")[column], log=True), Axis(ticks=())
    plot = Plot(Rect(-0.02 * right, right + 0.02, -race.entered, 0), axes=axes)
    for index, (lane, curve) in enumerate(zip(race.lanes, logs, strict=True)):
        floor = -index - 0.92
        line = xy(curve[:, 0], floor + 0.42 * (1 + curve[:, 1].clip(max=0) / _DECADES))
        result = (
            f"{int(lane.samples[-1, column]):,} in {_numbers(lane)[-1]}"
            if not lane.outcome
            else lane.outcome
        )
        plot.shapes += [
            Area(np.vstack([line, xy([line[-1, 0], line[0, 0]], floor)]), faded(theme.muted, 0.3)),
            Lines([line], Stroke(theme.ink, 1.5)),
            Markers(line[-1:], (Marker("circle", 7, theme.ink),)),
            Text((0, -index - 0.25), lane.name, theme.ink, (0, 0.5)),
            Text((right, -index - 0.25), result, theme.muted, (1, 0.5), optional=True),
        ]

    def readout(position: Floats) -> Readout:
        lane = race.lanes[int(np.clip(-position[1], 0, len(race.lanes) - 1))]
        return Readout((lane.name, *_numbers(lane)), (position[0], position[1]))

    plot.readout = readout
    return plot


def _find(_: Session, race: Race) -> Finding:
    finished = [lane for lane in race.lanes if not lane.outcome]
    if not finished:
        return Finding(f"No optimiser finished within {MAX_SECONDS:g} seconds")

    by_steps, by_values = (
        min(finished, key=lambda lane: lane.samples[-1, column]).name
        for column in (_STEPS, _EVALUATIONS)
    )
    subject = (
        f"All {len(finished)}"
        if len(finished) == race.entered
        else f"{len(finished)} of the {race.entered}"
    )
    return Finding(
        f"{subject} optimisers reach the optimum",
        f"None takes fewer steps than “{by_steps}”, or computes fewer kernel values than "
        f"“{by_values}”.",
    )


def _measure_switch(session: Session) -> QWidget:
    options = [
        Option(_STEPS, "Steps", "Count the steps."),
        Option(
            _EVALUATIONS,
            "Kernel values",
            "Count the uses of the kernel, which take most of the time.",
        ),
    ]
    return Segmented(session, options, *setting_link(session, _MEASURE))


RACE = Section(
    name="race",
    title="Race",
    question="Which optimiser is fastest?",
    keywords="speed time chunking decomposition platt qp solvers algorithms",
    caption="Each curve falls as one optimiser nears the best solution.",
    hint="Point at one to see all its numbers.",
    lesson="optimisers",
    applies=lambda scene: scene.on_smo,
    obstacle=only_one_pair,
    example=examples.MOONS,
    work=on_scene(_RACE),
    find=_find,
    draw=race_chart,
    tallness=1.1,
    min_height=280,
    controls=_measure_switch,
    mathematics=(
        r"A curve's height is the logarithm of the dual's distance from its optimum, $$\log_{10} "
        r"(D^* - D),$$ over eight powers of ten."
    ),
)
