"""Show the points rising until a flat plane separates them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Sliced, count
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Hint, Job
from svmstudio.scene.solved.field import contours
from svmstudio.scene.solved.plane import values_on_grid
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.views import examples
from svmstudio.views.kernel.lift_drawing import lift_chart, line_chart, on_a_line
from svmstudio.views.kernel.maths.lift import Lift, lift
from svmstudio.views.kernel.rise_drawing import MESH, Sheet, rise_chart
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import (
    ChartContext,
    Finding,
    Pointer,
    Section,
    Work,
    present_solution,
)
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.player_control import PlayerControl
from svmstudio.workbench.words.troubles import Trouble

_MOMENTS = 200
_CONTOUR_SIZE = 120


def _sheet(scene: Scene, solution: Solution, threshold: float) -> Sliced[Sheet]:
    view = Rect.around(scene.points, 0.1)
    xs, ys = np.linspace(view.corners[0], view.corners[1], MESH + 1).T.copy()
    values = yield from values_on_grid(scene, solution.expansion, xs, ys)
    xs, ys = np.linspace(view.corners[0], view.corners[1], _CONTOUR_SIZE).T.copy()
    fine = yield from values_on_grid(scene, solution.expansion, xs, ys)
    return Sheet(view, values, [] if solution.constant else contours(xs, ys, fine, [threshold])[0])


_SHEET = Job("sheet", _sheet, reads=Part.DATA)
_LIFT: Job[...] = Job("lift", lift)


def _with_solution(ask: Callable[[Session, SolutionContext], JobResult]) -> Work:
    """Return the work whose result is the present solution, paired with a job's result for it."""

    def work(session: Session) -> JobResult | Trouble:
        present = present_solution(session)
        if isinstance(present, Trouble) or present.value is None:
            return present
        result = ask(session, present.value)
        value, earlier = (each and (present.value, each) for each in (result.value, result.earlier))
        return replace(result, value=value, earlier=earlier)

    return work


def _ask_for_sheet(session: Session, solved: SolutionContext) -> JobResult:
    return session.jobs.ask(_SHEET, solved.scene, solved.solution, solved.report.threshold)


def _ask_for_lift(session: Session, solved: SolutionContext) -> JobResult:
    if on_a_line(solved):
        return JobResult(solved, done=True)
    return session.jobs.ask(_LIFT, solved.solution, Hint(session.jobs.latest(_LIFT.kind)))


def _draw_rise(context: ChartContext, result: tuple[SolutionContext, Sheet]) -> Plot:
    return rise_chart(*result, context.session.state.charts.camera)


def _draw_lift(
    context: ChartContext, result: tuple[SolutionContext, Lift | SolutionContext]
) -> Plot:
    (solved, lifted), camera = result, context.session.state.charts.camera
    if not isinstance(lifted, Lift):
        return line_chart(solved, camera)
    return lift_chart(
        solved, lifted, camera, (context.size[1] - context.theme.px(40)) / context.size[0]
    )


def _separation(solved: SolutionContext, divider: str = "a flat plane") -> str:
    n_wrong = int(solved.report.wrong.sum())
    if solved.scene.task == Task.NOVELTY:
        return f"Once lifted, {divider} cuts off {count(n_wrong, 'outlier')}"
    if n_wrong:
        return f"Once lifted, {divider} separates all but {count(n_wrong, 'point')}"
    return f"Once lifted, {divider} separates the classes"


def _find_rise(_: Session, result: tuple[SolutionContext, Sheet]) -> Finding:
    solved = result[0]
    if isinstance(solved.scene.options.kernel, Linear):
        return Finding(
            "The linear kernel only tilts the plot, so the cut is straight",
            "Another kernel bends the plot as it lifts it, and a flat cut then gives a curved "
            "boundary.",
            is_dull=True,
        )
    return Finding(
        _separation(solved),
        "Here, each position rises to the score that the model gives it. A flat "
        "plane cuts the bent plot. Seen from above, that cut is the boundary.",
    )


def _find_lift(_: Session, result: tuple[SolutionContext, Lift | SolutionContext]) -> Finding:
    solved, lifted = result
    if isinstance(solved.scene.options.kernel, Linear) and not solved.scene.wide:
        detail = "This is the original plane, stood upright so that w points up."
        if not isinstance(lifted, Lift):
            detail = (
                "On the line itself, it gives one threshold. Poly, with degree 2, lifts each x "
                "to (x, x²)."
            )
        return Finding("The linear kernel lifts nothing", detail, is_dull=True)
    if not isinstance(lifted, Lift):
        return Finding(_separation(solved, "a straight line"), "Each point x has risen to (x, x²).")
    if lifted.exact:
        return Finding(
            _separation(solved),
            "This is the whole of feature space, with the exact map φ = (x₁², √2 x₁x₂, x₂²).",
        )
    return Finding(
        _separation(solved),
        "There are too many features to draw, so this is a projection. Height is the distance "
        "from the plane.",
    )


def _rotate(session: Session, pointer: Pointer) -> None:
    session.set_camera(session.state.charts.camera.turned(pointer.delta.x(), pointer.delta.y()))


def _player(session: Session, milliseconds: int) -> QWidget:
    """Return the control of the rise, which plays at first, and for new data or a new kernel."""

    def write(moment: int) -> None:
        session.set_camera(replace(session.state.charts.camera, rise=moment / _MOMENTS))

    link = lambda: round(_MOMENTS * session.state.charts.camera.rise), write
    player = PlayerControl(session, "the lift", link, lambda: _MOMENTS, lambda: milliseconds)
    played_for: object = None

    def play_if_new() -> None:
        nonlocal played_for
        if (subject := (session.scene.dataset_id, session.scene.options.kernel.name)) == played_for:
            return
        played_for = subject
        if session.state.preferences.reduced_motion:
            write(_MOMENTS)
        else:
            player.play()

    bind(session, player, play_if_new)
    return player


_section = partial(
    Section,
    hint="Drag to turn it.",
    lesson="lifting",
    press=_rotate,
    rotatable=True,
    tallness=1.15,
    min_height=230,
)
RISE = _section(
    name="rise",
    title="Rise",
    question="How does a kernel bend the boundary?",
    keywords="lift curved nonlinear 3d three dimensions surface plane",
    applies=lambda scene: scene.task in (Task.CLASSIFY, Task.NOVELTY) and not scene.wide,
    example=examples.CIRCLES,
    work=_with_solution(_ask_for_sheet),
    find=_find_rise,
    draw=_draw_rise,
    controls=partial(_player, milliseconds=4200),
    mathematics=(
        r"The kernel stands for a map $\varphi$ into feature space. The height here is a "
        r"position's place along $w$ in that space: $$f(x) = w \cdot \varphi(x) + b.$$ The plane "
        r"is $f = 0$."
    ),
)
LIFT = _section(
    name="lift",
    title="Feature space",
    question="Where do the points lie in feature space?",
    keywords="higher dimension projection",
    applies=lambda scene: scene.task in (Task.CLASSIFY, Task.NOVELTY),
    example=examples.QUADRATIC_CIRCLES,
    work=_with_solution(_ask_for_lift),
    find=_find_lift,
    draw=_draw_lift,
    controls=partial(_player, milliseconds=1600),
    mathematics=(
        r"A point's distance from the plane is $f(x) / \|w\|$. The other two directions of a "
        r"projection are those along which the lifted points vary most, and come from the Gram "
        r"matrix."
    ),
)
